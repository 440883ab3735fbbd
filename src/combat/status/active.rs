//! One application of a status.

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    combat::{Bonus, Periodic, Status, bindings::Bindings},
    rules::{Amount, Attributes, Scope, Symbol, Variable, clamp_damage},
    stats::{Modifier, Stat},
};

/// One application of a [`Status`], with its own source, strength and end.
#[derive(MapEntities, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveStatus {
    /// The name of the status.
    pub name: Arc<str>,
    /// The name of the status's icon.
    pub icon: Arc<str>,
    /// The entity that applied the status, which is credited with its damage.
    #[entities]
    pub source: Entity,
    /// The [`Attack::tag`](crate::combat::Attack::tag) of the status's ticks.
    pub tag: u32,
    /// The total duration, in seconds.
    pub seconds: f64,
    /// The combat time at which the application ends, in seconds.
    pub until: f64,
    /// On the applications that [`Statuses`](crate::combat::Statuses) lists, the stack count.
    pub stacks: u32,
    /// The amount that the application adds to each stat.
    pub boosts: SmallVec<[(Stat, f64); 2]>,
    /// The element of the periodic damage.
    pub element: Option<Symbol>,
    /// The name, or for an unnamed status a hash of its definition.
    pub(super) key: Arc<str>,
    pub(super) max_stacks: u32,
    pub(super) spares_bosses: bool,
    pub(super) ticking: Option<Ticking>,
    pub(in crate::combat) details: Option<Arc<StatusDetails>>,
}

