//! Replicas of some players in some cases, on all cores.

use super::findings::{Findings, ReplicaRun, MAX_REPLICAS};
use super::losses::Losses;
use super::plan::{Plan, ReplicaJob};
use super::refereed::Refereed;
use super::splitting::Splitting;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::common::random::random_stream;
use crate::lab::measure::arena::{Case, Entrant};
use anyhow::Result;
use rand::Rng;
use std::sync::Mutex;
use std::time::Instant;

pub struct Survey<'a> {
    pub cases: &'a [Case],
    pub entrants: &'a [Entrant<'a>],
    /// Its network measures the danger for an entrant that has none of its own.
    pub judge: &'a Settings,
    pub splitting: Splitting,
    /// The most replicas for each case and entrant. The run ends by this or by its trial's time.
    pub replicas: Option<u64>,
    pub keeps_games: bool,
    /// Whether the cases are part of a submission, whose total matters more than each of them.
    pub is_submission: bool,
    /// Ends the run early, once it holds for the findings of each case.
    pub is_enough: &'a (dyn Fn(&[Findings]) -> bool + Sync),
}

impl Survey<'_> {
    /// Each command must have passed the probe.
    ///
    /// For each case, each entrant's findings. If the monitor stops it, those so far.
    pub fn run(&self, trial: Trial) -> Result<Vec<Vec<Findings>>> {
        let start = Instant::now();
        let until = trial.until();
        let most_replicas = self.replicas.unwrap_or(MAX_REPLICAS);
        let plan = Plan::new(self.cases, self.entrants.len(), most_replicas, self.is_submission);
        let plan = Mutex::new(plan);
        let results = rayon::broadcast(|_| self.work(&plan, trial, start, &until));
        results.into_iter().collect::<Result<()>>()?;
        Ok(plan.into_inner().expect("no thread panics").findings)
    }

    /// One thread's part: replica after replica, each where the plan needs it most.
    fn work(
        &self,
        plan: &Mutex<Plan>,
        trial: Trial,
        start: Instant,
        until: &dyn Monitor,
    ) -> Result<()> {
        while !until.should_stop() {
            let Some(job) = plan.lock().expect("no thread panics").next() else { break };
            let result = self.run_replica(job, trial.seed, until);
            let mut plan = plan.lock().expect("no thread panics");
            let run = result.inspect_err(|_| plan.end())?;
            plan.add(job, run);
            if plan.findings.iter().all(|case| (self.is_enough)(case)) {
                plan.end();
            }
            let by_time = trial.time.map_or(0.0, |time| start.elapsed().div_duration_f64(time));
            trial.monitor.progress(plan.share_done().max(by_time), "estimating".into());
        }
        Ok(())
    }

    fn run_replica(&self, job: ReplicaJob, seed: u64, monitor: &dyn Monitor) -> Result<ReplicaRun> {
        let started = Instant::now();
        let case = &self.cases[job.case];
        let entrant = &self.entrants[job.entrant];
        let network_of = |bot: &Settings| bot.network(case.size, Some(&case.set));
        let own_network = entrant.settings.as_ref().and_then(network_of);
        let mut network = own_network.or_else(|| network_of(self.judge));
        let mut contestant = entrant.contestant();
        contestant.start_game()?;
        // Each kind has its own stream, so that their errors are independent.
        let mut random = random_stream(seed ^ case.kind_hash(), job.number);
        let mut policy = Refereed {
            case,
            entrant,
            contestant: &mut *contestant,
            monitor,
            turns: self.splitting.turns,
            keeps_games: self.keeps_games,
            random: random_stream(random.random(), 0),
            losses: Losses::default(),
            latest_turn: 0,
        };
        let replica = self.splitting.replica(
            case,
            &mut policy,
            network.as_mut(),
            &mut random,
            monitor,
            &mut |_| {},
        )?;
        let played = policy.latest_turn as f64 / self.splitting.horizon as f64;
        Ok(ReplicaRun { replica, played, losses: policy.losses, time: started.elapsed() })
    }
}
