//! The cases of `elite.jsonl`.

use bevy::prelude::default;
use bevy_fray::{
    combat::*,
    rules::{Damage, elite::*},
};
use serde::Deserialize;
use serde_json::{Number, Value, json};

use super::{
    elite_hits::{BossHit, WeaponHit},
    resolve_attack,
};

pub fn check_case(line: &str) -> Result<(), String> {
    let Case {
        id,
        function,
        input,
        expect,
    } = serde_json::from_str(line).map_err(|error| error.to_string())?;
    let call: Call = serde_json::from_value(json!({ function: input }))
        .map_err(|error| format!("{id}: {error}"))?;
    let expected = expect.as_f64().unwrap_or(f64::NAN);
    let (passes, actual) = match call.evaluate_call() {
        CallResult::Integer(actual) => {
            let passes = expect
                .as_u64()
                .map_or(expected == actual as f64, |expected| expected == actual);
            (passes, actual.to_string())
        }
        CallResult::Float(actual) => (
            (actual - expected).abs() <= 1e-9 * expected.abs().max(1.0),
            actual.to_string(),
        ),
    };
    passes
        .then_some(())
        .ok_or_else(|| format!("{id}: got {actual}, expected {expect}"))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    #[serde(rename = "fn")]
    function: String,
    #[serde(rename = "in")]
    input: Value,
    expect: Number,
}

