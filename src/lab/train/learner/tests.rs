use super::*;
use crate::bot::network::model::{Model, Network};
use crate::lab::practice::random_stream;
use crate::lab::train::rounding::Rounding;

/// Two slices and a second head, so that their offsets are tested too, and a pit with holes and a
/// locked layer.
fn setup() -> (Learner, Sample) {
    let pit: crate::game::Pit =
        "3 5 3 ##..#.##.......#.###..#.......###.#..........".parse().unwrap();
    let (random, width) = (&mut random_stream(1, 0), Width::DEFAULT);
    let table = random_table(width, random).iter().map(|weight| weight * 4.0).collect();
    let weights = [table, random_head(width, random), random_head(width, random)].concat();
    (Learner::new(pit.size().floor, width, weights), Sample { pit, head: 1, risk: 0.5 })
}

impl Learner {
    fn log_odds(&mut self, sample: &Sample) -> f32 {
        self.gradient.add(&self.weights, sample, |_| 1.0)
    }
}

#[test]
fn gradients_match_finite_differences() {
    const NUDGE: f32 = 0.2;
    let (mut learner, sample) = setup();
    let centre = learner.log_odds(&sample);
    let (mut checked, mut kinks) = (0, 0);
    for (index, gradient) in learner.gradient.sums.clone().into_iter().enumerate() {
        let weight = learner.weights[index];
        let [down, up] = [-NUDGE, NUDGE].map(|nudge| {
            learner.weights[index] = weight + nudge;
            (learner.log_odds(&sample) - centre) / nudge
        });
        learner.weights[index] = weight;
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

#[test]
fn the_quantised_model_computes_what_the_learner_does() {
    let (mut learner, sample) = setup();
    learner.weights.iter_mut().for_each(|weight| *weight = weight.round());
    let (heads, weights) =
        (vec!["1-24 flat".parse().unwrap(); 2], Rounding::FINEST.round(&learner.weights));
    let model = Model::new(sample.pit.size().floor, Width::DEFAULT, heads, weights);
    let quantised = Network { model: &model, head: 1, isa: Isa::detect() }.risk(&sample.pit) as f32;
    let exact = sigmoid(learner.log_odds(&sample));
    assert!((quantised / exact - 1.0).abs() < 2e-3, "{quantised} against {exact}");
}
