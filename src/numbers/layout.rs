//! Converts the live numbers to quads for each camera.

use std::ops::Range;

use bevy::prelude::*;

use super::pool::{FloatingNumbers, add_numbers};
use super::{NumberSettings, NumberStyles, NumberSystems, motion, view::Views};

pub(super) fn plugin(app: &mut App) {
    let system = layout_numbers.after(add_numbers);
    app.init_resource::<GlyphQuads>()
        .add_systems(PostUpdate, system.in_set(NumberSystems::Update));
}

/// The instance data of one glyph: its clip-space rectangle, its UV rectangle and its colour.
pub(super) type Quad = [[f32; 4]; 3];

/// This frame's quads, oldest number first.
#[derive(Resource, Default)]
pub(super) struct GlyphQuads {
    pub quads: Vec<Quad>,
    /// The range of `quads` for each camera that has any.
    pub cameras: Vec<(Entity, Range<usize>)>,
}

fn layout_numbers(
    mut numbers: ResMut<FloatingNumbers>,
    settings: Res<NumberSettings>,
    styles: Res<NumberStyles>,
    views: Views,
    output: ResMut<GlyphQuads>,
) {
    let GlyphQuads { quads, cameras } = output.into_inner();
    quads.clear();
    cameras.clear();
    let mut drawn = std::mem::take(&mut numbers.drawn);
    drawn.clear();
    for view in views.collect_views() {
        let first = quads.len();
        let to_clip = Vec2::new(2.0, -2.0) / view.size;
        for number in numbers.iter() {
            let Some(point) = view.project_point(number.position) else {
                continue;
            };
            let (shift, stretch) = if settings.reduced_motion {
                (0.0, Vec2::ONE)
            } else {
                styles[number.kind]
                    .motion
                    .sample_transform(number.since_change)
            };
            let mut centre = point + (number.get_offset() + Vec2::X * shift) * settings.scale;
            let size = number.label.size * stretch * settings.scale;
            // The lane was clear at insertion, but the camera and the obstacles move.
            centre.y += view.get_clearance(Rect::from_center_size(centre, size));
            let bounds = view.to_viewport(Rect::from_center_size(centre, size));
            drawn.push((view.camera, bounds));
            let centre = centre * to_clip;
            let scale = stretch * settings.scale * to_clip;
            let mut color = number.color.to_f32_array();
            color[3] *= motion::get_opacity(number.progress);
            for (bounds, uv) in &number.label.glyphs {
                let (min, max) = (centre + bounds.min * scale, centre + bounds.max * scale);
                let uv = [uv.min.x, uv.min.y, uv.max.x, uv.max.y];
                quads.push([[min.x, min.y, max.x, max.y], uv, color]);
            }
        }
        if quads.len() > first {
            cameras.push((view.camera, first..quads.len()));
        }
    }
    numbers.drawn = drawn;
}
