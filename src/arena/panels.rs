//! The side panel of a fight, and the camera offset that keeps the hero visible beside it.

use bevy::{camera::SubCameraView, prelude::*};
use bevy_egui::{EguiContext, PrimaryEguiContext};

use super::{
    scene::ArenaCamera,
    ui::dock::{self, Dock},
};

/// The dock of the inspector and the character sheet.
pub(super) const RIGHT: Dock = Dock::Right(340.0);
/// Beside a panel, the hero's distance from the top as a fraction of the uncovered height. It
/// clears the HUD.
const HERO_HEIGHT_FRACTION: f32 = 0.64;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SidePanel>()
        .add_systems(Update, shift_camera);
}

/// The panel at the right of a fight. It stays open from one fight to the next.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SidePanel {
    /// No panel is open.
    #[default]
    Closed,
    /// The combat log, the DPS meter and the stages of a hit.
    Inspector,
    /// The character sheet.
    Sheet,
}

/// Centers the view on the part of a compact window that the panel does not cover.
fn shift_camera(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut camera: Single<&mut Camera, With<ArenaCamera>>,
) {
    let ctx = context.get_mut();
    let (window, uncovered) = (ctx.content_rect(), dock::get_uncovered_rect(ctx));
    let sub_view = (uncovered != window).then(|| {
        let offset = window.center() - uncovered.lerp_inside([0.5, HERO_HEIGHT_FRACTION]);
        let size = vec2(window.width(), window.height()).round().as_uvec2();
        SubCameraView {
            full_size: size,
            offset: vec2(offset.x, offset.y),
            size,
        }
    });
    if camera.sub_camera_view != sub_view {
        camera.sub_camera_view = sub_view;
    }
}
