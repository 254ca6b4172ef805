//! Plays the games that a version lacks, and makes sure that one and the same bot plays them all.
//!
//! A version is known by what it does: before and after each batch, it repeats some of its stored
//! games. One that is random, or goes by the clock, is known by its files instead.

use super::book::{Entry, Game, Games, Key, Version};
use super::store::Store;
use crate::arena::referee::Loss;
use crate::arena::{Arena, Entrant, Fault, Ledger, Sources};
use crate::monitor::Monitor;
use crate::stats::GameRow;
use crate::text::without_folders;
use anyhow::{bail, ensure, Result};
use std::collections::BTreeSet;
use std::sync::Mutex;

/// The first games of each case show whether a bot plays at all, and serve to know it again.
const FIRST_GAMES: u32 = 2;
/// A batch has at least so many games of each case.
const BATCH: usize = 50;

/// Every one of a new version's first games was lost like this.
#[derive(Debug, thiserror::Error)]
#[error("the bot cannot play, so it is not stored")]
pub struct Unplayable(pub Fault);

/// What repeating some games showed.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    /// It plays otherwise each time.
    Unsteady,
    Changed,
}

struct Scorer<'a, 'b> {
    store: &'a mut Store<'b>,
    name: &'a str,
    entrant: &'a Entrant<'static>,
    monitor: &'a dyn Monitor,
}

/// Plays those of the first `games` games of each case that a version lacks, or lost by a timeout.
pub fn play(
    store: &mut Store,
    name: &str,
    entrant: &Entrant<'static>,
    games: u32,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut scorer = Scorer { store, name, entrant, monitor };
    let before = scorer.sources();
    let is_new = scorer.store.book.find(name).is_err();
    if is_new {
        scorer.introduce(games.min(FIRST_GAMES), &before)?;
    } else {
        let is_same = scorer.is_itself(&scorer.witnesses(), &scorer.version().sources.clone())?;
        ensure!(is_same, "the player has changed since it was named {name:?}; give it a new name");
    }
    if monitor.should_stop() {
        return Ok(());
    }
    let sources = before.steady(&scorer.sources());
    let cases = scorer.store.book.conditions.cases.len();
    let lacking: Vec<Key> =
        scorer.keys(games).filter(|key| !scorer.games().contains_key(key)).collect();
    let size = (cases * BATCH).max(lacking.len() / 20);
    for batch in lacking.chunks(size) {
        scorer.play_batch(batch, &sources)?;
    }
    // A timeout may have been the machine's doing, so each run gives such a game another try.
    let late =
        scorer.games().iter().filter(|(_, game)| matches!(game.fault, Some((Loss::Timeout, _))));
    scorer.play_batch(&Vec::from_iter(late.map(|(&key, _)| key)), &sources)
}

impl Scorer<'_, '_> {
    fn place(&self) -> usize {
        self.store.book.find(self.name).expect("it was entered")
    }

    fn version(&self) -> &Version {
        &self.store.book.versions[self.place()].0
    }

    fn games(&self) -> &Games {
        &self.store.book.versions[self.place()].1
    }

    fn keys(&self, games: u32) -> impl Iterator<Item = Key> {
        let cases = self.store.book.conditions.cases.len();
        (1..=games).flat_map(move |number| (0..cases).map(move |case| (case, number)))
    }

    fn sources(&self) -> Sources {
        let Entrant { command, settings, .. } = self.entrant.clone();
        let ours = settings.map(|it| format!("{:?} {:?} {}", it.limit, it.weights, it.network));
        Sources::of(command.as_deref().unwrap_or_default())
            .with(&command.or(ours).unwrap_or_default())
    }

    /// Enters a new version with its first games, unless it fails in all of them.
    fn introduce(&mut self, games: u32, before: &Sources) -> Result<()> {
        let played = self.try_games(&Vec::from_iter(self.keys(games)))?;
        if self.monitor.should_stop() {
            return Ok(());
        }
        if let Some(faults) =
            played.iter().map(|(_, _, fault)| fault.clone()).collect::<Option<Vec<_>>>()
        {
            // A bot that fails only after many good moves can play, if badly.
            ensure!(faults.iter().any(|fault| fault.turn > 10), Unplayable(faults[0].clone()));
        }
        let sources = before.clone().steady(&self.sources());
        self.store.add(Entry::Version(Version {
            name: self.name.into(),
            player: self.entrant.name.clone(),
            repeats: None,
            sources,
        }))?;
        for (case, game, _) in played {
            self.store.add(Entry::Game { of: self.name.into(), case, game })?;
        }
        Ok(())
    }

    /// Stores each game as it ends. If the bot is another one afterwards, the batch is taken back.
    fn play_batch(&mut self, batch: &[Key], sources: &Sources) -> Result<()> {
        if batch.is_empty() || self.monitor.should_stop() {
            return Ok(());
        }
        let (place, earlier) = (self.place(), self.games().clone());
        let mut witnesses = self.witnesses();
        let (arena, name) = (self.arena()?, self.name);
        let store = Mutex::new(&mut *self.store);
        let keep = |case, game, _| {
            store.lock().expect("no thread panics").add(Entry::Game { of: name.into(), case, game })
        };
        run(arena, batch, &keep, self.monitor)?;
        witnesses.extend(self.witnesses());
        if !sources.are_unchanged(&self.sources()) {
            witnesses.extend(
                batch
                    .iter()
                    .filter(|key| self.games().get(key).is_some_and(|it| it.fault.is_none())),
            );
        }
        if !self.is_itself(&witnesses, sources)? {
            self.store.book.versions[place].1 = earlier;
            self.store.rewrite()?;
            bail!("the player changed while {name:?} was playing, so its last games are not kept; give it a new name");
        }
        Ok(())
    }

