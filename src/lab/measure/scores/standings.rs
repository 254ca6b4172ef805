//! The versions of a book, ranked.

use super::book::{Book, StoredGames, VersionGames};
use crate::lab::common::stats::{rank, Comparison, Duel, GameRow};
use crate::lab::measure::arena::referee::Loss;
use std::collections::BTreeMap;

pub struct Standing {
    pub name: String,
    pub player: String,
    pub flags: Option<String>,
    pub games: u64,
    pub losses: u64,
    /// Its crashes, timeouts and illegal answers, by cause.
    pub faults: BTreeMap<Loss, FaultCount>,
    /// With the version that was named first, and with the best one.
    pub to_first: Comparison,
    pub to_best: Comparison,
}

pub struct FaultCount {
    pub games: u64,
    /// The details of the first such game.
    pub detail: String,
}

pub struct Standings {
    /// In the order in which they were named.
    pub versions: Vec<Standing>,
    /// Their places, the best first.
    pub order: Vec<usize>,
    /// The best against the second best.
    pub lead: Option<Comparison>,
}

impl Standings {
    pub fn of(book: &Book) -> Self {
        let places = 0..book.versions.len();
        let to_first: Vec<Comparison> = places.map(|place| compare(book, place, 0)).collect();
        let order = rank(&to_first);
        let mut versions = Vec::new();
        for (place, VersionGames { version, games }) in book.versions.iter().enumerate() {
            versions.push(Standing {
                name: version.name.clone(),
                player: version.player.clone(),
                flags: version.flags.clone(),
                games: games.len() as u64,
                losses: games.values().filter(|game| game.row.lost).count() as u64,
                faults: count_faults(games),
                to_first: to_first[place],
                to_best: compare(book, place, order[0]),
            });
        }
        let lead = order.get(1).map(|&second| compare(book, order[0], second));
        Self { versions, order, lead }
    }
}

fn count_faults(games: &StoredGames) -> BTreeMap<Loss, FaultCount> {
    let mut faults = BTreeMap::new();
    for (cause, detail) in games.values().filter_map(|game| game.fault.clone()) {
        faults.entry(cause).or_insert(FaultCount { games: 0, detail }).games += 1;
    }
    faults
}

/// On the games that both have played, so that their figures and their ratio tell the same story.
fn compare(book: &Book, own: usize, other: usize) -> Comparison {
    let own = &book.versions[own].games;
    let other = &book.versions[other].games;
    let mut duels = Vec::new();
    for case in 0..book.conditions.cases.len() {
        let own_rows = shared_rows(own, other, case);
        if !own_rows.is_empty() {
            duels.push(Duel::new([&own_rows, &shared_rows(other, own, case)]));
        }
    }
    Duel::comparison(&duels)
}

fn shared_rows(own: &StoredGames, other: &StoredGames, case: usize) -> Vec<GameRow> {
    let shared = own.iter().filter(|(key, _)| key.case == case && other.contains_key(key));
    shared.map(|(_, game)| game.row).collect()
}
