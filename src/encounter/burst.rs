//! The circles of bonuses' [`Area`] effects.

use bevy::math::DVec2;

use super::{Limit, Placement, Source, StrikeLanded, fighter::FighterRef, turn::Turn};
use crate::{
    combat::{ApplyStatus, Area, Attack, Cause, Effect, EffectFired},
    content::{Shape, VisualStyle},
    rules::{Attributes, Variable},
};

/// One circle of a bonus's [`Area`], waiting to land.
pub(super) struct Burst {
    due: f64,
    centre: DVec2,
    owner: FighterRef,
    team: u32,
    fired: EffectFired,
}

impl Turn<'_, '_, '_> {
    pub(super) fn start_bursts(
        &mut self,
        owner: usize,
        opponent: usize,
        fired: &EffectFired,
        area: &Area,
    ) {
        let around = self.state.fighters[if area.around_owner { owner } else { opponent }].position;
        let (team, owner) = (
            self.state.fighters[owner].team,
            self.state.fighters[owner].to_ref(owner),
        );
        for wave in (0..area.waves).flat_map(|wave| (0..area.count).map(move |_| wave)) {
            let burst_count = self.state.bursts.len() + 1;
            if !self.state.check_limit(Limit::Bursts, burst_count) {
                return;
            }
            let burst = Burst {
                due: self.state.now + area.every * f64::from(wave),
                centre: around + self.stray(area.scatter),
                owner,
                team,
                fired: fired.clone(),
            };
            self.state.bursts.push(burst);
        }
    }

    #[inline]
    pub(super) fn run_bursts(&mut self) {
        if self.state.bursts.is_empty() {
            return;
        }
        let mut bursts = core::mem::take(&mut self.state.bursts);
        bursts.retain(|burst| {
            let is_due = self.is_due(burst.due);
            if is_due && let Effect::Area(area) = burst.fired.effect() {
                self.land_burst(burst, area);
            }
            !is_due
        });
        self.state.bursts = bursts;
    }

    fn land_burst(&mut self, burst: &Burst, area: &Area) {
        let Burst { centre, fired, .. } = burst;
        if !self.reserve_shape_tests(1, burst.team) {
            return;
        }
        let radius = fired.evaluate_unscaled(&area.radius);
        let spared = (!area.hits_target && !area.around_owner).then_some(fired.opponent);
        let is_reached = |&slot: &usize| {
            let fighter = &self.state.fighters[slot];
            fighter.get_distance(*centre) <= radius && Some(fighter.entity) != spared
        };
        let candidates = self.hittable(burst.owner, burst.team);
        for victim in candidates.filter(is_reached).collect::<Vec<_>>() {
            self.hit_with_burst(burst, area, victim);
        }
        if self.state.shown {
            let own = Source::from_tag(fired.tag)
                .and_then(|source| self.scenario.get_ability(source))
                .filter(|_| area.waves > 1);
            self.world.struck.write(StrikeLanded {
                user: fired.owner,
                look: own.map_or(VisualStyle::Fire.into(), |ability| ability.look.clone()),
                shape: Shape::Circle(radius),
                at: Placement {
                    origin: *centre,
                    direction: DVec2::Y,
                },
                from: *centre,
            });
        }
    }

    fn hit_with_burst(&mut self, burst: &Burst, area: &Area, victim: usize) {
        let Burst { centre, fired, .. } = burst;
        let amount = fired.damage * fired.amount(&area.share);
        if self.state.fighters[victim].is_dodging() {
            let hit_count = u8::from(amount > 0.0);
            return self.count_dodge(fired.owner, victim, fired.tag, Cause::Bonus, hit_count);
        }
        if !self.state.reserve_hits(1) {
            return;
        }
        let target = self.state.fighters[victim].entity;
        if amount > 0.0 {
            self.world.attacks.write(Attack {
                cause: Cause::Bonus,
                tag: fired.tag,
                element: fired.bonus.element,
                ..Attack::raw(fired.owner, target, amount)
            });
        }
        if self.is_immune(victim) {
            return;
        }
        if let Some(status) = &area.inflicts {
            let on_player = self.blueprint(victim).is_player();
            let attributes = Attributes::from_level(fired.level);
            let get_named = |variable| {
                if variable == Variable::DAMAGE {
                    return fired.damage;
                }
                self.world
                    .stats
                    .get_status_variable(variable, fired.owner, target)
                    .unwrap_or(0.0)
            };
            let get_value = |variable| {
                attributes
                    .get(variable)
                    .unwrap_or_else(|| get_named(variable))
            };
            let mut status = status.cast_with(fired.owner, &get_value, fired.damage, on_player);
            status.element = status.element.or(fired.bonus.element);
            self.world.statuses.write(ApplyStatus { target, status });
        }
        self.knock_back(victim, *centre, area.knockback);
    }
}
