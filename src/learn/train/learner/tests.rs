use super::*;
use crate::bot::evaluator::heuristic::Heuristic;
use crate::bot::evaluator::network::model::*;
use crate::bot::evaluator::network::Network;
use crate::learn::train::quantisation::Quantisation;
use crate::random::random_stream;

/// Two slices and a second head, so that their offsets are tested too, and a pit with holes and a
/// locked layer.
fn setup() -> (Learner, Sample) {
    let pit: crate::game::Pit =
        "3 5 3 ##..#.##.......#.###..#.......###.#..........".parse().unwrap();
    let (random, width) = (&mut random_stream(1, 0), Width::DEFAULT);
    let embeddings = random_embeddings(width, random).iter().map(|weight| weight * 4.0).collect();
    let weights = [embeddings, random_head(width, random), random_head(width, random)].concat();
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
    let coverage = vec!["1-24 flat".parse().unwrap(); 2];
    let header = Header {
        floor: sample.pit.size().floor,
        width: Width::DEFAULT,
        least_discount: 0,
        clearance: 0,
        coverage,
    };
    let model = Model::new(header, Quantisation::FINEST.round(&learner.weights));
    let quantised =
        Network::new(model.into(), 1, Heuristic::only(0), Isa::detect()).risk(&sample.pit);
    let error = (quantised / (1.0 - quantised)).ln() - f64::from(learner.log_odds(&sample));
    // The only rounding is of each part's squares, to whole numbers: a variance of 1/12 for each of
    // up to 16 parts, which reaches the output through each unit's weights in the head.
    let width = Width::DEFAULT;
    let output = &learner.weights[width.output_layer(1)][OUTPUT_WEIGHTS..OUTPUT_BIAS];
    let mut variance = 0.0;
    for (row, output) in learner.weights[width.head(1)].chunks(width.units()).zip(output) {
        let scale = output * OUTPUT_SCALE * HIDDEN_SCALE * EMBEDDING_SCALE;
        variance += row.iter().map(|weight| (weight * scale).powi(2) * 16.0 / 12.0).sum::<f32>();
    }
    assert!(
        error.abs() < 2.0 * f64::from(variance.sqrt()),
        "{error} with a variance of {variance}"
    );
}
