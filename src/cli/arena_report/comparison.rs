//! How the players of one run compare: case by case, overall, and by the sequential test.

use super::Report;
use crate::arena::{duels, letter, Case, Difference};
use crate::cli::console::{row, table};
use crate::stats::{standings, Decision, Duel, Estimate, Sprt};
use crate::text::{count, counted, printable};
use serde_json::{json, Value};

/// How many of the games that ended differently the text lists.
const LISTED: usize = 3;

impl Report<'_> {
    pub(super) fn comparison_text(&self) -> String {
        let others = 1..self.arena.entrants.len();
        let mut text = others.map(|other| self.duel_text(other)).collect::<Vec<_>>().join("\n");
        if self.arena.entrants.len() > 2 {
            let mut rows = vec![row!["rank", "blocks per loss, over A's (95%)", "player"]];
            for (rank, (index, ratio)) in (1..).zip(self.ranking()) {
                rows.push(row![
                    rank,
                    ratio,
                    format!("{}: {}", letter(index), printable(&self.arena.entrants[index].flags))
                ]);
            }
            text += &format!("\n{}", table(rows));
        }
        if let Some(sprt) = self.arena.sprt {
            text += &format!("\n{}\n", self.sprt_text(sprt));
        }
        text
    }

    /// The first player against another.
    fn duel_text(&self, other: usize) -> String {
        let name = letter(other);
        let mut rows = vec![row!["blocks per loss (95%)", "A", name, "ratio", "verdict"]];
        let duels = duels(self.tallies, 0, other);
        for (index, case) in self.arena.cases.iter().enumerate() {
            let [first, second] = [0, other].map(|it| self.tallies[index][it].blocks_per_loss());
            let duel = &duels[index..=index];
            rows.push(row![case.label(), first, second, duel[0].ratio(), verdict(duel)]);
        }
        if duels.len() > 1 {
            rows.push(row!["overall", "", "", Duel::overall(&duels), verdict(&duels)]);
        }
        let mut text = table(rows);
        for (case, difference) in self.differences(other).take(LISTED) {
            let [first, second] = [0, 1].map(|side| ending(difference, side));
            text += &format!(
                "\n{}, game {}: A {first}, and {name} {second}\n",
                case.label(),
                difference.game
            );
            for (name, command) in
                ['A', name].into_iter().zip(self.repeat_commands(case, other, difference))
            {
                text += &format!("  repeat {name}: {command}\n");
            }
        }
        text
    }

    fn sprt_text(&self, sprt: Sprt) -> String {
        let duels = duels(self.tallies, 0, 1);
        let evidence = sprt.log_likelihood_ratio(&duels);
        let percent = format!("{}%", sprt.percent());
        let conclusion = match sprt.decide(evidence) {
            Decision::Accepted => format!("A is better: it is nearer to lasting {percent} longer than to lasting equally long"),
            Decision::Rejected => format!("A is not better by {percent}"),
            Decision::Open if duels.iter().all(|duel| duel.losses() == 0) => {
                "undecided, as nobody lost; take a harder case, --turns 0, or `blockout risk`".into()
            }
            Decision::Open => "undecided when the run ended".into(),
        };
        let games = counted(self.results(0).map(|(_, tally)| tally.games()).sum(), "game");
        format!(
            "Sequential test after {games} (LLR {evidence:.2}, bounds ±{:.2}): {conclusion}.",
            Sprt::BOUND
        )
    }

    pub(super) fn add_comparison(&self, json: &mut Value) {
        json["against"] = self.player_json(1);
        json["comparison"] = self.duel_json(1);
        json["overall"] = json!({"ratio": self.overall(1), "verdict": self.overall(1).verdict()});
        if self.arena.entrants.len() > 2 {
            let mut ranking = Vec::new();
            for (index, ratio) in self.ranking() {
                let mut player = self.player_json(index);
                player["ratio_to_first"] = json!(ratio);
                player["comparison"] = if index == 0 { Value::Null } else { self.duel_json(index) };
                ranking.push(player);
            }
            json["ranking"] = ranking.into();
        }
        if let Some(sprt) = self.arena.sprt {
            let llr = sprt.log_likelihood_ratio(&duels(self.tallies, 0, 1));
            json["sprt"] = json!({"percent": sprt.percent(), "llr": llr, "bound": Sprt::BOUND, "decision": sprt.decide(llr)});
        }
    }

    fn duel_json(&self, other: usize) -> Value {
        let mut cases = Vec::new();
        for (case, tallies) in self.arena.cases.iter().zip(self.tallies) {
            let ratio = tallies[0].against(&tallies[other]).ratio();
            let mut differences = Vec::new();
            for difference in tallies[other].first_differences.values() {
                let mut json = json!(difference);
                json["repeat"] = json!(self.repeat_commands(case, other, difference));
                differences.push(json);
            }
            cases.push(json!({"case": case.to_string(), "ratio": ratio, "verdict": ratio.verdict(), "first_differences": differences}));
        }
        cases.into()
    }

    /// The first player's blocks per loss over another's.
    fn overall(&self, other: usize) -> Estimate {
        Duel::overall(&duels(self.tallies, 0, other))
    }

    fn ranking(&self) -> Vec<(usize, Estimate)> {
        let rows = |entrant| self.results(entrant).map(|(_, tally)| &tally.rows[..]).collect();
        standings(&(0..self.arena.entrants.len()).map(rows).collect::<Vec<_>>(), 0)
    }

    fn differences(&self, other: usize) -> impl Iterator<Item = (&Case, &Difference)> {
        self.results(other)
            .flat_map(|(case, tally)| tally.first_differences.values().map(move |it| (case, it)))
    }

    fn repeat_commands(&self, case: &Case, other: usize, difference: &Difference) -> [String; 2] {
        [0, other].map(|index| {
            self.repeat_command(case, &self.arena.entrants[index].flags, difference.seed)
        })
    }
}

fn verdict(cases: &[Duel]) -> String {
    if cases.iter().all(|duel| duel.is_identical) {
        "the same, move for move".into()
    } else if cases.iter().all(|duel| duel.losses() == 0) {
        "neither lost: try a harder case, or `blockout risk`".into()
    } else {
        format!("A is {}", Duel::overall(cases).verdict())
    }
}

fn ending(difference: &Difference, side: usize) -> String {
    match difference.lost[side] {
        true => format!("lost at turn {}", count(difference.blocks[side] + 1)),
        false => "won".into(),
    }
}
