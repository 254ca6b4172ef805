//! Chooses among a run's models by their estimated risk.

use super::task::Task;
use crate::arena::Case;
use crate::bot::evaluator::network::model::Model;
use crate::monitor::Monitor;
use crate::random::random_stream;
use crate::risk::Replicas;
use crate::stats::LogNormal;
use std::sync::Arc;

/// For each task, the model's rate of losses, from as many replicas as the monitor allows.
pub fn loss_rates(
    tasks: &[Task],
    model: &Arc<Model>,
    seed: u64,
    monitor: &dyn Monitor,
) -> Vec<Option<LogNormal>> {
    let by_thread = rayon::broadcast(|thread| {
        let random = &mut random_stream(seed, thread.index() as u64);
        let turns = tasks.iter().enumerate().cycle().skip(thread.index());
        turns
            .map_while(|(index, task)| Some((index, task.explore(model, random, monitor)?.0)))
            .collect::<Vec<_>>()
    });
    let mut replicas = vec![Replicas::default(); tasks.len()];
    for (task, replica) in by_thread.into_iter().flatten() {
        replicas[task].add(replica);
    }
    replicas.iter().map(Replicas::loss_rate).collect()
}

/// The rates by which a model is chosen: those of the official kinds, if the run has any. A low pit
/// that is trained beside them would otherwise decide alone.
pub fn deciding(cases: &[&Case], mut rates: Vec<Option<LogNormal>>) -> Vec<Option<LogNormal>> {
    if cases.iter().any(|case| case.official_count() > 0) {
        for (case, rate) in cases.iter().zip(&mut rates) {
            *rate = rate.filter(|_| case.official_count() > 0);
        }
    }
    rates
}

/// Whether the summed rate of losses is higher by two standard errors and by a quarter. The sum is
/// what a submission risks. Where it is too close to tell, more training is the better bet.
pub fn is_clearly_worse(new: &[Option<LogNormal>], best: &[Option<LogNormal>]) -> bool {
    let mut totals = [0.0; 2];
    let mut variance = 0.0;
    for (new, best) in new.iter().zip(best).filter_map(|(new, best)| new.zip(*best)) {
        for (total, rate) in totals.iter_mut().zip([new, best]) {
            *total += rate.value;
            // A few replicas can agree by chance, so each rate keeps an error of a third.
            variance += rate.value.powi(2) * (rate.log_variance + 0.1);
        }
    }
    totals[0] - totals[1] > (2.0 * variance.sqrt()).max(totals[1] / 4.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_drop_loses_the_place_of_the_best() {
        let rate = |value, log_variance| [Some(LogNormal { value, log_variance }), None];
        assert!(is_clearly_worse(&rate(5e-6, 0.01), &rate(1e-6, 0.01)));
        assert!(!is_clearly_worse(&rate(2e-6, 0.01), &rate(1e-6, 0.01)));
        assert!(!is_clearly_worse(&rate(5e-6, 0.5), &rate(1e-6, 0.5)));
        assert!(!is_clearly_worse(&rate(1e-6, 0.01), &rate(2e-6, 0.01)));
        assert!(!is_clearly_worse(&rate(1.0, 0.0), &[]));
    }

    #[test]
    fn the_official_kinds_decide_where_there_are_any() {
        let [low, official]: [Case; 2] =
            ["5x5x6-extended", "5x5x12-extended"].map(|name| name.parse().unwrap());
        let decide = |cases: &[&Case]| -> Vec<bool> {
            let rates = vec![Some(LogNormal { value: 1e-6, log_variance: 0.0 }); cases.len()];
            deciding(cases, rates).iter().map(Option::is_some).collect()
        };
        assert_eq!(decide(&[&low, &official]), [false, true]);
        assert_eq!(decide(&[&low]), [true]);
    }
}
