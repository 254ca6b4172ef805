use super::console::{finish, note, Console};
use super::players::{BotFlags, GREEDY};
use super::review_report::{Digest, Report};
use super::{explanation, terminal};
use crate::bot::settings::Settings;
use crate::files::{self, Output};
use crate::replay::explain::explain;
use crate::replay::picture::{Canvas, LEGEND};
use crate::replay::review::{Review, Reviewer, TurnReview};
use crate::replay::{page, Disagreement, Replay};
use crate::text::{counted, printable};
use anyhow::{ensure, Context, Result};
use clap::Args;
use std::io::{stdout, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Watch, review, verify or debug recorded games
#[derive(Args)]
#[command(after_help = "\
Examples:
  blockout replay replays/10x1x20-tetris.json
  blockout replay replays/4x4x6-extended-loss.json --review
  blockout replay replays/4x4x6-extended-loss.json --html game.html
  blockout replay replays/3x3x8-flat.json --turn 57 --explain
  blockout replay replays/3x3x8-flat.json --turn 57 --input --history | blockout")]
pub struct Arguments {
    /// Our replays, CodinGame's, or text from its console; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Split each turn into luck and error, and say why the game was lost; sums up several files
    #[arg(long, groups = ["mode", "report"], conflicts_with_all = ["depth", "time_ms"])]
    review: bool,
    /// Print the review or the explanation as JSON
    #[arg(long, requires = "report", conflicts_with_all = ["verify", "html"])]
    json: bool,
    /// Play the game through the rules, and exit with 1 if a turn disagrees
    #[arg(long, group = "mode")]
    verify: bool,
    /// Write a page that shows the game in 3D, with its review; `-` is stdout
    #[arg(long, value_name = "OUT", group = "mode")]
    html: Option<PathBuf>,
    /// Print this turn only; the first is 1
    #[arg(long, value_name = "N", group = "mode")]
    turn: Option<usize>,
    /// Print the turn's exact input
    #[arg(long, requires = "turn", conflicts_with_all = ["verify", "html", "review"])]
    input: bool,
    /// With --input: print turns 1 to N, for bots that remember
    #[arg(long, requires = "input", conflicts_with_all = ["verify", "html", "review", "explain"])]
    history: bool,
    /// Rank the turn's moves as our bot sees them
    #[arg(long, group = "report", requires = "turn", conflicts_with_all = ["verify", "html", "review", "input"])]
    explain: bool,
    #[command(flatten, next_help_heading = "The bot that judges")]
    bot: BotFlags,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        self.check_flags()?;
        if self.verify {
            return self.verify_all();
        }
        let settings = self.bot.settings(GREEDY)?;
        if self.review {
            self.review_all(&settings)?;
        } else if let Some(path) = &self.html {
            write_page(&self.files[0], path, &settings)?;
        } else if let Some(turn) = self.turn {
            let replay = Replay::open(&self.files[0])?;
            self.print_turn(&replay, turn, &settings)?;
        } else {
            self.watch_all(&settings)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn check_flags(&self) -> Result<()> {
        let takes_one = self.html.is_some() || self.turn.is_some();
        ensure!(
            self.files.len() == 1 || !takes_one,
            "--html and --turn take one file, not {}",
            self.files.len()
        );
        // Scripts may pass these, so they are not refused.
        if (self.verify || self.input) && self.bot != BotFlags::default() {
            note("warning: no bot takes part in --verify or --input, so its flags have no effect");
        } else if !self.explain && (self.bot.depth.is_some() || self.bot.time_ms.is_some()) {
            note("warning: --depth and --time-ms have an effect only with --explain");
        }
        Ok(())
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
        let mut digest = Digest::default();
        for file in &self.files {
            let (replay, review) = open_and_review(file, settings)?;
            let report = Report { file: files::name(file), replay, review };
            if self.files.len() == 1 {
                return finish(&if self.json {
                    format!("{:#}\n", report.json())
                } else {
                    report.text()
                });
            }
            digest.add(&report);
        }
        finish(&if self.json { format!("{:#}\n", digest.json()) } else { digest.text() })
    }

    fn watch_all(&self, settings: &Settings) -> Result<()> {
        // Once the screen is taken, a signal must not end the program before it is given back.
        let mut console = None;
        for file in &self.files {
            let (replay, review) = open_and_review(file, settings)?;
            if !stdout().is_terminal() {
                finish(&format!("{}\n{LEGEND}\n", Canvas::PLAIN.clip(&replay.title)))?;
                print_all(
                    review
                        .turns
                        .iter()
                        .enumerate()
                        .map(|(index, turn)| format!("\n{}", picture(&replay, index, turn))),
                )?;
                continue;
            }
            let listening = console.take().map_or_else(Console::start, Ok)?;
            if terminal::play(&replay, &review, console.insert(listening))? == terminal::Exit::All {
                break;
            }
        }
        Ok(())
    }

    fn print_turn(&self, replay: &Replay, turn: usize, settings: &Settings) -> Result<()> {
        let name = files::name(&self.files[0]);
        let turns = replay.steps.len();
        ensure!((1..=turns).contains(&turn), "{name}: the turns are 1 to {turns}, not {turn}");
        let index = turn - 1;
        let no_block =
            || format!("{name}: the file lacks the block of turn {turn}, as it got no answer");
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
            let explanation = explain(replay, index, settings).with_context(no_block)?;
            if self.json {
                text = format!("{:#}\n", explanation::json(&explanation, played));
            } else {
                text += &format!("\n{}", explanation::text(&explanation, played));
            }
        }
        print_all([text].into_iter())
    }
}

fn open_and_review(file: &Path, settings: &Settings) -> Result<(Replay, Review)> {
    let replay = Replay::open(file)?;
    let review = Reviewer::new(&replay, settings).game(&Console::progress_only()?);
    Ok((replay, review))
}

fn write_page(file: &Path, path: &Path, settings: &Settings) -> Result<()> {
    let is_input =
        file.canonicalize().is_ok_and(|file| path.canonicalize().is_ok_and(|path| path == file));
    let fresh = is_input.then(|| files::companion(path, "html"));
    let mut output = Output::open(fresh.as_deref().unwrap_or(path))?;
    let (replay, review) = open_and_review(file, settings)?;
    output.write(page::render(&replay, &review), &Console::progress_only()?)?;
    if output.is_file() {
        let reason = if is_input { ", as the name given is the replay's own" } else { "" };
        note(format!("Wrote {}{reason}.", output.path.display()));
    }
    Ok(())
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
    // Scripts read this line, so it keeps one form for any count.
    let [blocks, layers] = replay.score();
    Ok(format!("{blocks} blocks, {layers} layers, {}", replay.ending))
}

fn picture(replay: &Replay, index: usize, review: &TurnReview) -> String {
    Canvas::PLAIN.turn(replay, index, review).join("\n") + "\n"
}

fn print_all(mut texts: impl Iterator<Item = String>) -> Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    texts.try_for_each(|text| out.write_all(text.as_bytes()))?;
    Ok(out.flush()?)
}
