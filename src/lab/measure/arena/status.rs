//! How far a run of the arena has come, and whether it should stop. All its threads share this.

use super::Arena;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::stats::Sprt;
use crate::lab::common::text::count;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// With no other budget, a sequential test gives up when nobody has lost after either of these.
const SPRT_PATIENCE_BLOCKS: u64 = 1_000_000;
const SPRT_PATIENCE: Duration = Duration::from_secs(30);

pub struct RunStatus<'a> {
    arena: &'a Arena<'a>,
    monitor: &'a dyn Monitor,
    started: Instant,
    games: AtomicU64,
    blocks: AtomicU64,
    has_error: AtomicBool,
    has_loss: AtomicBool,
    /// The sequential test's figure after its last batch.
    pub log_likelihood_ratio: f64,
}

impl<'a> RunStatus<'a> {
    pub fn new(arena: &'a Arena<'a>, monitor: &'a dyn Monitor) -> Self {
        Self {
            arena,
            monitor,
            started: Instant::now(),
            games: 0.into(),
            blocks: 0.into(),
            has_error: false.into(),
            has_loss: false.into(),
            log_likelihood_ratio: 0.0,
        }
    }

    pub fn add_game(&self) {
        self.games.fetch_add(1, Relaxed);
        self.show_progress();
    }

    pub fn add_blocks(&self, blocks: u64) {
        self.blocks.fetch_add(blocks, Relaxed);
        self.show_progress();
    }

    pub fn note_loss(&self) {
        self.has_loss.store(true, Relaxed);
    }

    /// Stops the other threads.
    pub fn note_error(&self) {
        self.has_error.store(true, Relaxed);
    }

    /// The run is as far as the budget of which it has used most.
    fn show_progress(&self) {
        let arena = self.arena;
        let games = self.games.load(Relaxed);
        let blocks = self.blocks.load(Relaxed);
        let mut done = arena.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        for (played, budget) in [(games, arena.games), (blocks, arena.blocks)] {
            if let Some(budget) = budget {
                done = done.max(played as f64 / (budget as f64 * arena.tally_count() as f64));
            }
        }
        let mut status = format!("{} games, {} blocks", count(games), count(blocks));
        if arena.sprt.is_some() {
            done = done.max(self.log_likelihood_ratio.abs() / Sprt::BOUND);
            status +=
                &format!(", LLR {:.2} (bounds ±{:.2})", self.log_likelihood_ratio, Sprt::BOUND);
        }
        self.monitor.progress(done, status);
    }

    /// Whether a sequential test with no budget would go on for ever, because nobody loses.
    fn is_hopeless(&self) -> bool {
        let Arena { sprt, games, blocks, time, .. } = self.arena;
        let has_budget = games.is_some() || blocks.is_some() || time.is_some();
        if sprt.is_none() || has_budget || self.has_loss.load(Relaxed) {
            return false;
        }
        self.blocks.load(Relaxed) >= SPRT_PATIENCE_BLOCKS || self.started.elapsed() >= SPRT_PATIENCE
    }
}

impl Monitor for RunStatus<'_> {
    fn should_stop(&self) -> bool {
        let is_late = self.arena.time.is_some_and(|time| self.started.elapsed() >= time);
        is_late || self.is_hopeless() || self.has_error.load(Relaxed) || self.monitor.should_stop()
    }

    fn note(&self, message: String) {
        self.monitor.note(message);
    }
}
