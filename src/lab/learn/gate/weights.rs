//! What new weights must show: a gain for the player that they were tuned for, and no harm to
//! either upload as it really plays, with look-ahead.

use super::check::{Aim, Check};
use super::ruling::Subject;
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::WeightsFile;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::game::{BlockSet, Size, MAX_HEIGHT};
use crate::lab::common::files::WeightsText;
use crate::lab::measure::arena::{Case, Entrant};
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;

/// The height that stands for a section that names none.
const USUAL_HEIGHT: usize = 6;

pub struct WeightsSubject<'a> {
    /// The cases that the run was asked to improve, each of another kind.
    pub cases: &'a [Case],
    /// The player that the weights are for, with the weights that the run began with.
    pub player: Settings,
    /// Whether the uploads are tried just as they play. Else depth 1 stands for them, which is
    /// several times as quick to measure.
    pub is_as_uploaded: bool,
    /// Its network is the default upload's.
    pub judge: &'a JudgeSource,
}

/// What our bot plays by. The weights matter to both: they pick the moves that the network ranks.
#[derive(Clone, Copy, PartialEq)]
enum Evaluation {
    Heuristic,
    Network,
}

/// One way in which our bot plays with some weights.
#[derive(Clone, Copy)]
struct PlayStyle {
    evaluation: Evaluation,
    limit: Limit,
}

impl PlayStyle {
    fn looks_ahead(self) -> bool {
        self.limit != Limit::Depth(0)
    }

    fn name(self) -> &'static str {
        match (self.evaluation, self.limit) {
            (Evaluation::Heuristic, Limit::Depth(0)) => "The heuristic",
            (Evaluation::Heuristic, Limit::Work(_)) => "The heuristic as uploaded",
            (Evaluation::Heuristic, _) => "The heuristic with look-ahead",
            (Evaluation::Network, Limit::Depth(0)) => "The network",
            (Evaluation::Network, Limit::Work(_)) => "The network as uploaded",
            (Evaluation::Network, _) => "The network with look-ahead",
        }
    }
}

/// The two files that are compared.
#[derive(PartialEq)]
struct FilePair {
    candidate: WeightsFile,
    rival: WeightsFile,
}

impl FilePair {
    /// Both files, each with only the weights that it plays a case by.
    fn for_case(&self, case: &Case) -> Self {
        let narrowed =
            |file: &WeightsFile| file.with_only(*file.weights(case.size, Some(&case.set)));
        Self { candidate: narrowed(&self.candidate), rival: narrowed(&self.rival) }
    }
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
        let files = FilePair { candidate: candidate.clone(), rival: rival.clone() };
        let look_ahead = if self.is_as_uploaded { Limit::AS_UPLOADED } else { Limit::Depth(1) };
        let mut checks = Vec::new();
        for case in self.changed_cases(&files) {
            let tuned_for = self.style_tuned_for(&case);
            if let Some(style) = tuned_for {
                checks.push(self.check(Aim::Gain, &case, style, &files));
            }
            for &evaluation in self.evaluations_of(&case) {
                let is_measured_as_gain = !self.is_as_uploaded
                    && tuned_for
                        .is_some_and(|style| style.evaluation == evaluation && style.looks_ahead());
                if !is_measured_as_gain {
                    let style = PlayStyle { evaluation, limit: look_ahead };
                    checks.push(self.check(Aim::Guard, &case, style, &files));
                }
            }
        }
        Ok(checks)
    }

    fn judge(&self) -> &JudgeSource {
        self.judge
    }
}

impl WeightsSubject<'_> {
    fn has_network_for(&self, case: &Case) -> bool {
        self.judge.player.network(case.size, Some(&case.set)).is_some()
    }

    /// What the two uploads play a case by.
    fn evaluations_of(&self, case: &Case) -> &'static [Evaluation] {
        if self.has_network_for(case) {
            &[Evaluation::Heuristic, Evaluation::Network]
        } else {
            &[Evaluation::Heuristic]
        }
    }

    fn is_asked(&self, case: &Case) -> bool {
        self.cases.iter().any(|asked| asked.is_same_kind(case))
    }

    /// `None` for a case that the run was not asked to improve.
    fn style_tuned_for(&self, case: &Case) -> Option<PlayStyle> {
        if !self.is_asked(case) {
            return None;
        }
        let wants_network = self.player.network != NetworkFile::default();
        let evaluation = if wants_network && self.has_network_for(case) {
            Evaluation::Network
        } else {
            Evaluation::Heuristic
        };
        Some(PlayStyle { evaluation, limit: self.player.limit })
    }

    fn check(&self, aim: Aim, case: &Case, style: PlayStyle, files: &FilePair) -> Check {
        let entrant = |weights: &WeightsFile| {
            let network = match style.evaluation {
                Evaluation::Heuristic => NetworkFile::default(),
                Evaluation::Network => self.judge.player.network.clone(),
            };
            let weights = weights.clone();
            Entrant::ours(Settings { weights, network, limit: style.limit, ..self.player })
        };
        Check {
            aim,
            player: style.name(),
            cases: vec![case.clone()],
            entrants: [entrant(&files.candidate), entrant(&files.rival)],
        }
    }

    /// The asked cases in which two files play differently, and one case for each other pair of
    /// sections that differ.
    fn changed_cases(&self, files: &FilePair) -> Vec<Case> {
        let mut cases = self.cases.to_vec();
        cases.extend(Case::official_kinds().into_iter().rev());
        cases.extend(Case::hard());
        for file in [&files.candidate, &files.rival] {
            cases.extend(file.scopes().filter_map(|(size, set)| case_of_section(size, set)));
        }
        let mut changed = Vec::new();
        let mut pairs_seen = Vec::new();
        for case in Case::kinds(cases) {
            let pair = files.for_case(&case);
            let is_needed = self.is_asked(&case) || !pairs_seen.contains(&pair);
            if pair.candidate != pair.rival && is_needed {
                changed.push(case);
                pairs_seen.push(pair);
            }
        }
        changed
    }
}

/// The case that stands for a section of a weights file.
fn case_of_section(size: Size, set: Option<&BlockSet>) -> Option<Case> {
    let height = if size.height == MAX_HEIGHT { USUAL_HEIGHT } else { size.height };
    let usual = if size.floor.depth == 1 { BlockSet::Classic } else { BlockSet::Extended };
    Case::new(Size { height, ..size }, set.cloned().unwrap_or(usual), None).ok()
}
