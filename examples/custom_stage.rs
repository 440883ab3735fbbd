//! A custom stage: a bonus for high ground, between defense and the skill multiplier.
//!
//! The stage appears in the trace like any other step. With the `levels` feature, the same plugin
//! also runs in the simulator.

use bevy::prelude::*;
use bevy_fray::prelude::*;

/// The height of a combatant above the ground, in metres.
#[derive(Component)]
struct Elevation(f64);

fn high_ground_plugin(app: &mut App) {
    app.add_systems(
        FixedPostUpdate,
        apply_high_ground
            .after(CombatSystems::Defense)
            .before(CombatSystems::SkillMultiplier),
    );
}

/// Adds 25% damage per metre that the attacker is above the target, within -75% and +75%.
fn apply_high_ground(mut hits: ResMut<Hits>, elevations: Query<&Elevation>) {
    let get_height = |entity| elevations.get(entity).map_or(0.0, |elevation| elevation.0);
    for hit in hits.landing() {
        let difference = get_height(hit.attacker.entity) - get_height(hit.target.entity);
        if difference != 0.0 {
            let factor = 1.0 + 0.25 * difference.clamp(-3.0, 3.0);
            hit.damage.multiply("High ground", factor);
        }
    }
}

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, CombatPlugin::default(), high_ground_plugin))
        .add_systems(Startup, send_attack)
        .add_observer(print_trace)
        .run();
    #[cfg(feature = "levels")]
    compare_win_counts();
}

fn send_attack(mut commands: Commands, mut attacks: MessageWriter<Attack>) {
    let knight = (
        Health::new(100.0),
        Offense::physical(300.0, 400.0),
        Elevation(2.0),
    );
    let troll = (Health::new(2000.0), Defense::new(40.0));
    let (knight, troll) = (commands.spawn(knight).id(), commands.spawn(troll).id());
    let slash = MuSkill {
        damage: 80.0,
        multiplier: 2.0,
        ..default()
    };
    attacks.write(Attack::skill(knight, troll, slash).traced());
}

fn print_trace(hit: On<HitResolved>, mut exit: MessageWriter<AppExit>) {
    let trace = hit.trace.as_ref().expect("the attack is traced");
    print!("{trace}");
    assert!(trace.step("High ground").is_some());
    exit.write(AppExit::Success);
}

/// Simulates 200 fights against a fire boss, with the hero at an elevation of 0 m and of 3 m.
#[cfg(feature = "levels")]
fn compare_win_counts() {
    use bevy_fray::{content::Level, encounter::*};

    let level = r#"(waves: [(spawns: [(who: (
        like: "boss", abilities: [(range: 20, strikes: [(damage: Hit(1), kind: Fire)])],
    ))])])"#;
    let scenario = Scenario::new(Level::from_ron(level).expect("the level is valid"));
    let count_wins = |height| {
        // Only the hero has an `ArmorSkill`.
        let insert_elevation = move |hero: On<Add<ArmorSkill>>, mut commands: Commands| {
            commands.entity(hero.entity).insert(Elevation(height));
        };
        let mut simulator = Simulator::with(|app| {
            app.add_plugins(high_ground_plugin)
                .add_observer(insert_elevation);
        });
        let fights = simulator.run((0..200).map(|seed| FightSetup::new(scenario.clone(), seed)));
        let won = |fight: &&Finished| fight.ending.verdict == Verdict::Victory;
        fights.iter().filter(won).count()
    };
    let (low, high) = (count_wins(0.0), count_wins(3.0));
    println!("Wins in 200 fights: {low} at 0 m, {high} at 3 m.");
    assert!(high > low);
}
