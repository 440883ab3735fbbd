//! Updates the scene from the displayed encounter, which it only reads.

mod auras;
mod context;
mod events;
mod fighters;
mod hazards;
mod view;

use bevy::prelude::*;

use super::SceneSystems;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<context::FightSample>()
        .init_resource::<fighters::FighterViews>()
        .add_systems(
            Update,
            (
                context::sample_fight,
                view::aim_camera,
                fighters::sync_figures,
                fighters::pose_figures,
                hazards::draw_hazards,
                auras::draw_auras,
                (
                    events::show_strikes,
                    events::show_hits,
                    events::show_casts,
                    events::show_milestones,
                ),
            )
                .chain()
                .in_set(SceneSystems::Sync),
        );
}
