//! Compares the heuristic with and without each feature: by its fit, and by how long it lasts.

use super::timing::time_shares;
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use crate::bot::settings::Settings;
use crate::lab::common::bounds::Bounds;
use crate::lab::common::monitor::{Monitor, Trial, Until};
use crate::lab::common::stats::{plain_mean, Estimate};
use crate::lab::learn::fit::{self, length, Dataset, Fit, Limits};
use crate::lab::measure::arena::{Case, Entrant};
use crate::lab::measure::compare::Inquiry;
use crate::lab::measure::grade::Sampler;
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use rayon::prelude::*;

use std::time::{Duration, Instant};

/// A feature pays if the fit's loss surely rises by more than this, in percent, without it.
const PAYS: f64 = 0.02;
/// The shares of the budget that go into the fit and into timing.
const FIT_SHARE: f64 = 0.6;
const TIMING_SHARE: f64 = 0.05;

pub struct Worth {
    pub feature: usize,
    /// Its weight in the player's weights.
    pub weight: f64,
    /// `None` where no network covers the case.
    pub refit: Option<Refit>,
    /// Blocks per loss without it, over those with it.
    pub strength_without: Estimate,
    /// Its share of the time of scoring with all the features that are judged or in use.
    pub time_share: f64,
}

impl Worth {
    /// Whether the feature is shown to pay, or shown not to. `None` if neither is shown.
    pub fn pays(&self) -> Option<bool> {
        if self.strength_without.high.is_some_and(|high| high < 1.0) {
            return Some(true);
        }
        let rise = self.refit.as_ref()?.rise;
        if rise.low > PAYS {
            Some(true)
        } else if rise.high.is_some_and(|high| high < 5.0 * PAYS) {
            Some(false)
        } else {
            None
        }
    }

