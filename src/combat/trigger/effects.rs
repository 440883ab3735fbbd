//! Applying the effects of a trigger that has fired.

use bevy::prelude::*;

use super::{
    EffectFired, EventKind, Firing, Trigger, TriggerEvent, bind_variables, cast_status,
    selection::{Targets, select_targets},
};
use crate::{
    combat::{
        Attack, Cause, Effect, Heal,
        healing::apply_heal,
        pools::change_pool,
        runtime::Runtime,
        status::{apply_status, remove_statuses},
        timeline::{Retaliation, RetaliationKind, Task},
    },
    rules::{Amount, MAX_DAMAGE},
    stats::Stat,
};

/// Applies the effects of `firing`, at once or after its delay.
pub(in crate::combat) fn start_effects(runtime: &mut Runtime, firing: Firing) {
    if firing.bonus.after > 0.0 {
        let (owner, fight, delay) = (firing.owner, firing.fight, firing.bonus.after);
        runtime.schedule_task(owner, fight, delay, Task::Effects(Box::new(firing)));
    } else {
        apply_effects(runtime, &firing);
    }
}

pub(in crate::combat) fn apply_effects(runtime: &mut Runtime, firing: &Firing) {
    let selected = (firing.bonus.target).map(|selector| select_targets(runtime, firing, selector));
    for (index, effect) in firing.bonus.effects.iter().enumerate() {
        use Effect as E;
        let is_hit = matches!(
            effect,
            E::Deal(_) | E::DealSplit(_) | E::Area(_) | E::Shots(_)
        );
        let owner = Targets::from_iter([firing.owner]);
        let targets = match (effect, &selected) {
            _ if is_hit && firing.is_hurt_by_bonus => continue,
            (
                E::Gain(_)
                | E::Leech(_)
                | E::Count(..)
                | E::Signal(_)
                | E::Say(_)
                | E::Win
                | E::Lose,
                _,
            ) => owner,
            (_, Some(selected)) => selected.clone(),
            (E::Heal(_) | E::Remove(_) | E::Dispel(_) | E::ChangePool(..), None) => owner,
            (E::Area(_) | E::Custom(_), None) => {
                firing.other.or(Some(firing.owner)).into_iter().collect()
            }
            (_, None) => firing.other.into_iter().collect(),
        };
        for &target in &targets {
            apply_effect(runtime, firing, index, target, targets.len());
        }
    }
}

fn apply_effect(
    runtime: &mut Runtime,
    firing: &Firing,
    index: usize,
    target: Entity,
    target_count: usize,
) {
    let &Firing {
        owner, fight, tag, ..
    } = firing;
    let stats = &runtime.stats;
    // `target.NAME` in an effect on the owner reads the opponent in the event.
    let opponent = if target == owner {
        firing.other.unwrap_or(owner)
    } else {
        target
    };
    let evaluate = |amount: &Amount| {
        firing.with_context(stats, opponent, |context| context.evaluate(amount)) * firing.scale
    };
    let create_heal = |amount| Heal {
        target,
        amount,
        overflows_to_shield: firing.bonus.gem && firing.is_pvp,
    };
    let is_protected = || {
        stats.get_value(target, Stat::Immune) > 0.0
            && stats
                .find_entry(target)
                .is_some_and(|entry| !stats.are_allies(owner, entry))
    };
    let effect = &firing.bonus.effects[index];
    match effect {
        Effect::Inflict(_) | Effect::Knockback(_) if is_protected() => {}
        Effect::Inflict(status) => {
            let status =
                cast_status(firing, status, target, stats).with_hit_element(firing.element);
            apply_status(runtime, target, status);
        }
        Effect::Gain(status) => {
            let status = cast_status(firing, status, target, stats);
            apply_status(runtime, target, status);
        }
        &Effect::Remove(name) => {
            remove_statuses(runtime, target, |status| &*status.name == name.as_str())
        }
        Effect::Dispel(tag) => {
            remove_statuses(runtime, target, |status| status.tags().contains(tag))
        }
        Effect::Leech(share) => {
            let heal = create_heal(firing.leechable * evaluate(share));
            apply_heal(runtime, heal);
        }
        Effect::Heal(share) => {
            let max_health = stats
                .find_entry(target)
                .map_or(0.0, |entry| entry.health.max);
            let heal = create_heal(max_health * evaluate(share));
            apply_heal(runtime, heal);
        }
        // Only direct damage is returned, or two reflectors would never finish.
        Effect::Return(share) if firing.is_direct_hit => {
            let kind = RetaliationKind::Reflection {
                amount: firing.damage * evaluate(share),
                skips_shield: false,
            };
            runtime.schedule_task(
                owner,
                fight,
                0.0,
                Task::Retaliate(Retaliation {
                    by: owner,
                    against: target,
                    kind,
                }),
            );
        }
        Effect::Deal(amount) | Effect::DealSplit(amount) => {
            let divisor = if matches!(effect, Effect::DealSplit(_)) {
                target_count as f64
            } else {
                1.0
            };
            let attack = Attack {
                cause: Cause::Bonus,
                tag,
                element: firing.bonus.element,
                ignores_teams: true,
                ..Attack::raw(owner, target, evaluate(amount) / divisor)
            };
            runtime.schedule_task(owner, fight, 0.0, Task::Attack(Box::new(attack)));
        }
        Effect::ChangePool(name, amount) => {
            let amount = evaluate(amount);
            change_pool(runtime, target, *name, amount);
        }
        Effect::Count(name, amount) => {
            let amount = evaluate(amount);
            runtime.edit_timeline(fight, |timeline| {
                let counter = timeline.counters.entry(*name).or_default();
                *counter = (*counter + amount).clamp(-MAX_DAMAGE, MAX_DAMAGE);
            });
            runtime.sync_fight(fight);
        }
        &Effect::Signal(name) => runtime.queue_event(TriggerEvent::new(
            EventKind::Exact(Trigger::Signal(name)),
            owner,
            Some(owner),
        )),
        Effect::Knockback(_)
        | Effect::Area(_)
        | Effect::Shots(_)
        | Effect::Custom(_)
        | Effect::Say(_)
        | Effect::Win
        | Effect::Lose => {
            let fired = EffectFired {
                owner,
                opponent: if firing.bonus.target.is_some() {
                    target
                } else {
                    opponent
                },
                fight,
                bonus: firing.bonus.clone(),
                level: firing
                    .level
                    .unwrap_or_else(|| stats.get_value(owner, Stat::Level) as u32),
                damage: firing.damage,
                tag,
                index,
                scale: firing.scale,
                bindings: firing
                    .with_context(stats, opponent, |context| bind_variables([effect], context)),
            };
            runtime.send_effect(fired);
        }
        // The stages and the stat cache apply these.
        Effect::Return(_)
        | Effect::Damage(_)
        | Effect::Multiply(_)
        | Effect::Reduce(_)
        | Effect::Negate
        | Effect::Survive(_)
        | Effect::SurviveShare(_)
        | Effect::AttackSpeed(_)
        | Effect::MoveSpeed(_)
        | Effect::Modify(_) => {}
    }
}
