//! The evaluation order of stats whose modifiers read other stats.

use core::fmt;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Stat;

/// Stats whose modifiers read each other: each reads the next, and the last reads the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatCycle(pub Vec<Stat>);

impl fmt::Display for StatCycle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stats = self.0.iter().chain(self.0.first());
        let names: Vec<_> = stats.map(|stat| format!("`{}`", stat.name())).collect();
        write!(
            formatter,
            "stat formulas form a cycle: {}",
            names.join(" reads ")
        )
    }
}

impl core::error::Error for StatCycle {}

/// Sorts the keys of `inputs` so that each stat follows the stats that it reads.
///
/// # Errors
///
/// Returns a cycle if there is no such order.
pub fn sort_by_dependencies(
    inputs: &BTreeMap<Stat, BTreeSet<Stat>>,
) -> Result<Vec<Stat>, StatCycle> {
    let (mut order, mut is_sorted) = (Vec::new(), BTreeMap::new());
    for (&root, root_inputs) in inputs {
        let mut path = vec![(root, root_inputs.iter())];
        if *is_sorted.entry(root).or_insert(false) {
            continue;
        }
        while let Some((stat, remaining)) = path.last_mut() {
            let Some(&input) = remaining.next() else {
                is_sorted.insert(*stat, true);
                order.push(*stat);
                path.pop();
                continue;
            };
            match (is_sorted.get(&input), inputs.get(&input)) {
                (Some(false), _) => {
                    let stats = path.iter().map(|step| step.0);
                    return Err(StatCycle(stats.skip_while(|&stat| stat != input).collect()));
                }
                (None, Some(next)) => {
                    is_sorted.insert(input, false);
                    path.push((input, next.iter()));
                }
                _ => {}
            }
        }
    }
    Ok(order)
}
