//! The network file: one model for each floor.

use super::inputs::{FEATURES, VERSION_1_FEATURES};
use super::model::{Coverage, Header, Model};
use super::packing;
use crate::game::{number, quote, BlockSet, Floor, InputError, LineReader};
use std::str::FromStr;
use std::sync::Arc;

const FORMAT: &str = "blockout-network";
const VERSION: usize = 2;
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

    /// The sets that have a head, each with its floor.
    pub(crate) fn sets(&self) -> Vec<(Floor, BlockSet)> {
        let mut sets = Vec::new();
        for model in &self.models {
            sets.extend(
                model.header.coverage.iter().map(|head| (model.header.floor, head.set.clone())),
            );
        }
        sets
    }

    #[cfg(feature = "lab")]
    pub(crate) fn replace_model(&mut self, model: Arc<Model>) {
        match self.models.iter_mut().find(|old| old.header.floor == model.header.floor) {
            Some(old) => *old = model,
            None => self.models.push(model),
        }
    }
}

impl FromStr for NetworkFile {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut lines = LineReader::new(text.as_bytes()).with_comments();
        let version = lines.expect_format(FORMAT, VERSION)?;
        let mut file = Self::default();
        while let Some(line) = lines.next_line()? {
            let mut draft = Draft::start(&line).map_err(|cause| lines.error(cause))?;
            if file.model(draft.header.floor).is_some() {
                return Err(lines.error(format!("there are two models for {}", draft.header.floor)));
            }
            while lines.parse_line("the model's `end`", |line| draft.add_line(line))? {}
            let model = draft.finish(version);
            let model = model
                .map_err(|cause| lines.error(format!("in the model that ends here, {cause}")))?;
            file.models.push(Arc::new(model));
        }
        Ok(file)
    }
}

/// A model whose lines are still being read.
struct Draft {
    header: Header,
    packed: String,
}

impl Draft {
    fn start(line: &str) -> Result<Self, String> {
        let (floor, units) =
            after("model", line).and_then(|rest| rest.split_once(char::is_whitespace)).ok_or_else(
                || format!("expected a line such as `model 5x5 64`, found {}", quote(line)),
            )?;
        let width = units.trim().parse()?;
        let header = Header {
            floor: floor.parse()?,
            width,
            least_discount: 0,
            clearance: 0,
            coverage: Vec::new(),
        };
        Ok(Self { header, packed: String::new() })
    }

    /// Returns whether the model goes on.
    fn add_line(&mut self, line: &str) -> Result<bool, String> {
        let header = &mut self.header;
        if let Some(head) = after("head", line) {
            header.coverage.push(head.parse()?);
        } else if let Some(percent) = after("discount", line) {
            header.least_discount = number(percent, "discount")?;
        } else if let Some(layers) = after("clearance", line) {
            header.clearance = number(layers, "clearance")?;
        } else if line.eq_ignore_ascii_case("end") {
            return Ok(false);
        } else {
            self.packed += line;
        }
        if header.coverage.len().max(header.clearance) > MAX_HEADS || header.least_discount > 99 {
            return Err(format!(
                "the limits are {MAX_HEADS} for heads and clearance, and 99 for the discount"
            ));
        }
        Ok(true)
    }

    fn finish(self, version: usize) -> Result<Model, String> {
        let width = self.header.width;
        // The features that version 1 lacked get embeddings of zero, so it plays as it did.
        let missing =
            if version == 1 { (FEATURES - VERSION_1_FEATURES) * width.units() } else { 0 };
        let stored =
            packing::unpack(&self.packed, width.head(self.header.coverage.len()).start - missing)?;
        let (embeddings, heads) = stored.split_at(width.embeddings().end - missing);
        Ok(Model::new(self.header, [embeddings, &vec![0; missing], heads].concat()))
    }
}

/// The rest of a line that starts with `keyword`.
fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let (word, rest) = line.split_once(char::is_whitespace)?;
    word.eq_ignore_ascii_case(keyword).then_some(rest.trim())
}

/// Reads `6-12 flat`.
impl FromStr for Coverage {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let expected =
            || format!("expected heights and a set, such as `6-12 flat`, found {}", quote(text));
        let (heights, set) = text.split_once(char::is_whitespace).ok_or_else(expected)?;
        let (low, high) = heights.split_once('-').ok_or_else(expected)?;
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
