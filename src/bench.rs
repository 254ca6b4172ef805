//! Workloads for `benches/speed.rs`, and the plain versions that they and the tests compare with.
//! This is public only because a benchmark is a crate of its own. It is not part of the API.

pub(crate) mod plain_pit;
pub(crate) mod plain_puzzle;

use crate::bot::settings::Settings;
use crate::bot::moves::Moves;
use crate::bot::judge::{Judge, Scratch};
use crate::bot::simd::Isa;
use crate::game::{Block, Pit};
use crate::arena::Case;
use crate::practice::{random_stream, Practice};
use crate::puzzle;
use plain_pit::PlainPit;
use rand::Rng;

/// One way to do a job. `run` returns a checksum, which is the same for every version.
pub struct Version {
    pub name: &'static str,
    pub run: Box<dyn FnMut() -> i64>,
}

pub struct Workload {
    pub name: String,
    /// How many placements or cases one run handles.
    pub elements: u64,
    /// The fastest is last.
    pub versions: Vec<Version>,
}

/// Scoring every placement in 100 positions from the middle of a game.
pub fn scoring(case: &str) -> Workload {
    let case = Case::named(case).expect("the benchmark names real cases");
    let heuristic = Settings::shipped().judge(case.size, Some(&case.set)).heuristic;
    let positions = mid_game_positions(&case, Judge { heuristic, network: None });
    let with_moves = |isa| -> Vec<(Pit, Moves)> {
        positions
            .iter()
            .map(|(pit, block)| (*pit, Moves::new(isa, case.size.floor, block)))
            .collect()
    };
    let bitboards = |name, isa| {
        let (positions, mut scores) = (with_moves(isa), Vec::new());
        let mut best = move |(pit, moves): &(Pit, Moves)| {
            heuristic.score(pit, moves, &mut scores);
            scores.iter().max().map_or(0, |&score| i64::from(score))
        };
        Version { name, run: Box::new(move || positions.iter().map(&mut best).sum()) }
    };
    let plain: Vec<_> =
        positions.iter().map(|(pit, block)| (PlainPit::new(pit), block.clone())).collect();
    let plain_best = move |(pit, block): &(PlainPit, Block)| {
        pit.moves(block)
            .into_iter()
            .map(|mv| pit.score(block, mv, &heuristic.weights))
            .max()
            .map_or(0, i64::from)
    };
    Workload {
        name: case.to_string(),
        elements: with_moves(Isa::Portable)
            .iter()
            .map(|(_, moves)| moves.placements.len() as u64)
            .sum(),
        versions: vec![
            Version { name: "plain", run: Box::new(move || plain.iter().map(plain_best).sum()) },
            bitboards("portable", Isa::Portable),
            bitboards(
                if Isa::detect() == Isa::Portable { "portable again (no AVX2)" } else { "vector" },
                Isa::detect(),
            ),
        ],
    }
}

fn mid_game_positions(case: &Case, judge: Judge) -> Vec<(Pit, Block)> {
    let (practice, mut random, mut pit) =
        (Practice::new(case), random_stream(0, 0), Pit::empty(case.size));
    let turns = std::iter::repeat_with(|| {
        let block = random.random_range(0..case.blocks.len());
        let (before, moves) = (pit, &practice.blocks[block]);
        let best = judge.greedy(&pit, moves, &mut Scratch::default());
        pit = best.map_or(Pit::empty(case.size), |best| moves.after(&pit, best.placement));
        (before, case.blocks[block].clone())
    });
    turns.skip(50).step_by(7).take(100).collect()
}

/// Solving 50 random cases of the two-piece puzzle.
pub fn puzzle() -> Workload {
    let version = |name, solve: fn(&puzzle::Case) -> Option<usize>| {
        let cases: Vec<_> = (0..50).map(plain_puzzle::random_case).collect();
        Version {
            name,
            run: Box::new(move || {
                cases.iter().map(|case| solve(case).map_or(-1, |lines| lines as i64)).sum()
            }),
        }
    };
    let versions = vec![
        version("plain", plain_puzzle::solve),
        version("bitboard", |case| Some(puzzle::solve(case)?.lines)),
    ];
    Workload { name: "puzzle".into(), elements: 50, versions }
}
