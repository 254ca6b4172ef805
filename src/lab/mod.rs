//! Everything that is not uploaded. A group uses only those that come before it in this list.
//!
//! | group | job |
//! | --- | --- |
//! | `common` | files, text, statistics and progress |
//! | `measure` | how strong a player is |
//! | `parameters` | the values of a user's bot, and how they get into its source |
//! | `learn` | making a player stronger, and the gate that accepts a result |
//! | `study` | looking at one game: replays, the review and the board |
//! | `puzzle` | the two-piece Tetris puzzle |
//! | `checks` | what only tests and benchmarks use |
//! | `cli` | flags and words |

pub mod checks;
pub mod cli;
pub mod common;
pub mod learn;
pub mod measure;
pub mod parameters;
pub mod puzzle;
pub mod study;
