//! A server without a window: three duels in one world, each with its own rules and seed.

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use bevy_fray::{
    combat::{Fight, Fights},
    prelude::*,
    rules::mu::PvpDefense,
};

const TICK: Duration = Duration::from_millis(50);

/// The target to attack. A real server would receive it from the client.
#[derive(Component)]
struct Opponent(Entity);

fn main() {
    App::new()
        .add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(TICK)))
        .add_plugins(CombatPlugin::default())
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .add_systems(Startup, spawn_duels)
        .add_systems(FixedUpdate, (despawn_finished_duels, send_attacks).chain())
        .run();
}

fn spawn_duels(mut commands: Commands) {
    let [classic, mut balanced, mut castle] = <[CombatRules; 3]>::default();
    balanced.mu.pvp_defense = PvpDefense::Proportional;
    castle.mu.chaos_castle = true;

    let duels = [
        ("Classic", classic),
        ("Balanced", balanced),
        ("Chaos Castle", castle),
    ];
    for (seed, (name, rules)) in (1..).zip(duels) {
        let fight = commands
            .spawn((Name::new(name), Fight::new(rules, seed)))
            .id();
        let [knight, elf] = [("knight", 150.0), ("elf", 120.0)].map(|(name, defense)| {
            let side = (
                Name::new(name),
                Combatant::PLAYER.in_fight(fight),
                ChildOf(fight),
            );
            let pools = (Health::new(1000.0), ShieldDamage::new(2000.0));
            let stats = (
                Offense::physical(350.0 - defense, 650.0 - defense),
                Defense::new(defense),
            );
            commands.spawn((side, pools, stats)).id()
        });
        commands.entity(knight).insert(Opponent(elf));
        commands.entity(elf).insert(Opponent(knight));
    }
}

fn send_attacks(duelists: Query<(Entity, &Opponent)>, mut attacks: MessageWriter<Attack>) {
    for (duelist, opponent) in &duelists {
        attacks.write(Attack::rolled(duelist, opponent.0));
    }
}

fn despawn_finished_duels(
    mut deaths: MessageReader<Died>,
    names: Query<&Name>,
    fights: Fights,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) -> Result {
    for death in deaths.read() {
        let fight = death.fight.ok_or("`Died::fight` is `None` for a duelist")?;
        let [duel, fallen] = names.get_many([fight, death.entity])?;
        let (_, seconds) = fights.get(death.fight);
        println!("{duel}: the {fallen} falls after {seconds:.2} s.");
        // Both duelists can die in the same tick.
        commands.entity(fight).try_despawn();
    }
    if names.is_empty() {
        exit.write(AppExit::Success);
    }
    Ok(())
}
