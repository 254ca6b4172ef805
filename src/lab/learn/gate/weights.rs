//! What new weights must show: a gain for the player that they were tuned for, and no harm to either
//! upload as it really plays, with look-ahead.

use super::check::{Aim, Check};
use super::ruling::Subject;
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::WeightsFile;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::game::{BlockSet, Size, MAX_HEIGHT};
use crate::lab::common::files::WeightsText;
use crate::lab::measure::arena::{Case, Entrant};
use anyhow::Result;

const LOOK_AHEAD: Limit = Limit::Depth(1);
/// The height that stands for a section that names none.
const USUAL_HEIGHT: usize = 6;

pub struct WeightsSubject<'a> {
    pub cases: &'a [Case],
    /// The player that they are for, with the weights that the run began with.
    pub player: Settings,
    /// Its network is the default upload's.
    pub judge: &'a Settings,
}

impl Subject for WeightsSubject<'_> {
    type Content = WeightsFile;

    fn read(&self, text: &str) -> Result<WeightsFile> {
        Ok(WeightsText::read(text)?.weights)
    }

    fn start(&self) -> &WeightsFile {
        &self.player.weights
    }

    fn checks(&self, candidate: &WeightsFile, rival: &WeightsFile) -> Result<Vec<Check>> {
        let files = [candidate, rival];
        let mut checks = Vec::new();
        for case in self.changed_cases(files) {
            let is_asked = self.cases.iter().any(|asked| asked.is_same_kind(&case));
            let is_covered = self.judge.network(case.size, Some(&case.set)).is_some();
            let asked =
                (is_covered && self.player.network != NetworkFile::default(), self.player.limit);
            if is_asked {
                checks.push(self.check(Aim::Gain, &case, asked, files));
            }
            for has_network in [false, true] {
                let is_measured = is_asked && asked.0 == has_network && asked.1 != Limit::Depth(0);
                if (is_covered || !has_network) && !is_measured {
                    let check = self.check(Aim::Guard, &case, (has_network, LOOK_AHEAD), files);
                    checks.push(Check { is_graded: is_covered, ..check });
                }
            }
        }
        Ok(checks)
    }

    fn judge(&self) -> &Settings {
        self.judge
    }
}

impl WeightsSubject<'_> {
    fn check(
        &self,
        aim: Aim,
        case: &Case,
        (has_network, limit): (bool, Limit),
        files: [&WeightsFile; 2],
    ) -> Check {
        let network = if has_network { self.judge.network.clone() } else { NetworkFile::default() };
        let entrants = files.map(|weights| {
            Entrant::ours(Settings {
                weights: weights.clone(),
                network: network.clone(),
                limit,
                ..self.player
            })
        });
        let player = match (has_network, limit == Limit::Depth(0)) {
            (false, true) => "The heuristic",
            (true, true) => "The network",
            (false, false) => "The heuristic with look-ahead",
            (true, false) => "The network with look-ahead",
        };
        Check { aim, player, cases: vec![case.clone()], is_graded: false, entrants }
    }

    /// The asked cases in which two files play differently, and one case for each other pair of
    /// sections that differ.
    fn changed_cases(&self, files: [&WeightsFile; 2]) -> Vec<Case> {
        let sections = files.iter().flat_map(|file| file.scopes()).filter_map(case_of_section);
        let others = Case::official_kinds().into_iter().rev().chain(Case::hard()).chain(sections);
        let mut changed = Vec::new();
        let mut pairs = Vec::new();
        for (index, case) in
            Case::kinds(self.cases.iter().cloned().chain(others)).into_iter().enumerate()
        {
            let pair = files.map(|file| file.with_only(*file.weights(case.size, Some(&case.set))));
            if pair[0] != pair[1] && (index < self.cases.len() || !pairs.contains(&pair)) {
                changed.push(case);
                pairs.push(pair);
            }
        }
        changed
    }
}

fn case_of_section((size, set): (Size, Option<&BlockSet>)) -> Option<Case> {
    let height = if size.height == MAX_HEIGHT { USUAL_HEIGHT } else { size.height };
    let usual = if size.floor.depth == 1 { BlockSet::Classic } else { BlockSet::Extended };
    Case::new(Size { height, ..size }, set.cloned().unwrap_or(usual), None).ok()
}
