//! What only tests and benchmarks use.

pub mod bench;
pub mod reference;

#[cfg(test)]
mod fuzz;
