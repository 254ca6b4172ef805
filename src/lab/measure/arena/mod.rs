//! Plays many games on all cores, and sums them up.

mod answers;
mod case;
mod contestant;
mod entrant;
#[cfg(unix)]
mod external;
mod library;
mod luck;
pub mod name;
mod play;
pub mod record;
pub mod referee;
mod simulator;
mod source;
mod stream;
mod tally;
mod transcript;

pub use case::Case;
pub use contestant::{Contestant, Fault, Reply, TimeLimits};
pub use entrant::Entrant;
pub use library::{measure, Measurement};
pub use play::Start;
pub use simulator::Simulator;
pub use source::{files_in, Sources};
pub use stream::{file_suffix, in_arena_order, letter, replay_name};
pub use tally::{Difference, LostGame, PartingTurn, Tally};
pub use transcript::{Likeness, Transcript};

use crate::bot::settings::Settings;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::stats::{Decision, Duel, GameRow, Sprt};
use crate::lab::common::text::count;
use anyhow::Result;
use rayon::prelude::*;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use stream::Stream;

/// A case's games are dealt to at most so many streams. Each stream plays its games in order, on
/// its own part of the block budget, so results do not depend on the number of threads.
const MAX_STREAMS: u64 = 64;
/// A stream's part of the block budget is at least this, so that few games are cut short.
const MIN_STREAM_BLOCKS: u64 = 20_000;
/// A sequential test looks at the results after this many games, or a 16th more than it has seen.
const SPRT_BATCH: u64 = 8;
/// With no other budget, a sequential test gives up when nobody has lost after either of these.
const SPRT_PATIENCE_BLOCKS: u64 = 1_000_000;
const SPRT_PATIENCE: Duration = Duration::from_secs(30);
/// A run keeps a row of 32 bytes for each game, so it ends after so many in all.
pub const MAX_GAMES: u64 = 20_000_000;

#[derive(Default)]
pub struct Arena<'a> {
    pub cases: Vec<Case>,
    /// All get the same seeds, and the others are compared with the first.
    pub entrants: Vec<Entrant<'a>>,
    /// For each case and entrant. `None` is no limit.
    pub games: Option<u64>,
    pub turns: Option<u64>,
    pub blocks: Option<u64>,
    /// For the whole run.
    pub time: Option<Duration>,
    /// Ends the run once it has decided between the first two entrants.
    pub sprt: Option<Sprt>,
    pub seed: i64,
    pub save: Option<Saving>,
    /// The judge that measures the luck of each draw, if that is wanted.
    pub luck_source: Option<Settings>,
    /// The position that the games of the one case start from, instead of an empty pit.
    pub start: Option<Start>,
    pub ledger: Option<&'a dyn Ledger>,
}

/// Keeps the one entrant's games from run to run. Cases are given by their places.
pub trait Ledger: Sync {
    /// Whether a game need not be played again.
    fn has(&self, case: usize, number: u32) -> bool;

    /// Takes a game that has ended, and why it was lost.
    fn add(&self, case: usize, game: &GameRow, fault: Option<&Fault>) -> Result<()>;
}

pub struct Saving {
    pub folder: PathBuf,
    pub losses_only: bool,
}

/// For each case, each entrant's tally.
pub type Tallies = Vec<Vec<Tally>>;

/// One entrant against another, in each case.
pub fn duels(tallies: &Tallies, first: usize, second: usize) -> Vec<Duel> {
    tallies.iter().map(|tallies| Duel::new([&tallies[first].rows, &tallies[second].rows])).collect()
}

impl Arena<'_> {
    /// If the monitor stops it, these are the results so far.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Tallies> {
        let mut run = Run {
            arena: self,
            monitor,
            start: Instant::now(),
            tallies: Mutex::new(vec![
                vec![Tally::default(); self.entrants.len()];
                self.cases.len()
            ]),
            games: 0.into(),
            blocks: 0.into(),
            has_failed: false.into(),
            has_loss: false.into(),
            evidence: 0.0,
        };
        let all_games =
            self.games.unwrap_or(MAX_GAMES / (self.cases.len() * self.entrants.len()) as u64);
        let Some(sprt) = self.sprt else {
            run.play(0..all_games)?;
            return Ok(run.tallies.into_inner()?);
        };
        let mut played = 0;
        while played < all_games && sprt.decide(run.evidence) == Decision::Open && run.has_budget()
        {
            let end = all_games.min(played + SPRT_BATCH.max(played / 16));
            run.play(played..end)?;
            let duels = duels(&run.tallies.lock().expect("no thread panics"), 0, 1);
            run.evidence = sprt.log_likelihood_ratio(&duels);
            played = end;
        }
        Ok(run.tallies.into_inner()?)
    }
}

