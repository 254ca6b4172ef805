//! The gate against planted candidates, whose true strength is known.

use super::check::{Aim, Check};
use super::*;
use crate::bot::player::Player;
use crate::game::{Move, Turn};
use crate::lab::common::monitor::{Silent, Trial};
use crate::lab::common::random::{random_stream, Random};
use crate::lab::common::stats::Verdict;
use crate::lab::measure::arena::Entrant;
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use rand::Rng;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// Plays in a pit of one cell, and loses by an illegal answer at a known rate.
struct Planted {
    blocks_per_loss: f64,
    random: Random,
}

impl Player for Planted {
    fn choose(&mut self, _: Turn, _: Instant) -> Move {
        let is_illegal = self.random.random_bool(self.blocks_per_loss.recip());
        Move { x: is_illegal.into(), ..Move::default() }
    }
}

/// Its files hold a planted player's blocks per loss.
struct Lasting {
    start: f64,
    judge: JudgeSource,
}

impl Subject for Lasting {
    type Content = f64;

    fn read(&self, text: &str) -> Result<f64> {
        Ok(text.parse()?)
    }

    fn start(&self) -> &f64 {
        &self.start
    }

    fn checks(&self, candidate: &f64, rival: &f64) -> Result<Vec<Check>> {
        static PLAYERS: AtomicU64 = AtomicU64::new(0);
        let entrants = [*candidate, *rival].map(|blocks_per_loss| {
            Entrant::in_process(move || {
                let random = random_stream(1, PLAYERS.fetch_add(1, Relaxed));
                Planted { blocks_per_loss, random }
            })
        });
        let cases = vec!["0;1 3 1;1 1 1 #".parse().unwrap()];
        Ok(vec![Check { aim: Aim::Gain, player: "", cases, entrants }])
    }

    fn judge(&self) -> &JudgeSource {
        &self.judge
    }
}

fn times_taken(runs: u64, candidate: f64, output: Option<f64>) -> usize {
    let subject = Lasting { start: 10.0, judge: JudgeSource::shipped() };
    let mut taken = 0;
    for seed in 0..runs {
        let trial = Trial { time: None, seed, monitor: &Silent };
        let ruling = rule(&subject, &candidate, output.as_ref(), trial).unwrap();
        taken += usize::from(ruling.verdict() == Verdict::Better);
    }
    taken
}

#[test]
fn an_equal_candidate_is_taken_once_in_20_at_most() {
    // At the gate's own rate of 1 in 40, more than 15 of 300 come once in 250 times.
    let taken = times_taken(300, 10.0, None);
    assert!(taken <= 15, "{taken}");
}

#[test]
fn one_that_is_twice_as_good_is_taken_unless_the_output_is_better_still() {
    assert!(times_taken(40, 20.0, None) >= 39);
    assert_eq!(times_taken(20, 20.0, Some(40.0)), 0);
}
