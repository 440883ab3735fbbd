//! Errors for modifiers whose formulas read each other.

use std::collections::{BTreeMap, BTreeSet};

use super::{ancestors::Ancestors, errors::ValidationErrors};
use crate::combat::{Bonus, Status};
use crate::content::document::{Diagnostic, Path};
use crate::content::{Actor, Phase};
use crate::rules::{Scope, Variable};
use crate::stats::{Modifier, Stat, sort_by_dependencies};

/// The modifiers of one actor, phase or status: for each stat and input, a modifier's path.
#[derive(Default)]
struct Group {
    edges: BTreeMap<(Stat, Stat), Path>,
    /// The actor whose modifiers apply together with these.
    actor: Option<Path>,
}

/// The stats that modifiers read, by the path of the actor, phase or status that has them.
#[derive(Default)]
pub(super) struct Dependencies(BTreeMap<Path, Group>);

impl Dependencies {
    pub fn add_modifier(&mut self, modifier: &Modifier, at: Ancestors) {
        let status = at.find_with_depth::<Status>().map(|found| found.0);
        let phase = at.find_with_depth::<Phase>().map(|found| found.0);
        let actor = at.find_with_depth::<Actor>().map(|found| found.0);
        // A status binds `L`, `S` and the like to its caster, and a bonus to its skill level.
        let binds_attributes = match at.get_parent::<Bonus>() {
            Some(bonus) => bonus.skill.is_some() || at.find_field::<Actor>() == Some("bonuses"),
            None => status.is_some(),
        };
        let get_prefix = |depth: usize| Path(at.path.0[..depth].to_vec());
        modifier.visit_variables(&mut |variable| {
            match variable {
                Variable::Attribute(_) if !binds_attributes => {}
                Variable::Named(Scope::Owner, _) => {}
                _ => return,
            }
            let owner = get_prefix(status.or(phase).or(actor).unwrap_or(0));
            let group = self.0.entry(owner).or_default();
            let is_starting = at.find_field::<Actor>() == Some("statuses")
                && status == actor.map(|depth| depth + 2);
            if is_starting || (status.is_none() && phase.is_some()) {
                group.actor = actor.map(get_prefix);
            }
            let input = Stat::from_variable(variable).to_readable();
            for stat in modifier.stat.iter_targets() {
                group.edges.insert((stat, input), at.path.clone());
            }
        });
    }

    /// Adds an error for one cycle of each group that has any.
    pub fn check_cycles(&self, errors: &mut ValidationErrors) {
        for group in self.0.values() {
            let actor = group.actor.as_ref().and_then(|path| self.0.get(path));
            let mut inputs = BTreeMap::<Stat, BTreeSet<Stat>>::new();
            for &(stat, input) in actor
                .into_iter()
                .chain([group])
                .flat_map(|g| g.edges.keys())
            {
                inputs.entry(stat).or_default().insert(input);
            }
            let Err(cycle) = sort_by_dependencies(&inputs) else {
                continue;
            };
            let mut edges = cycle.0.iter().zip(cycle.0.iter().cycle().skip(1));
            if let Some(path) = edges.find_map(|(&stat, &input)| group.edges.get(&(stat, input))) {
                let help = "remove one of these inputs; `share` and `times` scale a stat by itself";
                errors.add(path.clone(), Diagnostic::error(&cycle).with_help(help));
            }
        }
    }
}
