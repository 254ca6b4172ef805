//! One player's results in the arena, as a table or as JSON.

use crate::lab::cli::shared::{loss_text, paragraph, remove_columns, row, table};
use crate::lab::common::stats::{Estimate, MANY_LOSSES};
use crate::lab::common::text::{count, counted, shell_word};
use crate::lab::measure::arena::referee::{Loss, TURNS_TO_WIN, TURN_LIMIT};
use crate::lab::measure::arena::{
    letter, Arena, Case, DepthReached, LostGame, Tallies, Tally, OFFICIAL_COUNT,
};
use serde_json::{json, Value};
use std::time::Duration;

/// An answer that takes longer is exposed to a stall of CodinGame's machine.
const SLOW: Duration = Duration::from_millis(50);

/// How many of a command's losses the text describes.
const DESCRIBED: usize = 3;

pub struct ArenaReport<'a> {
    pub arena: &'a Arena<'a>,
    pub tallies: &'a Tallies,
}

impl ArenaReport<'_> {
    pub fn results(&self, entrant: usize) -> impl Iterator<Item = (&Case, &Tally)> {
        self.arena.cases.iter().zip(self.tallies.iter().map(move |tallies| &tallies[entrant]))
    }

    pub fn total(&self, entrant: usize) -> Tally {
        let mut total = Tally::default();
        for (_, tally) in self.results(entrant) {
            total.merge(tally.clone());
        }
        total
    }

    /// Whether the first player won every game, and played each official case as CodinGame does.
    pub fn has_won_the_puzzle(&self) -> bool {
        let mut numbers: Vec<usize> =
            self.arena.cases.iter().filter_map(|case| case.official).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let is_won = |tally: &Tally| {
            tally.wins > 0
                && tally.wins == tally.games()
                && tally.answers.share_over(TURN_LIMIT) == 0.0
        };
        numbers.len() == OFFICIAL_COUNT
            && self.arena.turns.is_some_and(|turns| turns >= TURNS_TO_WIN)
            && self.results(0).all(|(_, tally)| is_won(tally))
    }

    pub fn player_text(&self, index: usize) -> String {
        // One game that was played to its end tells nothing of a rate.
        let rows = if self.arena.games == Some(1) {
            self.games_rows(index)
        } else {
            self.rates_rows(index)
        };
        let total = self.total(index);
        format!(
            "{}\n{}{}",
            paragraph(self.outcome(&total)),
            table(rows),
            paragraph(self.remarks(&total))
        )
    }

    fn games_rows(&self, index: usize) -> Vec<Vec<String>> {
        let mut rows = vec![row!["case", "blocks", "layers", "slowest ms", "result"]];
        for (case, tally) in self.results(index) {
            let unbeaten = if tally.wins > 0 { "won" } else { "cut short" };
            let result = tally.causes.keys().next().map_or(unbeaten.into(), Loss::to_string);
            rows.push(row![
                case.label(),
                count(tally.blocks),
                count(tally.layers),
                format!("{:.1}", tally.answers.slowest_ms()),
                result
            ]);
        }
        rows
    }

    fn rates_rows(&self, index: usize) -> Vec<Vec<String>> {
        let mut rows =
            vec![row!["case", "games", "lost", "blocks per loss (95%)", "win rate (95%)", ""]];
        for (case, tally) in self.results(index) {
            rows.push(row![
                case.label(),
                count(tally.games()),
                count(tally.losses()),
                tally.blocks_per_loss(),
                percentages(tally.win_rate()),
                ""
            ]);
        }
        if self.arena.turns.is_none() {
            // No game can be won, so there is no win rate.
            remove_columns(&mut rows, 4..5);
        }
        rows
    }

    pub fn outcome(&self, total: &Tally) -> String {
        let mut text = match self.arena.turns {
            Some(_) => format!("Won {} of {}", count(total.wins), counted(total.games(), "game")),
            None => format!(
                "Placed {} and lost {}",
                counted(total.blocks, "block"),
                counted(total.losses(), "game")
            ),
        };
        if total.censored() > 0 {
            text += &format!(
                "; {} cut short, which is neither a win nor a loss",
                count(total.censored())
            );
        }
        for (cause, times) in total.causes.iter().filter(|(cause, _)| cause.is_fault()) {
            text += &format!("; {} lost by its own fault ({cause})", count(*times));
        }
        text + "."
    }

    pub fn remarks(&self, Tally { answers, causes, .. }: &Tally) -> String {
        let mut text = format!(
            "A usual answer took {:.2} ms, and the slowest {:.1} ms",
            answers.median_ms(),
            answers.slowest_ms()
        );
        if answers.slowest_first > SLOW {
            text += &format!(", or {} ms on a first turn", answers.slowest_first.as_millis());
        }
        text += ".";
        if answers.share_over(SLOW) > 0.0 {
            text += &format!(
                " {:.2}% of the answers took over {} ms.",
                100.0 * answers.share_over(SLOW),
                SLOW.as_millis()
            );
        }
        if answers.share_over(TURN_LIMIT) > 0.0 && !causes.contains_key(&Loss::Timeout) {
            text += &format!(
                " Some took over {} ms, which loses on CodinGame.",
                TURN_LIMIT.as_millis()
            );
        }
        if let Some(DepthReached { mean, max: deepest @ 1.. }) = answers.depth() {
            text +=
                &format!(" The search reached depth {mean:.1} on average, and {deepest} at most.");
        }
        if self.arena.luck_source.is_some() {
            text +=
                &format!(" From {MANY_LOSSES} losses on, blocks per loss are without the luck.");
        }
        text
    }

    /// A command's first losses. Of those that look alike, one is enough.
    pub fn losses_text(&self, index: usize, is_wanted: fn(&LostGame) -> bool) -> String {
        let entrant = &self.arena.entrants[index];
        let Some(command) = &entrant.command else { return String::new() };
        let mut losses = Vec::new();
        for (case, tally) in self.results(index) {
            for lost in tally.first_losses.values() {
                if is_wanted(lost) {
                    losses.push((case, lost));
                }
            }
        }
        losses.sort_by_key(|(_, lost)| std::cmp::Reverse(lost.losing_turn.cause));
        losses.dedup_by_key(|(_, lost)| {
            (lost.losing_turn.cause, lost.losing_turn.stderr.lines().last().map(String::from))
        });
        let name = if self.arena.entrants.len() > 1 {
            format!("{} in ", letter(index))
        } else {
            String::new()
        };
        let mut text = String::new();
        for (case, LostGame { game, seed, losing_turn }) in losses.into_iter().take(DESCRIBED) {
            let again = if losing_turn.cause.is_fault() { Some(command.as_str()) } else { None };
            let heading =
                format!("\n{name}{}, game {game}, turn {}", case.label().trim(), losing_turn.turn);
            text += &loss_text(heading, losing_turn, again);
            if self.arena.start.is_none() {
                text +=
                    &format!("  repeat: {}\n", self.repeat_command(case, &entrant.flags, *seed));
            }
        }
        text
    }

    pub fn repeat_command(&self, case: &Case, flags: &str, seed: i32) -> String {
        format!(
            "blockout arena --turns {} {flags} -- {}",
            self.arena.turns.unwrap_or(0),
            shell_word(&case.with_seed(seed))
        )
    }

    pub fn player_json(&self, index: usize) -> Value {
        let flags = &self.arena.entrants[index].flags;
        let cases = self.results(index).map(|(case, tally)| self.case_json(case, flags, tally));
        json!({"player": flags, "cases": cases.collect::<Value>()})
    }

    fn case_json(&self, case: &Case, flags: &str, tally: &Tally) -> Value {
        let mut first_losses = Vec::new();
        for lost in tally.first_losses.values() {
            let mut json = json!(lost);
            json["repeat"] = match self.arena.start {
                Some(_) => Value::Null,
                None => self.repeat_command(case, flags, lost.seed).into(),
            };
            first_losses.push(json);
        }
        json!({
            "case": case.to_string(),
            "official": case.official,
            "games": tally.games(),
            "wins": tally.wins,
            "losses": tally.losses(),
            "censored": tally.censored(),
            "blocks": tally.blocks,
            "layers": tally.layers,
            "win_rate": tally.win_rate(),
            "blocks_per_loss": tally.blocks_per_loss(),
            "causes": tally.causes,
            "median_ms": tally.answers.median_ms(),
            "slowest_ms": tally.answers.slowest_ms(),
            "slowest_first_turn_ms": tally.answers.slowest_first.as_secs_f64() * 1e3,
            "share_over_50_ms": tally.answers.share_over(SLOW),
            "depth_reached": tally.answers.depth(),
            "first_losses": first_losses,
        })
    }
}

fn percentages(Estimate { value, low, high }: Estimate) -> String {
    let range = format!("({} to {})", percent(low), percent(high.unwrap_or(1.0)));
    value.map_or(format!("unknown {range}"), |value| format!("{}% {range}", percent(value)))
}

/// Rounded down, so that 100% means no loss.
fn percent(share: f64) -> f64 {
    (share * 1e4).floor() / 100.0
}
