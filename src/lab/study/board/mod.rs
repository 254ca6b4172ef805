//! The board's server: the referee, the judge and the players behind the page in `src/web/board`.
//!
//! The page keeps the game and sends a whole line of it with each question. So two tabs share
//! nothing, and the server has nothing to lose.

mod advice;
mod api;
mod coach;
mod drawn;
mod http;
mod line;
mod measuring;
mod opening;
mod server;
mod setup;
mod sliders;

pub use opening::Opening;
pub use server::{serve, USUAL_PORT};
pub use setup::{Board, Invitation};
