#!/usr/bin/env python3
"""Prints this checkout's time as a ratio to another revision's, or to bevy_gauge's.

Both sides are release builds. Their runs alternate, so that a change in the machine's speed
affects both. Each ratio is the median over the rounds; below 1, this checkout is faster.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "bevy_fray"
TARGET_DIRECTORY = Path(os.environ.get("CARGO_TARGET_DIR", CACHE / "target"))
# As in benches/hit/workloads/mod.rs.
HITS_PER_TICK = 1000
COMBATANT_COUNTS = (100, 10_000)
RING_WEARER_COUNT = 100
# The last revision whose benchmarks compile against version 0.1. Its timed workloads equal today's.
COMPATIBLE_BENCHMARKS = "210c1e0b2efdd38dcfe3fe2f1156877b4bd31d28"
DEV_DEPENDENCIES = re.compile(r"^\[dev-dependencies\]\n.*?(?=^\[)", re.MULTILINE | re.DOTALL)

# Runs a workload once and returns its time in seconds.
Measurement = Callable[[], float]


@dataclass
class Comparison:
    name: str
    baseline: Measurement
    checkout: Measurement


def build_executables(package: Path, targets: list[str], output_directory: Path) -> dict[str, Path]:
    """Builds `targets` and copies them out of the target directory, which all revisions share."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", *targets]
    command += ["--target-dir", str(TARGET_DIRECTORY)]
    output = subprocess.check_output(command, cwd=package, text=True)
    output_directory.mkdir()
    return {
        message["target"]["name"]: Path(shutil.copy(message["executable"], output_directory))
        for message in map(json.loads, output.splitlines())
        if message.get("executable")
    }


def export_revision(revision: str) -> Path:
    """Extracts `revision`, with benchmarks that run the same workloads as this checkout's."""
    command = ["git", "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    commit = subprocess.check_output(command, cwd=ROOT, text=True).strip()
    directory = CACHE / "baselines" / commit
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    # The files get the commit's time, so Cargo reuses an earlier build of it.
    subprocess.run(["tar", "-x"], input=archive, cwd=directory, check=True)
    manifest = directory / "Cargo.toml"
    text = manifest.read_text(encoding="utf-8")
    command = ["git", "merge-base", "--is-ancestor", commit, COMPATIBLE_BENCHMARKS]
    if subprocess.run(command, cwd=ROOT).returncode == 0:
        shutil.rmtree(directory / "benches" / "hit")
        command = ["git", "archive", COMPATIBLE_BENCHMARKS, "benches/hit", "benches/horde.rs", "Cargo.toml"]
        subprocess.run(["tar", "-x"], input=subprocess.check_output(command, cwd=ROOT), cwd=directory, check=True)
        [dev_dependencies] = DEV_DEPENDENCIES.findall(manifest.read_text(encoding="utf-8"))
        text = DEV_DEPENDENCIES.sub(lambda _: dev_dependencies, text)
    # Two checkouts of one package version would share their artifacts in the target directory.
    text = re.sub(r'^(version = "[^"]+)', rf"\1+{commit}", text, count=1, flags=re.MULTILINE)
    manifest.write_text(text, encoding="utf-8")
    return directory


def run_benchmark(executable: Path, name: str, operation_count: int = 1) -> float:
    """Returns criterion's median time per iteration, divided by `operation_count`."""
    options = "--bench --output-format bencher --warm-up-time 0.3 --measurement-time 0.7 --nresamples 1001"
    command = [str(executable), *options.split(), "--sample-size", "10", "--exact", name]
    environment = os.environ | {"CRITERION_HOME": str(executable.parent / "criterion")}
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    match = re.search(r"bench:\s+([\d,]+) ns/iter", process.stdout)
    if process.returncode or not match:
        sys.exit(f"benchmark {name} of {executable} failed:\n{process.stdout}{process.stderr}")
    return int(match[1].replace(",", "")) * 1e-9 / operation_count


def run_command(executable: Path, arguments: str, package: Path, run_count: int = 1) -> float:
    """Returns the mean wall time of `fray ARGUMENTS`, run in `package` without the user's saves."""
    environment = os.environ | {"FRAY_DATA_DIR": str(executable.parent / "data")}
    start = time.perf_counter()
    for _ in range(run_count):
        command = [str(executable), *arguments.split()]
        process = subprocess.run(command, cwd=package, env=environment, capture_output=True, text=True)
        # Status 1 after a result is a missed goal, which is still a complete run.
        if process.returncode and not (process.returncode == 1 and process.stdout):
            sys.exit(f"`fray {arguments}` failed in {package}:\n{process.stderr}")
    return (time.perf_counter() - start) / run_count


def build_measurements(package: Path, output_directory: Path) -> dict[str, Measurement]:
    targets = "--no-default-features --features cli --bin fray --bench hit --bench horde".split()
    executables = build_executables(package, targets, output_directory)
    hit, horde, fray = executables["hit"], executables["horde"], executables["fray"]
    measurements: dict[str, Measurement] = {
        f"hit, {count:,} combatants": partial(run_benchmark, hit, f"mu_hit/bevy_fray/{count}", HITS_PER_TICK)
        for count in COMBATANT_COUNTS
    }
    for count in (1000, 10_000):
        measurements[f"horde tick, {count:,} enemies"] = partial(run_benchmark, horde, f"horde/melee/{count}")
    for arguments, run_count in [
        ("balance --no-history", 1),
        ("sim first_fight --runs 5000", 1),
        ("sim dragon --runs 500", 1),
        ("check levels", 20),
    ]:
        measurements[f"fray {arguments}"] = partial(run_command, fray, arguments, package, run_count)
    return measurements


def build_revision_comparisons(revision: str, work_directory: Path) -> list[Comparison]:
    baseline = build_measurements(export_revision(revision), work_directory / "baseline")
    checkout = build_measurements(ROOT, work_directory / "checkout")
    return [Comparison(name, baseline[name], checkout[name]) for name in checkout]


def build_gauge_comparisons(work_directory: Path) -> list[Comparison]:
    package = ROOT / "benches" / "gauge"
    executable = build_executables(package, ["--bench", "gauge"], work_directory / "gauge")["gauge"]
    ring_swap = Comparison(
        "equip and remove a ring",
        partial(run_benchmark, executable, "ring_swap/bevy_gauge", RING_WEARER_COUNT),
        partial(run_benchmark, executable, "ring_swap/bevy_fray", RING_WEARER_COUNT),
    )
    return [ring_swap] + [
        Comparison(
            f"{description}, {count:,} combatants",
            partial(run_benchmark, executable, f"mu_hit/{name}/{count}", HITS_PER_TICK),
            partial(run_benchmark, executable, f"mu_hit/bevy_fray/{count}", HITS_PER_TICK),
        )
        for name, description in [
            ("bevy_gauge", "hit"),
            ("bevy_gauge_with_pools", "pools in gauge"),
            ("plain_loop", "plain loop"),
        ]
        for count in COMBATANT_COUNTS
    ]


def format_duration(seconds: float) -> str:
    unit, scale = next(
        (pair for pair in [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)] if seconds >= pair[1]), ("ns", 1e-9)
    )
    return f"{seconds / scale:.4g} {unit}"


