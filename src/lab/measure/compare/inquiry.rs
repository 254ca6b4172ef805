//! Runs the pilot, and then each case's method.

use super::answer::{compare_grades, Answer, CaseAnswer, Evidence};
use super::pilot::{Pilot, PILOT_GAMES};
use super::plan::Planner;
use crate::lab::common::monitor::{Monitor, Part, Trial};
use crate::lab::common::random::random_stream;
use crate::lab::common::stats::{Comparison, Duel, Method, Verdict};
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{Arena, Case, Entrant, Tally};
use crate::lab::measure::grade::{needs_whole_games, Grades, Grading, Sampler};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::measure::risk::{
    probe, Danger, Findings, Splitting, Submission, Survey, Unfit, DEFAULT_WALKERS,
};
use anyhow::{Context, Result};
use rand::Rng;
use std::time::{Duration, Instant};

/// The most of a run's time that the pilot takes.
const PILOT_SHARE: f64 = 0.12;
const LONGEST_PILOT: Duration = Duration::from_secs(30);
/// With time for fewer replicas than this, each gets half the walkers.
const MANY_REPLICAS: f64 = 24.0;
/// With no limit of time: the blocks of the pilot, the games of a count, and the replicas.
const FIXED_PILOT_BLOCKS: u64 = 4000;
const FIXED_GAMES: u64 = 300;
const FIXED_REPLICAS: u64 = 16;

/// What the answer is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The figures are read, so the run takes all its time.
    Figures,
    /// Only the verdict on the first two players counts, so the run ends once that is sure.
    Verdict,
    /// The same, where the first player only has to do no harm.
    SideEffect,
}

#[derive(Clone, Copy)]
pub struct SplittingOptions {
    /// By default, as many as there is time for.
    pub walkers: Option<u32>,
    pub danger: Danger,
    /// The most for each case and player.
    pub replicas: Option<u64>,
}

