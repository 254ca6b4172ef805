//! The plain, portable and vector implementations side by side: `cargo bench --bench speed`.

use blockout::bench::{network, puzzle, scoring, Implementation, Workload};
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
    for Workload { name, implementations, .. } in &mut workloads {
        let checksums: Vec<i64> =
            implementations.iter_mut().map(|implementation| (implementation.run)()).collect();
        assert!(
            checksums.iter().all(|&sum| sum == checksums[0]),
            "{name}: the versions differ: {checksums:?}"
        );
    }
    for workload in &mut workloads {
        print_ratios(workload);
    }
}

/// The implementations take turns, so that a noisy machine slows them alike.
fn print_ratios(Workload { name, elements, implementations }: &mut Workload) {
    // For each implementation, its time in each round.
    let mut times = vec![Vec::new(); implementations.len()];
    for _ in 0..ROUNDS {
        for (implementation, times) in implementations.iter_mut().zip(&mut times) {
            times.push(seconds_per_run(implementation));
        }
    }
    let (fastest, others) = implementations.split_last().expect("a workload has implementations");
    let fastest_times = &times[others.len()];
    let nanoseconds = fastest_times.iter().map(|time| time * 1e9 / *elements as f64);
    println!("{name}: {} takes {} ns each", fastest.name, median(nanoseconds.collect()));
    for (other, times) in others.iter().zip(&times) {
        let ratios = times.iter().zip(fastest_times).map(|(time, fastest)| time / fastest);
        println!("  {} times as fast as {}", median(ratios.collect()), other.name);
    }
}

/// Of 25 sorted values, the 8th and the 18th are a 95% interval for the median.
fn median(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    format!("{:.1} ({:.1} to {:.1})", values[12], values[7], values[17])
}

fn seconds_per_run(implementation: &mut Implementation) -> f64 {
    let start = Instant::now();
    let mut runs = 0.0;
    while start.elapsed() < Duration::from_millis(20) {
        black_box((implementation.run)());
        runs += 1.0;
    }
    start.elapsed().as_secs_f64() / runs
}
