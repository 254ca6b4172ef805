//! Holds `risk --against` to long counts: `cargo bench --bench compare [-- METHOD]`.
//!
//! None of these versions was used to fit the conversions. It takes about 20 minutes.

use blockout::bench::Build::{Blurred, Features, Plain, PlainAhead};
use blockout::bench::{compare, Build, Said, Version};
use blockout::{Case, Estimate};
use std::time::Duration;

const TIME: Duration = Duration::from_secs(20);
/// What a slow bot takes for a move.
const WAIT: Duration = Duration::from_millis(5);
/// The losses that each version's truth is counted over, unless that takes too long.
const LOSSES: u64 = 200;

/// Three versions of one bot in one case, by their damage.
const FAMILIES: [(&str, Build, [f64; 3]); 7] = [
    ("5x5x6-extended", Features, [0.45, 0.55, 0.8]),
    ("5x5x7-extended", Plain, [0.3, 0.8, 1.3]),
    ("6x6x6-extended", Blurred, [1.6, 1.8, 2.2]),
    ("3x3x7-basic", Features, [0.2, 0.5, 0.7]),
    ("3x3x7-basic", PlainAhead, [0.3, 1.0, 1.5]),
    ("10x1x10-classic", Features, [0.3, 0.6, 0.9]),
    ("7x7x6-extended", Plain, [0.3, 0.8, 1.3]),
];
/// The pairs of each family, by their places, and whether both wait. The last two are equal.
const PAIRS: [([usize; 2], bool); 6] = [
    ([0, 1], true),
    ([2, 1], true),
    ([0, 2], true),
    ([1, 0], false),
    ([1, 1], true),
    ([2, 2], false),
];

#[derive(Default)]
struct Tally {
    pairs: u32,
    right: u32,
    wrong: u32,
    level: u32,
    /// How many of the intervals hold the counted ratio.
    held: u32,
}

fn main() {
    let method = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    // Equal, under 1.5, from 1.5, and from 3.
    let mut tallies: [Tally; 4] = Default::default();
    for (family, (name, build, damages)) in (41..).zip(FAMILIES) {
        let case: Case = name.parse().expect("the benchmark names real cases");
        let versions = [0, 1, 2].map(|place| Version {
            build,
            damage: damages[place],
            seed: 10 * family + place as u64,
            ties: None,
        });
        let lengths = versions.map(|version| version.count(&case, LOSSES));
        println!("blocks per loss: {}, {}, {}", lengths[0], lengths[1], lengths[2]);
        for (seed, ([a, b], waits)) in (10 * family..).zip(PAIRS) {
            let mut pair = [versions[a], versions[b]];
            if a == b {
                pair[0].ties = Some(1);
                pair[1].ties = Some(2);
            }
            let wait = if waits { WAIT } else { Duration::ZERO };
            let said = compare(&case, pair, wait, method.as_deref(), TIME, seed);
            let truth = value(lengths[a]) / value(lengths[b]);
            println!(
                "{name:16} {:11} {} ms  counted {truth:7.2}  {:10} {:10} {}",
                format!("{build:?}"),
                wait.as_millis(),
                said.method,
                said.verdict,
                said.ratio
            );
            let band = match truth.max(truth.recip()) {
                _ if a == b => 0,
                ..1.5 => 1,
                ..3.0 => 2,
                _ => 3,
            };
            tallies[band].add(truth, &said);
        }
    }
    println!("\ntruth       pairs  right  wrong  level  not shown  interval holds");
    for (name, tally) in ["equal", "under 1.5", "1.5 to 3", "from 3"].iter().zip(tallies) {
        let Tally { pairs, right, wrong, level, held } = tally;
        let open = pairs - right - wrong - level;
        println!("{name:10} {pairs:6} {right:6} {wrong:6} {level:6} {open:10} {held:15}");
    }
}

fn value(estimate: Estimate) -> f64 {
    estimate.value.unwrap_or(estimate.low)
}

impl Tally {
    fn add(&mut self, truth: f64, said: &Said) {
        self.pairs += 1;
        match said.verdict.as_str() {
            "better" if truth > 1.0 => self.right += 1,
            "worse" if truth < 1.0 => self.right += 1,
            "better" | "worse" => self.wrong += 1,
            "level" => self.level += 1,
            _ => {}
        }
        let holds = said.ratio.low <= truth && said.ratio.high.is_none_or(|high| truth <= high);
        self.held += u32::from(holds);
    }
}
