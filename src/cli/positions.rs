use super::terminal::{finish, Terminal};
use super::tune::upload;
use crate::arena::Case;
use crate::game::Turn;
use crate::learn::teacher::Teacher;
use crate::monitor::{Monitor, Silent};
use crate::random::random_stream;
use anyhow::{ensure, Result};
use clap::Args;
use serde_json::{json, Value};
use std::process::ExitCode;

/// How many positions are taken from each of the estimator's replicas.
const PER_REPLICA: u64 = 1500;

/// Print positions with the judge's risk after each move, to fit your own evaluation to
#[derive(Args)]
#[command(after_help = "\
Each line is JSON: `input` is a turn as a bot gets it, and `moves` has every legal answer with the
`risk` that it leaves, the best first. A move that overflows has a risk of 1.

Examples:
  blockout positions 6x6x6-extended --count 3000 | python3 bots/fit.py")]
pub struct Arguments {
    /// One case, named as for `arena`
    #[arg(default_value = "6x6x6-extended")]
    case: Case,
    /// How many positions
    #[arg(long, value_name = "N", default_value_t = 3000)]
    count: u64,
    /// Decides the positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let settings = upload()?;
        let teacher = Teacher::new(&settings, &self.case);
        let mut judge = teacher.judge();
        ensure!(judge.has_network(), "no network covers {}; `blockout train` makes one", self.case);
        let terminal = Terminal::progress_only()?;
        for first in (0..self.count).step_by(PER_REPLICA as usize) {
            terminal.progress(first as f64 / self.count as f64, "grading moves".into());
            let count = PER_REPLICA.min(self.count - first) as usize;
            for position in
                teacher.positions(None, count, &mut random_stream(self.seed, first), &Silent)
            {
                let (pit, block) = &position;
                let grades = teacher.grade_all(&mut judge, &position);
                let overflowing =
                    teacher.simulator.blocks[*block].placements.iter().filter(|it| !pit.fits(it));
                let risks = grades
                    .iter()
                    .map(|it| (it.placement.mv, it.risk))
                    .chain(overflowing.map(|it| (it.mv, Some(1.0))));
                let moves: Value = risks.map(|(mv, risk)| json!({"answer": mv.to_string(), "risk": risk.map(five_digits)})).collect();
                let input = Turn { pit, block: &self.case.blocks[*block] }.to_string();
                finish(&format!("{}\n", json!({"input": input, "moves": moves})))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn five_digits(value: f64) -> f64 {
    format!("{value:.4e}").parse().unwrap_or(value)
}
