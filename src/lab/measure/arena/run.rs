//! Deals a run's games out to streams, and plays those on all cores.

use super::status::RunStatus;
use super::stream::Stream;
use super::{duels, Arena, Tallies, Tally, MAX_GAMES};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::stats::Decision;
use anyhow::Result;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

/// The most streams that a case's games are dealt to. Each stream plays its games in order, on its
/// own part of the block budget, so results do not depend on the number of threads.
const MAX_STREAMS: u64 = 64;
/// A stream's part of the block budget is at least this, so that few games are cut short.
const MIN_STREAM_BLOCKS: u64 = 20_000;
/// A sequential test looks at the results after this many games, or a 16th more than it has seen.
const SPRT_BATCH: u64 = 8;

impl Arena<'_> {
    /// If the monitor stops it, these are the results so far.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Tallies> {
        let mut status = RunStatus::new(self, monitor);
        let mut tallies = vec![vec![Tally::default(); self.entrants.len()]; self.cases.len()];
        let all_games = self.games.unwrap_or(MAX_GAMES / self.tally_count());
        let Some(sprt) = self.sprt else {
            self.play(0..all_games, &status, &mut tallies)?;
            return Ok(tallies);
        };
        let mut played = 0;
        while played < all_games && !status.should_stop() && self.has_blocks_left(&tallies) {
            let end = all_games.min(played + SPRT_BATCH.max(played / 16));
            self.play(played..end, &status, &mut tallies)?;
            played = end;
            let duels = duels(&tallies, 0, 1);
            status.log_likelihood_ratio = sprt.log_likelihood_ratio(&duels);
            if sprt.decide(&duels) != Decision::Open {
                break;
            }
        }
        Ok(tallies)
    }

    fn has_blocks_left(&self, tallies: &Tallies) -> bool {
        let Some(budget) = self.blocks else { return true };
        tallies.iter().flatten().any(|tally| tally.budget_spent() < budget)
    }

    /// Plays the games with these numbers in every case, and adds them to the tallies.
    fn play(&self, games: Range<u64>, status: &RunStatus, tallies: &mut Tallies) -> Result<()> {
        let streams = self.deal(games, status, tallies);
        let totals = Mutex::new(tallies);
        streams.into_iter().par_bridge().try_for_each(|stream| {
            let tallies = stream.play().inspect_err(|_| status.note_error())?;
            let mut totals = totals.lock().expect("no thread panics");
            for (total, tally) in totals[stream.case].iter_mut().zip(tallies) {
                total.merge(tally);
            }
            Ok(())
        })
    }

    fn deal<'a>(
        &'a self,
        games: Range<u64>,
        status: &'a RunStatus,
        earlier: &Tallies,
    ) -> Vec<Stream<'a>> {
        let count = self.streams_per_case().min(games.end - games.start);
        let time = self.time_per_stream(count);
        let mut streams = Vec::new();
        for index in 0..count {
            let part_of_budget = |tally: &Tally| {
                let Some(budget) = self.blocks else { return u64::MAX };
                let left = budget.saturating_sub(tally.budget_spent());
                left / count + u64::from(index < left % count)
            };
            for (case, tallies) in earlier.iter().enumerate() {
                streams.push(Stream {
                    arena: self,
                    status,
                    case,
                    games: (games.start + index..games.end).step_by(count as usize),
                    blocks: tallies.iter().map(part_of_budget).collect(),
                    time,
                });
            }
        }
        streams
    }

    fn streams_per_case(&self) -> u64 {
        let threads = rayon::current_num_threads() as u64;
        let most = if self.time.is_some() { threads } else { MAX_STREAMS };
        match self.blocks {
            Some(budget) => most.min(budget.div_ceil(MIN_STREAM_BLOCKS)),
            None => most,
        }
    }

    fn time_per_stream(&self, streams_per_case: u64) -> Option<Duration> {
        // A sequential test's batches are short, so each stream may have all the time that is left.
        if self.sprt.is_some() {
            return None;
        }
        let streams = streams_per_case * self.cases.len() as u64;
        let streams_per_thread = streams.div_ceil(rayon::current_num_threads() as u64);
        Some(self.time? / streams_per_thread as u32)
    }
}
