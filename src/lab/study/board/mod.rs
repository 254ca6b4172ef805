//! The board: the replay viewer in a browser, with the referee, the judge and the players behind it.
//!
//! The page keeps the game and sends all of it with each question. So two tabs share nothing, and
//! the server has nothing to lose.

mod advice;
mod api;
mod coach;
mod line;
mod measuring;
mod server;
mod setup;
mod sliders;

pub use line::Line;
pub use server::serve;
pub use setup::Board;
