//! A bot for CodinGame's BlockOut puzzle, with its tools.
//!
//! The product is the `blockout` command, so the library offers only the two entry points that its
//! binaries need. Imports point one way: `cli`, `lab`, `bot`, `game`.

#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod bench;
mod bot;
#[cfg(feature = "lab")]
mod cli;
#[cfg(all(test, feature = "lab"))]
mod fuzz;
mod game;
#[cfg(feature = "lab")]
mod lab;
#[cfg(feature = "lab")]
mod puzzle;

#[cfg(feature = "lab")]
pub use cli::run_command_line;

/// Plays on standard input and output with the shipped weights and the default clock. With
/// `echo_input`, each turn's input goes to stderr as well.
pub fn play(echo_input: bool) -> std::process::ExitCode {
    bot::turn_loop::run(&bot::agent::Settings::shipped(), echo_input)
}
