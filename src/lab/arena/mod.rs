//! Plays many games on all cores, and sums them up.

#[cfg(unix)]
mod external;
mod game;
mod luck;
mod meter;
mod player;
pub mod report;
mod tally;

pub use player::{Entrant, TimeLimits};
pub use tally::Tally;

use super::case::Case;
use super::files::{self, Format};
use super::interrupt;
use super::practice::random_stream;
use super::replay::Outcome;
use crate::bot::agent::Settings;
use anyhow::Result;
use game::Game;
use luck::LuckMeter;
use meter::Meter;
use rand::Rng;
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A case's games are dealt to at most so many streams. Each stream plays its games in order, on
/// its own part of the block budget, so results do not depend on the number of threads.
const MAX_STREAMS: u64 = 64;
/// A stream's part of the block budget is at least this, so that few games are cut short.
const MIN_STREAM_BLOCKS: u64 = 20_000;

pub struct Arena {
    pub cases: Vec<Case>,
    /// One player, or two to compare.
    pub entrants: Vec<Entrant>,
    /// For each case and player. `None` is no limit.
    pub games: Option<u64>,
    pub turns: Option<u64>,
    pub blocks: Option<u64>,
    /// For the whole run.
    pub time: Option<Duration>,
    pub seed: i64,
    pub save: Option<Saving>,
    /// The bot whose network measures the luck of each draw, if that is wanted.
    pub luck_judge: Option<Settings>,
}

pub struct Saving {
    pub folder: PathBuf,
    pub losses_only: bool,
}

#[derive(Clone, Copy)]
struct Stream {
    case: usize,
    entrant: usize,
    index: u64,
}

impl Arena {
    /// For each case, each entrant's tally. After Ctrl-C, those so far.
    pub fn run(&self) -> Result<Vec<Vec<Tally>>> {
        let tallies =
            Mutex::new(vec![vec![Tally::default(); self.entrants.len()]; self.cases.len()]);
        let luck_meter = |case| self.luck_judge.as_ref().map(|judge| LuckMeter::new(judge, case));
        let luck_meters: Vec<_> =
            self.cases.iter().map(|case| luck_meter(case).transpose()).collect::<Result<_>>()?;
        let (meter, pairs) = (Meter::new(self), self.pairs());
        let streams = (0..self.streams()).flat_map(|index| {
            (0..pairs as usize).map(move |pair| Stream {
                case: pair / self.entrants.len(),
                entrant: pair % self.entrants.len(),
                index,
            })
        });
        streams.par_bridge().try_for_each(|stream| {
            let tally = self
                .play_stream(stream, luck_meters[stream.case].as_ref(), &meter)
                .inspect_err(|_| interrupt::request())?;
            tallies.lock().expect("no thread panics")[stream.case][stream.entrant].merge(tally);
            anyhow::Ok(())
        })?;
        Ok(tallies.into_inner()?)
    }

    fn pairs(&self) -> u64 {
        (self.cases.len() * self.entrants.len()) as u64
    }

    fn streams(&self) -> u64 {
        let most =
            if self.time.is_some() { rayon::current_num_threads() as u64 } else { MAX_STREAMS };
        let by_blocks = self.blocks.map_or(most, |blocks| blocks.div_ceil(MIN_STREAM_BLOCKS));
        most.min(by_blocks).min(self.games.unwrap_or(most))
    }

    fn play_stream(
        &self,
        stream: Stream,
        luck_meter: Option<&LuckMeter>,
        meter: &Meter,
    ) -> Result<Tally> {
        let (case, streams) = (&self.cases[stream.case], self.streams());
        let waves = (streams * self.pairs()).div_ceil(rayon::current_num_threads() as u64);
        let deadline = self.time.map(|time| Instant::now() + time / waves as u32);
        let budget = self.blocks.map_or(u64::MAX, |blocks| {
            blocks / streams + u64::from(stream.index < blocks % streams)
        });
        let mut player = self.entrants[stream.entrant].player();
        let mut tally = Tally::default();
        for number in (stream.index..self.games.unwrap_or(u64::MAX)).step_by(streams as usize) {
            // A game that places nothing still uses the budget up, or a broken bot would never end.
            let blocks_left = budget.saturating_sub(tally.survival.blocks.max(tally.games));
            if blocks_left == 0
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
                || interrupt::requested()
            {
                break;
            }
            let seed = case
                .seed
                .filter(|_| number == 0)
                .unwrap_or_else(|| random_stream(self.seed as u64, number).random());
            let game = Game {
                case,
                number,
                seed,
                turns: self.turns,
                blocks_left,
                deadline,
                recording: self.save.is_some(),
                luck_meter,
            };
            let record = game.play(&mut *player, &mut tally, &|blocks| meter.add(0, blocks))?;
            meter.add(1, 0);
            let is_wanted = |saving: &&Saving| {
                !saving.losses_only || matches!(record.outcome, Outcome::Loss { .. })
            };
            if let Some(saving) = self.save.as_ref().filter(is_wanted) {
                let player = ["", "-b"][stream.entrant];
                let name = format!("{}-{case}-seed{seed}{player}.json", stream.case + 1);
                files::write(&saving.folder.join(name), record.to_json())?;
            }
        }
        Ok(tally)
    }
}
