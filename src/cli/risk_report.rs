//! The risk estimator's results as tables or as JSON.

use super::terminal::{fault_text, row, table};
use crate::arena::{letter, Case};
use crate::bot::evaluator::network::NEGLIGIBLE;
use crate::risk::{Findings, Reliability, Replicas, Risk, Survey};
use crate::stats::{Estimate, Verdict};
use crate::text::{count, counted, figure, printable, rough_time};
use serde_json::{json, Map, Value};
use std::time::Duration;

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
        let blocks = counted(self.survey.splitting.turns, "block");
        let heading = format!("chance to lose in {blocks} (95%)");
        let mut rows = vec![row!["case", heading, "blocks per loss (95%)", "replicas", ""]];
        let mut faults = String::new();
        for (case, findings) in self.results(entrant) {
            let risk = findings.replicas.risk();
            let remark = remark(&risk, &blocks);
            rows.push(row![
                case.label(),
                loss_chance(&risk),
                blocks_per_loss(&risk),
                count(risk.replicas),
                remark
            ]);
            for fault in findings.losses.faults.values() {
                let command = self.survey.entrants[entrant].command.as_deref();
                faults += &format!(
                    "\n{}, turn {}: {}",
                    case.label(),
                    fault.turn,
                    fault_text(fault, command)
                );
            }
        }
        let mut text = table(rows);
        let submission = self.submission(entrant);
        if let Some(chance) = submission {
            text += &format!(
                "The chance that a submission of all 15 cases fails: {}.\n",
                hedged(chance)
            );
        }
        text += "These are estimates by splitting, not counts.";
        if self.results(entrant).any(|(_, it)| is_only_bounded(&it.replicas.risk())) {
            text += " `under` is a rough bound, from the greatest danger that a walker reached.";
        }
        if !submission.is_some_and(Estimate::is_bounded) {
            text += &self.advice(entrant);
        }
        text + "\n" + &faults
    }

    /// What it would take to get the figures that are missing.
    fn advice(&self, entrant: usize) -> String {
        let lacking = self.results(entrant).map(|(_, findings)| findings).filter(|findings| {
            let risk = findings.replicas.risk();
            matches!(risk.reliability, Reliability::TooFew | Reliability::Disagree)
                && !risk.is_negligible()
        });
        match time_needed(lacking, self.survey.cases.len() * self.survey.entrants.len()) {
            Some(time) => {
                format!("\nFor a reliable figure in every case, try --time {}.", rough_time(time))
            }
            None => String::new(),
        }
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

/// About how long a run of so many `jobs` must be, for the slowest of these to become reliable.
pub fn time_needed<'a>(
    findings: impl Iterator<Item = &'a Findings>,
    jobs: usize,
) -> Option<Duration> {
    let slowest = findings.filter_map(Findings::time_needed).max()?;
    // A replica grows as it goes, and few replicas understate their spread.
    Some(slowest.mul_f64(2.0 * jobs as f64 / rayon::current_num_threads() as f64))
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
        let [own, others] = [0, other].map(|index| &findings[index].replicas);
        let [own_length, other_length] = [own, others].map(|it| blocks_per_loss(&it.risk()));
        let ratio = Some(own.ratio(others)).filter(|ratio| ratio.is_bounded());
        let ratio = ratio.map_or("-".into(), |ratio| ratio.to_string());
        rows.push(row![case.label(), own_length, other_length, ratio, verdict(own, others, first)]);
    }
    table(rows)
}

fn verdict(own: &Replicas, other: &Replicas, name: &str) -> String {
    let ratio = own.ratio(other);
    match ratio.verdict() {
        Verdict::Unclear if own.risk().is_negligible() && other.risk().is_negligible() => {
            "both are too safe to tell apart".into()
        }
        Verdict::Unclear if !ratio.is_bounded() => "no verdict: a figure is unreliable".into(),
        verdict => format!("{name} is {verdict}"),
    }
}

fn is_only_bounded(risk: &Risk) -> bool {
    risk.at_most.is_some() && risk.reliability != Reliability::Agree
}

pub fn loss_chance(risk: &Risk) -> String {
    match risk.at_most {
        _ if risk.is_negligible() => format!("under {NEGLIGIBLE:e}"),
        Some(most) if is_only_bounded(risk) => format!("under {}", figure(most)),
        _ => hedged(risk.loss_chance),
    }
}

fn blocks_per_loss(risk: &Risk) -> String {
    let is_known = risk.blocks_per_loss.is_bounded() && !risk.is_negligible();
    match risk.blocks_per_loss.value {
        Some(0.0) if is_known => "0".into(),
        _ if is_known => risk.blocks_per_loss.to_string(),
        _ => "-".into(),
    }
}

/// An estimate that lacks a bound is marked as a guess.
pub fn hedged(estimate: Estimate) -> String {
    match estimate.value {
        Some(value) if value >= NEGLIGIBLE && !estimate.is_bounded() => {
            format!("{}?", figure(value))
        }
        Some(value) if value >= NEGLIGIBLE => estimate.to_string(),
        _ => estimate
            .high
            .map_or("unknown".into(), |high| format!("under {}", figure(high.max(NEGLIGIBLE)))),
    }
}

fn remark(risk: &Risk, blocks: &str) -> String {
    let caution = match risk.loss_chance.value {
        Some(value) if risk.at_most.is_none() && (NEGLIGIBLE..0.5).contains(&value) => {
            ", so it may be far too good"
        }
        _ => "",
    };
    match risk.reliability {
        _ if risk.is_negligible() => String::new(),
        Reliability::Agree => String::new(),
        Reliability::Disagree => format!("replicas disagree{caution}"),
        Reliability::TooFew => format!("too few replicas{caution}"),
        Reliability::NoLoss => format!("no walker lost in {blocks}"),
    }
}
