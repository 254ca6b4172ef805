//! What changes in the course of a run.

/// The part of a run in which the weights are fixed to their rounded values, one after another.
const FIXING_STARTS: f64 = 0.75;
const FIXING_ENDS: f64 = 0.99;

/// How many blocks a backup samples in the first round, and in the last.
struct SampledBlocks {
    first: f64,
    last: f64,
}

/// A risk spreads one block further with each backup, so a new model learns most from many rough
/// ones.
const NEW_BLOCKS: SampledBlocks = SampledBlocks { first: 5.0, last: 20.0 };
/// A trained model needs exact backups.
const TRAINED_BLOCKS: SampledBlocks = SampledBlocks { first: 16.0, last: 48.0 };

/// What a run begins with.
#[derive(Clone, Copy, PartialEq)]
pub enum FirstModel {
    Zero,
    Trained,
    /// A shipped model, or a trained one of a wide floor. What it has left to learn is faint, and
    /// large steps undo it.
    Mature,
}

impl FirstModel {
    /// How many samples the model has in effect seen.
    pub fn samples(self) -> usize {
        match self {
            Self::Zero => 0,
            Self::Trained => 500_000,
            Self::Mature => 6_000_000,
        }
    }

    fn rate(self) -> f64 {
        match self {
            Self::Zero => 1.0,
            Self::Trained => 0.5,
            Self::Mature => 0.25,
        }
    }
}

pub struct Schedule {
    /// The share of the optimiser's largest step.
    pub rate: f32,
    /// The curvature of a discount on top of the model's own.
    pub extra_curvature: f64,
    /// The share of the weights that are fixed.
    pub fixed: f64,
    /// How many blocks a backup samples.
    pub blocks: usize,
}

impl Schedule {
    /// The settings for when a share of the time is `spent`.
    pub fn at(spent: f64, start: FirstModel) -> Self {
        let from_zero = start == FirstModel::Zero;
        let left = 1.0 - spent;
        let SampledBlocks { first, last } = if from_zero { NEW_BLOCKS } else { TRAINED_BLOCKS };
        Self {
            rate: (left * start.rate()) as f32,
            blocks: (first * left + last * spent) as usize,
            // The first, poor play leaves high risks behind. A steep discount wears them off.
            extra_curvature: if from_zero { 0.016 * left.powi(6) } else { 0.0 },
            fixed: ((spent - FIXING_STARTS) / (FIXING_ENDS - FIXING_STARTS)).clamp(0.0, 1.0),
        }
    }
}
