//! The end of a tuning run: what changed, what that does to each upload, and what to do next.

use super::learning::{is_same_file, upload_file, UPLOAD_WEIGHTS};
use super::players::Eval;
use super::risk_report::{comparison, time_needed};
use super::terminal::{row, table};
use super::tune::Arguments;
use crate::arena::Case;
use crate::bot::evaluator::heuristic::{FEATURE_COUNT, FEATURE_NAMES};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::files;
use crate::learn::driver::budget_for;
use crate::learn::tune::{Section, Tuned, Tuning, NEW, OLD};
use crate::learn::verdict::{differing_moves, Standing};
use crate::text::{count, rough_time, shell_word};
use std::path::Path;

/// A change is left out of the table if it is under this share of the largest weight.
const NOISE: f64 = 0.02;

pub struct Report<'a> {
    pub arguments: &'a Arguments,
    pub tuning: &'a Tuning,
    pub tuned: Tuned,
    pub output: &'a Path,
}

impl Report<'_> {
    pub fn text(&self) -> String {
        let Tuned { comparison: measured, sections, upload, .. } = &self.tuned;
        let mut text = String::new();
        for (case, section) in self.written() {
            text += &changes(case, section);
        }
        if !sections.is_empty() {
            let player = if self.is_for_network() {
                "The network with the heuristic's candidates"
            } else {
                "The heuristic alone"
            };
            text += &format!("{player}, at depth 0 on fresh seeds:\n");
            text += &comparison(&measured.cases, &measured.findings, OLD, ["new", "old"]);
        }
        if *upload != OLD {
            text += &comparison(&measured.cases, &measured.findings, *upload, ["new", "upload"]);
        }
        for (index, case) in
            measured.cases.iter().enumerate().filter(|(it, _)| !sections[*it].is_written)
        {
            text += &format!("{case} keeps its old weights{}.\n", self.reason(index));
        }
        let untouched = self.tuning.cases.len() - sections.len();
        if untouched > 0 && self.tuning.is_submission && !sections.is_empty() {
            text += &format!("The other {untouched} official kinds are unchanged: they hold too little of the risk, or gained nothing.\n");
        }
        if self.written().next().is_none() {
            return text + "No gain was found, so the weights are as they were.\n";
        }
        text + "\n" + &self.uploads() + &self.advice()
    }

    fn is_for_network(&self) -> bool {
        self.arguments.ours.eval == Some(Eval::Network)
    }

    fn written(&self) -> impl Iterator<Item = (&Case, &Section)> {
        self.tuned.comparison.cases.iter().zip(&self.tuned.sections).filter(|(_, it)| it.is_written)
    }

    fn reason(&self, case: usize) -> String {
        let measured = &self.tuned.comparison;
        let jobs = measured.cases.len() * (self.tuned.upload + 1);
        match (measured.standing(case, NEW, OLD), time_needed(measured.findings[case].iter(), jobs))
        {
            (Standing::Unmeasured, Some(time)) => {
                format!(
                    ", as the new ones could not be measured; try --time {}",
                    rough_time(budget_for(time))
                )
            }
            (Standing::Unmeasured, None) => {
                ", as the new ones could not be measured in so short a time".into()
            }
            _ => ", as the new ones are no better".into(),
        }
    }

    fn uploads(&self) -> String {
        let cases: Vec<Case> = self.written().map(|(case, _)| case.clone()).collect();
        let teacher = &self.tuning.teacher;
        let [alone, with_network] =
            [NetworkFile::default(), teacher.network.clone()].map(|network| {
                let old = Settings { network, ..teacher.clone() };
                let (differing, all) = differing_moves(
                    &cases,
                    &[Settings { weights: self.tuned.result.clone(), ..old.clone() }, old],
                );
                format!("{} of {} moves differ", count(differing as u64), count(all as u64))
            });
        let mut text = format!(
            "The heuristic upload plays by these weights: {alone}.\n\
             The default upload hardly depends on them, as they only pick its network's candidates: {with_network}.\n"
        );
        if cases.iter().all(|case| case.official_count() == 0) {
            text += "No official case got new weights, so both play on CodinGame as they did.\n";
        }
        text
    }

    /// Whether the output beats the upload's weights in a tuned case, and is no worse in the others.
    fn is_gain(&self) -> bool {
        let Tuned { comparison, sections, upload, .. } = &self.tuned;
        let player = |case: usize| if sections[case].is_written { NEW } else { OLD };
        let standings: Vec<Standing> = (0..sections.len())
            .filter(|&it| player(it) != *upload)
            .map(|it| comparison.standing(it, player(it), *upload))
            .collect();
        standings.contains(&Standing::Better) && standings.iter().all(|it| it.is_no_worse())
    }

    /// Whether the output differs from the upload's weights in a pit that this run did not measure.
    fn has_other_changes(&self) -> bool {
        let [new, old] = [&self.tuned.result, &self.tuning.teacher.weights];
        let official = Case::official_kinds();
        let mut kinds = official.iter().map(|case| (case.size, &case.set)).chain(old.kinds());
        kinds.any(|(size, set)| {
            let is_measured = self
                .tuned
                .comparison
                .cases
                .iter()
                .any(|case| case.size == size && case.set == *set);
            !is_measured && new.weights(size, Some(set)) != old.weights(size, Some(set))
        })
    }

    fn advice(&self) -> String {
        if !self.output.is_file() {
            return String::new();
        }
        let file = shell_word(&self.output.to_string_lossy());
        let curve = files::companion(self.output, "svg").is_file();
        let mut text = format!(
            "\nThe weights are in {file}{}.\n",
            if curve { format!(", and the learning curve in {file}.svg") } else { String::new() }
        );
        let (flags, bundle) = match self.is_for_network() {
            true => ("", "cargo run --release -p bundler"),
            false => (
                " --eval heuristic",
                "cargo run --release -p bundler -- --bin blockout-heuristic -o heuristic.rs",
            ),
        };
        let upload = upload_file(UPLOAD_WEIGHTS);
        let is_upload = upload.is_some_and(|upload| is_same_file(upload, self.output));
        let cases: String =
            self.arguments.cases.iter().map(|case| format!(" {}", shell_word(case))).collect();
        let cases = if cases.starts_with(" -") || cases.contains(" '-") {
            format!(" --{cases}")
        } else {
            cases
        };
        if !is_upload {
            let against = upload.map_or(String::new(), |_| format!("--weights {UPLOAD_WEIGHTS}"));
            let cases = if self.has_other_changes() { "" } else { &cases };
            text += &format!("Compare for longer:  blockout risk{flags} --weights {file} --against '{against}' --time 2m{cases}\n");
        }
        text += &format!(
            "Tune on from them:   blockout tune --from {file} -o {file} --seed {}{}{cases}\n",
            self.arguments.seed.wrapping_add(1),
            if self.is_for_network() { " --eval network" } else { "" }
        );
        let is_official = self.written().any(|(case, _)| case.official_count() > 0);
        text + &match upload {
            _ if !self.is_gain() => "They are not shown to beat the upload's weights, so there is nothing to upload yet.\n".into(),
            _ if self.has_other_changes() => "They also differ from the upload's weights in pits that this run did not measure, so compare first.\n".into(),
            Some(_) if is_upload => format!("Upload them:         {bundle}\n"),
            Some(_) if is_official => format!("Upload them:         cp {file} {UPLOAD_WEIGHTS} && {bundle}\n"),
            Some(_) => format!("Keep them:           cp {file} {UPLOAD_WEIGHTS}\n"),
            None => format!("Keep them:           mkdir -p weights && cp {file} {UPLOAD_WEIGHTS}\nThe next run here starts from that file. To upload it, copy it into a clone of the project, and run the bundler there.\n"),
        }
    }
}

/// Old and new side by side, the largest changes first.
fn changes(case: &Case, Section { old, new, .. }: &Section) -> String {
    let largest = new.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
    let change = |feature: usize| (new[feature] - old[feature]).abs();
    let mut features: Vec<usize> = (0..FEATURE_COUNT).filter(|&it| change(it) > 0.0).collect();
    let changed = features.len();
    features.retain(|&it| change(it) >= NOISE * largest);
    features.sort_by(|&a, &b| change(b).total_cmp(&change(a)));
    let mut rows = vec![row![case, "old", "new", ""]];
    for &feature in &features {
        let remark = match [old[feature], new[feature]] {
            [0.0, _] => "added",
            [_, 0.0] => "dropped",
            _ => "",
        };
        rows.push(row![
            format!("  {}", FEATURE_NAMES[feature]),
            old[feature],
            new[feature],
            remark
        ]);
    }
    let rest = if changed > features.len() {
        format!("  {} more hardly changed.\n", changed - features.len())
    } else {
        String::new()
    };
    table(rows) + &rest + "\n"
}
