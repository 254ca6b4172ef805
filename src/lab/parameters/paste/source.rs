//! A bot's source file: how large it may be, and how to find it from the bot's command.

use super::fill::marked_names;
use crate::lab::common::files;
use crate::lab::measure::arena::files_in;
use crate::lab::parameters::Parameters;
use std::path::{Path, PathBuf};

pub const MAX_MIB: u64 = 4;
/// CodinGame's limit, in the UTF-16 units that it counts.
pub const MAX_CHARACTERS: usize = 100_000;

pub fn characters(source: &str) -> usize {
    source.encode_utf16().count()
}

/// A marked file that a command names, or else one beside such a file that shares its stem.
pub fn marked_source(command: &str, parameters: &Parameters) -> Option<PathBuf> {
    let named = files_in(command);
    let mut candidates = named.clone();
    for program in &named {
        let folder = Path::new(".").join(program.with_file_name(""));
        let Ok(entries) = folder.read_dir() else { continue };
        for entry in entries.flatten() {
            let sibling = program.with_file_name(entry.file_name());
            if sibling.file_stem() == program.file_stem() {
                candidates.push(sibling);
            }
        }
    }
    candidates.into_iter().find(|path| is_marked(path, parameters))
}

/// Whether a file has a line that is marked for one of the parameters.
fn is_marked(path: &Path, parameters: &Parameters) -> bool {
    let Ok(source) = files::read_text(path, MAX_MIB) else { return false };
    marked_names(&source).iter().any(|name| parameters.find(name).is_some())
}
