//! What each of the heuristic's features is worth: what is lost without it, when the rest adapt.

use super::driver::Trial;
use super::fit::{self, Fit, Lessons, FREE};
use super::teacher::Teacher;
use super::verdict::Comparison;
use crate::arena::{Case, Simulator};
use crate::bot::evaluator::heuristic::{Heuristic, Weights, FEATURE_COUNT};
use crate::bot::settings::Settings;
use crate::monitor::{Monitor, Until};
use crate::stats::{plain_mean, Estimate};
use anyhow::Result;
use rayon::prelude::*;
use std::time::{Duration, Instant};

const TIMED_POSITIONS: usize = 200;
/// The shares of the budget that go into the fit and into timing.
const FIT_SHARE: f64 = 0.6;
const TIMING_SHARE: f64 = 0.05;

pub struct Worth {
    pub feature: usize,
    /// In the player's weights.
    pub weight: f64,
    /// `None` where no network teaches.
    pub refit: Option<Refit>,
    /// Blocks per loss without it, over those with it.
    pub strength_without: Estimate,
    /// The share of the scoring time that goes without it.
    pub time_share: f64,
}

pub struct Refit {
    /// In a fit of all features, on the scale of the player's weights.
    pub weight: f64,
    /// By how many percent the fit's loss rises without it.
    pub rise: Estimate,
}

pub struct Study<'a> {
    pub case: &'a Case,
    pub player: &'a Settings,
    pub teacher: &'a Settings,
    /// With none, all that can be judged.
    pub features: Vec<usize>,
    pub time: Duration,
    pub seed: u64,
}

impl Study<'_> {
    pub fn measure(&self, monitor: &dyn Monitor) -> Result<Vec<Worth>> {
        let Case { size, set, .. } = self.case;
        let start = Instant::now();
        let until = |share| Until { deadline: Some(Instant::now() + self.time.mul_f64(share)), outer: monitor };
        let own = *self.player.weights.weights(*size, Some(set));
        let teacher = self.teacher.network(*size, Some(set)).map(|_| Teacher::new(self.teacher, self.case));
        let fitted = teacher.and_then(|it| fit::learn(&it, &[FREE; FEATURE_COUNT], self.seed, &until(FIT_SHARE)));
        let mut features = self.features.clone();
        if features.is_empty() {
            features.extend((0..FEATURE_COUNT).filter(|&it| fitted.is_some() || own[it] != 0.0));
        }
        // With all features, and then without each.
        let mut variants = vec![fitted.as_ref().map_or(own, |(_, fit)| fit.weights)];
        for &feature in &features {
            let mut dropped = own;
            dropped[feature] = 0.0;
            let refit = |(_, fit): &(Lessons, Fit)| fit.without(feature, &[FREE; FEATURE_COUNT]).0.weights;
            variants.push(fitted.as_ref().map_or(dropped, refit));
        }
        let mut refits = fitted.map(|(lessons, _)| refits(&lessons, &variants, &features, &own).into_iter());
        let time_shares = time_shares(self.case, &own, &features, &until(TIMING_SHARE));
        let players: Vec<Settings> = variants
            .iter()
            .map(|weights| Settings { weights: self.player.weights.with_only(*weights), ..self.player.clone() })
            .collect();
        let trial = Trial { time: Some(self.time.saturating_sub(start.elapsed())), seed: self.seed, monitor };
        let findings = Comparison::new(vec![self.case.clone()], &players, self.teacher, trial)?.findings.remove(0);
        let mut worths = Vec::new();
        for (index, feature) in features.into_iter().enumerate() {
            worths.push(Worth {
                feature,
                weight: own[feature],
                refit: refits.as_mut().and_then(Iterator::next),
                strength_without: findings[index + 1].replicas.ratio(&findings[0].replicas),
                time_share: time_shares[index],
            });
        }
        Ok(worths)
    }
}

/// The variants' losses are compared lesson by lesson.
fn refits(lessons: &Lessons, variants: &[Weights], features: &[usize], own: &Weights) -> Vec<Refit> {
    let losses = |weights: &Weights| -> Vec<f64> {
        lessons.0.iter().map(|lesson| lesson.cross_entropy(&lesson.choices(weights))).collect()
    };
    let full = losses(&variants[0]);
    let mean = full.iter().sum::<f64>() / full.len() as f64;
    let length = |weights: &Weights| weights.iter().fold(0.0, |length: f64, &it| length.hypot(it));
    let scale = if length(own) > 0.0 { length(own) / length(&variants[0]) } else { 1.0 };
    let refit = |(variant, &feature): (&Weights, &usize)| {
        let rises: Vec<f64> = losses(variant).iter().zip(&full).map(|(own, full)| 100.0 * (own - full) / mean).collect();
        Refit { weight: variants[0][feature] * scale, rise: plain_mean(&rises) }
    };
    variants[1..].par_iter().zip(features).map(refit).collect()
}

/// Each feature is switched off, or on if it has no weight. The variants take turns, so that noise
/// hits them alike, and each one's fastest time counts.
fn time_shares(case: &Case, own: &Weights, features: &[usize], monitor: &dyn Monitor) -> Vec<f64> {
    let simulator = Simulator::new(case);
    let mut variants = vec![Heuristic::new(own); features.len() + 1];
    let positions = simulator.positions(&mut variants[0], TIMED_POSITIONS);
    for (variant, &feature) in variants[1..].iter_mut().zip(features) {
        variant.weights[feature] = i16::from(own[feature] == 0.0);
    }
    let mut fastest = vec![f64::INFINITY; variants.len()];
    while fastest[0].is_infinite() || !monitor.should_stop() {
        for (heuristic, fastest) in variants.iter_mut().zip(&mut fastest) {
            let start = Instant::now();
            for (pit, block) in &positions {
                std::hint::black_box(heuristic.score_all(pit, &simulator.blocks[*block]));
            }
            *fastest = fastest.min(start.elapsed().as_secs_f64());
        }
    }
    let share = |(&feature, &time): (&usize, &f64)| {
        let ratio = if own[feature] == 0.0 { fastest[0] / time } else { time / fastest[0] };
        (1.0 - ratio).max(0.0)
    };
    features.iter().zip(&fastest[1..]).map(share).collect()
}
