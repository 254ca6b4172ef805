//! The versions of a book, ranked.

use super::book::{Book, Games};
use crate::arena::referee::Loss;
use crate::stats::{rank, Comparison, Duel, GameRow};
use std::collections::BTreeMap;

pub struct Standing {
    pub name: String,
    pub player: String,
    pub games: u64,
    pub losses: u64,
    /// For each cause other than a full pit: how many games it lost, and the details of one.
    pub faults: BTreeMap<Loss, (u64, String)>,
    /// With the version that was named first, and with the best one.
    pub to_first: Comparison,
    pub to_best: Comparison,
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
        let all = 0..book.versions.len();
        let to_first: Vec<Comparison> = all.map(|it| compare(book, it, 0)).collect();
        let order = rank(&to_first);
        let mut versions = Vec::new();
        for (place, (version, games)) in book.versions.iter().enumerate() {
            let mut faults = BTreeMap::<Loss, (u64, String)>::new();
            for (cause, detail) in games.values().filter_map(|game| game.fault.as_ref()) {
                faults.entry(*cause).or_insert((0, detail.clone())).0 += 1;
            }
            versions.push(Standing {
                name: version.name.clone(),
                player: version.player.clone(),
                games: games.len() as u64,
                losses: games.values().filter(|game| game.row.lost).count() as u64,
                faults,
                to_first: to_first[place],
                to_best: compare(book, place, order[0]),
            });
        }
        Self { versions, lead: order.get(1).map(|&second| compare(book, order[0], second)), order }
    }
}

/// On the games that both have played, so that their figures and their ratio tell the same story.
fn compare(book: &Book, own: usize, other: usize) -> Comparison {
    let [own, other] = [own, other].map(|place| &book.versions[place].1);
    let mut duels = Vec::new();
    for case in 0..book.conditions.cases.len() {
        let rows = [shared_rows(own, other, case), shared_rows(other, own, case)];
        duels.extend((!rows[0].is_empty()).then(|| Duel::new([&rows[0], &rows[1]])));
    }
    Duel::comparison(&duels)
}

fn shared_rows(own: &Games, other: &Games, case: usize) -> Vec<GameRow> {
    let shared = own.range((case, 0)..=(case, u32::MAX)).filter(|(key, _)| other.contains_key(key));
    shared.map(|(_, game)| game.row).collect()
}
