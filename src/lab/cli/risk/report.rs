//! The estimator's results as tables or as JSON.

use crate::bot::evaluator::network::NEGLIGIBLE;
use crate::lab::cli::shared::players::letters;
use crate::lab::cli::shared::{comparison, loss_text, paragraph, row, table, Typed};
use crate::lab::common::stats::{time_to_settle, Comparison, Estimate};
use crate::lab::common::text::{counted, figure, one_in};
use crate::lab::measure::arena::{letter, Case};
use crate::lab::measure::risk::{
    submission, time_for_figures, Findings, Reliability, Risk, Survey,
};
use serde_json::{json, Map, Value};
use std::time::Duration;

pub struct RiskReport<'a> {
    pub survey: &'a Survey<'a>,
    /// For each case, each entrant's.
    pub findings: &'a [Vec<Findings>],
}

impl RiskReport<'_> {
    pub fn text(&self, typed: Typed, took: Duration) -> String {
        let entrants = self.survey.entrants;
        let mut text = if entrants.len() == 1 { self.alone() } else { self.side_by_side() };
        for (index, entrant) in entrants.iter().enumerate() {
            let name =
                if entrants.len() > 1 { format!("{} in ", letter(index)) } else { String::new() };
            for (case, findings) in self.results(index) {
                for fault in findings.losses.faults.values() {
                    let heading = format!("\n{name}{case}, turn {}", fault.turn);
                    text += &loss_text(heading, fault, entrant.command.as_deref());
                }
            }
        }
        let comparisons: Vec<Comparison> =
            (1..entrants.len()).flat_map(|it| self.comparisons(it)).map(|it| it.1).collect();
        let is_answered =
            entrants.len() == 1 && self.submission(0).is_some_and(Estimate::is_bounded);
        let time = time_for_figures(self.findings)
            .max(time_to_settle(&comparisons, took))
            .filter(|_| !is_answered);
        text.extend(
            time.map(|time| comparison::settle(typed.without(&["replicas"]), time.max(2 * took))),
        );
        text
    }

    fn results(&self, entrant: usize) -> impl Iterator<Item = (&Case, &Findings)> {
        self.survey.cases.iter().zip(self.findings.iter().map(move |findings| &findings[entrant]))
    }

    fn submission(&self, entrant: usize) -> Option<Estimate> {
        submission(self.survey.cases, self.findings, entrant)
    }

    fn comparisons(&self, other: usize) -> Vec<(String, Comparison)> {
        let cases = self.survey.cases.iter().zip(self.findings);
        cases
            .map(|(case, it)| (case.label(), it[0].replicas.compare(&it[other].replicas)))
            .collect()
    }

    fn alone(&self) -> String {
        let blocks = counted(self.survey.splitting.turns, "block");
        let mut rows = vec![row!["case", "chance to lose (95%)", "blocks per loss (95%)", ""]];
        let mut legend = format!("These are estimates, not counts, for games of {blocks}.");
        for (case, findings) in self.results(0) {
            let risk = findings.replicas.risk();
            let length = Some(risk.reliable_length()).filter(|it| it.is_bounded());
            rows.push(row![
                case.label(),
                loss_chance(&risk),
                length.map_or("-".into(), |it| it.to_string()),
                ""
            ]);
            legend.extend(remark(&risk).filter(|remark| !legend.contains(remark)));
        }
        format!("{}\n{}{}", paragraph(self.answer()), table(rows), paragraph(legend))
    }

    /// For a submission, or else for the riskiest case.
    fn answer(&self) -> String {
        if let Some(chance) = self.submission(0) {
            return match chance.value.filter(|_| chance.is_bounded()) {
                Some(value) => {
                    format!("About {} submissions fails: a chance of {chance}.", one_in(value))
                }
                None => {
                    format!("The chance that a submission fails is not shown: {}.", hedged(chance))
                }
            };
        }
        let risks = self.results(0).map(|(case, findings)| (case, findings.replicas.risk()));
        let riskiest =
            risks.max_by(|a, b| a.1.at_most.unwrap_or(2.0).total_cmp(&b.1.at_most.unwrap_or(2.0)));
        let (case, risk) = riskiest.expect("there is a case");
        match (risk.loss_chance.value, risk.at_most) {
            (Some(value), _) if risk.reliability == Reliability::Agree && value >= NEGLIGIBLE => {
                format!("It loses about {} games of {case}.", one_in(value))
            }
            (_, Some(most)) => {
                format!("It loses fewer than {} games of {case}.", one_in(most.max(NEGLIGIBLE)))
            }
            _ => format!("The chance to lose a game of {case} is not shown."),
        }
    }

    fn side_by_side(&self) -> String {
        let mut answers = Vec::new();
        let mut tables = String::new();
        let mut all = Vec::new();
        for other in 1..self.survey.entrants.len() {
            let (names, rows) = (["A", &letter(other).to_string()], self.comparisons(other));
            answers.push(match &rows[..] {
                [(_, only)] => comparison::sentence(names, only),
                _ => comparison::tally(names, &rows),
            });
            tables += &format!("\n{}", comparison::rows("blocks per loss", names, &rows));
            all.extend(rows.into_iter().map(|(_, it)| it));
        }
        let mut text = paragraph(answers.join(" "))
            + &letters(self.survey.entrants)
            + &tables
            + &comparison::legend(&all);
        for entrant in 0..self.survey.entrants.len() {
            text.extend(self.submission(entrant).map(|it| {
                format!(
                    "The chance that a submission of {} fails: {}.\n",
                    letter(entrant),
                    hedged(it)
                )
            }));
        }
        text
    }

    pub fn json(&self, seed: u64, interrupted: bool) -> Value {
        let Survey { entrants, cases, splitting, .. } = self.survey;
        let mut json = self.player_json(0);
        json["seed"] = seed.cast_signed().into();
        json["turns"] = splitting.turns.into();
        json["danger"] = json!(splitting.danger);
        json["interrupted"] = interrupted.into();
        let mut opponents = Vec::new();
        for other in 1..entrants.len() {
            let mut opponent = self.player_json(other);
            opponent["comparison"] = cases
                .iter()
                .zip(self.comparisons(other))
                .map(|(case, (_, it))| comparison::json(case, &it))
                .collect();
            opponents.push(opponent);
        }
        if let Some(first) = opponents.first() {
            json["against"] = self.player_json(1);
            json["comparison"] = first["comparison"].clone();
            json["opponents"] = opponents.into();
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

fn loss_chance(risk: &Risk) -> String {
    match risk.at_most {
        _ if risk.is_under(NEGLIGIBLE) => format!("under {NEGLIGIBLE:e}"),
        Some(most) if risk.reliability != Reliability::Agree => format!("under {}", figure(most)),
        _ => hedged(risk.loss_chance),
    }
}

/// An estimate that lacks a bound is marked as a guess.
fn hedged(estimate: Estimate) -> String {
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

/// What the reader must know of such a figure.
fn remark(risk: &Risk) -> Option<&'static str> {
    match risk.reliability {
        Reliability::Agree => None,
        _ if risk.at_most.is_some() => {
            Some(" `under` is a rough bound, from the greatest danger that a game reached.")
        }
        Reliability::NoLoss => Some(" Where it is unknown, no way to lose was found."),
        _ if risk.loss_chance.value.is_none() => {
            Some(" Where it is unknown, the time was too short.")
        }
        _ => Some(" A `?` marks a guess from too little, which may be far too good."),
    }
}
