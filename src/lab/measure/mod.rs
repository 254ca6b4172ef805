//! How strong a player is: by counted losses, by estimated ones, and by the judge's grades.

pub mod arena;
pub mod compare;
pub mod grade;
pub mod judge;
pub mod risk;
pub mod scores;
