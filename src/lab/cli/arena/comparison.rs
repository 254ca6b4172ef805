//! A whole run of the arena, with how its players compare: case by case, overall, and by the
//! sequential test.

use super::report::ArenaReport;
use crate::lab::cli::shared::comparison::{self, Compared};
use crate::lab::cli::shared::players::letters;
use crate::lab::cli::shared::{self, paragraph, table, Typed};
use crate::lab::common::stats::{rank, time_to_settle, Comparison, Decision, Duel, Sprt};
use crate::lab::common::text::{count, counted, shell_word};
use crate::lab::measure::arena::{duels, letter, replay_name, Difference, PartingTurn};
use serde_json::{json, Value};
use std::time::Duration;

/// The flags that a suggested run does not take over.
const BUDGETS: [&str; 5] = ["games", "blocks", "sprt", "save", "losses-only"];

/// Where the first two players first answer differently.
struct FirstParting {
    case: usize,
    turn: PartingTurn,
}

pub fn text(report: &ArenaReport) -> String {
    let entrants = &report.arena.entrants;
    if entrants.len() == 1 {
        return report.player_text(0) + &report.losses_text(0, |_| true);
    }
    let mut text = paragraph(answer(report)) + &letters(entrants) + &tables(report) + "\n";
    if entrants.len() > 2 {
        let order = rank(&to_first(report));
        let names: Vec<String> = order.into_iter().map(|index| letter(index).into()).collect();
        text += &paragraph(format!("From the best to the worst: {}.", names.join(", ")));
    }
    for index in 0..entrants.len() {
        let total = report.total(index);
        let outcome = report.outcome(&total);
        text += &paragraph(format!("{}: {outcome} {}", letter(index), report.remarks(&total)));
    }
    if let Some(FirstParting { case, turn }) = parting(report) {
        let turns_before = report.arena.start.as_ref().map_or(0, |start| start.turns_before);
        text += &paragraph(format!(
            "A and B first part in {}, game {}, at turn {}.",
            report.arena.cases[case],
            turn.game,
            count(turns_before + turn.turn)
        ));
    } else if duels(report.tallies, 0, 1).iter().all(|duel| duel.is_identical) {
        text += &paragraph("A and B made the same moves in every game.");
    }
    for index in 0..entrants.len() {
        text += &report.losses_text(index, |lost| lost.losing_turn.cause.is_fault());
    }
    text
}

fn answer(report: &ArenaReport) -> String {
    let mut sentences = Vec::new();
    for other in 1..report.arena.entrants.len() {
        let names = ["A", &letter(other).to_string()];
        let cases = case_rows(report, other);
        sentences.push(comparison::sentence_over(names, &overall(report, 0, other), &cases));
    }
    if let Some(sprt) = report.arena.sprt {
        sentences.push(sprt_text(report, sprt));
    }
    sentences.join(" ")
}

fn case_rows(report: &ArenaReport, other: usize) -> Vec<Compared> {
    let cases = report.arena.cases.iter().zip(by_case(report, other));
    cases.map(|(case, comparison)| Compared { label: case.label(), comparison }).collect()
}

fn tables(report: &ArenaReport) -> String {
    let mut text = String::new();
    let mut all = Vec::new();
    for other in 1..report.arena.entrants.len() {
        let mut rows = case_rows(report, other);
        if rows.len() > 1 {
            let comparison = overall(report, 0, other);
            rows.push(Compared { label: "overall, by risk".into(), comparison });
        }
        text += &format!(
            "\n{}",
            table(comparison::case_rows(["A", &letter(other).to_string()], &rows))
        );
        all.extend(rows.iter().map(|row| row.comparison));
    }
    text + &comparison::legend(&all)
}

/// The most useful command to run next.
pub fn next_step(report: &ArenaReport, typed: Typed, took: Duration) -> String {
    let arena = report.arena;
    let for_risk = typed
        .clone()
        .without(&BUDGETS)
        .without(&["cancel-luck", "turns", "time"])
        .for_command("risk");
    if arena.entrants.len() == 1 {
        if !report.has_won_the_puzzle() {
            return String::new();
        }
        let finish_line = "That is all that the puzzle asks. A submission may meet other blocks, \
                           though. For the chance that it passes";
        return shared::next_step(finish_line, for_risk.with_words(Vec::new()));
    }
    if let Some(command) = replay_command(report) {
        return shared::next_step("To see both games there", command);
    }
    let comparisons = &to_first(report)[1..];
    if comparisons.iter().any(|comparison| !comparison.ratio.is_informative()) {
        return shared::next_step("To compare players that lose too seldom to count", for_risk);
    }
    match time_to_settle(comparisons, took) {
        Some(time) if arena.sprt.is_none() => comparison::settle(typed.without(&BUDGETS), time),
        _ => record_a_difference(report, typed),
    }
}

