mod record;
pub use record::{Outcome, Record, RecordedTurn, MAX_TURNS};
