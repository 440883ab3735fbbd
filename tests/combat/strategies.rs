//! Proptest strategies for combatants and attacks, and a seeded test runner.

use std::fmt::Debug;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    strategy::Union,
    test_runner::{RngSeed, TestCaseResult, TestRunner},
};

use crate::{fighter::Fighter, prelude::*};

/// Runs `test` on `cases` inputs from a fixed seed, and panics with the shrunk input on failure.
#[track_caller]
pub fn check_property<S: Strategy>(
    cases: u32,
    strategy: S,
    test: impl Fn(S::Value) -> TestCaseResult,
) {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases,
        // A fight has about a thousand numeric inputs, which shrink one at a time.
        max_shrink_iters: 20_000,
        max_shrink_time: 20_000,
        ..default()
    };
    if let Err(error) = TestRunner::new(config).run(&strategy, test) {
        panic!("{error}");
    }
}

/// The distribution of the numeric inputs of a test case.
#[derive(Clone, Copy)]
pub enum Distribution {
    /// Uniform between 0 and the input's typical maximum.
    Typical,
    /// Typical, except that 15% of the values are non-finite, negative, tiny or huge.
    Extreme,
}

const EXTREME_VALUES: &[f64] = &[
    0.0,
    -1.0,
    -1e9,
    1e18,
    5e-324,
    f64::MAX,
    f64::MIN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

impl Distribution {
    /// Generates an input whose typical maximum is `max`. It shrinks to 0.
    pub fn generate_value(self, max: f64) -> BoxedStrategy<f64> {
        // An integer shrinks in far fewer steps than a float.
        let typical = (0..1000).prop_map(move |permille| max * f64::from(permille) / 1000.0);
        match self {
            Self::Typical => typical.boxed(),
            Self::Extreme => prop_oneof![85 => typical, 15 => select(EXTREME_VALUES)].boxed(),
        }
    }

    /// Generates results of `build`, whose argument maps a typical maximum to a generated value.
    /// `build` must request the same maximums on every call.
    pub fn generate_with_strategy<T: Debug>(
        self,
        build: impl Fn(&mut dyn FnMut(f64) -> f64) -> T,
    ) -> impl Strategy<Value = T> {
        let mut inputs = Vec::new();
        build(&mut |max| {
            inputs.push(self.generate_value(max));
            max
        });
        inputs.prop_map(move |values| {
            let mut values = values.into_iter();
            build(&mut |_| values.next().unwrap())
        })
    }

    pub fn generate_roster(self) -> impl Strategy<Value = Roster> {
        let variants = (0..Fighter::VARIANT_COUNT)
            .map(|variant| self.generate_with_strategy(move |value| Fighter::new(variant, value)));
        (any::<u64>(), vec(Union::new(variants), 2..=14))
            .prop_map(|(seed, fighters)| Roster { seed, fighters })
    }

    pub fn generate_attack(self) -> impl Strategy<Value = AttackInput> {
        let formula = prop_oneof![
            Just(Formula::Rolled(default())),
            self.generate_value(90.0).prop_map(Formula::Raw),
            self.generate_skill_attack().prop_map(Formula::Rolled),
            self.generate_curve_attack().prop_map(Formula::Curve),
        ];
        (any::<[Index; 2]>(), formula).prop_map(|(sides, formula)| AttackInput { sides, formula })
    }

    fn generate_skill_attack(self) -> impl Strategy<Value = RolledAttack> {
        use DamageType::*;
        let damage_type = select(&[Physical, Wizardry, Curse, Fenrir]);
        let values = [90.0, 2.0, 20.0].map(|max| self.generate_value(max));
        (damage_type, values, select(&[1, 0, 4]), any::<bool>()).prop_map(
            |(damage_type, [damage, multiplier, flat_bonus], hits, combo)| RolledAttack {
                skill: Some(MuSkill {
                    damage_type,
                    damage,
                    multiplier,
                    flat_bonus,
                }),
                hits,
                combo,
            },
        )
    }

    fn generate_curve_attack(self) -> impl Strategy<Value = CurveAttack> {
        let delivery = prop_oneof![
            Just(Delivery::Melee),
            Just(Delivery::Sweep),
            self.generate_value(3.0).prop_map(Delivery::Projectile),
            self.generate_value(3.0).prop_map(Delivery::Magic),
        ];
        let values = [2.0, 1.0].map(|max| self.generate_value(max));
        (delivery, values).prop_map(|(delivery, [multiplier, falloff])| CurveAttack {
            delivery,
            multiplier,
            falloff,
        })
    }
}

/// The combatants of a fight, and the seed of their dice.
#[derive(Debug)]
pub struct Roster {
    seed: u64,
    fighters: Vec<Fighter>,
}

impl Roster {
    pub fn spawn_fighters(self, app: &mut CombatTestApp) -> Vec<Entity> {
        app.insert_resource(Timeline::seeded(self.seed));
        let fighters = self.fighters.into_iter();
        fighters.map(|fighter| fighter.spawn(app)).collect()
    }
}

/// An attack whose attacker and target are indices into a [`Roster`] of any length.
#[derive(Debug)]
pub struct AttackInput {
    sides: [Index; 2],
    formula: Formula,
}

impl AttackInput {
    pub fn to_attack(&self, combatants: &[Entity]) -> Attack {
        let [attacker, target] = self.sides.map(|index| *index.get(combatants));
        Attack::new(attacker, target, self.formula)
    }
}
