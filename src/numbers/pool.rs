//! The pool of live numbers: insertion, placement, merging and expiry.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    Affinity, ElementStyles, NumberKind, NumberSettings, NumberStyle, NumberStyles, NumberSystems,
    ShowElementalNumber, ShowNumber,
    atlas::Atlas,
    motion,
    text::Label,
    view::{View, Views},
};
use crate::rules::Symbol;

/// The offsets that a new number tries in order, in logical pixels from its requested position.
#[rustfmt::skip]
const LANES: [Vec2; 20] = [
    vec2(0.0, 0.0), vec2(-46.0, 0.0), vec2(46.0, 0.0), vec2(0.0, -32.0),
    vec2(-46.0, -32.0), vec2(46.0, -32.0), vec2(0.0, 32.0), vec2(-46.0, 32.0),
    vec2(46.0, 32.0), vec2(-92.0, 0.0), vec2(92.0, 0.0), vec2(0.0, -64.0),
    vec2(-92.0, -32.0), vec2(92.0, -32.0), vec2(-46.0, -64.0), vec2(46.0, -64.0),
    vec2(-92.0, 32.0), vec2(92.0, 32.0), vec2(0.0, 64.0), vec2(0.0, -96.0),
];
/// Numbers requested within this many logical pixels of each other are neighbours.
const NEIGHBOUR_RADIUS: f32 = 220.0;
/// In a crowd, a number merges into a neighbour within this many logical pixels. It merges into a
/// more distant neighbour only if no lane is free.
const MERGE_RADIUS: f32 = 100.0;
/// The extra width in logical pixels that a number in a crowd reserves for later merges.
const MERGE_PADDING: f32 = 44.0;
/// The minimum time between two restarts of a number's motion by merges.
const RESTART_SECONDS: f32 = 0.45;
/// The number of neighbours that count as a crowd.
const CROWD_SIZE: usize = 9;
/// The fraction of its lifetime in which a number accepts merges, so that its total stays readable.
const MERGE_WINDOW: f32 = 0.55;

pub(super) fn plugin(app: &mut App) {
    let systems = (age_numbers, add_numbers).chain();
    app.init_resource::<FloatingNumbers>()
        .add_systems(PostUpdate, systems.in_set(NumberSystems::Update));
}

/// A live number in [`FloatingNumbers`].
#[derive(Clone, Debug)]
pub struct FloatingNumber {
    /// The kind, which selects the style.
    pub kind: NumberKind,
    /// The sum of the amounts of all merged requests.
    pub amount: f64,
    /// The count of merged requests, at least 1.
    pub hits: u32,
    /// The start position, in world space.
    pub position: Vec3,
    /// The element of the damage.
    pub element: Option<Symbol>,
    /// The target's affinity for the element.
    pub affinity: Affinity,
    /// The fill colour.
    pub color: LinearRgba,
    pub(super) label: Label,
    /// The elapsed fraction of the lifetime.
    pub(super) progress: f32,
    /// Seconds since the motion last started.
    pub(super) since_change: f32,
    lane: Vec2,
    /// The latest projection of `position`.
    point: Option<ViewPoint>,
}

impl FloatingNumber {
    /// Returns the number's rectangle relative to its projected position, in logical pixels with y
    /// downwards, before [`NumberSettings::scale`].
    pub fn get_bounds(&self) -> Rect {
        Rect::from_center_size(self.get_offset(), self.label.size)
    }

    fn merge_amount(&mut self, amount: f64, atlas: &Atlas, style: &NumberStyle, word: &str) {
        self.amount = (self.amount + amount).min(f64::MAX);
        self.hits = self.hits.saturating_add(1);
        self.label = Label::new(atlas, style, self.amount, self.hits, word);
        if self.since_change > RESTART_SECONDS {
            self.since_change = 0.0;
        }
    }

    pub(super) fn get_offset(&self) -> Vec2 {
        self.lane - Vec2::Y * motion::get_rise_offset(self.progress)
    }
}

