//! Self-play that yields pits, each with the risk that looking ahead gives it.

use super::backup::Backup;
use super::sloppy::sloppy_pit;
use super::task::Task;
use crate::bot::evaluator::network::Network;
use crate::bot::evaluator::{Evaluator, ROOT_CANDIDATES};
use crate::game::{Game, Pit};
use crate::lab::common::random::Random;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rand::Rng;

/// The share of the episodes that start in a dangerous pit. The others start in the empty one, and
/// keep the risk of ordinary pits from drifting.
const DANGEROUS_STARTS: f64 = 0.94;
/// The length of an episode that starts in a dangerous pit.
const SHORT_EPISODE: u64 = 12;
/// The length of an episode that starts in the empty pit.
const LONG_EPISODE: u64 = 40;
/// The share of the judge's episodes that start where a careless player left off, and their length.
const SLOPPY_STARTS: f64 = 0.25;
const SLOPPY_EPISODE: std::ops::RangeInclusive<u64> = 1..=24;
/// The share of the episodes that have their case's own height.
const OWN_HEIGHT: f64 = 0.9;
/// The share of the episodes that are played under a lowered rim.
const LOWERED_RIM: f64 = 0.8;
/// The number of turns for which an actor keeps its way of exploring.
const EXPLORATION_TURNS: u64 = 4;
/// The highest chance of a random candidate instead of the best. It averages a third of this.
const MAX_EPSILON: f64 = 0.24;
/// Below this risk, ordinary play would never show the network how a game is lost.
const SAFE: f64 = 1e-4;
/// The share of the turns in safe pits whose blocks are unlucky.
const UNLUCKY: f64 = 0.75;
/// How much of a pit's error is handed back to the pit before it.
const LAMBDA: f32 = 0.7;
/// The greatest factor that is handed back, so that one surprise does not swamp the earlier labels.
const GREATEST_ERROR: f32 = 5.0;
/// The share of the background that each backup takes off. At 0.08 training on 6x6 still drifted.
const DRAIN: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Sample {
    pub pit: Pit,
    pub head: usize,
    pub risk: f32,
}

/// One turn of an episode.
struct Step {
    sample: Sample,
    /// The risk that the network itself gives the pit.
    predicted: f32,
    /// Whether the next step's pit came of an unlucky block and the best reply to it.
    is_on_way_to_loss: bool,
}

#[derive(Default)]
struct Exploration {
    /// Whether blocks come in proportion to their risk, as they do in the games that are lost.
    is_unlucky: bool,
    epsilon: f64,
}

/// Plays episode after episode of one task, from round to round.
pub struct Actor {
    pub task: usize,
    random: Random,
    game: Option<Game>,
    length: u64,
    exploration: Exploration,
}

impl Actor {
    pub fn new(task: usize, random: Random) -> Self {
        Self { task, random, game: None, length: 0, exploration: Exploration::default() }
    }

    /// Plays on for some turns, and labels their pits.
    pub fn play(&mut self, backup: &mut Backup, turns: usize, extra_curvature: f64) -> Vec<Sample> {
        let mut steps: Vec<Step> = (0..turns).map(|_| self.step(backup, extra_curvature)).collect();
        hand_errors_back(&mut steps);
        steps.iter().map(|step| step.sample).collect()
    }

    /// Labels the current pit with a Bellman backup, and plays one block.
    fn step(&mut self, backup: &mut Backup, extra_curvature: f64) -> Step {
        let task = backup.task;
        let mut game =
            self.game.take().unwrap_or_else(|| self.start_episode(task, &mut backup.network));
        let pit = *game.pit();
        let predicted = backup.network.risk(&pit);
        let risks = backup.risks(&pit, predicted, &mut self.random);
        let mean = risks.iter().map(|block| block.risk).sum::<f64>() / risks.len() as f64;
        let network = &mut backup.network;
        let discounted = network.discount(mean) / (1.0 + extra_curvature * mean.ln().powi(2));
        let risk = discounted - drain(network, &pit, mean) + hazard(&pit);

        if game.blocks().is_multiple_of(EXPLORATION_TURNS) {
            let epsilon = self.random.random::<f64>().powi(2) * MAX_EPSILON;
            let is_unlucky = risk < SAFE && self.random.random_bool(UNLUCKY);
            self.exploration = Exploration { is_unlucky, epsilon };
        }
        let is_unlucky = self.exploration.is_unlucky;
        let chances = risks.iter().map(|block| if is_unlucky { block.risk } else { 1.0 });
        let drawn =
            self.random.sample(WeightedIndex::new(chances).expect("every risk is positive"));
        let moves = risks[drawn].moves;
        let mut candidates = Vec::new();
        network.rank(&pit, moves, ROOT_CANDIDATES, &mut candidates);
        let mut is_on_way_to_loss = false;
        if !candidates.is_empty() {
            let rank = self.pick(candidates.len());
            game.place(&moves.placements[candidates[rank].placement]);
            if game.blocks() < self.length {
                self.game = Some(game);
                is_on_way_to_loss = is_unlucky && rank == 0;
            }
        }
        let sample = Sample { pit, head: task.head, risk: risk as f32 };
        Step { sample, predicted: predicted as f32, is_on_way_to_loss }
    }

