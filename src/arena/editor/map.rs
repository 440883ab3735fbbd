//! The top-down view of the arena, in which objects are placed, selected and dragged.

use bevy_egui::egui::{self, Align2, Color32, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::{
    arena::ui::{
        paint,
        palette::{BAD, GOLD, GOOD, INK, MANA, MUTED, SHIELD, TEXT, to_color32},
        theme,
    },
    content::{Actor, Circle, Level, Spawn, Theme, Wave, document::Path},
};

/// Grid steps per block, for snapping positions.
const SNAP_DIVISIONS: f64 = 2.0;
const MIN_MARKER_RADIUS: f32 = 9.0;

/// A selectable object on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum MapObject {
    Start,
    Pillar(usize),
    Water(usize),
    Ally(usize),
    Enemy { wave: usize, index: usize },
}

/// The action of a click on the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Select,
    Enemy,
    Ally,
    Pillar,
    Water,
}

impl MapObject {
    pub fn to_path(self) -> Path {
        let path = match self {
            Self::Start => "start".into(),
            Self::Pillar(index) => format!("arena.pillars[{index}]"),
            Self::Water(index) => format!("arena.water[{index}]"),
            Self::Ally(index) => format!("allies[{index}]"),
            Self::Enemy { wave, index } => format!("waves[{wave}].spawns[{index}]"),
        };
        path.parse().expect("each map object has a valid path")
    }

    fn to_list_path(self) -> Path {
        let mut path = self.to_path();
        path.0.pop();
        path
    }

    pub fn get_spawn_mut(self, level: &mut Level) -> Option<&mut Spawn> {
        match self {
            Self::Ally(index) => level.allies.get_mut(index),
            Self::Enemy { wave, index } => level.waves.get_mut(wave)?.spawns.get_mut(index),
            _ => None,
        }
    }

    pub fn get_circle_mut(self, level: &mut Level) -> Option<&mut Circle> {
        match self {
            Self::Pillar(index) => level.arena.pillars.get_mut(index),
            Self::Water(index) => level.arena.water.get_mut(index),
            _ => None,
        }
    }

    /// Moves the object to `at`, and returns the changed path.
    fn move_to(self, level: &mut Level, at: [f64; 2]) -> Option<Path> {
        match self {
            Self::Start => {
                level.start = at;
                return Some(self.to_path());
            }
            Self::Pillar(_) | Self::Water(_) => self.get_circle_mut(level)?.at = at,
            Self::Ally(_) | Self::Enemy { .. } => self.get_spawn_mut(level)?.at = Some(at),
        }
        Some(self.to_path().with_field("at"))
    }

    /// Removes the object from `level`, and returns the changed path.
    pub fn remove(self, level: &mut Level) -> Option<Path> {
        fn remove_item<T>(list: &mut Vec<T>, index: usize) -> Option<()> {
            (index < list.len()).then(|| drop(list.remove(index)))
        }
        match self {
            Self::Start => None,
            Self::Pillar(index) => remove_item(&mut level.arena.pillars, index),
            Self::Water(index) => remove_item(&mut level.arena.water, index),
            Self::Ally(index) => remove_item(&mut level.allies, index),
            Self::Enemy { wave, index } => {
                remove_item(&mut level.waves.get_mut(wave)?.spawns, index)
            }
        }?;
        Some(self.to_list_path())
    }
}

