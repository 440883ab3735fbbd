//! The countdown before a duel. No tick runs during it, so it cannot change the result.

use bevy::prelude::*;

use crate::{arena::input::Controls, encounter::EncounterState};

pub(super) fn plugin(app: &mut App) {
    let ticks = RunFixedMainLoopSystems::FixedMainLoop.run_if(not(is_counting_down));
    app.configure_sets(RunFixedMainLoop, ticks)
        .add_systems(FixedLast, skip_remaining_ticks.run_if(is_counting_down))
        .add_systems(Update, advance_countdown.run_if(is_counting_down));
}

/// The remaining seconds for which a fight is suspended, counted from its first wave's spawn.
#[derive(Component)]
pub struct Countdown(pub f32);

impl Countdown {
    pub(super) const START: Self = Self(3.0);
}

/// An event with the whole seconds that remain in a [`Countdown`], triggered when they change.
#[derive(Event)]
pub struct CountdownTick(pub u32);

fn is_counting_down(fights: Query<&EncounterState, With<Countdown>>) -> bool {
    fights.iter().any(|encounter| encounter.wave_count() > 0)
}

/// A long frame accumulates several ticks, which must not run once the countdown has begun.
fn skip_remaining_ticks(mut time: ResMut<Time<Fixed>>) {
    let overstep = time.overstep();
    time.discard_overstep(overstep);
}

fn advance_countdown(
    mut commands: Commands,
    fight: Single<(Entity, &mut Countdown)>,
    time: Res<Time<Virtual>>,
    mut controls: ResMut<Controls>,
) {
    let (entity, mut countdown) = fight.into_inner();
    // Early presses would otherwise all apply on the first tick.
    controls.take_presses();
    let previous = countdown.0.ceil();
    countdown.0 -= time.delta_secs();
    if countdown.0.ceil() < previous {
        commands.trigger(CountdownTick(countdown.0.ceil() as u32));
    }
    if countdown.0 <= 0.0 {
        commands.entity(entity).remove::<Countdown>();
    }
}
