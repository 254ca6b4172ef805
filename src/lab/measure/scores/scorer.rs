//! Plays the games that a version lacks, and makes sure that one and the same bot plays them all.
//!
//! A version is known by its settings and by what it does: before and after each batch, it repeats
//! some of its stored games. One that is random, or goes by the clock, is known by its files
//! instead.

use super::book::{Entry, Key, StoredGames, Version};
use super::games::{play_games, PlayedGame};
use super::identity::{settings_of, sources_of};
use super::store::Store;
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{name, Entrant, Fault, Likeness, Sources};
use anyhow::{bail, ensure, Result};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Mutex;

/// The first games of each case show whether a bot plays at all, and serve to know it again.
const FIRST_GAMES: u32 = 2;
/// A batch has at least this many games of each case, and a run has at most `MOST_BATCHES`.
const BATCH_GAMES: usize = 50;
const MOST_BATCHES: usize = 20;
/// A bot that fails only after more good moves than this can play, if badly.
const GOOD_MOVES: u64 = 10;

/// Every one of a new version's first games was lost like this.
#[derive(Debug, thiserror::Error)]
#[error("the bot cannot play, so it is not stored")]
pub struct Unplayable(pub Fault);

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
    let at_the_start = sources_of(entrant);
    if scorer.store.book.find(name).is_ok() {
        scorer.recognise()?;
    } else {
        scorer.introduce(games.min(FIRST_GAMES), &at_the_start)?;
    }
    if monitor.should_stop() {
        return Ok(());
    }
    let sources = at_the_start.steady(&sources_of(entrant));
    let mut lacking = scorer.keys(games);
    lacking.retain(|key| !scorer.games().contains_key(key));
    let batch_size = (scorer.case_count() * BATCH_GAMES).max(lacking.len() / MOST_BATCHES);
    for batch in lacking.chunks(batch_size) {
        scorer.play_batch(batch, &sources)?;
    }
    // A timeout may have been the machine's doing, so each run gives such a game another try.
    let mut late = Vec::new();
    for (&key, game) in scorer.games() {
        if matches!(game.fault, Some((Loss::Timeout, _))) {
            late.push(key);
        }
    }
    scorer.play_batch(&late, &sources)
}

impl Scorer<'_, '_> {
    fn place(&self) -> usize {
        self.store.book.find(self.name).expect("it was entered")
    }

    fn version(&self) -> &Version {
        &self.store.book.versions[self.place()].version
    }

    fn games(&self) -> &StoredGames {
        &self.store.book.versions[self.place()].games
    }

    fn case_count(&self) -> usize {
        self.store.book.conditions.cases.len()
    }

    /// The first `games` games of each case, in the order in which they are played.
    fn keys(&self, games: u32) -> Vec<Key> {
        let mut keys = Vec::new();
        for number in 1..=games {
            keys.extend((0..self.case_count()).map(|case| Key { case, number }));
        }
        keys
    }

    /// Enters a new version with its first games, unless it fails in all of them.
    fn introduce(&mut self, games: u32, at_the_start: &Sources) -> Result<()> {
        let played = self.try_games(&self.keys(games))?;
        if self.monitor.should_stop() {
            return Ok(());
        }
        let mut early_faults: Vec<&Fault> = played.iter().flat_map(|game| &game.fault).collect();
        early_faults.retain(|fault| fault.turn <= GOOD_MOVES);
        if !played.is_empty() && early_faults.len() == played.len() {
            bail!(Unplayable(early_faults[0].clone()));
        }
        self.store.add(Entry::Version(Version {
            name: self.name.into(),
            player: self.entrant.name.clone(),
            repeats: None,
            sources: at_the_start.clone().steady(&sources_of(self.entrant)),
            settings: Some(settings_of(self.entrant, &self.store.book.conditions.cases()?)),
            flags: Some(self.entrant.flags.clone()).filter(|flags| name::are_shareable(flags)),
        }))?;
        for game in played {
            self.store.add(game.into_entry(self.name))?;
        }
        Ok(())
    }