enum CallResult {
    Integer(u64),
    Float(f64),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Call {
    BossHealth(MobHealth),
    LegacyHealth(MobHealth),
    BaseDamage {
        level: u32,
        max_health_cap: f64,
    },
    SkillAdjustment {
        attacker_level: u32,
        defender_level: u32,
    },
    GearScore(Gear),
    GearReduction {
        gear_score: f64,
        mob_level: u32,
    },
    GearAdjustment {
        gear_score: f64,
        mob_level: u32,
    },
    WeaponAdjustment {
        weapon_level: u32,
        mob_level: u32,
    },
    AttackSpeedFactor {
        #[serde(with = "Family")]
        weapon: WeaponFamily,
        attack_speed: f64,
    },
    OutgoingPotionMultiplier {
        strength_level: u32,
        weakness_level: u32,
    },
    ResistanceMultiplier {
        resistance_level: u32,
    },
    PlayerMaxHealth {
        armor_skill_level: u32,
    },
    XpToNextLevel {
        level: u32,
    },
    TotalXpForLevel {
        level: u32,
    },
    LevelFromTotalXp {
        total_xp: u64,
    },
    OffensiveBonusMultiplier {
        multipliers: Vec<f64>,
    },
    DamageAfterDefensiveBonuses {
        incoming_damage: f64,
        reductions: Vec<f64>,
    },
    BossToPlayerDamage(BossHit),
    PlayerToBossDamage(WeaponHit),
}

impl Call {
    fn evaluate_call(self) -> CallResult {
        use CallResult::{Float, Integer};
        let rules = EliteRules::default();
        match self {
            Self::BossHealth(mob) => Float(mob.compute_health(false)),
            Self::LegacyHealth(mob) => Float(mob.compute_health(true)),
            Self::BaseDamage {
                level,
                max_health_cap: max_health,
            } => Float(EliteMob::ORDINARY.compute_base_damage(
                level,
                &EliteRules {
                    max_health,
                    ..rules
                },
            )),
            Self::SkillAdjustment {
                attacker_level,
                defender_level,
            } => Float(compute_skill_adjustment(attacker_level, defender_level)),
            Self::GearScore(gear) => Float(gear.compute_score()),
            Self::GearReduction {
                gear_score,
                mob_level,
            } => Float(compute_gear_reduction(gear_score, mob_level)),
            Self::GearAdjustment {
                gear_score,
                mob_level,
            } => Float(compute_gear_adjustment(gear_score, mob_level)),
            Self::WeaponAdjustment {
                weapon_level,
                mob_level,
            } => Float(compute_weapon_adjustment(weapon_level, mob_level)),
            Self::AttackSpeedFactor {
                weapon,
                attack_speed,
            } => Float(weapon.compute_speed_factor(attack_speed)),
            Self::OutgoingPotionMultiplier {
                strength_level: strength,
                weakness_level: weakness,
            } => Float(rules.compute_potion_multiplier(&Potions {
                strength,
                weakness,
                ..default()
            })),
            Self::ResistanceMultiplier {
                resistance_level: resistance,
            } => Float(rules.compute_resistance_multiplier(&Potions {
                resistance,
                ..default()
            })),
            Self::PlayerMaxHealth { armor_skill_level } => {
                Float(rules.player_health(armor_skill_level))
            }
            Self::XpToNextLevel { level } => Integer(compute_level_xp(level)),
            Self::TotalXpForLevel { level } => Integer(compute_total_xp(level)),
            Self::LevelFromTotalXp { total_xp } => Integer(compute_level_from_xp(total_xp).into()),
            Self::OffensiveBonusMultiplier { multipliers } => {
                Float(compute_offensive_multiplier(&multipliers))
            }
            Self::DamageAfterDefensiveBonuses {
                incoming_damage,
                reductions,
            } => Float(compute_reduced_damage(incoming_damage, &reductions)),
            Self::BossToPlayerDamage(hit) => Float(hit.resolve_hit().damage.total()),
            Self::PlayerToBossDamage(hit) => Float(hit.resolve_hit().damage.total()),
        }
    }
}

fn compute_offensive_multiplier(multipliers: &[f64]) -> f64 {
    let mut sum = OffensiveBonuses::default();
    for multiplier in multipliers {
        sum.add_bonus(&mut Damage::default(), "Bonus", multiplier - 1.0);
    }
    sum.to_multiplier()
}

fn compute_reduced_damage(incoming: f64, reductions: &[f64]) -> f64 {
    let mut bonuses = Bonuses::default();
    for (index, &share) in reductions.iter().enumerate() {
        let bonus = Bonus {
            name: format!("Bonus {index}"),
            on: Trigger::Hurt,
            effects: vec![Effect::Reduce(share.into())],
            ..default()
        };
        bonuses.activate(bonus, 1).expect("it needs no skill");
    }
    let attack = |mob, player| Attack::raw(mob, player, incoming);
    let player = (Health::new(1e12), bonuses);
    resolve_attack(default(), Health::new(1.0), player, attack)
        .damage
        .total()
}

#[derive(Deserialize)]
#[serde(remote = "WeaponFamily", rename_all = "snake_case")]
pub enum Family {
    Sword,
    Axe,
    Hoe,
    Mace,
    Spear,
    Trident,
    Bow,
    Crossbow,
    Fist,
    Staff,
    Wand,
}

#[derive(Deserialize)]
#[serde(remote = "DamageKind", rename_all = "snake_case")]
enum Kind {
    Melee,
    Projectile,
    Explosion,
    Fire,
    Other,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MobHealth {
    level: u32,
    health_multiplier: f64,
    max_health_cap: f64,
}

impl MobHealth {
    fn compute_health(&self, legacy: bool) -> f64 {
        let mob = EliteMob {
            health_multiplier: self.health_multiplier,
            natural: legacy,
            ..default()
        };
        let rules = EliteRules {
            max_health: self.max_health_cap,
            recommended_health_scaling: !legacy,
            ..default()
        };
        mob.max_health(self.level, &rules)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Gear {
    #[serde(with = "Kind")]
    damage_type: DamageKind,
    armor: [Piece; 4],
    elite_levels: [u32; 4],
    protection: [u8; 6],
    projectile_protection: [u8; 6],
    blast_protection: [u8; 6],
    fire_protection: [u8; 6],
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Piece {
    None,
    Leather,
    Golden,
    Chainmail,
    Iron,
    Turtle,
    Diamond,
    Netherite,
    Elite,
}

impl Gear {
    fn compute_score(&self) -> f64 {
        let enchantments = |slot: usize| Enchantments {
            protection: self.protection[slot],
            projectile_protection: self.projectile_protection[slot],
            blast_protection: self.blast_protection[slot],
            fire_protection: self.fire_protection[slot],
            ..default()
        };
        let piece = |slot: usize| {
            let (material, level) = match self.armor[slot] {
                Piece::None => return None,
                Piece::Leather => (ArmorMaterial::Leather, None),
                Piece::Golden => (ArmorMaterial::Gold, None),
                Piece::Chainmail => (ArmorMaterial::Chainmail, None),
                Piece::Iron => (ArmorMaterial::Iron, None),
                Piece::Turtle => (ArmorMaterial::Turtle, None),
                Piece::Diamond => (ArmorMaterial::Diamond, None),
                Piece::Netherite => (ArmorMaterial::Netherite, None),
                Piece::Elite => (ArmorMaterial::Leather, Some(self.elite_levels[slot])),
            };
            Some(ArmorPiece {
                material,
                level,
                enchantments: enchantments(slot),
            })
        };
        let equipment = Equipment {
            armor: [0, 1, 2, 3].map(piece),
            main_hand: Weapon {
                enchantments: enchantments(4),
                ..default()
            },
            off_hand: enchantments(5),
        };
        equipment.compute_gear_score().get(self.damage_type)
    }
}
