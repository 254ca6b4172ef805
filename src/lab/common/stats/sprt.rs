//! Wald's sequential probability ratio test.

use super::duel::{variance_of_sum, CaseTerm, Duel};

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
        let mut terms = Vec::new();
        for duel in cases {
            let Some(evidence) = self.evidence(duel) else { continue };
            sum += evidence.log_likelihood_ratio / evidence.dispersion;
            let standard_error = duel.residual_variance().sqrt() / evidence.dispersion;
            terms.push(CaseTerm { duel, standard_error });
        }
        let independent: f64 =
            terms.iter().map(|term| term.standard_error * term.standard_error).sum();
        if independent > 0.0 {
            sum * independent / variance_of_sum(&terms)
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

    pub fn decide(self, log_likelihood_ratio: f64) -> Decision {
        if log_likelihood_ratio >= Self::BOUND {
            Decision::Accepted
        } else if log_likelihood_ratio <= -Self::BOUND {
            Decision::Rejected
        } else {
            Decision::Open
        }
    }
}
