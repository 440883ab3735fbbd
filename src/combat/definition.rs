//! Triggers and statuses as data. A trigger can apply a status, and a status can have triggers.

use std::{
    collections::BTreeMap,
    fmt::{Debug, Write},
    hash::Hasher,
    sync::Arc,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{BonusKind, Fnv, Selector, Trigger};
use crate::{
    rules::{Amount, Symbol, elite::EliteSkill},
    stats::{Condition, Modifier, Stat},
};

/// A trigger: an event, conditions, targets and effects. Items, statuses, actors and levels have
/// them, and so is each skill bonus and gem. In a bonus's amounts, `L` is the level of its skill.
#[derive(Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
#[reflect(no_field_bounds)]
pub struct Bonus {
    /// The name shown in traces. Unique per combatant; unnamed bonuses are distinct from each other
    /// unless they are equal.
    pub name: String,
    /// The description shown to players.
    pub description: String,
    /// The name of the bonus's icon.
    pub icon: String,
    /// The skill that the bonus belongs to. A weapon skill requires that weapon; a bonus without a
    /// skill always applies.
    pub skill: Option<EliteSkill>,
    /// The skill level that unlocks the bonus.
    pub unlock: u32,
    /// The activation rule: always, by chance, per stack or on a cooldown.
    pub kind: BonusKind,
    /// The event that triggers the bonus.
    pub on: Trigger,
    /// The conditions that must all hold for the bonus to fire.
    pub when: Vec<Condition>,
    /// The effects applied when the bonus fires.
    pub effects: Vec<Effect>,
    /// Replaces the recipient of each effect that has one, other than `Gain` and `Leech`.
    pub target: Option<Selector>,
    /// Seconds from the event until the effects apply. Effects on the hit itself apply at once.
    #[reflect(@0.0..=86400.0_f64)]
    pub after: f64,
    /// The element of the damage of `Deal`, `DealSplit` and `Area`.
    pub element: Option<Symbol>,
    /// Whether the bonus is a gem: in PvP it has half its effect and counts SD as health.
    pub gem: bool,
}

/// An effect of a bonus or trigger. Shares are fractions, so `"20%"` equals `0.2`.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "`Box` cannot be reflected")]
pub enum Effect {
    /// Increases the hit's damage by this share. All such shares are summed, including marks.
    Damage(Amount),
    /// Multiplies the hit's damage, separately from the sum of the `Damage` shares.
    Multiply(Amount),
    /// Reduces an incoming hit by this share: at most 80% each, and 85% combined.
    Reduce(Amount),
    /// Cancels an incoming hit.
    Negate,
    /// Cancels a fatal hit and sets health to this amount.
    Survive(Amount),
    /// Cancels a fatal hit and sets health to this share of the maximum.
    SurviveShare(Amount),
    /// Deals this share of the hit to the opponent, as raw damage.
    Return(Amount),
    /// Heals the owner by this share of the hit, without overkill.
    Leech(Amount),
    /// Heals the owner by this share of its maximum health.
    Heal(Amount),
    /// Applies a status to the opponent.
    Inflict(Status),
    /// Applies a status to the owner.
    Gain(Status),
    /// Adds this share to the owner's attacks per second, in a passive or stacking bonus.
    AttackSpeed(Amount),
    /// Adds this share to the owner's movement speed, in a passive or stacking bonus.
    MoveSpeed(Amount),
    /// Pushes the opponent this distance. The game handles it on
    /// [`EffectFired`](super::EffectFired).
    Knockback(Amount),
    /// Hits enemies in a circle. The game handles it on [`EffectFired`](super::EffectFired).
    Area(Area),
    /// Shoots extra projectiles. The game handles it on [`EffectFired`](super::EffectFired).
    Shots(Shots),
    /// A game-defined effect: see [`Hits::for_each_custom`](crate::combat::Hits::for_each_custom).
    Custom(CustomEffect),
    /// Changes a stat of the owner: while `when` holds, or once per stack in a stacking bonus.
    Modify(Modifier),
    /// Deals this much raw damage to the opponent.
    Deal(Amount),
    /// Deals this much raw damage in total, divided equally among the targets.
    DealSplit(Amount),
    /// Removes the status with this name from the owner.
    Remove(Symbol),
    /// Removes every status with this tag from the owner.
    Dispel(Symbol),
    /// Adds this amount to the owner's pool with this name, or to its `mana`, `ag` or `sd`.
    ChangePool(Symbol, Amount),
    /// Adds this amount to the fight's counter with this name, which formulas read as `count.NAME`.
    Count(Symbol, Amount),
    /// Sends this signal to every trigger in the fight.
    Signal(Symbol),
    /// Shows this text. The game handles it on [`EffectFired`](super::EffectFired).
    Say(String),
    /// Ends the fight in a victory. The game handles it on [`EffectFired`](super::EffectFired).
    Win,
    /// Ends the fight in a defeat. The game handles it on [`EffectFired`](super::EffectFired).
    Lose,
}

impl Effect {
    /// Returns whether the effect lasts between events, as a modifier of the owner.
    #[inline]
    pub fn is_modifier(&self) -> bool {
        matches!(
            self,
            Self::AttackSpeed(_) | Self::MoveSpeed(_) | Self::Modify(_)
        )
    }

    /// Returns the modifier of an effect that [is one](Self::is_modifier).
    pub fn to_modifier(&self) -> Option<Modifier> {
        match self {
            Self::AttackSpeed(share) => Some(Modifier::add(Stat::AttackSpeed, share.clone())),
            Self::MoveSpeed(share) => Some(Modifier::add(Stat::MoveSpeed, share.clone())),
            Self::Modify(modifier) => Some(modifier.clone()),
            _ => None,
        }
    }
}

/// The parameters of an [`Effect::Area`].
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct Area {
    /// The share of the triggering hit that the area deals, as raw damage.
    pub share: Amount,
    /// The radius of each circle.
    pub radius: Amount,
    /// Whether the area is centred on the owner instead of the opponent.
    pub around_owner: bool,
    /// Whether the area also hits the opponent at its centre.
    pub hits_target: bool,
    /// The knockback distance.
    #[reflect(@0.0..=100.0_f64)]
    pub knockback: f64,
    /// A status applied to each target that is hit.
    pub inflicts: Option<Status>,
    /// The number of waves.
    #[reflect(@1.0..=50.0_f64)]
    pub waves: u32,
    /// The number of circles per wave.
    #[reflect(@1.0..=20.0_f64)]
    pub count: u32,
    /// The time between waves, in seconds.
    #[reflect(@0.0..=60.0_f64)]
    pub every: f64,
    /// The maximum random offset of each circle, in either direction.
    #[reflect(@0.0..=100.0_f64)]
    pub scatter: f64,
}

impl Default for Area {
    fn default() -> Self {
        Self {
            share: 0.5.into(),
            radius: 4.0.into(),
            around_owner: false,
            hits_target: false,
            knockback: 0.0,
            inflicts: None,
            waves: 1,
            count: 1,
            every: 0.25,
            scatter: 0.0,
        }
    }
}

/// The parameters of an [`Effect::Shots`].
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct Shots {
    /// The number of projectiles, rounded down.
    pub count: Amount,
    /// The damage multiplier of each projectile.
    pub multiplier: f64,
    /// The launch speed of each projectile; 3 is a full draw.
    #[reflect(@0.1..=10.0_f64)]
    pub launch_speed: f64,
}

impl Default for Shots {
    fn default() -> Self {
        Self {
            count: 2.0.into(),
            multiplier: 0.5,
            launch_speed: 2.0,
        }
    }
}

/// The parameters of an [`Effect::Custom`].
#[derive(Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct CustomEffect {
    /// The name by which the game's system identifies the effect.
    pub name: String,
    /// The magnitude of the effect, as interpreted by the game's system.
    pub amount: Amount,
}

