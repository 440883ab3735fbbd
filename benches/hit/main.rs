//! Times a hit from its request to its outcome: `cargo bench --no-default-features --bench hit`.

mod workloads;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};

use workloads::{HITS_PER_TICK, RING_WEARER_COUNT, Tick, baseline, cases, compare_implementations};

fn bench_mu_hit(criterion: &mut Criterion) {
    compare_implementations(
        criterion.benchmark_group("mu_hit"),
        &[
            ("bevy_fray", cases::build_rolled_hits),
            ("plain_loop", baseline::build_plain_loop),
        ],
    );
}

/// The throughput counts hits, or ticks for a workload without attacks.
fn bench_workloads(criterion: &mut Criterion) {
    let workloads: [(&str, usize, fn() -> Tick); _] = [
        ("mu_no_bonuses", HITS_PER_TICK, || {
            cases::build_sword_hits(false)
        }),
        ("mu_six_bonuses", HITS_PER_TICK, || {
            cases::build_sword_hits(true)
        }),
        ("curve_no_bonuses", HITS_PER_TICK, || {
            cases::build_curve_hits(false)
        }),
        ("curve_six_bonuses", HITS_PER_TICK, || {
            cases::build_curve_hits(true)
        }),
        ("16_statuses", HITS_PER_TICK, cases::build_status_hits),
        ("512_duels", 512, cases::build_duels),
        ("1_hit_per_tick", 1, || cases::build_rolled_hits(10_000, 1)),
        ("100000_hits_per_tick", 100_000, || {
            cases::build_rolled_hits(10_000, 100_000)
        }),
        ("ring_swap", RING_WEARER_COUNT, cases::build_ring_swaps),
        ("200_statuses_on_one", 200, || cases::build_status_pile(200)),
        ("2000_statuses_on_one", 2000, || {
            cases::build_status_pile(2000)
        }),
        ("idle_100_equipped", 1, || {
            cases::build_idle_equipped_crowd(100)
        }),
        ("idle_100000_equipped", 1, || {
            cases::build_idle_equipped_crowd(100_000)
        }),
        ("idle_without_plugin", 1, cases::build_empty_app),
        ("idle_100000", 1, || cases::build_idle_crowd(false)),
        ("idle_100000_regenerating", 1, || {
            cases::build_idle_crowd(true)
        }),
    ];
    let mut group = criterion.benchmark_group("workload");
    for (name, hit_count, build) in workloads {
        let mut tick = None;
        group.throughput(Throughput::Elements(hit_count as u64));
        group.bench_function(name, |bencher| bencher.iter(tick.get_or_insert_with(build)));
    }
}

criterion_group!(benches, bench_mu_hit, bench_workloads);
criterion_main!(benches);
