//! The part of a hit that triggers and modifiers scale: offensive, elemental and defensive.

use bevy::prelude::*;

use super::specialize::get_terms;
use crate::{
    combat::{
        Bonuses, Cause, Dice, Die, Effect, Formula, Hit, Hits, Outcome, RaisedShield, Side, Stats,
        Trigger,
        cache::{Context, get_bonus_level},
        hit::FiredBonus,
        trigger::{Firing, Roller, bind_variables, cast_status, try_activate},
    },
    rules::{
        Stage, clamp_damage,
        elite::{DefensiveBonuses, OffensiveBonuses},
    },
    stats::{ModifierKind, Stat, Total},
};

/// What a bonus's effect on the hit can read.
struct Activation<'a> {
    name: &'a str,
    context: Context<'a>,
    scale: f64,
}

/// Fires the triggers that one side of the hit at `row` has for `trigger`. `apply_effect` applies an
/// effect to the hit and returns `true`, or leaves it for after the hit.
#[inline(always)]
fn fire_bonuses(
    trigger: Trigger,
    (row, hit): (usize, &mut Hit),
    stats: &Stats,
    owners: &mut Query<&mut Bonuses>,
    fired: &mut Vec<FiredBonus>,
    mut apply_effect: impl FnMut(&mut Hit, &Effect, &Activation) -> bool,
) {
    let is_target = matches!(trigger, Trigger::Hurt | Trigger::FatalHit);
    let owner = if is_target { hit.target } else { hit.attacker };
    if !owner.has_triggers {
        return;
    }
    let (entry, fight) = (
        owner.get_entry(stats),
        &stats.fights[hit.fight_index as usize],
    );
    let mut component = owners.get_mut(owner.entity).ok();
    let mut launched_slots;
    let (slots, mut weapon_skill, armor_level) = match (&mut component, &hit.captured) {
        (Some(bonuses), _) => (
            &mut bonuses.bypass_change_detection().slots,
            entry.details.weapon_skill,
            entry.details.armor_level,
        ),
        (None, Some(captured)) if !is_target => {
            launched_slots = captured.slots.clone();
            (
                &mut launched_slots,
                captured.weapon_skill,
                captured.armor_level,
            )
        }
        _ => return,
    };
    if !is_target && matches!(hit.formula, Formula::Curve(_)) {
        weapon_skill = hit.wielded;
    }
    let circumstances = hit.get_circumstances(is_target);
    let mut has_changed = false;
    for slot in slots {
        let counts_kill = trigger == Trigger::Kill && slot.stacks_per_kill();
        // Elite's skill bonuses and MU's gems do not fire on raw damage.
        let is_skipped = trigger == Trigger::Hit && slot.origin.is_none() && hit.is_raw();
        if (slot.bonus.on != trigger && !counts_kill) || is_skipped {
            continue;
        }
        let Some(level) = get_bonus_level(&slot.bonus, weapon_skill, armor_level) else {
            continue;
        };
        if counts_kill {
            slot.count_kill(circumstances.opponent, fight.now);
            has_changed = true;
            if slot.bonus.on != trigger {
                continue;
            }
        }
        let is_pvp_gem = slot.bonus.gem && hit.is_pvp();
        let context = Context {
            source: slot.source,
            level: slot.get_formula_level(level),
            damage: hit.damage.value(),
            counts_shield: is_pvp_gem,
            ..Context::new(stats, entry, &circumstances)
        };
        let (times, is_spent) = try_activate(slot, &context, level, fight.now, hit);
        has_changed |= is_spent;
        if times == 0 {
            continue;
        }
        let scale = f64::from(times)
            * if is_pvp_gem {
                fight.rules.mu.pvp_gem_share
            } else {
                1.0
            };
        let (activation, outcome) = (
            Activation {
                name: slot.name(),
                context,
                scale,
            },
            hit.outcome,
        );
        let mut is_deferred = false;
        for effect in &slot.bonus.effects {
            is_deferred |= !apply_effect(hit, effect, &activation) && !effect.is_modifier();
        }
        if is_deferred {
            let firing = Firing {
                tag: hit.tag,
                element: hit.element.filter(|_| !is_target),
                is_pvp: hit.is_pvp(),
                is_direct_hit: hit.cause == Cause::Attack,
                is_hurt_by_bonus: hit.cause == Cause::Bonus && trigger == Trigger::Hurt,
                ..Firing::new(slot, owner.entity, hit.fight, &context, scale)
            };
            let custom = slot
                .bonus
                .effects
                .iter()
                .filter(|effect| matches!(effect, Effect::Custom(_)));
            fired.push(FiredBonus {
                row,
                firing,
                bindings: bind_variables(custom, &context),
            });
        }
        if hit.outcome != outcome {
            break;
        }
    }
    if let Some(mut bonuses) = component.filter(|_| has_changed) {
        bonuses.set_changed();
    }
}

