//! What an inquiry has found, whichever methods it used.

use super::conversion;
use super::pilot::Pilot;
use crate::lab::common::stats::{
    weighted_by_risk, CaseRatio, Comparison, Duel, Estimate, Method, Verdict,
};
use crate::lab::measure::arena::record::Record;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Case, Fault, Tally};
use crate::lab::measure::grade::Grades;
use crate::lab::measure::risk::{Findings, Reliability, Risk, Submission, TOO_SAFE};
use std::collections::BTreeMap;
use std::time::Duration;

/// A guessed risk may be off by as much as itself, and more.
const GUESS_DOUBT: f64 = 2.0;

pub struct Answer {
    pub cases: Vec<CaseAnswer>,
}

pub struct CaseAnswer {
    /// Where losses are counted, it has all the games.
    pub(super) pilot: Pilot,
    pub evidence: Evidence,
}

/// What a method adds to the pilot. Each list has an entry for each player.
pub enum Evidence {
    Count,
    LowerRim { rim: usize, tallies: Vec<Tally> },
    Splitting(Vec<Findings>),
    Grades(Grades),
}

impl Answer {
    /// One player beside another, over all the cases.
    pub fn overall(&self, own: usize, other: usize) -> Comparison {
        if let [only] = &self.cases[..] {
            return only.compare(own, other);
        }
        let ratios: Vec<CaseRatio> = self.cases.iter().map(|case| case.ratio(own, other)).collect();
        let places = 0..ratios.len();
        let riskiest = places.max_by(|&a, &b| ratios[a].risk.total_cmp(&ratios[b].risk));
        Comparison {
            figures: None,
            ratio: weighted_by_risk(&ratios, |_, _| 0.0),
            are_safe: self.cases.iter().all(|case| case.compare(own, other).are_safe),
            ..self.cases[riskiest.expect("there is a case")].compare(own, other)
        }
    }

    /// `None` unless all official kinds are among the cases.
    pub fn submission(&self, entrant: usize) -> Option<Submission> {
        let cases: Vec<Case> = self.cases.iter().map(|case| case.case().clone()).collect();
        let risks: Vec<Risk> = self.cases.iter().map(|case| case.risk(entrant)).collect();
        Submission::of(&cases, &risks)
    }

    /// About how long the run would need for the estimates that it lacks, of which some may matter.
    pub fn time_for_estimates(&self) -> Option<Duration> {
        let mut longest = None;
        let mut jobs = 0;
        for case in &self.cases {
            let Evidence::Splitting(entrants) = &case.evidence else { continue };
            for findings in entrants {
                jobs += 1;
                let risk = findings.replicas.risk();
                let is_open =
                    matches!(risk.reliability, Reliability::TooFew | Reliability::Disagree);
                if is_open && !risk.is_under(TOO_SAFE) {
                    longest = longest.max(findings.time_needed());
                }
            }
        }
        Some(longest? * jobs)
    }
}

impl CaseAnswer {
    pub fn case(&self) -> &Case {
        &self.pilot.case
    }

    /// The games that were played in the real pit.
    pub fn counted(&self, entrant: usize) -> &Tally {
        &self.pilot.tallies[entrant]
    }

    /// The method that was chosen, unless splitting found nothing for this player.
    pub fn method_for(&self, entrant: usize) -> Method {
        match self.evidence {
            Evidence::LowerRim { .. } => Method::LowerRim,
            Evidence::Grades(_) => Method::Grades,
            _ if self.estimated(entrant).is_some() => Method::Splitting,
            _ => Method::Count,
        }
    }

    pub fn grades(&self) -> Option<&Grades> {
        match &self.evidence {
            Evidence::Grades(grades) => Some(grades),
            _ => None,
        }
    }

    /// The estimator's findings, if they bound a player's risk better than the pilot's count does.
    fn estimated(&self, entrant: usize) -> Option<&Findings> {
        let Evidence::Splitting(findings) = &self.evidence else { return None };
        let has_bound = findings[entrant].replicas.risk().at_most.is_some();
        if has_bound || self.counted(entrant).games() == 0 {
            Some(&findings[entrant])
        } else {
            None
        }
    }

    /// No indirect method gives one, so there it is the pilot's count.
    pub fn risk(&self, entrant: usize) -> Risk {
        match self.estimated(entrant) {
            Some(findings) => findings.replicas.risk(),
            None => Risk::counted(self.counted(entrant)),
        }
    }

