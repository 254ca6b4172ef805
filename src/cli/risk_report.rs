//! The risk estimator's results as tables or as JSON.

use super::console::{row, stderr_tail, table};
use crate::arena::{letter, Case};
use crate::risk::{Fault, Findings, Reliability, Replicas, Risk, Survey};
use crate::stats::{Estimate, Verdict};
use crate::text::{count, figure, printable};
use serde_json::{json, Map, Value};

pub struct Report<'a> {
    pub survey: &'a Survey<'a>,
    /// For each case, each entrant's.
    pub findings: &'a [Vec<Findings>],
}

impl Report<'_> {
    pub fn text(&self) -> String {
        let Survey { entrants, cases, .. } = self.survey;
        if entrants.len() == 1 {
            return self.player_text(0);
        }
        let mut text = String::new();
        for (index, entrant) in entrants.iter().enumerate() {
            text += &format!(
                "{}: {}\n{}\n",
                letter(index),
                printable(&entrant.flags),
                self.player_text(index)
            );
        }
        for other in 1..entrants.len() {
            text += &comparison(cases, self.findings, other, ["A", &letter(other).to_string()]);
        }
        text
    }

    fn results(&self, entrant: usize) -> impl Iterator<Item = (&Case, &Findings)> {
        self.survey.cases.iter().zip(self.findings.iter().map(move |findings| &findings[entrant]))
    }

    /// The chance to lose any of the 15 official cases, if all their kinds were measured.
    fn submission(&self, entrant: usize) -> Option<Estimate> {
        let mut games = Vec::new();
        for kind in Case::official_kinds() {
            let (_, findings) = self.results(entrant).find(|(case, _)| case.is_same_kind(&kind))?;
            games.push((findings.replicas.risk(), kind.official_count()));
        }
        Some(Risk::any_loss(&games))
    }

    fn player_text(&self, entrant: usize) -> String {
        let heading =
            format!("chance to lose in {} blocks (95%)", count(self.survey.splitting.turns));
        let mut rows = vec![row!["case", heading, "blocks per loss (95%)", "replicas", ""]];
        let mut faults = String::new();
        for (case, findings) in self.results(entrant) {
            let risk = findings.replicas.risk();
            rows.push(row![
                case.label(),
                hedged(risk.loss_chance),
                hedged(risk.blocks_per_loss),
                count(risk.replicas),
                remark(&risk)
            ]);
            for Fault { turn, cause, detail, stderr } in findings.losses.faults.values() {
                faults +=
                    &printable(&format!("\n{}, turn {turn}: {cause} ({detail})\n", case.label()));
                faults += &stderr_tail(stderr);
            }
        }
        let mut text = table(rows);
        if let Some(chance) = self.submission(entrant) {
            text += &format!(
                "The chance that a submission of all 15 cases fails: {}.\n",
                hedged(chance)
            );
        }
        text += "These are estimates by splitting, not counts.";
        if self.results(entrant).any(|(_, it)| it.replicas.risk().reliability != Reliability::Agree)
        {
            text += " A figure with `?` may be far too good: try more --time or --walkers.";
        }
        text + "\n" + &faults
    }

    pub fn json(&self, interrupted: bool) -> Value {
        let Survey { entrants, cases, splitting, seed, .. } = self.survey;
        let mut json = self.player_json(0);
        json["seed"] = (*seed as i64).into();
        json["turns"] = splitting.turns.into();
        json["danger"] = json!(splitting.danger);
        json["interrupted"] = interrupted.into();
        for other in 1..entrants.len() {
            let mut comparison = Vec::new();
            for (case, findings) in cases.iter().zip(self.findings) {
                let ratio = findings[0].replicas.ratio(&findings[other].replicas);
                comparison.push(
                    json!({"case": case.to_string(), "ratio": ratio, "verdict": ratio.verdict()}),
                );
            }
            let mut opponent = self.player_json(other);
            if other == 1 {
                json["against"] = opponent.clone();
                json["comparison"] = comparison.clone().into();
                json["opponents"] = json!([]);
            }
            opponent["comparison"] = comparison.into();
            json["opponents"].as_array_mut().expect("the first opponent made it").push(opponent);
        }
        json
    }

    fn player_json(&self, entrant: usize) -> Value {
        let mut cases = Vec::new();
        for (case, Findings { replicas, losses, .. }) in self.results(entrant) {
            let lost: f64 = losses.weights.values().sum();
            let shares = losses
                .weights
                .iter()
                .map(|(cause, weight)| (cause.to_string(), (weight / lost).into()));
            let mut json = json!(replicas.risk());
            json["case"] = case.to_string().into();
            json["causes"] = shares.collect::<Map<_, _>>().into();
            json["faults"] = losses.faults.values().map(|fault| json!(fault)).collect();
            cases.push(json);
        }
        json!({"player": self.survey.entrants[entrant].flags, "cases": cases, "submission": self.submission(entrant)})
    }
}

/// The first player against another, in each case.
pub fn comparison(
    cases: &[Case],
    findings: &[Vec<Findings>],
    other: usize,
    [first, second]: [&str; 2],
) -> String {
    let mut rows = vec![row!["blocks per loss (95%)", first, second, "ratio", "verdict"]];
    for (case, findings) in cases.iter().zip(findings) {
        let [own, others] = [0, other].map(|index| findings[index].replicas);
        let ratio = own.ratio(&others);
        let verdict = match ratio.verdict() {
            Verdict::Unclear if ratio.value.is_none() => "too few losses to tell".into(),
            verdict => format!("{first} is {verdict}"),
        };
        rows.push(row![
            case.label(),
            blocks_per_loss(&own),
            blocks_per_loss(&others),
            hedged(ratio),
            verdict
        ]);
    }
    table(rows)
}

fn blocks_per_loss(replicas: &Replicas) -> String {
    hedged(replicas.risk().blocks_per_loss)
}

/// An estimate that lacks a bound is shown with one digit and a question mark.
pub fn hedged(estimate: Estimate) -> String {
    match estimate {
        Estimate { value: None, .. } => "unknown".into(),
        Estimate { value: Some(value), low, high }
            if high.is_none() || low == 0.0 && value > 0.0 =>
        {
            format!("{value:.0e}?")
        }
        _ => estimate.to_string(),
    }
}

fn remark(risk: &Risk) -> String {
    let [least, greatest] = risk.replica_range.map(figure);
    match risk.reliability {
        Reliability::Agree => String::new(),
        Reliability::Disagree => format!("replicas disagree: {least} to {greatest}"),
        Reliability::TooFew => "too few replicas".into(),
        Reliability::NoLoss => "no walker lost".into(),
    }
}
