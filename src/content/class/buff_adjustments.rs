//! Builds a character's [`BuffAdjustments`] from its adjustment table and its buffs.

use super::{BuffAdjustments, Buffs, Character};
use crate::combat::{Stat, Status};
use crate::content::Ability;

impl Character {
    /// Returns the character's rows, or `None` if they are all equal. `own_statuses` are those of
    /// the class buffs that it starts with.
    pub(super) fn resolve_buff_adjustments(
        &self,
        own_statuses: &[Status],
    ) -> Option<BuffAdjustments> {
        let class_id = self.class.to_id();
        let [mut none, mut own, party] = Buffs::ALL
            .map(|buffs| (self.adjustments).resolve_row(&class_id, buffs, self.master_level));
        if none == own && own == party {
            return None;
        }
        let class_statuses: Vec<_> = self.class.buffs.iter().flat_map(list_named_gains).collect();
        let party_statuses: Vec<_> = (self.party.iter())
            .flat_map(|class| &class.buffs)
            .filter(|buff| buff.party)
            .flat_map(list_named_gains)
            .filter(|status| class_statuses.iter().all(|own| own.name != status.name))
            .collect();

        // A configured kind of buff that the character cannot get cannot expire either.
        if self.buffs == Buffs::Party && party_statuses.is_empty() && !self.party.is_empty() {
            own = party.clone();
        }
        if self.buffs != Buffs::Unbuffed && own_statuses.is_empty() {
            none = own.clone();
        }
        Some(BuffAdjustments {
            own_buffs: list_selector_names(if own_statuses.is_empty() {
                &class_statuses
            } else {
                own_statuses
            }),
            party_buffs: list_selector_names(&party_statuses),
            none,
            own,
            party,
        })
    }
}

/// Returns the statuses that `buff` gives. Unnamed ones get a name, so that a starting copy and a
/// recast copy are the same status.
pub(super) fn list_named_gains(buff: &Ability) -> Vec<Status> {
    let mut gains = buff.gains.clone();
    for (index, status) in gains.iter_mut().enumerate() {
        if status.name.is_empty() {
            status.name = status.generate_name((&buff.name, index));
        }
    }
    gains
}

/// Returns the names of the `statuses` that raise damage, which a row mostly compensates for, or
/// all names if none does.
fn list_selector_names(statuses: &[Status]) -> Vec<String> {
    const OFFENSIVE_STATS: [Stat; 12] = [
        Stat::Damage,
        Stat::CriticalBonus,
        Stat::MinWizardry,
        Stat::Berserker,
        Stat::DamageDealt,
        Stat::CriticalChance,
        Stat::ExcellentChance,
        Stat::IgnoreDefenseChance,
        Stat::DoubleChance,
        Stat::AttackRate,
        Stat::AttackSpeed,
        Stat::Strength,
    ];
    let is_offensive = |status: &Status| {
        let boosted = status.boosts.keys().chain(status.boosts_on_players.keys());
        let modified = status.modifiers.iter().map(|modifier| &modifier.stat);
        boosted
            .chain(modified)
            .any(|stat| OFFENSIVE_STATS.contains(stat))
    };
    let has_offensive = statuses.iter().any(is_offensive);
    (statuses.iter())
        .filter(|status| !has_offensive || is_offensive(status))
        .map(|status| status.name.to_string())
        .collect()
}
