//! `risk`.

mod json;

use super::shared::answer::AnswerReport;
use super::shared::players::Players;
use super::shared::run_flags::MeasureFlags;
use super::shared::values::{self, Cases};
use super::shared::{finish, finish_json, next_step, note, Notes, Typed};
use crate::lab::common::files;
use crate::lab::common::monitor::Trial;
use crate::lab::common::stats::Method;
use crate::lab::common::text::counted;
use crate::lab::measure::arena::file_suffix;
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::compare::{Answer, Inquiry, SplittingOptions};
use crate::lab::measure::grade::NoNetwork;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::measure::risk::{Danger, Unfit, MAX_REPLICAS};
use anyhow::{anyhow, ensure, Error, Result};
use clap::{value_parser, Args};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

const DEFAULT_TIME: Duration = Duration::from_secs(110);

/// How safe is a bot, and is it better than another? It picks the method that suits the bot
#[derive(Args)]
#[command(after_help = "\
With no case, it gives the chance that a submission passes. Our bot does not look ahead unless told \
to.

Examples:
  blockout risk --bot \"python3 bot.py\"
  blockout risk 8 --bot \"python3 new.py\" --against \"python3 old.py\" --time 30s
  blockout risk 6x6x6-extended --eval heuristic --time 20s --save lost")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// How long to run, such as 90s or 5m [default: 110s]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// Write up to 10 typical lost games of each case into DIR
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Measure every case this way [default: a short pilot run chooses]
    #[arg(long, ignore_case = true, hide_short_help = true)]
    method: Option<Method>,
    /// Blocks that win a game
    #[arg(
        long,
        value_name = "N",
        default_value_t = TURNS_TO_WIN,
        hide_short_help = true,
        value_parser = game_length
    )]
    turns: u64,
    /// Split, and average N independent estimates for each case and player. With no --time, this
    /// repeats exactly
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        value_parser = value_parser!(u64).range(1..=MAX_REPLICAS)
    )]
    replicas: Option<u64>,
    /// Split, and follow N games at each level of danger. More is slower, and misses fewer ways to
    /// lose [default: 16, or 8 in a short run]
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        value_parser = value_parser!(u32).range(2..=1000)
    )]
    walkers: Option<u32>,
    /// Split, by this measure of danger. Try another for a second opinion [default: shape]
    #[arg(long, ignore_case = true, hide_short_help = true)]
    danger: Option<Danger>,
    #[command(flatten)]
    measure: MeasureFlags,
    #[command(flatten)]
    players: Players,
}

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        let cases = self.cases.kinds()?;
        let entrants = self.players.entrants()?;
        let judge = JudgeSource::load(None, &Notes)?;
        let inquiry = Inquiry {
            method: self.method()?,
            turns: self.turns,
            splitting: SplittingOptions {
                walkers: self.walkers,
                danger: self.danger.unwrap_or(Danger::Shape),
                replicas: self.replicas,
            },
            keeps_games: self.save.is_some(),
            ..Inquiry::new(&cases, &entrants, &judge)
        };
        if let Some(folder) = &self.save {
            files::check_folder(folder)?;
        }
        let terminal = self.measure.run.threads.start()?;
        self.players.check(&entrants, &cases)?;
        let start = Instant::now();
        let seed = self.measure.run.seed;
        let time =
            if self.replicas.is_some() { self.time } else { self.time.or(Some(DEFAULT_TIME)) };
        let answer = inquiry
            .run(Trial { time, seed, monitor: &terminal })
            .map_err(|error| offer_another_method(error, &typed))?;
        let interrupted = terminal.close();
        if self.measure.json {
            finish_json(json::report(&inquiry, &answer, seed, interrupted))?;
        } else {
            let report = AnswerReport { answer: &answer, entrants: &entrants, turns: self.turns };
            finish(&report.text(typed, start.elapsed()))?;
        }
        // Only now, so that a failure to save does not discard the answer.
        if let Some(folder) = &self.save {
            save(folder, &answer, entrants.len())?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn method(&self) -> Result<Option<Method>> {
        if self.replicas.is_none() && self.walkers.is_none() && self.danger.is_none() {
            return Ok(self.method);
        }
        ensure!(
            self.method.is_none_or(|method| method == Method::Splitting),
            "--replicas, --walkers and --danger are for --method splitting"
        );
        Ok(Some(Method::Splitting))
    }
}

/// Adds the way out, if the method that was asked for does not suit the bot or the case.
pub(super) fn offer_another_method(error: Error, typed: &Typed) -> Error {
    if !error.is::<Unfit>() && !error.is::<NoNetwork>() {
        return error;
    }
    let free =
        typed.clone().for_command("risk").without(&["method", "replicas", "walkers", "danger"]);
    anyhow!("{error}{}", next_step("To measure it by a method that suits it", free).trim_end())
}

fn save(folder: &Path, answer: &Answer, entrants: usize) -> Result<()> {
    let mut saved = 0;
    for (place, case) in (1..).zip(&answer.cases) {
        for entrant in 0..entrants {
            for (number, game) in (1..).zip(case.lost_games(entrant)) {
                let name =
                    format!("{place}-{}-lost{number}{}.json", case.case(), file_suffix(entrant));
                game.save(&folder.join(name), &Notes)?;
                saved += 1;
            }
        }
    }
    note(match saved {
        0 => "No game was lost, so no replay was saved.".into(),
        _ => format!("Saved {} in {}.", counted(saved, "lost game"), folder.display()),
    });
    Ok(())
}

fn game_length(text: &str) -> Result<u64, &'static str> {
    match text.trim().parse() {
        Ok(turns @ 1..) => Ok(turns),
        _ => Err("a chance to lose needs a game of 1 block or more"),
    }
}
