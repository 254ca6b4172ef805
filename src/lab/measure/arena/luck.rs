//! Takes the luck of the draw out of blocks per loss, so that far fewer games tell players apart:
//! a control variate.
//!
//! A block's luck is the risk that it leaves, less the mean of that over all the blocks that could
//! have come. It averages zero for any player, however wrong the network is. So whatever part of
//! the games' lengths it explains is noise, and can be subtracted.

use super::{Case, Simulator};
use crate::bot::settings::Settings;
use crate::game::Pit;
use crate::lab::common::stats::Luck;
use crate::lab::measure::judge::Judge;
use anyhow::{ensure, Result};
use smallvec::SmallVec;

pub struct LuckMeter {
    judge: Judge,
}

impl LuckMeter {
    pub fn new(settings: &Settings, case: &Case) -> Result<Self> {
        let judge = Judge::new(settings, case.size, Some(&case.set), Simulator::new(case).blocks);
        ensure!(
            judge.has_network(),
            "luck is measured by the network, which does not cover {case}"
        );
        Ok(Self { judge })
    }

    /// Adds the luck of drawing one of the case's blocks into a pit.
    pub fn add_draw(&mut self, luck: &mut Luck, pit: &Pit, drawn: usize) {
        let outlook = self.judge.outlook(pit);
        let risks: SmallVec<[f64; 64]> = outlook.iter().map(|risk| risk.unwrap_or(1.0)).collect();
        let count = risks.len() as f64;
        let mean = risks.iter().sum::<f64>() / count;
        let mean_logarithm = risks.iter().map(|risk| risk.ln()).sum::<f64>() / count;
        luck.in_risk += (risks[drawn] - mean) as f32;
        luck.in_log_risk += (risks[drawn].ln() - mean_logarithm) as f32;
    }
}
