//! Registering a game's own stats, events, conditions and effects.

use bevy::prelude::*;

use super::{
    CombatCommands, CombatRules, CombatSystems, EffectFired, TriggerRegistry, watch::watch_source,
};
use crate::{rules::Symbol, stats::StatDefinition};

/// The schedule that the plugin runs in.
#[derive(Resource)]
pub(super) struct CombatSchedule(pub bevy::ecs::schedule::InternedScheduleLabel);

/// Orders the systems that forward custom events by registration, which keeps fights deterministic.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ForwardEvents(usize);

/// Extends the stat and trigger systems.
///
/// # Panics
///
/// Each method panics unless [`CombatPlugin`](super::CombatPlugin) has been added.
pub trait CombatAppExt {
    /// Declares the stat `name` in the resource [`CombatRules`]. A fight has its own declarations.
    fn declare_stat(&mut self, name: impl Into<Symbol>, definition: StatDefinition) -> &mut Self;

    /// Makes each message `M` the event `Custom(name)`. `get_entities` returns the combatant that it
    /// happens to, and its opponent.
    fn register_trigger_event<M: Message>(
        &mut self,
        name: impl Into<Symbol>,
        get_entities: fn(&M) -> (Entity, Option<Entity>),
    ) -> &mut Self;

    /// Makes `name` a variable of formulas, with the value that `read` returns for a combatant's `C`,
    /// or 0 without one. The condition `Custom(name)` holds while the value is above 0.
    fn register_trigger_condition<C: Component>(
        &mut self,
        name: impl Into<Symbol>,
        read: fn(&C) -> f64,
    ) -> &mut Self;

    /// Runs `system` for each effect `Custom(name: name)` that fires.
    fn register_trigger_effect<M>(
        &mut self,
        name: impl Into<Symbol>,
        system: impl IntoSystem<In<EffectFired>, (), M> + 'static,
    ) -> &mut Self;
}

impl CombatAppExt for App {
    fn declare_stat(&mut self, name: impl Into<Symbol>, definition: StatDefinition) -> &mut Self {
        self.world_mut()
            .resource_mut::<CombatRules>()
            .stats
            .insert(name.into(), definition);
        self
    }

    fn register_trigger_event<M: Message>(
        &mut self,
        name: impl Into<Symbol>,
        get_entities: fn(&M) -> (Entity, Option<Entity>),
    ) -> &mut Self {
        let (name, schedule) = (name.into(), self.world().resource::<CombatSchedule>().0);
        let mut registry = self.world_mut().resource_mut::<TriggerRegistry>();
        registry.events.push(name);
        let event_count = registry.events.len();
        let forward_messages = move |mut messages: MessageReader<M>, mut commands: Commands| {
            for (subject, other) in messages.read().map(get_entities) {
                commands.entity(subject).send_custom_event(name, other);
            }
        };
        let system = forward_messages
            .in_set(ForwardEvents(event_count))
            .after(ForwardEvents(event_count - 1))
            .after(CombatSystems::SendAttacks)
            .before(CombatSystems::Collect);
        self.add_message::<M>().add_systems(schedule, system)
    }

    fn register_trigger_condition<C: Component>(
        &mut self,
        name: impl Into<Symbol>,
        read: fn(&C) -> f64,
    ) -> &mut Self {
        let read = move |entity: EntityRef| entity.get().map_or(0.0, read);
        self.world_mut()
            .resource_mut::<TriggerRegistry>()
            .conditions
            .insert(name.into(), Box::new(read));
        watch_source::<C>(self);
        self
    }

    fn register_trigger_effect<M>(
        &mut self,
        name: impl Into<Symbol>,
        system: impl IntoSystem<In<EffectFired>, (), M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(system);
        self.world_mut()
            .resource_mut::<TriggerRegistry>()
            .effects
            .insert(name.into(), system);
        self
    }
}
