//! Triggers: an event, conditions, targets and effects. Skill bonuses and gems are triggers too.

mod activation;
mod dispatch;
mod effects;
mod event;
mod firing;
mod selection;
mod slots;

pub use activation::{BonusKind, Cooldown, Filter, Preference, Proc, Selector, Stacking, Trigger};
pub(super) use dispatch::{dispatch_event, update_timers};
pub(super) use effects::{apply_effects, start_effects};
pub use event::{EffectFired, TriggerLimitReached};
pub(super) use event::{EventKind, Firing, TriggerEvent};
pub(super) use firing::{Roller, bind_variables, cast_status, try_activate};
pub(super) use slots::Origin;
pub use slots::{BonusRefused, BonusSlot, Bonuses};
