//! Workloads for the benchmarks. This is public only because a benchmark is a crate of its own.
//! It is not part of the API.

pub use super::play_outs::{play_outs, PlayedOut, WeakPlayer};
pub use super::versions::{compare, Build, Said, Version};

use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::Heuristic;
use crate::bot::moves::Moves;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::game::{Block, Pit};
use crate::lab::checks::reference::pit::PlainPit;
use crate::lab::checks::reference::puzzle as plain_puzzle;
use crate::lab::measure::arena::{Case, Position, Simulator};
use crate::lab::puzzle;

/// The different pits and sets of the official cases.
pub fn official_kinds() -> Vec<Case> {
    Case::official_kinds()
}

/// One way to do a job.
pub struct Implementation {
    /// What the benchmark calls it.
    pub name: &'static str,
    /// Does the job once, and returns a checksum that is the same for every implementation.
    pub run: Box<dyn FnMut() -> i64>,
}

/// A job, and the implementations that are timed at it.
pub struct Workload {
    /// What the benchmark calls it.
    pub name: String,
    /// How many placements, pits or cases one run handles.
    pub elements: u64,
    /// The fastest is last.
    pub implementations: Vec<Implementation>,
}

/// Scoring every placement in 100 positions from the middle of a game.
pub fn scoring(case: &str) -> Workload {
    let case = Case::named(case).expect("the benchmark names real cases");
    let mut heuristic = Settings::shipped(Limit::Depth(0)).heuristic(case.size, Some(&case.set));
    let simulator = Simulator::new(&case);
    let mut positions = Vec::new();
    let mut elements = 0;
    for Position { pit, block } in simulator.positions(&mut heuristic, 100) {
        positions.push((pit, case.blocks[block].clone()));
        elements += simulator.blocks[block].placements.len() as u64;
    }
    let fastest = if Isa::detect() == Isa::Portable { "portable again (no AVX2)" } else { "SIMD" };
    let implementations = vec![
        plain_scoring(&positions, heuristic.clone()),
        bitboard_scoring("portable", Isa::Portable, &positions, heuristic.clone()),
        bitboard_scoring(fastest, Isa::detect(), &positions, heuristic),
    ];
    Workload { name: case.to_string(), elements, implementations }
}

fn plain_scoring(positions: &[(Pit, Block)], heuristic: Heuristic) -> Implementation {
    let positions: Vec<_> =
        positions.iter().map(|(pit, block)| (PlainPit::new(pit), block.clone())).collect();
    let run = Box::new(move || {
        let mut sum = 0;
        for (pit, block) in &positions {
            let scores =
                pit.moves(block).into_iter().map(|mv| pit.score(block, mv, &heuristic.weights));
            sum += scores.max().map_or(0, i64::from);
        }
        sum
    });
    Implementation { name: "plain", run }
}

fn bitboard_scoring(
    name: &'static str,
    isa: Isa,
    positions: &[(Pit, Block)],
    mut heuristic: Heuristic,
) -> Implementation {
    let positions: Vec<_> = positions
        .iter()
        .map(|(pit, block)| (*pit, Moves::new(isa, pit.size().floor, block)))
        .collect();
    let run = Box::new(move || {
        let mut sum = 0;
        for (pit, moves) in &positions {
            sum +=
                heuristic.score_all(pit, moves).iter().max().map_or(0, |&score| i64::from(score));
        }
        sum
    });
    Implementation { name, run }
}

/// The network's risk of 100 pits from the middle of a game.
pub fn network(case: &str) -> Workload {
    let case = Case::named(case).expect("the benchmark names real cases");
    let implementation = |name, isa| {
        let settings = Settings { isa, ..Settings::shipped(Limit::Depth(0)) };
        let mut network =
            settings.network(case.size, Some(&case.set)).expect("the network covers it");
        let positions = Simulator::new(&case).positions(&mut network, 100);
        let mut checksum =
            move |position: &Position| network.risk(&position.pit).to_bits() as i64 >> 8;
        let run = move || positions.iter().map(&mut checksum).sum();
        Implementation { name, run: Box::new(run) }
    };
    let implementations =
        vec![implementation("portable", Isa::Portable), implementation("SIMD", Isa::detect())];
    Workload { name: format!("{case}, the network"), elements: 100, implementations }
}

/// Solving 50 random cases of the two-piece puzzle.
pub fn puzzle() -> Workload {
    let implementation = |name, solve: fn(&puzzle::Puzzle) -> Option<usize>| {
        let cases: Vec<_> = (0..50).map(plain_puzzle::random_case).collect();
        Implementation {
            name,
            run: Box::new(move || {
                cases.iter().map(|case| solve(case).map_or(-1, |lines| lines as i64)).sum()
            }),
        }
    };
    let implementations = vec![
        implementation("plain", plain_puzzle::solve),
        implementation("bitboard", |case| Some(puzzle::solve(case)?.lines)),
    ];
    Workload { name: "puzzle".into(), elements: 50, implementations }
}