    /// The longest of the first games of each case, and the longest of all, which reaches the late turns.
    fn witnesses(&self) -> BTreeSet<Key> {
        let mut witnesses = BTreeSet::new();
        for case in 0..self.store.book.conditions.cases.len() {
            for last in [FIRST_GAMES, u32::MAX] {
                let sound = self
                    .games()
                    .range((case, 0)..=(case, last))
                    .filter(|(_, game)| game.fault.is_none());
                witnesses.extend(
                    sound.rev().max_by_key(|(_, game)| game.row.blocks).map(|(&key, _)| key),
                );
            }
        }
        witnesses
    }

    fn is_itself(&mut self, witnesses: &BTreeSet<Key>, sources: &Sources) -> Result<bool> {
        let has_its_files = sources.are_unchanged(&self.sources());
        let repeats = self.version().repeats;
        if repeats == Some(false) {
            return Ok(has_its_files);
        }
        let found = self.repeat(witnesses)?;
        if self.monitor.should_stop() {
            return Ok(has_its_files);
        }
        let is_any = |likeness| found.contains(&likeness);
        if is_any(Likeness::Unsteady) {
            // A bot that was always steady, and now never is, is another one.
            let is_itself = has_its_files && (repeats.is_none() || is_any(Likeness::Same));
            self.note_repeats(is_itself.then_some(false))?;
            return Ok(is_itself);
        }
        self.note_repeats((!is_any(Likeness::Changed) && !found.is_empty()).then_some(true))?;
        Ok(!is_any(Likeness::Changed) && (has_its_files || !found.is_empty()))
    }

    fn note_repeats(&mut self, repeats: Option<bool>) -> Result<()> {
        if repeats.is_none() || repeats == self.version().repeats {
            return Ok(());
        }
        self.store.add(Entry::Version(Version { repeats, ..self.version().clone() }))
    }

    /// A game that goes otherwise is played twice more. Only a bot that agrees with itself each time has changed.
    fn repeat(&self, witnesses: &BTreeSet<Key>) -> Result<Vec<Likeness>> {
        let mut open: Vec<(Key, Vec<u32>)> =
            witnesses.iter().map(|&key| (key, Vec::new())).collect();
        for _ in 0..3 {
            for (case, Game { row, fault }, _) in
                self.try_games(&Vec::from_iter(open.iter().map(|it| it.0)))?
            {
                let Some(at) = open.iter().position(|(key, _)| *key == (case, row.number)) else {
                    continue;
                };
                if row.moves == self.games()[&open[at].0].row.moves {
                    open.remove(at);
                } else if !matches!(fault, Some((Loss::Timeout, _))) {
                    open[at].1.push(row.moves);
                }
            }
        }
        let mut found = vec![Likeness::Same; witnesses.len() - open.len()];
        for (_, moves) in open.iter().filter(|(_, moves)| moves.len() > 1) {
            found.push(if moves.iter().all(|it| *it == moves[0]) {
                Likeness::Changed
            } else {
                Likeness::Unsteady
            });
        }
        Ok(found)
    }

    /// Plays games without storing them.
    fn try_games(&self, keys: &[Key]) -> Result<Vec<(usize, Game, Option<Fault>)>> {
        let played = Mutex::new(Vec::new());
        let keep = |case, game, fault| {
            played.lock().expect("no thread panics").push((case, game, fault));
            Ok(())
        };
        run(self.arena()?, keys, &keep, self.monitor)?;
        Ok(played.into_inner()?)
    }

    fn arena(&self) -> Result<Arena<'static>> {
        let conditions = &self.store.book.conditions;
        let (cases, entrants) = (conditions.cases()?, vec![self.entrant.clone()]);
        Ok(Arena {
            cases,
            entrants,
            turns: Some(conditions.turns),
            seed: conditions.seed,
            ..Arena::default()
        })
    }
}

type Keep<'a> = &'a (dyn Fn(usize, Game, Option<Fault>) -> Result<()> + Sync);

/// Plays just these games.
fn run(arena: Arena, keys: &[Key], keep: Keep, monitor: &dyn Monitor) -> Result<()> {
    let Some(games) = keys.iter().map(|&(_, number)| u64::from(number)).max() else {
        return Ok(());
    };
    let ledger = Selection { keys: keys.iter().copied().collect(), keep };
    let Arena { cases, entrants, turns, seed, .. } = arena;
    Arena {
        cases,
        entrants,
        turns,
        seed,
        games: Some(games),
        ledger: Some(&ledger),
        ..Arena::default()
    }
    .run(monitor)?;
    Ok(())
}

struct Selection<'a> {
    keys: BTreeSet<Key>,
    keep: Keep<'a>,
}

impl Ledger for Selection<'_> {
    fn has(&self, case: usize, number: u32) -> bool {
        !self.keys.contains(&(case, number))
    }

    fn add(&self, case: usize, row: &GameRow, fault: Option<&Fault>) -> Result<()> {
        let fault = fault.filter(|fault| fault.cause != Loss::Overflow);
        let game =
            Game { row: *row, fault: fault.map(|it| (it.cause, without_folders(&it.detail))) };
        (self.keep)(case, game, fault.cloned())
    }
}
