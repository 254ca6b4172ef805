//! The turn where two games part, as text.

use super::review::Report;
use crate::judge::RISK_MEANING;
use crate::replay::parting::Parting;
use crate::replay::picture::{Canvas, LEGEND};
use crate::text::printable;

pub fn text(games: &[Report], parting: &Parting) -> String {
    let mut lines = vec![format!("The games part at turn {}.", parting.turn)];
    lines.extend(parting.sentences());
    for (name, Report { replay, review, .. }) in ["A", "B"].iter().zip(games) {
        lines.push(format!("\n{name}: {}; {}", replay.title(), replay.summary()));
        lines.extend(Canvas::PLAIN.turn(replay, parting.turn - 1, &review.turns[parting.turn - 1]));
    }
    lines.push(format!("\n{LEGEND}"));
    lines.extend(games[0].review.has_network.then(|| RISK_MEANING.into()));
    printable(&(lines.join("\n") + "\n"))
}
