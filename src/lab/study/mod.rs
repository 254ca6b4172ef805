//! Looking at one game: opening it, reviewing it, showing it, and playing it by hand.

pub mod board;
pub mod commentary;
pub mod explain;
mod html;
pub mod page;
pub mod parting;
pub mod picture;
pub mod recheck;
pub mod replay;
pub mod retry;
pub mod review;
