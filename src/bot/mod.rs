//! The player: everything between a turn's input and its answer.

pub mod agent;
pub mod belief;
pub mod clock;
pub mod heuristic;
pub mod judge;
pub mod network;
pub mod search;
pub mod turn_loop;
pub mod vector;

#[macro_export]
macro_rules! knob {
    ($name:literal, $default:expr) => {{
        static V: std::sync::OnceLock<f64> = std::sync::OnceLock::new();
        *V.get_or_init(|| std::env::var($name).map_or($default as f64, |v| v.parse().unwrap()))
    }};
}

#[cfg(all(test, feature = "lab"))]
mod tests;
