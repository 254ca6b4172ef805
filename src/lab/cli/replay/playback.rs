//! Plays a game, or two on the same blocks, on the terminal's alternate screen.

use super::explanation;
use super::keys::{Exit, Playback, KEYS};
use super::review::ReviewedGame;
use super::screen::Screen;
use crate::bot::settings::Settings;
use crate::lab::cli::shared::Terminal;
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::explain::explain;
use crate::lab::study::parting::Parting;
use crate::lab::study::picture::{Canvas, LEGEND};
use crate::lab::study::replay::Replay;
use crate::lab::study::review::{Conclusion, Mark, TurnReview};
use anyhow::Result;
use crossterm::event::{self, Event, KeyEventKind};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, queue};
use std::io::{stdout, Write};
use std::time::Duration;

pub struct Show<'a> {
    pub games: &'a [ReviewedGame],
    pub parting: Option<&'a Parting>,
    pub judge: &'a JudgeSource,
    /// Our bot, whose answer an explanation gives.
    pub player: &'a Settings,
}

impl Show<'_> {
    pub fn play(&self, user: &Terminal) -> Result<Exit> {
        let _screen = Screen::enter()?;
        let mut playback = self.playback();
        while !user.should_stop() {
            self.draw(&playback)?;
            if !event::poll(playback.delay)? {
                playback.tick();
                continue;
            }
            let Event::Key(key) = event::read()? else { continue };
            if key.kind == KeyEventKind::Press {
                if let Some(exit) = playback.handle(key) {
                    return Ok(exit);
                }
            }
        }
        Ok(Exit::All)
    }

    fn playback(&self) -> Playback {
        let last = self.games.iter().map(|game| game.replay.steps.len() - 1).max().unwrap_or(0);
        let marked = |is_marked: fn(&TurnReview) -> bool| {
            let is_marked_in_any = |&index: &usize| {
                self.games.iter().any(|game| game.review.turns.get(index).is_some_and(is_marked))
            };
            (0..=last).filter(is_marked_in_any).collect()
        };
        let parting = self.parting.map(|parting| parting.turn - 1);
        let ReviewedGame { replay, review, .. } = &self.games[0];
        Playback {
            index: parting.unwrap_or(0),
            last,
            is_playing: parting.is_none(),
            delay: Duration::from_millis(256),
            typed: None,
            bad_turn: parting.or(Conclusion::new(replay, review).decisive.first().copied()),
            mistakes: marked(|turn| turn.mark >= Mark::Mistake),
            bad_luck: marked(TurnReview::is_unlucky),
            is_explained: false,
            notice: "",
        }
    }

    fn lines(&self, playback: &Playback, canvas: Canvas) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(parting) = self.parting.filter(|parting| parting.turn == playback.index + 1) {
            lines.extend(parting.sentences().iter().map(|sentence| canvas.clip(sentence)));
        }
        for (name, ReviewedGame { replay, review, .. }) in ["A: ", "B: "].iter().zip(self.games) {
            let index = playback.index.min(replay.steps.len() - 1);
            let label = if self.games.len() > 1 { name } else { "" };
            lines.push(canvas.clip(&format!("{label}{}", replay.title())));
            let explanation =
                if playback.is_explained { self.explanation(replay, index) } else { None };
            match explanation {
                Some(text) => lines.extend(text.lines().map(|line| canvas.clip(line))),
                None => lines.extend(canvas.turn(replay, index, &review.turns[index])),
            }
        }
        lines
    }

    /// `None` if the file lacks the turn's block.
    fn explanation(&self, replay: &Replay, index: usize) -> Option<String> {
        let explanation = explain(replay, index, self.judge, self.player)?;
        let played = replay.steps[index].placement.map(|placement| placement.mv);
        Some(format!("Turn {}. {}", index + 1, explanation::text(&explanation, played)))
    }

    fn draw(&self, playback: &Playback) -> Result<()> {
        let size = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) = size.unwrap_or((80, 24));
        // crossterm leaves the colours out if NO_COLOR is set.
        let canvas = Canvas { columns: columns.into(), is_screen: true };
        let state = match playback.typed {
            Some(turn) => format!("jump to {turn}"),
            None if playback.is_playing => "playing".into(),
            None => "paused".into(),
        };
        let mut lines = self.lines(playback, canvas);
        let mut footer = vec![canvas.clip(LEGEND)];
        for ReviewedGame { replay, review, .. } in self.games {
            let index = playback.index.min(replay.steps.len() - 1);
            footer.extend(canvas.timeline(replay, review, index));
        }
        // On a small screen the pit comes before the timeline.
        if lines.len() + footer.len() + 3 > rows.into() {
            footer.clear();
        }
        footer.push(canvas.clip(&format!("[{state}] {}", playback.notice)));
        footer.extend(KEYS.map(|keys| canvas.clip(keys)));
        lines.resize(usize::from(rows).saturating_sub(footer.len()), String::new());
        let mut frame = Vec::new();
        for (row, line) in (0..rows).zip(lines.into_iter().chain(footer)) {
            queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine), Print(line))?;
        }
        stdout().write_all(&frame)?;
        Ok(stdout().flush()?)
    }
}
