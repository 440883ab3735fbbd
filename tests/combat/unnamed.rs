//! Statuses and bonuses without a name.

use crate::prelude::*;

#[test]
fn unnamed_status_refreshes_only_equal_definition() {
    let mut app = CombatTestApp::new();
    let target = app.spawn(create_monster());
    for amount in [10.0, 1.0, 10.0] {
        let unnamed = Status {
            boosts: [(Stat::Defense, amount.into())].into(),
            ..default()
        };
        app.apply_status(target, target, &unnamed);
    }
    assert_eq!(app.get::<Statuses>(target).get_total(Stat::Defense), 11.0);
}

#[test]
fn distinct_unnamed_bonuses_are_all_active() {
    let bonuses = activate_bonuses([0.25, 0.5].map(|share| Bonus {
        effects: vec![Effect::Damage(share.into())],
        ..default()
    }));
    let attacker = (create_player(), create_flat_offense(100.0), bonuses);
    assert_eq!(
        compute_damage(attacker, create_monster(), Attack::rolled),
        175.0
    );
}
