//! A run on a bot's parameters as the driver sees it: the audition, CMA-ES, and the profiles.

use super::audition::{self, Audition, TooShort};
use super::bench::Bench;
use super::encoding::Encoding;
use super::failures::Failures;
use super::state::State;
use super::{migrate, profile};
use crate::gate::ParametersSubject;
use crate::grade::Sampler;
use crate::learn::budget;
use crate::learn::evolution::{Evolution, Generation, Progress};
use crate::learn::learner::{Aspect, Identity, Learner, Session};
use crate::monitor::{Monitor, Silent, Until};
use crate::random::checksum;
use anyhow::{ensure, Result};
use std::time::{Duration, Instant};

/// How many moves a candidate gets in the first generation and in the last, over all cases.
const TURNS: [f64; 2] = [100.0, 400.0];
/// A slow bot gets fewer, so that so many generations fit. With fewer turns than this, an exam says nothing.
const GENERATIONS: usize = 8;
const FEWEST_TURNS: usize = 20;
/// The turns before the search that no other thread can share.
const SERIAL_TURNS: u32 = 60;
/// The share of the time that is kept for the profiles, of which they plan to use this much.
const PROFILE_SHARE: f64 = 0.1;
const PROFILE_PLAN: f64 = 0.7;
/// The curve gets a point in one of so many generations, and is the mean of so many points.
const PLOTTED: u64 = 3;
const SMOOTHING: usize = 3;

pub struct BotTuning<'a> {
    pub bot: ParametersSubject<'a>,
    /// The parameters that keep their values.
    pub held: Vec<String>,
    pub generations: Option<u64>,
    pub seed: u64,
}

impl Learner for BotTuning<'_> {
    type State = State;
    const FORMAT: &'static str = "blockout-parameters-checkpoint";
    const VERSION: u64 = 2;
    const MEASURE: &'static str = "mean error of a move (lower is better)";

    fn migrate(text: &str) -> Result<(Identity, State)> {
        migrate::read(text)
    }

    /// It leaves out the ranges, so that changing one keeps the progress.
    fn identity(&self) -> Identity {
        let cases: Vec<String> = self.bot.cases.iter().map(|case| case.with_seed(0)).collect();
        let names: Vec<&str> = self.bot.start.0.iter().map(|it| &it.name[..]).collect();
        // Only a checksum of the command, which may hold a secret.
        let command = checksum(self.bot.command.as_bytes()).to_string();
        Identity::from([
            (Aspect::Cases, cases.join(" ")),
            (Aspect::Player, command),
            (Aspect::Parameters, names.join(" ")),
        ])
    }

    fn start(&self) -> Result<State> {
        ensure!(
            !self.encoding().free.is_empty(),
            "every parameter is held, so there is nothing to tune"
        );
        let progress = Progress::new(self.encoding().origin(), 1.0);
        Ok(State {
            fingerprint: None,
            shares: Vec::new(),
            progress,
            failures: Failures::default(),
            profiles: Vec::new(),
        })
    }

    fn check(&self, state: &State) -> Result<()> {
        let has_shares = [0, self.bot.cases.len()].contains(&state.shares.len());
        ensure!(
            has_shares && state.shares.iter().all(|it| (0.0..=1.0).contains(it)),
            "a value is out of range"
        );
        state.progress.check()?;
        self.check_bot(state)
    }

    fn learn(&self, state: &mut State, session: &mut Session) -> Result<()> {
        let samplers = self.samplers()?;
        let audition = Audition::hold(
            &self.bot,
            &self.bot.start,
            &samplers[self.slowest_case()],
            session.user,
        )?;
        let encoding = self.encoding();
        let most = self.most_turns(&audition, session)?;
        let first_turns = most.min(TURNS[0] as usize);
        let mut bench = Bench::new(&self.bot, samplers, self.seed, session.monitor)?;
        bench.failures = state.failures.clone().into();
        bench.shares = state.shares.clone();
        if state.shares.is_empty() {
            bench.shares = audition::shares(&bench, first_turns, self.seed, session.monitor)?;
            audition::check_parameters(
                &bench,
                &encoding.free,
                first_turns,
                self.seed,
                session.monitor,
            )?;
        }
        if !session.goes_on() {
            return Ok(());
        }
        state.shares = bench.shares.clone();
        let profile_time = session.budget.map(|it| it.mul_f64(PROFILE_SHARE * PROFILE_PLAN));
        let profile_turns = profile_time.map_or(first_turns, |time| {
            audition.turns_within(time, profile::exams(encoding.free.len()))
        });
        let has_profiles = profile_turns >= FEWEST_TURNS / 2;
        state.fingerprint = Some(audition.fingerprint);
        self.search(
            &bench,
            most,
            if has_profiles { 1.0 - PROFILE_SHARE } else { 1.0 },
            state,
            session,
        )?;
        if has_profiles {
            session.user.progress(session.spent(), "trying each parameter by itself".into());
            let tuned = encoding.decode_named(&state.progress.result);
            state.profiles = profile::measure(
                &bench,
                &tuned,
                &encoding.free,
                profile_turns.min(2000),
                !self.seed,
                session.monitor,
            )?;
        }
        state.failures = bench.failures.into_inner()?;
        Ok(())
    }

    fn candidate(&self, state: &State) -> Result<Option<String>> {
        let tuned = self.encoding().decode_named(&state.progress.result);
        Ok((tuned != self.bot.start).then(|| tuned.to_string()))
    }

    fn graft(&self, text: &str) -> Result<String> {
        Ok(self.bot.start.overlaid(&text.parse()?).to_string())
    }

    fn start_text(&self) -> Option<String> {
        Some(self.bot.start.to_string())
    }
}

