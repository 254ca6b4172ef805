//! Reviews as tables or as JSON.

use crate::lab::cli::shared::{item, paragraph, row, table};
use crate::lab::common::text::{chance, count, counted, printable, signed};
use crate::lab::measure::judge::RISK_MEANING;
use crate::lab::study::replay::Replay;
use crate::lab::study::review::{Blame, Cause, Conclusion, Mark, Review, Totals, TurnReview};
use serde_json::{json, Value};

/// A longer game's table has only the turns that stand out, and so many of them at most.
const MAX_ROWS: usize = 1000;
const UNITS: &str = "Luck and error are in doublings of the odds of a loss: an error of 3 makes them 8 times what the best move leaves.";

pub struct ReviewedGame {
    pub file: String,
    pub replay: Replay,
    pub review: Review,
}

impl ReviewedGame {
    pub fn text(&self) -> String {
        let turns = &self.review.turns;
        let stands_out =
            |&index: &usize| turns[index].mark > Mark::Inaccuracy || turns[index].is_unlucky();
        let shown = (0..turns.len())
            .rev()
            .filter(|index| turns.len() <= MAX_ROWS || stands_out(index))
            .take(MAX_ROWS);
        let mut rows =
            vec![row!["turn", "played", "best", "luck", "error", "risk after", "verdict"]];
        rows.extend(shown.collect::<Vec<_>>().into_iter().rev().map(|index| self.row(index)));
        let mut text = self.answer() + "\n" + &table(rows);
        if turns.len() > MAX_ROWS {
            text += "These are the last mistakes and unlucky blocks; --json has every turn.\n";
        }
        if self.review.has_network {
            text += &paragraph(format!("{RISK_MEANING} {UNITS}"));
        }
        text
    }

    /// Why the game ended as it did, and what to do about it.
    fn answer(&self) -> String {
        let Conclusion { totals, blame, decisive, remarks, .. } =
            Conclusion::new(&self.replay, &self.review);
        let mut text = paragraph(remarks.join(" ")) + "\n";
        text += &paragraph(format!(
            "{}\n{}\n{}",
            self.replay.title(),
            self.replay.summary(),
            totals.sentence()
        ));
        if !decisive.is_empty() {
            text += if blame.is_some() {
                "\nThe turns that decided it:\n"
            } else {
                "\nThe worst turns:\n"
            };
        }
        for index in decisive {
            text += &item(format!(
                "turn {}: {}",
                count(index as u64 + 1),
                self.review.turns[index].comment()
            ));
        }
        text + &causes_text(&totals)
    }

    fn row(&self, index: usize) -> Vec<String> {
        let turn = &self.review.turns[index];
        let mut verdict = turn.mark.to_string();
        if turn.is_unlucky() {
            verdict += "; bad luck";
        }
        let cells = [
            self.replay.steps[index].placement.map(|placement| placement.mv.to_string()),
            best(turn),
            turn.luck.map(signed),
            Some(format!("{:.1}", turn.error)),
            turn.risk.map(|risk| if risk < 1.0 { chance(risk) } else { "lost".into() }),
        ];
        [row![index + 1], cells.map(|cell| cell.unwrap_or("-".into())).into(), row![verdict]]
            .concat()
    }

    pub fn json(&self) -> Value {
        let mut json = self.summary_json();
        let mut turns = Vec::new();
        for (number, (step, turn)) in (1..).zip(self.replay.steps.iter().zip(&self.review.turns)) {
            turns.push(json!({
                "turn": number,
                "luck": turn.luck,
                "error": turn.error,
                "played": step.placement.map(|placement| placement.mv.to_string()),
                "best": best(turn),
                "best_at_first_sight": turn.alternatives.first().map(|best| best.placement.mv.to_string()),
                "best_ahead": turn.best_ahead.map(|best| best.to_string()),
                "verdict": turn.mark,
                "kind": turn.kind.map(|kind| kind.to_string()),
                "risk": turn.risk,
            }));
        }
        json["turns"] = turns.into();
        json
    }

