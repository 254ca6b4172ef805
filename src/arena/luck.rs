//! Takes the luck of the draw out of blocks per loss, so that far fewer games tell players apart:
//! a control variate.
//!
//! A block's luck is the risk that it leaves, less the mean of that over all the blocks that could
//! have come. It averages zero for any player, however wrong the network is. So whatever part of
//! the games' lengths it explains is noise, and can be subtracted.

use super::{Case, Simulator};
use crate::bot::evaluator::network::Network;
use crate::bot::settings::Settings;
use crate::game::Pit;
use crate::stats::LogNormal;
use anyhow::{Context, Result};
use nalgebra::{Matrix5, Vector2, Vector5};

/// In risk and in its logarithm. The first suits pits where losses are rare, and the second those
/// that fill up steadily; the fit finds the mix.
pub type Luck = Vector2<f64>;

pub struct LuckMeter {
    network: Network,
    simulator: Simulator,
}

impl LuckMeter {
    pub fn new(settings: &Settings, case: &Case) -> Result<Self> {
        let network = settings.network(case.size, Some(&case.set));
        let network = network.with_context(|| {
            format!("--cancel-luck needs the network, which does not cover {case}")
        })?;
        Ok(Self { network, simulator: Simulator::new(case) })
    }

    /// The luck of drawing one of the case's blocks into a pit.
    pub fn of_draw(&mut self, pit: &Pit, drawn: usize) -> Luck {
        luck_among(&self.simulator.best_costs(&mut self.network, pit), drawn)
    }
}

fn luck_among(risks: &[f64], drawn: usize) -> Luck {
    let lucks: Vec<Luck> = risks.iter().map(|&risk| Luck::new(risk, risk.ln())).collect();
    lucks[drawn] - lucks.iter().sum::<Luck>() / risks.len() as f64
}

/// Over the games, the sums of all products of: 1, the two lucks, whether it was lost, its blocks.
#[derive(Clone, Copy, Default)]
pub struct LuckSums(Matrix5<f64>);

impl LuckSums {
    pub fn add_game(&mut self, blocks: u64, lost: bool, luck: Luck) {
        let game = Vector5::new(1.0, luck.x, luck.y, u8::from(lost).into(), blocks as f64);
        self.0 += game * game.transpose();
    }

    pub fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }

    /// Fits `blocks = a x luck + b x lost`, so that the errors sum to zero and do not follow the
    /// luck. Then `b` is the blocks per loss. `None` if there was no luck to go by.
    pub fn blocks_per_loss(&self) -> Option<LogNormal> {
        let solver = self.0.fixed_view::<3, 3>(0, 1).try_inverse()?;
        let fit = solver * self.0.fixed_view::<3, 1>(0, 4);
        let error = Vector5::new(0.0, -fit.x, -fit.y, -fit.z, 1.0);
        let error_variance = error.dot(&(self.0 * error)).max(0.0) / (self.0.m11 - 3.0);
        let spread = solver * self.0.fixed_view::<3, 3>(0, 0) * solver.transpose();
        let log_variance = error_variance * spread.m33 / fit.z.powi(2);
        (fit.z > 0.0 && log_variance.is_finite())
            .then_some(LogNormal { value: fit.z, log_variance })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::random_stream;
    use rand::Rng;

    /// A stack moves by -1, 0 or 2 a turn, stays above 0, and loses at 20. Games are cut short at
    /// 70 turns. The luck is measured with a risk that is only roughly right.
    fn games(count: usize, seed: u64) -> (LuckSums, f64) {
        let (mut sums, random) = (LuckSums::default(), &mut random_stream(seed, 0));
        let (mut all_blocks, mut losses) = (0, 0);
        for _ in 0..count {
            let (mut stack, mut blocks, mut luck) = (0_i32, 0, Luck::zeros());
            while stack < 20 && blocks < 70 {
                let next = [-1, 0, 2].map(|step| (stack + step).max(0));
                let drawn = random.random_range(0..3);
                luck += luck_among(&next.map(|stack| f64::from(stack + 5) / 30.0), drawn);
                stack = next[drawn];
                blocks += u64::from(stack < 20);
            }
            sums.add_game(blocks, stack >= 20, luck);
            (all_blocks, losses) = (all_blocks + blocks, losses + u64::from(stack >= 20));
        }
        (sums, all_blocks as f64 / losses as f64)
    }

    #[test]
    fn the_estimate_is_as_far_from_the_truth_as_it_says_and_nearer_than_a_plain_count() {
        let (_, truth) = games(400_000, 0);
        let (mut held, mut error, mut plain_error) = (0, 0.0, 0.0);
        for seed in 1..=400 {
            let (sums, plain) = games(100, seed);
            let LogNormal { value, log_variance } = sums.blocks_per_loss().unwrap();
            let square = (value / truth).ln().powi(2);
            held += usize::from(square < 4.0 * log_variance);
            (error, plain_error) = (error + square, plain_error + (plain / truth).ln().powi(2));
        }
        assert!((364..=396).contains(&held), "{held}");
        assert!(error * 4.0 < plain_error, "{error} against {plain_error}");
    }
}
