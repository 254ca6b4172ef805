//! Each test writes a package, bundles it in each of the three forms, and runs the bundles.

mod crates;
mod editions;
mod honesty;
mod length;
mod names;
mod package;
mod proc_macros;
mod support;
mod symbols;
