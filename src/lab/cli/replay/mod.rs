//! `replay`.

mod explanation;
mod parting;
mod playback;
mod recheck;
mod review;

use super::shared::players::{BotFlags, Eval, OwnBot, Timeouts, GREEDY};
use super::shared::values::Threads;
use super::shared::{finish, finish_json, note, Notes, Terminal};
use crate::bot::settings::Settings;
use crate::lab::common::files::{self, is_same_file, upload, Output};
use crate::lab::common::monitor::Silent;
use crate::lab::common::text::{counted, printable};
use crate::lab::measure::arena::in_arena_order;
use crate::lab::study::explain::explain;
use crate::lab::study::page::Page;
use crate::lab::study::parting::Parting;
use crate::lab::study::picture::{Canvas, LEGEND};
use crate::lab::study::replay::{Disagreement, Replay};
use crate::lab::study::review::{Reviewer, TurnReview};
use anyhow::{ensure, Context, Result};
use clap::Args;
use playback::{Exit, Show};
use review::{Digest, Report};
use serde_json::json;
use std::collections::HashSet;
use std::io::{stdout, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Watch recorded games, and find their mistakes
#[derive(Args)]
#[command(mut_arg("bot", |it| it.requires("review").conflicts_with_all(["verify", "html", "turn"])), after_help = "\
Two games on the same blocks open side by side, at the turn where they part.

Examples:
  blockout replay replays/10x1x20-tetris.json
  blockout replay replays/4x4x6-extended-loss.json --review
  blockout replay replays/4x4x6-extended-loss.json --html game.html
  blockout replay replays/3x3x8-flat.json --turn 57 --explain
  blockout replay replays/3x3x8-flat.json --turn 57 --input | blockout play")]
pub struct Arguments {
    /// Our replays, CodinGame's, or text from its console; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Split each turn into luck and error, and say why the game was lost; sums up several files
    #[arg(long, group = "mode")]
    review: bool,
    /// Print the review, the explanation, or where two games part, as JSON
    #[arg(long, hide_short_help = true, conflicts_with_all = ["verify", "html", "input"])]
    json: bool,
    /// Play the game through the rules, and exit with 1 if a turn disagrees
    #[arg(long, hide_short_help = true, group = "mode")]
    verify: bool,
    /// Write one page that shows the games in 3D, with their reviews; `-` is stdout
    #[arg(long, value_name = "OUT", group = "mode")]
    html: Option<PathBuf>,
    /// Print this turn only; the first is 1
    #[arg(long, value_name = "N", group = "mode")]
    turn: Option<usize>,
    /// Print the turn's exact input
    #[arg(long, requires = "turn", conflicts_with_all = ["verify", "html", "review"])]
    input: bool,
    /// With --input: print turns 1 to N, for bots that remember
    #[arg(long, hide_short_help = true, requires = "input", conflicts_with_all = ["verify", "html", "review", "explain"])]
    history: bool,
    /// Rank the turn's moves as our bot sees them
    #[arg(long, requires = "turn", conflicts_with_all = ["verify", "html", "review", "input"])]
    explain: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(
        flatten,
        next_help_heading = "With --review, ask a new version where the recorded bot erred"
    )]
    own: OwnBot,
    #[command(flatten)]
    timeouts: Timeouts,
    #[command(
        flatten,
        next_help_heading = "Our bot, for --explain; given weights or a network also judge"
    )]
    judge: BotFlags,
}

