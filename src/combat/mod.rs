//! [`CombatPlugin`]: a game sends [`Attack`]s and reads [`HitResolved`] and [`Died`].
//!
//! The tick's hits are stored in one reused buffer, [`Hits`]. Each stage is a system in a set of
//! [`CombatSystems`], so a game can insert its own system between any two.
//!
//! There is no global mode, and a missing component has no effect. MU components alone give MU's
//! results, Elite components alone give Elite's, and a combatant may have both.

mod attack;
mod bindings;
mod cache;
mod capture;
mod captured;
mod casting;
mod charge;
mod clock;
mod combatant;
mod commands;
mod components;
mod contributions;
mod definition;
mod dice;
mod experience;
mod extensions;
mod fight;
mod fnv;
mod gear;
mod healing;
mod hit;
mod observers;
mod outcome;
mod plugin;
mod pools;
mod raised_shield;
mod reflection;
mod refresh;
mod regeneration;
mod registry;
mod rollback;
mod runtime;
mod sets;
mod stages;
mod status;
mod tick;
mod timeline;
mod trigger;
mod watch;

pub use attack::{Attack, Cause, CurveAttack, DeliveryKind, Formula, RolledAttack, Situation};
pub use cache::{Circumstances, Stats};
pub use capture::Capture;
pub use captured::Captured;
pub use casting::{Cast, CastAttempt, CastRefused, Caster, ComboRole, ManaPotions, SkillCost};
pub use charge::Charge;
pub use combatant::{
    Absorption, Ag, Boss, Combatant, Dead, Health, HealthFloor, Immortal, Mana, ShieldDamage,
};
pub use commands::CombatCommands;
pub use components::{
    ArmorSkill, Block, Chances, DamageReflection, EliteLevel, MuLevel, RaisedShield, Rates,
    ShieldPiercing, WeaponSkills,
};
pub use contributions::Contributions;
pub use definition::{Area, Bonus, CustomEffect, Effect, Periodic, Shots, Status};
pub use dice::{Dice, Die, ForcedDice};
pub use experience::{Experience, LevelUp, XpGained};
pub use extensions::CombatAppExt;
pub use fight::{CombatRules, Fight, Fights, ManualClock};
pub(crate) use fnv::Fnv;
pub use gear::{Equipped, Gear, SetBonus, Traits};
pub use healing::{Heal, Healed, Revive, Revived};
pub use hit::{Hit, Hits, Side, TraceHits};
pub use outcome::{AttackDropped, Died, DropReason, HitFlags, HitResolved, Outcome, Split};
pub use plugin::CombatPlugin;
pub use refresh::StatCycleFound;
pub use regeneration::Regeneration;
pub use registry::{ExtensionKind, TriggerRegistry};
pub use rollback::{Deduplicated, RollbackFilter, RollbackFilterPlugin};
pub use sets::CombatSystems;
pub use stages::MuScale;
pub use status::{ActiveStatus, ApplyStatus, StatusChange, StatusChanged, Statuses};
pub use timeline::Timeline;
pub use trigger::{
    BonusKind, BonusRefused, BonusSlot, Bonuses, Cooldown, EffectFired, Filter, Preference, Proc,
    Selector, Stacking, Trigger, TriggerLimitReached,
};

pub use crate::{
    rules::{
        elite::{EliteMob, Equipment, GearBonuses, GearScore, Potions, Weapon},
        mu::{Adjustments, Defense, Offense, Resonance, SoulBarrier},
    },
    stats::{Condition, Pool, Stat},
};
