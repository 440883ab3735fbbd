//! Delivering the tick's messages to observers.

use bevy::{ecs::message::MessageCursor, prelude::*};

use super::{Died, Healed, HitResolved, LevelUp, Revived, StatusChanged};

#[derive(Default)]
pub(super) struct ObserverCursors(
    MessageCursor<HitResolved>,
    MessageCursor<Died>,
    MessageCursor<Revived>,
    MessageCursor<Healed>,
    MessageCursor<LevelUp>,
    MessageCursor<StatusChanged>,
);

pub(super) fn notify_observers(world: &mut World, mut cursors: Local<ObserverCursors>) {
    trigger_messages(world, &mut cursors.0);
    trigger_messages(world, &mut cursors.1);
    trigger_messages(world, &mut cursors.2);
    trigger_messages(world, &mut cursors.3);
    trigger_messages(world, &mut cursors.4);
    trigger_messages(world, &mut cursors.5);
}

/// Triggers each unread `M` as an event. Has no per-message cost if `M` has no observer.
fn trigger_messages<M>(world: &mut World, cursor: &mut MessageCursor<M>)
where
    M: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    let messages = world.resource::<Messages<M>>();
    let observed = world
        .event_key::<M>()
        .and_then(|key| world.observers().try_get_observers(key));
    if observed.is_none() {
        return cursor.clear(messages);
    }
    for message in cursor.read(messages).cloned().collect::<Vec<_>>() {
        world.trigger(message);
    }
}