impl Arguments {
    pub fn run(mut self) -> Result<ExitCode> {
        self.check_flags()?;
        self.threads.set_up()?;
        in_arena_order(&mut self.files);
        if self.verify {
            return self.verify_all();
        }
        let settings = &self.judge()?;
        if let Some(turn) = self.turn {
            self.print_turn(&Replay::open(&self.files[0])?, turn, settings)
                .with_context(|| files::name(&self.files[0]))?;
        } else if self.review {
            self.review_all(settings)?;
        } else if let Some(path) = &self.html {
            self.write_page(path, settings)?;
        } else {
            self.watch_all(settings)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The folder's weights are what may be under test, so they judge only if they are named.
    fn judge(&self) -> Result<Settings> {
        let BotFlags { weights, network, eval, .. } = &self.judge;
        if weights.is_some() {
            return self.judge.settings(GREEDY);
        }
        let judge = upload::judge(network.as_deref(), &Notes)?;
        Ok(if *eval == Some(Eval::Heuristic) {
            Settings { network: Default::default(), ..judge }
        } else {
            judge
        })
    }

    fn check_flags(&self) -> Result<()> {
        self.own.parameters()?;
        ensure!(
            self.files.len() == 1 || self.turn.is_none(),
            "--turn takes one file, not {}",
            self.files.len()
        );
        let has_judge = self.judge != BotFlags::default();
        ensure!(
            !(has_judge && (self.verify || self.input)),
            "no bot takes part in --verify or --input; drop its flags"
        );
        let has_limit = self.judge.depth.is_some() || self.judge.time_ms.is_some();
        ensure!(self.explain || !has_limit, "--depth and --time-ms are for --explain alone");
        let has_report = self.review || self.explain || self.files.len() == 2;
        ensure!(
            has_report || !self.json,
            "--json needs --review, --explain, or two games on the same blocks"
        );
        Ok(())
    }

    /// Opens and reviews one file after the other. A game that is in several counts once.
    fn games<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = Result<Report>> + 'a {
        let mut seen = HashSet::new();
        let open = move |file: &PathBuf| {
            let replay = Replay::open(file)?;
            if !seen.insert(replay.fingerprint()) {
                note(format!("{} repeats an earlier game, and is left out.", files::name(file)));
                return Ok(None);
            }
            let review = Reviewer::new(&replay, settings).game(&Terminal::progress_only()?);
            Ok(Some(Report { file: files::name(file), replay, review }))
        };
        self.files.iter().map(open).filter_map(Result::transpose)
    }

    /// The games that are opened at once, with their parting if they are two on the same blocks.
    fn pair(
        &self,
        games: &mut impl Iterator<Item = Result<Report>>,
        settings: &Settings,
    ) -> Result<(Vec<Report>, Option<Parting>)> {
        let opened =
            games.take(if self.files.len() == 2 { 2 } else { 0 }).collect::<Result<Vec<_>>>()?;
        let parting = match &opened[..] {
            [first, second] => Parting::of([&first.replay, &second.replay], settings),
            _ => None,
        };
        Ok((opened, parting))
    }

    fn verify_all(&self) -> Result<ExitCode> {
        let mut code = ExitCode::SUCCESS;
        for file in &self.files {
            let label = if self.files.len() > 1 {
                format!("{}: ", files::name(file))
            } else {
                String::new()
            };
            match verify(file) {
                Ok(summary) => _ = finish(&printable(&format!("{label}{summary}\n")))?,
                Err(error) if error.is::<Disagreement>() => {
                    note(format!("{error:#}"));
                    code = ExitCode::FAILURE;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(code)
    }

    fn review_all(&self, settings: &Settings) -> Result<ExitCode> {
        if let Some(entrant) = self.own.entrant(&self.timeouts)? {
            self.own.check(&self.timeouts, &crate::lab::measure::arena::Case::official_kinds())?;
            let mut rechecks = Vec::new();
            for report in self.games(settings) {
                rechecks.extend(recheck::ask(&report?, &entrant, settings, &Silent)?);
            }
            return if self.json {
                finish_json(json!({"faults": rechecks}))
            } else {
                finish(&recheck::text(&rechecks))
            };
        }
        let mut digest = Digest::default();
        for report in self.games(settings) {
            let report = report?;
            if self.files.len() == 1 {
                return if self.json { finish_json(report.json()) } else { finish(&report.text()) };
            }
            digest.add(&report);
        }
        if self.json {
            finish_json(digest.json())
        } else {
            finish(&digest.text())
        }
    }

    fn write_page(&self, path: &Path, settings: &Settings) -> Result<()> {
        let is_input =
            self.files.iter().any(|file| file != Path::new("-") && is_same_file(file, path));
        let fresh = is_input.then(|| files::companion(path, "html"));
        let mut output = Output::open(fresh.as_deref().unwrap_or(path))?;
        let mut games = self.games(settings);
        let (opened, parting) = self.pair(&mut games, settings)?;
        let mut page = Page::new(parting.as_ref());
        for report in opened.into_iter().map(Ok).chain(games) {
            let Report { replay, review, .. } = report?;
            page.add(&replay, &review);
        }
        output.write(page.html(), &Notes)?;
        if output.is_file() {
            let reason = if is_input { ", as the name given is a replay's own" } else { "" };
            note(format!("Wrote {}{reason}.", output.path.display()));
        }
        Ok(())
    }

    fn watch_all(&self, settings: &Settings) -> Result<ExitCode> {
        let mut games = self.games(settings);
        let (opened, parting) = self.pair(&mut games, settings)?;
        if self.json {
            return finish(&format!(
                "{:#}\n",
                json!(parting.context(
                    "these two games do not part: they have other blocks, or the same moves"
                )?)
            ));
        }
        let player = &self.judge.settings(GREEDY)?;
        if let Some(parting) = &parting {
            if !stdout().is_terminal() {
                return finish(&parting::text(&opened, parting));
            }
            Show { games: &opened, parting: Some(parting), settings: player }
                .play(&Terminal::start()?)?;
            return Ok(ExitCode::SUCCESS);
        }
        // Once the screen is taken, a signal must not end the program before it is given back.
        let user = stdout().is_terminal().then(Terminal::start).transpose()?;
        for report in opened.into_iter().map(Ok).chain(games) {
            let report = report?;
            if let Some(user) = &user {
                let show =
                    Show { games: std::slice::from_ref(&report), parting: None, settings: player };
                if show.play(user)? == Exit::All {
                    break;
                }
                continue;
            }
            let Report { replay, review, .. } = report;
            finish(&format!("{}\n{LEGEND}\n", Canvas::PLAIN.clip(&replay.title())))?;
            print_all(
                review
                    .turns
                    .iter()
                    .enumerate()
                    .map(|(index, turn)| format!("\n{}", picture(&replay, index, turn))),
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn print_turn(&self, replay: &Replay, turn: usize, settings: &Settings) -> Result<()> {
        let index = replay.index_of(turn)?;
        let no_block = || format!("the file lacks the block of turn {turn}, as it got no answer");
        if self.input {
            replay.turn(index).with_context(no_block)?;
            let first = if self.history { 0 } else { index };
            return print_all(
                (first..=index).filter_map(|index| replay.turn(index)).map(|turn| turn.to_string()),
            );
        }
        let review = Reviewer::new(replay, settings).turn(index);
        let mut text = format!("{}{LEGEND}\n", picture(replay, index, &review));
        if self.explain {
            let played = replay.steps[index].placement.map(|placement| placement.mv);
            let explanation =
                explain(replay, index, &self.judge.settings(GREEDY)?).with_context(no_block)?;
            if self.json {
                text = format!("{:#}\n", explanation::json(&explanation, played));
            } else {
                text += &format!("\n{}", explanation::text(&explanation, played));
            }
        }
        print_all([text].into_iter())
    }
}

fn verify(file: &Path) -> Result<String> {
    let replay = Replay::open(file)?;
    if let Some(disagreement) = replay.disagreement {
        return Err(disagreement).context(files::name(file));
    }
    let inferred = replay
        .steps
        .iter()
        .filter(|step| step.answer.is_none() && step.placement.is_some())
        .count();
    if inferred > 0 {
        note(format!(
            "{}: for {} the text has no answer, so only the pits are checked.",
            files::name(file),
            counted(inferred as u64, "turn")
        ));
    }
    Ok(replay.summary())
}

fn picture(replay: &Replay, index: usize, review: &TurnReview) -> String {
    Canvas::PLAIN.turn(replay, index, review).join("\n") + "\n"
}

fn print_all(mut texts: impl Iterator<Item = String>) -> Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    texts.try_for_each(|text| out.write_all(text.as_bytes()))?;
    Ok(out.flush()?)
}
