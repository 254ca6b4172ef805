//! The one loop that runs CMA-ES within a learner's session.

use super::evolution::{Evolution, Fitness, Generation, SearchProgress, Space};
use super::learner::Session;
use crate::lab::common::monitor::Monitor;
use anyhow::Result;
use std::time::Duration;

pub struct SearchLoop<'a> {
    pub space: &'a Space,
    pub fitness: Fitness<'a>,
    pub seed: u64,
    /// The most generations, with those before a kill.
    pub generations: Option<u64>,
    /// The search's part of the time for learning.
    pub time: Option<Duration>,
    /// The session's seconds from which that time is counted.
    pub began: f64,
    pub monitor: &'a dyn Monitor,
    /// What the user is told if the fitness cannot tell any candidates apart.
    pub note_if_flat: String,
}

impl SearchLoop<'_> {
    /// Searches on from `progress` until the budget is spent. After each generation, the learner
    /// gets to keep the new progress, and to show it.
    pub fn run(
        self,
        mut progress: SearchProgress,
        session: &mut Session,
        mut after_generation: impl FnMut(&SearchProgress, Generation, &mut Session) -> Result<()>,
    ) -> Result<()> {
        let mut evolution = Evolution::new(self.space, self.fitness, &progress, self.seed);
        loop {
            let seconds = session.seconds() - self.began;
            let time_spent = self.time.map_or(0.0, |time| seconds / time.as_secs_f64());
            let step = evolution.step(&mut progress, time_spent, self.generations, self.monitor)?;
            let Some(generation) = step else { break };
            after_generation(&progress, generation, session)?;
        }
        if evolution.is_flat() {
            session.user.note(self.note_if_flat);
        }
        Ok(())
    }
}
