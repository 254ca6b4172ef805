//! The chance that a submission fails, from the risks of its cases.

use super::summary::{Reliability, Risk};
use crate::lab::common::stats::Estimate;
use crate::lab::measure::arena::Case;

pub struct Submission {
    /// The chance to lose any of the 15 official cases.
    pub failure: Estimate,
    /// `None` if no case was seen to lose.
    pub costliest: Option<CostliestCase>,
}

pub struct CostliestCase {
    pub case: Case,
    /// Its share of the lost games.
    pub share: f64,
}

impl Submission {
    /// Whether all official kinds are among some cases.
    pub fn is_made_of(cases: &[Case]) -> bool {
        Case::official_kinds().iter().all(|kind| cases.iter().any(|case| case.is_same_kind(kind)))
    }

    /// `risks` has one for each case. `None` unless all official kinds are among the cases.
    pub fn of(cases: &[Case], risks: &[Risk]) -> Option<Self> {
        let mut log_of_passing = 0.0;
        let mut lost_games = 0.0;
        let mut costliest: Option<CostliestCase> = None;
        let mut below = TotalMargin::default();
        let mut above = TotalMargin::default();
        for case in Case::official_kinds() {
            let risk = &risks[cases.iter().position(|other| other.is_same_kind(&case))?];
            let games = case.official_count() as f64;
            let chance = risk.loss_chance.value.unwrap_or(0.0);
            log_of_passing += games * (-chance).ln_1p();
            lost_games += games * chance;
            below.add(games * (chance - risk.loss_chance.low), risk);
            above.add(games * risk.margin(), risk);
            if games * chance > costliest.as_ref().map_or(0.0, |most| most.share) {
                costliest = Some(CostliestCase { case, share: games * chance });
            }
        }
        if let Some(costliest) = &mut costliest {
            costliest.share /= lost_games;
        }
        let chance = -f64::exp_m1(log_of_passing);
        // On the scale of the lost games, which a game that is surely lost leaves finite.
        let low = (chance * (1.0 - below.total() / lost_games)).max(0.0);
        let high = chance + (1.0 - chance) * above.total();
        let value = if chance > 0.0 { Some(chance) } else { None };
        Some(Self { failure: Estimate { value, low, high: Some(high.min(1.0)) }, costliest })
    }
}

/// One side of the interval of a sum.
#[derive(Default)]
struct TotalMargin {
    /// Reliable margins add in squares.
    squares: f64,
    /// Rough bounds add in full.
    bounds: f64,
    /// The counts without a loss are in effect one count, whose next loss may come from any of
    /// them. So only the widest of their margins is taken (Fay and Feuer, 1997).
    unbeaten: f64,
}

impl TotalMargin {
    fn add(&mut self, margin: f64, risk: &Risk) {
        match risk.reliability {
            Reliability::Agree => self.squares += margin * margin,
            Reliability::NoLoss if risk.replicas == 0 => self.unbeaten = self.unbeaten.max(margin),
            _ => self.bounds += margin,
        }
    }

    fn total(&self) -> f64 {
        self.squares.sqrt().hypot(self.unbeaten) + self.bounds
    }
}
