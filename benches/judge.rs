//! The judge's risk against the share of play-outs that are lost: `cargo bench --bench judge [-- SEED]`.

use blockout::bench::{official_kinds, play_outs, PlayedOut, WeakPlayer};

/// A case beside the official ones, in which our bot too loses often.
const HARD_CASE: &str = "4x4x6-extended";
/// For each case and player.
const GAMES: u64 = 16;
const PLAY_OUTS: u32 = 60;
/// The edges of the bands of risk.
const EDGES: [f64; 7] = [0.0, 0.01, 0.03, 0.1, 0.3, 0.9, 1.01];

fn main() {
    let seed = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1);
    let mut by_player = WeakPlayer::ALL.map(|_| Vec::new());
    print!("{:16} pits dangerous missed false", "risk / lost, %");
    for band in EDGES.windows(2) {
        print!("{:>16}", format!("from {}%", 100.0 * band[0]));
    }
    println!();
    let mut cases = official_kinds();
    cases.push(HARD_CASE.parse().expect("the benchmark names a real case"));
    for case in cases {
        let mut of_case = Vec::new();
        for (player, pits) in WeakPlayer::ALL.into_iter().zip(&mut by_player) {
            let played = play_outs(&case, player, GAMES, PLAY_OUTS, seed);
            pits.extend(&played);
            of_case.extend(played);
        }
        print_row(&case.to_string(), &of_case);
    }
    for (player, pits) in WeakPlayer::ALL.iter().zip(&by_player) {
        print_row(&format!("{player:?}"), pits);
    }
    print_row("all", &by_player.concat());
}

/// Each band shows its mean risk, its share lost, and (its number of pits).
fn print_row(name: &str, pits: &[PlayedOut]) {
    let count = |test: fn(&PlayedOut) -> bool| pits.iter().filter(|pit| test(pit)).count();
    print!(
        "{name:16} {:4} {:9} {:6} {:5}",
        pits.len(),
        count(PlayedOut::is_dangerous),
        count(PlayedOut::is_missed),
        count(PlayedOut::is_false_alarm)
    );
    for band in EDGES.windows(2) {
        let inside: Vec<_> =
            pits.iter().filter(|pit| (band[0]..band[1]).contains(&pit.risk)).collect();
        let percent = |sum: f64| 100.0 * sum / inside.len().max(1) as f64;
        let risk = percent(inside.iter().map(|pit| pit.risk).sum());
        let lost = percent(inside.iter().map(|pit| pit.lost).sum());
        print!("{:>16}", format!("{risk:.1}/{lost:.1} ({})", inside.len()));
    }
    println!();
}
