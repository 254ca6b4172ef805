//! The weights file: for each kind of pit, a weight for each feature.

use super::features::{FEATURE_COUNT, FEATURE_NAMES};
use crate::game::{number, quote, BlockSet, Floor, InputError, LineReader, Size, MAX_HEIGHT};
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
struct Scope {
    floor: Floor,
    /// The greatest height.
    height: usize,
    set: Option<BlockSet>,
}

/// Reads `5x5`, `5x5 flat` or `5x5x6 flat`.
impl FromStr for Scope {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (size, set) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let set = if set.is_empty() { None } else { Some(set.parse()?) };
        let (floor, height) = match size.rsplit_once(['x', 'X']) {
            Some((floor, height)) if floor.contains(['x', 'X']) => {
                (floor, number(height, "height")?)
            }
            _ => (size, MAX_HEIGHT),
        };
        let Size { floor, height } = Size::new(floor.parse()?, height)?;
        Ok(Self { floor, height, set })
    }
}

/// The heuristic's weights, parsed from the text of a file such as `weights/heuristic.txt`.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightsFile {
    /// How many spare placements of a block are scored on a wide floor. 0 is all, as in version 1.
    pub(super) shortlist: usize,
    /// At least one.
    sections: Vec<(Scope, Weights)>,
}

impl Scope {
    /// Orders sections: the most similar floor, and there those that are high enough. Of these, the
    /// one for this set, then one for no set, and last the lowest.
    fn distance(&self, Size { floor, height }: Size, set: Option<&BlockSet>) -> [usize; 7] {
        let own = self.floor;
        [
            own.width.min(own.depth).abs_diff(floor.width.min(floor.depth)),
            own.width.max(own.depth).abs_diff(floor.width.max(floor.depth)),
            usize::from(own != floor),
            height.saturating_sub(self.height),
            usize::from(self.set.as_ref() != set),
            usize::from(self.set.is_some()),
            self.height,
        ]
    }
}

impl WeightsFile {
    pub(crate) fn weights(&self, size: Size, set: Option<&BlockSet>) -> &Weights {
        &self.sections[self.nearest(size, set)].1
    }

    /// The index of the nearest section, or of the first among equals.
    fn nearest(&self, size: Size, set: Option<&BlockSet>) -> usize {
        let distance = |&index: &usize| self.sections[index].0.distance(size, set);
        (0..self.sections.len()).min_by_key(distance).unwrap_or(0)
    }

    /// The sets that have a section, each with its floor.
    pub(crate) fn sets(&self) -> Vec<(Floor, BlockSet)> {
        self.sections
            .iter()
            .filter_map(|(scope, _)| Some((scope.floor, scope.set.clone()?)))
            .collect()
    }

    /// Replaces the section of this very floor and set that plays the pit, or adds one.
    #[cfg(feature = "lab")]
    pub(crate) fn set_weights(&mut self, size: Size, set: &BlockSet, weights: Weights) {
        let nearest = self.nearest(size, Some(set));
        let (scope, old) = &mut self.sections[nearest];
        if scope.floor == size.floor
            && scope.height >= size.height
            && scope.set.as_ref() == Some(set)
        {
            *old = weights;
        } else {
            self.sections.push((
                Scope { floor: size.floor, height: MAX_HEIGHT, set: Some(set.clone()) },
                weights,
            ));
        }
    }

    fn add_section(&mut self, header: &str) -> Result<(), String> {
        let (name, rest) = header.split_once(']').ok_or("the section's name lacks its `]`")?;
        if !rest.is_empty() && !rest.trim().starts_with('#') {
            return Err(format!("{} follows the section's name", quote(rest)));
        }
        let scope = name.trim().parse()?;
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
        for (Scope { floor, height, set }, weights) in &self.sections {
            let height = if *height < MAX_HEIGHT { format!("x{height}") } else { String::new() };
            let set = set.as_ref().map_or(String::new(), |set| format!(" {set}"));
            writeln!(f, "\n[{floor}{height}{set}]")?;
            for (name, weight) in
                FEATURE_NAMES.iter().zip(weights).filter(|(_, &weight)| weight != 0.0)
            {
                writeln!(f, "{name} = {weight}")?;
            }
        }
        Ok(())
    }
}