pub struct Inquiry<'a> {
    /// Each of another kind.
    pub cases: &'a [Case],
    pub entrants: &'a [Entrant<'a>],
    pub judge: &'a JudgeSource,
    pub purpose: Purpose,
    /// `None` lets the pilot choose for each case.
    pub method: Option<Method>,
    /// The number of blocks that wins a game.
    pub turns: u64,
    pub splitting: SplittingOptions,
    pub keeps_games: bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(cases: &'a [Case], entrants: &'a [Entrant<'a>], judge: &'a JudgeSource) -> Self {
        Self {
            cases,
            entrants,
            judge,
            purpose: Purpose::Figures,
            method: None,
            turns: TURNS_TO_WIN,
            splitting: SplittingOptions { walkers: None, danger: Danger::Shape, replicas: None },
            keeps_games: false,
        }
    }

    /// If the monitor stops it, this is the answer so far.
    pub fn run(&self, trial: Trial) -> Result<Answer> {
        if self.method == Some(Method::Grades) {
            for case in self.cases {
                Sampler::check(self.judge, case)?;
            }
        }
        let start = Instant::now();
        let time_left = || trial.time.map(|time| time.saturating_sub(start.elapsed()));
        let pilots = self.pilots(trial)?;
        let planner = Planner {
            pilots: &pilots,
            entrants: self.entrants,
            judge: self.judge,
            time: time_left(),
        };
        let splitting = self.splitting(&planner);
        let jobs = self.jobs(&planner, splitting, &trial.until())?;

        let mut evidence: Vec<Evidence> = pilots.iter().map(|_| Evidence::Count).collect();
        let mut more_games = vec![Vec::new(); pilots.len()];
        let mut share_left: f64 = jobs.iter().map(|job| job.share).sum();
        for job in &jobs {
            let place = job.cases[0];
            let pilot = &pilots[place];
            let monitor = &Part { from: 1.0 - share_left, share: job.share, outer: trial.monitor };
            let time = time_left().map(|time| time.mul_f64((job.share / share_left).min(1.0)));
            let seed = random_stream(trial.seed ^ pilot.case.kind_hash(), 0).random();
            let own = Trial { time, seed, monitor };
            share_left -= job.share;
            match job.method {
                Method::Count => {
                    more_games[place] = self.count(&pilot.case, &planner, pilot, own)?
                }
                Method::LowerRim => evidence[place] = self.count_under_rim(&planner, pilot, own)?,
                Method::Grades => evidence[place] = Evidence::Grades(self.grade(pilot, own)?),
                Method::Splitting => {
                    let own = Trial { seed: trial.seed, ..own };
                    for (&place, findings) in job.cases.iter().zip(self.split(job, splitting, own)?)
                    {
                        evidence[place] = Evidence::Splitting(findings);
                    }
                }
            }
        }
        let mut cases = Vec::new();
        for ((mut pilot, evidence), games) in pilots.into_iter().zip(evidence).zip(more_games) {
            pilot.add_games(games);
            cases.push(CaseAnswer { pilot, evidence });
        }
        Ok(Answer { cases })
    }

    fn pilots(&self, trial: Trial) -> Result<Vec<Pilot>> {
        let arena = Arena {
            games: Some(PILOT_GAMES),
            blocks: if trial.time.is_none() { Some(FIXED_PILOT_BLOCKS) } else { None },
            time: trial.time.map(|time| time.mul_f64(PILOT_SHARE).min(LONGEST_PILOT)),
            ..self.arena(self.cases, trial.seed)
        };
        let tallies = arena.run(&Part { from: 0.0, share: 0.0, outer: trial.monitor })?;
        let cases = self.cases.iter().cloned();
        Ok(cases.zip(tallies).map(|(case, tallies)| Pilot { case, tallies }).collect())
    }

    fn arena(&self, cases: &[Case], seed: u64) -> Arena<'a> {
        Arena {
            // An official case brings a seed, but a submission may meet any blocks.
            cases: cases.iter().map(|case| Case { seed: None, ..case.clone() }).collect(),
            entrants: self.entrants.to_vec(),
            turns: Some(self.turns),
            seed: seed.cast_signed(),
            keeps_games: self.keeps_games,
            ..Arena::default()
        }
    }

    fn splitting(&self, planner: &Planner) -> Splitting {
        let SplittingOptions { walkers, danger, replicas } = self.splitting;
        let usual = Splitting::for_game(self.turns, walkers.unwrap_or(DEFAULT_WALKERS), danger);
        let is_short = planner.time.is_none() || planner.replicas(usual) < MANY_REPLICAS;
        if walkers.is_none() && replicas.is_none() && is_short {
            Splitting { walkers: DEFAULT_WALKERS / 2, ..usual }
        } else {
            usual
        }
    }

    /// One job for each case that needs more than its pilot, and one for all those that are split.
    fn jobs(
        &self,
        planner: &Planner,
        splitting: Splitting,
        until: &dyn Monitor,
    ) -> Result<Vec<Job>> {
        let can_split = self.can_split(planner, splitting, until)?;
        let mut jobs = Vec::new();
        let mut split = Job { method: Method::Splitting, cases: Vec::new(), share: 0.0 };
        for (place, pilot) in planner.pilots.iter().enumerate() {
            if self.is_decided_by(pilot) {
                continue;
            }
            let method = self.method.unwrap_or_else(|| planner.method(pilot, can_split));
            if method == Method::Splitting {
                split.cases.push(place);
                split.share += planner.share(pilot);
            } else {
                jobs.push(Job { method, cases: vec![place], share: planner.share(pilot) });
            }
        }
        if !split.cases.is_empty() {
            jobs.push(split);
        }
        Ok(jobs)
    }

    /// Fails if splitting was asked for, and a bot is unfit for it.
    fn can_split(
        &self,
        planner: &Planner,
        splitting: Splitting,
        until: &dyn Monitor,
    ) -> Result<bool> {
        let is_wanted = match self.method {
            Some(method) => method == Method::Splitting,
            None => planner.has_time_for(splitting),
        };
        if !is_wanted {
            return Ok(false);
        }
        for entrant in self.entrants.iter().filter(|entrant| entrant.command.is_some()) {
            match probe::check(entrant, &self.cases[0], until) {
                Err(error) if error.is::<Unfit>() && self.method.is_none() => return Ok(false),
                result => result?,
            }
        }
        Ok(true)
    }

    fn is_decided_by(&self, pilot: &Pilot) -> bool {
        let [own, other, ..] = &pilot.tallies[..] else { return false };
        let comparison = Duel::comparison(&[Duel::new([&own.rows, &other.rows])]);
        // Players that answered alike in a few games may yet part in a dangerous pit.
        comparison.verdict() != Verdict::Level && self.is_decided(comparison)
    }

    fn is_decided(&self, comparison: Comparison) -> bool {
        let is_side_effect = self.purpose == Purpose::SideEffect;
        self.purpose != Purpose::Figures && Comparison { is_side_effect, ..comparison }.is_decided()
    }

    fn count(
        &self,
        case: &Case,
        planner: &Planner,
        pilot: &Pilot,
        trial: Trial,
    ) -> Result<Vec<Tally>> {
        let mut arena = self.arena(std::slice::from_ref(case), trial.seed);
        arena.time = trial.time;
        if trial.time.is_none() {
            arena.games = Some(FIXED_GAMES);
            arena.blocks = Some(planner.moves(pilot) as u64);
        }
        Ok(arena.run(trial.monitor)?.remove(0))
    }

    fn count_under_rim(&self, planner: &Planner, pilot: &Pilot, trial: Trial) -> Result<Evidence> {
        let case = &pilot.case;
        let rim = planner.rim(pilot).with_context(|| {
            format!("{case} has no lower rim: it is too low, or our bot is another player there")
        })?;
        let tallies = self.count(&case.under_rim(rim), planner, pilot, trial)?;
        Ok(Evidence::LowerRim { rim, tallies })
    }

    fn grade(&self, pilot: &Pilot, trial: Trial) -> Result<Grades> {
        let start = Instant::now();
        let grading = Grading {
            sampler: &Sampler::new(self.judge, &pilot.case)?,
            entrants: self.entrants,
            has_whole_games: needs_whole_games(self.entrants, &pilot.case, &trial.until())?,
            is_enough: &|grades| {
                self.entrants.len() > 1 && self.is_decided(compare_grades(grades, pilot, 0, 1))
            },
        };
        if grading.has_whole_games {
            trial
                .monitor
                .note("A bot keeps state, so it plays whole games, which tell less.".into());
        }
        grading.run(Trial {
            time: trial.time.map(|time| time.saturating_sub(start.elapsed())),
            ..trial
        })
    }

    fn split(&self, job: &Job, splitting: Splitting, trial: Trial) -> Result<Vec<Vec<Findings>>> {
        let cases: Vec<Case> = job.cases.iter().map(|&place| self.cases[place].clone()).collect();
        let fixed_replicas = if trial.time.is_none() { Some(FIXED_REPLICAS) } else { None };
        let survey = Survey {
            cases: &cases,
            entrants: self.entrants,
            judge: &self.judge.player,
            splitting,
            replicas: self.splitting.replicas.or(fixed_replicas),
            keeps_games: self.keeps_games,
            is_submission: Submission::is_made_of(self.cases),
            // With no time the run must repeat exactly, in whatever order its replicas end.
            is_enough: &|findings| match findings {
                [own, other, ..] if trial.time.is_some() => {
                    self.is_decided(own.replicas.compare(&other.replicas))
                }
                _ => false,
            },
        };
        survey.run(trial)
    }
}

/// A part of the run after the pilot.
struct Job {
    method: Method,
    /// Their places. Only splitting takes several at once.
    cases: Vec<usize>,
    /// Its share of the time.
    share: f64,
}
