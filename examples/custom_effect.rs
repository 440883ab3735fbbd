//! A custom bonus effect: mana burn.
//!
//! The plugin handles chances, stacks, cooldowns and conditions, and runs the registered system
//! when the effect fires. For an effect that modifies the hit itself, see
//! `Hits::for_each_custom`.

use bevy::prelude::*;
use bevy_fray::{
    combat::{Bonus, Bonuses, Effect, EffectFired, Mana, Pool},
    prelude::*,
};

/// The bonus, as a designer would write it in a RON file.
const SPELLBREAKER: &str = r#"
    #![enable(implicit_some)]
    (
        name: "Spellbreaker",
        skill: Swords,
        kind: Cooldown((seconds: 10)),
        effects: [Custom((name: "mana_burn", amount: "20 + L"))],
    )
"#;

fn burn_mana(In(fired): In<EffectFired>, mut pools: Query<&mut Mana>) {
    if let Effect::Custom(effect) = fired.effect()
        && let Ok(mut mana) = pools.get_mut(fired.opponent)
    {
        mana.current = (mana.current - fired.amount(&effect.amount)).max(0.0);
    }
}

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, CombatPlugin::default()))
        .register_trigger_effect("mana_burn", burn_mana)
        .add_systems(Startup, send_attack)
        .add_systems(FixedPostUpdate, print_mana.after(CombatSystems::Aftermath))
        .run();
}

fn send_attack(mut commands: Commands, mut attacks: MessageWriter<Attack>) -> Result {
    let mut bonuses = Bonuses::default();
    bonuses.activate(ron::from_str::<Bonus>(SPELLBREAKER)?, 25)?;
    let sword = (
        Weapon::elite(WeaponFamily::Sword, 25),
        WeaponSkills::all(25),
    );
    let hero = commands.spawn((Health::new(68.0), sword, bonuses)).id();
    let witch = (Health::new(70.0), EliteLevel(25), Mana(Pool::full(100.0)));
    attacks.write(Attack::curve(
        hero,
        commands.spawn(witch).id(),
        Delivery::Melee,
    ));
    Ok(())
}

fn print_mana(mana: Single<&Mana>, mut exit: MessageWriter<AppExit>) {
    println!("The witch has {} of {} mana left.", mana.current, mana.max);
    assert_eq!(mana.current, 100.0 - (20.0 + 25.0));
    exit.write(AppExit::Success);
}
