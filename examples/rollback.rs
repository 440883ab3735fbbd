//! Snapshot and rollback with ggrs.
//!
//! Its sync test rewinds and replays the last frames on every frame, and reports any difference.
//! The state of combat is the `Timeline` and the components that hits change.
//! `RollbackFilterPlugin` reports each outcome once, for sounds and floating numbers.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use bevy::prelude::*;
use bevy_fray::{
    combat::{DamageReflection, Dead, Deduplicated, Dice, Revive, RollbackFilterPlugin, Timeline},
    prelude::*,
};
use ggrs::{GgrsRequest, PredictRepeatLast, SessionBuilder};

const FRAME_COUNT: u32 = 600;
const ROLLBACK_FRAMES: usize = 7;

struct Config;

impl ggrs::Config for Config {
    /// Whether the player attacks.
    type Input = bool;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = ();
}

#[derive(Clone)]
struct Snapshot {
    timeline: Timeline,
    players: [((Dice, Health, ShieldDamage), Option<Dead>); 2],
}

impl Snapshot {
    fn save(world: &World, players: [Entity; 2]) -> Self {
        let players = players.map(|player| {
            let player = world.entity(player);
            let (dice, health, shield) = player.components::<(&Dice, &Health, &ShieldDamage)>();
            ((dice.clone(), *health, *shield), player.get().copied())
        });
        let timeline = world.resource::<Timeline>().clone();
        Self { timeline, players }
    }

    fn restore(self, world: &mut World, players: [Entity; 2]) {
        for (player, (components, dead)) in players.into_iter().zip(self.players) {
            let mut player = world.entity_mut(player);
            player.insert(components);
            match dead {
                Some(dead) => player.insert(dead),
                None => player.remove::<Dead>(),
            };
        }
        world.insert_resource(self.timeline);
    }

    fn compute_checksum(&self) -> u128 {
        let mut hasher = DefaultHasher::new();
        self.timeline.next_due().map(f64::to_bits).hash(&mut hasher);
        for ((_, health, shield), _) in &self.players {
            [health.current, shield.current]
                .map(f64::to_bits)
                .hash(&mut hasher);
        }
        hasher.finish().into()
    }
}

/// Presentation state, which is not part of the snapshot.
#[derive(Resource, Default)]
struct HitCounts {
    resolved: usize,
    shown: usize,
}

fn count_hits(
    mut resolved: MessageReader<HitResolved>,
    mut shown: MessageReader<Deduplicated<HitResolved>>,
    mut counts: ResMut<HitCounts>,
) {
    counts.resolved += resolved.read().count();
    counts.shown += shown.read().count();
}

fn main() -> Result {
    // Without `TimePlugin`, every update advances combat by this fixed step.
    let mut time = Time::<()>::default();
    time.advance_by(Duration::from_secs(1) / 60);
    let mut app = App::new();
    app.insert_resource(time)
        .insert_resource(Timeline::seeded(1))
        .add_plugins((CombatPlugin::new(Update), RollbackFilterPlugin::default()))
        .init_resource::<HitCounts>()
        .add_systems(PostUpdate, count_hits);
    let players = [(); 2].map(|()| spawn_player(app.world_mut()));

    let mut session = SessionBuilder::<Config>::new()
        .with_num_players(2)?
        .with_check_distance(ROLLBACK_FRAMES)
        .start_synctest_session()?;
    for frame in 0..FRAME_COUNT {
        session.add_local_input(0, frame.is_multiple_of(5))?;
        session.add_local_input(1, frame.is_multiple_of(7))?;
        // This fails if the checksum of a resimulated frame differs from the original.
        for request in session.advance_frame()? {
            handle_request(&mut app, players, request);
        }
    }

    println!(
        "{FRAME_COUNT} frames were each replayed {ROLLBACK_FRAMES} times with the same result."
    );
    let HitCounts { resolved, shown } = app.world().resource::<HitCounts>();
    println!("{resolved} hits were resolved, and {shown} of them were shown.");
    for (index, player) in players.into_iter().enumerate() {
        let health = app.world().entity(player).components::<&Health>();
        println!("Player {index} has {} health.", health.current);
    }
    Ok(())
}

fn spawn_player(world: &mut World) -> Entity {
    let pools = (Health::new(1000.0), ShieldDamage::new(2000.0));
    let stats = (Offense::physical(50.0, 150.0), Rates::new(400.0, 100.0));
    let player = (Combatant::PLAYER, pools, stats, DamageReflection(0.1));
    world.spawn(player).id()
}

fn handle_request(app: &mut App, players: [Entity; 2], request: GgrsRequest<Config>) {
    let world = app.world_mut();
    match request {
        GgrsRequest::SaveGameState { cell, frame } => {
            let snapshot = Snapshot::save(world, players);
            let checksum = snapshot.compute_checksum();
            cell.save(frame, Some(snapshot), Some(checksum));
        }
        GgrsRequest::LoadGameState { cell, .. } => {
            let snapshot = cell.load().expect("ggrs loads only saved frames");
            snapshot.restore(world, players);
        }
        GgrsRequest::AdvanceFrame { inputs } => {
            // Messages are not rolled back, so send them in the tick that resolves them. Hits
            // resolve in the order sent, which must be the same on every peer.
            for index in (0..2).filter(|&index| inputs[index].0) {
                world.write_message(Attack::rolled(players[index], players[1 - index]));
                world.write_message(Revive {
                    target: players[index],
                    health_share: 1.0,
                });
            }
            app.update();
        }
    }
}
