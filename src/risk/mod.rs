//! Estimates losses that are too rare to count.

mod danger;
mod policies;
pub mod probe;
mod splitting;
mod summary;
mod survey;

pub use danger::Danger;
pub use probe::Unfit;
pub use splitting::{Replica, Splitting};
pub use summary::{Reliability, Replicas, Risk};
pub use survey::{Findings, Survey, MAX_REPLICAS};

use crate::arena::referee::TURNS_TO_WIN;
use crate::arena::{Case, Entrant, Simulator};
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::Network;
use crate::bot::evaluator::Evaluator;
use crate::bot::player::Player;
use crate::bot::settings::Settings;
use crate::game::Pit;
use crate::monitor::{Monitor, Silent};
use crate::random::Random;
use policies::Greedy;

pub const DEFAULT_WALKERS: u32 = 16;

impl Splitting {
    /// A replica of an evaluator's play at depth 0.
    pub fn greedy_replica(
        self,
        simulator: &Simulator,
        evaluator: &mut dyn Evaluator,
        guide: Option<&mut Network>,
        random: &mut Random,
        monitor: &dyn Monitor,
        visit: &mut dyn FnMut(&Pit),
    ) -> Option<Replica> {
        let policy = &mut Greedy::new(simulator, evaluator);
        self.replica(&simulator.case, policy, guide, random, monitor, visit)
            .expect("an evaluator cannot fail")
    }
}

/// Estimates a player's chance to lose a game of 200 blocks, on all cores, by weighted ensemble
/// splitting. Each replica takes about as long as 100,000 moves, and at least four are needed.
///
/// The player sees the turns of many games in any order. Unless it is an
/// [`Agent`](crate::Agent), its answer must depend on the turn alone.
///
/// ```
/// use blockout::{estimate_risk, Agent, Limit, Reliability};
///
/// let weights = "blockout-weights 1\n[3x3]\nholes = -3\nlanding_height = -1\nslopes = -0.5";
/// let new_player = || Agent::with_weights(weights.parse().unwrap(), Limit::Depth(0));
/// let risk = estimate_risk(&"3x3x6-flat".parse()?, 6, 1, new_player);
/// assert_eq!(risk.reliability, Reliability::Agree);
/// println!("it loses a game with a chance of {}", risk.loss_chance);
/// # Ok::<(), String>(())
/// ```
pub fn estimate_risk<P: Player + 'static>(
    case: &Case,
    replicas: u64,
    seed: u64,
    new_player: impl Fn() -> P + Sync,
) -> Risk {
    let survey = Survey {
        cases: vec![case.clone()],
        entrants: vec![Entrant::in_process(new_player)],
        guides: vec![Settings::shipped(Limit::Depth(0))],
        splitting: Splitting::for_game(TURNS_TO_WIN, DEFAULT_WALKERS, Danger::Shape),
        replicas: Some(replicas),
        time: None,
        seed,
        keeps_games: false,
    };
    survey.run(&Silent).expect("only commands can fail")[0][0].replicas.risk()
}

#[cfg(test)]
mod tests;