/// The effect of each tick of a status. Periodic damage is raw and bypasses SD.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub enum Periodic {
    /// Deals this amount of damage.
    Damage(Amount),
    /// Deals this share of the hit that applied the status, as bleeding does.
    OfHit(Amount),
    /// Deals this share of the bearer's current health, as MU's poison does.
    OfHealth(Amount),
    /// Heals this share of the bearer's maximum health.
    Heal(Amount),
}

/// A timed effect on a combatant. Its amounts are evaluated for the caster when it is applied.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
#[reflect(no_field_bounds)]
pub struct Status {
    /// The name of the status. Of the applications of one name, the strongest `max_stacks` count,
    /// each until its own end. An unnamed status shares its stacks only with equal definitions.
    pub name: Arc<str>,
    /// The name of the status's icon.
    pub icon: Arc<str>,
    /// The duration, in seconds.
    pub seconds: Amount,
    /// The maximum stack count. Each stack has the full effect.
    #[reflect(@1.0..=1000.0_f64)]
    pub max_stacks: u32,
    /// The amount that one stack adds to each built-in stat, fixed when the status is applied.
    pub boosts: BTreeMap<Stat, Amount>,
    /// Overrides `seconds` when the bearer is a player.
    pub seconds_on_players: Option<Amount>,
    /// Overrides entries of `boosts` when the bearer is a player.
    pub boosts_on_players: BTreeMap<Stat, Amount>,
    /// The effect of each tick.
    pub periodic: Option<Periodic>,
    /// The time between ticks, in seconds.
    #[reflect(@0.05..=3600.0_f64)]
    pub every: f64,
    /// Whether bosses are immune to the status.
    pub spares_bosses: bool,
    /// The modifiers of one stack. `L` and `source.NAME` are the caster's; other names are the bearer's.
    pub modifiers: Vec<Modifier>,
    /// The triggers that the bearer has while the status lasts.
    pub triggers: Vec<Bonus>,
    /// Names by which effects dispel the status and conditions find it, such as `"poison"`.
    pub tags: Vec<Symbol>,
    /// The element of the periodic damage; by default that of the hit that applies the status.
    pub element: Option<Symbol>,
}

impl Status {
    /// Returns a name for an unnamed status, equal for equal definitions in an equal `scope`.
    pub(crate) fn generate_name(&self, scope: impl Debug) -> Arc<str> {
        let mut hasher = Fnv::default();
        // Writing to a hasher cannot fail.
        let _ = write!(hasher, "{self:?}{scope:?}");
        format!("Status {:08x}", hasher.finish() >> 32).into()
    }
}

impl Default for Status {
    fn default() -> Self {
        Self {
            name: "".into(),
            icon: "".into(),
            seconds: 5.0.into(),
            max_stacks: 1,
            boosts: BTreeMap::new(),
            seconds_on_players: None,
            boosts_on_players: BTreeMap::new(),
            periodic: None,
            every: 1.0,
            spares_bosses: false,
            modifiers: Vec::new(),
            triggers: Vec::new(),
            tags: Vec::new(),
            element: None,
        }
    }
}
