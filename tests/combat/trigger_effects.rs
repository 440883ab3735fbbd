//! The selectors and effects of triggers.

use crate::prelude::*;

/// An owner, its ally and three enemies, at 90, 80, 70, 60 and 50 of 100 health.
struct PartyFixture {
    app: CombatTestApp,
    members: [Entity; 5],
}

impl PartyFixture {
    fn new() -> Self {
        let mut app = CombatTestApp::new();
        let members = [
            (1, 90.0, "hero"),
            (1, 80.0, "pet"),
            (2, 70.0, "boss"),
            (2, 60.0, "minion"),
            (2, 50.0, "minion"),
        ]
        .map(|(team, current, tag)| {
            app.spawn((
                Health(Pool {
                    current,
                    max: 100.0,
                }),
                Combatant::MONSTER.on_team(team),
                Traits {
                    tags: vec![tag.into()],
                    ..default()
                },
            ))
        });
        app.run_tick(0.0);
        Self { app, members }
    }

    /// Fires `trigger` on the owner with the boss as the opponent, and returns the health changes.
    fn fire_trigger(&mut self, trigger: Bonus) -> [f64; 5] {
        let Self { app, members } = self;
        let before = members.map(|member| app.get_health(member));
        let trigger = Bonus {
            on: Trigger::Custom("use".into()),
            ..trigger
        };
        app.edit(members[0])
            .equip(Gear::default().with_trigger(trigger))
            .send_custom_event("use", Some(members[2]));
        app.run_tick(0.0);
        core::array::from_fn(|index| app.get_health(members[index]) - before[index])
    }

    fn fire_effect(&mut self, effect: Effect, target: Option<Selector>) -> [f64; 5] {
        self.fire_trigger(Bonus {
            effects: vec![effect],
            target,
            ..default()
        })
    }
}

#[test]
fn selectors_pick_documented_combatants() {
    use Selector::*;
    let limit = |count, prefer| Filter {
        count: Some(count),
        prefer,
        tag: None,
    };
    let minions = Filter {
        tag: Some("minion".into()),
        ..default()
    };
    for (selector, expected) in [
        (None, [0, 0, 1, 0, 0]),
        (Some(Owner), [1, 0, 0, 0, 0]),
        (Some(Other), [0, 0, 1, 0, 0]),
        (Some(Source), [0; 5]),
        (Some(Allies(default())), [1, 1, 0, 0, 0]),
        (Some(Enemies(default())), [0, 0, 1, 1, 1]),
        (Some(Everyone(default())), [1; 5]),
        (Some(Everyone(minions)), [0, 0, 0, 1, 1]),
        (Some(Allies(limit(1, Preference::Weakest))), [0, 1, 0, 0, 0]),
        (
            Some(Enemies(limit(2, Preference::Healthiest))),
            [0, 0, 1, 1, 0],
        ),
        (Some(Enemies(limit(9, Preference::Random))), [0, 0, 1, 1, 1]),
    ] {
        let changes = PartyFixture::new().fire_effect(Effect::Deal(1.0.into()), selector);
        assert_eq!(
            changes,
            expected.map(|loss| -f64::from(loss)),
            "{selector:?}"
        );
    }
}

#[test]
fn random_selector_picks_distinct_enemies_and_reaches_each() {
    let mut fixture = PartyFixture::new();
    let selector = Selector::Enemies(Filter {
        count: Some(2),
        ..default()
    });
    let mut spared_counts = [0; 5];
    for _ in 0..30 {
        let changes = fixture.fire_effect(Effect::Deal(1.0.into()), Some(selector));
        assert_eq!(changes.iter().filter(|&&change| change == -1.0).count(), 2);
        spared_counts =
            core::array::from_fn(|index| spared_counts[index] + u32::from(changes[index] == 0.0));
    }
    assert_eq!(spared_counts[..2], [30; 2]);
    assert!(
        spared_counts[2..]
            .iter()
            .all(|count| (3..20).contains(count)),
        "{spared_counts:?}"
    );
}

