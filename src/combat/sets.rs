//! The system sets of a combat tick.

use bevy::prelude::*;

#[cfg(doc)]
use super::{
    ArmorSkill, Attack, Bonuses, Defense, Died, GearScore, HitResolved, Hits, RaisedShield, Rates,
    ShieldDamage,
};

/// The system sets of a combat tick. They run in this order, in the plugin's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CombatSystems {
    /// Advances clocks, ticks and expires statuses, regenerates pools and reads equipment.
    Prepare,
    /// An empty set for game systems that send attacks from the plugin's schedule.
    SendAttacks,
    /// Fills [`Hits`] with the scheduled attacks that are due, then with the tick's [`Attack`]s.
    Collect,
    /// Rolls attack rate against defense rate, if both sides have [`Rates`].
    HitRoll,
    /// Rolls for critical, excellent, ignore-defense and double hits.
    Quality,
    /// Applies the attack's formula: a roll minus [`Defense`], or the curves over [`ArmorSkill`]
    /// and [`GearScore`].
    Defense,
    /// Applies the skill multiplier, Soul Barrier, flat bonuses, PvP rules, combo and double; then
    /// offensive [`Bonuses`], the [`RaisedShield`] and defensive bonuses.
    SkillMultiplier,
    /// Applies full block, parry, partial block, absorption and the split with [`ShieldDamage`].
    BlockAndShield,
    /// Applies the one-shot cap to the health damage of a target with [`ArmorSkill`].
    HealthCap,
    /// Applies death saves and health damage in hit order, and sends [`HitResolved`] and [`Died`].
    Apply,
    /// Applies reflection, thorns, bonus effects, statuses, healing and XP, then triggers
    /// observers.
    Aftermath,
}
