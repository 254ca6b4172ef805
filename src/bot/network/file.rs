//! The network file: one model for each floor.

use super::model::{Coverage, Model, Width};
use super::packing;
use crate::game::{number, quote, Floor, InputError, LineReader};
use std::str::FromStr;

const FORMAT: &str = "blockout-network";
const VERSION: usize = 1;
const MAX_HEADS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NetworkFile {
    models: Vec<Model>,
}

impl NetworkFile {
    pub fn shipped() -> Self {
        include_str!("../../../weights/network.txt").parse().expect("weights/network.txt is valid")
    }

    pub fn model(&self, floor: Floor) -> Option<&Model> {
        self.models.iter().find(|model| model.floor == floor)
    }

    #[cfg(feature = "lab")]
    pub fn set(&mut self, model: Model) {
        match self.models.iter_mut().find(|old| old.floor == model.floor) {
            Some(old) => *old = model,
            None => self.models.push(model),
        }
    }
}

impl FromStr for NetworkFile {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut lines = LineReader::new(text.as_bytes()).with_comments();
        lines.expect_format(FORMAT, VERSION)?;
        let mut file = Self::default();
        while let Some(line) = lines.next_line()? {
            let (floor, width) = model_line(&line).map_err(|cause| lines.error(cause))?;
            if file.model(floor).is_some() {
                return Err(lines.error(format!("there are two models for {floor}")));
            }
            file.models.push(read_model(floor, width, &mut lines)?);
        }
        Ok(file)
    }
}

fn model_line(line: &str) -> Result<(Floor, Width), String> {
    let (floor, units) = after("model", line)
        .and_then(|rest| rest.split_once(char::is_whitespace))
        .ok_or_else(|| format!("expected a line such as `model 5x5 64`, found {}", quote(line)))?;
    Ok((floor.parse()?, units.trim().parse()?))
}

fn read_model(
    floor: Floor,
    width: Width,
    lines: &mut LineReader<&[u8]>,
) -> Result<Model, InputError> {
    let (mut coverage, mut packed) = (Vec::new(), String::new());
    let mut read_line = |line: &str| {
        match after("head", line) {
            Some(_) if coverage.len() == MAX_HEADS => {
                return Err(format!("a model has at most {MAX_HEADS} heads"))
            }
            Some(head) => coverage.push(head.parse()?),
            None if line.eq_ignore_ascii_case("end") => return Ok(false),
            None => packed.push_str(line),
        }
        Ok(true)
    };
    while lines.parse_line("the model's `end`", &mut read_line)? {}
    let weights = packing::unpack(&packed, width.head(coverage.len()).start);
    let weights =
        weights.map_err(|cause| lines.error(format!("in the model that ends here, {cause}")))?;
    Ok(Model::new(floor, width, coverage, weights))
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
            writeln!(f, "model {} {}", model.floor, model.width.units())?;
            for coverage in &model.coverage {
                writeln!(f, "head {coverage}")?;
            }
            for line in packing::pack(&model.weights).chunks(500) {
                writeln!(f, "{}", String::from_iter(line))?;
            }
            writeln!(f, "end")?;
        }
        Ok(())
    }
}