    /// By the chosen method, or by the pilot's count if only that says anything, or if it refutes an
    /// indirect method.
    pub fn compare(&self, own: usize, other: usize) -> Comparison {
        let counted = Duel::comparison(&[self.duel(own, other)]);
        let chosen = match &self.evidence {
            Evidence::Count => counted,
            Evidence::LowerRim { rim, tallies } => {
                let lower = Duel::new([&tallies[own].rows, &tallies[other].rows]).ratio();
                let ratio = conversion::from_lower_rim(lower, *rim, self.case().size.height);
                Comparison::new(Method::LowerRim, None, ratio)
            }
            Evidence::Splitting(findings) => {
                findings[own].replicas.compare(&findings[other].replicas)
            }
            Evidence::Grades(grades) => compare_grades(grades, &self.pilot, own, other),
        };
        let is_indirect = matches!(chosen.method, Method::LowerRim | Method::Grades);
        if is_indirect && refutes(&counted, &chosen) {
            return counted;
        }
        if chosen.ratio.is_informative() || chosen.are_safe || !counted.ratio.is_informative() {
            chosen
        } else {
            counted
        }
    }

    fn duel(&self, own: usize, other: usize) -> Duel {
        Duel::new([&self.counted(own).rows, &self.counted(other).rows])
    }

    /// The comparison, with the case's weight in the whole.
    fn ratio(&self, own: usize, other: usize) -> CaseRatio {
        let ratio = self.compare(own, other).ratio;
        let duel = self.duel(own, other);
        if matches!(self.evidence, Evidence::Count) && duel.losses() > 0 {
            return duel.case_ratio();
        }
        let lengths = self.pilot.lengths();
        let mut case = CaseRatio { ratio, risk: 0.0, risk_doubt: 0.0 };
        for entrant in [own, other] {
            let estimate = self.estimated(entrant).map(|findings| findings.replicas.loss_rate());
            let (rate, doubt) = match estimate {
                Some(Estimate { value: Some(rate), high: Some(high), .. }) => {
                    (rate, high / rate - 1.0)
                }
                Some(Estimate { value, .. }) => (value.unwrap_or(0.0), GUESS_DOUBT),
                None => (lengths[entrant].recip(), GUESS_DOUBT),
            };
            case.risk += rate;
            case.risk_doubt = case.risk_doubt.max(doubt);
        }
        case
    }

    /// A player's first crash, timeout or illegal answer of each kind.
    pub fn faults(&self, entrant: usize) -> Vec<&Fault> {
        let mut faults: Vec<&Fault> = self.counted(entrant).faults.values().collect();
        match &self.evidence {
            Evidence::Count => {}
            Evidence::LowerRim { tallies, .. } => faults.extend(tallies[entrant].faults.values()),
            Evidence::Splitting(findings) => {
                faults.extend(findings[entrant].losses.faults.values())
            }
            Evidence::Grades(grades) => faults.extend(&grades.faults[entrant]),
        }
        faults.sort_by_key(|fault| fault.cause);
        faults.dedup_by_key(|fault| fault.cause);
        faults
    }

    /// Each cause's share of a player's losses.
    pub fn causes(&self, entrant: usize) -> BTreeMap<Loss, f64> {
        let mut causes = BTreeMap::new();
        if let Some(findings) = self.estimated(entrant) {
            causes.clone_from(&findings.losses.weights);
        } else {
            for (&cause, &games) in &self.counted(entrant).causes {
                causes.insert(cause, games as f64);
            }
        }
        let all: f64 = causes.values().sum();
        for share in causes.values_mut() {
            *share /= all;
        }
        causes
    }

    /// Some typical ones, if they were kept.
    pub fn lost_games(&self, entrant: usize) -> Vec<&Record> {
        match &self.evidence {
            Evidence::Splitting(findings) if !findings[entrant].losses.games.is_empty() => {
                findings[entrant].losses.games.iter().map(|game| &game.record).collect()
            }
            _ => self.counted(entrant).lost_games.iter().collect(),
        }
    }
}

/// Whether a count shows a difference that an estimate does not, or leaves no room for the estimate.
fn refutes(counted: &Comparison, estimated: &Comparison) -> bool {
    let is_shown = matches!(counted.verdict(), Verdict::Better | Verdict::Worse);
    let is_below = |one: Estimate, other: Estimate| one.high.is_some_and(|high| high < other.low);
    let are_apart =
        is_below(counted.ratio, estimated.ratio) || is_below(estimated.ratio, counted.ratio);
    // A few games that end alike give a ratio of exactly 1, which says little.
    is_shown && counted.verdict() != estimated.verdict()
        || are_apart && counted.ratio != Estimate::ONE
}

pub(super) fn compare_grades(
    grades: &Grades,
    pilot: &Pilot,
    own: usize,
    other: usize,
) -> Comparison {
    let lengths = pilot.lengths();
    let ratio = conversion::from_grades(grades, own, other, (lengths[own] * lengths[other]).sqrt());
    Comparison::new(Method::Grades, None, ratio)
}
