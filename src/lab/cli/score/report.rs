//! The standings as tables or as JSON.

use crate::lab::cli::shared::{comparison, paragraph, row, table};
use crate::lab::common::text::{count, counted, printable};
use crate::lab::measure::scores::{Book, FaultCount, Standing, Standings};
use anyhow::Result;
use serde_json::{json, Value};
use std::path::Path;

pub fn text(book: &Book, standings: &Standings, plot: Option<&Path>) -> Result<String> {
    let ranked: Vec<&Standing> =
        standings.order.iter().map(|&place| &standings.versions[place]).collect();
    let Some(first) = standings.versions.first() else {
        return Ok("No version has played yet.\n".into());
    };
    let mut text = String::new();
    if let Some(lead) = &standings.lead {
        let rows: Vec<_> = ranked.iter().map(|it| (it.name.clone(), it.to_first)).collect();
        text += &paragraph(comparison::sentence([&ranked[0].name, &ranked[1].name], lead));
        text += &format!(
            "\n{}",
            comparison::rows(
                &format!("against {}", printable(&first.name)),
                ["its own", "that one's"],
                &rows
            )
        );
        text += &(comparison::legend(
            rows.iter().filter(|(name, _)| *name != first.name).map(|(_, it)| it),
        ) + "\n");
    }
    let mut rows = vec![row!["version", "games", "lost", "player"]];
    rows.extend(ranked.iter().map(|it| {
        row![printable(&it.name), count(it.games), count(it.losses), printable(&it.player)]
    }));
    text += &table(rows);
    for Standing { name, faults, .. } in &ranked {
        for (cause, FaultCount { games, detail }) in faults {
            text += &paragraph(format!(
                "{name} lost {} by its own fault: {cause} ({detail}).",
                counted(*games, "game")
            ));
        }
    }
    let cases: Vec<String> = book.conditions.cases()?.iter().map(ToString::to_string).collect();
    let plot = plot.map_or(String::new(), |plot| format!(" The plot is in {}.", plot.display()));
    let turns = counted(book.conditions.turns, "block");
    Ok(text + &paragraph(format!("Versions are compared by blocks per loss, in the games that both have played: up to {turns} in {}.{plot}", cases.join(" and "))))
}

pub fn json(book: &Book, standings: &Standings) -> Value {
    let mut entries = Vec::new();
    for Standing { name, player, games, losses, faults, to_first, to_best } in
        standings.order.iter().map(|&it| &standings.versions[it])
    {
        let faults: Value = faults.iter().map(|(cause, FaultCount { games, detail })| json!({"cause": cause, "games": games, "detail": detail})).collect();
        entries.push(json!({
            "name": name,
            "player": player,
            "games": games,
            "losses": losses,
            "faults": faults,
            "ratio_to_first": to_first.ratio,
            "ratio_to_best": to_best.ratio,
            "finding": to_first.verdict().to_string(),
        }));
    }
    json!({"conditions": book.conditions, "standings": entries})
}