#[test]
fn amounts_apply_per_target() {
    let enemies = Some(Selector::Enemies(default()));
    for (effect, selector, expected) in [
        (
            Effect::DealSplit(30.0.into()),
            enemies,
            [0.0, 0.0, -10.0, -10.0, -10.0],
        ),
        (
            Effect::Deal(parse_amount("target.health / 10")),
            enemies,
            [0.0, 0.0, -7.0, -6.0, -5.0],
        ),
        (
            Effect::Heal(0.0625.into()),
            None,
            [6.25, 0.0, 0.0, 0.0, 0.0],
        ),
        (
            Effect::Heal(0.125.into()),
            Some(Selector::Allies(default())),
            [10.0, 12.5, 0.0, 0.0, 0.0],
        ),
    ] {
        assert_eq!(PartyFixture::new().fire_effect(effect, selector), expected);
    }
}

#[test]
fn delayed_elemental_effect_outlives_its_item() {
    let mut fixture = PartyFixture::new();
    let [owner, _, boss, ..] = fixture.members;
    fixture
        .app
        .edit(boss)
        .equip(create_ring(Modifier::resist(FIRE, 0.5)));
    let trigger = Bonus {
        after: 1.0,
        element: Some(FIRE),
        effects: vec![Effect::Deal(20.0.into())],
        ..default()
    };
    assert_eq!(fixture.fire_trigger(trigger), [0.0; 5]);
    fixture.app.edit(owner).remove::<Equipped>();
    assert_eq!(fixture.app.advance_time(0.95), []);
    fixture.app.advance_time(0.1);
    assert_eq!(fixture.app.get_health(boss), 60.0);
}

#[test]
fn status_effects_apply_and_remove_statuses() {
    let mut fixture = PartyFixture::new();
    let hex = Status {
        name: "Hex".into(),
        tags: vec!["curse".into()],
        ..default()
    };
    let enemies = Some(Selector::Enemies(default()));
    for (effect, selector, expected) in [
        (Effect::Gain(hex.clone()), enemies, [1, 0, 0, 0, 0]),
        (Effect::Inflict(hex.clone()), None, [1, 0, 1, 0, 0]),
        (Effect::Inflict(hex), enemies, [1, 0, 1, 1, 1]),
        (Effect::Remove("Hex".into()), None, [0, 0, 1, 1, 1]),
        (Effect::Dispel("blessing".into()), enemies, [0, 0, 1, 1, 1]),
        (Effect::Dispel("curse".into()), enemies, [0; 5]),
    ] {
        fixture.fire_effect(effect, selector);
        let has_hex = |member| {
            fixture
                .app
                .world()
                .get::<Statuses>(member)
                .is_some_and(|statuses| statuses.contains("Hex"))
        };
        assert_eq!(fixture.members.map(has_hex).map(u8::from), expected);
    }
}

#[test]
fn game_effects_are_sent_once() {
    let mut fixture = PartyFixture::new();
    for effect in [
        Effect::Say("Hello".into()),
        Effect::Win,
        Effect::Lose,
        Effect::Knockback(2.0.into()),
        Effect::Area(default()),
        Effect::Shots(default()),
        Effect::Custom(default()),
    ] {
        fixture.fire_effect(effect.clone(), None);
        let fired = fixture.app.drain_messages::<EffectFired>();
        let actual: Vec<_> = fired
            .iter()
            .map(|fired| (fired.effect(), fired.owner, fired.opponent))
            .collect();
        assert_eq!(actual, [(&effect, fixture.members[0], fixture.members[2])]);
    }
}

#[test]
fn stacking_modifier_grows_per_hit_and_expires() {
    let mut app = CombatTestApp::new();
    let trigger = Bonus {
        kind: BonusKind::Stacking(Stacking {
            max: 2,
            ..default()
        }),
        ..create_bonus(
            Trigger::Hit,
            Effect::Modify(Modifier::add(Stat::PhysicalDamage, 10.0)),
        )
    };
    let hero = app.spawn((
        create_player(),
        create_flat_offense(100.0),
        create_traits([trigger]),
    ));
    let [enemy] = app.spawn_monsters();
    for (seconds, expected) in [
        (0.0, 100.0),
        (1.0, 110.0),
        (1.0, 120.0),
        (1.0, 120.0),
        (3.0, 100.0),
    ] {
        app.run_tick(seconds);
        assert_eq!(app.resolve_damage(Attack::rolled(hero, enemy)), expected);
    }
}
