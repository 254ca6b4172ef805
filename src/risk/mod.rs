//! Estimates losses that are too rare to count.

mod danger;
mod policies;
mod splitting;
mod summary;

pub use danger::Danger;
pub use policies::{Fault, Losses};
pub use splitting::{Replica, Splitting};
pub use summary::{Reliability, Replicas, Risk};

use crate::arena::referee::TURNS_TO_WIN;
use crate::arena::{Case, Entrant, Simulator};
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::Network;
use crate::bot::evaluator::Evaluator;
use crate::bot::player::Player;
use crate::bot::settings::Settings;
use crate::game::Pit;
use crate::monitor::{Monitor, Silent, Until};
use crate::random::{random_stream, Random};
use crate::text::counted;
use anyhow::Result;
use policies::{Greedy, Refereed};
use rand::Rng;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub const DEFAULT_WALKERS: u32 = 16;
/// The rate of losses has settled well before this.
const LONGEST_HORIZON: u64 = 1000;

impl Splitting {
    pub fn for_game(turns: u64, walkers: u32, danger: Danger) -> Self {
        Self { turns, horizon: turns.clamp(TURNS_TO_WIN, LONGEST_HORIZON), walkers, danger }
    }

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

/// Replicas of some entrants in some cases, on all cores.
pub struct Survey<'a> {
    pub cases: Vec<Case>,
    pub entrants: Vec<Entrant<'a>>,
    /// For each entrant, the bot whose network is a measure of danger.
    pub guides: Vec<Settings>,
    pub splitting: Splitting,
    /// For each case and entrant. The run ends by this or by the time.
    pub replicas: Option<u64>,
    pub time: Option<Duration>,
    pub seed: u64,
    pub keeps_games: bool,
}

/// One entrant in one case.
#[derive(Default)]
pub struct Findings {
    pub replicas: Replicas,
    pub losses: Losses,
    started: u64,
    time: Duration,
}

impl Survey<'_> {
    /// For each case, each entrant's findings. If the monitor stops it, those so far.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Vec<Vec<Findings>>> {
        let start = Instant::now();
        let until = Until { deadline: self.time.map(|time| start + time), outer: monitor };
        let count = self.cases.len() * self.entrants.len();
        let all = Mutex::new((0..count).map(|_| Findings::default()).collect::<Vec<_>>());
        let work = |_: rayon::BroadcastContext| {
            while let Some((job, number)) =
                self.next_job(&all, start, monitor).filter(|_| !until.should_stop())
            {
                let began = Instant::now();
                let (replica, losses) = self.replica(job, number, &until)?;
                let findings = &mut all.lock().expect("no thread panics")[job];
                findings.time += began.elapsed();
                replica.into_iter().for_each(|replica| findings.replicas.add(replica));
                findings.losses.merge(losses);
            }
            anyhow::Ok(())
        };
        rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        let mut all = all.into_inner().expect("no thread panics").into_iter();
        Ok(self.cases.iter().map(|_| all.by_ref().take(self.entrants.len()).collect()).collect())
    }

    /// The case and entrant that is furthest behind, and the number of its next replica. Each first
    /// gets a few replicas, and from then on an equal share of the time.
    fn next_job(
        &self,
        all: &Mutex<Vec<Findings>>,
        start: Instant,
        monitor: &dyn Monitor,
    ) -> Option<(usize, u64)> {
        let mut all = all.lock().expect("no thread panics");
        let finished: u64 = all.iter().map(|findings| findings.replicas.count()).sum();
        let by_count =
            self.replicas.map_or(0.0, |each| finished as f64 / (each as f64 * all.len() as f64));
        let by_time = self.time.map_or(0.0, |time| start.elapsed().div_duration_f64(time));
        monitor.progress(by_count.max(by_time), counted(finished, "replica"));
        let open = all
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| self.replicas.is_none_or(|most| it.started < most));
        let (job, findings) = open.min_by_key(|(_, it)| (it.started.min(5), it.time))?;
        findings.started += 1;
        Some((job, findings.started))
    }

    fn replica(
        &self,
        job: usize,
        number: u64,
        monitor: &dyn Monitor,
    ) -> Result<(Option<Replica>, Losses)> {
        let case = &self.cases[job / self.entrants.len()];
        let entrant = &self.entrants[job % self.entrants.len()];
        let mut guide = self.guides[job % self.entrants.len()].network(case.size, Some(&case.set));
        let mut contestant = entrant.contestant();
        contestant.start_game()?;
        let mut random = random_stream(self.seed, number);
        let mut policy = Refereed {
            case,
            contestant: &mut *contestant,
            monitor,
            turns: self.splitting.turns,
            recording: self.keeps_games.then_some(&entrant.name),
            random: random_stream(random.random(), 0),
            losses: Losses::default(),
        };
        let replica = self.splitting.settled_in(case.size).replica(
            case,
            &mut policy,
            guide.as_mut(),
            &mut random,
            monitor,
            &mut |_| {},
        )?;
        Ok((replica, policy.losses))
    }
}

/// Estimates a player's chance to lose a game of 200 blocks, on all cores, by weighted ensemble
/// splitting. Each replica takes about as long as 100,000 moves, and at least four are needed.
///
/// The player sees the turns of many games in any order. Unless it has a
/// [`memory`](Player::memory), its answer must depend on the turn alone.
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
        entrants: vec![Entrant::in_process(String::new(), new_player)],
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
