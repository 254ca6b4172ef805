//! The cases of a training run, and how well a model plays them.

use super::Training;
use crate::bot::heuristic::Heuristic;
use crate::bot::judge::Judge;
use crate::bot::network::model::{Model, Network};
use crate::bot::vector::Isa;
use crate::lab::case::Case;
use crate::lab::practice::Practice;
use crate::lab::stats::Survival;
use std::ops::RangeInclusive;
use std::time::Duration;

pub struct Lesson {
    case: Case,
    pub practice: Practice,
    pub head: usize,
    pub heights: RangeInclusive<usize>,
    heuristic: Heuristic,
}

impl Lesson {
    pub fn judge<'a>(&self, model: Option<&'a Model>) -> Judge<'a> {
        Judge {
            heuristic: self.heuristic,
            network: model.map(|model| Network { model, head: self.head, isa: Isa::detect() }),
        }
    }
}

pub struct Syllabus(Vec<Lesson>);

impl Syllabus {
    pub fn new(training: &Training, model: &Model) -> Self {
        let lesson = |case: Case| Lesson {
            practice: Practice::new(&case),
            head: model
                .coverage
                .iter()
                .position(|head| head.set == case.set)
                .expect("each set has a head"),
            heights: training.heights(&case),
            heuristic: Heuristic::new(
                training.old.weights.weights(case.size.floor, Some(&case.set)),
            ),
            case,
        };
        Self(training.distinct_cases().into_iter().map(lesson).collect())
    }

    pub fn lesson(&self, case: &Case) -> &Lesson {
        self.0.iter().find(|lesson| lesson.case == *case).expect("each case has a lesson")
    }

    /// Plays each case for an equal part of `time`, with the heuristic alone if there is no model.
    pub fn measure(&self, model: Option<&Model>, seed: u64, time: Duration) -> Vec<Survival> {
        self.0
            .iter()
            .map(|lesson| {
                lesson.practice.measure(&lesson.judge(model), seed, time / self.0.len() as u32)
            })
            .collect()
    }
}

/// Whether the log ratio of blocks per loss, averaged over the cases by how well each is known, is
/// two standard errors below zero.
pub fn is_clearly_worse(new: &[Survival], best: &[Survival]) -> bool {
    let (mut sum, mut precision) = (0.0, 0.0);
    for (new, best) in new.iter().zip(best) {
        let weight = 1.0 / (1.0 / (new.losses as f64 + 0.5) + 1.0 / (best.losses as f64 + 0.5));
        sum += weight * (new.smoothed() / best.smoothed()).ln();
        precision += weight;
    }
    sum < -2.0 * precision.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_drop_loses_the_place_of_the_best() {
        let play = |losses, blocks| {
            [(0..losses).map(|_| Survival::of_game(blocks, true)).sum::<Survival>()]
        };
        assert!(is_clearly_worse(&play(200, 50), &play(100, 100)));
        assert!(!is_clearly_worse(&play(2, 50), &play(1, 100)));
        assert!(!is_clearly_worse(&play(100, 100), &play(200, 50)));
        assert!(!is_clearly_worse(&play(100, 1), &[]));
    }
}
