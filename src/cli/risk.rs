use super::players::Players;
use super::risk_report::Report;
use super::terminal::{finish, note, Terminal};
use super::values::{self, Threads, CASE_HELP};
use crate::arena::referee::TURNS_TO_WIN;
use crate::arena::{file_suffix, Case};
use crate::files;
use crate::monitor::Monitor;
use crate::risk::{Danger, Findings, Splitting, Survey, Unfit, DEFAULT_WALKERS, MAX_REPLICAS};
use crate::text::counted;
use anyhow::Result;
use clap::{value_parser, Args};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(110);

/// Estimate the chance to lose, even where losses are far too rare to count
///
/// It plays many games, the walkers, side by side. After each turn it sorts them into bins by the
/// danger of their pits, and copies those in the rare bins. One such run, a replica, is one estimate.
#[derive(Args)]
#[command(after_help = "\
With no case, it measures the 8 official kinds (their pits and sets) and the chance that a whole
submission fails. The built-in bot plays at --depth 0 unless told otherwise. A --bot gets the turns of
many games in one process and in any order, so its answer must depend on the turn alone.

Examples:
  blockout risk
  blockout risk 6x6x6-extended --eval heuristic --time 20s --save lost
  blockout risk 5x5x6-extended --against \"--eval heuristic\"")]
pub struct Arguments {
    #[arg(value_name = "CASE", help = CASE_HELP)]
    cases: Vec<String>,
    /// Blocks that win a game
    #[arg(long, value_name = "N", default_value_t = TURNS_TO_WIN, value_parser = value_parser!(u64).range(1..))]
    turns: u64,
    /// A budget of time for the whole run [default: 110s, unless --replicas is given]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// Independent estimates for each case and player; with a fixed depth, this repeats exactly
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_REPLICAS))]
    replicas: Option<u64>,
    /// Walkers for each bin of danger: more make a replica slower and surer
    #[arg(long, value_name = "N", default_value_t = DEFAULT_WALKERS, value_parser = value_parser!(u32).range(2..=1000))]
    walkers: u32,
    /// The measures of danger that sort walkers into bins
    #[arg(long, ignore_case = true, default_value = "shape")]
    danger: Danger,
    /// Decides the blocks
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: i64,
    #[command(flatten)]
    threads: Threads,
    /// Write up to 10 lost games of each case into DIR, picked in proportion to their chance
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: Players,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let survey = Survey {
            cases: values::kinds(&self.cases)?,
            entrants: self.players.entrants()?,
            guides: self.players.guides()?,
            splitting: Splitting::for_game(self.turns, self.walkers, self.danger),
            replicas: self.replicas,
            time: self.time.or(self.replicas.is_none().then_some(DEFAULT_TIME)),
            seed: self.seed as u64,
            keeps_games: self.save.is_some(),
        };
        if let Some(folder) = &self.save {
            files::check_folder(folder)?;
        }
        let terminal = self.threads.start()?;
        self.players.warn_of_crowding()?;
        let findings = survey.run(&terminal).map_err(point_to_arena)?;
        let interrupted = terminal.close();
        if interrupted {
            note("Interrupted: these are the results so far.");
        }
        let report = Report { survey: &survey, findings: &findings };
        finish(&if self.json {
            format!("{:#}\n", report.json(interrupted))
        } else {
            report.text()
        })?;
        // Only now, so that a failure to save does not discard the estimate.
        if let Some(folder) = &self.save {
            save(folder, &survey.cases, &findings, &Terminal::progress_only()?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn point_to_arena(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<Unfit>() {
        Some(unfit) => anyhow::anyhow!(
            "{unfit}. The estimator mixes the turns of many games, so it can give no figure for this bot. \
             Count its losses instead: `blockout arena` with the same cases and --bot, and --games 1000"
        ),
        None => error,
    }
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
            for (number, (_, record)) in (1..).zip(&findings.losses.games) {
                let name = format!("{place}-{case}-lost{number}{}.json", file_suffix(entrant));
                record.save(&folder.join(name), monitor)?;
                saved += 1;
            }
        }
    }
    monitor.note(match saved {
        0 => "No walker lost, so no replay was saved.".into(),
        _ => format!("Saved {} in {}.", counted(saved, "lost game"), folder.display()),
    });
    Ok(())
}
