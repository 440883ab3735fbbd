//! Floating damage numbers for any 2D or 3D camera.
//!
//! Add [`FloatingNumbersPlugin`], and every hit and heal on an entity with a [`GlobalTransform`]
//! shows a number there, or at its [`NumberAnchor`]. Send [`ShowNumber`] for numbers of your own:
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_fray::numbers::{NumberKind, ShowNumber};
//!
//! fn drink_potion(mut numbers: MessageWriter<ShowNumber>) {
//!     numbers.write(ShowNumber::new(NumberKind::Heal, 25.0, Vec3::new(0.0, 2.0, 0.0)));
//! }
//! ```
//!
//! Numbers are entries of one bounded pool, [`FloatingNumbers`], not entities. They are drawn in
//! one call, after post-processing and under any UI, and they age with [`Time<Virtual>`].
//! [`NumberStyles`] and [`ElementStyles`] set their appearance, and [`NumberSettings`] their behaviour.

mod atlas;
mod element;
mod kind;
mod layout;
#[cfg(feature = "arena")]
mod legend;
mod mark;
mod motion;
mod obstacles;
mod outcomes;
mod pass_order;
mod pool;
mod render;
mod style;
mod text;
mod view;

use bevy::{camera::CameraUpdateSystems, prelude::*};

use crate::rules::Symbol;

pub use element::{Affinity, ElementStyles};
pub use kind::NumberKind;
#[cfg(feature = "arena")]
pub use legend::NumberLegend;
pub use mark::Mark;
pub use motion::Motion;
pub use obstacles::NumberObstacles;
pub use outcomes::NumberAnchor;
pub use pool::{FloatingNumber, FloatingNumbers};
pub use style::{NumberStyle, NumberStyles};
pub use text::format_amount;
pub use view::NumbersCamera;

/// Shows floating numbers. Add it after `DefaultPlugins`.
///
/// Without a renderer, as in tests, the plugin still updates [`FloatingNumbers`].
#[derive(Default)]
pub struct FloatingNumbersPlugin;

impl Plugin for FloatingNumbersPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<ShowNumber>()
            .add_message::<ShowElementalNumber>()
            .init_resource::<ElementStyles>()
            .init_resource::<NumberSettings>()
            .init_resource::<NumberStyles>()
            .configure_sets(
                PostUpdate,
                NumberSystems::Update
                    .after(TransformSystems::Propagate)
                    .after(CameraUpdateSystems),
            )
            .add_plugins((pool::plugin, layout::plugin))
            .add_plugins((atlas::plugin, outcomes::plugin, render::plugin));
        #[cfg(feature = "arena")]
        app.add_plugins(legend::plugin);
    }

    fn finish(&self, app: &mut App) {
        render::order_draw_pass(app);
    }
}

/// The system sets of [`FloatingNumbersPlugin`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberSystems {
    /// Reads [`ShowNumber`] and moves the numbers. In `PostUpdate`, after transforms and cameras.
    Update,
    /// Draws the numbers. In the render world's `Core2d` and `Core3d`, after the other
    /// post-processing passes and before the UI passes.
    Draw,
}

/// A request to show a floating number.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct ShowNumber {
    /// The kind, which selects the style.
    pub kind: NumberKind,
    /// The amount to show. A negative or non-finite amount drops the request.
    pub amount: f64,
    /// The start position, in world space.
    pub position: Vec3,
    /// A colour that overrides the style's colour.
    pub color: Option<Color>,
}

impl ShowNumber {
    /// Creates a request for `amount` at the world `position`, in the colour of `kind`.
    pub fn new(kind: NumberKind, amount: f64, position: Vec3) -> Self {
        Self {
            kind,
            amount,
            position,
            color: None,
        }
    }

    /// Converts the request to one for damage of `element`, such as `"fire"`.
    pub fn with_element(
        self,
        element: impl Into<Symbol>,
        affinity: Affinity,
    ) -> ShowElementalNumber {
        ShowElementalNumber {
            number: self,
            element: element.into(),
            affinity,
        }
    }
}

/// A request to show a floating number with the colour and words of [`ElementStyles`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct ShowElementalNumber {
    /// The number. Its `color` overrides the element's colour.
    pub number: ShowNumber,
    /// The element of the damage.
    pub element: Symbol,
    /// The target's affinity for the element.
    pub affinity: Affinity,
}

/// The global settings of floating numbers. A change applies from the next frame.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
pub struct NumberSettings {
    /// Whether the combat plugin's hits and heals are shown automatically.
    pub automatic: bool,
    /// A factor for every size and distance, in addition to the display's scale factor.
    pub scale: f32,
    /// The lifetime of a number, in seconds of virtual time.
    pub lifetime: f32,
    /// The maximum count of live numbers; the oldest are evicted first. Zero disables numbers.
    pub capacity: usize,
    /// Whether a new number in a dense cluster is added to a nearby number of the same kind and
    /// element.
    pub merge: bool,
    /// Whether numbers only rise, without the [`Motion`] of their style.
    pub reduced_motion: bool,
}

impl Default for NumberSettings {
    fn default() -> Self {
        Self {
            automatic: true,
            scale: 1.0,
            lifetime: 1.1,
            capacity: 2048,
            merge: true,
            reduced_motion: false,
        }
    }
}
