//! Tuning the heuristic's weights and training the network, on one driver.

mod chart;
pub mod driver;
pub mod train;
pub mod tune;
pub mod verdict;
pub mod worth;
