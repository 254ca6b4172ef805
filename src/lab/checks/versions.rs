//! Versions of three differently built bots, whose comparisons are held to long counts.

use crate::bot::agent::Agent;
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::Heuristic;
use crate::bot::evaluator::{Candidate, Evaluator};
use crate::bot::moves::Moves;
use crate::bot::player::Player;
use crate::bot::settings::Settings;
use crate::game::{Move, Pit, Placement, Turn};
use crate::lab::common::monitor::{Silent, Trial};
use crate::lab::common::random::random_stream;
use crate::lab::common::stats::{Estimate, Method};
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{Arena, Case, Entrant, Tally};
use crate::lab::measure::compare::Inquiry;
use crate::lab::measure::judge::JudgeSource;
use clap::ValueEnum;
use rand::Rng;
use std::time::{Duration, Instant};

const LONGEST_COUNT: Duration = Duration::from_secs(30);

/// How a bot is built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    /// Five plain features, as a user's first bot has them.
    Plain,
    /// The same, looking one block ahead.
    PlainAhead,
    /// Our heuristic's many features.
    Features,
    /// Our network, whose risks are blurred by noise.
    Blurred,
}

/// One version of a bot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version {
    /// How it is built.
    pub build: Build,
    /// How far its weights are off, or how much noise it has. At 0 it is sound.
    pub damage: f64,
    /// Decides which weights are off, and which way.
    pub seed: u64,
    /// A seed by which it breaks ties. Versions that differ only in this are equally strong, but
    /// play other games.
    pub ties: Option<u64>,
}

/// What `risk` says of two versions.
pub struct Said {
    /// As `--method` names it.
    pub method: String,
    /// One of the four verdicts.
    pub verdict: String,
    /// How many times as long the first lasts.
    pub ratio: Estimate,
}

impl Version {
    /// Its blocks per loss, counted until it has lost at least `losses` games, or for half a minute.
    pub fn count(self, case: &Case, losses: u64) -> Estimate {
        let mut all = Tally::default();
        let mut seed = 1_000_000 * self.seed as i64;
        let start = Instant::now();
        while all.losses() < losses && start.elapsed() < LONGEST_COUNT {
            seed += 1;
            let arena = Arena {
                cases: vec![case.clone()],
                entrants: vec![self.entrant(case, Duration::ZERO)],
                games: Some(losses),
                turns: Some(TURNS_TO_WIN),
                seed,
                ..Arena::default()
            };
            all.merge(arena.run(&Silent).expect("only commands can fail").remove(0).remove(0));
        }
        all.blocks_per_loss()
    }

    fn entrant(self, case: &Case, wait: Duration) -> Entrant<'static> {
        let shipped = Settings::shipped(Limit::Depth(0));
        let case = case.clone();
        Entrant::in_process(move || Waiting { agent: self.agent(&shipped, &case), wait })
    }

    fn agent(self, shipped: &Settings, case: &Case) -> Agent {
        let random = &mut random_stream(self.seed, 0);
        let mut damaged =
            |weight: f64| weight * (self.damage * random.random_range(-1.0..1.0)).exp();
        match self.build {
            Build::Plain | Build::PlainAhead => self.around(Plain(Plain::SOUND.map(damaged))),
            Build::Features => {
                let weights = shipped.weights.weights(case.size, Some(&case.set)).map(&mut damaged);
                self.around(Heuristic::new(&weights))
            }
            Build::Blurred => self
                .around(shipped.network(case.size, Some(&case.set)).expect("it covers the case")),
        }
    }

    fn around(self, evaluator: impl Evaluator + Clone + 'static) -> Agent {
        let limit = Limit::Depth(usize::from(self.build == Build::PlainAhead));
        let noise = match (self.build, self.ties) {
            (Build::Blurred, _) => self.damage,
            (_, Some(_)) => 1e-9,
            (_, None) => return Agent::with_evaluator(evaluator, limit),
        };
        let seed = self.seed ^ self.ties.unwrap_or(0) << 32;
        Agent::with_evaluator(Noisy { evaluator, noise, seed }, limit)
    }
}

