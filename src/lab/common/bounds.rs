//! The least and the greatest value that a number may have.

use super::text::number;
use crate::game::quote;
use serde::{Serialize, Serializer};
use std::str::FromStr;

/// Both ends are allowed values. An open end is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub const OPEN: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub const fn only(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub fn is_one_value(self) -> bool {
        self.low == self.high
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn clamp(self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }
}

/// Reads `-3..0`. Either end may be left open.
impl FromStr for Bounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((low, high)) = text.split_once("..") else {
            return Err(format!("expected a range such as -3..0, found {}", quote(text)));
        };
        let mut bounds = Self::OPEN;
        if !low.trim().is_empty() {
            bounds.low = number(low)?;
        }
        if !high.trim().is_empty() {
            bounds.high = number(high)?;
        }
        if bounds.low > bounds.high {
            return Err(format!("the range {} is empty", quote(text)));
        }
        Ok(bounds)
    }
}

/// Checkpoints store the bounds as `[low, high]`.
impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.low, self.high].serialize(serializer)
    }
}
