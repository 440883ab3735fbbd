//! Taking an attacker's stats and dice at launch, so that a projectile can outlive its shooter.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Bonuses, Captured, Combatant, Dice, EliteLevel, Stats, WeaponSkills, cache::AttackerBase,
};
use crate::rules::elite::{EliteMob, Weapon};

/// Takes the snapshot that [`Attack::launched`](super::Attack::launched) needs.
#[derive(SystemParam)]
pub struct Capture<'w, 's> {
    stats: Res<'w, Stats>,
    attackers: Query<
        'w,
        's,
        (
            &'static Combatant,
            &'static mut Dice,
            AttackerBase,
            Option<&'static Bonuses>,
            Option<&'static Weapon>,
            Option<&'static WeaponSkills>,
            Option<(&'static EliteLevel, &'static EliteMob)>,
        ),
    >,
}

impl Capture<'_, '_> {
    /// Returns the current stats of `attacker` and dice split off its own, or `None` if it is not a
    /// combatant.
    pub fn launch(&mut self, attacker: Entity) -> Option<(Arc<Captured>, Dice)> {
        let (combatant, mut dice, components, bonuses, weapon, skills, mob) =
            self.attackers.get_mut(attacker).ok()?;
        let details = &self.stats.entries[self.stats.find_index(attacker)].details;
        let mut base = details.base.clone();
        components.write_to(&mut base);
        let captured = Captured {
            player: combatant.player,
            team: combatant.team,
            base,
            terms: details.terms.clone(),
            slots: bonuses.map_or_else(Vec::new, |bonuses| bonuses.slots.clone()),
            weapon_skill: details.weapon_skill,
            armor_level: details.armor_level,
            weapon: weapon.copied(),
            skills: skills.copied(),
            mob: mob.map(|(level, mob)| (*level, mob.clone())),
        };
        Some((Arc::new(captured), dice.split()))
    }
}
