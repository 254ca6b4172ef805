//! The replay buffer.

use super::actor::Sample;
use rand::Rng;
use std::collections::VecDeque;

/// How often a sample is learned from, on average.
const REUSE: usize = 4;
const SMALLEST_BATCH: usize = 512;

pub struct ReplayBuffer {
    samples: VecDeque<Sample>,
    /// How many samples the last round added.
    fresh: usize,
    /// How many samples the whole run has added.
    total: usize,
    /// What a model that is not new has in effect seen before.
    head_start: usize,
}

impl ReplayBuffer {
    pub fn new(head_start: usize) -> Self {
        Self { samples: VecDeque::new(), fresh: 0, total: 0, head_start }
    }

    /// Keeps the newest sixtieth of a run's samples, as older ones carry an older network's labels.
    pub fn add(&mut self, fresh: Vec<Sample>, total: u64) {
        self.fresh = fresh.len();
        self.total = total as usize;
        self.samples.extend(fresh);
        let keep = (self.total / 60).clamp(4000, 200_000);
        self.samples.drain(..self.samples.len().saturating_sub(keep));
    }

    /// What to learn from in one round. Batches grow with the run: what is left to learn gets
    /// fainter, and ever more small steps would only add noise and weight decay.
    pub fn batches(&self, random: &mut impl Rng) -> Vec<Vec<&Sample>> {
        let draws = REUSE * self.fresh;
        let batch_size = ((self.total + self.head_start) / 3000).max(SMALLEST_BATCH);
        let count = draws.div_ceil(batch_size);
        let mut draw = || &self.samples[random.random_range(0..self.samples.len())];
        (0..count).map(|_| (0..draws / count).map(|_| draw()).collect()).collect()
    }
}
