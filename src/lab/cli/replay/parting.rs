//! The turn where two games part, as text.

use super::review::ReviewedGame;
use crate::lab::cli::shared::paragraph;
use crate::lab::common::text::printable;
use crate::lab::measure::judge::RISK_MEANING;
use crate::lab::study::parting::Parting;
use crate::lab::study::picture::{Canvas, LEGEND};

pub fn text(games: &[ReviewedGame], parting: &Parting) -> String {
    let index = parting.turn - 1;
    let mut text = format!("The games part at turn {}.\n", parting.turn);
    text += &(paragraph(parting.sentences().join("\n")) + "\n");
    for (name, ReviewedGame { replay, review, .. }) in ["A", "B"].iter().zip(games) {
        text += &paragraph(format!("{name}: {}; {}", replay.title(), replay.summary()));
        text += &(Canvas::PLAIN.turn(replay, index, &review.turns[index]).join("\n") + "\n\n");
    }
    text += &format!("{LEGEND}\n");
    if games[0].review.has_network {
        text += &format!("{RISK_MEANING}\n");
    }
    printable(&text)
}
