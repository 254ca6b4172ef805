//! Takes the terminal's alternate screen, and gives it back.

use anyhow::Result;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use std::io::stdout;

/// What a shell reports of a program that a hangup ended.
#[cfg(unix)]
const HANGUP: i32 = 129;

/// Restores the terminal when dropped, also after an error or a panic.
pub struct Screen;

impl Screen {
    pub fn enter() -> Result<Self> {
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
