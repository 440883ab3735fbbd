//! The characters and attacks that all compared implementations share.

use bevy::prelude::*;
use bevy_fray::{combat::*, rules::mu::*};

/// Large enough that no benchmark run empties a pool.
pub const POOL_SIZE: f64 = 1e14;

pub const SKILL: MuSkill = MuSkill {
    damage_type: DamageType::Physical,
    damage: 120.0,
    multiplier: 0.0,
    flat_bonus: 0.0,
};

/// The read-only inputs of a hit. Every value is exact in `f32`, which bevy_gauge stores.
#[derive(Bundle, Clone)]
pub struct Stats {
    pub level: MuLevel,
    pub rates: Rates,
    pub chances: Chances,
    pub offense: Offense,
    pub piercing: ShieldPiercing,
    pub defense: Defense,
    pub barrier: SoulBarrier,
    pub block: Block,
}

impl Stats {
    pub fn new(index: usize) -> Self {
        let mut dice = Dice::seeded(index as u64);
        let mut up_to = |most: f64| (dice.roll_uniform() * most).floor();
        Self {
            level: MuLevel {
                level: 400,
                master: up_to(600.0) as u32,
            },
            rates: Rates::new(4000.0 + up_to(1000.0), 300.0 + up_to(300.0)),
            chances: Chances {
                critical: 0.25,
                excellent: 0.125,
                ignore_defense: 0.0625,
                double: 0.03125,
            },
            offense: Offense {
                critical_bonus: up_to(100.0),
                excellent_bonus: up_to(100.0),
                two_handed_increase: 0.125,
                greater_damage: up_to(200.0),
                weapon_mastery: 40.0,
                damage_multiplier: 1.375,
                skill_multiplier: 2.0,
                final_bonus: 25.0,
                pvp_bonus: 50.0,
                ..Offense::physical(900.0 + up_to(200.0), 1300.0 + up_to(200.0))
            },
            piercing: ShieldPiercing {
                share_decrease: 0.0625,
                bypass_chance: 0.03125,
            },
            defense: Defense {
                impenetrable: 50.0,
                armor_decrease: 0.1875,
                damage_taken: 0.625,
                ..Defense::new(400.0 + up_to(300.0))
            },
            barrier: SoulBarrier {
                reduction: 0.25,
                mana_cost: 20.0,
            },
            block: Block {
                full: 0.03125,
                parry: 0.03125,
                partial: 0.125,
                shield_defense: 30.0,
            },
        }
    }
}

/// The state that a hit mutates.
#[derive(Bundle)]
pub struct State {
    pub dice: Dice,
    pub health: Health,
    pub shield: ShieldDamage,
    pub mana: Mana,
}

impl State {
    pub fn new(index: usize) -> Self {
        Self {
            dice: Dice::seeded(!(index as u64)),
            health: Health::new(POOL_SIZE),
            shield: ShieldDamage::new(POOL_SIZE),
            mana: Mana(Pool::full(POOL_SIZE)),
        }
    }
}

/// Generates random pairs of distinct combatants, with a period that defeats branch prediction.
pub fn generate_pairs<T: Copy>(all: &[T]) -> impl Iterator<Item = (T, T)> + use<T> {
    let mut dice = Dice::seeded(7);
    let mut below = |count: usize| (dice.roll_uniform() * count as f64) as usize;
    let pair = |_| {
        let attacker = below(all.len());
        (
            all[attacker],
            all[(attacker + 1 + below(all.len() - 1)) % all.len()],
        )
    };
    let pairs: Vec<_> = (0..1 << 17).map(pair).collect();
    (0..).map(move |index: usize| pairs[index % (1 << 17)])
}
