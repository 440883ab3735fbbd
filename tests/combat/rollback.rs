//! The filter that reports each outcome once under rollback.

use crate::prelude::*;

/// A clock, an attacker and a target with 100 health, under `RollbackFilterPlugin`.
struct RollbackFixture {
    app: CombatTestApp,
    attacker: Entity,
    target: Entity,
}

impl RollbackFixture {
    fn new() -> Self {
        let mut app = CombatTestApp::new();
        app.add_plugins(RollbackFilterPlugin::default());
        let [attacker, target] = [(); 2].map(|()| app.spawn(Health::new(100.0)));
        app.run_tick(0.125);
        Self {
            app,
            attacker,
            target,
        }
    }

    fn save_snapshot(&self) -> (Timeline, Health) {
        let timeline = self.app.world().resource::<Timeline>().clone();
        (timeline, *self.app.get::<Health>(self.target))
    }

    fn restore_snapshot(&mut self, snapshot: &(Timeline, Health)) {
        let world = self.app.world_mut();
        world.insert_resource(snapshot.0.clone());
        world
            .entity_mut(self.target)
            .insert(snapshot.1)
            .remove::<Dead>();
    }

    /// Resolves a raw hit for each of `amounts` in 0.125 s, and returns the reported damage.
    fn run_frame(&mut self, amounts: &[f64]) -> Vec<f64> {
        for &amount in amounts {
            self.app
                .send_message(Attack::raw(self.attacker, self.target, amount));
        }
        assert_eq!(self.app.run_tick(0.125).len(), amounts.len());
        let hits = self.app.drain_messages::<Deduplicated<HitResolved>>();
        hits.iter().map(|hit| hit.damage.health).collect()
    }

    fn count_reports<M: Message>(&mut self) -> usize {
        self.app.drain_messages::<Deduplicated<M>>().len()
    }
}

#[test]
fn resimulated_hits_heals_and_deaths_are_reported_once() {
    let mut fixture = RollbackFixture::new();
    let snapshot = fixture.save_snapshot();
    let mut reported = Vec::new();
    for _ in 0..4 {
        fixture.restore_snapshot(&snapshot);
        reported.extend(fixture.run_frame(&[10.0, 10.0]));
        fixture.app.send_message(Heal::new(fixture.target, 5.0));
        reported.extend(fixture.run_frame(&[10.0]));
        reported.extend(fixture.run_frame(&[500.0]));
    }
    assert_eq!(reported, [10.0, 10.0, 10.0, 500.0]);
    assert_eq!(fixture.count_reports::<Healed>(), 1);
    assert_eq!(fixture.count_reports::<Died>(), 1);
}

#[test]
fn hit_that_first_occurs_in_corrected_frame_is_reported() {
    let mut fixture = RollbackFixture::new();
    let snapshot = fixture.save_snapshot();
    assert!(fixture.run_frame(&[]).is_empty());
    assert_eq!(fixture.run_frame(&[1.0]), [1.0]);
    fixture.restore_snapshot(&snapshot);
    assert_eq!(fixture.run_frame(&[2.0]), [2.0]);
    assert_eq!(fixture.run_frame(&[1.0, 3.0]), [3.0]);
    assert_eq!(fixture.run_frame(&[1.0]), [1.0]);
}

#[test]
fn death_moved_by_correction_is_reported_once() {
    let mut fixture = RollbackFixture::new();
    let snapshot = fixture.save_snapshot();
    fixture.run_frame(&[500.0]);
    fixture.restore_snapshot(&snapshot);
    fixture.run_frame(&[]);
    fixture.run_frame(&[500.0]);
    assert_eq!(fixture.count_reports::<Died>(), 1);
}

#[test]
fn death_after_revival_is_reported() {
    let mut fixture = RollbackFixture::new();
    fixture.run_frame(&[500.0]);
    fixture.app.send_message(Revive {
        target: fixture.target,
        health_share: 1.0,
    });
    fixture.run_frame(&[]);
    fixture.run_frame(&[500.0]);
    assert_eq!(fixture.count_reports::<Died>(), 2);
}

#[test]
fn outcomes_are_forgotten_outside_window_and_after_clear() {
    // The default window of 0.5 s is 4 frames.
    for (frame_count, is_cleared, expected) in [(4, false, 0), (5, false, 1), (0, true, 1)] {
        let mut fixture = RollbackFixture::new();
        let snapshot = fixture.save_snapshot();
        fixture.run_frame(&[1.0]);
        for _ in 0..frame_count {
            fixture.run_frame(&[]);
        }
        if is_cleared {
            fixture
                .app
                .world_mut()
                .resource_mut::<RollbackFilter>()
                .clear();
        }
        fixture.restore_snapshot(&snapshot);
        assert_eq!(
            fixture.run_frame(&[1.0]).len(),
            expected,
            "after {frame_count} frames"
        );
    }
}

#[test]
fn fight_is_filtered_by_its_own_clock() {
    let mut fixture = RollbackFixture::new();
    let fight = fixture.app.spawn(Fight::new(CombatRules::default(), 1));
    let combatant = (Combatant::default().in_fight(fight), Health::new(100.0));
    [fixture.attacker, fixture.target] = [(); 2].map(|()| fixture.app.spawn(combatant));
    let snapshot = fixture.app.get::<Fight>(fight).clone();
    assert_eq!(fixture.run_frame(&[1.0]), [1.0]);
    fixture.app.insert(fight, snapshot);
    assert!(fixture.run_frame(&[1.0]).is_empty());
    assert_eq!(fixture.run_frame(&[1.0]), [1.0]);
}