    /// Fails unless the player is the one that the stored version was.
    fn recognise(&mut self) -> Result<()> {
        let Version { name, sources, settings, .. } = self.version().clone();
        let now = sources_of(self.entrant);
        let has_its_settings = match settings {
            Some(old) => old == settings_of(self.entrant, &self.store.book.conditions.cases()?),
            // Such a version has only a checksum of its whole command.
            None => self.entrant.command.is_none() || sources.has_same_command(&now),
        };
        ensure!(
            has_its_settings,
            "the player's parameters or flags have changed since it was named {name:?}; give it \
             the same --bot and --params, or a new name"
        );
        // An edit of a file may be to a comment, or to a weight that shows in one game of many.
        let is_edited = !sources.are_unchanged(&now);
        let mut samples = self.sample_games();
        if is_edited {
            samples = self.sound_games(self.games().keys());
        }
        ensure!(
            self.is_itself(&samples, &sources)?,
            "the player has changed since it was named {name:?}; give it a new name"
        );
        if is_edited && !self.monitor.should_stop() {
            let sources = now.steady(&sources_of(self.entrant));
            self.store.add(Entry::Version(Version { sources, ..self.version().clone() }))?;
        }
        Ok(())
    }

    /// Stores each game as it ends. If the bot is another one afterwards, the batch is taken back.
    fn play_batch(&mut self, batch: &[Key], sources: &Sources) -> Result<()> {
        if batch.is_empty() || self.monitor.should_stop() {
            return Ok(());
        }
        let earlier_games = self.games().clone();
        let mut samples = self.sample_games();
        let conditions = self.store.book.conditions.clone();
        let store = Mutex::new(&mut *self.store);
        play_games(&conditions, self.entrant, batch, self.monitor, &|game| {
            store.lock().expect("no thread panics").add(game.into_entry(self.name))
        })?;
        samples.extend(self.sample_games());
        if !sources.are_unchanged(&sources_of(self.entrant)) {
            samples.extend(self.sound_games(batch));
        }
        if !self.is_itself(&samples, sources)? {
            let place = self.place();
            self.store.book.versions[place].games = earlier_games;
            self.store.rewrite()?;
            bail!(
                "the player changed while {:?} was playing, so its last games are not kept; give \
                 it a new name",
                self.name
            );
        }
        Ok(())
    }

    /// Those of some games that are stored, and did not end in a crash, a timeout or a bad answer.
    fn sound_games<'k>(&self, keys: impl IntoIterator<Item = &'k Key>) -> BTreeSet<Key> {
        let is_sound = |key: &Key| self.games().get(key).is_some_and(|game| game.fault.is_none());
        keys.into_iter().copied().filter(is_sound).collect()
    }

    /// For each case the longest of its first games, and the longest of all, which has late turns.
    fn sample_games(&self) -> BTreeSet<Key> {
        let sound = self.sound_games(self.games().keys());
        let mut samples = BTreeSet::new();
        for case in 0..self.case_count() {
            for last in [FIRST_GAMES, u32::MAX] {
                let games = sound.range(Key { case, number: 0 }..=Key { case, number: last });
                if let Some(&longest) = games.rev().max_by_key(|key| self.games()[key].row.blocks) {
                    samples.insert(longest);
                }
            }
        }
        samples
    }

    /// Repeats some stored games, and notes whether the version is one that can do so.
    fn is_itself(&mut self, samples: &BTreeSet<Key>, sources: &Sources) -> Result<bool> {
        let has_its_files = sources.are_unchanged(&sources_of(self.entrant));
        let repeats = self.version().repeats;
        if repeats == Some(false) {
            return Ok(has_its_files);
        }
        let found = self.repeat(samples)?;
        if found.is_empty() || self.monitor.should_stop() {
            return Ok(has_its_files);
        }
        let is_unsteady = found.contains(&Likeness::Unsteady);
        let is_itself = if is_unsteady {
            // A bot that was always steady, and now never is, is another one.
            has_its_files && (repeats.is_none() || found.contains(&Likeness::Same))
        } else {
            !found.contains(&Likeness::Changed)
        };
        if is_itself && repeats != Some(!is_unsteady) {
            let version = Version { repeats: Some(!is_unsteady), ..self.version().clone() };
            self.store.add(Entry::Version(version))?;
        }
        Ok(is_itself)
    }

    fn repeat(&self, samples: &BTreeSet<Key>) -> Result<Vec<Likeness>> {
        let likeness_in = |key: &Key| {
            Likeness::of(&self.games()[key].row.moves, || {
                let played = self.try_games(&[*key])?.pop();
                Ok(played.filter(|game| !game.is_late()).map(|game| game.row.moves))
            })
        };
        let found = samples.par_iter().map(likeness_in).collect::<Result<Vec<_>>>()?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Plays games without storing them.
    fn try_games(&self, keys: &[Key]) -> Result<Vec<PlayedGame>> {
        let played = Mutex::new(Vec::new());
        play_games(&self.store.book.conditions, self.entrant, keys, self.monitor, &|game| {
            played.lock().expect("no thread panics").push(game);
            Ok(())
        })?;
        Ok(played.into_inner()?)
    }
}
