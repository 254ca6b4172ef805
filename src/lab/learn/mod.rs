//! Three learners on one driver: weights, a bot's parameters, and a network. Each only produces a
//! candidate. The driver keeps it, and the gate decides on it.

pub mod advice;
pub mod budget;
mod checkpoint;
mod disposal;
pub mod driver;
mod evolution;
mod fit;
pub mod gate;
pub mod learner;
mod run_files;
mod search_loop;
pub mod train;
pub mod tune;
pub mod tune_bot;
pub mod worth;
