//! Keeps the games of named versions of a player, so that each plays only once.

mod book;
mod games;
mod identity;
mod migrate;
mod scorer;
mod standings;
mod store;

pub use book::{Book, Conditions};
pub use scorer::{play, Unplayable};
pub use standings::{FaultCount, Standing, Standings};
pub use store::Store;
