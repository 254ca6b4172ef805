//! The weights file: for each kind of pit, a weight for each feature.

use super::{FEATURE_COUNT, FEATURE_NAMES};
use crate::game::{quote, BlockSet, Floor, InputError, LineReader};
use std::str::FromStr;

const FORMAT: &str = "blockout-weights";
const VERSION: usize = 1;
/// Each section with its own blocks is one more set for the bot to weigh.
const MAX_SECTIONS: usize = 200;

/// How the cause begins when a line names no feature.
pub const UNKNOWN_FEATURE: &str = "unknown feature";

/// In the order of `FEATURE_NAMES`. Only their proportions matter.
pub type Weights = [f64; FEATURE_COUNT];

/// What a section's weights are for.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    pub floor: Floor,
    pub set: Option<BlockSet>,
}

/// Reads `5x5` or `5x5 flat`.
impl FromStr for Scope {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.trim().split_once(char::is_whitespace) {
            Some((floor, set)) => Self { floor: floor.parse()?, set: Some(set.parse()?) },
            None => Self { floor: text.trim().parse()?, set: None },
        })
    }
}

/// Has at least one section.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightsFile {
    sections: Vec<(Scope, Weights)>,
}

impl WeightsFile {
    pub fn shipped() -> Self {
        include_str!("../../../weights/heuristic.txt")
            .parse()
            .expect("weights/heuristic.txt is valid")
    }

    /// Among the sections of the most similar floor: the one for this set, or else the one for no
    /// set in particular, or else the first.
    pub fn weights(&self, floor: Floor, set: Option<&BlockSet>) -> &Weights {
        let sides = |floor: Floor| (floor.width.min(floor.depth), floor.width.max(floor.depth));
        let distance = |scope: &Scope| {
            let ((short, long), (other_short, other_long)) = (sides(floor), sides(scope.floor));
            let other_set = (scope.set.as_ref() != set, scope.set.is_some());
            (
                short.abs_diff(other_short),
                long.abs_diff(other_long),
                scope.floor != floor,
                other_set,
            )
        };
        &self
            .sections
            .iter()
            .min_by_key(|(scope, _)| distance(scope))
            .expect("there is a section")
            .1
    }

    /// The sets that have a section for this floor.
    pub fn sets(&self, floor: Floor) -> impl Iterator<Item = &BlockSet> {
        let scopes = self.sections.iter().map(|(scope, _)| scope);
        scopes.filter(move |scope| scope.floor == floor).filter_map(|scope| scope.set.as_ref())
    }

    #[cfg(feature = "lab")]
    pub fn set(&mut self, scope: Scope, weights: Weights) {
        match self.sections.iter_mut().find(|section| section.0 == scope) {
            Some(section) => section.1 = weights,
            None => self.sections.push((scope, weights)),
        }
    }

    fn add_section(&mut self, header: &str) -> Result<(), String> {
        let scope = header.strip_suffix(']').ok_or("the section's name lacks its `]`")?.parse()?;
        if self.sections.iter().any(|section| section.0 == scope) {
            return Err("this section is there twice".into());
        }
        if self.sections.len() == MAX_SECTIONS {
            return Err(format!("a file has at most {MAX_SECTIONS} sections"));
        }
        self.sections.push((scope, [0.0; FEATURE_COUNT]));
        Ok(())
    }

    /// `given` marks the features that the current section has named so far.
    fn add_weight(&mut self, line: &str, given: &mut [bool; FEATURE_COUNT]) -> Result<(), String> {
        let (name, value) = line
            .split_once('=')
            .ok_or_else(|| format!("expected `feature = weight`, found {}", quote(line)))?;
        let (name, value) = (name.trim(), value.split('#').next().unwrap_or(value).trim());
        let feature = FEATURE_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        let feature = feature.ok_or_else(|| format!("{UNKNOWN_FEATURE} {}", quote(name)))?;
        let weight = value.parse().ok().filter(|weight: &f64| weight.is_finite());
        let weight = weight
            .ok_or_else(|| format!("{} is not a finite number such as -1.5", quote(value)))?;
        let (_, weights) =
            self.sections.last_mut().ok_or("a section such as [5x5] must come first")?;
        if std::mem::replace(&mut given[feature], true) {
            return Err(format!("{name} is there twice in this section"));
        }
        weights[feature] = weight;
        Ok(())
    }
}

impl FromStr for WeightsFile {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut lines = LineReader::new(text.as_bytes()).with_comments();
        lines.expect_format(FORMAT, VERSION)?;
        let mut file = Self { sections: Vec::new() };
        let mut given = [false; FEATURE_COUNT];
        while let Some(line) = lines.next_line()? {
            let added = if let Some(header) = line.strip_prefix('[') {
                given = [false; FEATURE_COUNT];
                file.add_section(header)
            } else {
                file.add_weight(&line, &mut given)
            };
            added.map_err(|cause| lines.error(cause))?;
        }
        if file.sections.is_empty() {
            return Err(lines.error("the file has no section, such as [5x5]"));
        }
        Ok(file)
    }
}

#[cfg(feature = "lab")]
impl std::fmt::Display for WeightsFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{FORMAT} {VERSION}")?;
        for (Scope { floor, set }, weights) in &self.sections {
            writeln!(
                f,
                "\n[{floor}{}]",
                set.as_ref().map_or(String::new(), |set| format!(" {set}"))
            )?;
            for (name, weight) in FEATURE_NAMES.iter().zip(weights) {
                writeln!(f, "{name} = {weight}")?;
            }
        }
        Ok(())
    }
}
