//! The system parameters through which the scene reads the encounter and writes its effects.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use crate::arena::scene::effects::{Canvas, Effects};
use crate::arena::scene::{camera::CameraRig, stage::Stage};
use crate::arena::{
    Screen,
    sound::{PlaySound, Sound},
};
use crate::encounter::{EncounterState, Scenario};

/// The colour of all hazards to the hero, regardless of their style.
pub(super) const DANGER_RGB: u32 = 0xff3a24;

/// The displayed encounter, and the time at which this frame samples it.
#[derive(Resource, Default)]
pub(super) struct FightSample {
    fight: Option<Entity>,
    scenario: Option<Arc<Scenario>>,
    /// Whether the scenario differs from that of the previous frame.
    pub reloaded: bool,
    pub now: f64,
    /// The position of `now` between the last two ticks, from 0 to 1.
    blend: f64,
}

/// Read access to the displayed encounter.
#[derive(SystemParam)]
pub(super) struct ShownFight<'w, 's> {
    pub sample: Res<'w, FightSample>,
    encounters: Query<'w, 's, &'static EncounterState>,
}

impl ShownFight<'_, '_> {
    pub fn get(&self) -> Option<&EncounterState> {
        self.encounters.get(self.sample.fight?).ok()
    }

    pub fn interpolate_position(&self, previous: DVec2, latest: DVec2) -> Vec2 {
        previous.lerp(latest, self.sample.blend).as_vec2()
    }
}

/// Write access to the effects, the camera and the sounds.
#[derive(SystemParam)]
pub(super) struct SceneOutput<'w> {
    pub time: Res<'w, Time>,
    pub effects: ResMut<'w, Effects>,
    pub canvas: ResMut<'w, Canvas>,
    pub camera: ResMut<'w, CameraRig>,
    sounds: MessageWriter<'w, PlaySound>,
    screen: Res<'w, State<Screen>>,
}

impl SceneOutput<'_> {
    /// Returns 1 at the camera's focus, falling to 0 well outside the view.
    fn get_attenuation(&self, position: Vec3) -> f32 {
        (1.25 - position.distance(self.camera.focus) / 22.0).clamp(0.0, 1.0)
    }

    pub fn play_sound(&mut self, sound: Sound, position: Vec3, volume: f32) {
        // A fight behind the menus is silent.
        if *self.screen == Screen::Fight {
            let volume = volume * self.get_attenuation(position);
            self.sounds.write(PlaySound(sound, volume));
        }
    }

    pub fn shake_camera(&mut self, position: Vec3, strength: f32) {
        let strength = strength * self.get_attenuation(position);
        self.camera.add_shake(strength);
    }
}

pub(super) fn sample_fight(
    encounters: Query<(Entity, &EncounterState)>,
    ticks: Res<Time<Fixed>>,
    mut sample: ResMut<FightSample>,
    mut stage: ResMut<Stage>,
    mut effects: ResMut<Effects>,
    mut camera: ResMut<CameraRig>,
) {
    let shown = encounters.iter().find(|(_, state)| state.is_shown());
    let fight = shown.map(|(entity, _)| entity);
    if sample.fight != fight {
        *sample = FightSample {
            fight,
            now: f64::NEG_INFINITY,
            ..default()
        };
        effects.clear();
    }
    let Some((_, encounter)) = shown else { return };

    let scenario = encounter.scenario();
    sample.reloaded = !matches!(&sample.scenario, Some(old) if Arc::ptr_eq(old, scenario));
    if sample.reloaded {
        sample.scenario = Some(scenario.clone());
        stage.set_if_neq(Stage::from(&scenario.level.arena));
    }

    // `now` never decreases, or a paused encounter would jitter while the fixed clock runs.
    let (latest, tick) = (encounter.now(), encounter.tick_seconds());
    let now = (latest - tick * (1.0 - ticks.overstep_fraction_f64()))
        .max(sample.now)
        .min(latest);
    camera.snap |= now - sample.now > 1.0 || latest == 0.0;
    (sample.now, sample.blend) = (now, 1.0 - (latest - now) / tick);
}