impl Tool {
    /// Adds an object at `at`, and returns it with the changed path.
    pub fn place_object(
        self,
        level: &mut Level,
        wave: usize,
        at: [f64; 2],
        who: impl FnOnce() -> Option<Actor>,
    ) -> Option<(MapObject, Path)> {
        fn push_item<T>(list: &mut Vec<T>, item: T) -> usize {
            list.push(item);
            list.len() - 1
        }
        let spawn = || {
            Some(Spawn {
                who: who()?,
                at: Some(at),
                ..Spawn::default()
            })
        };
        let (arena, Circle { radius, .. }) = (&mut level.arena, Circle::default());
        let object = match self {
            Self::Select => return None,
            Self::Pillar => MapObject::Pillar(push_item(&mut arena.pillars, Circle { at, radius })),
            Self::Water => {
                MapObject::Water(push_item(&mut arena.water, Circle { at, radius: 2.5 }))
            }
            Self::Ally => MapObject::Ally(push_item(&mut level.allies, spawn()?)),
            Self::Enemy if level.waves.is_empty() => {
                level.waves.push(Wave {
                    spawns: vec![spawn()?],
                    ..Wave::default()
                });
                let path = Path::root().with_field("waves");
                return Some((MapObject::Enemy { wave: 0, index: 0 }, path));
            }
            Self::Enemy => MapObject::Enemy {
                wave,
                index: push_item(&mut level.waves.get_mut(wave)?.spawns, spawn()?),
            },
        };
        Some((object, object.to_list_path()))
    }
}

/// A user interaction with the map.
pub(super) enum MapAction {
    /// An object was clicked, or dragged, which changed the value at the path.
    Selected(MapObject, Option<Path>),
    ClickedFloor([f64; 2]),
}

struct Marker {
    object: MapObject,
    at: [f64; 2],
    radius: f64,
    color: Color32,
    label: String,
    /// The spawn has no position, so its marker is drawn along the top wall.
    is_unplaced: bool,
}

/// Shows the arena with the enemies of `wave`, and the spawn points of the other waves dimmed.
pub(super) fn show_map(
    ui: &mut Ui,
    level: &mut Level,
    wave: usize,
    selected: Option<MapObject>,
) -> Option<MapAction> {
    let (bounds, floor) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
    let half = level.arena.half_size.map(|half| half.clamp(1.0, 1000.0));
    let size = vec2(half[0] as f32, half[1] as f32) * 2.0;
    let fit = (bounds.size() - vec2(24.0, 24.0)) / size;
    let scale = fit.min_elem().max(0.01);
    let to_screen = |at: [f64; 2]| bounds.center() + vec2(at[0] as f32, at[1] as f32) * scale;
    let to_floor = |point: Pos2| {
        let blocks = (point - bounds.center()) / scale;
        // Adding 0.0 normalizes -0.0, which would otherwise be written to the file.
        [0, 1].map(|axis| {
            ((f64::from(blocks[axis]) * SNAP_DIVISIONS).round() / SNAP_DIVISIONS)
                .clamp(0.5 - half[axis], half[axis] - 0.5)
                + 0.0
        })
    };
    let painter = ui.painter_at(bounds);
    let floor_rect = Rect::from_center_size(bounds.center(), size * scale);
    draw_floor(&painter, floor_rect, scale, &level.arena.theme);
    for (number, other) in (1..).zip(&level.waves).filter(|other| other.0 != wave + 1) {
        for at in other.spawns.iter().filter_map(|spawn| spawn.at) {
            let (centre, faint) = (to_screen(at), BAD.gamma_multiply(0.75));
            painter.circle_stroke(centre, MIN_MARKER_RADIUS, (1.0, faint));
            paint::draw_label(&painter, centre, Align2::CENTER_CENTER, number, 12.0, faint);
        }
    }

    let click = floor.interact_pointer_pos().filter(|_| floor.clicked());
    let mut action = click.map(|point| MapAction::ClickedFloor(to_floor(point)));
    for marker in collect_markers(level, wave) {
        let (object, centre) = (marker.object, to_screen(marker.at));
        let radius = (marker.radius as f32 * scale).max(MIN_MARKER_RADIUS);
        // Only the centre of a pool is draggable, so that objects can be placed inside it.
        let handle_radius = match object {
            MapObject::Water(_) => radius.min(14.0),
            _ => radius,
        };
        let rect = Rect::from_center_size(centre, egui::Vec2::splat(2.0 * handle_radius));
        let response = ui.interact(rect, ui.id().with(object), Sense::CLICK | Sense::DRAG);
        let response = response.on_hover_cursor(egui::CursorIcon::Grab);
        let outline = match selected == Some(object) || response.hovered() {
            true => (3.0, GOLD),
            false => (1.5, marker.color),
        };
        let opacity = if marker.is_unplaced { 0.15 } else { 0.55 };
        let fill = marker.color.gamma_multiply(opacity);
        painter.circle(centre, radius, fill, outline);
        let (at, font) = (centre + vec2(0.0, radius + 2.0), theme::get_font(14.0));
        paint::draw_text(&painter, at, Align2::CENTER_TOP, &marker.label, font, TEXT);
        if let (true, Some(point)) = (response.dragged(), response.interact_pointer_pos()) {
            let path = object.move_to(level, to_floor(point));
            action = Some(MapAction::Selected(object, path));
        } else if response.clicked() {
            action = Some(MapAction::Selected(object, None));
        }
    }
    action
}

