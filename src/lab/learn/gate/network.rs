//! What a new network must show: a gain in the cases that it was trained for, and no harm in any
//! other that a changed model plays.

use super::check::{Aim, Check};
use super::ruling::Subject;
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::lab::measure::arena::{Case, Entrant};
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;

pub struct NetworkSubject<'a> {
    /// All on one floor.
    pub cases: &'a [Case],
    /// Whether the user gave up that floor's other sets and heights.
    pub drops_others: bool,
    /// Our bot, with the network that the run began with.
    pub player: Settings,
    pub judge: &'a JudgeSource,
}

impl Subject for NetworkSubject<'_> {
    type Content = NetworkFile;

    fn read(&self, text: &str) -> Result<NetworkFile> {
        Ok(text.parse()?)
    }

    fn start(&self) -> &NetworkFile {
        &self.player.network
    }

    fn checks(&self, candidate: &NetworkFile, rival: &NetworkFile) -> Result<Vec<Check>> {
        let mut cases = self.cases.to_vec();
        for header in candidate.headers().chain(rival.headers()) {
            if !self.drops_others || header.floor != self.cases[0].size.floor {
                cases.extend(Case::covered_by(header));
            }
        }
        let is_as_uploaded = self.player.limit == Limit::AS_UPLOADED;
        let player = if is_as_uploaded { "The network as uploaded" } else { "The network" };
        let mut checks = Vec::new();
        for case in Case::kinds(cases) {
            if candidate.model(case.size.floor) == rival.model(case.size.floor) {
                continue;
            }
            let is_asked = self.cases.iter().any(|asked| asked.is_same_kind(&case));
            checks.push(Check {
                aim: if is_asked { Aim::Gain } else { Aim::Guard },
                player,
                cases: vec![case],
                entrants: [candidate, rival].map(|network| {
                    Entrant::ours(Settings { network: network.clone(), ..self.player.clone() })
                }),
            });
        }
        Ok(checks)
    }

    fn judge(&self) -> &JudgeSource {
        self.judge
    }
}
