//! One thread's share of a case's games. The entrants play each game in turn, so that it is paired.

use super::luck::LuckMeter;
use super::play::{FinishedGame, GameSetup, TurnLog};
use super::record::{Outcome, Record};
use super::status::RunStatus;
use super::{replay_name, Arena, Contestant, Tally, KEPT_GAMES};
use crate::lab::common::monitor::{Monitor, Until};
use crate::lab::common::random::random_stream;
use anyhow::Result;
use rand::Rng;
use std::iter::StepBy;
use std::ops::Range;
use std::time::{Duration, Instant};

pub struct Stream<'a> {
    pub arena: &'a Arena<'a>,
    pub status: &'a RunStatus<'a>,
    /// The place of its case among the arena's.
    pub case: usize,
    /// The indices of its games, from 0.
    pub games: StepBy<Range<u64>>,
    /// Each entrant's budget of blocks.
    pub blocks: Vec<u64>,
    /// The time for all entrants together.
    pub time: Option<Duration>,
}

/// An entrant within one stream.
struct EntrantState {
    /// Its place among the arena's entrants.
    index: usize,
    contestant: Box<dyn Contestant>,
    time_left: Option<Duration>,
    tally: Tally,
}

impl Stream<'_> {
    /// Returns each entrant's tally.
    pub fn play(&self) -> Result<Vec<Tally>> {
        let mut luck_meter = None;
        if let Some(judge) = &self.arena.luck_source {
            luck_meter = Some(LuckMeter::new(judge, &self.arena.cases[self.case])?);
        }
        let mut entrants = self.entrants();
        for game in self.games.clone() {
            let number = game + 1;
            if self.arena.store.is_some_and(|store| store.has(self.case, number as u32)) {
                continue;
            }
            let mut round = Vec::new();
            for entrant in &mut entrants {
                round.push(self.play_game(number, entrant, luck_meter.as_mut())?);
            }
            if round.iter().all(Option::is_none) {
                break;
            }
            let Some(of_first) = &round[0] else { continue };
            for (entrant, own) in entrants.iter_mut().zip(&round).skip(1) {
                if let Some(own) = own {
                    entrant.tally.compare(number, of_first, own);
                }
            }
        }
        Ok(entrants.into_iter().map(|entrant| entrant.tally).collect())
    }

    fn entrants(&self) -> Vec<EntrantState> {
        let time_left = self.time.map(|time| time / self.arena.entrants.len() as u32);
        let mut states = Vec::new();
        for (index, entrant) in self.arena.entrants.iter().enumerate() {
            let contestant = entrant.contestant();
            states.push(EntrantState { index, contestant, time_left, tally: Tally::default() });
        }
        states
    }

    /// Games are numbered from 1. `None` if the entrant's budget has run out.
    fn play_game(
        &self,
        number: u64,
        entrant: &mut EntrantState,
        luck_meter: Option<&mut LuckMeter>,
    ) -> Result<Option<FinishedGame>> {
        let started = Instant::now();
        let monitor = &Until::after(entrant.time_left, self.status);
        let blocks_left = self.blocks[entrant.index].saturating_sub(entrant.tally.budget_spent());
        if blocks_left == 0 || monitor.should_stop() {
            return Ok(None);
        }
        let setup = GameSetup {
            case: &self.arena.cases[self.case],
            start: self.arena.start.as_ref(),
            seed: self.seed_of(number),
            turns: self.arena.turns,
            blocks_left,
            monitor,
            report: &|blocks| self.status.add_blocks(blocks),
        };
        let mut record = None;
        let has_room = entrant.tally.lost_games.len() < KEPT_GAMES;
        if self.arena.save.is_some() || self.arena.keeps_games && has_room {
            let player = &self.arena.entrants[entrant.index];
            record =
                Some(Record::new(setup.case, Some(setup.seed), player).starting_at(setup.start));
        }
        let log =
            TurnLog { answers: &mut entrant.tally.answers, luck_meter, record: record.as_mut() };
        let finished = setup.play(&mut *entrant.contestant, log)?;

        self.status.add_game();
        if finished.outcome.is_loss() {
            self.status.note_loss();
        }
        entrant.tally.add_game(number, &finished);
        self.store(number, &finished)?;
        if let Some(record) = record {
            self.save(&record, finished.seed, entrant.index)?;
            if self.arena.keeps_games && record.outcome.is_loss() {
                entrant.tally.lost_games.push(record);
            }
        }
        entrant.time_left = entrant.time_left.map(|left| left.saturating_sub(started.elapsed()));
        Ok(Some(finished))
    }

    fn seed_of(&self, number: u64) -> i32 {
        match self.arena.cases[self.case].seed {
            Some(own_seed) if number == 1 => own_seed,
            _ => random_stream(self.arena.seed as u64, number - 1).random(),
        }
    }

    fn store(&self, number: u64, finished: &FinishedGame) -> Result<()> {
        let Some(store) = self.arena.store else { return Ok(()) };
        if finished.outcome == Outcome::Stopped {
            return Ok(());
        }
        store.add(self.case, &finished.row(number), finished.losing_turn.as_ref())
    }

    fn save(&self, record: &Record, seed: i32, entrant: usize) -> Result<()> {
        let Some(saving) = &self.arena.save else { return Ok(()) };
        if saving.losses_only && !record.outcome.is_loss() {
            return Ok(());
        }
        let name = replay_name(self.arena, self.case, seed, entrant);
        record.save(&saving.folder.join(name), self.status)
    }
}
