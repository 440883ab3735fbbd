//! An endless fight whose inputs derive from `Dice`, so that its outcomes can be recorded or resumed.

use crate::{fighter::Fighter, loadout::Loadout, prelude::*};

fn pick_element<T: Copy>(dice: &mut Dice, options: &[T]) -> T {
    options[(dice.roll_uniform() * options.len() as f64) as usize]
}

pub struct RandomFightFixture {
    pub app: CombatTestApp,
    pub combatants: Vec<Entity>,
    pub dice: Dice,
}

impl RandomFightFixture {
    pub fn new(seed: u64) -> Self {
        Self::from_app(CombatTestApp::new(), seed)
    }

    pub fn from_app(mut app: CombatTestApp, seed: u64) -> Self {
        app.insert_resource(Timeline::seeded(seed));
        let mut dice = Dice::seeded(!seed);
        let combatants = (0..Fighter::VARIANT_COUNT)
            .map(|variant| Fighter::new(variant, |max| dice.roll_uniform() * max).spawn(&mut app))
            .collect();
        Self {
            app,
            combatants,
            dice,
        }
    }

    /// Gives each combatant a random [`Loadout`].
    pub fn with_loadouts(mut self) -> Self {
        for &entity in &self.combatants {
            let loadout = Loadout::new(|max| self.dice.roll_uniform() * max);
            self.app.insert(entity, loadout);
        }
        self
    }

    pub fn generate_attack(&mut self) -> Attack {
        use DamageType::*;
        let dice = &mut self.dice;
        let (attacker, target) = (
            pick_element(dice, &self.combatants),
            pick_element(dice, &self.combatants),
        );
        let (damage_type, hits) = (
            pick_element(dice, &[Physical, Wizardry, Curse, Fenrir]),
            pick_element(dice, &[0, 1, 4]),
        );
        let [damage, flat_bonus, multiplier, speed, falloff] =
            [90.0, 20.0, 2.0, 3.0, 1.0].map(|max| dice.roll_uniform() * max);
        let skill = Some(MuSkill {
            damage_type,
            damage,
            multiplier,
            flat_bonus,
        });
        let delivery = pick_element(
            dice,
            &[
                Delivery::Melee,
                Delivery::Sweep,
                Delivery::Projectile(speed),
                Delivery::Magic(speed),
            ],
        );
        let formula = pick_element(
            dice,
            &[
                Formula::Rolled(default()),
                Formula::Rolled(RolledAttack {
                    skill,
                    hits,
                    combo: true,
                }),
                Formula::Curve(CurveAttack {
                    delivery,
                    multiplier,
                    falloff,
                }),
                Formula::Raw(damage),
            ],
        );
        Attack::new(attacker, target, formula)
    }

    /// Runs one tick with four attacks and one revival.
    pub fn run_tick(&mut self) -> Vec<HitResolved> {
        for _ in 0..4 {
            let attack = self.generate_attack();
            self.app.send_message(attack);
        }
        let target = pick_element(&mut self.dice, &self.combatants);
        self.app.send_message(Revive {
            target,
            health_share: self.dice.roll_uniform() * 2.0,
        });
        self.app.run_tick(0.125)
    }

    /// Runs `ticks` ticks and formats each hit, with its target identified by index.
    pub fn record_outcomes(&mut self, ticks: usize) -> Vec<String> {
        let hits: Vec<_> = (0..ticks).flat_map(|_| self.run_tick()).collect();
        let format_hit = |hit: &HitResolved| {
            let index = self
                .combatants
                .iter()
                .position(|&entity| entity == hit.target)
                .unwrap();
            let Split {
                absorbed,
                shield,
                health,
            } = hit.damage;
            format!(
                "{index} {:?} {:?} {absorbed} {shield} {health}",
                hit.cause, hit.outcome
            )
        };
        hits.iter().map(format_hit).collect()
    }
}
