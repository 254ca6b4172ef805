//! What a training run is asked to do, and the shape of the model that it makes.

use crate::bot::evaluator::network::model::{Coverage, Header, Model, Width};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::game::Floor;
use crate::lab::common::files::upload;
use crate::lab::learn::gate::NetworkSubject;
use crate::lab::measure::arena::Case;
use crate::lab::measure::judge::JudgeSource;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The usual least discount, in percent. Nearer to 100, value iteration drifts: errors of fit pile
/// up faster than the discount removes them. Further from it, the network sees no reason to dig for
/// holes.
const LEAST_DISCOUNT: usize = 86;
/// The fewest cells of a wide floor.
const WIDE_FLOOR: usize = 36;
/// A wide floor is often lost slowly, over some 70 blocks, which a lower discount than this
/// forgets.
const WIDE_DISCOUNT: usize = 96;
/// The lowered rim stays this far above the stack.
const CLEARANCE: usize = 3;

pub struct Training {
    /// All on one floor. A case that is there twice gets twice the samples.
    pub cases: Vec<Case>,
    /// Heights that some of the games have instead of their case's.
    pub heights: Option<RangeInclusive<usize>>,
    /// Whether the old model's other heads and heights go. Else they are trained too.
    pub drops_others: bool,
    /// The candidate is this network with a new model for the floor.
    pub old: Settings,
    pub is_from_zero: bool,
    /// Whether the model also learns the pits that careless players leave. It then plays less well.
    pub is_for_judge: bool,
    /// `None` for the width, the characters or the discount keeps what the old model has.
    pub width: Option<Width>,
    pub characters: Option<usize>,
    /// The least discount, in percent.
    pub discount: Option<usize>,
    pub seed: u64,
}

impl Training {
    /// From zero, the start has no model for the floor, so the heuristic plays there.
    pub fn subject<'a>(&'a self, judge: &'a JudgeSource) -> NetworkSubject<'a> {
        let mut player = self.old.clone();
        if self.is_from_zero {
            player.network.remove_model(self.floor());
        }
        NetworkSubject { cases: &self.cases, drops_others: self.drops_others, player, judge }
    }

    pub(super) fn floor(&self) -> Floor {
        self.cases[0].size.floor
    }

    pub(super) fn old_model(&self) -> Option<&Arc<Model>> {
        self.old.network.model(self.floor())
    }

    pub(super) fn is_old_model_shipped(&self) -> bool {
        let shipped: NetworkFile = upload::NETWORK.shipped.parse().unwrap_or_default();
        self.old_model() == shipped.model(self.floor())
    }

    /// Whether the old model needs small steps. The judge's has new kinds of pits to learn.
    pub(super) fn is_model_mature(&self) -> bool {
        !self.is_for_judge && (self.floor().cells() >= WIDE_FLOOR || self.is_old_model_shipped())
    }

    /// The model whose weights the run begins with.
    pub(super) fn inherited(&self) -> Option<&Arc<Model>> {
        let old = self.old_model()?;
        let is_narrower = self.width.is_some_and(|new| new.units() < old.header.width.units());
        if self.is_from_zero || is_narrower {
            return None;
        }
        Some(old)
    }

    pub(super) fn header(&self) -> Header {
        // A model that does not say its discount has 0.
        let old_discount = self.inherited().map_or(0, |old| old.header.least_discount);
        let usual = if self.floor().cells() >= WIDE_FLOOR {
            old_discount.max(WIDE_DISCOUNT)
        } else if old_discount > 0 {
            old_discount
        } else {
            LEAST_DISCOUNT
        };
        let old_width = self.old_model().map(|old| old.header.width);
        Header {
            floor: self.floor(),
            width: self.width.or(old_width).unwrap_or(Width::DEFAULT),
            least_discount: self.discount.unwrap_or(usual),
            clearance: CLEARANCE,
            coverage: self.coverage(),
        }
    }

    /// The old model's header, unless its heads and heights are dropped.
    fn kept_header(&self) -> Option<&Header> {
        if self.drops_others {
            return None;
        }
        Some(&self.old_model()?.header)
    }

    /// The run's own kinds of cases, and then those that stand for the old model's other heads and
    /// heights.
    pub(super) fn kinds(&self) -> Vec<Case> {
        let mut cases = self.cases.clone();
        if let Some(header) = self.kept_header() {
            cases.extend(Case::covered_by(header));
        }
        Case::kinds(cases)
    }

    /// The heads of the new model.
    fn coverage(&self) -> Vec<Coverage> {
        let mut wanted = Vec::new();
        for case in &self.cases {
            wanted.push(Coverage { heights: self.heights(case), set: case.set.clone() });
        }
        if let Some(header) = self.kept_header() {
            wanted.extend_from_slice(&header.coverage);
        }
        let mut heads = Vec::<Coverage>::new();
        for Coverage { heights, set } in wanted {
            match heads.iter_mut().find(|head| head.set == set) {
                Some(head) => head.heights = span(&head.heights, &heights),
                None => heads.push(Coverage { heights, set }),
            }
        }
        heads
    }

    pub(super) fn heights(&self, case: &Case) -> RangeInclusive<usize> {
        let own = case.size.height..=case.size.height;
        span(&own, self.heights.as_ref().unwrap_or(&own))
    }
}

fn span(a: &RangeInclusive<usize>, b: &RangeInclusive<usize>) -> RangeInclusive<usize> {
    *a.start().min(b.start())..=*a.end().max(b.end())
}
