//! Keyboard, mouse, gamepad and touch input, for the hero and for menus.
//!
//! In `PreUpdate`, input that the UI consumed is removed from Bevy's button state. leafwing
//! converts the rest to an `ActionState<Action>`, which is merged into [`Controls`] with the
//! buttons of the active gamepad. Touches on the [`TouchPad`] are added last.

mod action;
mod bindings;
mod controls;
mod filter;
#[cfg(target_arch = "wasm32")]
mod firefox;
mod gamepad;
mod navigation;
mod results_guard;
mod touch;
mod touch_pointer;

use bevy::prelude::*;
use leafwing_input_manager::prelude::*;

pub use action::{Action, Device};
pub use bindings::{Binding, BindingSlot, Bindings, Rebinding};
pub use controls::{Aim, Controls};
pub use touch::TouchPad;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        InputManagerPlugin::<Action>::default(),
        bindings::plugin,
        filter::plugin,
        gamepad::plugin,
        controls::plugin,
        navigation::plugin,
        results_guard::plugin,
        touch::plugin,
        touch_pointer::plugin,
    ));
    #[cfg(target_arch = "wasm32")]
    app.add_plugins(firefox::plugin);
}
