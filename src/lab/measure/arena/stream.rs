//! One thread's share of a case's games. The entrants play each game in turn, so that it is paired.

use super::luck::LuckMeter;
use super::play::{Fixture, Notes};
use super::record::{Outcome, Record};
use super::tally::Played;
use super::{spent, Arena, Contestant, Run, Tally};
use crate::lab::common::monitor::{Monitor, Until};
use crate::lab::common::random::random_stream;
use anyhow::Result;
use rand::Rng;
use std::iter::StepBy;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub struct Stream<'a> {
    pub run: &'a Run<'a>,
    pub case: usize,
    /// Their numbers, from 0.
    pub games: StepBy<Range<u64>>,
    /// Each entrant's budget.
    pub blocks: Vec<u64>,
    /// For all entrants together.
    pub time: Option<Duration>,
}

/// An entrant within a stream.
struct Seat {
    index: usize,
    contestant: Box<dyn Contestant>,
    time_left: Option<Duration>,
    tally: Tally,
}

impl Stream<'_> {
    /// Returns each entrant's tally.
    pub fn play(self) -> Result<Vec<Tally>> {
        let arena = self.run.arena;
        let luck_source = arena.luck_source.as_ref();
        let mut luck_meter =
            luck_source.map(|it| LuckMeter::new(it, &arena.cases[self.case])).transpose()?;
        let time_left = self.time.map(|time| time / arena.entrants.len() as u32);
        let mut seats = Vec::new();
        for (index, entrant) in arena.entrants.iter().enumerate() {
            seats.push(Seat {
                index,
                contestant: entrant.contestant(),
                time_left,
                tally: Tally::default(),
            });
        }
        for number in self.games.clone() {
            if arena.ledger.is_some_and(|ledger| ledger.has(self.case, number as u32 + 1)) {
                continue;
            }
            let mut round = Vec::new();
            for seat in &mut seats {
                round.push(self.play_game(number, seat, luck_meter.as_mut())?);
            }
            if round.iter().all(Option::is_none) {
                break;
            }
            for (seat, played) in seats.iter_mut().zip(&round).skip(1) {
                if let Some((first, own)) = round[0].as_ref().zip(played.as_ref()) {
                    seat.tally.compare(number + 1, first, own);
                }
            }
        }
        Ok(seats.into_iter().map(|seat| seat.tally).collect())
    }

    /// `None` if the entrant's budget has run out.
    fn play_game(
        &self,
        number: u64,
        seat: &mut Seat,
        luck_meter: Option<&mut LuckMeter>,
    ) -> Result<Option<Played>> {
        let arena = self.run.arena;
        let case = &arena.cases[self.case];
        let start = Instant::now();
        let monitor = &Until { deadline: seat.time_left.map(|left| start + left), outer: self.run };
        let blocks_left = self.blocks[seat.index].saturating_sub(spent(&seat.tally));
        if blocks_left == 0 || monitor.should_stop() {
            return Ok(None);
        }
        let own_seed = case.seed.filter(|_| number == 0);
        let seed = own_seed.unwrap_or_else(|| random_stream(arena.seed as u64, number).random());
        let report = &|blocks| self.run.count(0, blocks);
        let fixture = Fixture {
            case,
            start: arena.start.as_ref(),
            seed,
            turns: arena.turns,
            blocks_left,
            monitor,
            report,
        };
        let entrant = &arena.entrants[seat.index];
        let mut record = arena
            .save
            .is_some()
            .then(|| Record::new(case, Some(seed), entrant).starting_at(fixture.start));
        let notes = Notes { answers: &mut seat.tally.answers, luck_meter, record: record.as_mut() };
        let played = fixture.play(&mut *seat.contestant, notes)?;

        self.run.count(1, 0);
        self.run.has_loss.fetch_or(played.outcome.is_loss(), Relaxed);
        seat.tally.add_game(number + 1, &played);
        if let Some(ledger) = arena.ledger.filter(|_| played.outcome != Outcome::Stopped) {
            ledger.add(self.case, &played.row(number + 1), played.fault.as_ref())?;
        }
        if let Some((saving, record)) = arena.save.as_ref().zip(record) {
            if !saving.losses_only || played.outcome.is_loss() {
                record.save(
                    &saving.folder.join(replay_name(arena, self.case, seed, seat.index)),
                    self.run,
                )?;
            }
        }
        seat.time_left = seat.time_left.map(|left| left.saturating_sub(start.elapsed()));
        Ok(Some(played))
    }
}

/// What an entrant is called in reports.
pub fn letter(entrant: usize) -> char {
    char::from(b'A' + entrant as u8)
}

pub fn replay_name(arena: &Arena, case: usize, seed: i32, entrant: usize) -> String {
    let start =
        arena.start.as_ref().map_or(String::new(), |it| format!("-from{}", it.turns_before + 1));
    format!("{}-{}-seed{seed}{start}{}.json", case + 1, arena.cases[case], file_suffix(entrant))
}

/// What ends the names of an entrant's replays.
pub fn file_suffix(entrant: usize) -> String {
    if entrant == 0 {
        String::new()
    } else {
        format!("-{}", letter(entrant).to_ascii_lowercase())
    }
}

/// A shell sorts `game-b.json` before `game.json`. This puts the first entrant's game first again.
pub fn in_arena_order(files: &mut [PathBuf]) {
    if let [first, second] = files {
        let stem = second.with_extension("").into_os_string();
        let suffix = first
            .with_extension("")
            .to_string_lossy()
            .strip_prefix(&*stem.to_string_lossy())
            .map(String::from);
        if (1..26).any(|entrant| suffix == Some(file_suffix(entrant))) {
            std::mem::swap(first, second);
        }
    }
}