    fn summary_json(&self) -> Value {
        let Conclusion { totals, blame, decisive, remarks, .. } =
            Conclusion::new(&self.replay, &self.review);
        json!({
            "file": self.file,
            "result": self.replay.ending.to_string(),
            "evaluator": if self.review.has_network { "network" } else { "heuristic" },
            "blame": blame,
            "decisive_turns": decisive.iter().map(|index| index + 1).collect::<Value>(),
            "remarks": remarks,
            "totals": totals_json(&totals),
        })
    }
}

fn best(turn: &TurnReview) -> Option<String> {
    turn.best().map(|best| best.to_string())
}

fn totals_json(totals: &Totals) -> Value {
    let kinds = totals.kinds.iter().map(
        |(kind, (times, error))| json!({"kind": kind.to_string(), "count": times, "error": error}),
    );
    json!({"luck": totals.luck, "error": totals.error, "verdicts": totals.marks, "kinds": kinds.collect::<Value>(), "causes": totals.bad_moves.causes()})
}

fn causes_text(totals: &Totals) -> String {
    let mut text = String::new();
    for Cause { feature, meaning, more, against, of, .. } in totals.bad_moves.causes() {
        let other = if text.is_empty() { "" } else { "the other " };
        text += &item(format!("Penalise `{feature}`. {meaning} The bad move had more in {more} of {other}{of} cases, and fewer in {against}."));
    }
    if text.is_empty() {
        text
    } else {
        format!("\nWhat to add to the evaluation, or to weigh more:\n{text}")
    }
}

/// Several games together. It keeps only a line of each.
#[derive(Default)]
pub struct Digest {
    totals: Totals,
    rows: Vec<Vec<String>>,
    games: Vec<Value>,
    blames: Vec<Blame>,
    lacks_network: bool,
}

impl Digest {
    pub fn add(&mut self, report: &ReviewedGame) {
        let Conclusion { totals, blame, decisive, .. } =
            Conclusion::new(&report.replay, &report.review);
        let worst = decisive.first().map_or("-".into(), |index| (index + 1).to_string());
        let [luck, error] = [signed(totals.luck), format!("{:.1}", totals.error)];
        let result = match blame {
            Some(Blame::Bot) => "fault",
            Some(Blame::Luck) => "bad luck",
            Some(Blame::Both) => "both",
            Some(Blame::Unknown) => "lost",
            None => "not lost",
        };
        self.rows.push(row![
            printable(&report.file),
            report.review.turns.len(),
            luck,
            error,
            worst,
            result
        ]);
        self.totals.add(&report.review.turns);
        self.games.push(report.summary_json());
        self.blames.extend(blame);
        self.lacks_network |= !report.review.has_network;
    }

    pub fn text(&self) -> String {
        let [bot, both, luck] = [Blame::Bot, Blame::Both, Blame::Luck]
            .map(|blame| self.blames.iter().filter(|it| **it == blame).count());
        let mut text = paragraph(format!(
            "Of {}, {} lost: {bot} by the bot's fault, {luck} by bad luck, and {both} by both. {}",
            counted(self.rows.len() as u64, "game"),
            self.blames.len(),
            self.totals.sentence(),
        ));
        text += &causes_text(&self.totals);
        let mut kinds: Vec<_> = self.totals.kinds.iter().collect();
        kinds.sort_by_key(|(_, (times, _))| std::cmp::Reverse(*times));
        if let Some((commonest, _)) = kinds.first() {
            let mut rows = vec![row!["the move", "times", "error", ""]];
            rows.extend(kinds.iter().map(|(kind, (times, error))| {
                row![kind, count(*times), format!("{error:.1}"), ""]
            }));
            text += &format!(
                "\n{}{}",
                paragraph(format!("The most common bad move {commonest}.")),
                table(rows)
            );
        }
        let heading = vec![row!["file", "turns", "luck", "error", "worst", "result"]];
        text += &format!("\n{}", table([heading, self.rows.clone()].concat()));
        let rough = "Where no network applies, luck and error are the heuristic's rough scores.";
        text + &paragraph(if self.lacks_network { rough } else { UNITS })
    }

    pub fn json(&self) -> Value {
        json!({"games": self.games, "totals": totals_json(&self.totals)})
    }
}
