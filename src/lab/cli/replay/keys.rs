//! Where the playback of a game stands, and what each key does to it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use std::time::Duration;

pub const KEYS: [&str; 2] = [
    "space pause, arrows step, NUMBER enter jump, +/- speed, e explain, q quit",
    "b the bad turn, n/p mistakes (! blunder, ? mistake), N/P bad luck (~)",
];

/// What the user is done with.
#[derive(PartialEq)]
pub enum Exit {
    Game,
    All,
}

pub struct Playback {
    /// The index of the turn that is shown.
    pub index: usize,
    /// The index of the longest game's last turn.
    pub last: usize,
    pub is_playing: bool,
    pub delay: Duration,
    /// The turn number being typed.
    pub typed: Option<usize>,
    /// The turn that decided the game, or where two games part.
    pub bad_turn: Option<usize>,
    pub mistakes: Vec<usize>,
    pub bad_luck: Vec<usize>,
    pub is_explained: bool,
    /// Why the last key did nothing.
    pub notice: &'static str,
}

impl Playback {
    /// Goes on to the next turn if it is playing, and pauses at the end.
    pub fn tick(&mut self) {
        if self.index == self.last {
            self.is_playing = false;
        }
        if self.is_playing {
            self.index += 1;
        }
    }

    pub fn handle(&mut self, key: KeyEvent) -> Option<Exit> {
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
                let number = typed.unwrap_or(0) * 10 + (digit as usize - '0' as usize);
                self.typed = Some(number.min(self.last + 1));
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
