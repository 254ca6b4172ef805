//! Feeds every parser mutations of a good input. None may panic, and nor may what uses the result.
//! For a long run: `FUZZ_ROUNDS=30000 cargo test --lib fuzz`.

use crate::bot::clock::Limit;
use crate::bot::settings::Settings;
use crate::game::{read_turn, LineReader, Pit, Turn};
use crate::lab::common::monitor::Silent;
use crate::lab::common::random::random_stream;
use crate::lab::measure::arena::Case;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::parameters::{paste, Parameters};
use crate::lab::puzzle;
use crate::lab::study::picture::Canvas;
use crate::lab::study::replay::Replay;
use crate::lab::study::review::Reviewer;
use crate::lab::study::{explain, page};
use rand::seq::IndexedRandom;
use rand::Rng;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::time::Instant;

const TURNS: &str = "3 4 2 ##.#........#.#.........\n2\n0 2 1 1 ##\n1 1 2 2 #.##\n0 1 1\n\
                     3 4 2 ##.#........#.#.##......\n1\n0 1 1 1 #\n";
const CONSOLE: &str = "Standard Error Stream:\n3 2 1 ......\n1\n0 1 1 1 #\n1 2 3\n\
                       Standard Output Stream:\n0 0 0\n\
                       3 2 1 #.....\n2\n0 1 1 1 #\n3 2 1 ##....\n1\n0 1 2 1 ##\n\
                       Game information:\nTimeout\n";
const CRASH: &str = r#"{"success": {"frames": [
    {"view": "{\"board\": \"P 3 6 3\"}", "stderr": "x", "summary": "timeout"}]}}"#;
const VIEWS: &str = r#"{"views": [
    "1\n{\"board\": \"P 2 3 1;S 1 0 0 3 0 3;S 2 0 1 3 0 3;S 3 0 1 4 0 3\"}",
    "2\n{\"board\": \"R 1 0;R 2 0;M 3 0 0 1\"}", "3\n{\"board\": \"S 4 0 1 3 0 2\"}"]}"#;
const RECORD: &str = r#"{"format":"blockout-replay","version":1,"case":"5;2 2 1;1 2 1 ##",
    "player":"p","blocks":1,"outcome":{"result":"loss","cause":"The pit is full","detail":""},
    "turns":[{"block":0,"answer":"0 0 0","landing":{"y":0,"cleared":0},"ms":1,"stderr":"s"},
    {"block":0,"answer":"0 0 0","landing":null,"ms":1}]}"#;
/// What a mutation may put in.
const SPLINTERS: [&str; 20] = [
    "0",
    "1",
    "5",
    "24",
    "64",
    "-1",
    "32767",
    "4294967296",
    "18446744073709551615",
    "1e308",
    "#",
    ".",
    " ",
    "\n",
    ";",
    "x",
    "[",
    "\u{feff}",
    "漢",
    "\0",
];

fn mutate(text: &str, seed: u64) -> String {
    let random = &mut random_stream(seed, 0);
    let mut chars = text.chars().collect::<Vec<_>>();
    for _ in 0..random.random_range(1..=3) {
        let start = random.random_range(0..=chars.len());
        let end = (start + [0, 1, 1, 2, 9, 40].choose(random).unwrap()).min(chars.len());
        let replacement: Vec<char> = match random.random_range(0..4) {
            0 => Vec::new(),
            1 => chars[start..end].repeat(2),
            2 => chars.choose(random).copied().into_iter().collect(),
            _ => SPLINTERS.choose(random).unwrap().chars().collect(),
        };
        chars.splice(start..end, replacement);
    }
    String::from_iter(chars)
}

/// `accepts` parses a text, and uses the result if there is one.
fn fuzz(good: &str, accepts: impl Fn(&str) -> Option<()>) {
    assert!(accepts(good).is_some());
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let mut refused = 0;
    for seed in 0..rounds {
        let text = mutate(good, seed);
        match catch_unwind(AssertUnwindSafe(|| accepts(&text))) {
            Ok(Some(())) => {}
            Ok(None) => refused += 1,
            Err(_) => panic!("on the input {text:?}"),
        }
    }
    assert!(refused > 0, "nothing was refused");
}

