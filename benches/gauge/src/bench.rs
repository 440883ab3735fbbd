//! Times the same hit on bevy_fray and on bevy_gauge: `scripts/compare_speed.py --gauge`.

mod gauge;

use criterion::{Criterion, criterion_group, criterion_main};
use workloads::{baseline, cases, compare_implementations};

fn bench_mu_hit(criterion: &mut Criterion) {
    compare_implementations(
        criterion.benchmark_group("mu_hit"),
        &[
            ("bevy_fray", cases::build_rolled_hits),
            ("plain_loop", baseline::build_plain_loop),
            ("bevy_gauge", gauge::build_read_only),
            ("bevy_gauge_with_pools", gauge::build_with_gauge_pools),
        ],
    );
}

fn bench_ring_swap(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ring_swap");
    for (name, mut tick) in [
        ("bevy_fray", cases::build_ring_swaps()),
        ("bevy_gauge", gauge::build_ring_swaps()),
    ] {
        group.bench_function(name, |bencher| bencher.iter(&mut tick));
    }
}

criterion_group!(benches, bench_mu_hit, bench_ring_swap);
criterion_main!(benches);
