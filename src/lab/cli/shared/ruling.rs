//! The gate's findings, as tables.

use super::comparison;
use super::layout::paragraph;
use super::loss::loss_text;
use crate::lab::learn::gate::{Finding, Rival, Ruling};

/// The findings that share a table.
struct FindingGroup<'a> {
    heading: GroupHeading,
    findings: Vec<&'a Finding>,
}

#[derive(PartialEq)]
struct GroupHeading {
    rival: Rival,
    player: &'static str,
    unit: &'static str,
}

/// A table for each rival and player. `output` is what the output's file is called.
pub fn findings(ruling: &Ruling, output: &str) -> String {
    let mut text = String::new();
    for FindingGroup { heading, findings } in groups(ruling) {
        let rival = if heading.rival == Rival::Start { "the start" } else { output };
        let rows: Vec<_> =
            findings.iter().map(|finding| (finding.label(), finding.comparison)).collect();
        text += &paragraph(format!("{}, against {rival}:", heading.player));
        text += &comparison::rows(heading.unit, ["new", "old"], &rows);
        for fault in findings.iter().filter_map(|finding| finding.fault.as_ref()) {
            text += &loss_text("It failed", fault, None);
        }
        text += "\n";
    }
    text + &comparison::legend(ruling.findings.iter().map(|(_, finding)| &finding.comparison))
}

fn groups(ruling: &Ruling) -> Vec<FindingGroup<'_>> {
    let mut groups = Vec::<FindingGroup>::new();
    for (rival, finding) in &ruling.findings {
        let unit = comparison::unit(finding.comparison.measure);
        let heading = GroupHeading { rival: *rival, player: finding.player, unit };
        match groups.iter_mut().find(|group| group.heading == heading) {
            Some(group) => group.findings.push(finding),
            None => groups.push(FindingGroup { heading, findings: vec![finding] }),
        }
    }
    groups
}
