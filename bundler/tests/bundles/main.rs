//! Each test writes a package, bundles it with the real program, and runs or reads the bundles.
//!
//! Every run of the bundler starts Cargo and rustc a dozen times. So one package holds many
//! independent cases, each of which prints a line of its own.

mod command;
mod conditions;
mod crates;
mod editions;
mod files;
mod length;
mod linking;
mod names;
mod privacy;
mod pruning;
mod support;
mod symbols;
mod tokens;
