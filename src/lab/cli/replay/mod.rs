//! `replay`.

mod digest;
mod explanation;
mod games;
mod keys;
mod parting;
mod playback;
mod recheck;
mod review;
mod screen;
mod verify;

use super::shared::player_flags::{BotFlags, Eval, OwnBot, Timeouts, GREEDY};
use super::shared::run_flags::Threads;
use super::shared::values::SetFlag;
use super::shared::{finish, finish_json, note, Notes, Terminal};
use crate::bot::settings::Settings;
use crate::lab::common::files::{self, is_same_file, Output};
use crate::lab::measure::arena::{in_arena_order, Case, Entrant};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::explain::explain;
use crate::lab::study::page::Page;
use crate::lab::study::{self, commentary};
use digest::Digest;

use crate::lab::study::picture::{Canvas, LEGEND};
use crate::lab::study::replay::Replay;
use crate::lab::study::review::{Reviewer, TurnReview};
use anyhow::{ensure, Context, Result};
use clap::Args;
use games::GameQueue;
use keys::Exit;
use playback::Show;
use review::ReviewedGame;
use serde_json::json;

use std::io::{stdout, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Watch recorded games, and find their mistakes
#[derive(Args)]
#[command(
    mut_arg("bot", |bot| bot.requires("review").conflicts_with_all(["verify", "html", "turn"]))
)]
#[command(after_help = "\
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
    /// Say why the game was lost, and which turns decided it; sums up several files
    #[arg(long, group = "mode")]
    review: bool,
    /// With --review: list every turn, or every game
    #[arg(long, requires = "review", conflicts_with = "json")]
    details: bool,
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
    #[arg(
        long,
        hide_short_help = true,
        requires = "input",
        conflicts_with_all = ["verify", "html", "review", "explain"]
    )]
    history: bool,
    /// Rank the turn's moves as the judge sees them
    #[arg(long, requires = "turn", conflicts_with_all = ["verify", "html", "review", "input"])]
    explain: bool,
    #[command(flatten)]
    set: SetFlag,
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
            return verify::verify_all(&self.files);
        }
        let judge = &self.judge()?;
        if let Some(turn) = self.turn {
            let file = &self.files[0];
            self.print_turn(&Replay::open(file, self.set.set.as_ref())?, turn, judge)
                .with_context(|| files::name(file))?;
        } else if self.review {
            self.review_all(judge)?;
        } else if let Some(path) = &self.html {
            self.write_page(path, judge)?;
        } else {
            self.watch_all(judge)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The folder's weights are what may be under test, so they judge only if they are named.
    fn judge(&self) -> Result<JudgeSource> {
        let BotFlags { weights, network, eval, .. } = &self.judge;
        let mut source = JudgeSource::load(network.as_deref(), &Notes)?;
        if weights.is_some() {
            source.player.weights = self.judge.settings(GREEDY)?.weights;
        }
        if *eval == Some(Eval::Heuristic) {
            source =
                JudgeSource::of_player(Settings { network: Default::default(), ..source.player });
        }
        Ok(source)
    }

    fn games<'a>(&'a self, judge: &'a JudgeSource) -> GameQueue<'a> {
        GameQueue::new(&self.files, self.set.set.as_ref(), judge)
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
        ensure!(
            self.explain || !self.judge.has_limit(),
            "--depth, --time-ms and --as-uploaded are for --explain alone"
        );
        let has_report = self.review || self.explain || self.files.len() == 2;
        ensure!(
            has_report || !self.json,
            "--json needs --review, --explain, or two games on the same blocks"
        );
        Ok(())
    }

    fn review_all(&self, judge: &JudgeSource) -> Result<ExitCode> {
        if let Some(entrant) = self.own.entrant(&self.timeouts)? {
            return self.recheck_all(&entrant, judge);
        }
        let mut games = self.games(judge);
        let mut digest = Digest::default();
        while let Some(game) = games.next_game()? {
            if self.files.len() == 1 {
                return self.print_review(&game);
            }
            digest.add(&game);
        }
        if self.json {
            finish_json(digest.json())
        } else {
            finish(&digest.text(self.details))
        }
    }

    fn print_review(&self, game: &ReviewedGame) -> Result<ExitCode> {
        if self.json {
            finish_json(game.json())
        } else if self.details {
            finish(&format!("{}\n{}", game.text(), game.details()))
        } else {
            finish(
                &(game.text()
                    + "\n--details lists every turn, and --html FILE shows them in 3D.\n"),
            )
        }
    }

    /// Asks another bot about the turns in which the recorded one erred.
    fn recheck_all(&self, entrant: &Entrant<'static>, judge: &JudgeSource) -> Result<ExitCode> {
        self.own.check(&self.timeouts, &Case::official_kinds())?;
        let mut games = self.games(judge);
        let mut rechecks = Vec::new();
        while let Some(game) = games.next_game()? {
            rechecks.extend(study::recheck::recheck(
                &game.file,
                &game.replay,
                &game.review,
                entrant,
                judge,
            )?);
        }
        if self.json {
            finish_json(json!({"faults": rechecks}))
        } else {
            finish(&recheck::text(&rechecks))
        }
    }

    fn write_page(&self, path: &Path, judge: &JudgeSource) -> Result<()> {
        let is_input =
            self.files.iter().any(|file| file != Path::new("-") && is_same_file(file, path));
        let target = if is_input { files::companion(path, "html") } else { path.into() };
        let mut output = Output::open(&target)?;
        let mut games = self.games(judge);
        let mut page = Page::new(games.parting()?.as_ref());
        while let Some(game) = games.next_game()? {
            page.add(&game.replay, &game.review);
        }
        output.write(page.html(), &Notes)?;
        if output.is_file() {
            let reason = if is_input { ", as the name given is a replay's own" } else { "" };
            note(format!("Wrote {}{reason}.", output.path.display()));
        }
        Ok(())
    }

    fn watch_all(&self, judge: &JudgeSource) -> Result<ExitCode> {
        let mut games = self.games(judge);
        let parting = games.parting()?;
        if self.json {
            let cause = "these two games do not part: they have other blocks, or the same moves";
            return finish_json(json!(parting.context(cause)?));
        }
        let player = &self.judge.settings(GREEDY)?;
        let is_screen = stdout().is_terminal();
        if let Some(parting) = &parting {
            let pair = games.into_pair();
            if !is_screen {
                return finish(&parting::text(&pair, parting));
            }
            let show = Show { games: &pair, parting: Some(parting), judge, player };
            show.play(&Terminal::start()?)?;
        } else if is_screen {
            show_each(games, judge, player)?;
        } else {
            print_each(games)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn print_turn(&self, replay: &Replay, turn: usize, judge: &JudgeSource) -> Result<()> {
        let index = replay.index_of(turn)?;
        let no_block = || format!("the file lacks the block of turn {turn}, as it got no answer");
        if self.input {
            replay.turn(index).with_context(no_block)?;
            let first = if self.history { 0 } else { index };
            let turns = (first..=index).filter_map(|index| replay.turn(index));
            return print_all(turns.map(|turn| turn.to_string()));
        }
        let reviewer = Reviewer::new(replay, judge);
        if let Some(caveat) = commentary::of_judge(&reviewer.review_of(Vec::new())) {
            note(caveat);
        }
        let review = reviewer.turn(index);
        let mut text = format!("{}{LEGEND}\n", picture(replay, index, &review));
        if self.explain {
            let played = replay.steps[index].placement.map(|placement| placement.mv);
            let explanation = explain(replay, index, judge, &self.judge.settings(GREEDY)?)
                .with_context(no_block)?;
            if self.json {
                text = format!("{:#}\n", explanation::json(&explanation, played));
            } else {
                text += &format!("\n{}", explanation::text(&explanation, played));
            }
        }
        print_all([text])
    }
}

fn show_each(mut games: GameQueue, judge: &JudgeSource, player: &Settings) -> Result<()> {
    // Once the screen is taken, a signal must not end the program before it is given back.
    let user = Terminal::start()?;
    while let Some(game) = games.next_game()? {
        let show = Show { games: &[game], parting: None, judge, player };
        if show.play(&user)? == Exit::All {
            break;
        }
    }
    Ok(())
}

fn print_each(mut games: GameQueue) -> Result<()> {
    while let Some(ReviewedGame { replay, review, .. }) = games.next_game()? {
        if let Some(caveat) = commentary::of_judge(&review) {
            note(caveat);
        }
        finish(&format!("{}\n{LEGEND}\n", Canvas::PLAIN.clip(&replay.title())))?;
        let turns = review.turns.iter().enumerate();
        print_all(turns.map(|(index, turn)| format!("\n{}", picture(&replay, index, turn))))?;
    }
    Ok(())
}

fn picture(replay: &Replay, index: usize, review: &TurnReview) -> String {
    Canvas::PLAIN.turn(replay, index, review).join("\n") + "\n"
}

fn print_all(texts: impl IntoIterator<Item = String>) -> Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    for text in texts {
        out.write_all(text.as_bytes())?;
    }
    Ok(out.flush()?)
}
