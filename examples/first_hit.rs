//! One hit, from the request to its outcome.

use bevy::prelude::*;
use bevy_fray::prelude::*;

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, CombatPlugin::default()))
        .add_systems(Startup, send_attack)
        .add_observer(print_damage)
        .run();
}

fn send_attack(mut commands: Commands, mut attacks: MessageWriter<Attack>) {
    let sword = Offense::physical(30.0, 40.0);
    let knight = commands.spawn((Health::new(100.0), sword)).id();
    let goblin = commands.spawn((Health::new(50.0), Defense::new(5.0))).id();
    attacks.write(Attack::rolled(knight, goblin));
}

fn print_damage(hit: On<HitResolved>, mut exit: MessageWriter<AppExit>) {
    println!("The goblin takes {} damage.", hit.damage.health);
    exit.write(AppExit::Success);
}
