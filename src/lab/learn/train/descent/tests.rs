use super::*;
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::Heuristic;
use crate::bot::evaluator::network::model::*;
use crate::bot::evaluator::network::Network;
use crate::bot::settings::Settings;
use crate::game::{Pit, Size};
use crate::lab::common::random::random_stream;
use crate::lab::measure::arena::{Case, Position, Simulator};
use std::sync::Arc;

/// Two slices and a second head, so that their offsets are tested too, and a pit with holes and a
/// locked layer.
fn setup() -> (Descent, Sample) {
    let pit: Pit = "3 5 3 ##..#.##.......#.###..#.......###.#..........".parse().unwrap();
    let random = &mut random_stream(1, 0);
    let width = Width::DEFAULT;
    let embeddings = random_embeddings(width, random).iter().map(|weight| weight * 4.0).collect();
    let weights = [embeddings, random_head(width, random), random_head(width, random)].concat();
    (Descent::new(pit.size().floor, width, weights), Sample { pit, head: 1, risk: 0.5 })
}

impl Descent {
    fn log_odds(&mut self, sample: &Sample) -> f32 {
        self.gradient.add(&self.weights, sample, |_| 1.0)
    }
}

#[test]
fn gradients_match_finite_differences() {
    const NUDGE: f32 = 0.2;
    let (mut descent, sample) = setup();
    let centre = descent.log_odds(&sample);
    let mut checked = 0;
    let mut kinks = 0;
    for (index, gradient) in descent.gradient.sums.clone().into_iter().enumerate() {
        let weight = descent.weights[index];
        let [down, up] = [-NUDGE, NUDGE].map(|nudge| {
            descent.weights[index] = weight + nudge;
            (descent.log_odds(&sample) - centre) / nudge
        });
        descent.weights[index] = weight;
        let is_close = |a: f32, b: f32| (a - b).abs() < 1e-5 + 0.01 * b.abs();
        if is_close(down, up) {
            assert!(
                is_close((down + up) / 2.0, gradient),
                "weight {index}: {down} and {up}, not {gradient}"
            );
            checked += usize::from(gradient.abs() > 1e-4);
        } else {
            // The nudge crossed the bend of a clamp, where there is no one slope.
            kinks += 1;
        }
    }
    assert!(checked > 500 && kinks < checked / 10, "{checked} checked, {kinks} kinks");
}

/// Compares the player and the descent on a pit. The only rounding is of each part's squares, to
/// whole numbers: a variance of 1/12 for each part, which reaches the output through each unit's
/// weights in the head.
fn assert_agree(model: &Arc<Model>, head: usize, pit: &Pit) {
    let Header { floor, width, .. } = model.header;
    let weights = model.weights.iter().map(|&weight| weight.into()).collect();
    let mut descent = Descent::new(floor, width, weights);
    let learned = f64::from(descent.log_odds(&Sample { pit: *pit, head, risk: 0.5 }));
    let played = Network::new(model.clone(), head, Heuristic::only(0), Isa::detect()).risk(pit);
    let parts = floor.cells() * 2 + pit.layers().len();
    let output = &descent.weights[width.output_layer(head)][OUTPUT_WEIGHTS..OUTPUT_BIAS];
    let mut variance = 0.0;
    for (row, output) in descent.weights[width.head(head)].chunks(width.units()).zip(output) {
        let scale = output * OUTPUT_SCALE * HIDDEN_SCALE * EMBEDDING_SCALE;
        variance +=
            row.iter().map(|weight| (weight * scale).powi(2)).sum::<f32>() * parts as f32 / 12.0;
    }
    // Columns that are alike round alike, so their errors add up beyond that.
    let allowed = 6.0 * f64::from(variance.sqrt()) + 1e-3;
    let error = played.ln() - f64::from(sigmoid(learned as f32)).ln();
    assert!(
        error.abs() < allowed.min(0.2),
        "{error} of {allowed} at log odds of {learned} in {pit}"
    );
}

#[test]
fn the_shipped_network_plays_as_it_learned_in_real_games() {
    let settings = Settings::shipped(Limit::Depth(0));
    for case in Case::official_kinds().iter().chain(&Case::hard()) {
        let model = settings.network.model(case.size.floor).unwrap();
        let head = model.head_for(case.size, &case.set).unwrap();
        let mut player = settings.heuristic(case.size, Some(&case.set));
        for Position { pit, .. } in Simulator::new(case).positions(&mut player, 60) {
            assert_agree(model, head, &pit);
        }
    }
}

/// Every unit of every part is at its ceiling, which is as large as the pooled sums get.
#[test]
fn no_sum_saturates_on_any_floor() {
    let width = Width::DEFAULT;
    for (floor_width, depth) in [(1, 1), (3, 3), (6, 6), (8, 8), (64, 1), (7, 9)] {
        let floor = Floor::new(floor_width, depth).unwrap();
        let mut weights = vec![100; width.head(0).end];
        weights[width.head(0)].fill(1);
        weights[width.output_layer(0)][OUTPUT_BIAS] = -MAX_WEIGHT;
        let coverage = vec!["1-24 flat".parse().unwrap()];
        let model =
            Model::new(Header { floor, width, least_discount: 0, clearance: 0, coverage }, weights);
        assert_agree(&model.into(), 0, &Pit::empty(Size::new(floor, 6).unwrap()));
    }
}
