//! `positions`.

use super::shared::run_flags::RunFlags;
use super::shared::values::{self, Cases};
use super::shared::{finish, next_step, train_command, Notes, Terminal};
use crate::game::Turn;
use crate::lab::common::monitor::{Monitor, Silent, Until};
use crate::lab::common::random::random_stream;
use crate::lab::measure::arena::Position;
use crate::lab::measure::grade::Sampler;
use crate::lab::measure::judge::Judge;
use crate::lab::measure::judge::JudgeSource;
use anyhow::{anyhow, Result};
use clap::Args;
use rayon::prelude::*;
use serde_json::json;
use std::process::ExitCode;
use std::time::Duration;

/// How many positions are taken from each of the estimator's replicas.
const PER_REPLICA: u64 = 1500;

/// Print positions with the risk after each move, to fit your own evaluation to
#[derive(Args)]
#[command(after_help = "\
Each line is JSON: `input` is a turn as a bot gets it, and `moves` has every legal answer with the \
`risk` that it leaves, the best first. A move that overflows has a risk of 1. The default case is \
6x6x6-extended.

Examples:
  blockout positions 6x6x6-extended --count 3000 | python3 bots/fit.py")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// How many positions
    #[arg(long, value_name = "N", default_value_t = 3000)]
    count: u64,
    /// Stop after about this long, such as 90s or 5m
    #[arg(long, hide_short_help = true, value_parser = values::duration)]
    time: Option<Duration>,
    #[command(flatten)]
    run: RunFlags,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let case = self.cases.one_or("6x6x6-extended")?;
        let judge = JudgeSource::load(None, &Notes)?;
        let sampler = Sampler::new(&judge, &case).map_err(|error| {
            anyhow!("{error}{}", next_step("To train one", train_command(&case)).trim_end())
        })?;
        self.run.threads.set_up()?;
        let terminal = Terminal::progress_only()?;
        let until = Until::after(self.time, &Silent);
        for first in (0..self.count).step_by(PER_REPLICA as usize) {
            if until.should_stop() {
                break;
            }
            terminal.progress(first as f64 / self.count as f64, "grading moves".into());
            let count = PER_REPLICA.min(self.count - first) as usize;
            let random = &mut random_stream(self.run.seed, first);
            let positions = sampler.positions(None, count, random, &Silent);
            let lines = positions
                .par_iter()
                .map_init(|| sampler.judge(), |judge, position| line(&sampler, judge, position));
            finish(&lines.collect::<String>())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn line(sampler: &Sampler, judge: &mut Judge, position: &Position) -> String {
    let Position { pit, block } = position;
    let mut moves = Vec::new();
    for grade in sampler.grade_all(judge, position) {
        let risk = grade.risk.map(five_digits);
        moves.push(json!({"answer": grade.placement.mv.to_string(), "risk": risk}));
    }
    for placement in &sampler.simulator.blocks[*block].placements {
        if !pit.fits(placement) {
            moves.push(json!({"answer": placement.mv.to_string(), "risk": 1.0}));
        }
    }
    let input = Turn { pit, block: &sampler.case().blocks[*block] }.to_string();
    format!("{}\n", json!({"input": input, "moves": moves}))
}

fn five_digits(value: f64) -> f64 {
    format!("{value:.4e}").parse().unwrap_or(value)
}