/// The parts of an application that most statuses do not have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::combat) struct StatusDetails {
    pub modifiers: Vec<Modifier>,
    pub triggers: Vec<Bonus>,
    pub tags: Vec<Symbol>,
    /// The caster's variables in `modifiers`.
    pub bindings: Bindings,
    /// Scales `modifiers`.
    pub scale: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ticking {
    pub effect: TickEffect,
    pub amount: f64,
    pub every: f64,
    pub next: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum TickEffect {
    Damage,
    OfHit,
    /// A share of a hit of the same element, which elemental modifiers have already scaled.
    OfScaledHit,
    OfHealth,
    Heal,
}

impl Status {
    /// Evaluates the status for a `caster`'s attributes. `hit` is the damage of the hit that applies
    /// it. [`Stats::cast_status`](crate::combat::Stats::cast_status) also reads named stats.
    pub fn cast(
        &self,
        source: Entity,
        caster: &Attributes,
        hit: f64,
        on_player: bool,
    ) -> ActiveStatus {
        self.cast_with(
            source,
            &|variable| caster.get(variable).unwrap_or(0.0),
            hit,
            on_player,
        )
    }

    /// Evaluates the status like [`Self::cast`], with the variables that `get_value` returns.
    pub fn cast_with(
        &self,
        source: Entity,
        get_value: &dyn Fn(Variable) -> f64,
        hit: f64,
        on_player: bool,
    ) -> ActiveStatus {
        let evaluate = |amount: &Amount| amount.evaluate(get_value);
        let overrides = self.boosts_on_players.iter().filter(|_| on_player);
        let is_kept =
            |(stat, _): &(&Stat, _)| !(on_player && self.boosts_on_players.contains_key(stat));
        let boosts = self.boosts.iter().filter(is_kept).chain(overrides);
        let ticking = self.periodic.as_ref().map(|periodic| {
            let (effect, amount) = match periodic {
                Periodic::Damage(amount) => (TickEffect::Damage, evaluate(amount)),
                Periodic::OfHit(share) => (TickEffect::OfHit, evaluate(share) * hit),
                Periodic::OfHealth(share) => (TickEffect::OfHealth, evaluate(share)),
                Periodic::Heal(share) => (TickEffect::Heal, evaluate(share)),
            };
            Ticking {
                effect,
                amount: clamp_damage(amount),
                every: self.every.max(0.05),
                next: 0.0,
            }
        });
        let seconds = self.seconds_on_players.as_ref().filter(|_| on_player);
        ActiveStatus {
            name: self.name.clone(),
            icon: self.icon.clone(),
            source,
            tag: 0,
            seconds: clamp_damage(evaluate(seconds.unwrap_or(&self.seconds))),
            until: 0.0,
            stacks: 1,
            boosts: boosts
                .map(|(&stat, amount)| (stat, evaluate(amount)))
                .collect(),
            element: self.element,
            key: if self.name.is_empty() {
                self.generate_name(())
            } else {
                self.name.clone()
            },
            max_stacks: self.max_stacks.max(1),
            spares_bosses: self.spares_bosses,
            ticking,
            details: self.bind_details(get_value),
        }
    }

    fn bind_details(&self, get_value: &dyn Fn(Variable) -> f64) -> Option<Arc<StatusDetails>> {
        if self.modifiers.is_empty() && self.triggers.is_empty() && self.tags.is_empty() {
            return None;
        }
        let mut bindings = Bindings::default();
        for modifier in &self.modifiers {
            modifier.visit_variables(&mut |variable| {
                if let Variable::Attribute(_) | Variable::Named(Scope::Source, _) = variable {
                    bindings.insert(variable, get_value(variable));
                }
            });
        }
        Some(Arc::new(StatusDetails {
            modifiers: self.modifiers.clone(),
            triggers: self.triggers.clone(),
            tags: self.tags.clone(),
            bindings,
            scale: 1.0,
        }))
    }
}

impl ActiveStatus {
    /// Marks the application as caused by a hit of `element`. A status without an element takes it.
    pub fn with_hit_element(mut self, element: Option<Symbol>) -> Self {
        self.element = self.element.or(element);
        if let Some(ticking) = &mut self.ticking
            && ticking.effect == TickEffect::OfHit
            && self.element == element
        {
            ticking.effect = TickEffect::OfScaledHit;
        }
        self
    }

    /// Returns the status's tags.
    pub fn tags(&self) -> &[Symbol] {
        self.details.as_ref().map_or(&[], |details| &details.tags)
    }

    /// Returns the modifiers of the application, in addition to its `boosts`.
    pub fn modifiers(&self) -> &[Modifier] {
        self.details
            .as_ref()
            .map_or(&[], |details| &details.modifiers)
    }

    /// Returns the triggers that the status gives its bearer.
    pub fn triggers(&self) -> &[Bonus] {
        self.details
            .as_ref()
            .map_or(&[], |details| &details.triggers)
    }

    /// Returns whether the status has `name` as its name or as a tag.
    pub fn has_name_or_tag(&self, name: &str) -> bool {
        &*self.name == name || self.tags().iter().any(|tag| tag.as_str() == name)
    }

    /// Returns the amount that this application's `boosts` add to `stat`.
    pub fn get_boost(&self, stat: Stat) -> f64 {
        let boost = self.boosts.iter().find(|boost| boost.0 == stat);
        boost.map_or(0.0, |boost| boost.1)
    }

    /// Multiplies the application's boosts and modifiers by `scale`.
    pub(in crate::combat) fn scale_by(&mut self, scale: f64) {
        self.boosts.iter_mut().for_each(|boost| boost.1 *= scale);
        if let Some(details) = self.details.as_mut().filter(|_| scale != 1.0) {
            Arc::make_mut(details).scale = scale;
        }
    }

    /// Returns the magnitude by which applications of one status are ranked.
    pub(super) fn compute_strength(&self) -> f64 {
        let mut strength = self
            .ticking
            .map_or(0.0, |ticking| ticking.amount / ticking.every);
        strength += self.boosts.iter().map(|boost| boost.1.abs()).sum::<f64>();
        if let Some(details) = &self.details {
            for (kind, amount) in details.modifiers.iter().flat_map(Modifier::iter_amounts) {
                let amount =
                    amount.evaluate(|variable| details.bindings.get(variable).unwrap_or(1.0));
                strength += (amount - kind.get_neutral_amount()).abs() * details.scale;
            }
        }
        strength
    }

    /// Returns whether the status is a mark that serves only its source.
    pub(in crate::combat) fn is_per_source(&self) -> bool {
        let stat = Stat::DamageTakenFromSource;
        self.get_boost(stat) != 0.0
            || self
                .modifiers()
                .iter()
                .any(|modifier| modifier.stat == stat)
    }
}