    fn start_episode(&mut self, task: &Task, network: &mut Network) -> Game {
        let random = &mut self.random;
        if task.has_sloppy_starts && random.random_bool(SLOPPY_STARTS) {
            self.length = random.random_range(SLOPPY_EPISODE);
            let mut height = task.case().size.height;
            if random.random() {
                height = random.random_range(task.heights.clone());
            }
            return Game::from_pit(sloppy_pit(task, height, random));
        }
        let is_dangerous = random.random_bool(DANGEROUS_STARTS);
        let mut pit = Pit::empty(task.case().size);
        self.length = LONG_EPISODE;
        if let Some(&start) = task.starts.choose(random) {
            if is_dangerous {
                pit = start;
                self.length = SHORT_EPISODE;
            }
        }
        if !random.random_bool(OWN_HEIGHT) {
            pit = pit.with_height(random.random_range(task.heights.clone()));
        }
        if random.random_bool(LOWERED_RIM) {
            pit = network.view(&pit, &task.simulator.blocks[0]);
        }
        Game::from_pit(pit)
    }

    /// Epsilon-greedy, and small slips are more common than big ones.
    fn pick(&mut self, candidates: usize) -> usize {
        if !self.random.random_bool(self.exploration.epsilon) {
            return 0;
        }
        let reach = self.random.random_range(0..candidates);
        self.random.random_range(0..=reach)
    }
}

/// The λ-return (Sutton, 1988), by importance sampling. An unlucky block is drawn in proportion to
/// its part of a label, so the factor by which the network errs on the pit that follows is an
/// unbiased estimate of the label's own. A slow way to lose is then learned many blocks at a time.
fn hand_errors_back(steps: &mut [Step]) {
    let mut later_error = 1.0;
    for step in steps.iter_mut().rev() {
        if step.is_on_way_to_loss {
            step.sample.risk *= 1.0 + LAMBDA * (later_error - 1.0);
        }
        later_error = (step.sample.risk / step.predicted).min(GREATEST_ERROR);
    }
}

/// Relative value iteration (White, 1963). Under a mild discount, errors of fit pile up into a
/// background risk, and in time it hides what tells calm pits apart. The empty pit's risk stands for
/// it. Taking the same amount off every pit changes no ranking, and forgets no slow way to lose.
fn drain(network: &mut Network, pit: &Pit, mean: f64) -> f64 {
    DRAIN * network.risk(&Pit::empty(pit.size())).min(mean).min(SAFE)
}

/// In an easy pit the true risk has no floor that training could find, and this gives the network a
/// reason to keep the stack low. It must stay well under the real risks of every pit that matters,
/// or the network trades those for a low stack.
fn hazard(pit: &Pit) -> f64 {
    let headroom = pit.size().height - pit.layers().len();
    (-24.0 - 2.0 * headroom as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::clock::Limit;
    use crate::bot::evaluator::network::model::{Model, OUTPUT_BIAS};
    use crate::bot::settings::Settings;
    use crate::lab::common::random::random_stream;
    use crate::lab::measure::arena::{Case, Simulator};
    use std::sync::Arc;

    #[test]
    fn a_backup_wears_off_a_background_risk_under_the_mildest_discount() {
        let case: Case = "6x6x6-extended".parse().unwrap();
        let shipped = Settings::shipped(Limit::Depth(0));
        let mut header = shipped.network.model(case.size.floor).unwrap().header.clone();
        header.least_discount = 99;
        // A model that gives every pit the same small risk.
        let mut weights = vec![0; header.width.head(1).start];
        weights[header.width.output_layer(0).start + OUTPUT_BIAS] = -900;
        let model = Arc::new(Model::new(header, weights));
        let task = Task {
            simulator: Simulator::new(&case),
            head: 0,
            heights: 6..=6,
            heuristic: shipped.heuristic(case.size, Some(&case.set)),
            starts: Vec::new(),
            has_sloppy_starts: false,
        };
        let mut backup = Backup::new(&task, &model, 41);
        let background = backup.network.risk(&Pit::empty(case.size));
        let label = Actor::new(0, random_stream(1, 0)).play(&mut backup, 1, 0.0)[0].risk;
        assert!((0.7..0.85).contains(&(f64::from(label) / background)), "{label} of {background}");
    }

    #[test]
    fn an_error_goes_back_along_the_way_to_a_loss_and_no_further() {
        let pit = Pit::empty("3x3x6-basic".parse::<Case>().unwrap().size);
        let step = |risk, is_on_way_to_loss| Step {
            sample: Sample { pit, head: 0, risk },
            predicted: 1e-6,
            is_on_way_to_loss,
        };
        // Only the last pit is misjudged: it is twice as risky as the network says.
        let mut steps = [step(1e-6, false), step(1e-6, true), step(1e-6, true), step(2e-6, true)];
        hand_errors_back(&mut steps);
        let expected = [1.0, 1.0 + LAMBDA * LAMBDA, 1.0 + LAMBDA, 2.0];
        for (step, factor) in steps.iter().zip(expected) {
            assert!((step.sample.risk / 1e-6 - factor).abs() < 1e-4, "{}", step.sample.risk);
        }
    }
}
