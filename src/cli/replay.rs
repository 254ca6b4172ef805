use super::finish;
use super::play::BotFlags;
use crate::bot::clock::Limit;
use crate::files;
use crate::replay::picture::{Canvas, LEGEND};
use crate::replay::{explain, page, terminal, Disagreement, Replay};
use crate::text::{note, printable};
use anyhow::{ensure, Result};
use clap::Args;
use std::io::{stdout, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Watch, verify or debug a recorded game
#[derive(Args)]
#[command(after_help = "\
Examples:
  blockout replay replays/10x1x20-tetris.json
  blockout replay game.json --html game.html
  blockout replay game.json --turn 57 --explain
  blockout replay game.json --turn 57 --input --history | ./my-bot")]
pub struct Arguments {
    /// One of our replays, one of CodinGame's, or turns of protocol input; `-` is stdin
    file: PathBuf,
    /// Play the game through the rules, and exit with 1 if a turn disagrees
    #[arg(long, group = "mode")]
    verify: bool,
    /// Write a page that shows the game in 3D
    #[arg(long, value_name = "OUT", group = "mode")]
    html: Option<PathBuf>,
    /// Print this turn only; the first is 1
    #[arg(long, value_name = "N", group = "mode")]
    turn: Option<usize>,
    /// Print the turn's exact input
    #[arg(long, requires = "turn", conflicts_with_all = ["verify", "html"])]
    input: bool,
    /// With --input: print turns 1 to N, for bots that remember
    #[arg(long, requires = "input", conflicts_with_all = ["verify", "html", "explain"])]
    history: bool,
    /// Rank the turn's moves as our bot sees them
    #[arg(long, requires = "turn", conflicts_with_all = ["verify", "html", "input"])]
    explain: bool,
    #[command(flatten, next_help_heading = "The bot behind --explain and the page's risk")]
    bot: BotFlags,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let opened = Replay::open(&self.file);
        if self.verify {
            return verify(opened);
        }
        let replay = opened?;
        let turns = replay.steps.len();
        if let Some(path) = &self.html {
            files::write(path, page::render(&replay, &self.bot.settings(Limit::Depth(0))?))?;
            note(format!("Wrote {}.", path.display()));
        } else if let Some(turn) = self.turn {
            ensure!(
                (1..=turns).contains(&turn),
                "{}: the turns are 1 to {turns}, not {turn}",
                files::name(&self.file)
            );
            self.print_turn(&replay, turn - 1)?;
        } else if stdout().is_terminal() {
            terminal::play(&replay)?;
        } else {
            finish(&format!("{}\n{LEGEND}\n", Canvas::PLAIN.clip(&replay.title)))?;
            print_all((0..turns).map(|index| format!("\n{}", picture(&replay, index))))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn print_turn(&self, replay: &Replay, index: usize) -> Result<()> {
        if self.input {
            let first = if self.history { 0 } else { index };
            return print_all((first..=index).map(|index| replay.turn(index).to_string()));
        }
        let settings = self.explain.then(|| self.bot.settings(Limit::Depth(0))).transpose()?;
        let explanation =
            settings.map(|settings| format!("\n{}", explain::explain(replay, index, &settings)));
        print_all([picture(replay, index), format!("{LEGEND}\n")].into_iter().chain(explanation))
    }
}

fn verify(opened: Result<Replay>) -> Result<ExitCode> {
    match opened.and_then(|replay| replay.gap.clone().map_or(Ok(replay), |gap| Err(gap.into()))) {
        Ok(replay) => finish(&format!("{}\n", printable(&replay.summary()))),
        Err(error) if error.is::<Disagreement>() => {
            note(format!("{error:#}"));
            Ok(ExitCode::FAILURE)
        }
        Err(error) => Err(error),
    }
}

fn picture(replay: &Replay, index: usize) -> String {
    Canvas::PLAIN.turn(replay, index).join("\n") + "\n"
}

fn print_all(mut texts: impl Iterator<Item = String>) -> Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    texts.try_for_each(|text| out.write_all(text.as_bytes()))?;
    Ok(out.flush()?)
}