fn settings() -> Settings {
    Settings { network: Default::default(), ..Settings::shipped(Limit::Depth(0)) }
}

fn first_move(settings: &Settings, case: &Case) {
    let turn = Turn { pit: &Pit::empty(case.size), block: &case.blocks[0] };
    settings.clone().into_agent().decide(turn, &Instant::now());
}

#[test]
fn no_file_of_parameters_causes_a_panic() {
    let good = "a = 2\nb = up\nblockout_range_a = 1..9:whole:log\n\
                blockout_range_b = up,down\nblockout_parameters = 2\n";
    fuzz(good, |text| {
        let parameters: Parameters = text.parse().ok()?;
        assert_eq!(parameters.to_string().parse().as_ref(), Ok(&parameters));
        let source = "a = -1.5e3 # tune: a\nb = 'down' # tune: b";
        let _ = paste::fill_in(source, paste::Language::of("a.py".as_ref(), ""), &parameters);
        Some(())
    });
}

#[test]
fn no_source_to_paste_into_causes_a_panic() {
    let parameters: Parameters = "a = -2\nb = 3".parse().unwrap();
    let line = "x[1] = f((float)-1_0.5e3f, \"4\") - 'é'; OPEN tune: a, b\n";
    for (file, opener) in [("a.c", "//"), ("a.py", "#"), ("a.hs", "--"), ("a.ml", "(*"), ("a", "#")]
    {
        let language = paste::Language::of(file.as_ref(), "");
        let cast = if file == "a.c" { "(float)" } else { "" };
        let good = line.replace("OPEN", opener).replace("(float)", cast);
        fuzz(&good, |text| {
            paste::fill_in(text, language, &parameters).ok()?;
            Some(())
        });
    }
}

#[test]
fn no_turn_causes_a_panic() {
    let settings = settings();
    fuzz(TURNS, |text| {
        let mut lines = LineReader::new(text);
        let (pit, block) = read_turn(&lines.next_line().ok()??, &mut lines).ok()?;
        settings.clone().into_agent().decide(Turn { pit: &pit, block: &block }, &Instant::now());
        Some(())
    });
}

#[test]
fn no_case_causes_a_panic() {
    let settings = settings();
    for good in ["-7;4 6 3;2 1 1 ##;2 2 2 ##...#.#", "3x2x6-flat@5"] {
        fuzz(good, |text| {
            first_move(&settings, &Case::parse(text).ok()?[0]);
            Some(())
        });
    }
}

#[test]
fn no_file_of_weights_causes_a_panic() {
    let settings = settings();
    let case = Case::named("3x3x4-basic").unwrap();
    fuzz(include_str!("../../../tests/samples/weights-2.txt"), |text| {
        first_move(&Settings { weights: text.parse().ok()?, ..settings.clone() }, &case);
        Some(())
    });
}

#[test]
fn no_network_causes_a_panic() {
    let settings = settings();
    let case = Case::named("3x3x4-basic").unwrap();
    fuzz(include_str!("../../../tests/samples/network-2.txt"), |text| {
        first_move(&Settings { network: text.parse().ok()?, ..settings.clone() }, &case);
        Some(())
    });
}

#[test]
fn no_replay_causes_a_panic() {
    let settings = settings();
    let unseeded = RECORD.replace(":1,\"case", ":2,\"seeded\":false,\"case");
    for good in [TURNS, CONSOLE, VIEWS, CRASH, RECORD, &unseeded] {
        fuzz(good, |text| {
            let replay = Replay::parse(text).ok()?;
            let judge = JudgeSource::of_player(settings.clone());
            let review = Reviewer::new(&replay, &judge).game(&Silent);
            Canvas::PLAIN.turn(&replay, replay.steps.len() - 1, review.turns.last()?);
            page::Page::default().add(&replay, &review);
            explain::explain(&replay, replay.steps.len() - 1, &judge, &settings);
            Some(())
        });
    }
}

#[test]
fn no_puzzle_causes_a_panic() {
    fuzz(&format!("{}{}TI\n", "..........\n".repeat(2), "###..#####\n".repeat(18)), |text| {
        let case = puzzle::PuzzleReader::new(text.as_bytes()).next_case().ok()??;
        puzzle::explain(&case, puzzle::solve(&case));
        Some(())
    });
}
