//! Staged, deterministic combat for Bevy, with the damage rules of MU Online and EliteMobs.
//!
//! # A first hit
//!
//! Add [`CombatPlugin`], give two entities [`Health`], and send an [`Attack`]. The answer is a
//! [`HitResolved`], and a [`Died`] if it kills. Read them as messages or with observers. An attack
//! that cannot be resolved is answered with an [`AttackDropped`](combat::AttackDropped).
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_fray::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins(CombatPlugin::new(Update))
//!     .add_observer(|hit: On<HitResolved>| println!("{} damage", hit.damage.total()));
//!
//! let world = app.world_mut();
//! let knight = world.spawn((Health::new(100.0), Offense::physical(30.0, 30.0))).id();
//! let goblin = world.spawn((Health::new(50.0), Defense::new(5.0))).id();
//! world.write_message(Attack::rolled(knight, goblin));
//!
//! app.update();
//! assert_eq!(app.world().get::<Health>(goblin).unwrap().current, 25.0);
//! ```
//!
//! # Three kinds of hit
//!
//! | Send | Damage | Attacker | Target |
//! |---|---|---|---|
//! | [`Attack::rolled`], [`Attack::skill`] | MU's roll minus defense | [`Offense`], [`Rates`], [`Chances`] | [`Defense`], [`Rates`], [`ShieldDamage`] |
//! | [`Attack::curve`] by a player | Elite's level curves | [`Weapon`], [`WeaponSkills`] | [`EliteLevel`], [`EliteMob`] |
//! | [`Attack::curve`] by a mob | Elite's level curves | [`EliteLevel`], [`EliteMob`] | [`ArmorSkill`], [`GearScore`] |
//! | [`Attack::raw`] | A fixed amount | Any entity | |
//!
//! There is no global mode, and a missing component is neutral. With only MU components the numbers
//! are MU's, with only Elite components they are Elite's, and a combatant may carry both.
//! [`CombatRules`] holds every setting.
//!
//! # The stages
//!
//! A tick's hits are rows of one reused buffer, [`Hits`]. They pass through the hit roll, the quality
//! dice, defense, the skill multiplier, blocks and SD, and the health cap. Each stage is a set of
//! [`CombatSystems`], so your own system can go between any two. [`Attack::traced`] records every
//! step, yours included.
//!
//! # Stats and triggers
//!
//! Components such as [`Offense`] hold base values. Items, statuses and [`Traits`] add
//! [`Modifier`]s and triggers, and the resource [`Stats`] has each final value with its parts.
//! `docs/plugin.md` has a walkthrough for each row but the last.
//!
//! | For | See |
//! |---|---|
//! | Items and set bonuses | [`Gear`], [`CombatCommands::equip`] |
//! | Buffs, marks and damage over time | [`Status`], [`CombatCommands::apply_status`] |
//! | Elements and resistances | [`Attack::with_element`], [`Modifier::resist`] |
//! | Resources such as rage | [`Pools`] |
//! | Procs, death saves and other triggers, as data | [`Bonus`] |
//! | A game's own stats, events, conditions and effects | [`CombatAppExt`] |
//!
//! # Beyond one hit
//!
//! | For | See |
//! |---|---|
//! | Teams, and which hits are PvP | [`Combatant`] |
//! | Projectiles that keep their shooter's stats | [`Capture`](combat::Capture) |
//! | Costs, cooldowns, attack speed and combos | [`Caster`](combat::Caster) |
//! | Healing and revival | [`Heal`], [`Revive`](combat::Revive) |
//! | XP and levels | [`Experience`](combat::Experience) |
//! | Many fights in one world | [`Fight`](combat::Fight) |
//! | Fixing the dice in a test | [`ForcedDice`](combat::ForcedDice) |
//! | The formulas without an ECS | [`rules`] |
//!
//! The plugin has no positions. Your game decides who is in reach; the plugin decides what the hit does.
//!
//! # Determinism
//!
//! The same seed and the same attacks in the same order give the same result on every platform. All
//! state is in components and in the [`Timeline`](combat::Timeline), and can be cloned, reflected and
//! serialized; [`Stats`] is derived from it. The seed is random unless the game inserts
//! [`Timeline::seeded`](combat::Timeline::seeded).
//!
//! # Features
//!
//! With `default-features = false` you get the plugin alone: no renderer, window, audio or egui.
//!
//! | Feature | Adds |
//! |---|---|
//! | `numbers` | Floating damage numbers, for any 2D or 3D camera |
//! | `levels` | RON levels and rule data, and whole fights without graphics |
//! | `balance` | The class matrix and its tuner |
//! | `cli` | The `fray` commands |
//! | `arena` (default) | The game |

#[cfg(doc)]
use prelude::*;

pub mod combat;
pub mod rules;
pub mod stats;

#[cfg(feature = "arena")]
pub mod arena;
#[cfg(feature = "balance")]
pub mod balance;
#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
pub mod cli;
#[cfg(feature = "levels")]
pub mod content;
#[cfg(feature = "levels")]
pub mod encounter;
#[cfg(feature = "numbers")]
pub mod numbers;

#[cfg(doctest)]
#[doc = include_str!("../docs/rules.md")]
struct RulesPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/plugin.md")]
struct PluginPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/stats-and-triggers.md")]
struct StatsAndTriggersPage;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// What most games need.
pub mod prelude {
    #[cfg(feature = "numbers")]
    pub use crate::numbers::{FloatingNumbersPlugin, NumberAnchor, NumberKind, ShowNumber};
    pub use crate::{
        combat::{
            ArmorSkill, Attack, Bonus, Chances, CombatAppExt, CombatCommands, CombatPlugin,
            CombatRules, CombatSystems, Combatant, Defense, Died, Effect, EliteLevel, EliteMob,
            Gear, GearScore, Heal, Health, HitResolved, Hits, Offense, Outcome, Periodic, Rates,
            Selector, ShieldDamage, Stats, Status, StatusChanged, Statuses, Traits, Trigger,
            Weapon, WeaponSkills,
        },
        rules::{
            elite::{Delivery, WeaponFamily},
            mu::MuSkill,
        },
        stats::{Condition, Modifier, Pools, ResourcePool, Stat},
    };
}
