//! The agents that play by our own evaluators.

use super::agent::Agent;
use super::clock::Limit;
use super::evaluator::heuristic::{Heuristic, WeightsFile};
use super::evaluator::network::{Network, NetworkFile};
use super::evaluator::Evaluator;
use super::simd::Isa;
use crate::game::{BlockSet, Size};

pub const SHIPPED_WEIGHTS: &str = include_str!("../../weights/heuristic.txt");
pub const SHIPPED_NETWORK: &str = include_str!("../../weights/network.txt");

/// All that decides how the built-in bot plays.
#[derive(Clone)]
pub struct Settings {
    pub weights: WeightsFile,
    /// The heuristic evaluates wherever this has no head.
    pub network: NetworkFile,
    pub limit: Limit,
    pub isa: Isa,
}

impl Settings {
    pub fn shipped(limit: Limit) -> Self {
        let weights = SHIPPED_WEIGHTS.parse().expect("weights/heuristic.txt is valid");
        let network = SHIPPED_NETWORK.parse().expect("weights/network.txt is valid");
        Self { weights, network, limit, isa: Isa::detect() }
    }

    pub fn heuristic(&self, size: Size, set: Option<&BlockSet>) -> Heuristic {
        Heuristic::from_file(&self.weights, size, set)
    }

    /// The network for a pit and a set, if it covers them.
    pub fn network(&self, size: Size, set: Option<&BlockSet>) -> Option<Network> {
        let model = self.network.model(size.floor)?;
        let head = model.head_for(size, set?)?;
        Some(Network::new(model.clone(), head, self.heuristic(size, set), self.isa))
    }

    pub fn evaluator(&self, size: Size, set: Option<&BlockSet>) -> Box<dyn Evaluator> {
        match self.network(size, set) {
            Some(network) => Box::new(network),
            None => Box::new(self.heuristic(size, set)),
        }
    }

    pub fn into_agent(self) -> Agent {
        let mut own_sets = Vec::new();
        self.weights.add_sets(&mut own_sets);
        self.network.add_sets(&mut own_sets);
        let Self { limit, isa, .. } = self;
        Agent::new(Box::new(move |size, set| self.evaluator(size, set)), own_sets, limit, isa)
    }
}

impl Agent {
    /// Our bot as it is uploaded: the shipped weights and network.
    pub fn shipped(limit: Limit) -> Self {
        Settings::shipped(limit).into_agent()
    }

    /// The bot that plays by the heuristic alone.
    pub fn with_weights(weights: WeightsFile, limit: Limit) -> Self {
        let mut own_sets = Vec::new();
        weights.add_sets(&mut own_sets);
        Self::new(
            Box::new(move |size, set| Box::new(Heuristic::from_file(&weights, size, set))),
            own_sets,
            limit,
            Isa::detect(),
        )
    }

    /// The bot whose network orders the heuristic's candidates, wherever it is trained.
    pub fn with_network(weights: WeightsFile, network: NetworkFile, limit: Limit) -> Self {
        Settings { weights, network, limit, isa: Isa::detect() }.into_agent()
    }
}
