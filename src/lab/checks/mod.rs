//! What only tests and benchmarks use.

pub mod bench;
mod play_outs;
pub mod reference;
mod versions;

#[cfg(test)]
mod fuzz;
