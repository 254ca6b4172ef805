//! The rule for what becomes of a run's files.
//!
//! An output is written only when the gate takes a candidate. Nothing is deleted that holds a
//! result which is nowhere else.

use crate::lab::common::stats::Verdict;

/// What is known once the gate has ruled.
pub struct Situation {
    pub verdict: Verdict,
    /// Whether the candidate is all that `OUTPUT.last` holds.
    pub was_last_judged: bool,
    /// Whether the checkpoint's result is the one in `OUTPUT.last`.
    pub is_checkpoint_of_last: bool,
}

#[derive(Debug, PartialEq)]
pub struct Disposal {
    pub writes_output: bool,
    pub deletes_last: bool,
    pub deletes_checkpoint: bool,
}

pub fn dispose(situation: Situation) -> Disposal {
    let is_taken = situation.verdict == Verdict::Better;
    // A run with no verdict yet may be resumed with more time.
    let is_over = situation.verdict != Verdict::NotShown && situation.was_last_judged;
    Disposal {
        writes_output: is_taken,
        deletes_last: is_taken && situation.was_last_judged,
        deletes_checkpoint: is_over && situation.is_checkpoint_of_last,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    /// `tests/cli/outputs.rs` has the same table for real files.
    #[test]
    fn only_a_better_candidate_is_written_and_only_copies_are_deleted() {
        // The verdict, whether `.last` was judged, and whether the checkpoint is its own. Then
        // whether the output is written, and whether `.last` and the checkpoint are deleted.
        let table = [
            (Better, true, true, [true, true, true]),
            (Better, true, false, [true, true, false]),
            (Better, false, true, [true, false, false]),
            (Better, false, false, [true, false, false]),
            (Worse, true, true, [false, false, true]),
            (Worse, true, false, [false; 3]),
            (Worse, false, true, [false; 3]),
            (Worse, false, false, [false; 3]),
            (Level, true, true, [false, false, true]),
            (Level, true, false, [false; 3]),
            (Level, false, true, [false; 3]),
            (Level, false, false, [false; 3]),
            (NotShown, true, true, [false; 3]),
            (NotShown, true, false, [false; 3]),
            (NotShown, false, true, [false; 3]),
            (NotShown, false, false, [false; 3]),
        ];
        for (verdict, was_last_judged, is_checkpoint_of_last, expected) in table {
            let [writes_output, deletes_last, deletes_checkpoint] = expected;
            assert_eq!(
                dispose(Situation { verdict, was_last_judged, is_checkpoint_of_last }),
                Disposal { writes_output, deletes_last, deletes_checkpoint },
                "{verdict}, {was_last_judged}, {is_checkpoint_of_last}"
            );
        }
    }
}
