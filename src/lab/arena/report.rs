//! The arena's results as a table or as JSON.

use super::tally::LostGame;
use super::{Arena, Entrant, Tally};
use crate::lab::case::Case;
use crate::lab::stats::{Estimate, Strength, MANY_LOSSES};
use crate::lab::text::{count, printable, row, shell_word, table};
use serde_json::{json, Value};
use std::time::Duration;

const STDERR_LINES: usize = 8;

pub struct Report<'a> {
    pub arena: &'a Arena,
    /// For each case, each entrant's tally.
    pub tallies: &'a [Vec<Tally>],
}

impl Report<'_> {
    fn results(&self, entrant: usize) -> impl Iterator<Item = (&Case, &Tally)> {
        self.arena.cases.iter().zip(self.tallies.iter().map(move |tallies| &tallies[entrant]))
    }

    fn strengths(&self) -> Option<Vec<[Strength; 2]>> {
        self.tallies
            .iter()
            .map(|tallies| Some([tallies[0].strength(), tallies.get(1)?.strength()]))
            .collect()
    }

    pub fn text(&self) -> String {
        let Some(strengths) = self.strengths() else { return self.player_text(0) };
        let mut text = String::new();
        for (index, (entrant, letter)) in self.arena.entrants.iter().zip(["A", "B"]).enumerate() {
            text +=
                &format!("{letter}: {}\n{}\n", printable(&entrant.flags), self.player_text(index));
        }
        text + &comparison(&self.arena.cases, &strengths, ["A", "B"])
    }

    fn player_text(&self, entrant: usize) -> String {
        let mut rows = vec![row![
            "case",
            "games",
            "wins",
            "win rate (95%)",
            "blocks",
            "layers",
            "blocks per loss (95%)",
            "median ms",
            "max ms",
            "losses"
        ]];
        let (mut games, mut wins, mut censored, mut details) = (0, 0, 0, String::new());
        for (case, tally) in self.results(entrant) {
            let causes: Vec<String> =
                tally.causes.iter().map(|(cause, times)| format!("{times} {cause}")).collect();
            rows.push(row![
                label(case),
                count(tally.games),
                count(tally.wins),
                self.arena.turns.map_or("-".into(), |_| percentages(tally.win_rate())),
                count(tally.survival.blocks),
                count(tally.layers),
                tally.strength().blocks_per_loss(),
                format!("{:.3}", millis(tally.answer_times.median())),
                format!("{:.1}", millis(tally.answer_times.slowest)),
                if causes.is_empty() { "0".into() } else { causes.join(", ") },
            ]);
            (games, wins, censored) =
                (games + tally.games, wins + tally.wins, censored + tally.censored());
            let entrant = &self.arena.entrants[entrant];
            for example in tally.examples.iter().filter(|_| !entrant.is_built_in()) {
                details += &self.describe(case, entrant, example);
            }
        }
        let total = match self.arena.turns {
            Some(_) => format!("Won {} of {} games", count(wins), count(games)),
            None => format!("Played {} games with no turn limit", count(games)),
        };
        let cut_short = if censored > 0 {
            format!("; {} cut short, which is no loss", count(censored))
        } else {
            String::new()
        };
        let luck = match self.arena.luck_judge {
            Some(_) => {
                format!(" From {MANY_LOSSES} losses on, blocks per loss are without the luck.")
            }
            None => String::new(),
        };
        format!("{}{total}{cut_short}.{luck}\n{details}", table(&rows))
    }

    fn describe(&self, case: &Case, entrant: &Entrant, lost: &LostGame) -> String {
        let LostGame { game, turn, cause, detail, stderr, .. } = lost;
        let mut text = format!("\n{}, game {game}, turn {turn}: {cause} ({detail})\n", label(case));
        let lines: Vec<&str> = stderr.lines().collect();
        for line in &lines[lines.len().saturating_sub(STDERR_LINES)..] {
            text += &format!(
                "  stderr | {}\n",
                &line[line.char_indices().rev().nth(200).map_or(0, |(at, _)| at)..]
            );
        }
        printable(&format!("{text}  repeat: {}\n", self.repeat_command(case, entrant, lost)))
    }

    fn repeat_command(&self, case: &Case, entrant: &Entrant, lost: &LostGame) -> String {
        let (case, turns) = (shell_word(&case.with_seed(lost.seed)), self.arena.turns.unwrap_or(0));
        format!("blockout arena --turns {turns} {} -- {case}", entrant.flags)
    }

    pub fn json(&self, interrupted: bool) -> Value {
        let mut json = self.player_json(0);
        json["seed"] = self.arena.seed.into();
        json["turns"] = self.arena.turns.into();
        json["cancel_luck"] = self.arena.luck_judge.is_some().into();
        json["interrupted"] = interrupted.into();
        if let Some(strengths) = self.strengths() {
            let compare = |(case, [a, b]): (&Case, [Strength; 2])| json!({"case": case.to_string(), "ratio": a.ratio(b), "verdict": a.ratio(b).verdict()});
            json["against"] = self.player_json(1);
            json["comparison"] = self.arena.cases.iter().zip(strengths).map(compare).collect();
        }
        json
    }

    fn player_json(&self, index: usize) -> Value {
        let entrant = &self.arena.entrants[index];
        let case_json = |(case, tally): (&Case, &Tally)| {
            let example = |lost: &LostGame| {
                let mut json = json!(lost);
                json["repeat"] = self.repeat_command(case, entrant, lost).into();
                json
            };
            json!({
                "case": case.to_string(),
                "official": case.official,
                "games": tally.games,
                "wins": tally.wins,
                "losses": tally.survival.losses,
                "censored": tally.censored(),
                "blocks": tally.survival.blocks,
                "layers": tally.layers,
                "win_rate": tally.win_rate(),
                "blocks_per_loss": tally.strength().blocks_per_loss(),
                "causes": tally.causes,
                "median_ms": millis(tally.answer_times.median()),
                "slowest_ms": millis(tally.answer_times.slowest),
                "first_losses": tally.examples.iter().map(example).collect::<Value>(),
            })
        };
        json!({"player": entrant.flags, "cases": self.results(index).map(case_json).collect::<Value>()})
    }
}

/// Two players' blocks per loss in each case, their ratio, and what it means.
pub fn comparison(
    cases: &[Case],
    strengths: &[[Strength; 2]],
    [first, second]: [&str; 2],
) -> String {
    let mut rows = vec![row!["blocks per loss (95%)", first, second, "ratio", "verdict"]];
    for (case, &[a, b]) in cases.iter().zip(strengths) {
        let verdict = match a.losses + b.losses {
            0 => "neither lost: try a harder case".into(),
            _ => format!("{first} is {}", a.ratio(b).verdict()),
        };
        rows.push(row![label(case), a.blocks_per_loss(), b.blocks_per_loss(), a.ratio(b), verdict]);
    }
    table(&rows)
}

fn label(case: &Case) -> String {
    case.official.map_or(case.to_string(), |number| format!("{number:>2} {case}"))
}

fn percentages(Estimate { value, low, high }: Estimate) -> String {
    // Rounded down, so that 100% means no loss.
    let percent = |share: f64| (share * 1e4).floor() / 100.0;
    value.map_or("-".into(), |value| {
        format!("{}% ({} to {})", percent(value), percent(low), percent(high.unwrap_or(1.0)))
    })
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