/// Applies immunity, offensive bonuses, resistance, the raised shield and defensive bonuses.
pub(in crate::combat) fn apply_bonuses(
    mut hits: ResMut<Hits>,
    stats: Res<Stats>,
    mut owners: Query<&mut Bonuses>,
    mut raised_shields: Query<&mut RaisedShield>,
) {
    let has_shields = !raised_shields.is_empty();
    let Hits { rows, fired, .. } = &mut *hits;
    for (row, hit) in rows.iter_mut().enumerate() {
        let (attacker, target) = (&hit.attacker, &hit.target);
        let has_offense =
            attacker.has_triggers | attacker.has_hit_modifiers | target.has_hit_modifiers;
        if !(has_offense | target.has_triggers | has_shields) || hit.outcome != Outcome::Landed {
            continue;
        }
        hit.damage.enter_stage(Stage::SkillMultiplier);
        hit.damage.clamp_value();
        let target = hit.target.get_values(&stats);
        let resistance = if hit.element.is_some() {
            target.element_resistance
        } else {
            0.0
        };
        (hit.flags.resisted, hit.flags.exploited_weakness) = (resistance > 0.0, resistance < 0.0);
        if target.immune > 0.0 {
            hit.cancel("Immune", Outcome::Negated);
            continue;
        } else if resistance >= 1.0 {
            hit.cancel(&format_step(hit, "Immune to"), Outcome::Negated);
            hit.flags.resisted = true;
            continue;
        }
        if has_offense {
            apply_offensive_bonuses((row, hit), &stats, &mut owners, fired);
        }
        if resistance != 0.0 && !hit.is_prescaled {
            let name = format_step(
                hit,
                if resistance > 0.0 {
                    "Resistance to"
                } else {
                    "Weakness to"
                },
            );
            hit.damage.multiply(&name, 1.0 - resistance);
        }
        if has_shields
            && let Ok(mut shield) = raised_shields.get_mut(hit.target.entity)
            && shield.covers_hit(hit)
        {
            shield.block_hit(hit, &stats.fights[hit.fight_index as usize].rules.elite);
        }
        if hit.outcome == Outcome::Landed {
            apply_defensive_bonuses((row, hit), &stats, &mut owners, fired);
        }
        hit.had_damage = hit.damage.value() > 0.0;
    }
}

/// Returns the name of a step about the hit's element. Only a trace needs the allocation.
fn format_step(hit: &Hit, prefix: &str) -> String {
    let element = hit.element.filter(|_| hit.damage.is_traced());
    element
        .map(|element| format!("{prefix} {element}"))
        .unwrap_or_default()
}

#[inline]
fn apply_offensive_bonuses(
    (row, hit): (usize, &mut Hit),
    stats: &Stats,
    owners: &mut Query<&mut Bonuses>,
    fired: &mut Vec<FiredBonus>,
) {
    let mut sum = OffensiveBonuses::default();
    if hit.cause == Cause::Attack {
        fire_bonuses(
            Trigger::Hit,
            (row, hit),
            stats,
            owners,
            fired,
            |hit,
             effect,
             &Activation {
                 name,
                 context,
                 scale,
             }| {
                match effect {
                    Effect::Damage(share) => {
                        sum.add_bonus(&mut hit.damage, name, context.evaluate(share) * scale)
                    }
                    Effect::Multiply(factor) => {
                        let gain = (context.evaluate(factor) - 1.0) * scale;
                        hit.damage.multiply(name, clamp_damage(1.0 + gain));
                    }
                    _ => return false,
                }
                true
            },
        );
    }
    let dealt = get_total(hit, false, stats);
    let taken = get_total(hit, true, stats);
    sum.add_recorded(dealt.added + taken.added);
    hit.damage
        .multiply("Offensive bonuses", sum.to_multiplier());
    hit.damage
        .multiply("Damage dealt", clamp_damage(dealt.factor));
    hit.damage
        .multiply("Damage taken", clamp_damage(taken.factor));
}

/// Returns the attacker's `DamageDealt` or the target's `DamageTaken`, and traces its additions.
#[inline]
fn get_total(hit: &mut Hit, is_target: bool, stats: &Stats) -> Total {
    let (side, stat) = if is_target {
        (hit.target, Stat::DamageTaken)
    } else {
        (hit.attacker, Stat::DamageDealt)
    };
    if !side.has_hit_modifiers || hit.is_prescaled || (hit.is_raw() && hit.element.is_none()) {
        return Total::NEUTRAL;
    }
    let values = side.get_values(stats);
    record_parts(hit, &side, is_target, stat, stats);
    if !hit.is_raw() {
        return if is_target {
            values.taken
        } else {
            values.dealt
        };
    }
    let circumstances = hit.get_circumstances(is_target);
    let context = Context {
        values: Some(values),
        ..Context::new(stats, side.get_entry(stats), &circumstances)
    };
    let terms = get_terms(hit, &side, stats).terms.iter();
    context.combine_terms(
        stat,
        1.0,
        terms.filter(|term| term.stat == stat && term.has_element()),
    )
}