fn draw_floor(painter: &egui::Painter, floor: Rect, scale: f32, theme: &Theme) {
    let fill = to_color32(theme.floor).lerp_to_gamma(INK, 0.68);
    let wall = Stroke::new(6.0, to_color32(theme.wall));
    painter.rect(floor, 0, fill, wall, StrokeKind::Outside);
    let gap = scale * if scale > 6.0 { 2.0 } else { 20.0 };
    let lines = |extent: f32| {
        let count = (extent / 2.0 / gap) as i32;
        (-count..=count).map(move |line| {
            let color = TEXT.gamma_multiply(if line == 0 { 0.35 } else { 0.16 });
            (line as f32 * gap, Stroke::new(1.0, color))
        })
    };
    for (offset, stroke) in lines(floor.width()) {
        painter.vline(floor.center().x + offset, floor.y_range(), stroke);
    }
    for (offset, stroke) in lines(floor.height()) {
        painter.hline(floor.x_range(), floor.center().y + offset, stroke);
    }
}

fn collect_markers(level: &Level, wave: usize) -> Vec<Marker> {
    let create_marker = |object, at, radius, color| Marker {
        object,
        at,
        radius,
        color,
        label: String::new(),
        is_unplaced: false,
    };
    let mut markers = Vec::new();
    for (index, &Circle { at, radius }) in level.arena.water.iter().enumerate() {
        markers.push(create_marker(MapObject::Water(index), at, radius, MANA));
    }
    for (index, &Circle { at, radius }) in level.arena.pillars.iter().enumerate() {
        markers.push(create_marker(MapObject::Pillar(index), at, radius, MUTED));
    }

    let allies = level.allies.iter().enumerate();
    let allies = allies.map(|(index, spawn)| (MapObject::Ally(index), spawn, GOOD));
    let enemies = level.waves.get(wave).into_iter();
    let enemies = enemies.flat_map(|wave| wave.spawns.iter().enumerate());
    let enemies = enemies.map(|(index, spawn)| (MapObject::Enemy { wave, index }, spawn, BAD));
    let spawns = allies.chain(enemies);
    let [width, height] = level.arena.half_size;
    let unplaced_count = spawns.clone().filter(|spawn| spawn.1.at.is_none()).count();
    let mut unplaced_number = 0.0;
    for (object, spawn, color) in spawns {
        let mut label = match &spawn.who.character {
            Some(character) if spawn.who.name.is_empty() => character.class.name.clone(),
            _ => spawn.who.name.clone(),
        };
        if spawn.count > 1 {
            label += &format!(" × {}", spawn.count);
        }
        let at = spawn.at.unwrap_or_else(|| {
            label += "\n(anywhere)";
            unplaced_number += 1.0;
            let fraction = unplaced_number / (unplaced_count + 1) as f64;
            [width * (2.0 * fraction - 1.0), 1.5 - height]
        });
        let radius =
            spawn.who.radius * (1.0 + 2.2 * f64::from(spawn.count.saturating_sub(1)).sqrt());
        let marker = markers.push_mut(create_marker(object, at, radius, color));
        (marker.label, marker.is_unplaced) = (label, spawn.at.is_none());
    }
    let hero = create_marker(MapObject::Start, level.start, level.hero.radius, SHIELD);
    markers.push_mut(hero).label = "Hero".into();
    markers
}
