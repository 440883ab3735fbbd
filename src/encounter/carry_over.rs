//! The combat state that a fighter keeps when its blueprint or level changes during a fight.

use bevy::prelude::*;

use super::Blueprint;
use crate::combat::{
    Absorption, ActiveStatus, Ag, ArmorSkill, Bonuses, Experience, Health, Mana, Pool,
    RaisedShield, Regeneration, ShieldDamage, Stat, Statuses, WeaponSkills,
};
use crate::stats::Pools;

/// A fighter's mutable components, saved while its stat components are replaced.
pub(super) struct CarriedState {
    health: Option<Health>,
    mana: Option<Mana>,
    ag: Option<Ag>,
    shield: Option<ShieldDamage>,
    absorption: Option<Absorption>,
    regeneration: Option<Regeneration>,
    raised_shield: Option<RaisedShield>,
    bonuses: Option<Bonuses>,
    statuses: Option<Statuses>,
    pools: Option<Pools>,
    training: Option<(Experience, WeaponSkills, ArmorSkill)>,
}

impl CarriedState {
    pub fn take_from(entity: &mut EntityWorldMut) -> Self {
        Self {
            health: entity.get().copied(),
            mana: entity.get().copied(),
            ag: entity.get().copied(),
            shield: entity.get().copied(),
            absorption: entity.get().copied(),
            regeneration: entity.get().copied(),
            raised_shield: entity.get().copied(),
            bonuses: entity.take(),
            statuses: entity.take(),
            pools: entity.take(),
            training: entity.take(),
        }
    }

    /// Restores the state after `entity` has received the components of `blueprint`. Pools keep
    /// their fraction, and `ended_statuses` are removed by name.
    pub fn restore_state(
        self,
        entity: &mut EntityWorldMut,
        [previous, blueprint]: [&Blueprint; 2],
        ended_statuses: &[ActiveStatus],
    ) {
        let (before, after) = (&previous.actor, &blueprint.actor);
        let mut statuses = self.statuses.unwrap_or_default();
        statuses
            .remove_where(|status| ended_statuses.iter().any(|ended| ended.name == status.name));
        restore_fraction(entity, self.health, &mut statuses, Stat::MaxHealth);
        restore_fraction(entity, self.mana, &mut statuses, Stat::MaxMana);
        restore_fraction(entity, self.ag, &mut statuses, Stat::MaxAg);
        restore_fraction(entity, self.shield, &mut statuses, Stat::MaxSd);
        entity.insert(statuses);
        if let Some((old, mut new)) = self.pools.zip(entity.get_mut::<Pools>()) {
            new.inherit_state(&old);
        }
        if let Some(Absorption(left)) = self.absorption {
            let change = after.absorption - before.absorption;
            entity.insert(Absorption((left + change).max(0.0)));
        }
        if let Some((old, mut new)) = self.regeneration.zip(entity.get_mut::<Regeneration>()) {
            (new.next_pulse, new.next_shield_pulse) = (old.next_pulse, old.next_shield_pulse);
        }
        if let Some((old, mut new)) = self.raised_shield.zip(entity.get_mut::<RaisedShield>()) {
            let original = (before.adventurer.as_ref()).and_then(|adventurer| adventurer.shield);
            let wear =
                original.map_or(0, |shield| shield.durability.saturating_sub(old.durability));
            (new.raised, new.durability) = (old.raised, new.durability.saturating_sub(wear));
        }
        if let Some(old) = self.bonuses {
            entity
                .entry::<Bonuses>()
                .or_default()
                .get_mut()
                .inherit_state(old);
        }
        // Keep the levels gained in the fight unless the actor's skills were edited.
        if let Some((mut experience, skills, armor)) = self.training
            && let (Some(old), Some(new)) = (&before.adventurer, &after.adventurer)
            && (before.level, &old.skills, &old.xp) == (after.level, &new.skills, &new.xp)
        {
            experience.perk = new.xp_perk;
            entity.insert((experience, skills, armor));
        }
    }
}

fn restore_fraction<P>(
    entity: &mut EntityWorldMut,
    old: Option<P>,
    statuses: &mut Statuses,
    max_stat: Stat,
) where
    P: Component<Mutability = bevy::ecs::component::Mutable> + core::ops::DerefMut<Target = Pool>,
{
    if let Some((old, mut new)) = old.zip(entity.get_mut::<P>())
        && old.max > 0.0
    {
        // The next update of the stats resizes a pool whose maximum has modifiers.
        if statuses.maxima.set_base(max_stat, new.max) {
            new.max = old.max;
        }
        // The ratio of equal maximums is exactly 1, so an unchanged pool keeps its exact value.
        new.current = (old.current * (new.max / old.max)).min(new.max);
    }
}