impl BotTuning<'_> {
    fn encoding(&self) -> Encoding<'_> {
        Encoding::new(&self.bot.start, &self.held)
    }

    fn samplers(&self) -> Result<Vec<Sampler<'_>>> {
        Ok(self
            .bot
            .cases
            .iter()
            .map(|case| Sampler::new(self.bot.judge, case))
            .collect::<Result<_, _>>()?)
    }

    /// The case with the most moves to choose from.
    fn slowest_case(&self) -> usize {
        let cases = self.bot.cases;
        (0..cases.len())
            .max_by_key(|&it| cases[it].size.floor.cells() * cases[it].blocks.len())
            .unwrap_or(0)
    }

    /// Refuses to resume with a bot that was edited. One that answers differently each time is known
    /// by its files alone.
    fn check_bot(&self, state: &State) -> Result<()> {
        let Some(old) = &state.fingerprint else { return Ok(()) };
        let (start, sampler) =
            (old.start.parse()?, self.samplers()?.swap_remove(self.slowest_case()));
        let now = Audition::hold(&self.bot, &start, &sampler, &Silent)?.fingerprint;
        let plays_alike = now.answers == old.answers
            || now.answers
                != Audition::hold(&self.bot, &start, &sampler, &Silent)?.fingerprint.answers;
        ensure!(plays_alike && old.sources.are_unchanged(&now.sources), Aspect::Bot);
        Ok(())
    }

    /// The most turns that an exam may have, so that the budget holds enough generations.
    fn most_turns(&self, audition: &Audition, session: &Session) -> Result<usize> {
        let Some(budget) = session.budget.filter(|_| self.generations.is_none()) else {
            return Ok(usize::MAX);
        };
        let checks = 2 + 2 * self.encoding().free.len() + self.bot.cases.len();
        let exams = checks + GENERATIONS * (self.encoding().space().population + 1);
        let serial = audition.pace * SERIAL_TURNS;
        let turns = audition.turns_within(budget.saturating_sub(serial), exams);
        // With room for the pace to be measured otherwise the next time.
        let needed = budget::total_for(
            budget::for_learning,
            (serial + audition.time_of(FEWEST_TURNS, exams)).mul_f64(1.25),
        );
        ensure!(turns >= FEWEST_TURNS, TooShort { pace: audition.pace, needed });
        Ok(turns)
    }

    /// Evolves until a share of the time is spent.
    fn search(
        &self,
        bench: &Bench,
        most: usize,
        share: f64,
        state: &mut State,
        session: &mut Session,
    ) -> Result<()> {
        let left = session
            .budget
            .map(|it| it.mul_f64(share).saturating_sub(Duration::from_secs_f64(session.seconds())));
        let monitor =
            &Until { deadline: left.map(|left| Instant::now() + left), outer: session.user };
        let (encoding, space) = (self.encoding(), self.encoding().space());
        let turns = |spent: f64| most.min((TURNS[0] + (TURNS[1] - TURNS[0]) * spent) as usize);
        // A candidate that crashes or is late gets the worst error for its moves.
        let fitness = |point: &[f64], it: Generation| {
            Ok(-bench
                .examine(&encoding.decode(point), turns(it.spent), it.seed, monitor)?
                .mean_error())
        };
        for (name, start) in encoding.origin() {
            state.progress.mean.entry(name).or_insert(start);
        }
        let mut evolution = Evolution::new(&space, &fitness, &state.progress, self.seed);
        let mut errors = Vec::new();
        while !evolution.is_flat() {
            let by_count =
                self.generations.map_or(0.0, |all| state.progress.generation as f64 / all as f64);
            let spent = by_count.max(session.spent() / share);
            let generation = if spent < 1.0 {
                evolution.step(&mut state.progress, spent, monitor)?
            } else {
                None
            };
            let Some(Generation { seed, .. }) = generation else { return Ok(()) };
            let tuned = encoding.decode_named(&state.progress.result);
            if state.progress.generation % PLOTTED == 1 {
                let (new, old) = rayon::join(
                    || bench.examine(&tuned, turns(spent) / 2, !seed, monitor),
                    || bench.examine(&self.bot.start, turns(spent) / 2, !seed, monitor),
                );
                errors.extend(
                    (!monitor.should_stop()).then_some([new?.mean_error(), old?.mean_error()]),
                );
            }
            state.failures = bench.failures.lock().expect("no thread panics").clone();
            let status =
                format!("generation {}{}", state.progress.generation, plot(&errors, session));
            session.advance(state, spent * share, status)?;
        }
        session.user.note("No values that are near these change the bot's moves any more.".into());
        Ok(())
    }
}

/// Adds the latest errors of the result and of the start to the curves, and returns them in words.
fn plot(errors: &[[f64; 2]], session: &mut Session) -> String {
    let recent = &errors[errors.len().saturating_sub(SMOOTHING)..];
    if recent.is_empty() {
        return String::new();
    }
    let [new, old] =
        [0, 1].map(|side| recent.iter().map(|it| it[side]).sum::<f64>() / recent.len() as f64);
    session.plot("tuned", new);
    session.plot("the start, on the same positions", old);
    format!(": mean error {new:.3}, and {old:.3} at the start")
}
