//! One game's review as text or as JSON.

use crate::lab::cli::shared::{item, paragraph, row, table};
use crate::lab::common::text::{chance, count, times};
use crate::lab::measure::judge::RISK_MEANING;
use crate::lab::study::commentary;
use crate::lab::study::replay::Replay;
use crate::lab::study::review::{Cause, Conclusion, Mark, Review, Totals, TurnReview};
use serde_json::{json, Value};

/// The table of a longer game has only the turns that stand out, and this many of them at most.
const MAX_ROWS: usize = 1000;

pub struct ReviewedGame {
    pub file: String,
    pub replay: Replay,
    pub review: Review,
}

impl ReviewedGame {
    /// Why the game ended as it did, and what to do about it. It fits one screen.
    pub fn text(&self) -> String {
        let conclusion = Conclusion::new(&self.replay, &self.review);
        let remarks = commentary::remarks(&self.replay, &self.review, &conclusion);
        let mut text = paragraph(remarks.join(" ")) + "\n";
        text += &paragraph(format!("{}: {}.", self.replay.title(), self.replay.summary()));
        text += &paragraph(format!("In all it had {}.", commentary::of_totals(&conclusion.totals)));
        let is_lost = conclusion.blame().is_some();
        let heading = if is_lost { "The turns that decided it" } else { "The worst turns" };
        if !conclusion.decisive.is_empty() {
            text += &format!("\n{heading}:\n");
        }
        for &index in &conclusion.decisive {
            let comment = commentary::of_turn(&self.review.turns[index]);
            text += &item(format!("turn {}: {comment}", count(index as u64 + 1)));
        }
        if !conclusion.recovered.is_empty() {
            let turns: Vec<String> =
                conclusion.recovered.iter().map(|&index| self.label(index)).collect();
            text += &paragraph(format!("Mistakes that it recovered from: {}.", turns.join(", ")));
        }
        text + &causes_text(&conclusion.totals)
    }

    fn label(&self, index: usize) -> String {
        format!("turn {} ({})", count(index as u64 + 1), self.review.turns[index].mark)
    }

    /// A row for each turn.
    pub fn details(&self) -> String {
        let turns = &self.review.turns;
        let mut shown: Vec<usize> = (0..turns.len()).collect();
        if turns.len() > MAX_ROWS {
            shown.retain(|&index| turns[index].mark >= Mark::Mistake || turns[index].is_unlucky());
            shown.drain(..shown.len().saturating_sub(MAX_ROWS));
        }
        let mut rows =
            vec![row!["turn", "played", "best", "block", "move", "risk after", "verdict"]];
        rows.extend(shown.into_iter().map(|index| self.row(index)));
        if !self.review.has_network {
            for row in &mut rows {
                row.drain(3..6);
            }
        }
        let mut text = table(rows);
        if turns.len() > MAX_ROWS {
            text += "These are the last mistakes and unlucky blocks; --json has every turn.\n";
        }
        if self.review.has_network {
            text += &paragraph(format!(
                "{RISK_MEANING} `block` and `move` are the factors by which each changed the odds \
                 of that, beside a usual block and the best move."
            ));
        }
        text
    }

    fn row(&self, index: usize) -> Vec<String> {
        let turn = &self.review.turns[index];
        let factor = |doublings: f64| format!("×{}", times(doublings.exp2()));
        let risk = match turn.risk {
            Some(1.0) | None => "lost".into(),
            Some(risk) => chance(risk),
        };
        row![
            index + 1,
            self.played(index).unwrap_or("-".into()),
            best(turn).unwrap_or("-".into()),
            turn.luck.map_or("-".into(), |luck| factor(-luck)),
            factor(turn.error),
            risk,
            format!("{}{}", turn.mark, if turn.is_unlucky() { "; bad luck" } else { "" })
        ]
    }

    fn played(&self, index: usize) -> Option<String> {
        Some(self.replay.steps[index].placement?.mv.to_string())
    }

    pub fn json(&self) -> Value {
        let mut turns = Vec::new();
        for (index, turn) in self.review.turns.iter().enumerate() {
            let at_first_sight = turn.assessment.best_at_first_sight.map(|best| best.to_string());
            turns.push(json!({
                "turn": index + 1,
                "luck": turn.luck,
                "error": self.figure(turn.error),
                "played": self.played(index),
                "best": best(turn),
                "best_ahead": if best(turn) == at_first_sight { None } else { best(turn) },
                "best_at_first_sight": at_first_sight,
                "verdict": turn.mark,
                "kind": turn.flaw.map(|flaw| flaw.to_string()),
                "risk": turn.risk,
            }));
        }
        let mut json = self.summary_json();
        json["turns"] = turns.into();
        json
    }

    /// Without a network there are no figures.
    fn figure(&self, value: f64) -> Value {
        if self.review.has_network {
            value.into()
        } else {
            Value::Null
        }
    }

    pub fn summary_json(&self) -> Value {
        let conclusion = Conclusion::new(&self.replay, &self.review);
        let numbers = |indices: &[usize]| indices.iter().map(|index| index + 1).collect::<Value>();
        let mut totals = totals_json(&conclusion.totals);
        totals["luck"] = self.figure(conclusion.totals.luck);
        totals["error"] = self.figure(conclusion.totals.error);
        json!({
            "file": self.file,
            "result": self.replay.ending.to_string(),
            "evaluator": if self.review.has_network { "network" } else { "heuristic" },
            "set": self.review.set.as_ref().map(ToString::to_string),
            "blame": conclusion.blame(),
            "decisive_turns": numbers(&conclusion.decisive),
            "recovered_turns": numbers(&conclusion.recovered),
            "remarks": commentary::remarks(&self.replay, &self.review, &conclusion),
            "totals": totals,
        })
    }
}

fn best(turn: &TurnReview) -> Option<String> {
    Some(turn.assessment.best()?.placement.mv.to_string())
}

pub fn totals_json(totals: &Totals) -> Value {
    let mut kinds = Vec::new();
    for (flaw, total) in &totals.flaws {
        kinds.push(json!({"kind": flaw.to_string(), "count": total.count, "error": total.error}));
    }
    json!({
        "luck": totals.luck,
        "error": totals.error,
        "verdicts": totals.marks,
        "kinds": kinds,
        "causes": totals.bad_moves.causes(),
    })
}

pub fn causes_text(totals: &Totals) -> String {
    let mut text = String::new();
    for Cause { feature, meaning, more, of, .. } in totals.bad_moves.causes() {
        let others = if text.is_empty() { "" } else { "the other " };
        text += &item(format!("`{feature}`, in {more} of {others}{of} bad moves. {meaning}"));
    }
    if text.is_empty() {
        return text;
    }
    format!("\nWhat to avoid, or to penalise in a bot:\n{text}")
}
