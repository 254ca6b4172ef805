//! The turn where two games part, as text.

use super::review::ReviewedGame;
use crate::lab::cli::shared::paragraph;
use crate::lab::common::text::printable;
use crate::lab::measure::judge::RISK_MEANING;
use crate::lab::study::parting::Parting;
use crate::lab::study::picture::{Canvas, LEGEND};

pub fn text(games: &[ReviewedGame], parting: &Parting) -> String {
    let mut lines = vec![format!("The games part at turn {}.", parting.turn)];
    lines.push(paragraph(parting.sentences().join("\n")));
    for (name, ReviewedGame { replay, review, .. }) in ["A", "B"].iter().zip(games) {
        lines.push(
            paragraph(format!("{name}: {}; {}", replay.title(), replay.summary()))
                .trim_end()
                .into(),
        );
        lines.extend(Canvas::PLAIN.turn(replay, parting.turn - 1, &review.turns[parting.turn - 1]));
        lines.push(String::new());
    }
    lines.push(LEGEND.into());
    lines.extend(games[0].review.has_network.then(|| RISK_MEANING.into()));
    printable(&(lines.join("\n") + "\n"))
}
