//! Feeds the progress bar from all threads.

use super::Arena;
use crate::lab::text::{count, Progress};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

pub struct Meter<'a> {
    arena: &'a Arena,
    progress: Progress,
    start: Instant,
    games: AtomicU64,
    blocks: AtomicU64,
}

impl<'a> Meter<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self {
            arena,
            progress: Progress::start(),
            start: Instant::now(),
            games: 0.into(),
            blocks: 0.into(),
        }
    }

    pub fn add(&self, games: u64, blocks: u64) {
        let (games, blocks) = (
            self.games.fetch_add(games, Relaxed) + games,
            self.blocks.fetch_add(blocks, Relaxed) + blocks,
        );
        let share = |done: u64, each: Option<u64>| {
            each.map_or(0.0, |each| done as f64 / each as f64 / self.arena.pairs() as f64)
        };
        let time = self.arena.time.map_or(0.0, |time| self.start.elapsed().div_duration_f64(time));
        let done = time.max(share(games, self.arena.games)).max(share(blocks, self.arena.blocks));
        self.progress.show(done, format!("{} games, {} blocks", count(games), count(blocks)));
    }
}
