//! The steps of firing a trigger that hits and other events share.

use bevy::prelude::*;

use super::{BonusSlot, Firing};
use crate::{
    combat::{
        ActiveStatus, Circumstances, Dice, Effect, Stats, Status, bindings::Bindings,
        cache::Context, clock::is_due,
    },
    rules::{Scope, Variable},
};

/// The source of a trigger's rolls.
pub(in crate::combat) trait Roller {
    fn get_dice(&mut self) -> &mut Dice;
    fn roll_proc(&mut self, name: &str, chance: f64) -> bool;
}

impl Roller for Dice {
    fn get_dice(&mut self) -> &mut Dice {
        self
    }

    fn roll_proc(&mut self, _: &str, chance: f64) -> bool {
        self.roll_chance(chance)
    }
}

/// Tests the cooldown and conditions of `slot`, and activates it. Returns how many times its effects
/// count, and whether `slot` has changed.
#[inline(always)]
pub(in crate::combat) fn try_activate(
    slot: &mut BonusSlot,
    context: &Context,
    level: u32,
    now: f64,
    roller: &mut impl Roller,
) -> (u32, bool) {
    if !is_due(slot.ready_at, now)
        || !context.are_met(&slot.bonus.when, &mut Some(roller.get_dice()))
    {
        return (0, false);
    }
    slot.activate(
        level,
        context.circumstances.opponent,
        now,
        |name, chance| roller.roll_proc(name, chance),
    )
}

impl Firing {
    pub(in crate::combat) fn new(
        slot: &BonusSlot,
        owner: Entity,
        fight: Option<Entity>,
        context: &Context,
        scale: f64,
    ) -> Self {
        Self {
            bonus: slot.bonus.clone(),
            owner,
            other: context.circumstances.opponent,
            source: slot.source,
            fight,
            level: context.level,
            scale,
            damage: context.damage,
            leechable: context.damage,
            tag: 0,
            element: None,
            is_pvp: false,
            is_direct_hit: false,
            is_hurt_by_bonus: false,
        }
    }

    /// Calls `read` with the context of the effects' formulas, in which `target` is the opponent.
    pub(super) fn with_context<T>(
        &self,
        stats: &Stats,
        target: Entity,
        read: impl FnOnce(&Context) -> T,
    ) -> T {
        let circumstances = Circumstances {
            opponent: Some(target),
            ..default()
        };
        let owner = &stats.entries[stats.find_index(self.owner)];
        read(&Context {
            source: self.source,
            level: self.level,
            damage: self.damage,
            ..Context::new(stats, owner, &circumstances)
        })
    }
}

/// Evaluates `status` as an effect of `firing` on `bearer`.
pub(in crate::combat) fn cast_status(
    firing: &Firing,
    status: &Status,
    bearer: Entity,
    stats: &Stats,
) -> ActiveStatus {
    let get_value = |variable| match variable {
        Variable::Attribute(_) => {
            firing.with_context(stats, bearer, |context| context.get_variable(variable))
        }
        Variable::Named(Scope::Owner, name) if name.as_str() == "damage" => firing.damage,
        _ => stats
            .get_status_variable(variable, firing.owner, bearer)
            .unwrap_or(0.0),
    };
    let on_player = stats
        .find_entry(bearer)
        .is_some_and(|entry| entry.combatant.player);
    let mut status = status.cast_with(
        firing.owner,
        &get_value,
        firing.damage * firing.scale,
        on_player,
    );
    status.scale_by(firing.scale);
    status.tag = firing.tag;
    status
}

/// Evaluates the variables of the amounts in `effects` that the game reads.
pub(in crate::combat) fn bind_variables<'a>(
    effects: impl IntoIterator<Item = &'a Effect>,
    context: &Context,
) -> Bindings {
    let mut bindings = Bindings::default();
    for effect in effects {
        let amounts = match effect {
            Effect::Knockback(distance) => [Some(distance), None],
            Effect::Area(area) => [Some(&area.share), Some(&area.radius)],
            Effect::Shots(shots) => [Some(&shots.count), None],
            Effect::Custom(custom) => [Some(&custom.amount), None],
            _ => continue,
        };
        for variable in amounts
            .into_iter()
            .flatten()
            .flat_map(|amount| amount.iter_variables())
        {
            if variable != Variable::Attribute(0) || context.level.is_none() {
                bindings.insert(variable, context.get_variable(variable));
            }
        }
    }
    bindings
}
