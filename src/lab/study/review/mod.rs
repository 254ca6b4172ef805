//! Reviews a game: was each turn lucky, and was its move sound?

mod causes;
mod conclusion;
mod mark;
mod reviewer;
mod turn;

pub use causes::{BadMoves, Cause};
pub use conclusion::{Blame, Conclusion, Totals};
pub use mark::{Kind, Mark};
pub use reviewer::{Review, Reviewer, THOROUGH_TURNS};
pub use turn::TurnReview;
