//! Self-play that yields pits, each with the risk that one block of look-ahead gives it.

use crate::bot::judge::{discount, Candidate, Judge, Scratch};
use crate::game::{Pit, Size};
use crate::knob;
use crate::lab::practice::Practice;
use rand::seq::IndexedRandom;
use rand::Rng;
use rand_pcg::Pcg64Mcg;
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub struct Sample {
    pub pit: Pit,
    pub head: usize,
    pub risk: f32,
}

/// A case to train on.
pub struct Lesson {
    pub practice: Practice,
    pub head: usize,
    pub heights: RangeInclusive<usize>,
}

/// One game that goes on from round to round.
pub struct Actor<'a> {
    lesson: &'a Lesson,
    random: Pcg64Mcg,
    pit: Pit,
    turns_left: u32,
    /// Whether blocks come in proportion to their risk, as they do in the games that are lost.
    unlucky: bool,
    blunders: f64,
    scratch: Scratch,
}

impl<'a> Actor<'a> {
    pub fn new(lesson: &'a Lesson, random: Pcg64Mcg) -> Self {
        let pit = Pit::empty(lesson.practice.size);
        Self { lesson, random, pit, turns_left: 0, unlucky: false, blunders: 0.0, scratch: Scratch::default() }
    }

    fn start_game(&mut self) {
        let Lesson { practice, heights, .. } = self.lesson;
        let height = if self.random.random_bool(0.75) { practice.size.height } else { self.random.random_range(heights.clone()) };
        self.pit = Pit::empty(Size { height, ..practice.size });
        self.turns_left = self.random.random_range(100..300);
    }

    pub fn step(&mut self, judge: &Judge) -> Sample {
        if self.turns_left == 0 {
            self.start_game();
        }
        if self.turns_left % 16 == 0 {
            self.unlucky = self.random.random_bool(knob!("UNLUCKY", 0.5));
            self.blunders = self.random.random::<f64>().powi(2) * knob!("EXPLORE", 0.2) * 3.0;
        }
        let blocks = &self.lesson.practice.blocks;
        let k = knob!("TK", 8) as usize;
        let risks: smallvec::SmallVec<[f64; 64]> = blocks.iter().map(|moves| judge.rank(&self.pit, moves, k, &mut self.scratch).first().map_or(1.0, |best| best.cost)).collect();
        let mean = risks.iter().sum::<f64>() / blocks.len() as f64;
        let headroom = self.pit.size().height - self.pit.layers().len();
        let risk = discount() * mean + (-knob!("HAZ", 12.0) - 2.0 * headroom as f64).exp();
        let sample = Sample { pit: self.pit, head: self.lesson.head, risk: risk as f32 };

        let weight = |block: usize| if self.unlucky { risks[block] } else { 1.0 };
        let block = rand::seq::index::sample_weighted(&mut self.random, blocks.len(), weight, 1).map_or(0, |picked| picked.index(0));
        let candidates: &[Candidate] = judge.rank(&self.pit, &blocks[block], judge.greedy_candidates(), &mut self.scratch);
        let chosen = if self.random.random_bool(self.blunders) { candidates[..self.random.random_range(0..=candidates.len()).max(candidates.len().min(1))].choose(&mut self.random) } else { candidates.first() };
        match chosen {
            Some(chosen) => {
                self.pit = blocks[block].after(&self.pit, chosen.placement);
                self.turns_left -= 1;
            }
            None => self.turns_left = 0,
        }
        sample
    }
}
