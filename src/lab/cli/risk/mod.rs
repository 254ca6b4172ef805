//! `risk`.

mod report;

use super::shared::players::Players;
use super::shared::run_flags::MeasureFlags;
use super::shared::values::{self, Cases};
use super::shared::{finish, finish_json, next_step, Notes, Typed};
use crate::lab::common::files::{self};
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::common::text::counted;
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{file_suffix, Case};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::measure::risk::{
    Danger, Findings, Splitting, Survey, Unfit, DEFAULT_WALKERS, MAX_REPLICAS,
};
use anyhow::{anyhow, Error, Result};
use clap::{value_parser, Args};
use report::RiskReport;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

const DEFAULT_TIME: Duration = Duration::from_secs(110);

/// Estimate the chance to lose, even where losses are far too rare to count
#[derive(Args)]
#[command(after_help = "\
With no case, it estimates the chance that a whole submission fails. Our bot does not look ahead unless \
told to. A --bot gets the turns of many games in any order, so its answer must depend on the turn alone.

Examples:
  blockout risk
  blockout risk 6x6x6-extended --eval heuristic --time 20s --save lost
  blockout risk 5x5x6-extended --against \"--eval heuristic\"")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// How long to run, such as 90s or 5m [default: 110s]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// Write up to 10 typical lost games of each case into DIR
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Blocks that win a game
    #[arg(long, value_name = "N", default_value_t = TURNS_TO_WIN, hide_short_help = true, value_parser = value_parser!(u64).range(1..))]
    turns: u64,
    /// Average N independent estimates for each case and player. With no --time, this repeats exactly
    #[arg(long, value_name = "N", hide_short_help = true, value_parser = value_parser!(u64).range(1..=MAX_REPLICAS))]
    replicas: Option<u64>,
    /// Games that each estimate follows at each level of danger. More is slower, and misses fewer ways to lose
    #[arg(long, value_name = "N", default_value_t = DEFAULT_WALKERS, hide_short_help = true, value_parser = value_parser!(u32).range(2..=1000))]
    walkers: u32,
    /// What makes a pit look dangerous. Try another for a second opinion
    #[arg(long, ignore_case = true, default_value = "shape", hide_short_help = true)]
    danger: Danger,
    #[command(flatten)]
    measure: MeasureFlags,
    #[command(flatten)]
    players: Players,
}

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        let survey = Survey {
            cases: &self.cases.kinds()?,
            entrants: &self.players.entrants()?,
            judge: &JudgeSource::load(None, &Notes)?.player,
            splitting: Splitting::for_game(self.turns, self.walkers, self.danger),
            replicas: self.replicas,
            keeps_games: self.save.is_some(),
        };
        self.save.as_deref().map(files::check_folder).transpose()?;
        let terminal = self.measure.run.threads.start()?;
        self.players.check(survey.cases)?;
        let (start, seed) = (Instant::now(), self.measure.run.seed);
        let time = self.time.or(self.replicas.is_none().then_some(DEFAULT_TIME));
        let findings = survey
            .run(Trial { time, seed, monitor: &terminal })
            .map_err(|it| point_to_arena(it, &typed))?;
        let interrupted = terminal.close();
        let report = RiskReport { survey: &survey, findings: &findings };
        match self.measure.json {
            true => finish_json(report.json(seed, interrupted))?,
            false => finish(&report.text(typed, start.elapsed()))?,
        };
        // Only now, so that a failure to save does not discard the estimate.
        self.save.map(|folder| save(&folder, survey.cases, &findings, &Notes)).transpose()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn point_to_arena(error: Error, typed: &Typed) -> Error {
    if !error.is::<Unfit>() {
        return error;
    }
    let count = typed
        .clone()
        .for_command("arena")
        .without(&["replicas", "walkers", "danger", "time"])
        .with("games", 1000);
    let step = next_step(
        "The estimator mixes the turns of many games. To count this bot's losses instead",
        count,
    );
    anyhow!("{error}{}", step.trim_end())
}

fn save(
    folder: &Path,
    cases: &[Case],
    findings: &[Vec<Findings>],
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut saved = 0;
    for (place, (case, findings)) in (1..).zip(cases.iter().zip(findings)) {
        for (entrant, findings) in findings.iter().enumerate() {
            for (number, game) in (1..).zip(&findings.losses.games) {
                let name = format!("{place}-{case}-lost{number}{}.json", file_suffix(entrant));
                game.record.save(&folder.join(name), monitor)?;
                saved += 1;
            }
        }
    }
    monitor.note(match saved {
        0 => "No game was lost, so no replay was saved.".into(),
        _ => format!("Saved {} in {}.", counted(saved, "lost game"), folder.display()),
    });
    Ok(())
}
