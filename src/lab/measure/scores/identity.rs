//! What a version is known by, apart from its games.

use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::bot::settings::Settings;
use crate::lab::common::random::checksum;
use crate::lab::measure::arena::{files_in, Case, Entrant, Sources};

/// Checksums of the files that a player's command names, and of the command itself.
pub fn sources_of(entrant: &Entrant) -> Sources {
    match &entrant.command {
        Some(command) => Sources::of(command).with_command(command),
        None => Sources::default(),
    }
}

/// A checksum of the parameters and flags with which a player plays some cases.
pub fn settings_of(entrant: &Entrant, cases: &[Case]) -> u64 {
    let words = match &entrant.settings {
        Some(settings) => words_of_our_bot(settings, cases),
        None => words_of_command(entrant.command.as_deref().unwrap_or_default()),
    };
    checksum(words.join(" ").as_bytes())
}

/// All but the paths, so that a bot may move. The order of its variables does not count.
fn words_of_command(command: &str) -> Vec<String> {
    let mut assignments = Vec::new();
    let mut others = Vec::new();
    for word in command.split([' ', ';']).filter(|word| !word.is_empty()) {
        if word.contains('=') {
            assignments.push(word.to_owned());
        } else if !word.contains('/') && files_in(word).is_empty() {
            others.push(word.to_owned());
        }
    }
    assignments.sort();
    [assignments, others].concat()
}

fn words_of_our_bot(settings: &Settings, cases: &[Case]) -> Vec<String> {
    let mut words = vec![match settings.limit {
        Limit::Depth(depth) => format!("depth {depth}"),
        Limit::Time(time) => format!("{} ms", time.as_millis()),
        Limit::Work(_) => "as uploaded".into(),
    }];
    for case in cases {
        let weights = settings.weights.weights(case.size, Some(&case.set));
        for (name, weight) in FEATURE_NAMES.iter().zip(weights) {
            if *weight != 0.0 {
                words.push(format!("{name}={weight}"));
            }
        }
        if let Some(model) = settings.network.model(case.size.floor) {
            words.push(format!("{:?}", model.weights));
        }
    }
    words
}
