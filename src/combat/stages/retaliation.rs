//! Damage returned to the attacker: MU's reflection and Elite's thorns.

use bevy::prelude::*;

use crate::{
    combat::{
        Cause, DeliveryKind, Fight, Hits, Outcome, Stats, Timeline,
        timeline::{Retaliation, RetaliationKind, Task},
    },
    rules::mu,
};

pub(in crate::combat) fn schedule_retaliations(
    hits: Res<Hits>,
    stats: Res<Stats>,
    mut world_timeline: ResMut<Timeline>,
    mut fights: Query<&mut Fight>,
) {
    for hit in hits.iter().filter(|hit| hit.target.retaliates) {
        let (by, against) = (hit.target.entity, hit.attacker.entity);
        // Only direct damage is returned, or two reflectors would never finish.
        if !matches!(hit.cause, Cause::Attack | Cause::Bonus)
            || hit.outcome != Outcome::Landed
            || by == against
        {
            continue;
        }
        let (target, rules) = (
            hit.target.get_values(&stats),
            &stats.fights[hit.fight_index as usize].rules,
        );
        let timeline = match hit.fight.and_then(|fight| fights.get_mut(fight).ok()) {
            Some(fight) => &mut fight.into_inner().timeline,
            None => &mut *world_timeline,
        };
        let mut schedule = |delay, kind| {
            timeline.schedule_task(delay, Task::Retaliate(Retaliation { by, against, kind }))
        };
        let item_weight = if hit.is_pvp() {
            rules.mu.pvp_item_reflection
        } else {
            1.0
        };
        let share = target.buff_reflection + target.item_reflection * item_weight;
        let amount =
            mu::compute_reflection(hit.split.shield + hit.split.health, share, hit.is_rolled());
        if amount > 0.0 {
            let skips_shield = !rules.mu.reflection_hits_shield;
            schedule(
                rules.mu.reflection_delay,
                RetaliationKind::Reflection {
                    amount,
                    skips_shield,
                },
            );
        }
        if hit.delivery == DeliveryKind::Melee
            && target.thorns_levels >= 1.0
            && rules.elite.elite_enchantments
        {
            schedule(0.0, RetaliationKind::Thorns);
        }
    }
}