/// A position in the first view that contains it, in the units of [`LANES`].
#[derive(Clone, Copy, Debug)]
struct ViewPoint {
    view: usize,
    pixels: Vec2,
}

impl ViewPoint {
    fn from_world(views: &[View], position: Vec3, scale: f32) -> Option<Self> {
        if views.is_empty() {
            let pixels = position.truncate();
            return Some(Self { view: 0, pixels });
        }
        views.iter().enumerate().find_map(|(view, camera)| {
            let pixels = camera.project_point(position)? / scale;
            Some(Self { view, pixels })
        })
    }
}

/// The pool of live floating numbers, oldest first.
#[derive(Resource, Default, Debug)]
pub struct FloatingNumbers {
    live: VecDeque<FloatingNumber>,
    /// The index in [`LANES`] for the next number that finds no free lane.
    spare_lane: usize,
    /// The viewport rectangle of each number in the latest frame, with its camera.
    pub(super) drawn: Vec<(Entity, Rect)>,
}

impl FloatingNumbers {
    /// Iterates over the live numbers, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &FloatingNumber> {
        self.live.iter()
    }

    /// Returns the rectangle of each number that `camera` shows, in logical pixels from the top
    /// left corner of its viewport, as of the latest
    /// [`NumberSystems::Update`]. Use it to keep nameplates and
    /// similar UI off the numbers.
    pub fn get_viewport_rects(&self, camera: Entity) -> impl Iterator<Item = Rect> {
        (self.drawn.iter())
            .filter_map(move |&(shown_by, rect)| (shown_by == camera).then_some(rect))
    }

    /// Removes all numbers, for example when a level ends.
    pub fn clear(&mut self) {
        self.live.clear();
    }

    /// Fills `occupied` with the bounds of the newest neighbours of `point`, at most `6 *
    /// CROWD_SIZE`. Returns the index and distance of the nearest one that `accepts` a merge.
    fn scan_neighbours(
        &self,
        point: ViewPoint,
        occupied: &mut Vec<Rect>,
        accepts: impl Fn(&FloatingNumber) -> bool,
    ) -> Option<(usize, f32)> {
        occupied.clear();
        let (mut candidate, mut nearest) = (None, f32::INFINITY);
        for (index, number) in self.live.iter().enumerate().rev() {
            let Some(other) = number.point.filter(|other| other.view == point.view) else {
                continue;
            };
            let offset = other.pixels - point.pixels;
            let distance = offset.length_squared();
            if distance > NEIGHBOUR_RADIUS * NEIGHBOUR_RADIUS {
                continue;
            }
            if distance < nearest && number.progress < MERGE_WINDOW && accepts(number) {
                (candidate, nearest) = (Some(index), distance);
            }
            let Rect { min, max } = number.get_bounds();
            let (min, max) = (min + offset, max + offset);
            occupied.push(Rect { min, max });
            if occupied.len() == 6 * CROWD_SIZE {
                break;
            }
        }
        candidate.map(|candidate| (candidate, nearest.sqrt()))
    }
}

fn age_numbers(
    time: Res<Time<Virtual>>,
    settings: Res<NumberSettings>,
    mut numbers: ResMut<FloatingNumbers>,
) {
    let seconds = time.delta_secs();
    let fraction = seconds / settings.lifetime.max(f32::EPSILON);
    let live = &mut numbers.live;
    for number in live.iter_mut() {
        number.progress += fraction;
        number.since_change += seconds;
    }
    let expired = live.partition_point(|number| number.progress >= 1.0);
    let excess = live.len().saturating_sub(settings.capacity);
    live.drain(..expired.max(excess));
}

