//! Chooses each case's method and its share of the time, from the pilot.

use super::pilot::Pilot;
use crate::bot::clock::Limit;
use crate::bot::settings::Settings;
use crate::game::Size;
use crate::lab::common::stats::{Duel, Method, Verdict};
use crate::lab::measure::arena::{Case, Entrant};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::measure::risk::Splitting;
use std::time::Duration;

/// Players that lose within this many blocks are measured faster by counting than by splitting.
const COUNTABLE: u64 = 2000;
/// The fewest replicas of each case and player that are worth starting.
const FEWEST_REPLICAS: f64 = 6.0;
/// With this many losses of the weaker player, a count says more than an indirect method.
const ENOUGH_LOSSES: f64 = 20.0;
/// With this many under a lower rim, that count says more than grades.
const ENOUGH_UNDER_RIM: f64 = 150.0;
/// Under a lower rim than this, a game is about fitting the first few blocks. At 4, counts put some
/// versions in the wrong order.
const LOWEST_RIM: usize = 5;
/// In a comparison, the share of the time that all cases get alike. The rest goes by their risk.
const EQUAL_SHARE: f64 = 1.0 / 3.0;
/// With no limit of time, the moves that a player is taken to have in each case: our bot without
/// look-ahead, and any other.
const FAST_MOVES: f64 = 1e8;
const SLOW_MOVES: f64 = 4000.0;
/// A pilot sees calm pits, which the upload answers at once. In danger it takes about this long.
const UPLOAD_IN_DANGER: Duration = Duration::from_millis(2);

pub struct Planner<'a> {
    pub pilots: &'a [Pilot],
    pub entrants: &'a [Entrant<'a>],
    pub judge: &'a JudgeSource,
    /// What the pilot has left.
    pub time: Option<Duration>,
}

impl Planner<'_> {
    /// A case's share of the time.
    pub fn share(&self, pilot: &Pilot) -> f64 {
        let equal = 1.0 / self.pilots.len() as f64;
        if self.entrants.len() == 1 {
            return equal;
        }
        let all_risk: f64 = self.pilots.iter().map(Pilot::risk).sum();
        EQUAL_SHARE * equal + (1.0 - EQUAL_SHARE) * pilot.risk() / all_risk
    }

    /// About how many moves each player can make in a case.
    pub fn moves(&self, pilot: &Pilot) -> f64 {
        let Some(time) = self.time else {
            return if self.entrants.iter().all(Entrant::is_greedy) {
                FAST_MOVES
            } else {
                SLOW_MOVES
            };
        };
        let threads_each = rayon::current_num_threads() as f64 / self.entrants.len() as f64;
        let mut move_time = pilot.move_time();
        if self.ours().any(|settings| settings.limit == Limit::AS_UPLOADED) {
            move_time = move_time.max(UPLOAD_IN_DANGER);
        }
        self.share(pilot) * threads_each * time.div_duration_f64(move_time)
    }

    /// How many replicas there is time for, in each of the cases that lose too seldom to count.
    pub fn replicas(&self, splitting: Splitting) -> f64 {
        let mut moves = 0.0;
        let mut moves_of_replicas = 0.0;
        for pilot in self.pilots.iter().filter(|pilot| !pilot.all_lose_within(COUNTABLE)) {
            moves += self.moves(pilot);
            moves_of_replicas += splitting.moves(pilot.case.size);
        }
        moves / f64::max(moves_of_replicas, 1.0)
    }

    pub fn has_time_for(&self, splitting: Splitting) -> bool {
        self.replicas(splitting) >= FEWEST_REPLICAS
    }

    pub fn method(&self, pilot: &Pilot, can_split: bool) -> Method {
        if can_split && !pilot.all_lose_within(COUNTABLE) {
            return Method::Splitting;
        }
        // The indirect methods give no chance to lose, and do not see how often a bot crashes.
        if self.entrants.len() == 1 || pilot.has_faults() || self.is_count_enough(pilot) {
            return Method::Count;
        }
        let Case { size, set, .. } = &pilot.case;
        let can_grade = self.judge.covers(*size, set) && !self.may_outplay_judge(&pilot.case);
        match self.rim(pilot) {
            Some(rim) if !can_grade || self.is_rim_enough(pilot, rim) => Method::LowerRim,
            _ if can_grade => Method::Grades,
            _ => Method::Count,
        }
    }

    /// The settings of each player that is our own bot.
    fn ours(&self) -> impl Iterator<Item = &Settings> {
        self.entrants.iter().filter_map(|entrant| entrant.settings.as_ref())
    }

    /// Grades would favour whichever of two networks, or of two depths, is more like the judge.
    fn may_outplay_judge(&self, case: &Case) -> bool {
        let mut networks = Vec::new();
        for settings in self.ours() {
            if settings.network(case.size, Some(&case.set)).is_some() {
                networks.push((settings.network.model(case.size.floor), settings.limit));
            }
        }
        networks.iter().any(|network| *network != networks[0])
    }

    fn is_count_enough(&self, pilot: &Pilot) -> bool {
        let shortest = pilot.lengths().into_iter().fold(f64::INFINITY, f64::min);
        let has_lost = pilot.tallies.iter().any(|tally| tally.losses() > 0);
        let duel = Duel::new([&pilot.tallies[0].rows, &pilot.tallies[1].rows]);
        let is_shown =
            matches!(Duel::comparison(&[duel]).verdict(), Verdict::Better | Verdict::Worse);
        is_shown || has_lost && self.moves(pilot) / shortest >= ENOUGH_LOSSES
    }

    fn is_rim_enough(&self, pilot: &Pilot, rim: usize) -> bool {
        self.moves(pilot) / pilot.shortest_under_rim(rim) >= ENOUGH_UNDER_RIM
    }

    /// The highest rim that gives enough losses, or else the lowest. `None` if no rim will do.
    pub fn rim(&self, pilot: &Pilot) -> Option<usize> {
        let case = &pilot.case;
        let mut lowest = None;
        for height in (LOWEST_RIM..case.size.height).rev() {
            if !self.ours().all(|settings| plays_alike(settings, case, height)) {
                break;
            }
            lowest = Some(height);
            if self.is_rim_enough(pilot, height) {
                break;
            }
        }
        lowest
    }
}

/// Our bot picks its weights and its network by the pit's height, and may then be another player.
fn plays_alike(settings: &Settings, case: &Case, height: usize) -> bool {
    let set = Some(&case.set);
    let lower = Size { height, ..case.size };
    settings.weights.weights(lower, set) == settings.weights.weights(case.size, set)
        && settings.network(lower, set).is_some() == settings.network(case.size, set).is_some()
}
