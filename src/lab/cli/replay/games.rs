//! Opens and reviews the games that `replay` is given.

use super::review::ReviewedGame;
use crate::game::BlockSet;
use crate::lab::cli::shared::{note, Terminal};
use crate::lab::common::files;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::parting::Parting;
use crate::lab::study::replay::Replay;
use crate::lab::study::review::Reviewer;
use anyhow::Result;
use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

/// Opens one file after the other, as its game is wanted. A game that is in several counts once.
pub struct GameQueue<'a> {
    unopened: &'a [PathBuf],
    /// The games that were opened ahead of their turn.
    opened: VecDeque<ReviewedGame>,
    fingerprints: HashSet<u64>,
    /// The set that the user names for them, if any.
    set: Option<&'a BlockSet>,
    judge: &'a JudgeSource,
}

impl<'a> GameQueue<'a> {
    pub fn new(paths: &'a [PathBuf], set: Option<&'a BlockSet>, judge: &'a JudgeSource) -> Self {
        Self { unopened: paths, opened: VecDeque::new(), fingerprints: HashSet::new(), set, judge }
    }

    pub fn next_game(&mut self) -> Result<Option<ReviewedGame>> {
        match self.opened.pop_front() {
            Some(game) => Ok(Some(game)),
            None => self.open_next(),
        }
    }

    /// Where the games part, if they are just two and have the same blocks. It takes no game out.
    pub fn parting(&mut self) -> Result<Option<Parting>> {
        if self.unopened.len() == 2 {
            while let Some(game) = self.open_next()? {
                self.opened.push_back(game);
            }
        }
        let [first, second] = self.opened.make_contiguous() else { return Ok(None) };
        Ok(Parting::of([&first.replay, &second.replay], self.judge))
    }

    /// The games that `parting` has opened.
    pub fn into_pair(self) -> Vec<ReviewedGame> {
        self.opened.into()
    }

    fn open_next(&mut self) -> Result<Option<ReviewedGame>> {
        while let Some(path) = self.unopened.split_off_first() {
            let file = files::name(path);
            let replay = Replay::open(path, self.set)?;
            if self.fingerprints.insert(replay.fingerprint()) {
                let review = Reviewer::new(&replay, self.judge).game(&Terminal::progress_only()?);
                return Ok(Some(ReviewedGame { file, replay, review }));
            }
            note(format!("{file} repeats an earlier game, and is left out."));
        }
        Ok(None)
    }
}
