//! Compares a run's result with the player that it should beat, on fresh seeds.

use crate::arena::referee::TURNS_TO_WIN;
use crate::arena::{Case, Entrant, Simulator};
use crate::bot::settings::Settings;
use crate::game::Game;
use crate::monitor::Monitor;
use crate::random::random_stream;
use crate::risk::{Danger, Findings, Splitting, Survey};
use anyhow::Result;
use rand::seq::IndexedRandom;
use std::time::Duration;

/// Fewer than usual, so that a short run finishes some replicas.
const WALKERS: u32 = 8;
/// How many moves of each case are compared.
const MOVES: usize = 1000;

pub struct Comparison {
    pub cases: Vec<Case>,
    pub players: [Settings; 2],
    /// For each case, each player's.
    pub findings: Vec<Vec<Findings>>,
}

pub fn compare(
    cases: Vec<Case>,
    players: [Settings; 2],
    time: Duration,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Comparison> {
    let entrants = players
        .clone()
        .map(|it| Entrant::in_process(String::new(), move || it.clone().into_agent()));
    let survey = Survey {
        cases: cases.clone(),
        entrants: entrants.into(),
        guides: players.to_vec(),
        splitting: Splitting::for_game(TURNS_TO_WIN, WALKERS, Danger::Shape),
        replicas: None,
        time: Some(time),
        seed,
        keeps_games: false,
    };
    Ok(Comparison { cases, players, findings: survey.run(monitor)? })
}

/// In how many of the first player's positions the second would move otherwise at depth 0, and of
/// how many.
pub fn differing_moves(cases: &[Case], players: &[Settings; 2]) -> (usize, usize) {
    let mut differing = 0;
    let random = &mut random_stream(0, 0);
    for case in cases {
        let simulator = Simulator::new(case);
        let mut evaluators =
            players.each_ref().map(|player| player.evaluator(case.size, Some(&case.set)));
        let mut game = Game::new(case.size);
        for _ in 0..MOVES {
            let moves = simulator.blocks.choose(random).expect("a case has blocks");
            let [first, second] = evaluators.each_mut().map(|evaluator| {
                let pit = evaluator.view(game.pit(), moves);
                evaluator.greedy(&pit, moves, &mut Vec::new()).map(|best| best.placement)
            });
            differing += usize::from(first != second);
            if first.and_then(|best| game.place(&moves.placements[best])).is_none() {
                game = Game::new(case.size);
            }
        }
    }
    (differing, MOVES * cases.len())
}
