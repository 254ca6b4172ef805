//! The gate's findings, as tables.

use super::comparison::{self, Compared};
use super::layout::{paragraph, table};
use super::loss::loss_text;
use crate::lab::common::stats::Verdict;
use crate::lab::learn::gate::{Finding, Rival, RivalFinding, Ruling};
use serde::Serialize;

/// The findings that share a table.
struct FindingGroup<'a> {
    rival: Rival,
    player: &'static str,
    findings: Vec<&'a Finding>,
}

/// How one player did against one rival.
#[derive(Serialize)]
pub struct FindingTable {
    heading: String,
    rows: Vec<Vec<String>>,
    /// The methods, and any fault.
    notes: String,
}

/// `output` is what the output's file is called.
pub fn findings(ruling: &Ruling, output: &str) -> String {
    let mut text = String::new();
    for FindingTable { heading, rows, notes } in tables(ruling, output) {
        text += &format!("{}{}{notes}\n", paragraph(heading), table(rows));
    }
    text + &legend(ruling)
}

pub fn tables(ruling: &Ruling, output: &str) -> Vec<FindingTable> {
    let mut tables = Vec::new();
    for FindingGroup { rival, player, findings } in groups(ruling) {
        let rival = if rival == Rival::Start { "the start" } else { output };
        let mut rows = Vec::new();
        for finding in &findings {
            rows.push(Compared { label: finding.label(), comparison: finding.comparison });
        }
        let mut notes = comparison::methods(&rows);
        for fault in findings.iter().filter_map(|finding| finding.fault.as_ref()) {
            notes += &loss_text("It failed", fault, None);
        }
        let heading = format!("{player}, against {rival}:");
        tables.push(FindingTable {
            heading,
            rows: comparison::case_rows(["new", "old"], &rows),
            notes,
        });
    }
    tables
}

pub fn legend(ruling: &Ruling) -> String {
    let mut text = String::new();
    if ruling.verdict() == Verdict::Better && ruling.has_open_guard() {
        text += &paragraph(
            "Where a side effect is not shown, the gain outweighs the harm that is likely.",
        );
    }
    text + &comparison::legend(ruling.findings.iter().map(|ruled| &ruled.finding.comparison))
}

fn groups(ruling: &Ruling) -> Vec<FindingGroup<'_>> {
    let mut groups = Vec::<FindingGroup>::new();
    for &RivalFinding { rival, ref finding } in &ruling.findings {
        let player = finding.player;
        match groups.iter_mut().find(|group| group.rival == rival && group.player == player) {
            Some(group) => group.findings.push(finding),
            None => groups.push(FindingGroup { rival, player, findings: vec![finding] }),
        }
    }
    groups
}
