//! The target's response to a computed hit: blocks, absorption, the SD split and the one-shot cap.
//!
//! Pools are only reserved here, in the cache. `Apply` charges them if the hit still lands.

use bevy::prelude::*;

use crate::{
    combat::{ArmorSkill, Block, DeliveryKind, Die, Formula, Hit, Hits, Outcome, Stats},
    rules::{
        Operation, Stage, clamp_damage,
        mu::{self, DamageType},
    },
};

pub(in crate::combat) fn apply_block_and_shield(mut hits: ResMut<Hits>, mut stats: ResMut<Stats>) {
    let stats = &mut *stats;
    for hit in hits.enter_stage(Stage::BlockAndShield) {
        if !hit.negate_if_emptied() {
            continue;
        }
        hit.damage.clamp_value();
        if hit.is_in_mu_points() {
            hit.damage.drop_fraction();
            hit.damage.clamp_min("Minimum of 1", 1.0);
        }
        if !hit.is_raw() {
            roll_blocks(hit, &hit.target.get_values(stats).block);
            if hit.outcome != Outcome::Landed {
                // In MU, Soul Barrier's mana is spent before the block is rolled.
                hit.keeps_costs = true;
                continue;
            }
        }
        let index = hit.target.get_index(stats);
        let target = &mut stats.entries[index];
        if target.absorption > 0.0 {
            hit.split.absorbed = hit.damage.value().min(clamp_damage(target.absorption));
            target.absorption -= hit.split.absorbed;
            hit.damage.add("Absorption", -hit.split.absorbed);
        }
        let shield_left = target.shield.current;
        if shield_left >= 1.0
            && let rules = &stats.fights[hit.fight_index as usize].rules.mu
            && rules.shields
            && (hit.attacker.player || !rules.monsters_bypass_shield)
            && let piercing = hit.attacker.get_values(stats).piercing
            && !hit.roll_die("SD bypass", Die::ShieldBypass, piercing.bypass_chance)
        {
            let (decrease, increase) = (
                piercing.share_decrease,
                hit.target.get_values(stats).shield_share_increase,
            );
            let part = mu::compute_shield_damage(
                hit.damage.value(),
                shield_left,
                decrease,
                increase,
                hit.is_truncated(),
            );
            stats.entries[index].shield.current -= part;
            hit.split.shield = part;
            hit.damage.add("SD", -part);
        }
        hit.split.health = hit.damage.value();
    }
}

#[inline(always)]
fn roll_blocks(hit: &mut Hit, block: &Block) {
    let is_physical = match hit.formula {
        Formula::Rolled(attack) => attack
            .skill
            .is_none_or(|skill| skill.damage_type == DamageType::Physical),
        _ => matches!(hit.delivery, DeliveryKind::Melee | DeliveryKind::Projectile),
    };
    if hit.roll_die("Full block", Die::FullBlock, block.full) {
        hit.cancel("Blocked", Outcome::Blocked);
    } else if is_physical && hit.roll_die("Parry", Die::Parry, block.parry) {
        hit.cancel("Parried", Outcome::Parried);
    } else if hit.roll_die("Partial block chance", Die::PartialBlock, block.partial) {
        mu::apply_partial_block(&mut hit.damage, block.shield_defense);
        hit.flags.partly_blocked = true;
    }
}

pub(in crate::combat) fn apply_health_cap(
    mut hits: ResMut<Hits>,
    protected: Query<(), With<ArmorSkill>>,
    stats: Res<Stats>,
) {
    if protected.is_empty() {
        return;
    }
    for hit in hits.enter_stage(Stage::HealthCap) {
        let rules = &stats.fights[hit.fight_index as usize].rules.elite;
        let cap = rules.compute_one_shot_cap(hit.target.get_entry(&stats).health.max);
        if hit.split.health > cap && !hit.is_raw() && protected.contains(hit.target.entity) {
            hit.damage
                .apply_step("One-shot cap", Operation::AtMost, cap, cap);
            hit.split.health = cap;
            hit.flags.capped = true;
        }
    }
}
