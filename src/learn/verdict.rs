//! Compares our own players by the estimator, and says what may be concluded from that.

use super::driver::Trial;
use crate::arena::referee::TURNS_TO_WIN;
use crate::arena::{Case, Entrant, Simulator};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::ranking::best_move;
use crate::bot::settings::Settings;
use crate::risk::{Danger, Findings, Splitting, Survey};
use crate::stats::Verdict;
use anyhow::Result;

/// Fewer than usual, so that a short run finishes some replicas.
const WALKERS: u32 = 8;
/// For a trial with no limit of time.
const REPLICAS: u64 = 8;
/// Two players that both lose a game less often than this are level, whatever their ratio.
const SAFE_ANYWAY: f64 = 1e-9;
/// How many moves of each case are compared.
const MOVES: usize = 1000;

/// One player beside another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Better,
    /// Measured, and not clearly different.
    Level,
    Worse,
    Unmeasured,
}

impl Standing {
    pub fn is_no_worse(self) -> bool {
        matches!(self, Self::Better | Self::Level)
    }
}

pub struct Comparison {
    pub cases: Vec<Case>,
    /// For each case, each player's.
    pub findings: Vec<Vec<Findings>>,
}

impl Comparison {
    /// A player with no network gets its measure of danger from that of the `guide`.
    pub fn new(
        cases: Vec<Case>,
        players: &[Settings],
        guide: &Settings,
        trial: Trial,
    ) -> Result<Self> {
        if cases.is_empty() {
            return Ok(Self { cases, findings: Vec::new() });
        }
        let mut entrants = Vec::new();
        let mut guides = Vec::new();
        for player in players {
            entrants.push(Entrant::in_process(|| player.clone().into_agent()));
            guides.push(
                if player.network == NetworkFile::default() { guide } else { player }.clone(),
            );
        }
        let survey = Survey {
            cases: cases.clone(),
            entrants,
            guides,
            splitting: Splitting::for_game(TURNS_TO_WIN, WALKERS, Danger::Shape),
            replicas: trial.time.is_none().then_some(REPLICAS),
            time: trial.time,
            seed: trial.seed,
            keeps_games: false,
        };
        Ok(Self { cases, findings: survey.run(trial.monitor)? })
    }

    pub fn standing(&self, case: usize, player: usize, other: usize) -> Standing {
        let [own, others] = [player, other].map(|index| &self.findings[case][index].replicas);
        let ratio = own.ratio(others);
        let is_safe =
            [own, others].iter().all(|it| it.risk().at_most.is_some_and(|most| most < SAFE_ANYWAY));
        match ratio.verdict() {
            Verdict::Better => Standing::Better,
            Verdict::Worse => Standing::Worse,
            Verdict::Unclear if ratio.is_bounded() || is_safe => Standing::Level,
            Verdict::Unclear => Standing::Unmeasured,
        }
    }

    /// The mean of a player's losses per block, however doubtful. `None` if no walker lost.
    pub fn loss_rate(&self, case: usize, player: usize) -> Option<f64> {
        self.findings[case][player].replicas.loss_rate().value
    }
}

/// In how many of the first player's positions the second would move otherwise at depth 0, and of
/// how many.
pub fn differing_moves(cases: &[Case], players: &[Settings; 2]) -> (usize, usize) {
    let mut differing = 0;
    for case in cases {
        let simulator = Simulator::new(case);
        let mut evaluators =
            players.each_ref().map(|player| player.evaluator(case.size, Some(&case.set)));
        for (pit, block) in simulator.positions(&mut *evaluators[0], MOVES) {
            let [first, second] = evaluators.each_mut().map(|evaluator| {
                best_move(&mut **evaluator, &pit, &simulator.blocks[block], &mut Vec::new())
                    .map(|it| it.placement)
            });
            differing += usize::from(first != second);
        }
    }
    (differing, MOVES * cases.len())
}
