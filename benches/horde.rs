//! Times one tick of a crowded fight: `cargo bench --no-default-features --features levels --bench horde`.

use bevy_fray::{
    content::Level,
    encounter::{FightSetup, Scenario, Simulator},
};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

/// Ten seconds, after which the crowd has reached the hero.
const WARM_UP_TICKS: usize = 640;

const SWORD: &str = "";
const AREA_SKILL: &str = "abilities: [(range: 30, pace: Seconds(0.25), strikes: [(shape: Circle(200), damage: Skill())])]";

fn bench_horde(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("horde");
    for (name, enemy, hero_fields) in [
        ("melee", "zombie", SWORD),
        ("archers", "skeleton_archer", SWORD),
        ("area_skill", "zombie", AREA_SKILL),
    ] {
        for enemy_count in [100, 1000, 10_000] {
            let mut tick = None;
            group.bench_function(BenchmarkId::new(name, enemy_count), |bencher| {
                bencher
                    .iter(tick.get_or_insert_with(|| start_fight(enemy, enemy_count, hero_fields)));
            });
        }
    }
}

/// Starts a fight that never ends, and returns the function that advances it by one tick.
fn start_fight(enemy: &str, enemy_count: u32, hero_fields: &str) -> impl FnMut() + use<> {
    let level = Level::from_ron(&format!(
        r#"(arena: (half_size: (110, 110)), start: (0, 0), time_limit: 86400,
            hero: (like: "adventurer", immortal: true, {hero_fields}),
            waves: [(spawns: [(who: (like: "{enemy}", immortal: true), count: {enemy_count}, at: (0, -3))])])"#
    ));
    let mut setups = std::iter::once(FightSetup::new(Scenario::new(level.unwrap()), 1));
    let mut simulator = Simulator::new();
    let mut tick = move || assert!(simulator.step(&mut setups, drop));
    for _ in 0..WARM_UP_TICKS {
        tick();
    }
    tick
}

criterion_group!(benches, bench_horde);
criterion_main!(benches);
