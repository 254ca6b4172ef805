//! Learns the network for one floor by fitted value iteration on self-play.

mod actor;
mod backup;
mod best_stage;
mod descent;
mod first_weights;
mod migrate;
mod quantisation;
mod replay_buffer;
mod run;
mod schedule;
mod sloppy;
mod state;
mod task;
mod trainer;
mod training;

pub use training::Training;
