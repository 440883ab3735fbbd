//! Compares each bonus of `assets/rules/bonuses.ron`, at skill level 80, with EliteMobs' values.

use bevy_fray::content::rule_data;

use crate::{bonus_fixture::BonusFixture, prelude::*};

const PROC: ForcedDice = PLAIN.with(Die::Proc, true);

#[test]
fn unlock_levels_match_published_table() {
    let all = rule_data().names("bonuses").into_iter();
    let all: Vec<Bonus> = all
        .map(|key| rule_data().entry("bonuses", key).unwrap())
        .collect();
    let unlocks = EliteSkill::ALL.map(|skill| {
        let of_skill = all.iter().filter(|bonus| bonus.skill == Some(skill));
        let mut levels: Vec<_> = of_skill.map(|bonus| bonus.unlock).collect();
        levels.sort();
        levels
    });
    let published: [&[u32]; 11] = [
        &[10, 25, 25, 25, 50],
        &[10, 10, 25, 50, 75],
        &[25, 25, 25, 50, 75],
        &[10, 25, 50, 75],
        &[10, 25, 50, 75, 75],
        &[10, 25, 25, 25, 75],
        &[10, 10, 25, 25, 75],
        &[10, 25, 50, 75, 75],
        &[10, 10, 25, 50, 75],
        &[10, 25, 25, 50, 75],
        &[10, 10, 10, 50, 75],
    ];
    assert_eq!(unlocks, published);
}

#[test]
fn passive_bonuses_match_published_values() {
    for (key, percent) in [
        ("timber", 26.0),
        ("heavy_bolts", 26.0),
        ("poseidons_favor", 26.0),
        ("harvester", 18.0),
        ("polearm_mastery", 26.0),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        assert_eq!(fixture.hit_enemy(PLAIN), percent, "{key}");
        assert_eq!(
            fixture.app.drain_messages::<EffectFired>().len(),
            usize::from(key == "heavy_bolts")
        );
    }
    assert_eq!(
        BonusFixture::from_key("battle_hardened").hit_hero(PLAIN),
        -20.0
    );
    for (key, [attack, movement]) in [
        ("swift_strikes", [1.0, 1.13]),
        ("polearm_mastery", [1.8, 1.0]),
    ] {
        let BonusFixture { mut app, hero, .. } = BonusFixture::from_key(key);
        assert_close(app.get_speed_multipliers(hero)[0], attack);
        assert_close(app.get_speed_multipliers(hero)[1], movement);
    }
}

#[test]
fn target_health_bonuses_fire_at_threshold() {
    for (key, not_at, at, percent) in [
        ("finishing_flourish", 0.3, 0.299, 130.0),
        ("executioner", 0.4, 0.399, 104.0),
        ("reapers_harvest", 0.25, 0.249, 130.0),
        ("immolate", 0.3, 0.299, 93.0),
        ("first_strike", 0.999, 1.0, 163.0),
        ("hammer_of_wrath", 0.301, 0.3, 600.0),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        let changes = [not_at, at].map(|share| {
            fixture.set_enemy_health(share);
            fixture.hit_enemy(PLAIN)
        });
        assert_eq!(changes, [0.0, percent], "{key}");
    }
}

#[test]
fn situation_bonuses_fire_at_threshold() {
    let cases: [(_, fn(&mut Situation, f32), _, _, _); 6] = [
        (
            "iron_stance",
            |at, value| at.target_still_for = value,
            0.9,
            1.0,
            -40.0,
        ),
        (
            "battlemages_guard",
            |at, value| at.distance = value,
            4.1,
            4.0,
            -18.0,
        ),
        ("overdraw", |at, value| at.drawn_for = value, 1.4, 1.5, 34.0),
        (
            "steady_aim",
            |at, value| at.attacker_still_for = value,
            1.4,
            1.5,
            49.0,
        ),
        (
            "depth_charge",
            |at, value| at.target_in_water = value > 0.0,
            0.0,
            1.0,
            50.0,
        ),
        (
            "duelists_focus",
            |at, value| at.nearest_other_enemy = Some(value),
            12.0,
            12.1,
            49.0,
        ),
    ];
    for (key, set, not_at, at, percent) in cases {
        let mut fixture = BonusFixture::from_key(key);
        let changes = [not_at, at].map(|value| {
            set(&mut fixture.situation, value);
            fixture.hit_enemy(PLAIN) + fixture.hit_hero(PLAIN)
        });
        assert_eq!(changes, [0.0, percent], "{key}");
    }
}

