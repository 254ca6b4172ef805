//! The weights file: for each kind of pit, a weight for each feature.

use super::features::{FEATURE_COUNT, FEATURE_NAMES};
use crate::game::words::{first_word, is_word, number, quote, split, trim};
use crate::game::{BlockSet, Floor, InputError, LineReader, Size, MAX_HEIGHT};
use std::str::FromStr;

pub const WEIGHTS_FORMAT: &str = "blockout-weights";
pub const WEIGHTS_VERSION: usize = 3;
/// Each section with its own blocks is one more set for the bot to weigh.
#[cfg(feature = "lab")]
const MAX_SECTIONS: usize = 200;

/// In the order of `FEATURE_NAMES`. Only their proportions matter.
pub type Weights = [f64; FEATURE_COUNT];

/// What a section's weights are for.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    floor: Floor,
    /// The greatest height.
    height: usize,
    set: Option<BlockSet>,
    /// Whether it is for this very pit and set, and for no other.
    is_exact: bool,
}

/// Reads `5x5`, `5x5 flat` or `5x5x6 flat`, or a case's name such as `5x5x6-flat`, which is exact.
impl FromStr for Scope {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let exact = split(text, b'-');
        let (size, set) = exact.map_or(first_word(text), |(size, set)| (trim(size), set));
        let set = if set.is_empty() { None } else { Some(set.parse()?) };
        let (floor, height) = match split(size, b'x').and_then(|(_, rest)| split(rest, b'x')) {
            Some((_, height)) => {
                (&size[..size.len() - height.len() - 1], number(height, "height")?)
            }
            None if exact.is_none() => (size, MAX_HEIGHT),
            None => return Err("a case's name has a height, as in 5x5x6-flat".into()),
        };
        let Size { floor, height } = Size::new(floor.parse()?, height)?;
        Ok(Self { floor, height, set, is_exact: exact.is_some() })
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
    /// Orders sections. An exact one comes first for its own case, and last for any other. Between
    /// them: the most similar floor, and there those that are high enough. Of these, the one for
    /// this set, then one for no set, and last the lowest.
    fn distance(&self, Size { floor, height }: Size, set: Option<&BlockSet>) -> [usize; 8] {
        let own = self.floor;
        let is_own_case = own == floor && self.height == height && self.set.as_ref() == set;
        [
            if self.is_exact { 2 * usize::from(!is_own_case) } else { 1 },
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
        let mut nearest = 0;
        let mut least = [usize::MAX; 8];
        for (index, (scope, _)) in self.sections.iter().enumerate() {
            let distance = scope.distance(size, set);
            if distance < least {
                nearest = index;
                least = distance;
            }
        }
        nearest
    }

    /// Adds the sets that have a section, each with its floor.
    pub(crate) fn add_sets(&self, sets: &mut Vec<(Floor, BlockSet)>) {
        for (scope, _) in &self.sections {
            if let Some(set) = &scope.set {
                sets.push((scope.floor, set.clone()));
            }
        }
    }

    /// The same file, with these weights for every pit.
    #[cfg(feature = "lab")]
    pub(crate) fn with_only(&self, weights: Weights) -> Self {
        let any = Scope {
            floor: Floor { width: 1, depth: 1 },
            height: MAX_HEIGHT,
            set: None,
            is_exact: false,
        };
        Self { shortlist: self.shortlist, sections: vec![(any, weights)] }
    }

    /// Each section's highest pit, and its set if it names one.
    #[cfg(feature = "lab")]
    pub(crate) fn scopes(&self) -> impl Iterator<Item = (Size, Option<&BlockSet>)> {
        self.sections
            .iter()
            .map(|(it, _)| (Size { floor: it.floor, height: it.height }, it.set.as_ref()))
    }

    fn add_section(&mut self, header: &str) -> Result<(), String> {
        let (name, rest) = split(header, b']').ok_or("the section's name lacks its `]`")?;
        if !rest.is_empty() && !trim(rest).starts_with('#') {
            return Err(format!("{} follows the section's name", quote(rest)));
        }
        let scope = name.parse()?;
        if self.sections.iter().any(|section| section.0 == scope) {
            return Err("this section is there twice".into());
        }
        #[cfg(feature = "lab")]
        if self.sections.len() == MAX_SECTIONS {
            return Err(format!("a file has at most {MAX_SECTIONS} sections"));
        }
        self.sections.push((scope, [0.0; FEATURE_COUNT]));
        Ok(())
    }

    /// `given` marks the features that the current section has named so far.
    fn add_weight(&mut self, line: &str, given: &mut [bool; FEATURE_COUNT]) -> Result<(), String> {
        let (name, value) = split(line, b'=')
            .ok_or_else(|| format!("expected `feature = weight`, found {}", quote(line)))?;
        let name = trim(name);
        let value = trim(split(value, b'#').unwrap_or((value, "")).0);
        if is_word(name, "shortlist") {
            if !self.sections.is_empty() || self.shortlist != 0 {
                return Err("`shortlist` comes once, before any section".into());
            }
            self.shortlist = number(value, "shortlist")?;
            return Ok(());
        }
        let feature = FEATURE_NAMES.iter().position(|known| is_word(name, known));
        let feature = feature.ok_or_else(|| format!("unknown feature {}", quote(name)))?;
        let weight = value.parse().ok().filter(|weight: &f64| weight.is_finite());
        let weight = weight
            .ok_or_else(|| format!("{} is not a finite number such as -1.5", quote(value)))?;
        let (_, weights) =
            self.sections.last_mut().ok_or("a section such as [5x5] must come first")?;
        if std::mem::replace(&mut given[feature], true) {
            return Err(format!("{name} is there twice"));
        }
        weights[feature] = weight;
        Ok(())
    }

    fn read(&mut self, lines: &mut LineReader) -> Result<(), String> {
        lines.expect_format(WEIGHTS_FORMAT, WEIGHTS_VERSION)?;
        let mut given = [false; FEATURE_COUNT];
        while let Some(line) = lines.next_line()? {
            if let Some(("", header)) = split(&line, b'[') {
                given = [false; FEATURE_COUNT];
                self.add_section(header)?;
            } else {
                self.add_weight(&line, &mut given)?;
            }
        }
        if self.sections.is_empty() {
            return Err("the file has no section, such as [5x5]".into());
        }
        Ok(())
    }
}

impl FromStr for WeightsFile {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut lines = LineReader::new(text);
        let mut file = Self { shortlist: 0, sections: Vec::new() };
        file.read(&mut lines).map_err(|cause| lines.locate(cause))?;
        Ok(file)
    }
}
