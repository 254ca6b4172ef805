//! One parameter: its name, its value, and what else that may be.

use crate::game::quote;
use crate::lab::common::bounds::Bounds;
use crate::lab::common::text::number;
use std::fmt;
use std::str::FromStr;

/// The shell, or the loader of programs, reads or sets these variables itself.
const RESERVED: &str = "\
    _ CDPATH COLUMNS ENV EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD HOME HOSTNAME IFS \
    LANG LINENO LINES OLDPWD OPTARG OPTIND PATH PIPESTATUS PPID PS1 PS2 PS4 PWD RANDOM REPLY \
    SECONDS SHELL SHELLOPTS SHLVL SRANDOM TERM TMOUT TMPDIR UID USER";
const RESERVED_STARTS: [&str; 4] = ["BASH", "DYLD_", "LC_", "LD_"];

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Word(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Range {
    Numbers { bounds: Bounds, is_whole: bool, is_log: bool },
    Words(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Fit for an environment variable.
    pub name: String,
    pub value: Value,
    pub range: Range,
}

/// What a user says about a parameter. What is left out stays as it was.
#[derive(Clone)]
pub struct Change {
    pub name: String,
    pub value: Option<String>,
    pub range: Option<Range>,
}

impl Parameter {
    pub fn with_value(&self, value: Value) -> Self {
        Self { value, ..self.clone() }
    }

    /// Whether its value is the first or the last of its range.
    pub fn is_on_bound(&self) -> bool {
        let (Range::Numbers { bounds, is_whole, is_log }, Value::Number(value)) =
            (&self.range, &self.value)
        else {
            return false;
        };
        let mut bounds = *bounds;
        if *is_whole {
            bounds = Bounds { low: bounds.low.ceil(), high: bounds.high.floor() };
        }
        // The result is an average, which comes near a bound without reaching it.
        let is_near = |end: f64| {
            let has_scale = bounds.width().is_finite() && !is_log;
            let scale = if has_scale { bounds.width() } else { end.abs().min(value.abs()) };
            (value - end).abs() <= scale / 50.0
        };
        is_near(bounds.low) || is_near(bounds.high)
    }
}

impl Range {
    pub const ANY: Self = Self::Numbers { bounds: Bounds::OPEN, is_whole: false, is_log: false };

    /// The words of a choice. A range of numbers has none.
    pub fn words(&self) -> &[String] {
        match self {
            Self::Words(words) => words,
            Self::Numbers { .. } => &[],
        }
    }

    /// Reads a value that must be within it.
    pub fn value(&self, text: &str) -> Result<Value, String> {
        match self {
            Self::Words(words) => {
                match words.iter().find(|word| word.eq_ignore_ascii_case(text.trim())) {
                    Some(word) => Ok(Value::Word(word.clone())),
                    None => Err(format!("{} is not one of {self}", quote(text))),
                }
            }
            Self::Numbers { bounds, is_whole, is_log } => match number(text)? {
                value if !bounds.contains(value) => Err(format!("{value} is outside its range")),
                value if *is_whole && value.fract() != 0.0 => Err(format!("{value} is not whole")),
                value if *is_log && value <= 0.0 => Err(format!("{value} has no logarithm")),
                value => Ok(Value::Number(value)),
            },
        }
    }

    /// The value within it that is nearest to an older one.
    pub fn nearest(&self, value: &Value) -> Result<Value, String> {
        let (Self::Numbers { bounds, is_whole, .. }, Value::Number(value)) = (self, value) else {
            return self.value(&value.to_string());
        };
        let value = if *is_whole {
            value.round().max(bounds.low.ceil()).min(bounds.high.floor())
        } else {
            bounds.clamp(*value)
        };
        self.value(&value.to_string())
    }
}

/// Reads `0..3`, `1..9:whole`, `0.01..10:log` or `fast,safe`.
impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains([',', '|']) && !text.contains("..") {
            return words(text).map(Self::Words);
        }
        let mut bounds = Bounds::OPEN;
        let mut is_whole = false;
        let mut is_log = false;
        for part in text.split(':') {
            match &part.trim().to_lowercase()[..] {
                "whole" => is_whole = true,
                "log" => is_log = true,
                _ => bounds = part.parse()?,
            }
        }
        if bounds.is_one_value() {
            return Err("its range has only one value".into());
        }
        if is_log && bounds.low.is_finite() && bounds.low <= 0.0 {
            return Err("a logarithmic range starts above 0".into());
        }
        Ok(Self::Numbers { bounds, is_whole, is_log })
    }
}

/// Reads the words of a choice. They go into a shell command as they are, so none may mean anything
/// there.
fn words(text: &str) -> Result<Vec<String>, String> {
    let mut words = Vec::<String>::new();
    for word in text.split([',', '|']).map(str::trim) {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.+-".contains(letter);
        if word.is_empty() || !word.chars().all(is_plain) {
            return Err(format!(
                "the choice {} must be of letters, digits and _ . + -",
                quote(word)
            ));
        }
        if words.iter().any(|other| other.eq_ignore_ascii_case(word)) {
            return Err(format!("the choice {word} is there twice"));
        }
        words.push(word.into());
    }
    Ok(words)
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(&words.join(",")),
            Self::Numbers { bounds, is_whole, is_log } => {
                let end = |end: f64| if end.is_finite() { end.to_string() } else { String::new() };
                let whole = if *is_whole { ":whole" } else { "" };
                let log = if *is_log { ":log" } else { "" };
                write!(f, "{}..{}{whole}{log}", end(bounds.low), end(bounds.high))
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Adding zero turns -0 into 0.
            Self::Number(number) => (number + 0.0).fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// Reads `NAME=START`, `NAME=START:RANGE` or `NAME=RANGE`.
impl FromStr for Change {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, rest) =
            text.split_once('=').ok_or("expected a name and a start, such as holes=4")?;
        let mut change = Self { name: checked_name(name)?, value: None, range: None };
        let start = rest.split(':').next().unwrap_or_default();
        if start.contains("..") {
            change.range = Some(rest.parse()?);
            return Ok(change);
        }
        if !start.trim().is_empty() {
            change.value = Some(start.trim().into());
        }
        if let Some((_, range)) = rest.split_once(':') {
            change.range = Some(range.parse()?);
        }
        Ok(change)
    }
}

pub fn checked_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !is_word || !name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Err(format!(
            "{} cannot be an environment variable; use letters, digits and _",
            quote(name)
        ));
    }
    let is_reserved = RESERVED.split_whitespace().any(|reserved| reserved == name)
        || RESERVED_STARTS.iter().any(|start| name.starts_with(start))
        || name.to_lowercase().starts_with("blockout_");
    if is_reserved {
        return Err(format!("the variable {name} belongs to the system; choose another name"));
    }
    Ok(name.into())
}
