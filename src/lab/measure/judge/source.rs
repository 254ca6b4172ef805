//! Which network judges a pit.
//!
//! The upload's network knows only the pits that our own bot leaves, and learning the others would
//! make it a weaker player. So the judge has a larger network of its own, which is never uploaded.

use super::ranking::Judge;
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::moves::Moves;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::game::{BlockSet, Size};
use crate::lab::common::files::upload;
use crate::lab::common::monitor::Monitor;
use anyhow::Result;
use std::path::Path;
use std::sync::{Arc, LazyLock};

pub const OWN_NETWORK_PATH: &str = "weights/judge-network.txt";

/// The weights only pick moves for a network to look at. They are the judge's own, so that no grade
/// depends on the weights under test.
const WEIGHTS: &str = include_str!("../../../../weights/judge.txt");

/// The network discounts slow losses, and expects better play than our bot's in a ruined pit. So its
/// odds are too low by about this factor (Platt scaling, fitted to `benches/judge.rs` on seed 7).
const OWN_CALIBRATION: f64 = 2.5;

static OWN_NETWORK: LazyLock<NetworkFile> = LazyLock::new(|| {
    let text = include_str!("../../../../weights/judge-network.txt");
    text.parse().expect("weights/judge-network.txt is valid")
});

/// Makes the judge for any pit.
#[derive(Clone)]
pub struct JudgeSource {
    /// The upload's network, with the judge's weights. It is faster than the judge's own, so it
    /// finds positions and measures danger. It judges where only a user's training covers a pit.
    pub player: Settings,
    /// If not, the player's network judges everywhere.
    has_own_network: bool,
}

impl JudgeSource {
    /// The usual judge, or one that goes by the `chosen` network alone.
    pub fn load(chosen: Option<&Path>, monitor: &dyn Monitor) -> Result<Self> {
        let network = upload::network(chosen, monitor)?;
        Ok(Self { has_own_network: chosen.is_none(), ..Self::beside(network) })
    }

    /// The usual judge, whatever the working folder holds.
    pub fn shipped() -> Self {
        Self::beside(Settings::shipped(Limit::Depth(0)).network)
    }

    fn beside(network: NetworkFile) -> Self {
        let weights = WEIGHTS.parse().expect("weights/judge.txt is valid");
        let player = Settings { weights, network, limit: Limit::Depth(0), isa: Isa::detect() };
        Self { player, has_own_network: true }
    }

    /// A judge that goes by just these weights and this network.
    pub fn of_player(player: Settings) -> Self {
        Self { player, has_own_network: false }
    }

    /// The player that the judge's own network makes.
    pub fn own_settings(&self) -> Settings {
        Settings { network: OWN_NETWORK.clone(), ..self.player.clone() }
    }

    /// A head for this very set beats one for a larger set.
    fn uses_own_network(&self, size: Size, set: Option<&BlockSet>) -> bool {
        let (Some(set), true) = (set, self.has_own_network) else { return false };
        let fit_of = |network: &NetworkFile| {
            let model = network.model(size.floor)?;
            Some(model.header.coverage[model.head_for(size, set)?].set == *set)
        };
        fit_of(&OWN_NETWORK) >= fit_of(&self.player.network)
    }

    /// The settings whose network judges a pit.
    fn settings(&self, size: Size, set: Option<&BlockSet>) -> Settings {
        if self.uses_own_network(size, set) {
            self.own_settings()
        } else {
            self.player.clone()
        }
    }

    pub fn covers(&self, size: Size, set: &BlockSet) -> bool {
        self.settings(size, Some(set)).network(size, Some(set)).is_some()
    }

    /// `blocks` has the moves of each block that may come.
    pub fn judge(&self, size: Size, set: Option<&BlockSet>, blocks: Vec<Arc<Moves>>) -> Judge {
        let mut judge = Judge::new(&self.settings(size, set), size, set, blocks);
        if self.uses_own_network(size, set) {
            judge.calibration = OWN_CALIBRATION;
        }
        judge
    }
}
