//! One ratio for several cases, in which each counts as much as it loses.
//!
//! The ratio of all the second player's losses to all the first's is a weighted mean of the second
//! player's share of the losses in each case. A share lies between 0 and 1, so a case that nothing
//! is known of can move the whole only as far as its weight goes.

use super::Estimate;

/// Two players in one case.
#[derive(Clone, Copy)]
pub struct CaseRatio {
    /// How many times as long the first player lasts.
    pub ratio: Estimate,
    /// Both players' losses per block, added up.
    pub risk: f64,
    /// How far that may be off, as a share of itself.
    pub risk_doubt: f64,
}

/// `correlation` takes the places of two cases, and says how alike their errors are.
pub fn weighted_by_risk(
    cases: &[CaseRatio],
    correlation: impl Fn(usize, usize) -> f64,
) -> Estimate {
    let risky: Vec<&CaseRatio> = cases.iter().filter(|case| case.risk > 0.0).collect();
    if !cases.is_empty() && cases.iter().all(|case| case.ratio == Estimate::ONE) {
        return Estimate::ONE;
    }
    match risky[..] {
        [] => return Estimate::UNKNOWN,
        [only] => return only.ratio,
        _ => {}
    }
    let all_risk: f64 = cases.iter().map(|case| case.risk).sum();
    let mut share = 0.0;
    for case in cases {
        share += case.risk / all_risk * LossShare::of(case.ratio).value;
    }
    let mut below = Vec::new();
    let mut above = Vec::new();
    for case in cases {
        let weight = case.risk / all_risk;
        let own = LossShare::of(case.ratio);
        let from_weight = (own.value - share) * case.risk_doubt;
        below.push(weight * (own.value - own.low).hypot(from_weight));
        above.push(weight * (own.high - own.value).hypot(from_weight));
    }
    let low = (share - margin_of_sum(&below, &correlation)).max(0.0);
    let high = (share + margin_of_sum(&above, &correlation)).min(1.0);
    let odds = |share: f64| share / (1.0 - share);
    Estimate::new(odds(share), odds(low), odds(high))
}

/// The second player's share of the losses, if both play equally many blocks.
struct LossShare {
    value: f64,
    low: f64,
    high: f64,
}

impl LossShare {
    fn of(ratio: Estimate) -> Self {
        let share = |ratio: f64| ratio / (1.0 + ratio);
        // A ratio with no value is infinite if it has a lower bound, and else unknown.
        let without_value = if ratio.low > 0.0 { 1.0 } else { 0.5 };
        let high = ratio.high.map_or(1.0, share);
        Self {
            value: ratio.value.map_or(without_value, share).min(high),
            low: share(ratio.low),
            high,
        }
    }
}

/// The margin of a sum, from those of its terms. Independent ones add in squares.
pub(super) fn margin_of_sum(margins: &[f64], correlation: impl Fn(usize, usize) -> f64) -> f64 {
    let mut square = 0.0;
    for (index, margin) in margins.iter().enumerate() {
        square += margin * margin;
        for (other, other_margin) in margins[..index].iter().enumerate() {
            square += 2.0 * correlation(index, other) * margin * other_margin;
        }
    }
    square.sqrt()
}
