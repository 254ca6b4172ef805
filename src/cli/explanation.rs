//! One turn's moves as a table: a column for each, and a row for each feature.

use super::console::{row, table};
use crate::game::Move;
use crate::replay::explain::Explanation;

pub fn text(explanation: &Explanation, turn: usize, played: Option<Move>) -> String {
    let Explanation { set, blocks, has_network, answer, legal, fitting, moves } = explanation;
    let belief = set
        .as_ref()
        .map_or("no known set, so the blocks seen".into(), |set| format!("the set {set}"));
    let evaluator = if *has_network { "network" } else { "heuristic" };
    let heading = format!("Belief at turn {turn}: {belief} ({blocks} blocks), judged by the {evaluator}.\nOur bot answers {answer}.\n");
    let Some(best) = moves.first() else {
        return heading + "\nEvery move overflows: the game was lost before this turn.\n";
    };
    let mut rows = vec![row!["rank"], row!["move"], row!["risk"], row!["heuristic score"]];
    rows.extend(best.features.iter().map(|(name, ..)| row![format!("  {name}")]));
    for ranked in moves {
        let label = if Some(ranked.mv) == played { "played: " } else { "" };
        let risk = ranked.risk.map_or("-".into(), |risk| format!("{risk:.2e}"));
        let mut column = row![format!("{label}{}", ranked.rank), ranked.mv, risk, ranked.score];
        for (_, count, share) in &ranked.features {
            column.push(if *count == 0 { ".".into() } else { format!("{share} ({count})") });
        }
        for (row, cell) in rows.iter_mut().zip(column) {
            row.push(cell);
        }
    }
    rows[0].push(String::new());
    let has_overflowed =
        played.is_some_and(|played| moves.iter().all(|ranked| ranked.mv != played));
    format!(
        "{heading}\n{}\nOf {legal} moves, {fitting} do not overflow. A feature shows its share of the score, and (its count).\n{}",
        table(rows),
        if has_overflowed { "The move that was played overflows.\n" } else { "" },
    )
}
