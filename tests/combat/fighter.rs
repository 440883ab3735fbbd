//! A combatant that has every component, built from a source of numeric inputs.

use crate::prelude::*;

#[derive(Debug)]
pub struct Fighter {
    mu: (
        Offense,
        Defense,
        MuLevel,
        Rates,
        Chances,
        Block,
        SoulBarrier,
        ShieldPiercing,
        DamageReflection,
        Resonance,
        Adjustments,
    ),
    pools: (Health, Mana, Ag, ShieldDamage, Absorption),
    effects: (Regeneration, Bonuses, Potions, RaisedShield),
    role: Role,
}

#[derive(Debug)]
enum Role {
    Player(
        Weapon,
        GearBonuses,
        Box<(ArmorSkill, GearScore, WeaponSkills, Experience)>,
    ),
    Mob(EliteLevel, EliteMob),
}

impl Fighter {
    /// The number of distinct combinations of role and boolean stats.
    pub const VARIANT_COUNT: u32 = 8;

    /// Creates a player for an even `variant`, and an Elite mob for an odd one. `n` maps a typical
    /// maximum to a value; the hash in `determinism.rs` depends on the order of its calls.
    pub fn new(variant: u32, mut n: impl FnMut(f64) -> f64) -> Self {
        let offense = Offense {
            physical: [n(100.0), n(300.0)],
            wizardry: [n(100.0), n(300.0)],
            curse: [n(100.0), n(300.0)],
            fenrir: n(100.0),
            wizardry_multiplier: n(2.0),
            curse_multiplier: n(2.0),
            critical_bonus: n(30.0),
            excellent_bonus: n(30.0),
            normal_hit_divisor: n(1.5),
            two_weapons: variant < 3,
            two_handed_increase: n(0.3),
            greater_damage: n(30.0),
            berserker: n(0.3),
            weakness: n(0.3),
            weapon_mastery: n(30.0),
            damage_multiplier: n(2.0),
            skill_multiplier: n(3.0),
            dinorant: variant > 5,
            final_bonus: n(30.0),
            pvp_bonus: n(30.0),
            combo_bonus: n(90.0),
        };
        let mu = (
            offense,
            Defense {
                pvm: n(90.0),
                pvp: n(90.0),
                multiplier: n(1.0),
                impenetrable: n(30.0),
                armor_decrease: n(0.3),
                damage_taken: n(2.0),
            },
            MuLevel {
                level: n(400.0) as u32,
                master: n(600.0) as u32,
            },
            Rates::new(300.0 + n(900.0), n(350.0)),
            Chances {
                critical: n(0.4),
                excellent: n(0.4),
                ignore_defense: n(0.2),
                double: n(0.2),
            },
            Block {
                full: n(0.1),
                parry: n(0.1),
                partial: n(0.3),
                shield_defense: n(3.0),
            },
            SoulBarrier {
                reduction: n(0.5),
                mana_cost: n(9.0),
            },
            ShieldPiercing {
                share_decrease: n(0.3),
                bypass_chance: n(0.2),
            },
            DamageReflection(n(0.3)),
            Resonance::new(n(3.0)),
            Adjustments {
                to_monsters: n(2.0),
                to_armored: n(2.0),
                to_players: n(2.0),
                from_players: n(2.0),
                ..default()
            },
        );
        let mut pool = |max| Pool {
            current: n(max),
            max: max + n(max),
        };
        let pools = (
            Health(pool(900.0)),
            Mana(pool(200.0)),
            Ag(pool(50.0)),
            ShieldDamage {
                pool: pool(2000.0),
                share_increase: n(0.1),
            },
            Absorption(n(200.0)),
        );
        let mut regeneration = Regeneration {
            mana_share: n(0.1),
            shield_share: n(0.1),
            ..default()
        };
        regeneration.next_pulse = n(3.0);

        let curse = Status {
            seconds: n(3.0).into(),
            every: n(1.0),
            max_stacks: 3,
            periodic: Some(Periodic::OfHit(n(0.1).into())),
            boosts: [
                (Stat::DamageTaken, n(0.2).into()),
                (Stat::MaxHealthShare, n(0.1).into()),
            ]
            .into(),
            ..default()
        };
        let kind = |kind, bonus| Bonus { kind, ..bonus };
        let stacking = BonusKind::Stacking(Stacking {
            seconds: n(3.0),
            lose_one: true,
            ..default()
        });
        let bonuses = activate_bonuses([
            kind(
                stacking,
                create_bonus(Trigger::Hit, Effect::Damage(n(0.1).into())),
            ),
            kind(
                BonusKind::Proc(Proc {
                    chance: n(0.3),
                    gap: n(1.0),
                    ..default()
                }),
                create_bonus(Trigger::Hit, Effect::Inflict(curse)),
            ),
            kind(
                BonusKind::Proc(default()),
                create_bonus(Trigger::Hurt, Effect::Return(n(1.0).into())),
            ),
            kind(
                BonusKind::Cooldown(Cooldown {
                    seconds: n(9.0),
                    fixed: false,
                }),
                create_bonus(Trigger::FatalHit, Effect::SurviveShare(n(0.5).into())),
            ),
            create_bonus(Trigger::Hit, Effect::Leech(n(0.1).into())),
            create_bonus(Trigger::Hit, Effect::AttackSpeed(n(0.5).into())),
            create_bonus(Trigger::Hurt, Effect::Reduce(n(0.4).into())),
        ]);
        let potions = Potions {
            strength: n(3.0) as u32,
            weakness: n(2.0) as u32,
            resistance: n(2.0) as u32,
        };
        let raised = RaisedShield {
            raised: variant.is_multiple_of(3),
            ..default()
        };

        let level = (25.0 + n(10.0)) as u32;
        let role = if variant.is_multiple_of(2) {
            let weapon = Weapon {
                speed: Some(n(2.0)),
                ..Weapon::elite(WeaponFamily::Axe, level)
            };
            let gear = GearBonuses {
                damage_levels: n(9.0) as u32,
                thorns_levels: n(4.0) as u32,
                critical_chance: n(0.5),
            };
            let mut experience = Experience::default();
            experience.perk = n(2.0);
            let skills = (
                ArmorSkill(level),
                GearScore::new(n(40.0)),
                WeaponSkills::all(level),
                experience,
            );
            Role::Player(weapon, gear, Box::new(skills))
        } else {
            let mob = EliteMob {
                health_multiplier: n(3.0),
                damage_multiplier: n(2.0),
                scaled: variant == 1,
                ..default()
            };
            Role::Mob(EliteLevel(level), mob)
        };
        Self {
            mu,
            pools,
            effects: (regeneration, bonuses, potions, raised),
            role,
        }
    }

    pub fn spawn(self, app: &mut CombatTestApp) -> Entity {
        let entity = app.spawn((self.mu, self.pools, self.effects, Statuses::default()));
        match self.role {
            Role::Player(weapon, gear, skills) => {
                app.insert(entity, (Combatant::PLAYER, weapon, gear, *skills))
            }
            Role::Mob(level, mob) => app.insert(entity, (level, mob)),
        }
        entity
    }
}
