//! Runs a candidate's checks, and turns them into one verdict.

use super::check::{Aim, Check, Finding};
use crate::lab::common::monitor::{Monitor, Trial, Until};
use crate::lab::common::random::random_stream;
use crate::lab::common::stats::Verdict;
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use rand::Rng;
use std::time::{Duration, Instant};

/// A kind of file that the gate rules on.
pub trait Subject {
    /// What such a file says.
    type Content: PartialEq;

    fn read(&self, text: &str) -> Result<Self::Content>;

    /// What the run began with.
    fn start(&self) -> &Self::Content;

    /// A comparison for each way in which the two differ.
    fn checks(&self, candidate: &Self::Content, rival: &Self::Content) -> Result<Vec<Check>>;

    fn judge(&self) -> &JudgeSource;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rival {
    Start,
    Output,
}

pub struct Ruling {
    rivals: Vec<Rival>,
    /// They end as soon as the candidate cannot be taken.
    pub findings: Vec<(Rival, Finding)>,
    /// About how long the gate would need to settle all that is not shown.
    pub time_needed: Duration,
}

impl Ruling {
    /// The candidate is taken if this is `Better`.
    pub fn verdict(&self) -> Verdict {
        let is_any =
            |verdict| self.findings.iter().any(|(_, it)| it.comparison.verdict() == verdict);
        if is_any(Verdict::Worse) {
            Verdict::Worse
        } else if is_any(Verdict::NotShown) {
            Verdict::NotShown
        } else if self.rivals.iter().all(|&rival| self.beats(rival)) {
            Verdict::Better
        } else {
            Verdict::Level
        }
    }

    /// The first against which the candidate was worse, or else did not gain.
    pub fn deciding_rival(&self) -> Rival {
        let worse = self.findings.iter().find(|(_, it)| it.comparison.verdict() == Verdict::Worse);
        let unbeaten = self.rivals.iter().find(|&&rival| !self.beats(rival));
        *worse.map(|(rival, _)| rival).or(unbeaten).unwrap_or(&Rival::Start)
    }

    fn beats(&self, rival: Rival) -> bool {
        let mut gains =
            self.findings.iter().filter(|(own, it)| *own == rival && it.aim == Aim::Gain);
        gains.any(|(_, it)| it.comparison.verdict() == Verdict::Better)
    }
}

/// `output` is what the output holds now, if anything.
pub fn rule<S: Subject>(
    subject: &S,
    candidate: &S::Content,
    output: Option<&S::Content>,
    trial: Trial,
) -> Result<Ruling> {
    let output = output.filter(|&output| output != subject.start());
    let mut ruling =
        Ruling { rivals: Vec::new(), findings: Vec::new(), time_needed: Duration::ZERO };
    let mut checks = Vec::new();
    for (rival, content) in [(Rival::Start, Some(subject.start())), (Rival::Output, output)] {
        let Some(content) = content else { continue };
        ruling.rivals.push(rival);
        checks.extend(subject.checks(candidate, content)?.into_iter().map(|check| (rival, check)));
    }
    // With no gain, the guards need not be measured.
    checks.sort_by_key(|(_, check)| check.aim == Aim::Guard);
    let shares = shares(&checks);
    let start = Instant::now();
    let quiet = &Until { deadline: None, outer: trial.monitor };
    for (index, (rival, check)) in checks.into_iter().enumerate() {
        if check.aim == Aim::Guard && ruling.verdict() == Verdict::Level {
            break;
        }
        let left: f64 = shares[index..].iter().sum();
        trial.monitor.progress(1.0 - left, format!("testing on fresh seeds: {}", check.cases[0]));
        let time = trial
            .time
            .map(|time| time.saturating_sub(start.elapsed()).mul_f64(shares[index] / left));
        let seed = random_stream(trial.seed, index as u64).random();
        let finding = check.measure(subject.judge(), Trial { time, seed, monitor: quiet })?;
        if finding.comparison.verdict() == Verdict::NotShown {
            ruling.time_needed = ruling.time_needed.max(finding.time_needed.div_f64(shares[index]));
        }
        ruling.findings.push((rival, finding));
        if ruling.verdict() == Verdict::Worse || quiet.should_stop() {
            break;
        }
    }
    ruling.findings.sort_by_key(|(rival, it)| (*rival == Rival::Output, it.aim == Aim::Guard));
    Ok(ruling)
}

/// The gains together get as much time as the guards.
fn shares(checks: &[(Rival, Check)]) -> Vec<f64> {
    let alike = |aim| checks.iter().filter(|(_, check)| check.aim == aim).count() as f64;
    let weights: Vec<f64> = checks.iter().map(|(_, check)| alike(check.aim).recip()).collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}
