//! Chooses the replica that a survey needs next.

use super::findings::{Findings, ReplicaRun};
use crate::lab::common::stats::FEWEST_VALUES;
use crate::lab::measure::arena::Case;

/// A replica that is to be run. The case and the entrant are given by their places.
#[derive(Clone, Copy)]
pub struct ReplicaJob {
    pub case: usize,
    pub entrant: usize,
    /// From 1, for each case and entrant.
    pub number: u64,
}

/// How urgently one entrant in one case needs a replica. Of two needs, the greater goes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Need {
    /// How much a second of work would narrow the result.
    Precision(f64),
    /// How many of its first few replicas are yet to start.
    FirstReplicas(u64),
}

pub struct Plan {
    /// For each case, each entrant's findings.
    pub findings: Vec<Vec<Findings>>,
    /// How often a submission plays each case, if the time is to go where it narrows their total.
    games: Option<Vec<usize>>,
    most_replicas: u64,
}

impl Plan {
    pub fn new(cases: &[Case], entrants: usize, most_replicas: u64, is_submission: bool) -> Self {
        let mut findings = Vec::new();
        for _ in cases {
            findings.push((0..entrants).map(|_| Findings::default()).collect());
        }
        let mut games = None;
        if is_submission {
            games = Some(cases.iter().map(Case::official_count).collect());
        }
        Self { findings, games, most_replicas }
    }

    /// Starts the replica that is needed most. `None` once all are started.
    pub fn next(&mut self) -> Option<ReplicaJob> {
        let mut neediest = None;
        let mut greatest_need = None;
        for (case, entrants) in self.findings.iter().enumerate() {
            for (entrant, findings) in entrants.iter().enumerate() {
                let need = self.need(findings, entrant);
                let is_neediest = greatest_need.is_none_or(|greatest| need > greatest);
                if findings.started < self.most_replicas && is_neediest {
                    neediest = Some(ReplicaJob { case, entrant, number: findings.started + 1 });
                    greatest_need = Some(need);
                }
            }
        }
        let job = neediest?;
        self.findings[job.case][job.entrant].started = job.number;
        Some(job)
    }

    /// Each entrant first gets a few replicas in each case. From then on they share the time
    /// equally, except in a submission. There it goes where a second narrows the total's interval
    /// most (Neyman's allocation).
    fn need(&self, findings: &Findings, entrant: usize) -> Need {
        if findings.started < FEWEST_VALUES as u64 {
            return Need::FirstReplicas(FEWEST_VALUES as u64 - findings.started);
        }
        // Until its first replicas are all in, its margin says nothing.
        if findings.replicas.count() < FEWEST_VALUES as u64 {
            return Need::Precision(0.0);
        }
        let total_chance: f64 = self.findings.iter().map(|case| case[entrant].chance).sum();
        let margin =
            if total_chance > 0.0 { (findings.margin / total_chance).min(1.0) } else { 1.0 };
        Need::Precision(margin * margin / findings.time.as_secs_f64())
    }

    pub fn add(&mut self, job: ReplicaJob, run: ReplicaRun) {
        let findings = &mut self.findings[job.case][job.entrant];
        findings.add(run);
        if let Some(games) = &self.games {
            let risk = findings.replicas.risk();
            findings.chance = games[job.case] as f64 * risk.loss_chance.value.unwrap_or(0.0);
            findings.margin = games[job.case] as f64 * risk.margin();
        }
    }

    /// From now on, the threads find nothing left to start.
    pub fn end(&mut self) {
        self.most_replicas = 0;
    }

    pub fn share_done(&self) -> f64 {
        let all = self.findings.iter().flatten();
        let finished: u64 = all.clone().map(|findings| findings.replicas.count()).sum();
        finished as f64 / (self.most_replicas as f64 * all.count() as f64)
    }
}
