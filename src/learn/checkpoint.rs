//! The file from which a run resumes.

use super::learner::{Aspect, Identity, Learner};
use crate::files::{self, parse_json, Tag};
use crate::plot::Curves;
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
    /// A checksum of the candidate that this run put beside its output, and so may replace.
    pub candidate: Option<u64>,
    /// Whether the gate has seen that candidate, and could not settle it.
    pub is_finished: bool,
}

#[derive(Serialize, Deserialize)]
struct WithState<C, S> {
    #[serde(flatten)]
    checkpoint: C,
    state: S,
}

impl Checkpoint {
    pub fn read<L: Learner>(path: &Path) -> Result<(Self, L::State)> {
        let text = files::read_text(path, MAX_MIB)?;
        let (checkpoint, state) = if Tag::version_of(&text, L::FORMAT, L::VERSION)? == L::VERSION {
            let WithState { checkpoint, state } = parse_json(&text)?;
            (checkpoint, state)
        } else {
            let (run, state) = L::migrate(&text)?;
            (Self { run, ..parse_json(&text)? }, state)
        };
        ensure!((0.0..1e9).contains(&checkpoint.seconds), "a value is out of range");
        Ok((checkpoint, state))
    }

    /// The same as `is_finished`, of any learner's file.
    pub fn is_finished_at(path: &Path) -> bool {
        files::read_text(path, MAX_MIB)
            .and_then(|text| parse_json::<Self>(&text))
            .is_ok_and(|it| it.is_finished)
    }

    pub fn to_json<L: Learner>(&self, state: &impl Serialize) -> String {
        Tag { format: L::FORMAT.into(), version: L::VERSION }
            .with(&WithState { checkpoint: self, state })
    }

    /// Fails with the first aspect in which another run differs.
    pub fn check_run(&self, run: &Identity) -> Result<(), Aspect> {
        let differing = run
            .iter()
            .find(|(aspect, value)| self.run.get(aspect).is_some_and(|own| own != *value));
        differing.map_or(Ok(()), |(aspect, _)| Err(*aspect))
    }
}
