//! Plays a game on the terminal's alternate screen.

use super::console::Console;
use crate::monitor::Monitor;
use crate::replay::picture::{Canvas, LEGEND};
use crate::replay::review::{Review, Verdict};
use crate::replay::Replay;
use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use std::io::{stdout, Write};
use std::time::Duration;

const KEYS: &str = "space pause, arrows step, n/p mistakes, NUMBER enter jump, +/- speed, q quit";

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
        execute!(stdout(), EnterAlternateScreen, cursor::Hide, terminal::DisableLineWrap)?;
        Ok(screen)
    }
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
    /// The turns with a mistake or bad luck.
    marks: Vec<usize>,
}

pub fn play(replay: &Replay, review: &Review, console: &Console) -> Result<Exit> {
    let _screen = Screen::enter()?;
    let last = replay.steps.len() - 1;
    let mut playback = Playback {
        index: 0,
        last,
        is_playing: true,
        delay: Duration::from_millis(256),
        typed: None,
        marks: (0..=last)
            .filter(|&i| {
                review.turns[i].verdict >= Verdict::Mistake || review.turns[i].is_unlucky()
            })
            .collect(),
    };
    while !console.should_stop() {
        draw(replay, review, &playback)?;
        if !event::poll(playback.delay)? {
            playback.is_playing &= playback.index < last;
            playback.index += usize::from(playback.is_playing);
        } else if let Event::Key(key) = event::read()? {
            if let Some(exit) = key.is_press().then(|| playback.handle(key)).flatten() {
                return Ok(exit);
            }
        }
    }
    Ok(Exit::All)
}

impl Playback {
    fn handle(&mut self, key: KeyEvent) -> Option<Exit> {
        let typed = self.typed.take();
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
            KeyCode::Char('n') => self
                .go_to(*self.marks.iter().find(|&&mark| mark > self.index).unwrap_or(&self.index)),
            KeyCode::Char('p') => self
                .go_to(*self.marks.iter().rfind(|&&mark| mark < self.index).unwrap_or(&self.index)),
            KeyCode::Home => self.go_to(0),
            KeyCode::End => self.go_to(self.last),
            _ => {}
        }
        None
    }

    fn go_to(&mut self, index: usize) {
        self.index = index.min(self.last);
        self.is_playing = false;
    }
}

fn draw(replay: &Replay, review: &Review, playback: &Playback) -> Result<()> {
    let (columns, rows) = terminal::size()
        .ok()
        .filter(|&(columns, rows)| columns > 0 && rows > 0)
        .unwrap_or((80, 24));
    // crossterm leaves the colours out if NO_COLOR is set.
    let canvas = Canvas { columns: columns.into(), is_screen: true };
    let state = match playback.typed {
        Some(turn) => format!("jump to {turn}"),
        None => if playback.is_playing { "playing" } else { "paused" }.into(),
    };
    let mut lines = vec![canvas.clip(&format!("[{state}] {}", replay.title))];
    lines.extend(canvas.turn(replay, playback.index, &review.turns[playback.index]));
    lines.extend([String::new(), canvas.clip(LEGEND)]);
    lines.resize(usize::from(rows) - 1, String::new());
    lines.push(canvas.clip(KEYS));
    let mut frame = Vec::new();
    for (row, line) in (0..).zip(lines) {
        queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine), Print(line))?;
    }
    stdout().write_all(&frame)?;
    Ok(stdout().flush()?)
}
