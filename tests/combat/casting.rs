//! Costs, cooldowns, the attack timer and the combo.

use crate::prelude::*;

const FREE: SkillCost = SkillCost {
    mana: 0.0,
    ag: 0.0,
    cooldown: 0.0,
    range: 5.0,
    combo: ComboRole::Breaker,
};

fn create_attempt(slot: usize, cost: &SkillCost, now: f64) -> CastAttempt<'_> {
    CastAttempt {
        slot,
        cost,
        distance: 5.0,
        now,
    }
}

fn count_casts(seconds: u32, tick_rate: u32, interval: f64) -> u32 {
    let (mut caster, tick, mut casts) = (Caster::default(), 1.0 / f64::from(tick_rate), 0);
    for now in (0..seconds * tick_rate).map(|ticks| f64::from(ticks) * tick) {
        while caster
            .cast(
                &create_attempt(0, &FREE, now),
                interval,
                tick,
                &mut default(),
                &mut default(),
            )
            .is_ok()
        {
            casts += 1;
        }
    }
    casts
}

#[test]
fn cast_count_is_proportional_to_speed_at_any_tick_rate() {
    for tick_rate in [20, 64, 240] {
        let casts = |speed| {
            count_casts(
                80,
                tick_rate,
                MuRules::default().compute_attack_interval(speed),
            )
        };
        assert_eq!(
            [100.0, 105.0, 400.0, 420.0].map(casts),
            [100, 105, 400, 420]
        );
    }
}

#[test]
fn attack_interval_block_rounds_interval_up() {
    let rules = MuRules {
        attack_interval_block: 0.25,
        ..default()
    };
    assert_eq!(
        [100.0, 105.0].map(|speed| rules.compute_attack_interval(speed)),
        [1.0, 1.0]
    );
}

#[test]
fn idle_time_does_not_accumulate() {
    let mut caster = Caster::default();
    caster
        .cast(
            &create_attempt(0, &FREE, 60.0),
            0.5,
            0.05,
            &mut default(),
            &mut default(),
        )
        .unwrap();
    assert_eq!(caster.ready_at, 60.5);
}

#[test]
fn rejected_cast_leaves_state_unchanged() {
    let cost = SkillCost {
        mana: 30.0,
        ag: 10.0,
        cooldown: 4.0,
        ..FREE
    };
    let (mut caster, mut mana, mut ag) = (Caster::default(), Pool::full(100.0), Pool::full(50.0));
    caster
        .cast(
            &create_attempt(0, &cost, 0.0),
            1.0,
            0.05,
            &mut mana,
            &mut ag,
        )
        .unwrap();
    let before = caster.clone();
    for (cost, now, refusal) in [
        (cost, 0.9, CastRefused::Busy),
        (cost, 3.9, CastRefused::Cooldown),
        (SkillCost { mana: 71.0, ..cost }, 4.0, CastRefused::Mana),
        (SkillCost { ag: 41.0, ..cost }, 4.0, CastRefused::Ag),
        (SkillCost { range: 4.9, ..cost }, 4.0, CastRefused::Range),
    ] {
        assert_eq!(
            caster.cast(
                &create_attempt(0, &cost, now),
                1.0,
                0.05,
                &mut mana,
                &mut ag
            ),
            Err(refusal)
        );
        assert_eq!((&caster, mana.current, ag.current), (&before, 70.0, 40.0));
    }
}

#[test]
fn combo_requires_opener_and_two_distinct_skills_within_three_seconds() {
    use ComboRole::*;
    let roles = [Opener, Link, Finisher, Finisher, Breaker];
    let completes = |slots: &[usize], gap: f64| {
        let mut caster = Caster::default();
        let cast = |(step, &slot): (u32, &usize)| {
            let cost = SkillCost {
                combo: roles[slot],
                ..FREE
            };
            let attempt = create_attempt(slot, &cost, f64::from(step) * gap);
            caster
                .cast(&attempt, 0.1, 0.05, &mut default(), &mut default())
                .unwrap()
                .combo
        };
        (0..).zip(slots).map(cast).position(|combo| combo)
    };
    assert_eq!(completes(&[0, 1, 2], 1.5), Some(2));
    assert_eq!(completes(&[0, 3, 2], 0.5), Some(2));
    assert_eq!(completes(&[0, 1, 2], 1.6), None);
    for broken in [&[0, 2, 2][..], &[0, 2, 1], &[1, 2, 3], &[0, 1, 4, 2]] {
        assert_eq!(completes(broken, 0.5), None);
    }
    assert_eq!(compute_combo_bonus(500.0, 200.0, 100.0), 400.0);
}

#[test]
fn mana_potion_is_used_below_35_percent() {
    let after = |current| {
        let mut mana = Pool {
            current,
            max: 1000.0,
        };
        let mut potions = ManaPotions::default();
        for now in [0.0, 0.1] {
            potions.use_potion_if_mana_low(&mut mana, now, &default());
        }
        mana.current
    };
    assert_eq!([350.0, 349.0, 0.0].map(after), [350.0, 649.0, 300.0]);
}
