//! Holds the judge's risk to what happens when our bot plays on from pits that weak players leave.
//!
//! These players are not the habits that the judge trains on, and their blocks have other seeds.

use crate::bot::clock::Limit;
use crate::bot::evaluator::{Candidate, Evaluator};
use crate::bot::moves::Moves;
use crate::bot::ranking::best_move;
use crate::bot::settings::Settings;
use crate::game::{Pit, Placement};
use crate::lab::common::random::{random_stream, Random};
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{Case, Position, Simulator};
use crate::lab::measure::judge::JudgeSource;
use rand::seq::IndexedRandom;
use rand::Rng;
use rayon::prelude::*;

/// A lost game gives the pits at these shares of its length.
const SAMPLED_AT: [f64; 3] = [0.5, 0.7, 0.9];
/// Our bot plays on from each for this many blocks.
const BLOCKS: usize = 60;
/// A pit is dangerous from this share of lost play-outs on.
const DANGEROUS: f64 = 0.2;
/// A risk that is off by this factor is a miss, or a false alarm.
const FAR_OFF: f64 = 10.0;

/// A player whose pits are sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WeakPlayer {
    /// Any legal move.
    Random,
    /// Any rotation, in the middle of the floor.
    Middle,
    /// The rule of our starters: as low as it can.
    Lowest,
    /// The same, with a random move one time in four.
    LowestWithSlips,
    /// Our bot, with a random move one time in three.
    OursWithSlips,
}

impl WeakPlayer {
    /// Each kind of player.
    pub const ALL: [Self; 5] =
        [Self::Random, Self::Middle, Self::Lowest, Self::LowestWithSlips, Self::OursWithSlips];

    fn choose(
        self,
        pit: &Pit,
        moves: &Moves,
        ours: &mut dyn Evaluator,
        random: &mut Random,
    ) -> Option<Placement> {
        let all = &moves.placements;
        let any = *all.choose(random)?;
        match self {
            Self::Random => Some(any),
            Self::Middle => {
                let turned: Vec<&Placement> =
                    all.iter().filter(|other| other.mv.rotation == any.mv.rotation).collect();
                let corner = turned.last()?.mv;
                let is_middle = |x, z| x == corner.x / 2 && z == corner.z / 2;
                turned.into_iter().find(|other| is_middle(other.mv.x, other.mv.z)).copied()
            }
            Self::LowestWithSlips if random.random_ratio(1, 4) => Some(any),
            Self::Lowest | Self::LowestWithSlips => {
                all.iter().min_by_key(|placement| sum_of_heights(pit, placement)).copied()
            }
            Self::OursWithSlips if random.random_ratio(1, 3) => Some(any),
            Self::OursWithSlips => {
                Some(all[best_move(ours, pit, moves, &mut Vec::new())?.placement])
            }
        }
    }
}

fn sum_of_heights(pit: &Pit, placement: &Placement) -> usize {
    let layers = (pit.landing(placement)..).zip(placement.layers());
    layers.map(|(y, cubes)| y * cubes.count_ones() as usize).sum()
}

/// One pit.
#[derive(Clone, Copy)]
pub struct PlayedOut {
    /// The judge's, for its best move.
    pub risk: f64,
    /// The share of the play-outs that our bot lost.
    pub lost: f64,
}

impl PlayedOut {
    /// Whether our bot loses a fifth of its games from there.
    pub fn is_dangerous(&self) -> bool {
        self.lost >= DANGEROUS
    }

    /// Whether it is dangerous, and the judge gives under a tenth of the share lost.
    pub fn is_missed(&self) -> bool {
        self.is_dangerous() && self.risk * FAR_OFF < self.lost
    }

    /// The reverse of that.
    pub fn is_false_alarm(&self) -> bool {
        self.risk >= DANGEROUS && self.lost * FAR_OFF < self.risk
    }
}

/// Samples the pits of a player's lost games in a case, and plays each out `play_outs` times.
pub fn play_outs(
    case: &Case,
    player: WeakPlayer,
    games: u64,
    play_outs: u32,
    seed: u64,
) -> Vec<PlayedOut> {
    let simulator = Simulator::new(case);
    let source = JudgeSource::shipped();
    let shipped = Settings::shipped(Limit::Depth(0));
    let of_game = |game: u64| {
        let random = &mut random_stream(seed ^ case.kind_hash(), game);
        let ours = &mut *shipped.evaluator(case.size, Some(&case.set));
        let mut judge = source.judge(case.size, Some(&case.set), simulator.blocks.clone());
        let mut results = Vec::new();
        for position in sample(&simulator, player, ours, random) {
            let assessment = judge.assess(&position.pit, &simulator.blocks[position.block], &[]);
            let losses = (0..play_outs).filter(|_| is_lost(&simulator, position, ours, random));
            results.push(PlayedOut {
                risk: assessment.best().and_then(|best| best.risk).unwrap_or(1.0),
                lost: losses.count() as f64 / f64::from(play_outs),
            });
        }
        results
    };
    (0..games).into_par_iter().flat_map_iter(of_game).collect()
}

/// Plays one game, which gives no positions if it is won.
fn sample(
    simulator: &Simulator,
    player: WeakPlayer,
    ours: &mut dyn Evaluator,
    random: &mut Random,
) -> Vec<Position> {
    let mut pit = Pit::empty(simulator.case.size);
    let mut positions = Vec::new();
    for _ in 0..TURNS_TO_WIN {
        let block = random.random_range(0..simulator.blocks.len());
        positions.push(Position { pit, block });
        let placement = player.choose(&pit, &simulator.blocks[block], ours, random);
        if placement.and_then(|placement| pit.place(&placement)).is_none() {
            return SAMPLED_AT
                .map(|share| positions[(share * positions.len() as f64) as usize])
                .into();
        }
    }
    Vec::new()
}

fn is_lost(
    simulator: &Simulator,
    Position { mut pit, mut block }: Position,
    ours: &mut dyn Evaluator,
    random: &mut Random,
) -> bool {
    let mut buffer: Vec<Candidate> = Vec::new();
    for _ in 0..BLOCKS {
        let moves = &simulator.blocks[block];
        let Some(best) = best_move(ours, &pit, moves, &mut buffer) else { return true };
        pit = moves.after(&pit, best.placement);
        block = random.random_range(0..simulator.blocks.len());
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A small form of `cargo bench --bench judge`. The upload's network gets half of these wrong.
    #[test]
    fn the_judge_sees_the_danger_in_the_pits_of_weak_players() {
        let mut pits = Vec::new();
        for case in ["5x5x12-extended", "5x5x12-flat", "4x4x10-basic", "10x1x20-tetris"] {
            for player in [WeakPlayer::Random, WeakPlayer::Middle] {
                pits.extend(play_outs(&case.parse().unwrap(), player, 5, 15, 2));
            }
        }
        let count = |test: fn(&PlayedOut) -> bool| pits.iter().filter(|pit| test(pit)).count();
        let dangerous = count(PlayedOut::is_dangerous);
        let wrong = count(PlayedOut::is_missed) + count(PlayedOut::is_false_alarm);
        assert!(dangerous >= 15 && wrong <= 2, "{wrong} wrong, with {dangerous} dangerous pits");
    }
}
