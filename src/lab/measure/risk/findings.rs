//! What a survey has found so far, and so which replica it needs next.

use super::policies::Losses;
use super::splitting::Replica;
use super::summary::{Reliability, Replicas, Risk, TOO_SAFE};
use crate::lab::common::stats::{Estimate, FEWEST_VALUES};
use crate::lab::measure::arena::Case;
use std::time::Duration;

/// For each case and entrant. More would add nothing but memory.
pub const MAX_REPLICAS: u64 = 10_000;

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
    /// About how long all threads would take for a reliable figure. `None` before any turn.
    pub fn time_needed(&self) -> Option<Duration> {
        // A replica grows as it goes, and few replicas understate their spread.
        let replicas = 2.0 * self.replicas.needed() / rayon::current_num_threads() as f64;
        (self.done > 0.0).then(|| self.time.mul_f64((replicas / self.done).min(1e6)))
    }

    /// Each job first gets a few replicas. From then on they share the time equally, except in a
    /// submission. There it goes where a second narrows the total's interval most (Neyman's allocation).
    fn need(&self, total_chance: f64) -> (bool, f64) {
        if self.started < FEWEST_VALUES as u64 {
            return (true, -(self.started as f64));
        }
        // Until its first replicas are all in, its margin says nothing.
        if self.replicas.0.len() < FEWEST_VALUES {
            return (false, 0.0);
        }
        let margin = if total_chance > 0.0 { (self.margin / total_chance).min(1.0) } else { 1.0 };
        (false, margin * margin / self.time.as_secs_f64())
    }
}

/// An entrant's chance to lose any of the 15 official cases, if all their kinds were measured.
pub fn submission(cases: &[Case], findings: &[Vec<Findings>], entrant: usize) -> Option<Estimate> {
    let mut games = Vec::new();
    for kind in Case::official_kinds() {
        let case = cases.iter().position(|case| case.is_same_kind(&kind))?;
        games.push((findings[case][entrant].replicas.risk(), kind.official_count()));
    }
    Some(Risk::any_loss(&games))
}

pub struct Plan {
    /// For each case, each entrant's.
    pub findings: Vec<Vec<Findings>>,
    /// How often a submission plays each case, if the cases make one up.
    games: Option<Vec<usize>>,
    most_replicas: u64,
}

impl Plan {
    pub fn new(cases: &[Case], entrants: usize, most_replicas: u64) -> Self {
        let findings: Vec<Vec<Findings>> =
            cases.iter().map(|_| (0..entrants).map(|_| Findings::default()).collect()).collect();
        let games = submission(cases, &findings, 0)
            .map(|_| cases.iter().map(Case::official_count).collect());
        Self { findings, games, most_replicas }
    }

    /// The case and the entrant that need a replica most, and that replica's number.
    pub fn next(&mut self) -> Option<(usize, usize, u64)> {
        let mut neediest = None;
        for (case, entrants) in self.findings.iter().enumerate() {
            for (entrant, findings) in entrants.iter().enumerate() {
                let need = findings.need(self.findings.iter().map(|it| it[entrant].chance).sum());
                if findings.started < self.most_replicas
                    && neediest.is_none_or(|(_, _, most)| need > most)
                {
                    neediest = Some((case, entrant, need));
                }
            }
        }
        let (case, entrant, _) = neediest?;
        self.findings[case][entrant].started += 1;
        Some((case, entrant, self.findings[case][entrant].started))
    }

    /// A replica that was stopped has `played` only a share of its turns.
    pub fn add(
        &mut self,
        case: usize,
        entrant: usize,
        replica: Option<Replica>,
        losses: Losses,
        played: f64,
        time: Duration,
    ) {
        let findings = &mut self.findings[case][entrant];
        findings.time += time;
        findings.done += if replica.is_some() { 1.0 } else { played.min(1.0) };
        findings.replicas.0.extend(replica);
        findings.losses.merge(losses);
        if let Some(games) = &self.games {
            let risk = findings.replicas.risk();
            findings.chance = games[case] as f64 * risk.loss_chance.value.unwrap_or(0.0);
            findings.margin = games[case] as f64 * risk.margin();
        }
    }

    /// After an error, the other threads find nothing left to start.
    pub fn abandon(&mut self) {
        self.most_replicas = 0;
    }

    pub fn share_done(&self) -> f64 {
        let all = self.findings.iter().flatten();
        let finished: u64 = all.clone().map(|findings| findings.replicas.count()).sum();
        finished as f64 / (self.most_replicas as f64 * all.count() as f64)
    }
}

/// About how long a whole survey would need for the figures that it lacks, of which some may matter.
pub fn time_for_figures(findings: &[Vec<Findings>]) -> Option<Duration> {
    let all = findings.iter().flatten();
    let lacking = all.clone().filter(|findings| {
        let risk = findings.replicas.risk();
        matches!(risk.reliability, Reliability::TooFew | Reliability::Disagree)
            && !risk.is_under(TOO_SAFE)
    });
    Some(lacking.filter_map(Findings::time_needed).max()? * all.count() as u32)
}
