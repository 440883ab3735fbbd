//! The baseline: the plugin's hit as one function over the same rules, called in a loop.

use std::borrow::Borrow;

use bevy_fray::{
    combat::*,
    rules::{Damage, mu::*},
};

use super::{
    Tick,
    fighter::{SKILL, State, Stats, generate_pairs},
};

/// The storage of a character's stats. Each stat is read only when the hit needs it.
pub trait StatSource {
    fn get_attack_rate(&self) -> f64;
    fn get_defense_rate(&self) -> f64;
    fn get_level(&self) -> u32;
    fn get_chances(&self) -> Chances;
    fn get_offense(&self) -> impl Borrow<Offense>;
    fn get_defense(&self) -> impl Borrow<Defense>;
    fn get_barrier(&self) -> SoulBarrier;
    fn get_block(&self) -> Block;
    fn get_piercing(&self) -> ShieldPiercing;
}

/// Resolves one hit of `skill` between two players.
#[inline]
pub fn resolve_hit(
    (attacker, mut dice): (&impl StatSource, Dice),
    (target, health, shield, mana): (&impl StatSource, &mut Health, &mut ShieldDamage, &mut Mana),
    skill: &MuSkill,
    rules: &MuRules,
) -> Split {
    if !dice.roll_chance(compute_hit_chance(
        attacker.get_attack_rate(),
        target.get_defense_rate(),
    )) {
        return Split::default();
    }
    let chances = attacker.get_chances();
    let quality = Quality {
        critical: dice.roll_chance(chances.critical),
        excellent: dice.roll_chance(chances.excellent),
        ignore_defense: dice.roll_chance(chances.ignore_defense),
        double: dice.roll_chance(chances.double),
    };

    let mut damage = Damage::new(false);
    let (offense, defense) = (attacker.get_offense(), target.get_defense());
    let inputs = Strike {
        offense: offense.borrow(),
        level: attacker.get_level(),
        defense: defense.borrow(),
        skill: Some(skill),
        quality,
        pvp: Some(rules.pvp_defense),
        overrate: false,
    };
    compute_strike(&mut damage, &inputs, |width| {
        truncate(dice.roll_uniform() * width)
    });

    let (barrier, cost) = target
        .get_barrier()
        .compute_absorption(mana.current)
        .unwrap_or_default();
    mana.current -= cost;
    let terms = FinalTerms {
        offense: offense.borrow(),
        skill: Some(skill),
        barrier,
        pvp: Some(rules),
        classic: shield.max == 0.0,
        combo: false,
        double: quality.double,
        whole: true,
    };
    apply_final_terms(&mut damage, &terms);
    damage.clamp_min("Minimum of 1", 1.0);

    let block = target.get_block();
    if dice.roll_chance(block.full) || dice.roll_chance(block.parry) {
        return Split::default();
    }
    if dice.roll_chance(block.partial) {
        apply_partial_block(&mut damage, block.shield_defense);
    }
    let (total, piercing) = (damage.value(), attacker.get_piercing());
    let mut split = Split::default();
    if !dice.roll_chance(piercing.bypass_chance) {
        let (decrease, increase) = (piercing.share_decrease, shield.share_increase);
        split.shield = compute_shield_damage(total, shield.current, decrease, increase, true);
    }
    split.health = total - split.shield;
    shield.current -= split.shield;
    health.current -= split.health;
    split
}

impl StatSource for Stats {
    fn get_attack_rate(&self) -> f64 {
        self.rates.attack_pvp
    }
    fn get_defense_rate(&self) -> f64 {
        self.rates.defense_pvp
    }
    fn get_level(&self) -> u32 {
        self.level.get_total()
    }
    fn get_chances(&self) -> Chances {
        self.chances
    }
    fn get_offense(&self) -> impl Borrow<Offense> {
        &self.offense
    }
    fn get_defense(&self) -> impl Borrow<Defense> {
        &self.defense
    }
    fn get_barrier(&self) -> SoulBarrier {
        self.barrier
    }
    fn get_block(&self) -> Block {
        self.block
    }
    fn get_piercing(&self) -> ShieldPiercing {
        self.piercing
    }
}

/// Builds the workload without an ECS: vectors of stats, state, requests and outcomes.
pub fn build_plain_loop(combatants: usize, hits: usize) -> Tick {
    let indices: Vec<_> = (0..combatants).collect();
    let stats: Vec<_> = (0..combatants).map(Stats::new).collect();
    let mut states: Vec<_> = (0..combatants).map(State::new).collect();
    let (mut pairs, rules) = (generate_pairs(&indices), MuRules::default());
    let (mut requests, mut outcomes) = (Vec::new(), Vec::new());
    Box::new(move || {
        requests.extend(
            pairs
                .by_ref()
                .take(hits)
                .map(|(attacker, target)| (attacker, target, SKILL)),
        );
        outcomes.extend(requests.drain(..).map(|(attacker, target, skill)| {
            let attacker = (&stats[attacker], states[attacker].dice.split());
            let State {
                health,
                shield,
                mana,
                ..
            } = &mut states[target];
            resolve_hit(
                attacker,
                (&stats[target], health, shield, mana),
                &skill,
                &rules,
            )
        }));
        outcomes.drain(..).collect()
    })
}
