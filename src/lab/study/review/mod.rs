//! Reviews a game: was each turn lucky, and was its move sound? `commentary` has the words.

mod causes;
mod conclusion;
mod mark;
mod reviewer;
mod set_guess;
mod totals;
mod turn;

pub use causes::Cause;
pub use conclusion::{Blame, Conclusion, Reason};
pub use mark::{Flaw, Mark};
pub use reviewer::{Review, Reviewer, THOROUGH_TURNS};
pub use totals::Totals;
pub use turn::TurnReview;
