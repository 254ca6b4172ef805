//! Keeps the games of named versions of a player, so that each plays only once.

mod chart;
mod store;

pub use chart::standings_svg;
pub use store::{Conditions, Store, Version};

use crate::arena::{Arena, Case, Entrant, Ledger};
use crate::monitor::Monitor;
use crate::random::checksum;
use crate::stats::GameRow;
use anyhow::{ensure, Result};
use std::collections::HashSet;
use std::path::Path;

/// How many turns of a game of each case show how a version plays.
const SAMPLED_TURNS: u64 = 40;
/// A larger file in a command is data, and not the bot.
const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// Plays those of the first `games` games of each case that a version still lacks.
pub fn play(
    store: &Store,
    name: &str,
    entrant: Entrant,
    games: u64,
    monitor: &dyn Monitor,
) -> Result<()> {
    let Conditions { turns, seed, .. } = store.conditions;
    let mut arena =
        Arena { cases: store.cases()?, entrants: vec![entrant], seed, ..Arena::default() };
    if !check_in(store, name, &mut arena, monitor)? {
        return Ok(());
    }
    let mut known = HashSet::new();
    for (case, rows) in store.games(name)?.iter().enumerate() {
        known.extend(rows.iter().map(|row| (case, row.number)));
    }
    let entry = Entry { store, name, known };
    let Arena { cases, entrants, .. } = arena;
    Arena {
        cases,
        entrants,
        seed,
        games: Some(games),
        turns: Some(turns),
        ledger: Some(&entry),
        ..Arena::default()
    }
    .run(monitor)?;
    Ok(())
}

/// Adds a new version, or makes sure that an old one has not changed. False if it was stopped.
fn check_in(store: &Store, name: &str, arena: &mut Arena, monitor: &dyn Monitor) -> Result<bool> {
    arena.games = Some(1);
    arena.turns = Some(SAMPLED_TURNS);
    let source = source(&arena.entrants[0], &arena.cases)?;
    let sample = || -> Result<Vec<u32>> {
        Ok(arena
            .run(monitor)?
            .iter()
            .flat_map(|tallies| &tallies[0].rows)
            .map(|row| row.moves)
            .collect())
    };
    let samples = [sample()?, sample()?];
    if monitor.should_stop() {
        return Ok(false);
    }
    match store.versions()?.into_iter().find(|version| version.name == name) {
        Some(old) => {
            let plays_alike = old.moves.is_none_or(|moves| samples.contains(&moves));
            ensure!(
                old.source == source && plays_alike,
                "the player has changed since it was named {name:?}; give it a new name"
            );
        }
        None => {
            let [moves, again] = samples;
            let moves = (moves == again).then_some(moves);
            store.add_version(Version {
                name: name.into(),
                player: arena.entrants[0].name.clone(),
                source,
                moves,
            })?;
        }
    }
    Ok(true)
}

/// A checksum of what a player is made of: our bot's settings, or a command and the files that it names.
fn source(entrant: &Entrant, cases: &[Case]) -> Result<u64> {
    let mut bytes = Vec::new();
    if let Some(settings) = &entrant.settings {
        bytes.extend(format!("{:?}", settings.limit).bytes());
        for Case { size, set, .. } in cases {
            let weights = settings.weights.weights(*size, Some(set)).iter().enumerate();
            bytes.extend(
                weights.filter(|(_, &it)| it != 0.0).flat_map(|it| format!("{it:?}").into_bytes()),
            );
            let model = settings.network.model(size.floor);
            bytes.extend(
                model.iter().flat_map(|model| &model.weights).flat_map(|it| it.to_le_bytes()),
            );
        }
    }
    for word in entrant.command.as_deref().and_then(shlex::split).unwrap_or_default() {
        bytes.extend(word.bytes().chain([0]));
        if Path::new(&word)
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() <= MAX_SOURCE_BYTES)
        {
            bytes.extend(std::fs::read(word)?);
        }
    }
    Ok(checksum(&bytes))
}

struct Entry<'a> {
    store: &'a Store,
    name: &'a str,
    known: HashSet<(usize, u32)>,
}

impl Ledger for Entry<'_> {
    fn has(&self, case: usize, number: u32) -> bool {
        self.known.contains(&(case, number))
    }

    fn add(&self, case: usize, game: &GameRow) -> Result<()> {
        self.store.add_game(self.name, case, game)
    }
}
