//! The arena's results as tables or as JSON.

mod comparison;

pub use comparison::standings_table;

use super::terminal::{fault_text, row, table};
use crate::arena::referee::{Loss, TURN_LIMIT};
use crate::arena::{letter, Arena, Case, LostGame, Tallies, Tally};
use crate::stats::{Estimate, MANY_LOSSES};
use crate::text::{count, printable, shell_word};
use serde_json::{json, Value};
use std::time::Duration;

/// An answer that takes longer is exposed to a stall of CodinGame's machine.
const SLOW: Duration = Duration::from_millis(50);

/// How many of a command's losses the text describes.
const DESCRIBED: usize = 3;

pub struct Report<'a> {
    pub arena: &'a Arena<'a>,
    pub tallies: &'a Tallies,
}

impl Report<'_> {
    pub fn text(&self) -> String {
        let entrants = &self.arena.entrants;
        if entrants.len() == 1 {
            return self.player_text(0) + &self.losses_text(0, |_| true);
        }
        let mut text = String::new();
        for (index, entrant) in entrants.iter().enumerate() {
            text += &format!("{}: {}\n", letter(index), printable(&entrant.flags));
            if entrants.len() == 2 {
                text += &format!("{}\n", self.player_text(index));
            }
        }
        text += &self.comparison_text();
        for index in 0..entrants.len() {
            text += &self.losses_text(index, |lost| lost.fault.cause != Loss::Overflow);
        }
        text
    }

    pub fn json(&self, interrupted: bool) -> Value {
        let mut json = self.player_json(0);
        json["seed"] = self.arena.seed.into();
        json["turns"] = self.arena.turns.into();
        json["cancel_luck"] = self.arena.luck_source.is_some().into();
        json["interrupted"] = interrupted.into();
        if self.arena.entrants.len() > 1 {
            self.add_comparison(&mut json);
        }
        json
    }

    fn results(&self, entrant: usize) -> impl Iterator<Item = (&Case, &Tally)> {
        self.arena.cases.iter().zip(self.tallies.iter().map(move |tallies| &tallies[entrant]))
    }

    fn player_text(&self, index: usize) -> String {
        // One game that was played to its end tells nothing of a rate.
        let has_rates = self.arena.games != Some(1);
        let rates = |cells: Vec<String>| if has_rates { cells } else { Vec::new() };
        let mut rows = vec![[
            row!["case", "games", "wins", "blocks", "layers"],
            rates(row!["win rate (95%)", "blocks per loss (95%)"]),
            row!["median ms", "max ms", "losses"],
        ]
        .concat()];
        let mut total = Tally::default();
        for (case, tally) in self.results(index) {
            let causes: Vec<String> =
                tally.causes.iter().map(|(cause, times)| format!("{times} {cause}")).collect();
            let win_rate = self.arena.turns.map_or("-".into(), |_| percentages(tally.win_rate()));
            let cells = [
                row![
                    case.label(),
                    count(tally.games()),
                    count(tally.wins),
                    count(tally.blocks),
                    count(tally.layers)
                ],
                rates(row![win_rate, tally.blocks_per_loss()]),
                row![
                    format!("{:.3}", tally.answers.median_ms()),
                    format!("{:.1}", tally.answers.slowest_ms()),
                    if causes.is_empty() { "0".into() } else { causes.join(", ") },
                ],
            ];
            rows.push(cells.concat());
            total.merge(tally.clone());
        }
        format!("{}{}\n", table(rows), self.totals(&total))
    }

    fn totals(&self, total: &Tally) -> String {
        let mut text = match self.arena.turns {
            Some(_) => format!("Won {} of {} games", count(total.wins), count(total.games())),
            None => format!("Played {} games with no turn limit", count(total.games())),
        };
        if total.censored() > 0 {
            text += &format!(
                "; {} cut short, which is neither a win nor a loss",
                count(total.censored())
            );
        }
        text += ".";
        if self.arena.luck_source.is_some() {
            text +=
                &format!(" From {MANY_LOSSES} losses on, blocks per loss are without the luck.");
        }
        if total.answers.slowest_first > SLOW {
            text += &format!(
                " The slowest first turn, which `max ms` leaves out, took {} ms.",
                total.answers.slowest_first.as_millis()
            );
        }
        if total.answers.share_over(SLOW) > 0.0 {
            text += &format!(
                "\n{:.2}% of the answers took over {SLOW:?}.",
                100.0 * total.answers.share_over(SLOW)
            );
        }
        if total.answers.share_over(TURN_LIMIT) > 0.0 && !total.causes.contains_key(&Loss::Timeout)
        {
            text += &format!(" Some took over {TURN_LIMIT:?}, which loses on CodinGame.");
        }
        if let Some((mean, deepest @ 1..)) = total.answers.depth() {
            text +=
                &format!("\nThe search reached depth {mean:.1} on average, and {deepest} at most.");
            text += " It ends early at an easy move, and at its limit of time or nodes.";
        }
        text
    }

    /// A command's first losses. Of those that look alike, one is enough.
    fn losses_text(&self, index: usize, is_wanted: fn(&LostGame) -> bool) -> String {
        let entrant = &self.arena.entrants[index];
        let Some(command) = &entrant.command else { return String::new() };
        let all = self
            .results(index)
            .flat_map(|(case, tally)| tally.first_losses.values().map(move |lost| (case, lost)));
        let mut losses: Vec<(&Case, &LostGame)> = all.filter(|(_, lost)| is_wanted(lost)).collect();
        losses.sort_by_key(|(_, lost)| std::cmp::Reverse(lost.fault.cause));
        losses.dedup_by_key(|(_, lost)| {
            (lost.fault.cause, lost.fault.stderr.lines().last().map(String::from))
        });
        let name = if self.arena.entrants.len() > 1 {
            format!("{} in ", letter(index))
        } else {
            String::new()
        };
        let mut text = String::new();
        for (case, LostGame { game, seed, fault }) in losses.into_iter().take(DESCRIBED) {
            let again = Some(&command[..]).filter(|_| fault.cause != Loss::Overflow);
            text += &format!(
                "\n{name}{}, game {game}, turn {}: {}",
                case.label().trim(),
                fault.turn,
                fault_text(fault, again)
            );
            if self.arena.start.is_none() {
                text +=
                    &format!("  repeat: {}\n", self.repeat_command(case, &entrant.flags, *seed));
            }
        }
        text
    }

    fn repeat_command(&self, case: &Case, flags: &str, seed: i32) -> String {
        format!(
            "blockout arena --turns {} {flags} -- {}",
            self.arena.turns.unwrap_or(0),
            shell_word(&case.with_seed(seed))
        )
    }

    fn player_json(&self, index: usize) -> Value {
        let flags = &self.arena.entrants[index].flags;
        let cases = self.results(index).map(|(case, tally)| self.case_json(case, flags, tally));
        json!({"player": flags, "cases": cases.collect::<Value>()})
    }

    fn case_json(&self, case: &Case, flags: &str, tally: &Tally) -> Value {
        let mut first_losses = Vec::new();
        for lost in tally.first_losses.values() {
            let mut json = json!(lost);
            json["repeat"] = self
                .arena
                .start
                .is_none()
                .then(|| self.repeat_command(case, flags, lost.seed))
                .into();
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
            "depth_reached": tally.answers.depth().map(|(mean, max)| json!({"mean": mean, "max": max})),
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
