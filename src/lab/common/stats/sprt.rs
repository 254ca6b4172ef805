//! Wald's sequential probability ratio test.

use super::duel::{variance_of_sum, Duel};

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

impl Sprt {
    /// ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944;
    /// The dispersion starts at 1, with the weight of so many losses.
    const PRIOR_LOSSES: f64 = 10.0;

    pub fn percent(self) -> f64 {
        ((self.ratio - 1.0) * 1e8).round() / 1e6
    }

    /// The sum over the cases, divided by the design effect: by how much their shared games widen
    /// its variance. So a case that is there twice counts once.
    pub fn log_likelihood_ratio(self, cases: &[Duel]) -> f64 {
        let mut sum = 0.0;
        let mut errors = Vec::new();
        for duel in cases {
            let Some((binomial, dispersion)) = self.binomial(duel) else { continue };
            sum += binomial / dispersion;
            errors.push((duel, duel.residual_variance().sqrt() / dispersion));
        }
        let independent: f64 = errors.iter().map(|(_, error)| error * error).sum();
        if independent > 0.0 {
            sum * independent / variance_of_sum(&errors)
        } else {
            sum
        }
    }

    /// Given all the losses, the second player's share of them is binomial. Pairing, and games that
    /// end more regularly than by chance, narrow its spread. So beside its log-likelihood ratio,
    /// this returns the dispersion that the games show (a quasi-likelihood).
    fn binomial(self, duel: &Duel) -> Option<(f64, f64)> {
        let [first, second] = duel.blocks();
        let losses = duel.losses() as f64;
        if losses == 0.0 || first == 0.0 || second == 0.0 {
            return None;
        }
        let share = second / (first + second);
        let binomial = duel.players[1].losses as f64 * self.ratio.ln()
            - losses * (1.0 + share * (self.ratio - 1.0)).ln();
        let variance = duel.residual_variance() / (share * (1.0 - share));
        Some((binomial, (variance + Self::PRIOR_LOSSES) / (losses + Self::PRIOR_LOSSES)))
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
