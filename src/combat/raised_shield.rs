//! Elite's raised shield, which applies between offensive and defensive bonuses.

use super::{DeliveryKind, Die, Hit, Outcome, RaisedShield};
use crate::rules::{
    Stage, clamp_damage,
    elite::{EliteRules, SHIELD_WEAR, compute_shield_wear_chance},
};

impl RaisedShield {
    /// Cancels a projectile or reduces any other `hit` that this shield covers, and rolls for wear.
    #[inline]
    pub(super) fn block_hit(&mut self, hit: &mut Hit, rules: &EliteRules) {
        hit.damage.enter_stage(Stage::BlockAndShield);
        if hit.delivery == DeliveryKind::Projectile {
            hit.cancel("Raised shield", Outcome::Blocked);
        } else {
            let factor = clamp_damage(1.0 - rules.blocking_reduction).min(1.0);
            hit.damage.multiply("Raised shield", factor);
            hit.flags.partly_blocked = true;
        }
        let wear_chance = compute_shield_wear_chance(self.unbreaking);
        if hit.roll_die("Shield wear", Die::ShieldWear, wear_chance) {
            self.durability = self.durability.saturating_sub(SHIELD_WEAR);
        }
    }

    /// Returns whether this shield is raised, has durability and faces `hit`.
    #[inline]
    pub(super) fn covers_hit(&self, hit: &Hit) -> bool {
        self.raised && self.durability > 0 && !hit.is_raw() && !hit.situation.from_behind
    }
}
