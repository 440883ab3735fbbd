//! The XP curve and the XP awarded for a kill.

use super::{CombatMode, EliteMob, EliteRules};

const SOFT_CAP: u32 = 100;

/// Returns the XP from `level` to the next level: cubic, and steeper above level 100.
pub fn compute_level_xp(level: u32) -> u64 {
    let cube = |level: f64| level * level * level;
    let base = libm::floor(8.5 * cube(level.max(1).into()));
    let over = f64::from(level.saturating_sub(SOFT_CAP));
    (base * (1.0 + over * over / 100.0)) as u64
}

/// Returns the XP from level 1 to `level`, saturating at `u64::MAX`.
pub fn compute_total_xp(level: u32) -> u64 {
    (1..level)
        .map(compute_level_xp)
        .try_fold(0, u64::checked_add)
        .unwrap_or(u64::MAX)
}

/// Returns the level that `total_xp` reaches from level 1.
pub fn compute_level_from_xp(mut total_xp: u64) -> u32 {
    let mut level = 1;
    while let Some(rest) = total_xp.checked_sub(compute_level_xp(level)) {
        total_xp = rest;
        level += 1;
    }
    level
}

/// Returns the mean of the two highest `weapon_skills` and `armor_skill`, rounded down.
pub fn compute_combat_level(weapon_skills: &[u32], armor_skill: u32) -> u32 {
    let [best, second] = weapon_skills.iter().fold([1, 1], |[best, second], &level| {
        [level.max(best), level.min(best).max(second)]
    });
    ((u64::from(best) + u64::from(second) + u64::from(armor_skill.max(1))) / 3) as u32
}

/// Returns the XP multiplier for the health and damage multipliers of `mob`.
pub fn compute_boss_factor(mob: &EliteMob) -> f64 {
    let threat = (1.0 + 0.15 * (mob.damage_multiplier - 1.0)).max(0.1);
    libm::pow(mob.get_health_multiplier().max(0.01), 0.6) * threat
}

/// Rounds `xp` down. The epsilon keeps 100 × 1.15, which is just under 115, from becoming 114.
fn floor_xp(xp: f64) -> u64 {
    (xp + 1e-9) as u64
}

/// One player's contribution to a kill, from which its XP is computed.
#[derive(Clone, Copy, Debug)]
pub struct Kill<'a> {
    /// The mob that was killed.
    pub mob: &'a EliteMob,
    /// The mob's level.
    pub mob_level: u32,
    /// The result of [`compute_combat_level`] for the player.
    pub combat_level: u32,
    /// The player's damage to the mob, including overkill.
    pub own_damage: f64,
    /// All players' damage to the mob.
    pub all_damage: f64,
    /// The player's XP multiplier, such as 1.25.
    pub perk: f64,
    /// The rule settings.
    pub rules: &'a EliteRules,
}

impl Kill<'_> {
    /// Returns the level that sets the rewards: the mob's, or the player's in scaled combat.
    pub fn get_reward_level(&self) -> u32 {
        if self.is_scaled() {
            self.combat_level
        } else {
            self.mob_level
        }
    }

    /// Returns the player's share of the mob's XP, in proportion to damage.
    pub fn compute_share(&self) -> u64 {
        let limit = self.combat_level.saturating_add(self.rules.xp_level_window);
        let level = f64::from(self.get_reward_level().min(limit));
        let pool = libm::floor(level * level * compute_boss_factor(self.mob));
        floor_xp(pool * (self.own_damage / self.all_damage))
    }

    /// Returns the XP for a weapon skill at `skill_level` that dealt `damage`.
    pub fn compute_weapon_xp(&self, skill_level: u32, damage: f64) -> u64 {
        self.compute_award(
            skill_level,
            floor_xp(self.compute_share() as f64 * (damage / self.own_damage)),
        )
    }

    /// Returns the XP for the Armor skill at `skill_level`.
    pub fn compute_armor_xp(&self, skill_level: u32) -> u64 {
        self.compute_award(skill_level, self.compute_share() / 3)
    }

    fn compute_award(&self, skill_level: u32, xp: u64) -> u64 {
        let lowest = skill_level.saturating_sub(self.rules.xp_level_window);
        let is_outleveled = !self.is_scaled() && self.get_reward_level() < lowest;
        if is_outleveled || !self.mob.gives_xp || !self.rules.skills {
            return 0;
        }
        floor_xp(xp as f64 * self.perk * self.rules.xp_rate)
    }

    fn is_scaled(&self) -> bool {
        self.mob.get_mode(self.rules) == CombatMode::Scaled
    }
}
