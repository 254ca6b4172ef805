//! Replicas of some players in some cases, on all cores.

use super::policies::{Losses, Refereed};
use super::probe;
use super::{Replica, Replicas, Splitting};
use crate::arena::{Case, Entrant};
use crate::bot::settings::Settings;
use crate::monitor::{Monitor, Until};
use crate::random::random_stream;
use crate::stats::FEWEST_VALUES;
use crate::text::counted;
use anyhow::Result;
use rand::Rng;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// For each case and entrant. More would add nothing but memory.
pub const MAX_REPLICAS: u64 = 10_000;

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
    /// What its replicas took, and how many they come to with the parts of unfinished ones.
    time: Duration,
    done: f64,
    /// The case's part in a submission's chance, and in that figure's upper margin.
    chance: f64,
    margin: f64,
}

impl Findings {
    /// About how much of one thread's time a reliable figure takes in all. `None` before any turn.
    pub fn time_needed(&self) -> Option<Duration> {
        (self.done > 0.0).then(|| self.time.mul_f64((self.replicas.needed() / self.done).min(1e6)))
    }
}

impl Survey<'_> {
    /// For each case, each entrant's findings. If the monitor stops it, those so far.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Vec<Vec<Findings>>> {
        let start = Instant::now();
        let until = Until { deadline: self.time.map(|time| start + time), outer: monitor };
        for entrant in self.entrants.iter().filter(|entrant| entrant.command.is_some()) {
            probe::check(entrant, &self.cases[0], &until)?;
        }
        let count = self.cases.len() * self.entrants.len();
        let all = Mutex::new((0..count).map(|_| Findings::default()).collect::<Vec<_>>());
        let work = |_: rayon::BroadcastContext| {
            while let Some((job, number)) =
                self.next_job(&all, start, monitor).filter(|_| !until.should_stop())
            {
                let began = Instant::now();
                let result = self.replica(job, number, &until);
                let mut all = all.lock().expect("no thread panics");
                if result.is_err() {
                    // The other threads then find nothing left to start.
                    all.iter_mut().for_each(|findings| findings.started = MAX_REPLICAS);
                }
                all[job].time += began.elapsed();
                self.add(job, &mut all[job], result?);
            }
            anyhow::Ok(())
        };
        rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        let mut all = all.into_inner().expect("no thread panics").into_iter();
        Ok(self.cases.iter().map(|_| all.by_ref().take(self.entrants.len()).collect()).collect())
    }

    /// Whether the cases are the official kinds, so that it is their total that counts.
    pub fn is_submission(&self) -> bool {
        let is_measured = |kind: &Case| self.cases.iter().any(|case| case.is_same_kind(kind));
        Case::official_kinds().iter().all(is_measured)
    }

    fn add(
        &self,
        job: usize,
        findings: &mut Findings,
        (replica, losses): (Option<Replica>, Losses),
    ) {
        let part = losses.latest_turn as f64 / self.splitting.horizon as f64;
        findings.done += if replica.is_some() { 1.0 } else { part.min(1.0) };
        findings.replicas.0.extend(replica);
        findings.losses.merge(losses);
        if self.cases.len() > 1 && self.is_submission() {
            let risk = findings.replicas.risk();
            let games = self.cases[job / self.entrants.len()].official_count() as f64;
            findings.chance = games * risk.loss_chance.value.unwrap_or(0.0);
            findings.margin = games * risk.margin();
        }
    }

    /// The case and entrant that needs a replica most, and that replica's number. Each first gets a
    /// few. From then on they share the time equally, except in a submission. There it goes where a
    /// second narrows the total's interval most (Neyman's allocation).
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
        let players = self.entrants.len();
        let mut neediest = None;
        for (job, findings) in all.iter().enumerate() {
            let total: f64 =
                all.iter().skip(job % players).step_by(players).map(|it| it.chance).sum();
            let margin = if total > 0.0 { (findings.margin / total).min(1.0) } else { 1.0 };
            let is_owed = findings.started < FEWEST_VALUES as u64;
            // Until a case's first replicas are all in, its margin says nothing.
            let is_awaited = !is_owed && findings.replicas.0.len() < FEWEST_VALUES;
            let gain = if is_awaited { 0.0 } else { margin * margin / findings.time.as_secs_f64() };
            let need = if is_owed { (1, -(findings.started as f64)) } else { (0, gain) };
            let is_open = findings.started < self.replicas.unwrap_or(MAX_REPLICAS);
            if is_open && neediest.is_none_or(|(_, most)| need > most) {
                neediest = Some((job, need));
            }
        }
        let (job, _) = neediest?;
        all[job].started += 1;
        Some((job, all[job].started))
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
        // Each kind has its own stream, so that their errors are independent.
        let mut random = random_stream(self.seed ^ case.kind_hash(), number);
        let mut policy = Refereed {
            case,
            entrant,
            contestant: &mut *contestant,
            monitor,
            turns: self.splitting.turns,
            keeps_games: self.keeps_games,
            random: random_stream(random.random(), 0),
            losses: Losses::default(),
        };
        let replica = self.splitting.replica(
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
