//! Plays a game, or two on the same blocks, on the terminal's alternate screen.

use super::explanation;
use super::review::Report;
use crate::bot::settings::Settings;
use crate::lab::cli::shared::Terminal;
use crate::lab::common::monitor::Monitor;
use crate::lab::study::explain::explain;
use crate::lab::study::parting::Parting;
use crate::lab::study::picture::{Canvas, LEGEND};
use crate::lab::study::review::{Conclusion, Mark, TurnReview};
use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use std::io::{stdout, Write};
use std::time::Duration;

const KEYS: [&str; 2] = [
    "space pause, arrows step, NUMBER enter jump, +/- speed, e explain, q quit",
    "b the bad turn, n/p mistakes (! blunder, ? mistake), N/P bad luck (~)",
];

/// What a shell reports of a program that a hangup ended.
#[cfg(unix)]
const HANGUP: i32 = 129;

/// What the user is done with.
#[derive(PartialEq)]
pub enum Exit {
    Game,
    All,
}

/// Restores the terminal when dropped, also after an error or a panic.
struct Screen;

impl Screen {
    fn enter() -> Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        #[cfg(unix)]
        std::thread::spawn(exit_on_hangup);
        execute!(stdout(), EnterAlternateScreen, cursor::Hide, terminal::DisableLineWrap)?;
        Ok(screen)
    }
}

