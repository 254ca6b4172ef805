//! Text as players paste it from CodinGame's console.

use crate::support::*;

/// Three turns in a 3x2x1 pit, and the answers that lead from each to the next.
const TURNS: [&str; 3] = [
    "3 2 1 ......\n1\n0 1 1 1 #\n",
    "3 2 1 #.....\n1\n0 1 1 1 #\n",
    "3 2 1 #.#...\n1\n0 1 1 1 #\n",
];
const ANSWERS: [&str; 3] = ["0 0 0", "0 2 0", "0 1 0"];

fn turn(index: usize, stderr: &str, answer: &str) -> String {
    let input = TURNS[index];
    format!("Standard Error Stream:\n{input}{stderr}\nStandard Output Stream:\n{answer}\n")
}

fn verify(text: &str) -> Ran {
    Folder::new().feed("replay - --verify", text)
}

#[test]
fn debug_lines_are_stderr_with_or_without_headings() {
    for debug in ["...", "####", "# . #", "3 0 1 12.5", "a\rb", "{debug}", "7", "3 2 1 #"] {
        let mut headed = String::new();
        let mut bare = String::new();
        for (index, answer) in ANSWERS.into_iter().enumerate() {
            headed += &turn(index, debug, answer);
            bare += &format!("{debug}\n{}{debug}\n{answer}\n", TURNS[index]);
        }
        for text in [headed, bare] {
            assert_eq!(verify(&text).ok(), "3 blocks, 1 layer, result unknown\n", "{text}");
            let shown = Folder::new().feed("replay - --turn 2", &text).ok();
            has(&shown, &["\"0 2 0\"", "stderr | "]);
            assert!(!shown.contains("Stream"), "{shown}");
        }
    }
}

#[test]
fn the_headings_decide_what_the_answer_was() {
    let text = turn(0, "0 1 0", "0 0 0 hello") + &turn(1, "0 0 0", "0 2 0");
    has(&verify(&text).ok(), &["2 blocks"]);
    let silent = format!("Standard Error Stream:\n{}0 0 0\nGame information:\nTimeout\n", TURNS[0]);
    assert_eq!(verify(&silent).ok(), "0 blocks, 0 layers, loss: timeout\n");
}

#[test]
fn an_answer_is_judged_as_the_referee_would() {
    has(&verify(&turn(0, "", "0  0 0")).ok(), &["0 blocks", "failed to parse number"]);
    for wrong in ["0 7 0", "0 1 0"] {
        verify(&(turn(0, "", wrong) + &turn(1, "", "0 2 0"))).fails(1, &["turn 1", wrong]);
    }
}

#[test]
fn whole_turns_open_and_gaps_are_shown() {
    let [first, second, third] = [0, 1, 2].map(|index| turn(index, "", ANSWERS[index]));
    let cut = |text: &str| text[..text.find("0 1 1 1").unwrap()].to_owned();
    let play = |text: String| Folder::new().feed("replay -", text).ok();
    has(&play(format!("{first}{third}")), &["Turn 2 of 2", "missing"]);
    has(&play(format!("{first}{}{third}", cut(&second))), &["Turn 2 of 2", "missing"]);
    has(&play(format!("{}{second}{}", &first[30..], cut(&third))), &["Turn 1 of 1"]);
}

#[test]
fn a_bot_that_dies_before_its_echo_keeps_its_last_good_answer() {
    for last_words in ["Standard Error Stream:\npanicked\n", ""] {
        let text = format!("{}{last_words}Game information:\nTimeout\n", turn(0, "", ANSWERS[0]));
        assert_eq!(verify(&text).ok(), "1 block, 0 layers, loss: timeout\n");
        let [first, second] =
            [1, 2].map(|turn| Folder::new().feed(&format!("replay - --turn {turn}"), &text).ok());
        assert!(!first.contains("blunder") && !first.contains("panicked"), "{first}");
        has(&second, &["lost: timeout"]);
        assert_eq!(second.contains("panicked"), !last_words.is_empty(), "{second}");
    }
}

#[test]
fn answers_may_stand_before_their_turns() {
    let mut text = String::new();
    for (input, answer) in TURNS.into_iter().zip(ANSWERS) {
        text += &format!("Standard Output Stream:\n{answer}\nStandard Error Stream:\n{input}");
    }
    assert_eq!(verify(&text).ok(), "3 blocks, 1 layer, result unknown\n");
}

#[test]
fn an_answer_that_does_not_lead_to_the_next_pit_gets_no_verdict() {
    let text = turn(0, "", "0 1 0") + &turn(1, "", "0 2 0");
    let json = Folder::new().feed("replay - --review --json", text).json();
    assert_eq!(json["turns"][0]["verdict"], "unknown");
}

#[test]
fn a_stray_byte_in_stderr_is_no_reason_to_refuse() {
    let text = turn(0, "caf?", ANSWERS[0]);
    let (before, after) = text.split_once('?').unwrap();
    let bytes = [before.as_bytes(), &[0xe9], after.as_bytes()].concat();
    has(&Folder::new().feed("replay - --verify", bytes).ok(), &["1 block"]);
}
