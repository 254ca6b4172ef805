//! Runs a candidate's checks, and turns them into one verdict.

use super::check::{Aim, Check, Finding};
use crate::lab::common::monitor::{Trial, Until};
use crate::lab::common::random::random_stream;
use crate::lab::common::stats::{Comparison, Estimate, Verdict};
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use rand::Rng;
use std::time::{Duration, Instant};

/// The ratio that is feared of a guard that gave no figure.
const UNMEASURED_GUARD: f64 = 0.1;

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

/// How the candidate did in one check against one rival.
pub struct RivalFinding {
    pub rival: Rival,
    pub finding: Finding,
}

impl RivalFinding {
    fn verdict(&self) -> Verdict {
        self.finding.comparison.verdict()
    }
}

pub struct Ruling {
    rivals: Vec<Rival>,
    /// They end as soon as the candidate cannot be taken.
    pub findings: Vec<RivalFinding>,
    /// About how long the gate would need to settle all that is not shown.
    pub time_needed: Duration,
}

impl Ruling {
    /// The candidate is taken if this is `Better`.
    pub fn verdict(&self) -> Verdict {
        if self.first_worse().is_some() {
            Verdict::Worse
        } else if self.findings.iter().any(|finding| self.holds_up(finding)) {
            Verdict::NotShown
        } else if self.rivals.iter().all(|&rival| self.least_gain(rival).is_some()) {
            Verdict::Better
        } else {
            Verdict::Level
        }
    }

    /// The first against which the candidate was worse, or else did not gain.
    pub fn deciding_rival(&self) -> Rival {
        let unbeaten = self.rivals.iter().find(|&&rival| self.least_gain(rival).is_none());
        self.first_worse().or(unbeaten.copied()).unwrap_or(Rival::Start)
    }

    /// Whether some side effect was left open.
    pub fn has_open_guard(&self) -> bool {
        let mut guards = self.findings.iter().filter(|ruled| ruled.finding.aim == Aim::Guard);
        guards.any(|ruled| ruled.verdict() == Verdict::NotShown)
    }

    fn first_worse(&self) -> Option<Rival> {
        let worse = self.findings.iter().find(|ruled| ruled.verdict() == Verdict::Worse)?;
        Some(worse.rival)
    }

    /// An open guard does not hold up a gain that outweighs the harm that it suggests.
    fn holds_up(&self, ruled: &RivalFinding) -> bool {
        let Finding { aim, comparison, .. } = &ruled.finding;
        let gain = self.least_gain(ruled.rival).unwrap_or(0.0);
        let is_outweighed = *aim == Aim::Guard && gain * feared_ratio(comparison) >= 1.0;
        ruled.verdict() == Verdict::NotShown && !is_outweighed
    }

    /// At least how many times as long the candidate lasts where it gains most. `None` if it is
    /// nowhere better than this rival.
    fn least_gain(&self, rival: Rival) -> Option<f64> {
        let gains = self.findings.iter().filter(|ruled| {
            ruled.rival == rival
                && ruled.finding.aim == Aim::Gain
                && ruled.verdict() == Verdict::Better
        });
        gains.map(|ruled| ruled.finding.comparison.ratio.low).reduce(f64::max)
    }
}

/// What an open guard's ratio is taken to be: halfway from its value down to its interval's end, less
/// the harm that counts as level. The end itself will not do, as that of grades stays far down
/// however long they run.
fn feared_ratio(comparison: &Comparison) -> f64 {
    match comparison.ratio {
        Estimate { value: Some(value), low, .. } if low > 0.0 => {
            (value * low).sqrt() * comparison.margin()
        }
        _ => UNMEASURED_GUARD,
    }
}

struct RivalCheck {
    rival: Rival,
    check: Check,
}

/// `output` is what the output holds now, if anything.
pub fn rule<S: Subject>(
    subject: &S,
    candidate: &S::Content,
    output: Option<&S::Content>,
    trial: Trial,
) -> Result<Ruling> {
    let mut rivals = vec![(Rival::Start, subject.start())];
    if let Some(output) = output.filter(|&output| output != subject.start()) {
        rivals.push((Rival::Output, output));
    }
    let mut ruling =
        Ruling { rivals: Vec::new(), findings: Vec::new(), time_needed: Duration::ZERO };
    let mut checks = Vec::new();
    for (rival, content) in rivals {
        ruling.rivals.push(rival);
        for check in subject.checks(candidate, content)? {
            checks.push(RivalCheck { rival, check });
        }
    }
    // With no gain, the guards need not be measured.
    checks.sort_by_key(|next| next.check.aim == Aim::Guard);
    let shares = shares(&checks);
    let start = Instant::now();
    for (index, RivalCheck { rival, check }) in checks.into_iter().enumerate() {
        if check.aim == Aim::Guard && ruling.verdict() == Verdict::Level {
            break;
        }
        // A check that is decided early leaves its time to the later ones.
        let share = shares[index];
        let share_left: f64 = shares[index..].iter().sum();
        let time_left = trial.time.map(|time| time.saturating_sub(start.elapsed()));
        let own = Trial {
            time: time_left.map(|time| time.mul_f64(share / share_left)),
            seed: random_stream(trial.seed, index as u64).random(),
            monitor: &Until { deadline: None, outer: trial.monitor },
        };
        let status = format!("testing on fresh seeds: {}", check.cases[0]);
        trial.monitor.progress(1.0 - share_left, status);
        let ruled = RivalFinding { rival, finding: check.measure(subject.judge(), own)? };
        if ruling.holds_up(&ruled) {
            ruling.time_needed = ruling.time_needed.max(ruled.finding.time_needed.div_f64(share));
        }
        ruling.findings.push(ruled);
        if ruling.verdict() == Verdict::Worse || trial.monitor.should_stop() {
            break;
        }
    }
    ruling
        .findings
        .sort_by_key(|ruled| (ruled.rival == Rival::Output, ruled.finding.aim == Aim::Guard));
    Ok(ruling)
}

/// The gains together get as much time as the guards.
fn shares(checks: &[RivalCheck]) -> Vec<f64> {
    let alike = |aim| checks.iter().filter(|other| other.check.aim == aim).count() as f64;
    let weights: Vec<f64> = checks.iter().map(|own| alike(own.check.aim).recip()).collect();
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / sum).collect()
}
