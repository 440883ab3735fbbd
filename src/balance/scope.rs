//! The multipliers of a table that a plan tunes. All others keep their values.

use std::collections::BTreeSet;

use libm::{exp, log};

use super::correction::{get_row_mut, is_master_row, round_multiplier};
use super::{Lab, Part, Plan};
use crate::content::class::{AdjustmentTable, Buffs};

const MONSTER_PARTS: [Part; 3] = [Part::Dps, Part::Pack, Part::Bosses];

impl Plan {
    /// Returns the plan that the tuner measures. It has every gear set, since they share the table,
    /// and all or none of [`MONSTER_PARTS`], since `to_monsters` scales all three.
    pub(super) fn widen_for_tuning(&self) -> Self {
        let has_monsters = MONSTER_PARTS.iter().any(|part| self.has_part(*part));
        let duels = (self.has_part(Part::Duels) || !has_monsters).then_some(Part::Duels);
        let monsters = MONSTER_PARTS.into_iter().filter(|_| has_monsters);
        Self {
            gear: Vec::new(),
            parts: duels.into_iter().chain(monsters).collect(),
            ..self.clone()
        }
    }

    /// Returns the table rows of the plan's conditions, as `(buffs, is_master)`.
    fn list_rows(&self, lab: &Lab) -> BTreeSet<(Buffs, bool)> {
        let to_row = |condition: &super::Condition| (condition.buffs, is_master_row(condition));
        self.list_conditions(lab).iter().map(to_row).collect()
    }
}

impl Lab {
    /// Returns a copy in which the multipliers that `plan` tunes are neutral. Every other class,
    /// matchup, level and buff condition keeps its values.
    pub fn reset_adjustments(&self, plan: &Plan) -> Self {
        let (plan, mut table) = (plan.widen_for_tuning(), self.table.clone());
        let roster = plan.list_classes(self);
        for (buffs, master) in plan.list_rows(self) {
            let is_closed = self.tunes_every_matchup(&plan, buffs, master);
            for class in roster.iter().filter(|class| plan.involves_class(class)) {
                let row = get_row_mut(&mut table, class, buffs, master);
                if plan.has_part(Part::Dps) {
                    (row.to_monsters, row.to_extra_targets, row.to_armored) = (1.0, 1.0, [1.0; 2]);
                }
                if is_closed {
                    (row.to_players, row.from_players) = (1.0, 1.0);
                }
            }
            // `to_players` and `from_players` also affect matchups outside the plan, so `against`
            // cancels them.
            let pairs = plan.list_pairs(&roster).into_iter();
            let pairs = pairs.filter(|_| plan.has_part(Part::Duels));
            for [attacker, target] in pairs.flat_map(|[a, b]| [[a, b], [b, a]]) {
                let taken = get_row_mut(&mut table, &roster[target], buffs, master).from_players;
                let row = get_row_mut(&mut table, &roster[attacker], buffs, master);
                let factor = round_multiplier(1.0 / (row.to_players * taken));
                row.against.insert(roster[target].clone(), factor);
            }
        }
        self.with_table(table)
    }

    /// Whether `plan` tunes every matchup that the table has in this row for the lab's classes.
    fn tunes_every_matchup(&self, plan: &Plan, buffs: Buffs, master: bool) -> bool {
        let roster = plan.list_classes(self);
        let crosses_roster = self.table.classes.iter().any(|(class, rows)| {
            let rows = rows.get_rows(buffs);
            let row = if master { &rows.master } else { &rows.base };
            let mut others = row.against.keys();
            others.any(|other| roster.contains(class) != roster.contains(other))
        });
        plan.has_part(Part::Duels)
            && roster.len() == self.roster.len()
            && roster.iter().all(|class| plan.involves_class(class))
            && !crosses_roster
    }

    /// Moves the common factor of each class's matchups into `to_players` and `from_players`,
    /// preserving each product. This keeps the table readable, and gives sensible values for a
    /// mirror match or a new class.
    pub(super) fn factor_matchups(&mut self, plan: &Plan) {
        let mut classes = plan.list_classes(self);
        classes.sort();
        for (buffs, master) in plan.list_rows(self) {
            if classes.len() >= 3 && self.tunes_every_matchup(plan, buffs, master) {
                factor_row(&mut self.table, &classes, buffs, master);
            }
        }
    }
}

fn factor_row(table: &mut AdjustmentTable, classes: &[String], buffs: Buffs, master: bool) {
    const SWEEPS: usize = 12;
    let count = classes.len();
    let others = |class: usize| (0..count).filter(move |&other| other != class);
    let rows: Vec<_> = classes
        .iter()
        .map(|class| get_row_mut(table, class, buffs, master).clone())
        .collect();
    let log_product = |a: usize, b: usize| {
        log(rows[a].to_players * rows[a].get_matchup(&classes[b]) * rows[b].from_players)
    };
    let (mut dealt, mut taken) = (vec![0.0; count], vec![0.0; count]);
    for _ in 0..SWEEPS {
        let mean = |sum: f64| sum / (count - 1) as f64;
        dealt = (0..count)
            .map(|a| mean(others(a).map(|b| log_product(a, b) - taken[b]).sum()))
            .collect();
        taken = (0..count)
            .map(|b| mean(others(b).map(|a| log_product(a, b) - dealt[a]).sum()))
            .collect();
    }
    for factor in dealt.iter_mut().chain(&mut taken) {
        *factor = round_multiplier(exp(*factor));
    }
    for (a, class) in classes.iter().enumerate() {
        let row = get_row_mut(table, class, buffs, master);
        (row.to_players, row.from_players) = (dealt[a], taken[a]);
        for b in others(a) {
            let factor = round_multiplier(exp(log_product(a, b)) / (dealt[a] * taken[b]));
            row.against.insert(classes[b].clone(), factor);
        }
    }
}
