//! The stats of the sides whose modifiers depend on the hit, or that were captured at launch.

use crate::combat::{
    Hit, Hits, Side, Stats,
    cache::{Context, StatValues, Terms},
};

/// Runs when the hits are collected, and again once their quality is known.
#[inline]
pub(super) fn specialize_stats(hits: &mut Hits, stats: &mut Stats) {
    if !hits.has_dynamic_stats {
        return;
    }
    let mut specialized = core::mem::take(&mut stats.specialized);
    specialized.clear();
    for hit in &mut hits.rows {
        if hit.attacker.needs_specializing {
            hit.attacker.specialized = specialized.len() as u32;
            specialized.push(compute_attacker_values(hit, stats));
        }
        if hit.target.needs_specializing {
            hit.target.specialized = specialized.len() as u32;
            let circumstances = hit.get_circumstances(true);
            specialized.push(
                Context::new(stats, hit.target.get_entry(stats), &circumstances).compute_values(),
            );
        }
    }
    stats.specialized = specialized;
}

fn compute_attacker_values(hit: &Hit, stats: &Stats) -> StatValues {
    let (entry, circumstances) = (hit.attacker.get_entry(stats), hit.get_circumstances(false));
    let context = Context::new(stats, entry, &circumstances);
    let Some(captured) = &hit.captured else {
        return context.compute_values();
    };
    let mut base = captured.base.clone();
    if entry.entity.is_some() {
        let live = &entry.details.base;
        (base.potions, base.damage_levels, base.thorns_levels) =
            (live.potions, live.damage_levels, live.thorns_levels);
    }
    let terms = get_terms(hit, &hit.attacker, stats);
    if terms.groups.is_empty() {
        return base;
    }
    let mut values = base.clone();
    context.apply_terms(terms, &base, &mut values, |_| true, true);
    values
}

/// Returns the modifiers of `side`: its current ones, or those captured if it is despawned.
pub(super) fn get_terms<'a>(hit: &'a Hit, side: &Side, stats: &'a Stats) -> &'a Terms {
    let entry = side.get_entry(stats);
    match &hit.captured {
        Some(captured) if entry.entity.is_none() => &captured.terms,
        _ => &entry.details.terms,
    }
}
