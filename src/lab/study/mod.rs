//! Looking at one game: opening it, reviewing it, showing it, and playing it by hand.

pub mod board;
pub mod explain;
pub mod page;
pub mod parting;
pub mod picture;
pub mod replay;
pub mod review;
