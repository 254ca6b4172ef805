//! The replay buffer.

use super::actor::Sample;
use rand::Rng;
use std::collections::VecDeque;

const BATCH: usize = 128;

#[derive(Default)]
pub struct RecentSamples(VecDeque<Sample>);

impl RecentSamples {
    /// Keeps the newest thirtieth of a run's samples, as older ones carry an older network's labels.
    pub fn add(&mut self, fresh: Vec<Sample>, total: u64) {
        self.0.extend(fresh);
        let keep = (total / 30).clamp(4000, 200_000) as usize;
        self.0.drain(..self.0.len().saturating_sub(keep));
    }

    pub fn batch(&self, random: &mut impl Rng) -> Vec<&Sample> {
        (0..BATCH.min(self.0.len()))
            .map(|_| &self.0[random.random_range(0..self.0.len())])
            .collect()
    }
}
