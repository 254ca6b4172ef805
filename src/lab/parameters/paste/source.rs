//! A bot's source file: how large it may be, and how to find it from the bot's command.

use super::fill::marked_names;
use crate::lab::common::files;
use crate::lab::measure::arena::files_in;
use crate::lab::parameters::Parameters;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const MAX_MIB: u64 = 4;
/// CodinGame's limit, in the UTF-16 units that it counts.
pub const MAX_CHARACTERS: usize = 100_000;

pub fn characters(source: &str) -> usize {
    source.encode_utf16().count()
}

/// A marked file that a command names. For a compiled bot it is the one marked file nearby, or the
/// one that is named like the program.
pub fn marked_source(command: &str, parameters: &Parameters) -> Option<PathBuf> {
    let named = files_in(command);
    if let Some(source) = named.iter().find(|path| is_marked(path, parameters)) {
        return Some(source.clone());
    }
    let mut folders = BTreeSet::from([PathBuf::new(), "src".into()]);
    folders
        .extend(named.iter().map(|path| path.strip_prefix(".").unwrap_or(path).with_file_name("")));
    let mut nearby = Vec::new();
    for folder in folders {
        let Ok(entries) = Path::new(".").join(&folder).read_dir() else { continue };
        nearby.extend(entries.flatten().map(|entry| folder.join(entry.file_name())));
    }
    nearby.retain(|path| path.extension().is_some() && !path.to_string_lossy().contains("tuned"));
    nearby.retain(|path| path.is_file() && is_marked(path, parameters));
    if nearby.len() > 1 {
        nearby.retain(|path| named.iter().any(|program| program.file_stem() == path.file_stem()));
    }
    nearby.pop()
}

/// Whether a file has a line that is marked for one of the parameters.
fn is_marked(path: &Path, parameters: &Parameters) -> bool {
    let Ok(source) = files::read_text(path, MAX_MIB) else { return false };
    marked_names(&source).iter().any(|name| parameters.find(name).is_some())
}
