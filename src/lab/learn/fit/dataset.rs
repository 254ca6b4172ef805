//! The fit's data: for each position, some moves with their features and the judge's grades.

use crate::bot::evaluator::heuristic::{count_features, Counts, Heuristic, Weights, FEATURE_COUNT};
use crate::bot::evaluator::Evaluator;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::random_stream;
use crate::lab::measure::arena::Position;
use crate::lab::measure::grade::Sampler;
use crate::lab::measure::judge::Judge;
use rayon::prelude::*;

/// How many replicas of the estimator a round takes its positions from.
const REPLICAS: u64 = 2;
/// How many positions a round takes from each replica.
const POSITIONS: usize = 1500;
/// How many of the student's favourites are graded, beside the judge's.
const FAVOURITES: usize = 24;
/// The error, in doublings of the odds of a loss, that lowers the judge's preference by a factor of
/// e.
const TEMPERATURE: f64 = 0.14;

/// Sums over examples are made in parts of this size, so that they do not depend on the threads.
pub const EXAMPLES_PER_TASK: usize = 500;

/// One position. The judge's best move is the first.
pub struct Example {
    pub counts: Vec<Counts>,
    /// How many doublings of the odds of a loss each move is behind the best.
    pub errors: Vec<f32>,
    /// The judge's preference for each move: the softmax of the errors, negated.
    pub preferences: Vec<f32>,
}

#[derive(Default)]
pub struct Dataset {
    pub examples: Vec<Example>,
}

impl Dataset {
    /// Adds a round of positions from the play of the `student`, which is the heuristic that is
    /// being fitted. With no student, they are from the judge's play.
    pub fn gather(
        &mut self,
        sampler: &Sampler,
        student: Option<&Weights>,
        seed: u64,
        round: u64,
        monitor: &dyn Monitor,
    ) {
        let of_replica = |replica: u64| {
            let random = &mut random_stream(seed, round * REPLICAS + replica);
            let mut student = student.map(Heuristic::new);
            // With no student to narrow them down, all moves are graded, which takes longer.
            let count = if student.is_some() { POSITIONS } else { POSITIONS / 3 };
            let player = student.as_mut().map(|student| student as &mut dyn Evaluator);
            let mut judge = sampler.judge();
            let mut examples = Vec::new();
            for position in sampler.positions(player, count, random, monitor) {
                if monitor.should_stop() {
                    break;
                }
                if let Some(example) =
                    Example::new(sampler, &mut judge, student.as_mut(), &position)
                {
                    examples.push(example);
                }
            }
            examples
        };
        self.examples.par_extend((0..REPLICAS).into_par_iter().flat_map_iter(of_replica));
    }
}

impl Example {
    /// `None` if there is no choice to learn from.
    fn new(
        sampler: &Sampler,
        judge: &mut Judge,
        student: Option<&mut Heuristic>,
        position: &Position,
    ) -> Option<Self> {
        let Position { pit, block } = position;
        let moves = &sampler.simulator.blocks[*block];
        let grades = match student {
            Some(student) => {
                let mut favourites = Vec::new();
                student.rank(pit, moves, FAVOURITES, &mut favourites);
                judge
                    .rank(pit, moves, favourites.iter().map(|favourite| favourite.placement))
                    .grades
            }
            None => sampler.grade_all(judge, position),
        };
        let [best, _, ..] = &grades[..] else { return None };
        let counts = count_features(pit, moves);
        let errors: Vec<f32> =
            grades.iter().map(|grade| (grade.log_odds - best.log_odds) as f32).collect();
        let preferences =
            softmax(errors.iter().map(|&error| -f64::from(error) / TEMPERATURE).collect());
        Some(Self {
            counts: grades.iter().map(|grade| counts[grade.index]).collect(),
            errors,
            preferences: preferences.into_iter().map(|preference| preference as f32).collect(),
        })
    }

    /// The student's preferences: the softmax of its scores.
    pub fn choices(&self, weights: &Weights) -> Vec<f64> {
        softmax(self.counts.iter().map(|counts| score(weights, counts)).collect())
    }

    pub fn cross_entropy(&self, choices: &[f64]) -> f64 {
        let terms =
            self.preferences.iter().zip(choices).filter(|(&preference, _)| preference > 1e-6);
        terms.map(|(&preference, choice)| -f64::from(preference) * choice.max(1e-300).ln()).sum()
    }
}

/// A move's score. It is added up in several running sums, because the compiler may not reorder
/// one.
fn score(weights: &Weights, counts: &Counts) -> f64 {
    let mut sums = [0.0; 4];
    for feature in 0..FEATURE_COUNT {
        sums[feature % 4] += weights[feature] * f64::from(counts[feature]);
    }
    sums.iter().sum()
}

fn softmax(mut scores: Vec<f64>) -> Vec<f64> {
    let highest = scores.iter().copied().fold(f64::MIN, f64::max);
    for score in &mut scores {
        *score = (*score - highest).max(-600.0).exp();
    }
    let sum: f64 = scores.iter().sum();
    scores.into_iter().map(|score| score / sum).collect()
}
