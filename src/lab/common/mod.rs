//! What every part of the lab may use. None of it knows of players or games.

pub mod bounds;
pub mod files;
pub mod monitor;
pub mod plot;
pub mod random;
pub mod stats;
pub mod text;
