use super::*;
use crate::lab::practice::random_stream;
use crate::lab::train::checkpoint::quantise;

/// A second head, so that its offset is tested too, and a pit with holes and a locked layer.
fn setup() -> (Learner, Sample) {
    let pit: crate::game::Pit =
        "3 5 3 ##..#.##.......#.###..#.......###.#..........".parse().unwrap();
    let random = &mut random_stream(1, 0);
    let table = random_table(random).iter().map(|weight| weight * 4.0).collect();
    let weights = [table, random_head(random), random_head(random)].concat();
    (Learner::new(pit.size().floor, weights), Sample { pit, head: 1, risk: 0.5 })
}

#[test]
fn gradients_match_finite_differences() {
    const NUDGE: f32 = 0.05;
    let (mut learner, sample) = setup();
    let centre = learner.backpropagate(&sample, |_| 1.0);
    let (mut checked, mut kinks) = (0, 0);
    for (index, gradient) in learner.gradient.clone().into_iter().enumerate() {
        let weight = learner.weights[index];
        let [down, up] = [-NUDGE, NUDGE].map(|nudge| {
            learner.weights[index] = weight + nudge;
            (learner.backpropagate(&sample, |_| 0.0) - centre) / nudge
        });
        learner.weights[index] = weight;
        let is_close = |a: f32, b: f32| (a - b).abs() < 4e-5 + 0.01 * b.abs();
        if is_close(down, up) {
            assert!(
                is_close((down + up) / 2.0, gradient),
                "weight {index}: {down} and {up}, not {gradient}"
            );
            checked += usize::from(gradient.abs() > 4e-4);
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
    let model = quantise(sample.pit.size().floor, Vec::new(), &learner.weights);
    let quantised = Network { model: &model, head: 1, isa: Isa::detect() }.risk(&sample.pit) as f32;
    let exact = sigmoid(learner.backpropagate(&sample, |_| 0.0));
    assert!((quantised / exact - 1.0).abs() < 1e-4, "{quantised} against {exact}");
}
