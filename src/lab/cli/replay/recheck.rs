//! `replay --review --bot`: what a new version made of the turns where the old one erred.

use crate::game::quote;
use crate::lab::cli::shared::{item, row, table};
use crate::lab::common::text::{counted, printable};
use crate::lab::study::recheck::Recheck;
use crate::lab::study::review::Mark;

/// How many of the bad moves that are left the text lists.
const LISTED: usize = 5;

pub fn text(rechecks: &[Recheck]) -> String {
    let mut left: Vec<&Recheck> = rechecks.iter().filter(|recheck| !recheck.cured).collect();
    let mut rows = vec![row!["the old move was", "cured", "left", ""]];
    for mark in [Mark::Blunder, Mark::Mistake, Mark::Inaccuracy] {
        let all = rechecks.iter().filter(|recheck| recheck.old_verdict == mark).count();
        let uncured = left.iter().filter(|recheck| recheck.old_verdict == mark).count();
        rows.push(row![mark, all - uncured, uncured, ""]);
    }
    let mut text = format!(
        "Of {}, the new bot cures {} and leaves {}.\n\n{}\n",
        counted(rechecks.len() as u64, "bad move"),
        rechecks.len() - left.len(),
        left.len(),
        table(rows)
    );
    left.sort_by(|a, b| b.new_error.total_cmp(&a.new_error));
    for Recheck { file, turn, new, comment, .. } in left.iter().take(LISTED) {
        let answer = new.as_deref().map_or("no answer".into(), quote);
        text += &item(format!("{file}, turn {turn}, now {answer}: {comment}"));
    }
    if left.len() > LISTED {
        text += "  These are the worst; --json has all.\n";
    }
    printable(&text) + "It was asked only where the old bot erred, so it may err elsewhere.\n"
}