/// Records each addition to `stat` in the trace. On raw damage, only elemental ones scale the hit.
#[inline]
fn record_parts(hit: &mut Hit, side: &Side, is_target: bool, stat: Stat, stats: &Stats) {
    if hit.damage.is_traced() {
        let circumstances = hit.get_circumstances(is_target);
        let context = Context::new(stats, side.get_entry(stats), &circumstances);
        let is_filtered = hit.is_raw() && stat != Stat::DamageReduction;
        let terms = get_terms(hit, side, stats).terms.iter();
        let terms = terms.filter(|term| {
            term.stat == stat
                && term.kind == ModifierKind::Add
                && (!is_filtered || term.has_element())
        });
        for part in context.list_parts(terms, side.get_values(stats)) {
            hit.damage.record_input(&part.source, part.amount);
        }
    }
}

#[inline]
fn apply_defensive_bonuses(
    (row, hit): (usize, &mut Hit),
    stats: &Stats,
    owners: &mut Query<&mut Bonuses>,
    fired: &mut Vec<FiredBonus>,
) {
    let reductions = DefensiveBonuses::from_damage(&hit.damage);
    fire_bonuses(
        Trigger::Hurt,
        (row, hit),
        stats,
        owners,
        fired,
        |hit,
         effect,
         &Activation {
             name,
             context,
             scale,
         }| {
            match effect {
                Effect::Reduce(share) => {
                    reductions.reduce_damage(&mut hit.damage, name, context.evaluate(share) * scale)
                }
                Effect::Negate => hit.cancel(name, Outcome::Negated),
                _ => return false,
            }
            true
        },
    );
    if hit.outcome == Outcome::Landed {
        let target = hit.target;
        if target.has_hit_modifiers {
            record_parts(hit, &target, true, Stat::DamageReduction, stats);
            hit.damage.multiply(
                "Damage reduction",
                1.0 - target.get_values(stats).damage_reduction,
            );
        }
        reductions.apply_limit(&mut hit.damage);
    }
}

/// Returns the health that the target keeps if one of its triggers cancels this fatal hit.
#[cold]
pub(super) fn try_death_save(
    row: usize,
    hit: &mut Hit,
    stats: &Stats,
    owners: &mut Query<&mut Bonuses>,
    fired: &mut Vec<FiredBonus>,
) -> Option<f64> {
    let health = hit.target.get_entry(stats).health;
    let mut kept = None;
    fire_bonuses(
        Trigger::FatalHit,
        (row, hit),
        stats,
        owners,
        fired,
        |hit,
         effect,
         &Activation {
             name,
             context,
             scale,
         }| {
            kept = Some(match effect {
                Effect::Survive(amount) => context.evaluate(amount) * scale,
                Effect::SurviveShare(share) => context.evaluate(share) * scale * health.max,
                Effect::Negate => health.current,
                _ => return false,
            });
            hit.cancel(name, Outcome::Saved);
            true
        },
    );
    kept.map(|kept| clamp_damage(kept).max(1.0).min(clamp_damage(health.max)))
}

/// Returns whether `firing` gives its owner a status with [`Stat::Immune`] in this tick.
pub(super) fn grants_immunity(firing: &Firing, stats: &Stats, is_boss: bool) -> bool {
    firing.bonus.after <= 0.0
        && firing.bonus.effects.iter().any(|effect| match effect {
            Effect::Gain(status) if !(is_boss && status.spares_bosses) => {
                let status = cast_status(firing, status, firing.owner, stats);
                let has_modifier = status.modifiers().iter().any(|modifier| {
                    modifier.stat == Stat::Immune
                        && modifier.when.is_empty()
                        && modifier.element.is_none()
                });
                status.seconds > 0.0 && (status.get_boost(Stat::Immune) > 0.0 || has_modifier)
            }
            _ => false,
        })
}

/// Records blocks for `BlockedWithin`, and fires the triggers of kills.
pub(in crate::combat) fn fire_kill_bonuses(
    mut hits: ResMut<Hits>,
    stats: Res<Stats>,
    mut owners: Query<&mut Bonuses>,
) {
    if owners.is_empty() {
        return;
    }
    let Hits { rows, fired, .. } = &mut *hits;
    for (row, hit) in rows.iter_mut().enumerate() {
        let is_blocked =
            hit.flags.partly_blocked || matches!(hit.outcome, Outcome::Blocked | Outcome::Parried);
        if is_blocked && let Ok(mut bonuses) = owners.get_mut(hit.target.entity) {
            bonuses.last_block = Some(stats.fights[hit.fight_index as usize].now);
        }
        if hit.flags.killed {
            fire_bonuses(
                Trigger::Kill,
                (row, hit),
                &stats,
                &mut owners,
                fired,
                |_, _, _| false,
            );
        }
    }
}

impl Roller for Hit {
    #[inline]
    fn get_dice(&mut self) -> &mut Dice {
        &mut self.dice
    }

    #[inline]
    fn roll_proc(&mut self, name: &str, chance: f64) -> bool {
        self.roll_die(name, Die::Proc, chance)
    }
}
