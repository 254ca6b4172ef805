//! Wald's sequential probability ratio test.

use super::duel::Duel;
use super::overall::margin_of_sum;

/// Tests "the first player lasts `ratio` times as long" against "they last equally long", with a 5%
/// chance of either error.
#[derive(Clone, Copy)]
pub struct Sprt {
    pub ratio: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accepted,
    Rejected,
    Open,
}

/// What one case says, as a quasi-likelihood.
struct CaseEvidence {
    /// Under the binomial model.
    log_likelihood_ratio: f64,
    /// The variance that the games show, over the binomial model's. Pairing lowers it, and so do
    /// games that end more regularly than by chance.
    dispersion: f64,
}

impl Sprt {
    /// ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944;
    /// The dispersion starts at 1. This is the number of losses that its start counts for.
    const PRIOR_LOSSES: f64 = 10.0;

    pub fn percent(self) -> f64 {
        ((self.ratio - 1.0) * 1e8).round() / 1e6
    }

    /// The sum over the cases, divided by the design effect: by how much their shared games widen
    /// its variance. So a case that is there twice counts once.
    pub fn log_likelihood_ratio(self, cases: &[Duel]) -> f64 {
        let mut sum = 0.0;
        let mut errors = vec![0.0; cases.len()];
        for (duel, error) in cases.iter().zip(&mut errors) {
            let Some(evidence) = self.evidence(duel) else { continue };
            sum += evidence.log_likelihood_ratio / evidence.dispersion;
            *error = duel.residual_variance().sqrt() / evidence.dispersion;
        }
        let if_independent = margin_of_sum(&errors, |_, _| 0.0);
        let correlated = margin_of_sum(&errors, |a, b| cases[a].correlation(&cases[b]));
        if correlated > 0.0 {
            sum * (if_independent / correlated).powi(2)
        } else {
            sum
        }
    }

    /// Given all the losses, the second player's share of them is binomial.
    fn evidence(self, duel: &Duel) -> Option<CaseEvidence> {
        let first_blocks = duel.first.credited_blocks();
        let second_blocks = duel.second.credited_blocks();
        let losses = duel.losses() as f64;
        if losses == 0.0 || first_blocks == 0.0 || second_blocks == 0.0 {
            return None;
        }
        let share = second_blocks / (first_blocks + second_blocks);
        let log_likelihood_ratio = duel.second.losses as f64 * self.ratio.ln()
            - losses * (1.0 + share * (self.ratio - 1.0)).ln();
        let variance = duel.residual_variance() / (share * (1.0 - share));
        let dispersion = (variance + Self::PRIOR_LOSSES) / (losses + Self::PRIOR_LOSSES);
        Some(CaseEvidence { log_likelihood_ratio, dispersion })
    }

    /// Wald's test weighs two ratios near 1. Where the truth is far from both, each loss says little
    /// for either, so a ratio that is lopsided beyond doubt decides too.
    pub fn decide(self, cases: &[Duel]) -> Decision {
        let log_likelihood_ratio = self.log_likelihood_ratio(cases);
        let comparison = Duel::comparison(cases);
        let is_far_better = comparison.is_lopsided() && comparison.ratio.low > 2.0 * self.ratio;
        let is_far_worse = comparison.is_lopsided() && comparison.ratio.low < 1.0;
        if log_likelihood_ratio >= Self::BOUND || is_far_better {
            Decision::Accepted
        } else if log_likelihood_ratio <= -Self::BOUND || is_far_worse {
            Decision::Rejected
        } else {
            Decision::Open
        }
    }
}