/// Once the terminal is gone, crossterm reads from it for ever.
#[cfg(unix)]
fn exit_on_hangup() {
    use rustix::event::{poll, PollFd, PollFlags};
    // With no event asked for, only a hangup ends the wait.
    while poll(&mut [PollFd::new(&stdout(), PollFlags::empty())], None).is_err() {}
    std::process::exit(HANGUP);
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(stdout(), terminal::EnableLineWrap, cursor::Show, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

struct Playback {
    index: usize,
    last: usize,
    is_playing: bool,
    delay: Duration,
    /// The turn number being typed.
    typed: Option<usize>,
    /// The turn that decided the game, or where two games part.
    bad_turn: Option<usize>,
    mistakes: Vec<usize>,
    bad_luck: Vec<usize>,
    is_explained: bool,
    /// Why the last key did nothing.
    notice: &'static str,
}

pub struct Show<'a> {
    pub games: &'a [Report],
    pub parting: Option<&'a Parting>,
    pub settings: &'a Settings,
}

impl Show<'_> {
    pub fn play(&self, user: &Terminal) -> Result<Exit> {
        let _screen = Screen::enter()?;
        let mut playback = self.playback();
        while !user.should_stop() {
            self.draw(&playback)?;
            if !event::poll(playback.delay)? {
                playback.is_playing &= playback.index < playback.last;
                playback.index += usize::from(playback.is_playing);
            } else if let Event::Key(key) = event::read()? {
                if let Some(exit) =
                    (key.kind == KeyEventKind::Press).then(|| playback.handle(key)).flatten()
                {
                    return Ok(exit);
                }
            }
        }
        Ok(Exit::All)
    }

    fn playback(&self) -> Playback {
        let last = self.games.iter().map(|game| game.replay.steps.len() - 1).max().unwrap_or(0);
        let marked = |is_marked: fn(&TurnReview) -> bool| {
            (0..=last)
                .filter(|&it| {
                    self.games.iter().any(|game| game.review.turns.get(it).is_some_and(is_marked))
                })
                .collect()
        };
        let parting = self.parting.map(|parting| parting.turn - 1);
        let Report { replay, review, .. } = &self.games[0];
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
        for (name, Report { replay, review, .. }) in ["A: ", "B: "].iter().zip(self.games) {
            let index = playback.index.min(replay.steps.len() - 1);
            lines.push(canvas.clip(&format!(
                "{}{}",
                if self.games.len() > 1 { name } else { "" },
                replay.title()
            )));
            match explain_if(playback.is_explained, replay, index, self.settings) {
                Some(text) => lines.extend(text.lines().map(|line| canvas.clip(line))),
                None => lines.extend(canvas.turn(replay, index, &review.turns[index])),
            }
        }
        lines
    }

    fn draw(&self, playback: &Playback) -> Result<()> {
        let size = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) = size.unwrap_or((80, 24));
        // crossterm leaves the colours out if NO_COLOR is set.
        let canvas = Canvas { columns: columns.into(), is_screen: true };
        let state = match playback.typed {
            Some(turn) => format!("jump to {turn}"),
            None => if playback.is_playing { "playing" } else { "paused" }.into(),
        };
        let mut lines = self.lines(playback, canvas);
        let mut footer = vec![canvas.clip(LEGEND)];
        for Report { replay, review, .. } in self.games {
            footer.extend(canvas.timeline(
                replay,
                review,
                playback.index.min(replay.steps.len() - 1),
            ));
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

fn explain_if(
    is_wanted: bool,
    replay: &crate::lab::study::replay::Replay,
    index: usize,
    settings: &Settings,
) -> Option<String> {
    let explanation = is_wanted.then(|| explain(replay, index, settings))??;
    Some(format!(
        "Turn {}. {}",
        index + 1,
        explanation::text(&explanation, replay.steps[index].placement.map(|it| it.mv))
    ))
}

impl Playback {
    fn handle(&mut self, key: KeyEvent) -> Option<Exit> {
        let typed = self.typed.take();
        self.notice = "";
        match key.code {
            KeyCode::Char('q') | KeyCode::Esc => return Some(Exit::Game),
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Some(Exit::All)
            }
            KeyCode::Char(' ') => self.is_playing = !self.is_playing,
            KeyCode::Char('+' | '=') => self.delay = (self.delay / 2).max(Duration::from_millis(4)),
            KeyCode::Char('-') => self.delay = (self.delay * 2).min(Duration::from_millis(2048)),
            KeyCode::Char(digit @ '0'..='9') => {
                self.typed = Some(
                    (typed.unwrap_or(0) * 10 + (digit as usize - '0' as usize)).min(self.last + 1),
                );
            }
            KeyCode::Enter => self.go_to(typed.map_or(self.index, |turn| turn.saturating_sub(1))),
            KeyCode::Right => self.go_to(self.index + 1),
            KeyCode::Left => self.go_to(self.index.saturating_sub(1)),
            KeyCode::Up | KeyCode::PageDown => self.go_to(self.index + 10),
            KeyCode::Down | KeyCode::PageUp => self.go_to(self.index.saturating_sub(10)),
            KeyCode::Char('n') => {
                self.seek(self.next(&self.mistakes), "There is no later mistake.")
            }
            KeyCode::Char('p') => {
                self.seek(self.previous(&self.mistakes), "There is no earlier mistake.")
            }
            KeyCode::Char('N') => {
                self.seek(self.next(&self.bad_luck), "There is no later bad luck.")
            }
            KeyCode::Char('P') => {
                self.seek(self.previous(&self.bad_luck), "There is no earlier bad luck.")
            }
            KeyCode::Char('b') => self.seek(self.bad_turn, "No turn did any harm."),
            KeyCode::Char('e') => {
                self.is_explained = !self.is_explained;
                self.is_playing = false;
            }
            KeyCode::Home => self.go_to(0),
            KeyCode::End => self.go_to(self.last),
            _ => {}
        }
        None
    }

    fn next(&self, marks: &[usize]) -> Option<usize> {
        marks.iter().copied().find(|&mark| mark > self.index)
    }

    fn previous(&self, marks: &[usize]) -> Option<usize> {
        marks.iter().copied().rfind(|&mark| mark < self.index)
    }

    fn seek(&mut self, mark: Option<usize>, notice: &'static str) {
        self.go_to(mark.unwrap_or(self.index));
        self.notice = if mark.is_none() { notice } else { "" };
    }

    fn go_to(&mut self, index: usize) {
        self.index = index.min(self.last);
        self.is_playing = false;
    }
}
