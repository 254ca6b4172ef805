//! The file from which a run resumes.

use super::learner::{Aspect, Identity, Learner};
use crate::lab::common::files::{self, parse_json, Tag};
use crate::lab::common::plot::Curves;
use anyhow::{ensure, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;

const MAX_MIB: u64 = 64;

/// All that does not depend on the learner.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    pub seconds: f64,
    pub curves: Curves,
    pub run: Identity,
    pub seed: Option<u64>,
    /// A checksum of the candidate that this run put beside its output, and so may replace.
    pub candidate: Option<u64>,
    /// Whether the run has learned more since that candidate.
    pub is_past_candidate: bool,
}

#[derive(Serialize, Deserialize)]
struct WithState<C, S> {
    #[serde(flatten)]
    checkpoint: C,
    state: S,
}

impl Checkpoint {
    pub fn new(run: Identity, seed: u64) -> Self {
        Self { run, seed: Some(seed), ..Self::default() }
    }

    /// Fails with an [`Aspect`] if the file is from another run than this learner's.
    pub fn read_for<L: Learner>(learner: &L, seed: u64, path: &Path) -> Result<(Self, L::State)> {
        let text = files::read_text(path, MAX_MIB)?;
        let format = parse_json::<Tag>(&text)?.format;
        ensure!(format == L::FORMAT || !format.ends_with("-checkpoint"), Aspect::Command);
        let (checkpoint, state) = if Tag::version_of(&text, L::FORMAT, L::VERSION)? == L::VERSION {
            let WithState { checkpoint, state } = parse_json(&text)?;
            (checkpoint, state)
        } else {
            let (run, state) = L::migrate(&text)?;
            (Self { run, seed: None, ..parse_json(&text)? }, state)
        };
        ensure!((0.0..1e9).contains(&checkpoint.seconds), "a value is out of range");
        for (aspect, value) in learner.identity() {
            ensure!(checkpoint.run.get(&aspect).is_none_or(|stored| *stored == value), aspect);
        }
        ensure!(checkpoint.seed.is_none_or(|stored| stored == seed), Aspect::Seed);
        learner.check(&state)?;
        Ok((checkpoint, state))
    }

    /// The checksum of the candidate that holds all that any learner's checkpoint has learned.
    pub fn saved_candidate(path: &Path) -> Option<u64> {
        let checkpoint: Self = parse_json(&files::read_text(path, MAX_MIB).ok()?).ok()?;
        if checkpoint.is_past_candidate {
            return None;
        }
        checkpoint.candidate
    }

    pub fn to_json<L: Learner>(&self, state: &impl Serialize) -> String {
        let tag = Tag { format: L::FORMAT.into(), version: L::VERSION };
        tag.with(&WithState { checkpoint: self, state })
    }
}