    fn importance(&self) -> f64 {
        match &self.refit {
            Some(refit) => refit.rise.value.unwrap_or(0.0),
            None => -self.strength_without.value.unwrap_or(1.0),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Refit {
    /// The feature's weight in the fit that has it, on the scale of the player's weights.
    pub weight: f64,
    /// By how many percent the fit's loss rises without it.
    pub rise: Estimate,
}

pub struct FeatureStudy<'a> {
    pub case: &'a Case,
    pub player: &'a Settings,
    pub judge: &'a JudgeSource,
    /// The features to judge. With none, it is all that can be judged.
    pub features: Vec<usize>,
    pub time: Duration,
    pub seed: u64,
}

/// The weights that are compared.
struct Variants {
    /// With the features that are in use.
    base: Weights,
    switched: Vec<Variant>,
}

/// The base with one feature switched off, or switched on if the base lacks it.
struct Variant {
    feature: usize,
    weights: Weights,
}

impl Variants {
    /// The other weights adapt to each switch.
    fn of_fit(fit: &Fit, limits: &Limits, features: &[usize]) -> Self {
        let mut switched = Vec::new();
        for &feature in features {
            let weights = if limits[feature] == Bounds::OPEN {
                fit.without(feature, limits).fit.weights
            } else {
                fit.with(feature, limits)
            };
            switched.push(Variant { feature, weights });
        }
        Self { base: fit.weights, switched }
    }

    /// The other weights stay as they are, so a feature can only be switched off.
    fn of_weights(own: &Weights, features: &[usize]) -> Self {
        let mut switched = Vec::new();
        for &feature in features {
            let mut weights = *own;
            weights[feature] = 0.0;
            switched.push(Variant { feature, weights });
        }
        Self { base: *own, switched }
    }

    fn base_lacks(&self, feature: usize) -> bool {
        self.base[feature] == 0.0
    }

    /// Compares each variant's loss with the base's, example by example.
    fn refits(&self, dataset: &Dataset, own: &Weights) -> Vec<Refit> {
        let losses_of = |weights: &Weights| -> Vec<f64> {
            let examples = dataset.examples.iter();
            examples.map(|example| example.cross_entropy(&example.choices(weights))).collect()
        };
        let base_losses = losses_of(&self.base);
        let mean_loss = base_losses.iter().sum::<f64>() / base_losses.len() as f64;
        let scale = if length(own) > 0.0 { length(own) / length(&self.base) } else { 1.0 };
        let refit = |&Variant { feature, ref weights }: &Variant| {
            let is_added = self.base_lacks(feature);
            let mut rises = Vec::new();
            for (loss, base_loss) in losses_of(weights).into_iter().zip(&base_losses) {
                let rise = 100.0 * (loss - base_loss) / mean_loss;
                rises.push(if is_added { -rise } else { rise });
            }
            let weight = if is_added { weights[feature] } else { self.base[feature] };
            Refit { weight: weight * scale, rise: plain_mean(&rises) }
        };
        self.switched.par_iter().map(refit).collect()
    }
}

impl FeatureStudy<'_> {
    /// The most important feature first.
    pub fn measure(&self, monitor: &dyn Monitor) -> Result<Vec<Worth>> {
        let started = Instant::now();
        let for_share = |share| Until::after(Some(self.time.mul_f64(share)), monitor);
        let own = *self.player.weights.weights(self.case.size, Some(&self.case.set));
        let limits = limits_of(&own);
        let sampler = Sampler::new(self.judge, self.case).ok();
        let fitted = sampler
            .and_then(|sampler| fit::learn(&sampler, &limits, self.seed, &for_share(FIT_SHARE)));
        let mut features = self.features.clone();
        if features.is_empty() {
            let can_be_judged = |&feature: &usize| fitted.is_some() || own[feature] != 0.0;
            features = (0..FEATURE_COUNT).filter(can_be_judged).collect();
        }
        let variants;
        let mut refits = Vec::new();
        if let Some((dataset, fit)) = &fitted {
            variants = Variants::of_fit(fit, &limits, &features);
            refits = variants.refits(dataset, &own);
        } else {
            variants = Variants::of_weights(&own, &features);
        }
        let time_shares = time_shares(self.case, &own, &features, &for_share(TIMING_SHARE));
        let time_left = self.time.saturating_sub(started.elapsed());
        let trial = Trial { time: Some(time_left), seed: self.seed, monitor };
        let strengths = self.strengths_without(&variants, trial)?;
        let mut worths = Vec::new();
        for (index, feature) in features.into_iter().enumerate() {
            worths.push(Worth {
                feature,
                weight: own[feature],
                refit: refits.get(index).copied(),
                strength_without: strengths[index],
                time_share: time_shares[index],
            });
        }
        worths.sort_by(|a, b| b.importance().total_cmp(&a.importance()));
        Ok(worths)
    }

    /// For each variant, the blocks per loss without its feature over those with it.
    fn strengths_without(&self, variants: &Variants, trial: Trial) -> Result<Vec<Estimate>> {
        let mut entrants = vec![self.entrant(&variants.base)];
        for variant in &variants.switched {
            entrants.push(self.entrant(&variant.weights));
        }
        let answer =
            Inquiry::new(std::slice::from_ref(self.case), &entrants, self.judge).run(trial)?;
        let mut strengths = Vec::new();
        for (entrant, variant) in (1..).zip(&variants.switched) {
            let comparison = if variants.base_lacks(variant.feature) {
                answer.overall(0, entrant)
            } else {
                answer.overall(entrant, 0)
            };
            strengths.push(comparison.ratio);
        }
        Ok(strengths)
    }

    fn entrant(&self, weights: &Weights) -> Entrant<'static> {
        let weights = self.player.weights.with_only(*weights);
        Entrant::ours(Settings { weights, ..self.player.clone() })
    }
}

/// The features in use are free, and the others are held at 0. With none in use, all are free.
fn limits_of(own: &Weights) -> Limits {
    let is_blank = *own == [0.0; FEATURE_COUNT];
    own.map(|weight| if weight != 0.0 || is_blank { Bounds::OPEN } else { Bounds::only(0.0) })
}
