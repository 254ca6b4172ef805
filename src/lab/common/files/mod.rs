//! Users' files: reading them within a size limit, and writing them without loss.

mod format;
mod input;
mod lock;
mod output;
pub mod upload;
mod weights_text;

pub use format::{early_end, parse_json, Format, Tag};
pub use input::{companion, decode, is_same_file, name, open, read_bytes, read_text};
pub use lock::Lock;
pub use output::{check_folder, keep_copy, permissions_for_copy, replace, Output};
pub use weights_text::{nearest_feature, WeightsText};
