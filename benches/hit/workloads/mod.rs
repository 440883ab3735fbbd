//! The workloads of the hit benchmark. The bevy_gauge comparison builds them as a library.

pub mod baseline;
pub mod cases;
pub mod fighter;

use bevy_fray::combat::Split;
use criterion::{BenchmarkGroup, BenchmarkId, Throughput, measurement::WallTime};

/// The sizes of the crowd in which implementations of the same hit are compared.
pub const COMBATANT_COUNTS: [usize; 2] = [100, 10_000];
/// The attacks sent in one tick, unless a workload states otherwise.
pub const HITS_PER_TICK: usize = 1000;
/// The combatants that equip and remove a ring in one iteration.
pub const RING_WEARER_COUNT: usize = 100;

/// Sends one tick's attacks, resolves them and reads their outcomes.
pub type Tick = Box<dyn FnMut() -> Totals>;

/// Builds a [`Tick`] from a combatant count and a hit count per tick.
pub type Implementation = fn(usize, usize) -> Tick;

/// The sum of one tick's outcomes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    hits: usize,
    shield: f64,
    health: f64,
}

impl FromIterator<Split> for Totals {
    fn from_iter<I: IntoIterator<Item = Split>>(hits: I) -> Self {
        hits.into_iter().fold(Self::default(), |sum, hit| Self {
            hits: sum.hits + 1,
            shield: sum.shield + hit.shield,
            health: sum.health + hit.health,
        })
    }
}

/// Times each implementation of the MU hit, after checking that it deals the plugin's damage.
pub fn compare_implementations(
    mut group: BenchmarkGroup<WallTime>,
    implementations: &[(&str, Implementation)],
) {
    group.throughput(Throughput::Elements(HITS_PER_TICK as u64));
    for combatant_count in COMBATANT_COUNTS {
        for &(name, build) in implementations {
            let mut tick = None;
            group.bench_function(BenchmarkId::new(name, combatant_count), |bencher| {
                bencher.iter(
                    tick.get_or_insert_with(|| build_checked_workload(build, combatant_count)),
                );
            });
        }
    }
}

fn build_checked_workload(build: Implementation, combatant_count: usize) -> Tick {
    let mut reference = cases::build_rolled_hits(combatant_count, HITS_PER_TICK);
    let mut tick = build(combatant_count, HITS_PER_TICK);
    for index in 0..50 {
        let expected = reference();
        assert!(expected.shield > 0.0 && expected.health > 0.0);
        assert_eq!(tick(), expected, "tick {index} differs from the plugin's");
    }
    tick
}
