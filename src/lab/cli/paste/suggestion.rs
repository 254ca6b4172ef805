//! The `paste` commands that we print, with the flags that check the copy.

use crate::lab::cli::shared::Typed;
use crate::lab::common::files;
use crate::lab::common::text::shell_word;
use crate::lab::parameters::paste::{self, marked_source, Language};
use crate::lab::parameters::Parameters;
use std::path::Path;

/// The `paste` command that follows a tuning of `bot`. It checks the copy.
pub fn command_after_tuning(bot: &str, parameters: &Parameters, file: &Path) -> Typed {
    let typed = Typed::default().for_command("paste").with("params", file.display());
    let Some(source) = marked_source(bot, parameters) else {
        let unknown = typed.with_words(vec!["SOURCE".into()]).with("output", "COPY");
        return unknown.with("run", "COMMAND_FOR_THE_COPY").with("bot", bot);
    };
    let text = files::read_text(&source, paste::MAX_MIB).unwrap_or_default();
    let language = Language::of(&source, &text);
    let typed = typed.with_words(vec![source.display().to_string()]);
    with_check(typed, language, &source, &language.copy_path(&source), Some(bot))
}

/// Adds the flags that check the copy of a source. `bot` is the command that was tuned, if known.
pub fn with_check(
    typed: Typed,
    language: &Language,
    source: &Path,
    copy: &Path,
    bot: Option<&str>,
) -> Typed {
    if copy.extension() != source.extension() {
        // A compiler would not take such a name, so the check gets a copy of its own.
        let usual = language.copy_path(source);
        if usual != copy {
            return with_check(typed.without(&["output"]), language, source, &usual, bot);
        }
    }
    let program = |ending: &str| {
        let stem = source.file_stem().unwrap_or_default().display();
        source.with_file_name(format!("{stem}-{ending}"))
    };
    let of_copy = language.commands(copy, &program("tuned"));
    let of_source = language.commands(source, &program("untuned"));
    let is_compiled = of_copy.as_ref().is_some_and(|commands| commands.build.is_some());
    // The copy of a script is run as the tuned bot was.
    if let Some(bot) = bot {
        if let Some(run) = with_other_file(bot, source, copy) {
            if !is_compiled {
                return typed.with("run", run).with("bot", bot);
            }
        }
    }
    let (Some(of_copy), Some(of_source)) = (of_copy, of_source) else {
        let typed = typed.with("run", format!("COMMAND {}", shell_word(&copy.to_string_lossy())));
        return match bot {
            Some(bot) => typed.with("bot", bot),
            None => typed,
        };
    };
    let typed = typed.with("run", of_copy.run).with("bot", bot.unwrap_or(&of_source.run));
    let Some(build) = of_copy.build else { return typed };
    match of_source.build {
        // With no tuned bot at hand, the source is built too.
        Some(source_build) if bot.is_none() => {
            typed.with("build", format!("{build} && {source_build}"))
        }
        _ => typed.with("build", build),
    }
}

/// A command with another file in the place of one that it names, if it does.
pub fn with_other_file(command: &str, old: &Path, new: &Path) -> Option<String> {
    let old = old.to_string_lossy();
    let is_in_name = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let is_whole = |&(start, _): &(usize, &str)| {
        !command[..start].ends_with(is_in_name)
            && !command[start + old.len()..].starts_with(is_in_name)
    };
    let (start, _) = command.rmatch_indices(&*old).find(is_whole)?;
    Some(format!("{}{}{}", &command[..start], new.display(), &command[start + old.len()..]))
}
