//! What only tests and benchmarks use.

pub mod bench;
mod play_outs;
pub mod reference;

#[cfg(test)]
mod fuzz;
