//! EliteMobs 10's rules: level curves, gear, both damage formulas, skill bonuses and XP.

mod bonuses;
mod curves;
mod enchantments;
mod gear;
mod mob;
mod mob_hit;
mod player_hit;
mod settings;
mod weapon;
mod xp;

pub use bonuses::{DefensiveBonuses, OffensiveBonuses, compute_cooldown, compute_proc_chance};
use curves::get_quality_multiplier;
pub use curves::{
    compute_blast_falloff, compute_gear_adjustment, compute_gear_reduction,
    compute_skill_adjustment, compute_staff_falloff, compute_weapon_adjustment,
};
pub use enchantments::{DamageKind, Enchantments};
pub use gear::{ArmorMaterial, ArmorPiece, Equipment, GearBonuses, GearScore};
pub(crate) use gear::{SHIELD_WEAR, compute_shield_wear_chance};
pub use mob::{DamageModifier, EliteMob, MobFamily};
pub use mob_hit::{MobHit, compute_mob_hit};
pub use player_hit::{Delivery, PlayerHit, compute_melee_charge, compute_player_hit};
pub use settings::{CombatMode, EliteRules, Potions};
pub use weapon::{EliteSkill, Weapon, WeaponFamily, WeaponMaterial};
pub use xp::{
    Kill, compute_boss_factor, compute_combat_level, compute_level_from_xp, compute_level_xp,
    compute_total_xp,
};

/// An Elite mob with less health than this is dead. Rounding each hit to two decimals can leave
/// that much after the hit that should kill.
pub const MOB_DEATH_THRESHOLD: f64 = 0.02;

/// A combatant other than an Elite mob with less health than this is dead.
pub const DEATH_THRESHOLD: f64 = 1e-6;
