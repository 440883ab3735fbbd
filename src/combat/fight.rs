//! The rules and clock of the world, or of each separate fight in it.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{
    ecs::{system::SystemParam, world::DeferredWorld},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{Combatant, Dice, Timeline};
use crate::{
    rules::{Symbol, elite::EliteRules, mu::MuRules},
    stats::StatDefinition,
};

/// The settings for every combatant that is not in a [`Fight`].
#[derive(Resource, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Resource, Default)]
#[serde(default)]
pub struct CombatRules {
    /// Whether attacks within a team are resolved instead of dropped.
    pub friendly_fire: bool,
    /// Settings for rolled hits and MU characters.
    pub mu: MuRules,
    /// Settings for curve hits, Elite mobs and XP.
    pub elite: EliteRules,
    /// The game's own stats, by name, with their defaults and limits.
    pub stats: BTreeMap<Symbol, StatDefinition>,
}

/// An isolated fight with its own rules, clock and seed, so that one world can contain many.
///
/// A combatant joins through [`Combatant::in_fight`](super::Combatant::in_fight). Attacks between
/// different fights are dropped. A game with one set of rules does not need this component.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct Fight {
    /// The rules of the fight.
    pub rules: Arc<CombatRules>,
    /// The clock, dice and scheduled tasks of the fight.
    #[entities]
    pub timeline: Timeline,
}

impl Fight {
    /// Creates a fight at time 0 whose dice derive from `seed`.
    pub fn new(rules: impl Into<Arc<CombatRules>>, seed: u64) -> Self {
        Self {
            rules: rules.into(),
            timeline: Timeline::seeded(seed),
        }
    }
}

/// Marks a [`Fight`] whose clock the game sets, instead of following [`Time`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct ManualClock;

/// A system parameter that looks up the rules and the time for a combatant's or a hit's `fight`.
#[derive(SystemParam)]
pub struct Fights<'w, 's> {
    rules: Res<'w, CombatRules>,
    timeline: Res<'w, Timeline>,
    fights: Query<'w, 's, &'static Fight>,
}

impl Fights<'_, '_> {
    /// Returns the rules and the time in seconds of `fight`, or the world's for `None`.
    #[inline]
    pub fn get(&self, fight: Option<Entity>) -> (&CombatRules, f64) {
        match fight.and_then(|fight| self.fights.get(fight).ok()) {
            Some(fight) => (&fight.rules, fight.timeline.now),
            None => (&self.rules, self.timeline.now),
        }
    }

    /// Returns the rules of `fight`, or the world's for `None`.
    #[inline]
    pub fn get_rules(&self, fight: Option<Entity>) -> &CombatRules {
        self.get(fight).0
    }
}

pub(super) fn advance_clocks(
    time: Option<Res<Time>>,
    mut timeline: ResMut<Timeline>,
    mut fights: Query<&mut Fight, Without<ManualClock>>,
) {
    let elapsed = time.map_or(0.0, |time| time.delta_secs_f64());
    timeline.now += elapsed;
    for mut fight in &mut fights {
        fight.timeline.now += elapsed;
    }
}

/// Calls `edit` with the timeline of `fight`, or the world's own if that is `None` or despawned.
pub(super) fn edit_timeline<T>(
    world: &mut DeferredWorld,
    fight: Option<Entity>,
    edit: impl FnOnce(&mut Timeline) -> T,
) -> Option<T> {
    match fight.and_then(|fight| world.get_mut::<Fight>(fight)) {
        Some(mut fight) => Some(edit(&mut fight.timeline)),
        None => Some(edit(&mut *world.get_resource_mut::<Timeline>()?)),
    }
}

/// Replaces a new combatant's default dice with a stream split off its timeline.
pub(super) fn seed_dice(added: On<Add<Dice>>, mut world: DeferredWorld) {
    let entity = added.entity;
    if world.get::<Dice>(entity) == Some(&Dice::default()) {
        let fight = world
            .get::<Combatant>(entity)
            .and_then(|combatant| combatant.fight);
        let seeded = edit_timeline(&mut world, fight, |timeline| timeline.dice.split());
        if let Some((seeded, mut dice)) = seeded.zip(world.get_mut::<Dice>(entity)) {
            *dice = seeded;
        }
    }
}
