//! The buffer of hits that are being resolved in the current tick.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Attack, Captured, Cause, Circumstances, DeliveryKind, Dice, Die, Effect, ForcedDice, Formula,
    HitFlags, Outcome, Situation, Split, Stats,
    bindings::Bindings,
    cache::{Entry, StatValues},
    trigger::{Firing, TriggerEvent},
};
use crate::rules::{
    Conversion, Damage, Stage, Symbol,
    elite::{DamageKind, EliteSkill},
    mu::Quality,
};

/// Set to `true` to record a [`Trace`](crate::rules::Trace) of every hit, including scheduled ones.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Resource, Default)]
pub struct TraceHits(pub bool);

/// The current tick's hits, in the order sent. No state in it persists across ticks.
///
/// A custom stage is a system that modifies the hits between two of the [`CombatSystems`](super::CombatSystems):
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_fray::prelude::*;
/// #[derive(Component)]
/// struct Stoneskin;
///
/// fn stoneskin(mut hits: ResMut<Hits>, hardened: Query<(), With<Stoneskin>>) {
///     for hit in hits.landing() {
///         if hardened.contains(hit.target.entity) {
///             hit.damage.multiply("Stoneskin", 0.5);
///         }
///     }
/// }
///
/// App::new().add_plugins(CombatPlugin::default()).add_systems(
///     FixedPostUpdate,
///     stoneskin.after(CombatSystems::Defense).before(CombatSystems::SkillMultiplier),
/// );
/// ```
#[derive(Resource, Default)]
pub struct Hits {
    pub(super) rows: Vec<Hit>,
    pub(super) due: Vec<Attack>,
    pub(super) fired: Vec<FiredBonus>,
    pub(super) events: Vec<TriggerEvent>,
    /// Whether any side of any hit has [`Side::needs_specializing`].
    pub(super) has_dynamic_stats: bool,
}

/// A bonus that fired on the hit at `row`, and has effects that wait until the hit is applied.
pub(super) struct FiredBonus {
    pub row: usize,
    pub firing: Firing,
    /// The variables of its custom effects.
    pub bindings: Bindings,
}

impl Hits {
    /// Iterates over all hits, regardless of their outcome.
    pub fn iter(&self) -> impl Iterator<Item = &Hit> {
        self.rows.iter()
    }

    /// Iterates mutably over the hits whose outcome is still [`Outcome::Landed`].
    #[inline]
    pub fn landing(&mut self) -> impl Iterator<Item = &mut Hit> {
        self.rows
            .iter_mut()
            .filter(|hit| hit.outcome == Outcome::Landed)
    }

    /// Calls `apply` with the hit and the amount of each [`Effect::Custom`] named `name` that fired
    /// in `CombatSystems::SkillMultiplier`, if the hit's outcome is still [`Outcome::Landed`].
    pub fn for_each_custom(&mut self, name: &str, mut apply: impl FnMut(&mut Hit, f64)) {
        for fired in &self.fired {
            if self.rows[fired.row].outcome != Outcome::Landed {
                continue;
            }
            for effect in &fired.firing.bonus.effects {
                if let Effect::Custom(custom) = effect
                    && custom.name == name
                {
                    let amount = fired
                        .bindings
                        .evaluate(&custom.amount, fired.firing.level.unwrap_or(0));
                    apply(&mut self.rows[fired.row], amount * fired.firing.scale);
                }
            }
        }
    }

    /// Iterates over [`Self::landing`], and attributes subsequent trace steps to `stage`.
    #[inline]
    #[allow(clippy::manual_inspect, reason = "`inspect` cannot change the hit")]
    pub(super) fn enter_stage(&mut self, stage: Stage) -> impl Iterator<Item = &mut Hit> {
        self.landing().map(move |hit| {
            hit.damage.enter_stage(stage);
            hit
        })
    }
}

/// The attacker or the target of a [`Hit`].
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// The combatant's entity. It can be despawned if the attack is captured or raw.
    pub entity: Entity,
    /// Whether the combatant is a player.
    pub player: bool,
    pub(super) has_triggers: bool,
    pub(super) has_hit_modifiers: bool,
    pub(super) retaliates: bool,
    /// Whether the side's stats for this hit differ from the cached ones.
    pub(super) needs_specializing: bool,
    /// The entity that `index` was looked up for. A custom stage may redirect the hit.
    pub(super) indexed: Entity,
    pub(super) index: u32,
    /// The index in `Stats::specialized`, if `needs_specializing`.
    pub(super) specialized: u32,
}

impl Side {
    #[inline(always)]
    pub(super) fn new(entity: Entity, index: usize, entry: &Entry) -> Self {
        Self {
            entity,
            player: entry.combatant.player,
            has_triggers: entry.flags.has_triggers,
            has_hit_modifiers: entry.flags.has_hit_modifiers,
            retaliates: entry.flags.retaliates,
            needs_specializing: entry.flags.depends_on_hit,
            indexed: entity,
            index: index as u32,
            specialized: 0,
        }
    }

    #[inline(always)]
    pub(super) fn get_index(&self, stats: &Stats) -> usize {
        if self.entity == self.indexed {
            return self.index as usize;
        }
        core::hint::cold_path();
        stats.find_index(self.entity)
    }

    #[inline(always)]
    pub(super) fn get_entry<'a>(&self, stats: &'a Stats) -> &'a Entry {
        &stats.entries[self.get_index(stats)]
    }

    /// Returns the side's final stats for this hit.
    #[inline(always)]
    pub(super) fn get_values<'a>(&self, stats: &'a Stats) -> &'a StatValues {
        if self.needs_specializing && self.entity == self.indexed {
            &stats.specialized[self.specialized as usize]
        } else {
            &self.get_entry(stats).values
        }
    }
}

