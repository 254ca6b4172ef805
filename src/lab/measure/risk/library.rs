//! The estimator for other programs.

use super::{Danger, Risk, Splitting, Survey, DEFAULT_WALKERS};
use crate::bot::clock::Limit;
use crate::bot::player::Player;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Silent, Trial};
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{Case, Entrant};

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
        cases: std::slice::from_ref(case),
        entrants: &[Entrant::in_process(&new_player)],
        judge: &Settings::shipped(Limit::Depth(0)),
        splitting: Splitting::for_game(TURNS_TO_WIN, DEFAULT_WALKERS, Danger::Shape),
        replicas: Some(replicas),
        keeps_games: false,
        is_submission: false,
        is_enough: &|_| false,
    };
    let trial = Trial { time: None, seed, monitor: &Silent };
    let findings = survey.run(trial).expect("only commands can fail");
    findings[0][0].replicas.risk()
}
