//! What each of the heuristic's features is worth: what is lost without it, or gained with it, when
//! the features in use adapt.

use super::fit::{self, Lessons, Limits, FREE};
use crate::bot::evaluator::heuristic::{Heuristic, Weights, FEATURE_COUNT};
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Monitor, Trial, Until};
use crate::lab::common::stats::{plain_mean, Estimate};
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{Case, Entrant, Simulator};
use crate::lab::measure::grade::Sampler;
use crate::lab::measure::risk::{Danger, Splitting, Survey};
use anyhow::Result;
use rayon::prelude::*;
use statrs::statistics::{Data, Median};
use std::time::{Duration, Instant};

/// A feature pays if the fit's loss surely rises by more than so many percent without it.
const PAYS: f64 = 0.02;
const WALKERS: u32 = 8;
const TIMED_POSITIONS: usize = 200;
/// The shares of the budget that go into the fit and into timing.
const FIT_SHARE: f64 = 0.6;
const TIMING_SHARE: f64 = 0.05;

pub struct Worth {
    pub feature: usize,
    /// In the player's weights.
    pub weight: f64,
    /// `None` where no network covers the case.
    pub refit: Option<Refit>,
    /// Blocks per loss without it, over those with it.
    pub strength_without: Estimate,
    /// Its share of the time of scoring with all the features that are judged or in use.
    pub time_share: f64,
}

impl Worth {
    /// `None` if neither is shown.
    pub fn pays(&self) -> Option<bool> {
        let rise = self.refit.as_ref().map(|refit| refit.rise);
        if rise.is_some_and(|rise| rise.low > PAYS)
            || self.strength_without.high.is_some_and(|high| high < 1.0)
        {
            return Some(true);
        }
        rise?.high.is_some_and(|high| high < 5.0 * PAYS).then_some(false)
    }

    fn importance(&self) -> f64 {
        match &self.refit {
            Some(refit) => refit.rise.value.unwrap_or(0.0),
            None => -self.strength_without.value.unwrap_or(1.0),
        }
    }
}

pub struct Refit {
    /// In the fit that has it, on the scale of the player's weights.
    pub weight: f64,
    /// By how many percent the fit's loss rises without it.
    pub rise: Estimate,
}

pub struct Study<'a> {
    pub case: &'a Case,
    pub player: &'a Settings,
    pub judge: &'a Settings,
    /// With none, all that can be judged.
    pub features: Vec<usize>,
    pub time: Duration,
    pub seed: u64,
}

impl Study<'_> {
    /// The most important feature first.
    pub fn measure(&self, monitor: &dyn Monitor) -> Result<Vec<Worth>> {
        let Case { size, set, .. } = self.case;
        let start = Instant::now();
        let until = |share| Until {
            deadline: Some(Instant::now() + self.time.mul_f64(share)),
            outer: monitor,
        };
        let own = *self.player.weights.weights(*size, Some(set));
        let sampler = Sampler::new(self.judge, self.case).ok();
        let is_blank = own == [0.0; FEATURE_COUNT];
        let limits: Limits =
            own.map(|weight| if weight != 0.0 || is_blank { FREE } else { [0.0; 2] });
        let fitted = sampler.and_then(|it| fit::learn(&it, &limits, self.seed, &until(FIT_SHARE)));
        let mut features = self.features.clone();
        if features.is_empty() {
            features.extend((0..FEATURE_COUNT).filter(|&it| fitted.is_some() || own[it] != 0.0));
        }
        // With the features in use, and then with each feature switched off, or on.
        let mut variants = vec![fitted.as_ref().map_or(own, |(_, fit)| fit.weights)];
        for &feature in &features {
            variants.push(match &fitted {
                Some((_, fit)) if limits[feature] == FREE => {
                    fit.without(feature, &limits).0.weights
                }
                Some((_, fit)) => fit.with(feature, &limits),
                None => {
                    std::array::from_fn(|other| if other == feature { 0.0 } else { own[other] })
                }
            });
        }
        let mut refits =
            fitted.map(|(lessons, _)| refits(&lessons, &variants, &features, &own).into_iter());
        let time_shares = time_shares(self.case, &own, &features, &until(TIMING_SHARE));
        let entrants: Vec<Entrant> = variants
            .iter()
            .map(|weights| {
                Entrant::ours(Settings {
                    weights: self.player.weights.with_only(*weights),
                    ..self.player.clone()
                })
            })
            .collect();
        let trial = Trial {
            time: Some(self.time.saturating_sub(start.elapsed())),
            seed: self.seed,
            monitor,
        };
        let survey = Survey {
            cases: std::slice::from_ref(self.case),
            entrants: &entrants,
            judge: self.judge,
            splitting: Splitting::for_game(TURNS_TO_WIN, WALKERS, Danger::Shape),
            replicas: None,
            keeps_games: false,
        };
        let findings = survey.run(trial)?.remove(0);
        let mut worths = Vec::new();
        for (index, feature) in features.into_iter().enumerate() {
            let [with, without] =
                if variants[0][feature] == 0.0 { [index + 1, 0] } else { [0, index + 1] };
            worths.push(Worth {
                feature,
                weight: own[feature],
                refit: refits.as_mut().and_then(Iterator::next),
                strength_without: findings[without]
                    .replicas
                    .compare(&findings[with].replicas)
                    .ratio,
                time_share: time_shares[index],
            });
        }
        worths.sort_by(|a, b| b.importance().total_cmp(&a.importance()));
        Ok(worths)
    }
}

