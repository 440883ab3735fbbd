//! The cases of `mu.jsonl`.

use bevy::prelude::default;
use bevy_fray::{combat::*, rules::mu::*};
use serde::Deserialize;

pub fn check_case(line: &str) -> Result<(), String> {
    let case: Case = serde_json::from_str(line).map_err(|error| error.to_string())?;
    let id = format!("{} ({})", case.id, case.group);
    match (&case.kind, &case.dice, &case.expect) {
        (
            Kind::Damage,
            Some(dice),
            &Expected {
                total: Some(total),
                shield,
                mana_cost,
                hit_chance: None,
            },
        ) => {
            let hit = case.resolve_hit(dice.to_forced_dice());
            let actual = [hit.damage.shield, hit.damage.health, hit.mana_spent];
            let expected = [shield, total - shield, mana_cost];
            (actual == expected).then_some(()).ok_or_else(|| {
                let trace = hit.trace.unwrap_or_default();
                format!("{id}: SD, health and mana are {actual:?}, expected {expected:?}\n{trace}")
            })
        }
        (
            Kind::HitChance,
            None,
            &Expected {
                hit_chance: Some(expected),
                total: None,
                ..
            },
        ) => {
            let trace = case
                .resolve_hit(ForcedDice::PLAIN)
                .trace
                .unwrap_or_default();
            let actual = trace.step("Hit").map_or(f64::NAN, |step| step.operand);
            ((actual - expected).abs() <= 1e-6)
                .then_some(())
                .ok_or_else(|| format!("{id}: the chance is {actual}, expected {expected}"))
        }
        _ => Err(format!("{id}: `dice` and `expect` do not fit its `kind`")),
    }
}

