//! The entry point of the file that goes to CodinGame.

/// Set this to see each turn's input in CodinGame's console, ready for `blockout replay`.
const ECHO_INPUT: bool = false;

fn main() -> std::process::ExitCode {
    blockout::play(ECHO_INPUT)
}
