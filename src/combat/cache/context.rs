//! The evaluation of formulas, conditions and modifiers against the cache.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    Entry, StatValues, Stats, Terms,
    terms::{Group, Term},
};
use crate::{
    combat::{Dice, Situation, bindings::Bindings},
    rules::{Amount, Attributes, Scope, Symbol, Variable},
    stats::{Breakdown, Condition, ModifierKind, Part, Stat, Total},
};

/// The facts that conditional and elemental modifiers read. The default is "outside of any hit".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circumstances {
    /// The other combatant.
    pub opponent: Option<Entity>,
    /// The element of the damage.
    pub element: Option<Symbol>,
    /// The positions. Without them, no condition on distance, stillness or water holds.
    pub situation: Option<Situation>,
    /// Whether the combatant is the target of `situation`, instead of its attacker.
    pub is_target: bool,
    /// Whether the hit is critical or excellent.
    pub is_critical: bool,
    /// Whether the hit is not a melee hit.
    pub is_ranged: bool,
    /// Whether both sides are players.
    pub is_pvp: bool,
}

/// Everything that a formula or condition of one owner can read.
#[derive(Clone, Copy)]
pub(in crate::combat) struct Context<'a> {
    pub stats: &'a Stats,
    pub owner: &'a Entry,
    pub circumstances: &'a Circumstances,
    /// The owner's stats while they are being computed.
    pub values: Option<&'a StatValues>,
    pub bindings: Option<&'a Bindings>,
    pub source: Option<Entity>,
    /// A bonus's skill level. It replaces the owner's attributes.
    pub level: Option<u32>,
    pub damage: f64,
    /// Whether conditions on health count SD too, as for a gem between players.
    pub counts_shield: bool,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(stats: &'a Stats, owner: &'a Entry, circumstances: &'a Circumstances) -> Self {
        Self {
            stats,
            owner,
            circumstances,
            values: None,
            bindings: None,
            source: None,
            level: None,
            damage: 0.0,
            counts_shield: false,
        }
    }

    #[inline]
    pub fn evaluate(&self, amount: &Amount) -> f64 {
        amount.evaluate(|variable| match (variable, self.level) {
            (Variable::Attribute(0), Some(level)) => level.into(),
            _ => self.get_variable(variable),
        })
    }

    pub fn get_variable(&self, variable: Variable) -> f64 {
        let from_level = self
            .level
            .and_then(|level| Attributes::from_level(level).get(variable));
        if let Some(value) = self
            .bindings
            .and_then(|bindings| bindings.get(variable))
            .or(from_level)
        {
            return value;
        }
        let fight = self.stats.get_fight(self.owner);
        let read_other = |entity: Option<Entity>, name| {
            let entry = entity.and_then(|entity| self.stats.find_entry(entity));
            entry.map_or(0.0, |entry| {
                let variable = Variable::Named(Scope::Owner, name);
                Context::new(self.stats, entry, &Circumstances::default()).get_variable(variable)
            })
        };
        match variable {
            Variable::Named(Scope::Target, name) => read_other(self.circumstances.opponent, name),
            Variable::Named(Scope::Source, name) => read_other(self.source, name),
            Variable::Named(Scope::Counter, name) => {
                fight.counters.get(&name).copied().unwrap_or(0.0)
            }
            Variable::Named(Scope::Living, tag) => {
                fight.living.get(&tag).map_or(0.0, |&count| count.into())
            }
            Variable::Named(_, name) if name.as_str() == "damage" => self.damage,
            Variable::Named(_, name) if let Some(pool) = self.owner.get_pool(name) => pool.current,
            _ => self.get_stat(Stat::from_variable(variable)),
        }
    }

    /// Returns the owner's final value of `stat`, including the dynamic modifiers that apply.
    #[inline]
    pub fn get_stat(&self, stat: Stat) -> f64 {
        match self.values {
            Some(values) => values.get(stat),
            None if self.owner.flags.has_dynamic_terms => {
                self.compute_dynamic_stat(stat.to_readable())
            }
            None => self.owner.values.get(stat),
        }
    }

    #[inline(never)]
    fn compute_dynamic_stat(&self, stat: Stat) -> f64 {
        let groups = &self.owner.details.terms.groups;
        match groups
            .iter()
            .any(|group| group.is_dynamic && group.stat == stat)
        {
            true => self.compute_values().get(stat),
            false => self.owner.values.get(stat),
        }
    }

    /// Returns the owner's values, including the dynamic modifiers that apply.
    pub fn compute_values(&self) -> StatValues {
        let (details, mut values) = (&self.owner.details, self.owner.values.clone());
        self.apply_terms(
            &details.terms,
            &details.base,
            &mut values,
            |group| group.is_dynamic,
            true,
        );
        values
    }

    /// Recomputes in `values` the stats whose group `is_selected`, starting from `base`.
    pub fn apply_terms(
        &self,
        terms: &Terms,
        base: &StatValues,
        values: &mut StatValues,
        is_selected: impl Fn(&Group) -> bool,
        includes_dynamic: bool,
    ) {
        for group in terms.groups.iter().filter(|group| is_selected(group)) {
            let context = Context {
                values: Some(values),
                ..*self
            };
            let is_included = |term: &&Term| includes_dynamic || !term.is_dynamic();
            let terms = terms.terms[group.terms.clone()].iter().filter(is_included);
            let (stat, base) = (group.stat, base.get(group.stat));
            let total = context.combine_terms(stat, base, terms);
            values.set(stat, self.clamp_stat(stat, base, total.apply_to(base)));
            match stat {
                Stat::DamageDealt => values.dealt = total,
                Stat::DamageTaken => values.taken = total,
                _ => {}
            }
        }
    }

    pub fn combine_terms<'t>(
        &self,
        stat: Stat,
        base: f64,
        terms: impl Iterator<Item = &'t Term>,
    ) -> Total {
        let amounts = terms.filter_map(|term| Some((term.kind, self.evaluate_term(term)?)));
        stat.combine_amounts(base, &mut amounts.collect::<SmallVec<[_; 16]>>())
    }

    fn clamp_stat(&self, stat: Stat, base: f64, value: f64) -> f64 {
        let declared = &self.stats.get_fight(self.owner).rules.stats;
        let [min, max] = match stat {
            Stat::Named(name) if let Some(definition) = declared.get(&name) => {
                [definition.min, definition.max]
            }
            Stat::MaxHealth => [stat.get_limits()[0].min(base), stat.get_limits()[1]],
            _ => stat.get_limits(),
        };
        (if value.is_nan() { 0.0 } else { value }).max(min).min(max)
    }

    /// Returns the amount of `term`, or `None` if it does not apply.
    fn evaluate_term(&self, term: &Term) -> Option<f64> {
        let Some(rule) = &term.rule else {
            return Some(term.amount);
        };
        let Circumstances {
            opponent,
            element,
            is_pvp,
            ..
        } = *self.circumstances;
        let (fight, is_pvp_gem) = (self.stats.get_fight(self.owner), rule.is_gem && is_pvp);
        let context = Context {
            bindings: Some(&rule.bindings),
            counts_shield: is_pvp_gem,
            values: self.values,
            ..Context::new(self.stats, self.owner, self.circumstances)
        };
        let applies = (rule.element.is_none() || rule.element == element)
            && (rule.opponent.is_none() || rule.opponent == opponent)
            && context.are_met(&rule.when, &mut None);
        let amount = applies.then(|| {
            rule.formula
                .as_ref()
                .map_or(term.amount, |formula| context.evaluate(formula))
        })?;
        let slot = rule
            .stacks_of
            .map(|index| self.owner.details.bonuses.slots.get(index));
        let stacks = slot.map_or(1, |slot| {
            slot.map_or(0, |slot| slot.count_stacks(fight.now))
        });
        let gem_share = if is_pvp_gem {
            fight.rules.mu.pvp_gem_share
        } else {
            1.0
        };
        Some(
            match (
                term.kind,
                rule.scale.unwrap_or(1.0) * f64::from(stacks) * gem_share,
            ) {
                (_, 1.0) => amount,
                (ModifierKind::Multiply, scale) => (1.0 + (amount - 1.0) * scale).max(0.0),
                (_, scale) => amount * scale,
            },
        )
    }

    /// Lists those of `terms` that apply. `values` are the final values.
    pub fn list_parts<'t>(
        &self,
        terms: impl Iterator<Item = &'t Term>,
        values: &StatValues,
    ) -> Vec<Part> {
        let context = Context {
            values: Some(values),
            ..*self
        };
        let to_part = |term: &Term| {
            let (source, kind) = (term.source.clone(), term.kind);
            let amount = context.evaluate_term(term)?;
            (amount != kind.get_neutral_amount()).then_some(Part {
                source,
                kind,
                amount,
            })
        };
        let mut parts: Vec<_> = terms.filter_map(to_part).collect();
        parts.sort_by(|a, b| {
            (a.kind, &a.source)
                .cmp(&(b.kind, &b.source))
                .then(a.amount.total_cmp(&b.amount))
        });
        parts
    }

    pub fn compute_breakdown(&self, stat: Stat) -> Breakdown {
        let (details, values, stat) = (
            &self.owner.details,
            self.compute_values(),
            stat.to_readable(),
        );
        let parts = self.list_parts(
            details.terms.terms.iter().filter(|term| term.stat == stat),
            &values,
        );
        Breakdown {
            base: details.base.get(stat),
            parts,
            value: values.get(stat),
        }
    }

    /// Returns whether all `conditions` hold. Without `dice`, no `Chance` does.
    #[inline]
    pub fn are_met(&self, conditions: &[Condition], dice: &mut Option<&mut Dice>) -> bool {
        conditions
            .iter()
            .all(|condition| self.is_met(condition, dice))
    }

    fn is_met(&self, condition: &Condition, dice: &mut Option<&mut Dice>) -> bool {
        let Circumstances {
            opponent,
            element,
            situation,
            is_target,
            ..
        } = self.circumstances;
        let (owner, now) = (Some(self.owner), self.stats.get_fight(self.owner).now);
        let other = opponent.and_then(|opponent| self.stats.find_entry(opponent));
        // NaN for an absent combatant, with which no comparison holds.
        let get_health = |entry: Option<&Entry>| {
            entry.map_or(f64::NAN, |Entry { health, shield, .. }| {
                match self.counts_shield {
                    true => (health.current + shield.current) / (health.max + shield.max),
                    false => health.current / health.max,
                }
            })
        };
        let count_stacks = |entry: Option<&Entry>, name: Symbol| {
            let statuses = entry.iter().flat_map(|entry| &entry.details.statuses);
            let matches = statuses.filter(|status| &*status.0 == name.as_str());
            matches.map(|status| status.1).max().unwrap_or(0)
        };
        let has_tag = |entry: Option<&Entry>, tag| {
            entry.is_some_and(|entry| entry.details.tags.contains(&tag))
        };
        let is_at = |test: &dyn Fn(&Situation) -> bool| situation.as_ref().is_some_and(test);
        match *condition {
            Condition::TargetBelow(share) => get_health(other) < share,
            Condition::TargetAtMost(share) => get_health(other) <= share,
            Condition::TargetAtLeast(share) => get_health(other) >= share,
            Condition::OwnerBelow(share) => get_health(owner) < share,
            Condition::OwnerAtLeast(share) => get_health(owner) >= share,
            Condition::StillFor(seconds) if *is_target => {
                is_at(&|at| at.target_still_for >= seconds as f32)
            }
            Condition::StillFor(seconds) => is_at(&|at| at.attacker_still_for >= seconds as f32),
            Condition::DrawnFor(seconds) => is_at(&|at| at.drawn_for >= seconds as f32),
            Condition::BlockedWithin(seconds) => (self.owner.details.bonuses.last_block)
                .is_some_and(|time| time <= now && now - time <= seconds),
            Condition::Within(distance) => is_at(&|at| at.distance <= distance as f32),
            Condition::Alone(distance) => is_at(&|at| {
                at.nearest_other_enemy
                    .is_none_or(|nearest| nearest > distance as f32)
            }),
            Condition::Critical => self.circumstances.is_critical,
            Condition::Ranged => self.circumstances.is_ranged,
            Condition::MainTarget => is_at(&|at| !at.extra_target),
            Condition::TargetInWater => is_at(&|at| at.target_in_water),
            Condition::Element(required) => *element == Some(required),
            Condition::AtLeast(ref left, ref right) => self.evaluate(left) >= self.evaluate(right),
            Condition::AtMost(ref left, ref right) => self.evaluate(left) <= self.evaluate(right),
            Condition::HasStatus(name) => count_stacks(owner, name) > 0,
            Condition::TargetHasStatus(name) => count_stacks(other, name) > 0,
            Condition::Stacks(name, count) => count_stacks(owner, name) >= count,
            Condition::TargetStacks(name, count) => count_stacks(other, name) >= count,
            Condition::HasTag(tag) => has_tag(owner, tag),
            Condition::TargetHasTag(tag) => has_tag(other, tag),
            Condition::Chance(chance) => dice.as_mut().is_some_and(|dice| dice.roll_chance(chance)),
            Condition::All(ref nested) => self.are_met(nested, dice),
            Condition::Any(ref nested) => nested.iter().any(|inner| self.is_met(inner, dice)),
            Condition::Not(ref nested) => !nested.iter().any(|inner| self.is_met(inner, dice)),
            Condition::Custom(name) => self.get_stat(Stat::Named(name)) > 0.0,
        }
    }
}