/// What the threads of one run share.
struct Run<'a> {
    arena: &'a Arena<'a>,
    monitor: &'a dyn Monitor,
    start: Instant,
    tallies: Mutex<Tallies>,
    games: AtomicU64,
    blocks: AtomicU64,
    has_failed: AtomicBool,
    has_loss: AtomicBool,
    evidence: f64,
}

impl Run<'_> {
    fn play(&self, games: Range<u64>) -> Result<()> {
        let Arena { cases, time, blocks, sprt, .. } = self.arena;
        let threads = rayon::current_num_threads() as u64;
        let most = if time.is_some() { threads } else { MAX_STREAMS };
        let by_blocks = blocks.map_or(most, |blocks| blocks.div_ceil(MIN_STREAM_BLOCKS));
        let count = most.min(by_blocks).min(games.end - games.start);
        // A sequential test's batches are short, so each stream may have all the time that is left.
        let waves = (count * cases.len() as u64).div_ceil(threads) as u32;
        let time = time.filter(|_| sprt.is_none()).map(|time| time / waves);
        let earlier = self.tallies.lock().expect("no thread panics");
        let mut streams = Vec::new();
        for index in 0..count {
            for (case, tallies) in earlier.iter().enumerate() {
                let left =
                    tallies.iter().map(|tally| blocks.map(|all| all.saturating_sub(spent(tally))));
                let blocks = left.map(|left| {
                    left.map_or(u64::MAX, |left| left / count + u64::from(index < left % count))
                });
                let games = (games.start + index..games.end).step_by(count as usize);
                streams.push(Stream { run: self, case, games, blocks: blocks.collect(), time });
            }
        }
        drop(earlier);
        streams.into_iter().par_bridge().try_for_each(|stream| {
            let case = stream.case;
            let tallies = stream.play().inspect_err(|_| self.has_failed.store(true, Relaxed))?;
            let mut all = self.tallies.lock().expect("no thread panics");
            for (total, tally) in all[case].iter_mut().zip(tallies) {
                total.merge(tally);
            }
            Ok(())
        })
    }

    fn has_budget(&self) -> bool {
        let tallies = self.tallies.lock().expect("no thread panics");
        let has_blocks =
            |tally: &Tally| self.arena.blocks.is_none_or(|blocks| spent(tally) < blocks);
        !self.should_stop() && tallies.iter().flatten().any(has_blocks)
    }

    fn is_hopeless(&self) -> bool {
        let Arena { sprt, games, blocks, time, .. } = self.arena;
        let is_endless = sprt.is_some() && games.or(*blocks).is_none() && time.is_none();
        is_endless
            && !self.has_loss.load(Relaxed)
            && (self.blocks.load(Relaxed) >= SPRT_PATIENCE_BLOCKS
                || self.start.elapsed() >= SPRT_PATIENCE)
    }

    fn count(&self, games: u64, blocks: u64) {
        let games = self.games.fetch_add(games, Relaxed) + games;
        let blocks = self.blocks.fetch_add(blocks, Relaxed) + blocks;
        let Arena { cases, entrants, time, sprt, .. } = self.arena;
        let mut done = time.map_or(0.0, |time| self.start.elapsed().div_duration_f64(time));
        for (played, budget) in [(games, self.arena.games), (blocks, self.arena.blocks)] {
            let total = budget
                .map_or(f64::INFINITY, |each| each as f64 * (cases.len() * entrants.len()) as f64);
            done = done.max(played as f64 / total);
        }
        let mut status = format!("{} games, {} blocks", count(games), count(blocks));
        if sprt.is_some() {
            done = done.max(self.evidence.abs() / Sprt::BOUND);
            status += &format!(", LLR {:.2} (bounds ±{:.2})", self.evidence, Sprt::BOUND);
        }
        self.monitor.progress(done, status);
    }
}

impl Monitor for Run<'_> {
    fn should_stop(&self) -> bool {
        let is_late = self.arena.time.is_some_and(|time| self.start.elapsed() >= time);
        is_late || self.is_hopeless() || self.has_failed.load(Relaxed) || self.monitor.should_stop()
    }

    fn note(&self, message: String) {
        self.monitor.note(message);
    }
}

/// A game that places nothing still uses the budget up, or a broken bot would never end.
fn spent(tally: &Tally) -> u64 {
    tally.blocks.max(tally.games())
}
