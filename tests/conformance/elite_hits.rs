//! The cases of `elite.jsonl` that resolve a complete hit.

use bevy::prelude::default;
use bevy_fray::{combat::*, rules::elite::*};
use serde::Deserialize;

use super::{elite::Family, resolve_attack};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BossHit {
    boss_level: u32,
    armor_skill_level: u32,
    gear_score: f64,
    scaled: bool,
    extra_max_health: f64,
    explosion_distance: f64,
    explosion_radius: f64,
    resistance_level: u32,
    damage_multiplier: f64,
    special_multiplier: f64,
    config_multiplier: f64,
    blocking: bool,
}

impl BossHit {
    pub fn resolve_hit(&self) -> HitResolved {
        let mut rules = CombatRules::default();
        if self.scaled {
            rules.elite.scaled_damage_to_player = self.config_multiplier;
        } else {
            rules.elite.damage_to_player = self.config_multiplier;
        }
        let boss = (
            Health::new(1.0),
            EliteLevel(self.boss_level),
            EliteMob {
                damage_multiplier: self.damage_multiplier,
                scaled: self.scaled,
                ..default()
            },
        );
        let player = (
            Combatant::PLAYER,
            Health::new(rules.elite.player_health(self.armor_skill_level) + self.extra_max_health),
            ArmorSkill(self.armor_skill_level),
            GearScore::new(self.gear_score),
            Potions {
                resistance: self.resistance_level,
                ..default()
            },
            RaisedShield {
                raised: self.blocking,
                ..default()
            },
        );
        let formula = Formula::Curve(CurveAttack {
            multiplier: self.special_multiplier,
            falloff: compute_blast_falloff(self.explosion_distance, self.explosion_radius),
            ..default()
        });
        resolve_attack(rules, boss, player, |boss, player| {
            Attack::new(boss, player, formula)
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeaponHit {
    mob_level: u32,
    weapon_skill_level: u32,
    weapon_level: u32,
    #[serde(with = "Family")]
    weapon: WeaponFamily,
    attack: Swing,
    attack_speed: f64,
    ticks_since_last_hit: i32,
    launch_velocity: f64,
    strength_level: u32,
    weakness_level: u32,
    sharpness_power_levels: u8,
    smite_extra_levels: u8,
    arrow_multiplier: f64,
    scaled: bool,
    health_multiplier: f64,
    max_health_cap: f64,
    damage_modifier: f64,
    combat_multiplier: f64,
    crit: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Swing {
    Melee,
    Sweep,
    Projectile,
}

impl WeaponHit {
    pub fn resolve_hit(&self) -> HitResolved {
        let mut rules = CombatRules::default();
        rules.elite.max_health = self.max_health_cap;
        rules.elite.elite_enchantments = false;
        if self.scaled {
            rules.elite.scaled_damage_to_elite = self.combat_multiplier;
        } else {
            rules.elite.damage_to_elite = self.combat_multiplier;
        }

        let weapon = Weapon {
            speed: Some(self.attack_speed),
            enchantments: Enchantments {
                sharpness: self.sharpness_power_levels,
                smite: 5 + self.smite_extra_levels,
                ..default()
            },
            ..Weapon::elite(self.weapon, self.weapon_level)
        };
        // The hit lands at time 0, and Minecraft has 20 ticks a second.
        let mut charge = Charge::default();
        charge.last_hit =
            (self.ticks_since_last_hit >= 0).then(|| f64::from(-self.ticks_since_last_hit) / 20.0);
        let player = (
            Combatant::PLAYER,
            Health::new(20.0),
            WeaponSkills::all(self.weapon_skill_level),
            Equipment {
                main_hand: weapon,
                ..default()
            },
            Potions {
                strength: self.strength_level,
                weakness: self.weakness_level,
                ..default()
            },
            charge,
        );

        let mob = EliteMob {
            health_multiplier: self.health_multiplier,
            scaled: self.scaled,
            family: MobFamily::Undead,
            damage_modifiers: vec![DamageModifier {
                family: self.weapon,
                material: None,
                multiplier: self.damage_modifier,
            }],
            ..default()
        };
        let health = Health::new(mob.max_health(self.mob_level, &rules.elite));

        let (delivery, multiplier) = match self.attack {
            Swing::Melee => (Delivery::Melee, 1.0),
            Swing::Sweep => (Delivery::Sweep, 1.0),
            Swing::Projectile => (
                Delivery::Projectile(self.launch_velocity),
                self.arrow_multiplier,
            ),
        };
        let formula = Formula::Curve(CurveAttack {
            delivery,
            multiplier,
            ..default()
        });
        let dice = ForcedDice::PLAIN.with(Die::Critical, self.crit);
        resolve_attack(
            rules,
            player,
            (health, EliteLevel(self.mob_level), mob),
            |player, boss| Attack::new(player, boss, formula).forcing(dice),
        )
    }
}