def print_comparison(comparison: Comparison, round_count: int) -> None:
    baseline: list[float] = []
    checkout: list[float] = []
    sides = [(comparison.baseline, baseline), (comparison.checkout, checkout)]
    for _ in range(round_count):
        for measure, times in sides:
            times.append(measure())
        sides.reverse()
    ratios = [new / old for old, new in zip(baseline, checkout)]
    durations = "".join(f"{format_duration(statistics.median(times)):>12}" for times in (baseline, checkout))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"{comparison.name:<36}{durations}{statistics.median(ratios):>8.2f}   {spread}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    baseline = parser.add_mutually_exclusive_group(required=True)
    baseline.add_argument("revision", nargs="?", help="a git revision, such as d6604d0")
    baseline.add_argument("--gauge", action="store_true", help="compare with bevy_gauge instead")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each side (default: 5)")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows whose name contains TEXT")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error(f"--rounds must be at least 1, not {arguments.rounds}")

    with tempfile.TemporaryDirectory() as work_directory:
        try:
            if arguments.gauge:
                comparisons = build_gauge_comparisons(Path(work_directory))
            else:
                comparisons = build_revision_comparisons(arguments.revision, Path(work_directory))
        except subprocess.CalledProcessError as error:
            sys.exit(f"`{' '.join(error.cmd)}` exited with status {error.returncode}")
        selected = [comparison for comparison in comparisons if arguments.only in comparison.name]
        if not selected:
            parser.error(f"--only {arguments.only!r} matches no row")
        print(f"{'':<36}{arguments.revision or 'bevy_gauge':>12}{'checkout':>12}{'ratio':>8}   range")
        for comparison in selected:
            print_comparison(comparison, arguments.rounds)


if __name__ == "__main__":
    main()
