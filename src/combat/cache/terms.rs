//! All modifiers of one combatant, flattened and sorted into evaluation order.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    combat::bindings::Bindings,
    rules::{Amount, Scope, Symbol, Variable},
    stats::{Condition, Modifier, ModifierKind, Stat, StatCycle, sort_by_dependencies},
};

/// One amount of one modifier on one stat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::combat) struct Term {
    pub stat: Stat,
    pub kind: ModifierKind,
    /// The amount, unless `rule` has a formula.
    pub amount: f64,
    pub source: Arc<str>,
    pub rule: Option<Box<Rule>>,
}

/// What makes a [`Term`] more than a constant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::combat) struct Rule {
    pub formula: Option<Amount>,
    pub bindings: Bindings,
    /// Scales the amount's difference from its neutral value.
    pub scale: Option<f64>,
    /// The index of the bonus slot whose stack count is the scale.
    pub stacks_of: Option<usize>,
    /// Whether a gem's reduced effect between players applies.
    pub is_gem: bool,
    pub element: Option<Symbol>,
    pub when: Vec<Condition>,
    /// Restricts the term to this opponent.
    pub opponent: Option<Entity>,
    /// Whether the term depends on more than the owner's stats, so that it cannot be cached.
    pub is_dynamic: bool,
}

/// The terms of one stat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::combat) struct Group {
    pub stat: Stat,
    pub terms: core::ops::Range<usize>,
    /// Whether any term is dynamic or reads a dynamic stat.
    pub is_dynamic: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::combat) struct Terms {
    pub terms: Vec<Term>,
    /// Each group follows those whose stats it reads.
    pub groups: Vec<Group>,
    /// The cycles that were broken by dropping terms.
    pub cycles: Vec<StatCycle>,
}

impl Term {
    pub fn has_element(&self) -> bool {
        self.rule
            .as_ref()
            .is_some_and(|rule| rule.element.is_some())
    }

    pub fn is_dynamic(&self) -> bool {
        self.rule.as_ref().is_some_and(|rule| rule.is_dynamic)
    }

    /// Calls `visit` for each unbound variable of the term.
    fn visit_variables(&self, mut visit: impl FnMut(Variable)) {
        let Some(rule) = &self.rule else { return };
        let mut visit = |variable| {
            if rule.bindings.get(variable).is_none() {
                visit(variable);
            }
        };
        rule.formula
            .iter()
            .flat_map(Amount::iter_variables)
            .for_each(&mut visit);
        rule.when
            .iter()
            .for_each(|condition| condition.visit_variables(&mut visit));
    }

    /// Returns the owner's stats that the term reads.
    fn collect_inputs(&self) -> BTreeSet<Stat> {
        let mut inputs = BTreeSet::new();
        self.visit_variables(|variable| {
            if let Variable::Attribute(_) | Variable::Named(Scope::Owner, _) = variable {
                inputs.insert(Stat::from_variable(variable).to_readable());
            }
        });
        inputs
    }
}

impl Terms {
    pub fn clear(&mut self) {
        self.terms.clear();
        self.groups.clear();
        self.cycles.clear();
    }

    /// Adds a term for each stat that `stat` stands for. `caster` applied the status, if any.
    pub fn push(
        &mut self,
        source: &Arc<str>,
        stat: Stat,
        (kind, amount): (ModifierKind, f64),
        mut rule: Option<Box<Rule>>,
        caster: Option<Entity>,
    ) {
        if stat == Stat::DamageTakenFromSource {
            rule.get_or_insert_default().opponent = Some(caster.unwrap_or(Entity::PLACEHOLDER));
        }
        for target in stat.iter_targets() {
            let (kind, source, rule) = (stat.convert_kind(kind), source.clone(), rule.clone());
            self.terms.push(Term {
                stat: target,
                kind,
                amount,
                source,
                rule,
            });
        }
    }

    /// Adds the terms of `modifier`. `template` has the parts of the rule that its source sets.
    pub fn push_modifier(
        &mut self,
        source: &Arc<str>,
        modifier: &Modifier,
        template: &Rule,
        caster: Option<Entity>,
    ) {
        for (kind, amount) in modifier.iter_amounts() {
            let constant = amount.as_constant();
            let is_plain = constant.is_some()
                && modifier.element.is_none()
                && modifier.when.is_empty()
                && *template == Rule::default();
            let rule = (!is_plain).then(|| {
                let mut rule = Box::new(template.clone());
                rule.formula = constant.is_none().then(|| amount.clone());
                rule.element = modifier.element;
                rule.when.extend_from_slice(&modifier.when);
                rule
            });
            self.push(
                source,
                modifier.stat,
                (kind, constant.unwrap_or(0.0)),
                rule,
                caster,
            );
        }
    }

    /// Builds the groups. `is_state` tells whether a name without a prefix is a pool, not a stat.
    pub fn build_groups(&mut self, is_state: impl Fn(Symbol) -> bool) {
        let mut inputs = BTreeMap::<Stat, BTreeSet<Stat>>::new();
        for term in self.terms.iter_mut().filter(|term| term.rule.is_some()) {
            let mut reads_state = false;
            term.visit_variables(|variable| {
                reads_state |= matches!(variable, Variable::Named(scope, name) if scope != Scope::Owner || is_state(name));
            });
            let term_inputs = term.collect_inputs();
            if !term_inputs.is_empty() {
                inputs.entry(term.stat).or_default().extend(term_inputs);
            }
            if let Some(rule) = &mut term.rule {
                rule.is_dynamic = reads_state
                    || rule.is_gem
                    || !rule.when.is_empty()
                    || rule.stacks_of.is_some()
                    || rule.element.is_some()
                    || rule.opponent.is_some();
            }
        }
        let order = self.break_cycles(&mut inputs);
        let ranks: BTreeMap<Stat, usize> = order.into_iter().zip(0..).collect();
        // A stat that reads no other has no rank, and comes first.
        self.terms
            .sort_by_key(|term| (ranks.get(&term.stat).copied(), term.stat));
        let mut start = 0;
        for terms in self.terms.chunk_by(|a, b| a.stat == b.stat) {
            let stat = terms[0].stat;
            let reads_dynamic = inputs.get(&stat).is_some_and(|inputs| {
                (self.groups.iter()).any(|group| group.is_dynamic && inputs.contains(&group.stat))
            });
            let is_dynamic = reads_dynamic || terms.iter().any(Term::is_dynamic);
            self.groups.push(Group {
                stat,
                terms: start..start + terms.len(),
                is_dynamic,
            });
            start += terms.len();
        }
    }

    /// Drops the terms by which the stats of a cycle read each other, and returns the order.
    fn break_cycles(&mut self, inputs: &mut BTreeMap<Stat, BTreeSet<Stat>>) -> Vec<Stat> {
        loop {
            let cycle = match sort_by_dependencies(inputs) {
                Ok(order) => return order,
                Err(cycle) => cycle,
            };
            for (stat, input) in cycle.0.iter().zip(cycle.0.iter().cycle().skip(1)) {
                self.terms
                    .retain(|term| term.stat != *stat || !term.collect_inputs().contains(input));
                inputs.entry(*stat).or_default().remove(input);
            }
            self.cycles.push(cycle);
        }
    }
}
