//! The test app, and constructors that the combat tests share.

use std::time::Duration;

use bevy::ecs::{component::Mutable, schedule::SingleThreadedExecutor, system::RunSystemOnce};

use crate::prelude::*;

/// The hit roll succeeds, and every other roll fails.
pub const PLAIN: ForcedDice = ForcedDice::PLAIN;
pub const CRITICAL: ForcedDice = PLAIN.with(Die::Critical, true);
pub const EXCELLENT: ForcedDice = PLAIN.with(Die::Excellent, true);

/// An app with the combat plugin and a manually advanced clock.
#[derive(Deref, DerefMut)]
pub struct CombatTestApp(App);

impl CombatTestApp {
    pub fn new() -> Self {
        Self::with_rules(|_| {})
    }

    pub fn with_rules(change: impl FnOnce(&mut CombatRules)) -> Self {
        let mut app = App::new();
        app.init_resource::<Time>()
            .insert_resource(Timeline::seeded(0))
            .add_plugins(CombatPlugin::new(Update))
            .edit_schedule(Update, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        change(&mut app.world_mut().resource_mut());
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn spawn_monsters<const N: usize>(&mut self) -> [Entity; N] {
        [(); N].map(|()| self.spawn(create_monster()))
    }

    pub fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get_stats(&self) -> &Stats {
        self.world().resource()
    }

    pub fn get_stat(&self, entity: Entity, stat: Stat) -> f64 {
        self.get_stats().get_value(entity, stat)
    }

    pub fn get_counter(&self, name: &str) -> f64 {
        let counters = &self.world().resource::<Timeline>().counters;
        counters.get(&Symbol::from(name)).copied().unwrap_or(0.0)
    }

    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.world().get(entity).unwrap()
    }

    pub fn get_mut<T: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn get_health(&self, entity: Entity) -> f64 {
        self.get::<Health>(entity).current
    }

    pub fn send_message(&mut self, message: impl Message) {
        self.world_mut().write_message(message);
    }

    /// Removes and returns the messages written since the last call.
    pub fn drain_messages<M: Message>(&mut self) -> Vec<M> {
        self.world_mut()
            .resource_mut::<Messages<M>>()
            .drain()
            .collect()
    }

    pub fn run_tick(&mut self, seconds: f64) -> Vec<HitResolved> {
        let world = self.world_mut();
        world
            .resource_mut::<Time>()
            .advance_by(Duration::from_secs_f64(seconds));
        world.run_schedule(Update);
        self.drain_messages()
    }

    /// Runs ticks of 0.05 s for `seconds`, and returns their hits.
    pub fn advance_time(&mut self, seconds: f64) -> Vec<HitResolved> {
        (0..(seconds * 20.0).round() as u32)
            .flat_map(|_| self.run_tick(0.05))
            .collect()
    }

    /// Resolves `attacks` in one tick of zero duration.
    pub fn resolve_hits(&mut self, attacks: impl IntoIterator<Item = Attack>) -> Vec<HitResolved> {
        self.world_mut().write_message_batch(attacks);
        self.run_tick(0.0)
    }

    pub fn resolve_hit(&mut self, attack: Attack) -> HitResolved {
        self.resolve_hits([attack])
            .pop()
            .expect("expected a `HitResolved`, but `attack` was dropped")
    }

    pub fn resolve_damage(&mut self, attack: Attack) -> f64 {
        self.resolve_hit(attack).damage.total()
    }

    /// Resolves one attack between two new combatants.
    pub fn resolve_attack(
        &mut self,
        attacker: impl Bundle,
        target: impl Bundle,
        attack: impl FnOnce(Entity, Entity) -> Attack,
    ) -> HitResolved {
        let attack = attack(self.spawn(attacker), self.spawn(target));
        self.resolve_hit(attack)
    }

    /// Repeats an attack once a second, and counts the hits until its target dies.
    pub fn count_hits_to_kill(&mut self, attack: Attack) -> usize {
        let kills = |_: &usize| {
            self.run_tick(1.0);
            self.resolve_hit(attack.clone()).flags.killed
        };
        (1..200)
            .find(kills)
            .expect("expected the target to die within 199 hits")
    }

    pub fn capture_attack(&mut self, attack: Attack) -> Attack {
        let attacker = attack.attacker;
        let capture = move |mut capture: Capture| capture.launch(attacker).unwrap();
        attack.launched(self.world_mut().run_system_once(capture).unwrap())
    }

    /// Returns the attack speed and movement speed multipliers of `entity`.
    pub fn get_speed_multipliers(&mut self, entity: Entity) -> [f64; 2] {
        self.run_tick(0.0);
        let stats = self.world_mut().resource::<Stats>();
        [Stat::AttackSpeed, Stat::MoveSpeed].map(|stat| stats.get_value(entity, stat))
    }

    pub fn apply_status(&mut self, source: Entity, target: Entity, status: &Status) {
        let on_player = self.get::<Combatant>(target).player;
        let status = status.cast(source, &default(), 0.0, on_player);
        self.send_message(ApplyStatus { target, status });
        self.run_tick(0.0);
    }

    /// Applies a status that modifies `stat` by `amount` for 5 seconds.
    pub fn boost_stat(&mut self, target: Entity, stat: Stat, amount: f64) {
        self.apply_status(target, target, &create_status(stat, amount));
    }
}

/// Resolves one attack under the default rules, and returns its damage.
pub fn compute_damage(
    attacker: impl Bundle,
    target: impl Bundle,
    attack: impl FnOnce(Entity, Entity) -> Attack,
) -> f64 {
    CombatTestApp::new()
        .resolve_attack(attacker, target, attack)
        .damage
        .total()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "got {actual}, expected {expected}"
    );
}

