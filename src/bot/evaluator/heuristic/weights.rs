//! The weights file: for each kind of pit, a weight for each feature.

use super::features::{FEATURE_COUNT, FEATURE_NAMES};
use crate::game::{number, quote, BlockSet, Floor, InputError, LineReader};
use std::str::FromStr;

const FORMAT: &str = "blockout-weights";
const VERSION: usize = 2;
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

/// The heuristic's weights, parsed from the text of a file such as `weights/heuristic.txt`.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightsFile {
    /// How many placements of a block are scored on a wide floor. 0 is all, as in version 1.
    pub(super) shortlist: usize,
    /// At least one.
    sections: Vec<(Scope, Weights)>,
}

impl Scope {
    /// Orders sections: the most similar floor, and there the one for this set, then one for no set.
    fn distance(&self, floor: Floor, set: Option<&BlockSet>) -> (usize, usize, bool, bool, bool) {
        let own = self.floor;
        let short_side = own.width.min(own.depth).abs_diff(floor.width.min(floor.depth));
        let long_side = own.width.max(own.depth).abs_diff(floor.width.max(floor.depth));
        (short_side, long_side, own != floor, self.set.as_ref() != set, self.set.is_some())
    }
}

impl WeightsFile {
    /// The weights of the nearest section, or of the first among equals.
    pub(crate) fn weights(&self, floor: Floor, set: Option<&BlockSet>) -> &Weights {
        let mut nearest = &self.sections[0];
        for section in &self.sections {
            if section.0.distance(floor, set) < nearest.0.distance(floor, set) {
                nearest = section;
            }
        }
        &nearest.1
    }

    /// The sets that have a section, each with its floor.
    pub(crate) fn sets(&self) -> Vec<(Floor, BlockSet)> {
        self.sections
            .iter()
            .filter_map(|(scope, _)| Some((scope.floor, scope.set.clone()?)))
            .collect()
    }

    #[cfg(feature = "lab")]
    pub(crate) fn replace_section(&mut self, scope: Scope, weights: Weights) {
        match self.sections.iter_mut().find(|section| section.0 == scope) {
            Some(section) => section.1 = weights,
            None => self.sections.push((scope, weights)),
        }
    }

    fn add_section(&mut self, header: &str) -> Result<(), String> {
        let (name, rest) = header.split_once(']').ok_or("the section's name lacks its `]`")?;
        if !rest.is_empty() && !rest.trim().starts_with('#') {
            return Err(format!("{} follows the section's name", quote(rest)));
        }
        let scope = name.parse()?;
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
        let name = name.trim();
        let value = value.split('#').next().unwrap_or(value).trim();
        if name.eq_ignore_ascii_case("shortlist") {
            if !self.sections.is_empty() || self.shortlist != 0 {
                return Err("`shortlist` is given once, before the first section".into());
            }
            self.shortlist = number(value, "shortlist")?;
            return Ok(());
        }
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
        let mut file = Self { shortlist: 0, sections: Vec::new() };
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
        if self.shortlist > 0 {
            writeln!(f, "shortlist = {}", self.shortlist)?;
        }
        for (Scope { floor, set }, weights) in &self.sections {
            writeln!(
                f,
                "\n[{floor}{}]",
                set.as_ref().map_or(String::new(), |set| format!(" {set}"))
            )?;
            for (name, weight) in
                FEATURE_NAMES.iter().zip(weights).filter(|(_, &weight)| weight != 0.0)
            {
                writeln!(f, "{name} = {weight}")?;
            }
        }
        Ok(())
    }
}
