//! Edits a weights file in place, so that the user's comments, order and line ends survive.

use crate::bot::evaluator::heuristic::{
    Scope, Weights, WeightsFile, FEATURE_NAMES, WEIGHTS_FORMAT, WEIGHTS_VERSION,
};
use crate::game::words::trim;
use crate::game::{BlockSet, InputError, Size};
use anyhow::anyhow;
use std::ops::Range;

#[derive(Clone)]
pub struct WeightsText {
    pub text: String,
    /// What the text says.
    pub weights: WeightsFile,
}

impl WeightsText {
    pub fn new(text: String) -> Result<Self, InputError> {
        Ok(Self { weights: text.parse()?, text })
    }

    /// The same, and an error suggests the feature that may have been meant.
    pub fn read(text: &str) -> anyhow::Result<Self> {
        Self::new(text.into()).map_err(|error| {
            let line = text.lines().nth(error.line - 1).unwrap_or_default();
            anyhow!("{error}{}", suggestion(line).unwrap_or_default())
        })
    }

    /// Gives weights to this very pit and set, and to no other.
    pub fn set(&mut self, size: Size, set: &BlockSet, weights: &Weights) -> Result<(), InputError> {
        let mut lines: Vec<String> = self.text.lines().map(String::from).collect();
        let header = format!("{size}-{set}");
        let section = find_section(&lines, &header).unwrap_or_else(|| {
            lines.extend([String::new(), format!("[{header}]")]);
            lines.len()..lines.len()
        });
        let mut missing = *weights;
        let mut end = section.start;
        let mut body = Vec::new();
        for line in &lines[section.clone()] {
            let Some(feature) = feature_of(line) else {
                body.push(line.clone());
                continue;
            };
            let comment = line.find('#').map(|at| &line[line[..at].trim_end().len()..]);
            if weights[feature] != 0.0 || comment.is_some() {
                body.push(assignment(feature, weights[feature]) + comment.unwrap_or_default());
            }
            missing[feature] = 0.0;
            end = section.start + body.len();
        }
        lines.splice(section, body);
        let added = missing.iter().enumerate().filter(|(_, &weight)| weight != 0.0);
        lines.splice(end..end, added.map(|(feature, &weight)| assignment(feature, weight)));
        if let Some(first) = lines.iter_mut().find(|line| !content(line).is_empty()) {
            *first = format!("{WEIGHTS_FORMAT} {WEIGHTS_VERSION}");
        }
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        *self = Self::new(lines.join(line_end) + line_end)?;
        Ok(())
    }
}

/// The lines under the header that means the same as `header`.
fn find_section(lines: &[String], header: &str) -> Option<Range<usize>> {
    let wanted = header.parse::<Scope>().ok();
    let start =
        1 + lines.iter().position(|line| scope_of(line).is_some() && scope_of(line) == wanted)?;
    Some(start..start + lines[start..].iter().take_while(|line| scope_of(line).is_none()).count())
}

fn scope_of(line: &str) -> Option<Scope> {
    trim(line).strip_prefix('[')?.split_once(']')?.0.parse().ok()
}

fn feature_of(line: &str) -> Option<usize> {
    let name = trim(content(line).split_once('=')?.0);
    FEATURE_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))
}

/// A line without its comment.
fn content(line: &str) -> &str {
    trim(line.split('#').next().unwrap_or_default())
}

fn assignment(feature: usize, weight: f64) -> String {
    format!("{} = {weight}", FEATURE_NAMES[feature])
}

/// For a line that gives a weight to no known feature.
fn suggestion(line: &str) -> Option<String> {
    let typed = line.split_once('=')?.0.trim().to_lowercase();
    let nearest = nearest_feature(&typed);
    let is_word = !typed.contains(['\r', '[']);
    (is_word && nearest != typed && typed != "shortlist")
        .then(|| format!("; did you mean `{nearest}`?"))
}

pub fn nearest_feature(typed: &str) -> &'static str {
    FEATURE_NAMES
        .into_iter()
        .min_by_key(|known| strsim::levenshtein(known, typed))
        .unwrap_or_default()
}