/// Asks what `risk` asks. Both versions take at least `wait` for a move.
pub fn compare(
    case: &Case,
    versions: [Version; 2],
    wait: Duration,
    method: Option<&str>,
    time: Duration,
    seed: u64,
) -> Said {
    let entrants = versions.map(|version| version.entrant(case, wait));
    let judge = JudgeSource::shipped();
    let method = method.map(|name| Method::from_str(name, true).expect("it names a method"));
    let inquiry = Inquiry { method, ..Inquiry::new(std::slice::from_ref(case), &entrants, &judge) };
    let answer = inquiry.run(Trial { time: Some(time), seed, monitor: &Silent });
    let comparison = answer.expect("the method suits the case").overall(0, 1);
    let method = comparison.method.to_possible_value().expect("none is hidden");
    Said {
        method: method.get_name().into(),
        verdict: comparison.verdict().to_string(),
        ratio: comparison.ratio,
    }
}

struct Waiting {
    agent: Agent,
    wait: Duration,
}

impl Player for Waiting {
    fn choose(&mut self, turn: Turn, start: Instant) -> Move {
        let mv = self.agent.choose(turn, start);
        std::thread::sleep(self.wait.saturating_sub(start.elapsed()));
        mv
    }
}

/// The weights of the landing height, the holes, the layers with holes, the steps and the stack.
#[derive(Clone)]
struct Plain([f64; 5]);

impl Plain {
    const SOUND: [f64; 5] = [1.0, 2.5, 2.5, 0.8, 0.5];
}

impl Evaluator for Plain {
    fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        let floor = pit.size().floor;
        let west_wall = floor.full_layer() / ((1 << floor.width) - 1);
        let mut after = *pit;
        after.place(placement);
        let mut solid = 0;
        let mut holes = 0;
        let mut hole_layers = 0;
        let mut steps = 0;
        for &layer in after.layers().iter().rev() {
            solid |= layer;
            holes += (solid ^ layer).count_ones();
            hole_layers += u32::from(solid != layer);
            steps += ((solid ^ solid << 1) & floor.full_layer() & !west_wall).count_ones();
            steps +=
                ((solid ^ solid >> floor.width) & floor.full_layer() >> floor.width).count_ones();
        }
        let [_, of_holes, of_hole_layers, of_steps, of_stack] = self.0;
        self.move_cost(pit, placement)
            + of_holes * f64::from(holes)
            + of_hole_layers * f64::from(hole_layers)
            + of_steps * f64::from(steps)
            + of_stack * after.layers().len() as f64
    }

    fn move_cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        self.0[0] * (pit.landing(placement) + placement.layers().len()) as f64
    }

    fn loss_beside(&self, best: f64) -> f64 {
        best + 100.0
    }
}

/// Multiplies the costs of another evaluator's best moves by random factors.
#[derive(Clone)]
struct Noisy<E> {
    evaluator: E,
    /// The logarithm of the greatest factor.
    noise: f64,
    seed: u64,
}

impl<E: Evaluator> Evaluator for Noisy<E> {
    fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        self.evaluator.cost(pit, placement)
    }

    fn move_cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        self.evaluator.move_cost(pit, placement)
    }

    fn loss_beside(&self, best: f64) -> f64 {
        self.evaluator.loss_beside(best)
    }

    /// The noise depends on the pit alone, so that the bot keeps no state.
    fn rank(&mut self, pit: &Pit, moves: &Moves, count: usize, ranked: &mut Vec<Candidate>) {
        self.evaluator.rank(pit, moves, count.max(8), ranked);
        let key = pit.layers().iter().fold(0, |key: u64, layer| key.rotate_left(13) ^ layer);
        let random = &mut random_stream(self.seed, key);
        for candidate in ranked.iter_mut() {
            candidate.cost *= (self.noise * random.random_range(-1.0..1.0)).exp();
        }
        ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    }
}
