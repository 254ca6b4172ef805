//! Reads version 1 of `blockout-scores`: a redb database whose values are JSON.

use super::book::{Book, Conditions, Entry, StoredGame, Version};
use crate::lab::common::files::{parse_json, Format};
use crate::lab::common::text::printable;
use crate::lab::measure::arena::{name, Sources};
use anyhow::{Context, Result};
use redb::backends::InMemoryBackend;
use redb::{ReadableDatabase, ReadableTable, StorageBackend, TableDefinition};
use serde::Deserialize;
use std::path::Path;

pub const MAGIC: &[u8] = b"redb";
pub const DAMAGED: &str = "this file of scores is damaged";
const CONDITIONS: TableDefinition<(), &str> = TableDefinition::new("conditions");
const VERSIONS: TableDefinition<u64, &str> = TableDefinition::new("versions");
/// By version, the case's place and the game's number.
const GAMES: TableDefinition<(&str, u64, u32), &str> = TableDefinition::new("games");

#[derive(Deserialize)]
struct OldVersion {
    name: String,
    player: String,
    /// Its first answers, if it gave the same ones twice.
    moves: Option<Vec<u32>>,
}

/// redb panics at some kinds of damage, and no panic can be caught in a build that does not unwind.
/// So while it reads, a panic ends the program as any other bad input does.
pub fn read(bytes: &[u8], path: &Path) -> Result<Book> {
    let message = printable(&format!("error: {}: {DAMAGED}", path.display()));
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |_| {
        eprintln!("{message}");
        std::process::exit(2);
    }));
    let book = read_database(bytes);
    std::panic::set_hook(usual_hook);
    book
}

/// It opens a copy in memory, because opening a database writes to it.
fn read_database(bytes: &[u8]) -> Result<Book> {
    let memory = InMemoryBackend::new();
    memory.set_len(bytes.len() as u64)?;
    memory.write(0, bytes)?;
    let mut database = redb::Builder::new().create_with_backend(memory)?;
    // Only this compares the checksums. Without it, a changed digit would be read as a score.
    database.check_integrity()?;
    let tables = database.begin_read()?;
    let conditions = tables.open_table(CONDITIONS)?.get(())?.context("it is empty")?;
    let mut book = Book::new(Conditions::from_json(conditions.value())?);
    for entry in tables.open_table(VERSIONS)?.iter()? {
        let (_, version) = entry?;
        let OldVersion { name, player, moves } = parse_json(version.value())?;
        let player = name::of_stored(&player);
        book.enter(Entry::Version(Version {
            name,
            player,
            repeats: Some(moves.is_some()),
            sources: Sources::default(),
            settings: None,
            flags: None,
        }))?;
    }
    for entry in tables.open_table(GAMES)?.iter()? {
        let (key, row) = entry?;
        let game = StoredGame { row: parse_json(row.value())?, fault: None };
        let (version, case, _) = key.value();
        book.enter(Entry::Game { of: version.into(), case: case as usize, game })?;
    }
    Ok(book)
}
