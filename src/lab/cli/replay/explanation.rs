//! One turn's moves as a table, with a column for each and a row for each feature, or as JSON.

use crate::game::{BlockSet, Move};
use crate::lab::cli::shared::{paragraph, row, table};
use crate::lab::common::text::{chance, times};
use crate::lab::measure::judge::RISK_MEANING;
use crate::lab::study::explain::{Explanation, RankedMove, Term};
use serde_json::{json, Value};

/// This many moves fit the screen side by side.
const COLUMNS: usize = 4;

pub fn text(explanation: &Explanation, played: Option<Move>) -> String {
    let Explanation { has_network, legal, fitting, moves, .. } = explanation;
    let mut text = paragraph(heading(explanation));
    let Some(best) = moves.first() else {
        return text + "\nEvery move overflows: the game was lost before this turn.\n";
    };
    let mut rows = vec![row!["rank"], row!["move"]];
    if *has_network {
        rows.extend([row!["risk"], row!["odds, times the best's"]]);
    }
    rows.push(row!["heuristic score"]);
    rows.extend(best.terms.iter().map(|term| row![format!("  {}", term.feature)]));
    let is_played = |ranked: &RankedMove| Some(ranked.grade.placement.mv) == played;
    let favourites = COLUMNS - usize::from(moves.iter().skip(COLUMNS).any(is_played));
    for ranked in moves.iter().filter(|ranked| ranked.rank <= favourites || is_played(ranked)) {
        for (row, cell) in rows.iter_mut().zip(column(ranked, best, played)) {
            row.push(cell);
        }
    }
    rows.retain(|row| row[1..].iter().any(|cell| cell != "."));
    rows[0].push(String::new());
    text += &format!("\n{}\n", table(rows));
    text += &paragraph(format!(
        "Of {legal} moves, {fitting} do not overflow. These are the judge's favourites and the \
         move played. A feature shows its share of the score, and (its count)."
    ));
    if *has_network {
        text += &paragraph(RISK_MEANING);
    }
    if played.is_some() && !moves.iter().any(is_played) {
        text += "The move that was played overflows.\n";
    }
    text
}

fn heading(explanation: &Explanation) -> String {
    let Explanation { set, blocks, answer, belief, moves, .. } = explanation;
    let reason = if belief != set {
        format!(": it is still learning which blocks come, and plans for {}", name(belief))
    } else if moves.first().is_some_and(|best| best.grade.placement.mv != *answer) {
        ": it has a smaller network than the judge, and its own search".into()
    } else {
        String::new()
    };
    format!(
        "With {} ({blocks} blocks), judged by the {}.\nOur bot answers {answer}{reason}.\n",
        name(set),
        evaluator(explanation)
    )
}

fn evaluator(explanation: &Explanation) -> &'static str {
    if explanation.has_network {
        "network"
    } else {
        "heuristic"
    }
}

fn name(set: &Option<BlockSet>) -> String {
    set.as_ref().map_or("the blocks seen".into(), |set| format!("the set {set}"))
}

fn column(ranked: &RankedMove, best: &RankedMove, played: Option<Move>) -> Vec<String> {
    let RankedMove { rank, grade, terms } = ranked;
    let label = if Some(grade.placement.mv) == played { "played: " } else { "" };
    let mut column = row![format!("{label}{rank}"), grade.placement.mv];
    if let Some(risk) = grade.risk {
        column.extend([chance(risk), times((grade.log_odds - best.grade.log_odds).exp2())]);
    }
    column.push(score(terms).to_string());
    for Term { count, score, .. } in terms {
        column.push(if *count == 0 { ".".into() } else { format!("{score} ({count})") });
    }
    column
}

fn score(terms: &[Term]) -> i32 {
    terms.iter().map(|term| term.score).sum()
}

pub fn json(explanation: &Explanation, played: Option<Move>) -> Value {
    let mut moves = Vec::new();
    for RankedMove { rank, grade, terms } in &explanation.moves {
        moves.push(json!({
            "rank": rank,
            "move": grade.placement.mv.to_string(),
            "risk": grade.risk,
            "score": score(terms),
            "features": terms,
        }));
    }
    json!({
        "set": explanation.set.as_ref().map(BlockSet::to_string),
        "evaluator": evaluator(explanation),
        "answer": explanation.answer.to_string(),
        "played": played.map(|played| played.to_string()),
        "legal": explanation.legal,
        "fitting": explanation.fitting,
        "moves": moves,
    })
}