/// The variants' losses are compared lesson by lesson.
fn refits(
    lessons: &Lessons,
    variants: &[Weights],
    features: &[usize],
    own: &Weights,
) -> Vec<Refit> {
    let losses = |weights: &Weights| -> Vec<f64> {
        lessons.0.iter().map(|lesson| lesson.cross_entropy(&lesson.choices(weights))).collect()
    };
    let full = losses(&variants[0]);
    let mean = full.iter().sum::<f64>() / full.len() as f64;
    let length = |weights: &Weights| weights.iter().fold(0.0, |length: f64, &it| length.hypot(it));
    let scale = if length(own) > 0.0 { length(own) / length(&variants[0]) } else { 1.0 };
    let refit = |(variant, &feature): (&Weights, &usize)| {
        let (with, sign) =
            if variants[0][feature] == 0.0 { (variant, -1.0) } else { (&variants[0], 1.0) };
        let rises: Vec<f64> = losses(variant)
            .iter()
            .zip(&full)
            .map(|(own, full)| sign * 100.0 * (own - full) / mean)
            .collect();
        Refit { weight: with[feature] * scale, rise: plain_mean(&rises) }
    };
    variants[1..].par_iter().zip(features).map(refit).collect()
}

/// Each feature is timed alone, against scoring with no feature. The two take turns on a few
/// positions at a time, so that noise hits them alike, and the median of their ratios counts.
fn time_shares(case: &Case, own: &Weights, features: &[usize], monitor: &dyn Monitor) -> Vec<f64> {
    let simulator = Simulator::new(case);
    let positions = simulator.positions(&mut Heuristic::new(own), TIMED_POSITIONS);
    let timed: Vec<usize> =
        (0..FEATURE_COUNT).filter(|it| own[*it] != 0.0 || features.contains(it)).collect();
    let mut ratios = vec![Vec::new(); FEATURE_COUNT];
    for batch in positions.chunks(8).cycle() {
        for &feature in &timed {
            let mut heuristic = Heuristic::only(feature);
            // Each version's first run only trains the caches and the branch predictor.
            let [_, without, _, with] = [0, 0, 1, 1].map(|switch| {
                heuristic.weights[feature] = switch;
                let start = Instant::now();
                for (pit, block) in batch {
                    std::hint::black_box(heuristic.score_all(pit, &simulator.blocks[*block]));
                }
                start.elapsed().as_secs_f64()
            });
            ratios[feature].push(with / without.max(1e-9));
        }
        if monitor.should_stop() {
            break;
        }
    }
    // In units of the time with no feature. A feature that was not timed has no median, and costs 0.
    let costs: Vec<f64> =
        ratios.into_iter().map(|it| (Data::new(it).median() - 1.0).max(0.0)).collect();
    features.iter().map(|&feature| costs[feature] / (1.0 + costs.iter().sum::<f64>())).collect()
}
