//! Hits between a combatant on MU's scale and one on Elite's.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    combat::{ArmorSkill, Cause, Die, EliteLevel, Hits},
    rules::Conversion,
};

/// Marks a combatant whose health and damage are in MU points, such as a class character.
///
/// Its hits to and from a combatant with an [`EliteLevel`] or an [`ArmorSkill`] are
/// [converted](Conversion) and skip the hit roll, and its [`Defense`](crate::combat::Defense)
/// applies to the converted hit. Raw damage other than reflection is never converted.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct MuScale;

pub(in crate::combat) fn mark_conversions(
    mut hits: ResMut<Hits>,
    on_mu_scale: Query<(), With<MuScale>>,
    on_elite_scale: Query<(), (Or<(With<EliteLevel>, With<ArmorSkill>)>, Without<MuScale>)>,
) {
    if on_mu_scale.is_empty() {
        return;
    }
    for hit in (hits.landing()).filter(|hit| !hit.is_raw() || hit.cause == Cause::Reflection) {
        let (attacker, target) = (hit.attacker.entity, hit.target.entity);
        // A mob can be despawned before its projectile lands.
        let is_from_elite = on_elite_scale.contains(attacker)
            || hit
                .captured
                .as_ref()
                .is_some_and(|stats| stats.mob.is_some());
        hit.flags.conversion = if is_from_elite && on_mu_scale.contains(target) {
            Conversion::EliteToMu
        } else if on_mu_scale.contains(attacker) && on_elite_scale.contains(target) {
            Conversion::MuToElite
        } else {
            continue;
        };
        if hit.forced.get(Die::Hit).is_none() {
            hit.forced = hit.forced.with(Die::Hit, true);
        }
    }
}