pub(super) fn add_numbers(
    mut requests: MessageReader<ShowNumber>,
    mut elemental_requests: MessageReader<ShowElementalNumber>,
    mut numbers: ResMut<FloatingNumbers>,
    settings: Res<NumberSettings>,
    styles: Res<NumberStyles>,
    element_styles: Res<ElementStyles>,
    atlas: Res<Atlas>,
    views: Views,
    mut occupied: Local<Vec<Rect>>,
) {
    if (requests.is_empty() && elemental_requests.is_empty()) || settings.capacity == 0 {
        elemental_requests.clear();
        return requests.clear();
    }
    let views = views.collect_views();
    for number in &mut numbers.live {
        number.point = ViewPoint::from_world(&views, number.position, settings.scale);
    }
    let elemental = (elemental_requests.read())
        .map(|request| (request.number, Some(request.element), request.affinity));
    let plain = requests
        .read()
        .map(|&request| (request, None, Affinity::Neutral));
    for (request, element, affinity) in elemental.chain(plain) {
        let (kind, amount, position) = (request.kind, request.amount, request.position);
        let is_valid = amount.is_finite() && amount >= 0.0 && position.is_finite();
        let Some(point) =
            ViewPoint::from_world(&views, position, settings.scale).filter(|_| is_valid)
        else {
            continue;
        };
        let style = &styles[kind];
        let word = element_styles.get_word(affinity);
        let element_color = element.map(|element| element_styles.get_color(element));
        let color = request
            .color
            .or(element_color)
            .unwrap_or(style.color)
            .to_linear();
        let candidate = numbers.scan_neighbours(point, &mut occupied, |other| {
            // A zero amount is shown as a word such as BLOCK, and merges only with zero.
            let is_alike = other.kind == kind && (other.amount == 0.0) == (amount == 0.0);
            settings.merge
                && is_alike
                && (other.element, other.affinity, other.color) == (element, affinity, color)
        });
        let is_crowded = occupied.len() >= CROWD_SIZE;
        if let Some((candidate, _)) =
            candidate.filter(|candidate| is_crowded && candidate.1 < MERGE_RADIUS)
        {
            numbers.live[candidate].merge_amount(amount, &atlas, style, word);
            continue;
        }
        let label = Label::new(&atlas, style, amount, 1, word);
        let padding = if is_crowded { MERGE_PADDING } else { 0.0 };
        let size = label.size + Vec2::X * padding;
        // The distance by which a lane must move down for the number's whole rise to be visible.
        let get_clearance = |lane: Vec2| {
            let top =
                (point.pixels + lane - Vec2::Y * motion::get_rise_offset(1.0)) * settings.scale;
            let bounds = Rect::from_center_size(top, size * settings.scale);
            (views.get(point.view)).map_or(0.0, |view| view.get_clearance(bounds) / settings.scale)
        };
        let origin = Vec2::Y * get_clearance(Vec2::ZERO);
        let lane = (LANES.iter().map(|lane| *lane + origin))
            .find(|&lane| is_free(lane, size, &occupied) && get_clearance(lane) < 0.5);
        if let (Some((candidate, _)), None) = (candidate, lane) {
            numbers.live[candidate].merge_amount(amount, &atlas, style, word);
            continue;
        }
        if numbers.live.len() >= settings.capacity {
            numbers.live.pop_front();
        }
        numbers.spare_lane = (numbers.spare_lane + 1) % LANES.len();
        let lane = lane.unwrap_or_else(|| {
            let spare = LANES[numbers.spare_lane] + origin;
            spare + Vec2::Y * get_clearance(spare)
        });
        numbers.live.push_back(FloatingNumber {
            kind,
            amount,
            hits: 1,
            position,
            element,
            affinity,
            color,
            label,
            progress: 0.0,
            since_change: 0.0,
            lane,
            point: Some(point),
        });
    }
}

fn is_free(lane: Vec2, size: Vec2, occupied: &[Rect]) -> bool {
    let (min, max) = (lane - size / 2.0, lane + size / 2.0);
    !(occupied.iter()).any(|other| min.cmplt(other.max).all() && other.min.cmplt(max).all())
}
