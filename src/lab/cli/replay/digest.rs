//! The reviews of several games together, as text or as JSON.

use super::review::{causes_text, totals_json, ReviewedGame};
use crate::lab::cli::shared::{paragraph, row, table};
use crate::lab::common::text::{count, counted, printable};
use crate::lab::study::commentary;
use crate::lab::study::review::{Blame, Conclusion, Mark, Totals};
use serde_json::{json, Value};

/// Without `--details`, this many games are listed.
const LISTED_GAMES: usize = 8;

/// It keeps only a line of each game.
#[derive(Default)]
pub struct Digest {
    totals: Totals,
    rows: Vec<Vec<String>>,
    games: Vec<Value>,
    blames: Vec<Blame>,
    /// The different things that limit the games' reviews.
    caveats: Vec<String>,
}

impl Digest {
    pub fn add(&mut self, game: &ReviewedGame) {
        let conclusion = Conclusion::new(&game.replay, &game.review);
        let result = match conclusion.blame() {
            Some(Blame::Player) => "bad moves",
            Some(Blame::Luck) => "bad luck",
            Some(Blame::Both) => "both",
            Some(Blame::Unknown) => "unknown",
            None => "not lost",
        };
        self.rows.push(row![
            printable(&game.file),
            game.review.turns.len(),
            conclusion.totals.count(Mark::Blunder),
            conclusion.decisive.first().map_or("-".into(), |index| (index + 1).to_string()),
            result
        ]);
        self.totals.add(&game.review.turns);
        self.games.push(game.summary_json());
        self.blames.extend(conclusion.blame());
        if let Some(caveat) = commentary::of_judge(&game.review) {
            if !self.caveats.contains(&caveat) {
                self.caveats.push(caveat);
            }
        }
    }

    pub fn text(&self, has_details: bool) -> String {
        let [moves, luck, both] = [Blame::Player, Blame::Luck, Blame::Both]
            .map(|blame| self.blames.iter().filter(|&&other| other == blame).count());
        let mut text = paragraph(format!(
            "Of {}, {} lost: {moves} by bad moves, {luck} by bad luck, and {both} by both. In all \
             they had {}. {}",
            counted(self.rows.len() as u64, "game"),
            self.blames.len(),
            commentary::of_totals(&self.totals),
            self.caveats.join(" ")
        ));
        text += &causes_text(&self.totals);
        let mut rows = vec![row!["file", "turns", "blunders", "worst turn", "lost by"]];
        let listed = if has_details { self.rows.len() } else { LISTED_GAMES };
        rows.extend(self.rows.iter().take(listed).cloned());
        text += &format!("\n{}", table(rows));
        if has_details {
            text + &self.flaws_table()
        } else {
            text + "--details lists every game, and the kinds of bad move.\n"
        }
    }

    fn flaws_table(&self) -> String {
        let mut flaws: Vec<_> = self.totals.flaws.iter().collect();
        flaws.sort_by_key(|(_, total)| std::cmp::Reverse(total.count));
        let mut rows = vec![row!["the move", "times", ""]];
        rows.extend(flaws.iter().map(|(flaw, total)| row![flaw, count(total.count), ""]));
        format!("\n{}", table(rows))
    }

    pub fn json(&self) -> Value {
        json!({"games": self.games, "totals": totals_json(&self.totals)})
    }
}