impl Case {
    fn resolve_hit(&self, forced: ForcedDice) -> HitResolved {
        let mut rules = CombatRules::default();
        rules.mu.duel = self.context.duel;
        rules.mu.chaos_castle = self.context.chaos_castle;
        let formula = Formula::Rolled(RolledAttack {
            skill: self.skill.as_ref().map(Skill::to_rules),
            combo: self.context.combo,
            ..default()
        });
        super::resolve_attack(
            rules,
            (
                self.context.attacker.to_components(),
                self.attacker.to_components(),
            ),
            (
                self.context.defender.to_components(),
                self.defender.to_components(),
            ),
            |attacker, target| Attack::new(attacker, target, formula).forcing(forced),
        )
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    kind: Kind,
    #[serde(default)]
    group: String,
    #[serde(default)]
    attacker: Attacker,
    #[serde(default)]
    defender: Defender,
    skill: Option<Skill>,
    context: Context,
    dice: Option<DiceRolls>,
    expect: Expected,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Damage,
    HitChance,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    total: Option<f64>,
    shield: f64,
    mana_cost: f64,
    hit_chance: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Context {
    attacker: Role,
    defender: Role,
    #[serde(default)]
    duel: bool,
    #[serde(default)]
    chaos_castle: bool,
    #[serde(default)]
    combo: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Player,
    Monster,
}

impl Role {
    fn to_components(&self) -> (Combatant, Health) {
        let combatant = match self {
            Self::Player => Combatant::PLAYER,
            Self::Monster => Combatant::MONSTER,
        };
        (combatant, Health::new(1e12))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Skill {
    damage_type: SkillType,
    damage: f64,
    master_tree_bonus: f64,
    multiplier: f64,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SkillType {
    #[default]
    Physical,
    Wizardry,
    Curse,
    Fenrir,
}

impl Skill {
    fn to_rules(&self) -> MuSkill {
        MuSkill {
            damage_type: match self.damage_type {
                SkillType::Physical => DamageType::Physical,
                SkillType::Wizardry => DamageType::Wizardry,
                SkillType::Curse => DamageType::Curse,
                SkillType::Fenrir => DamageType::Fenrir,
            },
            damage: self.damage + self.master_tree_bonus,
            multiplier: self.multiplier,
            ..default()
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct DiceRolls {
    hit: bool,
    critical: bool,
    excellent: bool,
    ignore_defense: bool,
    double_damage: bool,
    shield_bypass: bool,
    roll_offset: u32,
}

impl DiceRolls {
    fn to_forced_dice(&self) -> ForcedDice {
        ForcedDice::PLAIN
            .with(Die::Hit, self.hit)
            .with(Die::Critical, self.critical)
            .with(Die::Excellent, self.excellent)
            .with(Die::IgnoreDefense, self.ignore_defense)
            .with(Die::Double, self.double_damage)
            .with(Die::ShieldBypass, self.shield_bypass)
            .with_roll(self.roll_offset)
    }
}

/// A field that is 1 when absent.
#[derive(Deserialize)]
struct Multiplier(f64);

impl Default for Multiplier {
    fn default() -> Self {
        Self(1.0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Attacker {
    total_level: f64,
    attack_rate_pvm: f64,
    attack_rate_pvp: f64,
    minimum_physical_base_damage: f64,
    maximum_physical_base_damage: f64,
    minimum_wizardry_base_damage: f64,
    maximum_wizardry_base_damage: f64,
    minimum_curse_base_damage: f64,
    maximum_curse_base_damage: f64,
    fenrir_base_damage: f64,
    wizardry_attack_damage_increase: Multiplier,
    curse_attack_damage_increase: Multiplier,
    critical_damage_bonus: f64,
    excellent_damage_bonus: f64,
    dual_wield: bool,
    two_handed: bool,
    dinorant: bool,
    two_handed_damage_increase: f64,
    greater_damage_bonus: f64,
    weapon_mastery_bonus: f64,
    berserker_increase: f64,
    weakness_decrease: f64,
    attack_damage_increase: Multiplier,
    skill_multiplier: Multiplier,
    final_damage_bonus: f64,
    pvp_damage_bonus: f64,
    combo_bonus: f64,
    shield_decrease_rate_increase: f64,
}

impl Attacker {
    fn to_components(&self) -> (MuLevel, Rates, Offense, ShieldPiercing) {
        let offense = Offense {
            physical: [
                self.minimum_physical_base_damage,
                self.maximum_physical_base_damage,
            ],
            wizardry: [
                self.minimum_wizardry_base_damage,
                self.maximum_wizardry_base_damage,
            ],
            curse: [
                self.minimum_curse_base_damage,
                self.maximum_curse_base_damage,
            ],
            fenrir: self.fenrir_base_damage,
            wizardry_multiplier: self.wizardry_attack_damage_increase.0,
            curse_multiplier: self.curse_attack_damage_increase.0,
            critical_bonus: self.critical_damage_bonus,
            excellent_bonus: self.excellent_damage_bonus,
            two_weapons: self.dual_wield,
            two_handed_increase: if self.two_handed {
                self.two_handed_damage_increase
            } else {
                0.0
            },
            greater_damage: self.greater_damage_bonus,
            berserker: self.berserker_increase,
            weakness: self.weakness_decrease,
            weapon_mastery: self.weapon_mastery_bonus,
            damage_multiplier: self.attack_damage_increase.0,
            skill_multiplier: self.skill_multiplier.0,
            dinorant: self.dinorant,
            final_bonus: self.final_damage_bonus,
            pvp_bonus: self.pvp_damage_bonus,
            combo_bonus: self.combo_bonus,
            ..default()
        };
        (
            MuLevel {
                level: self.total_level as u32,
                master: 0,
            },
            Rates {
                attack_pvm: self.attack_rate_pvm,
                attack_pvp: self.attack_rate_pvp,
                ..default()
            },
            offense,
            ShieldPiercing {
                share_decrease: self.shield_decrease_rate_increase,
                ..default()
            },
        )
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Defender {
    defense_rate_pvm: f64,
    defense_rate_pvp: f64,
    defense_pvm: f64,
    defense_pvp: f64,
    defense_decrement: Multiplier,
    damage_receive_decrement: Multiplier,
    impenetrable_defense: f64,
    armor_damage_decrease: f64,
    soul_barrier_reduction: f64,
    soul_barrier_mana_cost: f64,
    current_mana: f64,
    maximum_shield: f64,
    current_shield: f64,
    shield_rate_increase: f64,
}

impl Defender {
    fn to_components(&self) -> (Rates, Defense, SoulBarrier, Mana, ShieldDamage) {
        (
            Rates {
                defense_pvm: self.defense_rate_pvm,
                defense_pvp: self.defense_rate_pvp,
                ..default()
            },
            Defense {
                pvm: self.defense_pvm,
                pvp: self.defense_pvp,
                multiplier: self.defense_decrement.0,
                impenetrable: self.impenetrable_defense,
                armor_decrease: self.armor_damage_decrease,
                damage_taken: self.damage_receive_decrement.0,
            },
            SoulBarrier {
                reduction: self.soul_barrier_reduction,
                mana_cost: self.soul_barrier_mana_cost,
            },
            Mana(Pool::full(self.current_mana)),
            ShieldDamage {
                pool: Pool {
                    current: self.current_shield,
                    max: self.maximum_shield,
                },
                share_increase: self.shield_rate_increase,
            },
        )
    }
}
