//! The network file: one model for each floor. A user may delete or paste whole lines, and the
//! upload leaves out the checks that only a faulty writer could fail.

use super::inputs::{FEATURES, VERSION_1_FEATURES};
use super::model::{Coverage, Header, Model};
use super::packing;
#[cfg(feature = "lab")]
use crate::game::words::quote;
use crate::game::words::{after, first_word, is_word, number, split};
use crate::game::{BlockSet, Floor, InputError, LineReader};
use std::str::FromStr;
use std::sync::Arc;

const FORMAT: &str = "blockout-network";
const VERSION: usize = 2;
#[cfg(feature = "lab")]
const MAX_HEADS: usize = 64;

/// A network, parsed from the text of a file such as `weights/network.txt`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NetworkFile {
    models: Vec<Arc<Model>>,
}

impl NetworkFile {
    pub(crate) fn model(&self, floor: Floor) -> Option<&Arc<Model>> {
        self.models.iter().find(|model| model.header.floor == floor)
    }

    /// Adds the sets that have a head, each with its floor.
    pub(crate) fn add_sets(&self, sets: &mut Vec<(Floor, BlockSet)>) {
        for model in &self.models {
            for head in &model.header.coverage {
                sets.push((model.header.floor, head.set.clone()));
            }
        }
    }

    #[cfg(feature = "lab")]
    pub(crate) fn headers(&self) -> impl Iterator<Item = &Header> {
        self.models.iter().map(|model| &model.header)
    }

    #[cfg(feature = "lab")]
    pub(crate) fn remove_model(&mut self, floor: Floor) {
        self.models.retain(|model| model.header.floor != floor);
    }

    #[cfg(feature = "lab")]
    pub(crate) fn replace_model(&mut self, model: Arc<Model>) {
        match self.models.iter_mut().find(|old| old.header.floor == model.header.floor) {
            Some(old) => *old = model,
            None => self.models.push(model),
        }
    }

    fn read(&mut self, lines: &mut LineReader) -> Result<(), String> {
        let version = lines.expect_format(FORMAT, VERSION)?;
        while let Some(line) = lines.next_line()? {
            let mut header = start_header(&line)?;
            #[cfg(feature = "lab")]
            if self.model(header.floor).is_some() {
                return Err("this floor has two models".into());
            }
            let packed = read_body(lines, &mut header)?;
            // The features that version 1 lacked get embeddings of zero, so it plays as it did.
            let features = if version == 1 { VERSION_1_FEATURES } else { FEATURES };
            let missing = features * header.width.units()..header.width.embeddings().end;
            let count = header.width.head(header.coverage.len()).start;
            let weights = packing::unpack(&packed, count, missing)?;
            self.models.push(Arc::new(Model::new(header, weights)));
        }
        Ok(())
    }
}

impl FromStr for NetworkFile {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut lines = LineReader::new(text);
        let mut file = Self::default();
        file.read(&mut lines).map_err(|cause| lines.locate(cause))?;
        Ok(file)
    }
}

fn start_header(line: &str) -> Result<Header, String> {
    let (floor, units) = first_word(after("model", line).unwrap_or(""));
    #[cfg(feature = "lab")]
    if units.is_empty() {
        return Err(format!("expected a line such as `model 5x5 64`, found {}", quote(line)));
    }
    let width = units.parse()?;
    Ok(Header {
        floor: floor.parse()?,
        width,
        least_discount: 0,
        clearance: 0,
        coverage: Vec::new(),
    })
}

/// Reads a model's other lines into its header, and returns the packed weights among them.
fn read_body(lines: &mut LineReader, header: &mut Header) -> Result<String, String> {
    let mut packed = String::new();
    loop {
        let line = &lines.expect_line("the model's `end`")?;
        if let Some(head) = after("head", line) {
            header.coverage.push(head.parse()?);
        } else if let Some(percent) = after("discount", line) {
            header.least_discount = number(percent, "discount")?;
        } else if let Some(layers) = after("clearance", line) {
            header.clearance = number(layers, "clearance")?;
        } else if is_word(line, "end") {
            return Ok(packed);
        } else {
            packed += line;
        }
        #[cfg(feature = "lab")]
        if header.coverage.len().max(header.clearance) > MAX_HEADS || header.least_discount > 99 {
            return Err(format!(
                "the limits are {MAX_HEADS} for heads and clearance, and 99 for the discount"
            ));
        }
    }
}

/// Reads `6-12 flat`.
impl FromStr for Coverage {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (heights, set) = first_word(text);
        let (low, high) = split(heights, b'-').unwrap_or_default();
        #[cfg(feature = "lab")]
        if high.is_empty() || set.is_empty() {
            return Err(format!(
                "expected heights and a set, such as `6-12 flat`, found {}",
                quote(text)
            ));
        }
        Ok(Self { heights: number(low, "height")?..=number(high, "height")?, set: set.parse()? })
    }
}

#[cfg(feature = "lab")]
impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}-{} {}", self.heights.start(), self.heights.end(), self.set)
    }
}

#[cfg(feature = "lab")]
impl std::fmt::Display for NetworkFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{FORMAT} {VERSION}")?;
        for model in &self.models {
            writeln!(f, "model {} {}", model.header.floor, model.header.width.units())?;
            writeln!(f, "discount {}", model.header.least_discount)?;
            writeln!(f, "clearance {}", model.header.clearance)?;
            for coverage in &model.header.coverage {
                writeln!(f, "head {coverage}")?;
            }
            for line in packing::pack(&model.weights).chunks(1000) {
                writeln!(f, "{}", String::from_iter(line))?;
            }
            writeln!(f, "end")?;
        }
        Ok(())
    }
}
