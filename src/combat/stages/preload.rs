//! Loading the stats of a tick's hits into the processor's cache before a stage reads them.
//!
//! Among thousands of combatants, a stage would wait for memory once per hit. A short loop of
//! independent loads overlaps those waits. It changes no result.

use core::hint::black_box;

use crate::combat::{Attack, Hits, Stats};

/// With fewer combatants, their entries stay in the cache anyway.
const MIN_ENTRY_COUNT: usize = 1000;

#[inline]
pub(super) fn is_worthwhile(stats: &Stats) -> bool {
    stats.entries.len() >= MIN_ENTRY_COUNT
}

/// Loads what `Collect` reads.
pub(super) fn preload_entries<'a>(attacks: impl Iterator<Item = &'a Attack>, stats: &Stats) {
    let find_indices =
        |attack: &Attack| stats.find_index(attack.attacker) ^ stats.find_index(attack.target);
    black_box(
        attacks
            .map(find_indices)
            .fold(0, |bits, index| bits ^ index),
    );
}

/// Loads one field from each cache line that a rolled hit reads.
pub(super) fn preload_values(hits: &Hits, stats: &Stats) {
    let mut bits = 0;
    for hit in hits.iter() {
        let (attacker, target) = (hit.attacker.get_values(stats), hit.target.get_values(stats));
        let offense = &attacker.offense;
        let fields = [
            [
                target.defense.pvm,
                target.block.full,
                target.rates.defense_pvp,
            ],
            [
                attacker.rates.attack_pvm,
                attacker.chances.double,
                offense.physical[0],
            ],
            [
                offense.greater_damage,
                offense.excellent_bonus,
                offense.combo_bonus,
            ],
        ];
        bits = fields
            .as_flattened()
            .iter()
            .fold(bits, |bits, field| bits ^ field.to_bits());
    }
    black_box(bits);
}