/// The state of one hit during resolution. Custom stages access it through [`Hits`].
#[derive(Debug)]
pub struct Hit {
    /// The combatant that deals the hit.
    pub attacker: Side,
    /// The combatant that receives the hit.
    pub target: Side,
    /// The [`Fight`](super::Fight) of the hit, for [`Fights::get`](super::Fights::get).
    pub fight: Option<Entity>,
    /// The outcome so far. Later stages skip the hit unless it is [`Outcome::Landed`].
    pub outcome: Outcome,
    /// The results of the critical, excellent, ignore-defense and double rolls.
    pub quality: Quality,
    /// The other rules that affected the hit.
    pub flags: HitFlags,
    /// The current damage, valid from `Defense` until `BlockAndShield` splits it.
    pub damage: Damage,
    /// The damage to absorption, SD and health, valid from `BlockAndShield` on.
    pub split: Split,
    /// The mana that the target's Soul Barrier consumed.
    pub mana_spent: f64,
    /// The value of [`Attack::formula`].
    pub formula: Formula,
    /// The value of [`Attack::kind`].
    pub kind: DamageKind,
    /// How the hit reaches its target.
    pub delivery: DeliveryKind,
    /// The element of the damage.
    pub element: Option<Symbol>,
    /// The value of [`Attack::cause`].
    pub cause: Cause,
    /// The value of [`Attack::tag`].
    pub tag: u32,
    /// The value of [`Attack::situation`].
    pub situation: Situation,
    /// The random number stream of this hit.
    pub dice: Dice,
    /// The part of `split.health` beyond the target's remaining health, from `Apply` on.
    pub(super) overkill: f64,
    pub(super) forced: ForcedDice,
    pub(super) fight_index: u32,
    pub(super) is_prescaled: bool,
    /// Whether the target's pools are charged although the hit is cancelled, as for MU's blocks.
    pub(super) keeps_costs: bool,
    /// Whether the previous built-in stage left any damage.
    pub(super) had_damage: bool,
    pub(super) captured: Option<Arc<Captured>>,
    /// The skill and level of the weapon that made a curve hit.
    pub(super) wielded: Option<(EliteSkill, u32)>,
}

impl Hit {
    /// Returns whether both sides are players.
    #[inline]
    pub fn is_pvp(&self) -> bool {
        self.attacker.player && self.target.player
    }

    /// Cancels the hit with `outcome`. `name` labels the step in the trace.
    #[inline]
    pub fn cancel(&mut self, name: &str, outcome: Outcome) {
        self.damage.set(name, 0.0);
        self.split.health = 0.0;
        (self.flags.resisted, self.flags.exploited_weakness) = (false, false);
        self.outcome = outcome;
    }

    #[inline]
    pub(super) fn is_rolled(&self) -> bool {
        matches!(self.formula, Formula::Rolled(_))
    }

    #[inline]
    pub(super) fn is_raw(&self) -> bool {
        matches!(self.formula, Formula::Raw(_))
    }

    /// Returns whether MU's truncation applies: to a rolled hit that is not converted to Elite
    /// points, and to the reflection of one.
    #[inline]
    pub(super) fn is_truncated(&self) -> bool {
        match self.formula {
            Formula::Rolled(_) => self.flags.conversion != Conversion::MuToElite,
            Formula::Curve(_) => false,
            Formula::Raw(amount) => {
                self.cause == Cause::Reflection && amount == crate::rules::mu::truncate(amount)
            }
        }
    }

    #[inline(always)]
    pub(super) fn roll_die(&mut self, name: &str, die: Die, chance: f64) -> bool {
        if self.is_forced_or_traced() {
            self.roll_forced_or_traced(name, die, chance)
        } else {
            self.dice.roll_chance(chance)
        }
    }

    #[inline(always)]
    fn is_forced_or_traced(&self) -> bool {
        self.forced.has_any() | self.damage.is_traced()
    }

    /// Not inlined, to keep forced rolls and tracing off the hot path.
    #[cold]
    #[inline(never)]
    fn roll_forced_or_traced(&mut self, name: &str, die: Die, chance: f64) -> bool {
        let succeeded = self
            .forced
            .get(die)
            .unwrap_or_else(|| self.dice.roll_chance(chance));
        self.damage.record_roll(name, chance, succeeded);
        succeeded
    }

    /// Returns whether the hit is rolled and still in MU points, so that it deals at least 1.
    #[inline]
    pub(super) fn is_in_mu_points(&self) -> bool {
        self.is_rolled() && self.is_truncated()
    }

    /// Negates the hit if a custom stage has removed all of its damage. Returns whether it goes on.
    #[inline(always)]
    pub(super) fn negate_if_emptied(&mut self) -> bool {
        let is_emptied = self.had_damage && self.damage.value() <= 0.0;
        if is_emptied {
            core::hint::cold_path();
            self.cancel("No damage left", Outcome::Negated);
        }
        !is_emptied
    }

    /// Returns the facts of the hit, as the attacker or the target sees them.
    #[inline]
    pub(super) fn get_circumstances(&self, is_target: bool) -> Circumstances {
        Circumstances {
            opponent: Some(if is_target {
                self.attacker.entity
            } else {
                self.target.entity
            }),
            element: self.element,
            situation: Some(self.situation),
            is_target,
            is_critical: self.quality.critical || self.quality.excellent,
            is_ranged: self.delivery != DeliveryKind::Melee,
            is_pvp: self.is_pvp(),
        }
    }
}
