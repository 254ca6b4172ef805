//! Shell scripts that stand in for a user's bot.
#![cfg(unix)]

use crate::support::{Folder, BLOCKOUT};

/// Reads one turn, and fails at the end of the input.
pub const READ_TURN: &str =
    "read pit && read count && while [ $count -gt 0 ]; do read line; count=$((count - 1)); done";

/// Answers nothing, and ends with its input. The arena waits a second for a bot that does not.
pub const STAY_SILENT: &str = "cat > /dev/null";

/// A command that gives the same answer to every turn.
pub fn always(answer: &str) -> String {
    format!("yes {answer} & {STAY_SILENT}")
}

/// A folder with the script `bot`, which plays our heuristic. It takes the weight of holes from the
/// variable `holes`, and that of the landing height from its first argument.
pub fn folder_with_bot() -> Folder {
    let script = format!(
        "echo \"blockout-weights 1
[3x3]
holes = ${{holes:--3}}
landing_height = ${{1:--1}}
slopes = -0.5
wells = -1\" > weights.$$
exec '{BLOCKOUT}' --depth 0 --eval heuristic --weights weights.$$
"
    );
    let folder = Folder::new();
    folder.write("bot", script);
    folder
}
