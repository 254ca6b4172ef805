//! Self-play that yields pits, each with the risk that one block of look-ahead gives it.

use super::syllabus::Lesson;
use crate::bot::judge::{discounted, Judge, Scratch};
use crate::bot::network::model::Model;
use crate::game::{Pit, Size};
use rand::distr::weighted::WeightedIndex;
use rand::Rng;
use rand_pcg::Pcg64Mcg;
use std::ops::Range;

/// The share of the games that have their case's own height.
const OWN_HEIGHT: f64 = 0.75;
const GAME_TURNS: Range<u32> = 100..300;
/// An actor keeps its mood for so many turns.
const MOOD_TURNS: u32 = 16;
/// The highest chance of a random candidate instead of the best. It averages a third of this.
const MOST_BLUNDERS: f64 = 0.24;
/// Below this risk, ordinary play would never show the network how a game is lost.
const SAFE: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct Sample {
    pub pit: Pit,
    pub head: usize,
    pub risk: f32,
}

#[derive(Default)]
struct Mood {
    /// Whether blocks come in proportion to their risk, as they do in the games that are lost.
    is_unlucky: bool,
    blunders: f64,
}

/// One game that goes on from round to round.
pub struct Actor<'a> {
    lesson: &'a Lesson,
    random: Pcg64Mcg,
    pit: Pit,
    turns_left: u32,
    mood: Mood,
    scratch: Scratch,
}

impl<'a> Actor<'a> {
    pub fn new(lesson: &'a Lesson, random: Pcg64Mcg) -> Self {
        let pit = Pit::empty(lesson.practice.size);
        Self {
            lesson,
            random,
            pit,
            turns_left: 0,
            mood: Mood::default(),
            scratch: Scratch::default(),
        }
    }

    /// Labels the current pit, and plays one block.
    pub fn step(&mut self, model: &Model, impatience: f64) -> Sample {
        let judge = &self.lesson.judge(Some(model));
        if self.turns_left == 0 {
            self.start_game();
        }
        let risks = self.lesson.practice.best_replies(judge, &self.pit, &mut self.scratch);
        let mean = risks.iter().sum::<f64>() / risks.len() as f64;
        let risk = discounted(mean, impatience) + hazard(&self.pit);
        let sample = Sample { pit: self.pit, head: self.lesson.head, risk: risk as f32 };

        if self.turns_left.is_multiple_of(MOOD_TURNS) {
            let blunders = self.random.random::<f64>().powi(2) * MOST_BLUNDERS;
            self.mood = Mood { is_unlucky: risk < SAFE && self.random.random(), blunders };
        }
        let chances = risks.iter().map(|&risk| if self.mood.is_unlucky { risk } else { 1.0 });
        let drawn =
            self.random.sample(WeightedIndex::new(chances).expect("every risk is positive"));
        self.play(judge, drawn);
        sample
    }

    fn start_game(&mut self) {
        let Lesson { practice, heights, .. } = self.lesson;
        let height = match self.random.random_bool(OWN_HEIGHT) {
            true => practice.size.height,
            false => self.random.random_range(heights.clone()),
        };
        self.pit = Pit::empty(Size { height, ..practice.size });
        (self.turns_left, self.mood) = (self.random.random_range(GAME_TURNS), Mood::default());
    }

    fn play(&mut self, judge: &Judge, block: usize) {
        let moves = &self.lesson.practice.blocks[block];
        let candidates = judge.choices(&self.pit, moves, &mut self.scratch);
        if candidates.is_empty() {
            self.turns_left = 0;
            return;
        }
        // Small blunders are more common than big ones.
        let reach = if self.random.random_bool(self.mood.blunders) {
            self.random.random_range(0..candidates.len())
        } else {
            0
        };
        self.pit =
            moves.after(&self.pit, candidates[self.random.random_range(0..=reach)].placement);
        self.turns_left -= 1;
    }
}

/// A risk far too small to matter in a hard pit. In an easy one the true risk has no floor that
/// training could find, and this gives the network a reason to keep the stack low.
fn hazard(pit: &Pit) -> f64 {
    let headroom = pit.size().height - pit.layers().len();
    (-12.0 - 2.0 * headroom as f64).exp()
}