#[test]
fn proc_chances_match_published_values() {
    for (key, chance) in [
        ("evasion", 0.2),
        ("expose_weakness", 0.36),
        ("devastating_blow", 0.24),
        ("wound", 0.28),
        ("hunters_mark", 0.41),
        ("multishot", 0.36),
        ("explosive_tip", 0.31),
        ("impale", 0.36),
        ("death_mark", 0.41),
        ("crushing_blow", 0.28),
        ("judgment", 0.36),
        ("impaling_strike", 0.31),
        ("smolder", 0.31),
        ("hex_brand", 0.31),
        ("unravel", 0.26),
    ] {
        let BonusFixture { mut app, hero, .. } = BonusFixture::from_key(key);
        let name = app
            .get::<Bonuses>(hero)
            .iter()
            .next()
            .unwrap()
            .bonus
            .name
            .clone();
        let trace = app
            .resolve_hit(create_rolled_attack(PLAIN)(hero, hero).traced())
            .trace
            .unwrap();
        assert_close(trace.step(&name).unwrap().operand, chance);
    }
}

#[test]
fn procs_modify_damage_and_respect_minimum_interval() {
    for (key, first, second) in [
        ("devastating_blow", 130.0, 0.0),
        ("impale", 125.0, 125.0),
        ("crushing_blow", 98.0, 98.0),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        assert_eq!(
            [PLAIN, PROC, PROC].map(|dice| fixture.hit_enemy(dice)),
            [0.0, first, second],
            "{key}"
        );
        fixture.app.advance_time(1.5);
        assert_eq!(fixture.hit_enemy(PROC), first, "{key}");
    }
    assert_eq!(BonusFixture::from_key("evasion").hit_hero(PROC), -100.0);
}

#[test]
fn marks_increase_damage_until_expiry() {
    for (key, percent, seconds, for_everyone) in [
        ("expose_weakness", 26.0, 5.0, true),
        ("hunters_mark", 27.0, 10.0, false),
        ("death_mark", 27.0, 15.0, false),
        ("judgment", 30.0, 10.0, false),
        ("hex_brand", 27.0, 6.0, false),
        ("unravel", 18.0, 5.0, true),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        let friend = fixture
            .app
            .spawn((create_player(), create_flat_offense(1e4)));
        assert_eq!(fixture.hit_enemy(PROC), 0.0);
        fixture.app.run_tick(seconds - 0.05);
        assert_eq!(fixture.hit_enemy(PLAIN), percent, "{key}");
        assert_eq!(
            fixture.measure_percent_change(friend, fixture.enemy, PLAIN) == percent,
            for_everyone,
            "{key}"
        );
        fixture.app.run_tick(0.05);
        assert_eq!(fixture.hit_enemy(PLAIN), 0.0, "{key}");
    }
}

#[test]
fn bleed_and_burn_deal_published_totals() {
    for (key, seconds, percent_in_all) in [
        ("wound", 4, 88.0),
        ("impaling_strike", 5, 75.0),
        ("smolder", 4, 92.0),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        fixture.hit_enemy(PROC);
        let ticks = fixture.app.advance_time(7.0);
        assert_eq!(ticks.len(), seconds, "{key}");
        assert_close(
            ticks.iter().map(|hit| hit.damage.health).sum(),
            percent_in_all * 100.0,
        );
    }
}

#[test]
fn stacking_bonuses_accumulate_and_expire() {
    // Columns: percent per stack, maximum stacks, idle seconds, and stacks left after that time.
    for (key, each, max, seconds, left) in [
        ("fortify", -8.0, 5, 10.0, 0.0),
        ("momentum", 6.2, 8, 2.0, 7.0),
        ("barrage", 9.8, 5, 2.5, 0.0),
        ("returning_haste", 9.8, 5, 3.0, 0.0),
        ("righteous_fury", 11.0, 5, 2.5, 0.0),
        ("legions_discipline", 3.7, 10, 2.5, 0.0),
        ("stoke_the_flames", 9.8, 5, 6.0, 0.0),
        ("spellweave", 6.2, 8, 3.0, 0.0),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        for hits in 0..max + 2 {
            fixture.app.run_tick(seconds - 0.05);
            assert_close(
                fixture.hit_enemy(PLAIN) + fixture.hit_hero(PLAIN),
                each * f64::from(hits.min(max)),
            );
        }
        fixture.app.run_tick(seconds);
        assert_close(
            fixture.hit_enemy(PLAIN) + fixture.hit_hero(PLAIN),
            each * left,
        );
    }
}

#[test]
fn stacks_follow_speed_kill_throw_and_target_rules() {
    let mut flurry = BonusFixture::from_key("flurry");
    (0..7).for_each(|_| assert_eq!(flurry.hit_enemy(PLAIN), 0.0));
    flurry.app.run_tick(6.0);
    assert_close(
        flurry.app.get_speed_multipliers(flurry.hero)[0],
        1.0 + 3.0 * 0.145,
    );

    let mut siphon = BonusFixture::from_key("soul_siphon");
    for kills in 0..12 {
        assert_close(siphon.hit_enemy(PLAIN), 5.2 * f64::from(kills.min(10)));
        let victim = siphon.app.spawn(Health::new(1.0));
        siphon.measure_percent_change(siphon.hero, victim, PLAIN);
    }
    siphon.app.run_tick(12.0);
    assert_eq!(siphon.hit_enemy(PLAIN), 0.0);

    let mut haste = BonusFixture::from_key("returning_haste");
    haste
        .app
        .resolve_hit(Attack::rolled(haste.hero, haste.enemy));
    assert_eq!(haste.hit_enemy(PLAIN), 0.0);

    let mut weave = BonusFixture::from_key("spellweave");
    let other = weave.app.spawn(create_monster());
    weave.hit_enemy(PLAIN);
    assert_eq!(weave.measure_percent_change(weave.hero, other, PLAIN), 0.0);
}

