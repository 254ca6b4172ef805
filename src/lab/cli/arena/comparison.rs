//! A whole run of the arena, with how its players compare: case by case, overall, and by the sequential test.

use super::report::ArenaReport;
use crate::lab::cli::shared::players::letters;
use crate::lab::cli::shared::{self, comparison, paragraph, Typed};
use crate::lab::common::stats::{rank, time_to_settle, Comparison, Decision, Duel, Sprt};
use crate::lab::common::text::{count, counted, shell_word};
use crate::lab::measure::arena::{duels, letter, replay_name, Case, Difference, PartingTurn};
use serde_json::{json, Value};
use std::time::Duration;

pub fn text(report: &ArenaReport) -> String {
    let entrants = &report.arena.entrants;
    if entrants.len() == 1 {
        return report.player_text(0) + &report.losses_text(0, |_| true);
    }
    let others = 1..entrants.len();
    let mut answers: Vec<String> = others
        .clone()
        .map(|it| comparison::sentence(["A", &letter(it).to_string()], &overall(report, 0, it)))
        .collect();
    answers.extend(report.arena.sprt.map(|sprt| sprt_text(report, sprt)));
    let mut text = paragraph(answers.join(" ")) + &letters(entrants);
    let mut all = Vec::new();
    for other in others {
        let mut rows: Vec<_> =
            report.arena.cases.iter().map(Case::label).zip(by_case(report, other)).collect();
        rows.extend((rows.len() > 1).then(|| ("overall".into(), overall(report, 0, other))));
        text += &format!(
            "\n{}",
            comparison::rows("blocks per loss", ["A", &letter(other).to_string()], &rows)
        );
        all.extend(rows.into_iter().map(|(_, it)| it));
    }
    text += &(comparison::legend(&all) + "\n");
    if entrants.len() > 2 {
        let order: Vec<String> =
            rank(&to_first(report)).into_iter().map(|it| letter(it).into()).collect();
        text += &paragraph(format!("From the best to the worst: {}.", order.join(", ")));
    }
    for index in 0..entrants.len() {
        let total = report.total(index);
        text += &paragraph(format!(
            "{}: {} {}",
            letter(index),
            report.outcome(&total),
            report.remarks(&total)
        ));
    }
    text.extend(parting(report).map(|(case, it)| {
        let turn = it.turn + report.arena.start.as_ref().map_or(0, |start| start.turns_before);
        paragraph(format!(
            "A and B first part in {}, game {}, at turn {}.",
            report.arena.cases[case],
            it.game,
            count(turn)
        ))
    }));
    text.extend(
        (0..entrants.len())
            .map(|index| report.losses_text(index, |lost| lost.losing_turn.cause.is_fault())),
    );
    text
}

/// To see two saved games part, or else to settle what is open, or else to repeat a game that ended differently.
pub fn next_step(report: &ArenaReport, typed: Typed, took: Duration) -> String {
    let arena = report.arena;
    if arena.entrants.len() == 1 {
        return String::new();
    }
    if let Some((saving, (case, parting))) =
        arena.save.as_ref().filter(|it| !it.losses_only).zip(parting(report))
    {
        let [first, second] = [0, 1].map(|it| {
            shell_word(
                &saving.folder.join(replay_name(arena, case, parting.seed, it)).to_string_lossy(),
            )
        });
        return shared::next_step(
            "To see both games there",
            format!("blockout replay {first} {second}"),
        );
    }
    let comparisons = &to_first(report)[1..];
    let budgets = ["games", "blocks", "sprt", "save", "losses-only"];
    if comparisons.iter().any(|it| it.ratio.low == 0.0 && it.ratio.high.is_none()) {
        let estimate =
            typed.without(&budgets).without(&["cancel-luck", "turns", "time"]).for_command("risk");
        return shared::next_step("To estimate losses that are too rare to count", estimate);
    }
    if let Some(time) = time_to_settle(comparisons, took).filter(|_| arena.sprt.is_none()) {
        return comparison::settle(typed.without(&budgets), time);
    }
    let difference = report
        .results(1)
        .find_map(|(case, tally)| Some((case, tally.first_differences.values().next()?)));
    difference.map_or(String::new(), |(case, it)| {
        let again = typed
            .without(&budgets)
            .without(&["time", "seed"])
            .with_words(vec![case.with_seed(it.seed)]);
        let again = again.with("turns", arena.turns.unwrap_or(0)).with("save", "games");
        shared::next_step(
            format!("To record a game in which A {}, and B {}", ending(it, 0), ending(it, 1)),
            again,
        )
    })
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
    (0..report.arena.entrants.len()).map(|it| overall(report, it, 0)).collect()
}

/// The first case in which the first two players part.
fn parting(report: &ArenaReport) -> Option<(usize, PartingTurn)> {
    report.results(1).enumerate().find_map(|(case, (_, tally))| Some((case, tally.first_parting?)))
}

fn ending(difference: &Difference, side: usize) -> String {
    match difference.lost[side] {
        true => format!("lost at turn {}", count(difference.blocks[side] + 1)),
        false => "won".into(),
    }
}

fn sprt_text(report: &ArenaReport, sprt: Sprt) -> String {
    let duels = duels(report.tallies, 0, 1);
    let percent = sprt.percent();
    let conclusion = match sprt.decide(sprt.log_likelihood_ratio(&duels)) {
        Decision::Accepted => {
            format!("finds that A is nearer to lasting {percent}% longer than to a tie")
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
        let llr = sprt.log_likelihood_ratio(&duels(report.tallies, 0, 1));
        json["sprt"] = json!({"percent": sprt.percent(), "llr": llr, "bound": Sprt::BOUND, "decision": sprt.decide(llr)});
    }
    json
}

fn duel_json(report: &ArenaReport, other: usize) -> Value {
    let mut cases = Vec::new();
    for ((case, tally), compared) in report.results(other).zip(by_case(report, other)) {
        let mut differences = Vec::new();
        for difference in tally.first_differences.values() {
            let mut json = json!(difference);
            json["repeat"] = json!([0, other].map(|it| report.repeat_command(
                case,
                &report.arena.entrants[it].flags,
                difference.seed
            )));
            differences.push(json);
        }
        let mut json = comparison::json(case, &compared);
        json["first_parting"] = json!(tally.first_parting);
        json["first_differences"] = differences.into();
        cases.push(json);
    }
    cases.into()
}
