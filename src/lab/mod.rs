//! The tools around the bot. None of this is uploaded.

pub mod arena;
pub mod case;
pub mod chart;
pub mod files;
pub mod interrupt;
pub mod practice;
pub mod referee;
pub mod replay;
pub mod stats;
pub mod text;
pub mod train;
pub mod tune;
