//! The plain, portable and vector versions side by side: `cargo bench --bench speed`.

use blockout::bench::{network, puzzle, scoring, Version, Workload};
use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 25;

fn main() {
    let mut workloads = [
        scoring("6x6x6-extended"),
        network("6x6x6-extended"),
        scoring("3x3x6-basic"),
        network("3x3x6-basic"),
        scoring("10x1x20-tetris"),
        puzzle(),
    ];
    for Workload { name, versions, .. } in &mut workloads {
        let checksums: Vec<i64> = versions.iter_mut().map(|version| (version.run)()).collect();
        assert!(
            checksums.iter().all(|&sum| sum == checksums[0]),
            "{name}: the versions differ: {checksums:?}"
        );
    }
    workloads.iter_mut().for_each(print_ratios);
}

/// The versions take turns, so that a noisy machine slows them alike.
fn print_ratios(Workload { name, elements, versions }: &mut Workload) {
    let rounds: Vec<Vec<f64>> =
        (0..ROUNDS).map(|_| versions.iter_mut().map(seconds_a_run).collect()).collect();
    let fastest = versions.len() - 1;
    // Of 25 sorted values, the 8th and the 18th are a 95% interval for the median.
    let median = |value: &dyn Fn(&[f64]) -> f64| {
        let mut values: Vec<f64> = rounds.iter().map(|times| value(times)).collect();
        values.sort_by(f64::total_cmp);
        format!("{:.1} ({:.1} to {:.1})", values[12], values[7], values[17])
    };
    println!(
        "{name}: {} takes {} ns each",
        versions[fastest].name,
        median(&|times| times[fastest] * 1e9 / *elements as f64)
    );
    for (index, version) in versions[..fastest].iter().enumerate() {
        println!(
            "  {} times as fast as {}",
            median(&|times| times[index] / times[fastest]),
            version.name
        );
    }
}

fn seconds_a_run(version: &mut Version) -> f64 {
    let start = Instant::now();
    let mut runs = 0.0;
    while start.elapsed() < Duration::from_millis(20) {
        black_box((version.run)());
        runs += 1.0;
    }
    start.elapsed().as_secs_f64() / runs
}