/// Asserts equality within a relative tolerance of 1e-9.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert_near(actual, expected, 1e-9 * expected.abs().max(1.0));
}

pub fn create_player() -> impl Bundle {
    (Combatant::PLAYER, Health::new(1e6))
}

pub fn create_monster() -> impl Bundle {
    Health::new(1e6)
}

/// Creates an offense whose physical roll is always `damage`.
pub fn create_flat_offense(damage: f64) -> Offense {
    Offense::physical(damage, damage)
}

/// Creates an Elite player with the health of its Armor level.
pub fn create_armored_player(armor_skill: u32, gear_score: f64) -> impl Bundle {
    let health = Health::new(18.0 + 2.0 * f64::from(armor_skill));
    (
        Combatant::PLAYER,
        health,
        ArmorSkill(armor_skill),
        GearScore::new(gear_score),
    )
}

/// Creates a player whose weapon and weapon skills are at `level`.
pub fn create_armed_player(family: WeaponFamily, level: u32) -> impl Bundle {
    (
        create_player(),
        Weapon::elite(family, level),
        WeaponSkills::all(level),
    )
}

pub fn create_mob(level: u32) -> impl Bundle {
    create_custom_mob(level, default())
}

pub fn create_custom_mob(level: u32, mob: EliteMob) -> impl Bundle {
    (
        Health::new(mob.max_health(level, &default())),
        EliteLevel(level),
        mob,
    )
}

pub fn create_swing(attacker: Entity, target: Entity) -> Attack {
    Attack::curve(attacker, target, Delivery::Melee)
}

pub fn create_arrow(attacker: Entity, target: Entity) -> Attack {
    Attack::curve(attacker, target, Delivery::Projectile(3.0))
}

pub fn create_curve_attack(attack: CurveAttack) -> impl Fn(Entity, Entity) -> Attack {
    move |attacker, target| Attack::new(attacker, target, Formula::Curve(attack))
}

pub fn create_rolled_attack(dice: ForcedDice) -> impl Fn(Entity, Entity) -> Attack {
    move |attacker, target| Attack::rolled(attacker, target).forcing(dice)
}

pub fn create_status(stat: Stat, amount: f64) -> Status {
    Status {
        name: format!("{stat:?}").into(),
        boosts: [(stat, amount.into())].into(),
        ..default()
    }
}

/// Creates a passive bonus that requires no skill.
pub fn create_bonus(on: Trigger, effect: Effect) -> Bonus {
    Bonus {
        name: format!("{effect:?}"),
        on,
        effects: vec![effect],
        ..default()
    }
}

/// Creates a trigger that adds 1 to the counter `name`.
pub fn create_counter(on: Trigger, name: &str) -> Bonus {
    create_bonus(on, Effect::Count(name.into(), 1.0.into()))
}

pub fn create_traits(triggers: impl IntoIterator<Item = Bonus>) -> Traits {
    Traits {
        triggers: triggers.into_iter().collect(),
        ..default()
    }
}

/// Creates an item called `Ring` for the slot `finger`.
pub fn create_ring(modifier: Modifier) -> Gear {
    Gear::new("Ring", "finger").with_modifier(modifier)
}

pub fn parse_amount(formula: &str) -> Amount {
    formula.parse().unwrap()
}

pub fn activate_bonuses(bonuses: impl IntoIterator<Item = Bonus>) -> Bonuses {
    let mut active = Bonuses::default();
    for bonus in bonuses {
        active.activate(bonus, 100).unwrap();
    }
    active
}
