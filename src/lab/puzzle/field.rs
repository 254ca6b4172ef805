//! The size of the puzzle's field.

use crate::game::{Floor, Size};

pub const WIDTH: usize = 10;
pub const VISIBLE_ROWS: usize = 20;
/// A piece appears in the two rows above the field and never moves up, so no cell is higher.
pub const FIELD: Size = Size { floor: Floor { width: WIDTH, depth: 1 }, height: VISIBLE_ROWS + 2 };