#[test]
fn cooldown_bonuses_fire_once_per_cooldown() {
    for (key, percent, seconds) in [
        ("dead_eye", 630.0, 27.0),
        ("arrow_rain", 0.0, 18.0),
        ("leviathans_wrath", 520.0, 36.0),
        ("hammer_of_wrath", 600.0, 18.0),
        ("impaler", 700.0, 27.0),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        fixture.set_enemy_health(0.1);
        assert_eq!(
            [
                fixture.hit_enemy(CRITICAL),
                fixture.hit_enemy(CRITICAL),
                fixture.get_cooldown_end()
            ],
            [percent, 0.0, seconds],
            "{key}"
        );
        assert_eq!(
            fixture.app.get_speed_multipliers(fixture.enemy)[1] == 0.0,
            key == "impaler"
        );
    }
    assert_eq!(BonusFixture::from_key("dead_eye").hit_enemy(PLAIN), 0.0);
}

#[test]
fn riposte_requires_block_within_three_seconds() {
    for (delay, percent, cooldown) in [(3.0, 163.0, 9.0), (3.1, 0.0, 0.0)] {
        let mut fixture = BonusFixture::from_key("riposte");
        fixture.app.insert(
            fixture.hero,
            RaisedShield {
                raised: true,
                ..default()
            },
        );
        fixture.hit_hero(PLAIN);
        fixture.app.run_tick(delay);
        assert_eq!(
            [fixture.hit_enemy(PLAIN), fixture.get_cooldown_end()],
            [percent, cooldown]
        );
    }
}

#[test]
fn area_and_shot_effects_match_published_values() {
    let area_of = |key| {
        let mut fixture = BonusFixture::from_key(key);
        fixture.situation.target_in_water = true;
        fixture.hit_enemy(PROC);
        fixture.take_last_area()
    };
    assert_eq!(area_of("explosive_tip").0, [0.95, 5.6]);
    assert_eq!(area_of("depth_charge").0, [0.18, 4.0]);
    assert_eq!(area_of("leviathans_wrath").0[1], 6.0);
    let ([share, _], rain) = area_of("arrow_rain");
    assert_eq!(
        (share, rain.waves, rain.count, rain.every, rain.scatter),
        (0.264, 5, 3, 0.25, 2.0)
    );

    let mut multishot = BonusFixture::from_key("multishot");
    multishot.hit_enemy(PROC);
    let fired = multishot.app.drain_messages::<EffectFired>().remove(0);
    let Effect::Shots(shots) = fired.effect() else {
        panic!("expected `Effect::Shots`, got {:?}", fired.effect())
    };
    assert_eq!(
        [
            fired.amount(&shots.count),
            shots.multiplier,
            shots.launch_speed
        ],
        [4.0, 0.5, 2.0]
    );
}

#[test]
fn death_saves_set_health_and_start_cooldown() {
    for (key, health, cooldown) in [
        ("last_stand", 2.0, 72.0),
        ("deaths_embrace", 2e5, 36.0),
        ("divine_shield", 4.0, 72.0),
        ("phoenix_mantle", 2.0, 120.0),
    ] {
        let mut fixture = BonusFixture::from_key(key);
        assert_eq!(fixture.resolve_fatal_hit(), Outcome::Saved, "{key}");
        assert_eq!(
            [
                fixture.app.get_health(fixture.hero),
                fixture.get_cooldown_end()
            ],
            [health, cooldown],
            "{key}"
        );
        if key == "phoenix_mantle" {
            assert_eq!(fixture.take_last_area().0[1], 4.0);
        }
        if key == "divine_shield" {
            fixture.app.run_tick(1.95);
            assert_eq!(fixture.resolve_fatal_hit(), Outcome::Negated);
            fixture.app.run_tick(0.05);
        }
        assert_eq!(fixture.resolve_fatal_hit(), Outcome::Landed, "{key}");
    }
}

#[test]
fn spell_mirror_negates_hit_and_returns_double_damage() {
    let mut fixture = BonusFixture::from_key("spell_mirror");
    assert_eq!(
        [fixture.hit_hero(PLAIN), fixture.get_cooldown_end()],
        [-100.0, 15.0]
    );
    assert_eq!(fixture.app.advance_time(0.1)[0].damage.health, 2e4);
    assert_eq!(fixture.hit_hero(PLAIN), 0.0);
}
