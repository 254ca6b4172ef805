//! Opens turns of protocol input, as a player copies them out of CodinGame's console.

mod assemble;
mod scan;

pub use assemble::read;
