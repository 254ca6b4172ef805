//! The standings as tables or as JSON.

use crate::lab::cli::shared::comparison::{self, Compared};
use crate::lab::cli::shared::{self, paragraph, row, table};
use crate::lab::common::stats::{Comparison, Verdict};
use crate::lab::common::text::{count, counted, printable, shell_word};
use crate::lab::measure::scores::{Book, FaultCount, Standing, Standings};
use anyhow::Result;
use serde_json::{json, Value};
use std::path::Path;

pub const USUAL_FILE: &str = "scores.db";

/// No longer match is advised than this many times the games so far.
const MOST_TIMES_THE_GAMES: f64 = 100.0;

fn ranked(standings: &Standings) -> Vec<&Standing> {
    standings.order.iter().map(|&place| &standings.versions[place]).collect()
}

pub fn text(book: &Book, standings: &Standings, plot: Option<&Path>) -> Result<String> {
    let ranked = ranked(standings);
    if ranked.is_empty() {
        return Ok("No version has played yet.\n".into());
    }
    let mut text = String::new();
    if let Some(lead) = &standings.lead {
        text += &comparisons(&ranked, &standings.versions[0], lead);
    }
    let mut rows = vec![row!["version", "games", "lost", "player"]];
    for Standing { name, games, losses, player, .. } in &ranked {
        rows.push(row![printable(name), count(*games), count(*losses), printable(player)]);
    }
    text += &table(rows);
    for Standing { name, faults, .. } in &ranked {
        for (cause, FaultCount { games, detail }) in faults {
            let games = counted(*games, "game");
            text +=
                &paragraph(format!("{name} lost {games} by its own fault: {cause} ({detail})."));
        }
    }
    let cases: Vec<String> = book.conditions.cases()?.iter().map(ToString::to_string).collect();
    let mut footer = format!(
        "Versions are compared by their counted losses, in the games that both have played: up to {} in {}.",
        counted(book.conditions.turns, "block"),
        cases.join(" and ")
    );
    if let Some(plot) = plot {
        footer += &format!(" The plot is in {}.", plot.display());
    }
    Ok(text + &paragraph(footer))
}

/// The best version against the second best, and each against the `first` that was named.
fn comparisons(ranked: &[&Standing], first: &Standing, lead: &Comparison) -> String {
    let [best, second] = [&ranked[0].name, &ranked[1].name];
    let mut rows = vec![Compared { label: format!("{best} against {second}"), comparison: *lead }];
    for version in ranked {
        let is_the_lead = [&version.name, &first.name] == [best, second]
            || [&first.name, &version.name] == [best, second];
        if version.name != first.name && !is_the_lead {
            let label = format!("{} against {}", version.name, first.name);
            rows.push(Compared { label, comparison: version.to_first });
        }
    }
    format!(
        "{}\n{}{}\n",
        paragraph(comparison::sentence([best, second], lead)),
        table(comparison::rows("versions", ["blocks per loss", "the other's"], &rows)),
        comparison::legend(rows.iter().map(|row| &row.comparison))
    )
}

/// The commands that would settle which of the best two is better, if that is open.
pub fn next_step(book: &Book, standings: &Standings, file: &Path) -> String {
    let Some(lead) = standings.lead.filter(|lead| lead.verdict() == Verdict::NotShown) else {
        return String::new();
    };
    let best_two = &ranked(standings)[..2];
    let cases = book.conditions.cases.len() as u64;
    let shared_games = best_two[0].games.min(best_two[1].games).div_ceil(cases).max(1);
    let factor = lead.samples_needed().unwrap_or(4.0).min(MOST_TIMES_THE_GAMES);
    let games = ((factor * shared_games as f64) as u64).next_multiple_of(50);
    let mut commands = Vec::new();
    for Standing { name, flags, .. } in best_two {
        let flags = flags.as_deref().map_or("--bot ITS_COMMAND".into(), printable);
        let mut command = format!("blockout score --games {games} {flags}");
        if file != Path::new(USUAL_FILE) {
            command += &format!(" --file {}", shell_word(&file.to_string_lossy()));
        }
        let dashes = if name.starts_with('-') { "-- " } else { "" };
        commands.push(format!("{command} {dashes}{}", shell_word(name)));
    }
    shared::next_step("To settle it, let both play on", commands.join(" && "))
}

pub fn json(book: &Book, standings: &Standings) -> Value {
    let mut entries = Vec::new();
    for version in ranked(standings) {
        let mut faults = Vec::new();
        for (cause, FaultCount { games, detail }) in &version.faults {
            faults.push(json!({"cause": cause, "games": games, "detail": detail}));
        }
        entries.push(json!({
            "name": version.name,
            "player": version.player,
            "games": version.games,
            "losses": version.losses,
            "faults": faults,
            "ratio_to_first": version.to_first.ratio,
            "ratio_to_best": version.to_best.ratio,
            "finding": version.to_first.verdict().to_string(),
        }));
    }
    json!({"conditions": book.conditions, "standings": entries, "lead": standings.lead})
}
