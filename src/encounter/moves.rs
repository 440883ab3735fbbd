//! An actor's abilities, with precomputed data for the simulation.

use super::BlueprintId;
use crate::{
    combat::SkillCost,
    content::{Ability, Actor, Cue, Harm, Shape, Strike},
    rules::Symbol,
};

/// One weapon attack or ability of a [`Blueprint`](super::Blueprint).
#[derive(Debug)]
pub struct Move {
    /// The ability's definition.
    pub ability: Ability,
    /// The index of the weapon that the move requires, if any.
    pub weapon: Option<usize>,
    pub(super) cost: SkillCost,
    pub(super) purpose: Purpose,
    pub(super) shoots: bool,
    /// Whether the move grants statuses, health or absorption.
    pub(super) supports: bool,
    pub(super) summons: Vec<BlueprintId>,
}

/// The category of an ability, which determines when the AI uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Heal,
    /// Needs no target: buffs, absorption and summons.
    Support,
    Debuff,
    Damage,
}

impl Move {
    fn new(ability: &Ability, weapon: Option<usize>) -> Self {
        let (strikes, heals) = (&ability.strikes, ability.heals != 0.0.into());
        let is_harmful = |strike: &Strike| strike.damage != Harm::None || strike.knockback != 0.0;
        let is_projectile = |strike: &Strike| matches!(strike.shape, Shape::Projectile(_));
        Self {
            ability: ability.clone(),
            weapon,
            cost: SkillCost {
                mana: ability.mana,
                ag: ability.ag,
                cooldown: ability.cooldown,
                range: ability.range,
                combo: ability.combo,
            },
            purpose: match strikes.is_empty() {
                false if strikes.iter().any(is_harmful) => Purpose::Damage,
                false => Purpose::Debuff,
                true if heals => Purpose::Heal,
                true => Purpose::Support,
            },
            shoots: strikes.iter().any(is_projectile),
            supports: !ability.gains.is_empty() || heals || ability.absorption != 0.0.into(),
            summons: Vec::new(),
        }
    }

    pub(super) fn iter_costs(&self) -> impl Iterator<Item = (Symbol, f64)> + Clone {
        self.ability.costs.iter().map(|(&name, &cost)| (name, cost))
    }

    #[inline]
    pub(super) fn is_usable_with(&self, weapon: usize) -> bool {
        self.weapon.is_none_or(|own| own == weapon)
    }
}

/// Builds the weapon attacks and abilities of `actor`, or a default attack if it has none.
pub(super) fn build_moves(actor: &Actor, is_mu: bool) -> Vec<Move> {
    let arms = actor.adventurer.iter().flat_map(|own| &own.weapons);
    let attacks = arms.enumerate().flat_map(|(index, arm)| {
        let abilities = core::iter::once(&arm.attack).chain(&arm.special);
        abilities.map(move |ability| Move::new(ability, Some(index)))
    });
    let abilities = actor.abilities.iter().map(|entry| Move::new(entry, None));
    let mut moves: Vec<_> = attacks.chain(abilities).take(u8::MAX.into()).collect();
    if moves.is_empty() {
        let mut fallback = Ability::default();
        for strike in fallback.strikes.iter_mut().filter(|_| is_mu) {
            strike.damage = Harm::Plain;
        }
        moves.push(Move::new(&fallback, None));
    }
    moves
}

pub(super) fn build_default_rotation(moves: &[Move]) -> Vec<usize> {
    // A weapon's second attack without a cooldown is a fallback for its first.
    let is_fallback = |index: usize| {
        index > 0
            && moves[index].weapon.is_some()
            && moves[index - 1].weapon == moves[index].weapon
            && moves[index].cost.cooldown == 0.0
    };
    let mut order: Vec<_> = (0..moves.len())
        .rev()
        .filter(|&index| moves[index].ability.cue == Cue::Ready)
        .collect();
    order.sort_by(|&a, &b| {
        let rank = |index: usize| (moves[index].purpose, is_fallback(index));
        let by_cooldown = moves[b].cost.cooldown.total_cmp(&moves[a].cost.cooldown);
        rank(a).cmp(&rank(b)).then(by_cooldown)
    });
    order
}
