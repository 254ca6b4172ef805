//! Tuning weights and training the network, on one driver.

mod chart;
pub mod critic;
pub mod driver;
mod evolution;
mod fit;
pub mod parameters;
pub mod teacher;
pub mod train;
pub mod tune;
pub mod verdict;
pub mod worth;
