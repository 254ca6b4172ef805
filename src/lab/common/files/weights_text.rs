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

    /// Parses a user's text. An error suggests the feature that may have been meant.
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
        let section = match find_section(&lines, &header) {
            Some(section) => section,
            None => {
                lines.extend([String::new(), format!("[{header}]")]);
                lines.len()..lines.len()
            }
        };
        let body = with_weights(&lines[section.clone()], weights);
        lines.splice(section, body);
        if let Some(first) = lines.iter_mut().find(|line| !content(line).is_empty()) {
            *first = format!("{WEIGHTS_FORMAT} {WEIGHTS_VERSION}");
        }
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        *self = Self::new(lines.join(line_end) + line_end)?;
        Ok(())
    }
}

/// A section's lines with other weights. A weight of 0 loses its line, unless that has a comment.
/// Features that had no line go after the last one that had.
fn with_weights(section: &[String], weights: &Weights) -> Vec<String> {
    let mut lines = Vec::new();
    let mut unwritten = *weights;
    let mut end_of_weights = 0;
    for line in section {
        let Some(feature) = feature_of(line) else {
            lines.push(line.clone());
            continue;
        };
        let comment = comment_of(line);
        if weights[feature] != 0.0 || !comment.is_empty() {
            lines.push(assignment(feature, weights[feature]) + comment);
        }
        unwritten[feature] = 0.0;
        end_of_weights = lines.len();
    }
    for (feature, weight) in unwritten.into_iter().enumerate() {
        if weight != 0.0 {
            lines.insert(end_of_weights, assignment(feature, weight));
            end_of_weights += 1;
        }
    }
    lines
}

/// The lines under the header that means the same as `header`.
fn find_section(lines: &[String], header: &str) -> Option<Range<usize>> {
    let wanted = Some(header.parse::<Scope>().ok()?);
    let start = 1 + lines.iter().position(|line| scope_of(line) == wanted)?;
    let length = lines[start..].iter().take_while(|line| scope_of(line).is_none()).count();
    Some(start..start + length)
}

fn scope_of(line: &str) -> Option<Scope> {
    let (header, _) = trim(line).strip_prefix('[')?.split_once(']')?;
    header.parse().ok()
}

fn feature_of(line: &str) -> Option<usize> {
    let (name, _) = content(line).split_once('=')?;
    FEATURE_NAMES.iter().position(|known| known.eq_ignore_ascii_case(trim(name)))
}

/// A line's comment with the spaces before it, or nothing.
fn comment_of(line: &str) -> &str {
    match line.split_once('#') {
        Some((before, _)) => &line[before.trim_end().len()..],
        None => "",
    }
}

/// A line without its comment.
fn content(line: &str) -> &str {
    trim(line.split('#').next().unwrap_or_default())
}

fn assignment(feature: usize, weight: f64) -> String {
    format!("{} = {weight}", FEATURE_NAMES[feature])
}

/// The end of the error message for a line that gives a weight to no known feature.
fn suggestion(line: &str) -> Option<String> {
    let (name, _) = line.split_once('=')?;
    let typed = name.trim().to_lowercase();
    let nearest = nearest_feature(&typed);
    let is_known = typed == nearest || typed == "shortlist";
    if is_known || typed.contains(['\r', '[']) {
        return None;
    }
    Some(format!("; did you mean `{nearest}`?"))
}

pub fn nearest_feature(typed: &str) -> &'static str {
    FEATURE_NAMES
        .into_iter()
        .min_by_key(|known| strsim::levenshtein(known, typed))
        .unwrap_or_default()
}