/// The command that opens two saved games where they part.
fn replay_command(report: &ArenaReport) -> Option<String> {
    let saving = report.arena.save.as_ref().filter(|saving| !saving.losses_only)?;
    let FirstParting { case, turn } = parting(report)?;
    let [first, second] = [0, 1].map(|entrant| {
        let file = saving.folder.join(replay_name(report.arena, case, turn.seed, entrant));
        shell_word(&file.to_string_lossy())
    });
    Some(format!("blockout replay {first} {second}"))
}

fn record_a_difference(report: &ArenaReport, typed: Typed) -> String {
    for (case, tally) in report.results(1) {
        let Some(difference) = tally.first_differences.values().next() else { continue };
        let again = typed
            .without(&BUDGETS)
            .without(&["time", "seed"])
            .with_words(vec![case.with_seed(difference.seed)])
            .with("turns", report.arena.turns.unwrap_or(0))
            .with("save", "games");
        let [first, second] = [0, 1].map(|side| ending(difference, side));
        return shared::next_step(
            format!("To record a game in which A {first}, and B {second}"),
            again,
        );
    }
    String::new()
}

fn overall(report: &ArenaReport, own: usize, other: usize) -> Comparison {
    Duel::comparison(&duels(report.tallies, own, other))
}

/// The first player against another.
fn by_case(report: &ArenaReport, other: usize) -> Vec<Comparison> {
    duels(report.tallies, 0, other).chunks(1).map(Duel::comparison).collect()
}

/// Each player against the first.
fn to_first(report: &ArenaReport) -> Vec<Comparison> {
    (0..report.arena.entrants.len()).map(|entrant| overall(report, entrant, 0)).collect()
}

/// It is in the first case that has one.
fn parting(report: &ArenaReport) -> Option<FirstParting> {
    for (case, tallies) in report.tallies.iter().enumerate() {
        if let Some(turn) = tallies[1].first_parting {
            return Some(FirstParting { case, turn });
        }
    }
    None
}

fn ending(difference: &Difference, side: usize) -> String {
    if difference.lost[side] {
        format!("lost at turn {}", count(difference.blocks[side] + 1))
    } else {
        "won".into()
    }
}

fn sprt_text(report: &ArenaReport, sprt: Sprt) -> String {
    let duels = duels(report.tallies, 0, 1);
    let percent = sprt.percent();
    let conclusion = match sprt.decide(&duels) {
        Decision::Accepted => {
            format!("rules out a tie, in favour of a gain of {percent}% or more")
        }
        Decision::Rejected => format!("finds that A does not last {percent}% longer"),
        Decision::Open if duels.iter().all(|duel| duel.losses() == 0) => {
            "is undecided, as nobody lost".into()
        }
        Decision::Open => "is undecided".into(),
    };
    format!("After {}, the sequential test {conclusion}.", counted(report.total(0).games(), "game"))
}

pub fn json(report: &ArenaReport, interrupted: bool) -> Value {
    let arena = report.arena;
    let mut json = report.player_json(0);
    json["seed"] = arena.seed.into();
    json["turns"] = arena.turns.into();
    json["cancel_luck"] = arena.luck_source.is_some().into();
    json["interrupted"] = interrupted.into();
    if arena.entrants.len() > 1 {
        json["against"] = report.player_json(1);
        json["comparison"] = duel_json(report, 1);
        json["overall"] = json!(overall(report, 0, 1));
    }
    if arena.entrants.len() > 2 {
        let comparisons = to_first(report);
        let mut ranking = Vec::new();
        for index in rank(&comparisons) {
            let mut player = report.player_json(index);
            player["ratio_to_first"] = json!(comparisons[index].ratio);
            player["comparison"] = if index == 0 { Value::Null } else { duel_json(report, index) };
            ranking.push(player);
        }
        json["ranking"] = ranking.into();
    }
    if let Some(sprt) = arena.sprt {
        let duels = duels(report.tallies, 0, 1);
        json["sprt"] = json!({
            "percent": sprt.percent(),
            "llr": sprt.log_likelihood_ratio(&duels),
            "bound": Sprt::BOUND,
            "decision": sprt.decide(&duels),
        });
    }
    json
}

fn duel_json(report: &ArenaReport, other: usize) -> Value {
    let mut cases = Vec::new();
    for ((case, tally), compared) in report.results(other).zip(by_case(report, other)) {
        let mut differences = Vec::new();
        for difference in tally.first_differences.values() {
            let mut json = json!(difference);
            let repeat = |entrant: usize| {
                report.repeat_command(case, &report.arena.entrants[entrant].flags, difference.seed)
            };
            json["repeat"] = json!([repeat(0), repeat(other)]);
            differences.push(json);
        }
        let mut json = comparison::json(case, &compared);
        json["first_parting"] = json!(tally.first_parting);
        json["first_differences"] = differences.into();
        cases.push(json);
    }
    cases.into()
}
