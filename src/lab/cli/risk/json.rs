//! `risk --json`.

use crate::lab::cli::shared::comparison;
use crate::lab::measure::compare::{Answer, CaseAnswer, Inquiry};
use serde_json::{json, Map, Value};

pub fn report(inquiry: &Inquiry, answer: &Answer, seed: u64, interrupted: bool) -> Value {
    let mut json = player(inquiry, answer, 0);
    json["seed"] = seed.cast_signed().into();
    json["turns"] = inquiry.turns.into();
    json["danger"] = json!(inquiry.splitting.danger);
    json["interrupted"] = interrupted.into();
    let mut opponents = Vec::new();
    for other in 1..inquiry.entrants.len() {
        let mut opponent = player(inquiry, answer, other);
        opponent["comparison"] = answer.cases.iter().map(|case| compared(case, other)).collect();
        opponent["overall"] = json!(answer.overall(0, other));
        opponents.push(opponent);
    }
    if let Some(first) = opponents.first() {
        json["against"] = player(inquiry, answer, 1);
        json["comparison"] = first["comparison"].clone();
        json["overall"] = first["overall"].clone();
        json["opponents"] = opponents.into();
    }
    json
}

fn compared(case: &CaseAnswer, other: usize) -> Value {
    let comparison = case.compare(0, other);
    let mut json = comparison::json(case.case(), &comparison);
    json["method"] = json!(comparison.method);
    json
}

fn player(inquiry: &Inquiry, answer: &Answer, entrant: usize) -> Value {
    let mut cases = Vec::new();
    for case in &answer.cases {
        let mut causes = Map::new();
        for (cause, share) in case.causes(entrant) {
            causes.insert(cause.to_string(), share.into());
        }
        let mut json = json!(case.risk(entrant));
        json["case"] = case.case().to_string().into();
        json["method"] = json!(case.method_for(entrant));
        json["causes"] = causes.into();
        json["faults"] = json!(case.faults(entrant));
        cases.push(json);
    }
    let submission = answer.submission(entrant);
    let costliest = submission.as_ref().and_then(|submission| submission.costliest.as_ref());
    json!({
        "player": inquiry.entrants[entrant].flags,
        "cases": cases,
        "submission": submission.as_ref().map(|submission| submission.failure),
        "costliest_case": costliest.map(|costliest| costliest.case.to_string()),
    })
}
