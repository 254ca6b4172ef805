//! What `paste` must know about a source's language: its numbers, its comments, and how it is run.

use crate::lab::common::text::shell_word;
use std::path::{Path, PathBuf};

/// The families of languages that differ in how a number may be written into a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// C and its heirs: casts in parentheses, `++`, and characters in single quotes.
    C,
    /// Python and the like: text in single quotes too.
    Script,
    /// Arguments follow their function without parentheses, and any run of signs is an operator.
    Haskell,
    /// As Haskell, and with operators such as `*.` for fractions.
    OCaml,
    /// A sign is part of its number, and parentheses make a call.
    Lisp,
    Shell,
    Unknown,
}

/// Which file names a compiler takes for the copy of `bot.x`.
#[derive(Clone, Copy)]
enum CopyName {
    /// `bot.tuned.x`
    Dotted,
    /// `bot_tuned.x`, where the name becomes that of a module.
    Identifier,
    /// `tuned/bot.x`, where it must be that of a class.
    Unchanged,
}

pub struct Language {
    extensions: &'static [&'static str],
    pub syntax: Syntax,
    /// What starts a comment that runs to the end of the line.
    pub line_comment: &'static str,
    /// Whether `4` may give a variable or a division another type than `4.0` does.
    pub has_typed_integers: bool,
    copy_name: CopyName,
    /// Shell commands, in which SOURCE stands for the source and PROGRAM for what is built from it.
    build: Option<&'static str>,
    run: Option<&'static str>,
}

/// How to get from a source to a running bot.
pub struct Commands {
    pub build: Option<String>,
    pub run: String,
}

const UNKNOWN: Language = Language {
    extensions: &[],
    syntax: Syntax::Unknown,
    line_comment: "",
    has_typed_integers: true,
    copy_name: CopyName::Dotted,
    build: None,
    run: None,
};
const LIKE_C: Language = Language { syntax: Syntax::C, line_comment: "//", ..UNKNOWN };
const LIKE_PYTHON: Language =
    Language { syntax: Syntax::Script, line_comment: "#", has_typed_integers: false, ..UNKNOWN };

const fn compiled(extensions: &'static [&'static str], build: &'static str) -> Language {
    Language { extensions, build: Some(build), run: Some("PROGRAM"), ..LIKE_C }
}

const fn script(extensions: &'static [&'static str], run: &'static str) -> Language {
    Language { extensions, run: Some(run), ..LIKE_PYTHON }
}

/// A language's first extension, or its interpreter, also names it in a script's `#!` line.
static LANGUAGES: [Language; 20] = [
    compiled(&["cpp", "cc", "cxx", "hpp", "h"], "g++ -std=c++20 -O2 -o PROGRAM SOURCE"),
    compiled(&["c"], "gcc -O2 -o PROGRAM SOURCE -lm"),
    compiled(&["go"], "go build -o PROGRAM SOURCE"),
    Language {
        copy_name: CopyName::Identifier,
        ..compiled(&["rs"], "rustc --edition 2021 -O -o PROGRAM SOURCE")
    },
    Language { copy_name: CopyName::Identifier, ..compiled(&["d"], "dmd -O -of=PROGRAM SOURCE") },
    Language {
        extensions: &["java"],
        copy_name: CopyName::Unchanged,
        run: Some("java SOURCE"),
        ..LIKE_C
    },
    Language {
        run: Some("java -jar PROGRAM.jar"),
        ..compiled(&["kt", "kts"], "kotlinc SOURCE -include-runtime -d PROGRAM.jar")
    },
    Language { extensions: &["cs", "dart", "groovy", "scala"], ..LIKE_C },
    Language {
        syntax: Syntax::Haskell,
        line_comment: "--",
        ..compiled(&["hs"], "ghc -O -o PROGRAM SOURCE")
    },
    Language {
        extensions: &["ml"],
        syntax: Syntax::OCaml,
        copy_name: CopyName::Identifier,
        run: Some("ocaml SOURCE"),
        ..UNKNOWN
    },
    Language { syntax: Syntax::Lisp, line_comment: ";", ..script(&["clj"], "clojure -M SOURCE") },
    Language { syntax: Syntax::Shell, ..script(&["bash"], "bash SOURCE") },
    Language { syntax: Syntax::Shell, ..script(&["sh"], "sh SOURCE") },
    script(&["py"], "python3 SOURCE"),
    script(&["pl"], "perl SOURCE"),
    Language { has_typed_integers: true, ..script(&["rb"], "ruby SOURCE") },
    Language { line_comment: "--", ..script(&["lua"], "lua SOURCE") },
    Language { line_comment: "//", ..script(&["js", "mjs", "cjs"], "node SOURCE") },
    Language { line_comment: "//", ..script(&["php"], "php SOURCE") },
    Language { extensions: &["ts"], line_comment: "//", ..LIKE_PYTHON },
];

impl Language {
    /// By the file's extension, or else by its `#!` line.
    pub fn of(path: &Path, source: &str) -> &'static Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let by_extension =
            LANGUAGES.iter().find(|language| language.extensions.contains(&extension.as_str()));
        let first_line = source.lines().next().unwrap_or_default();
        by_extension
            .or_else(|| LANGUAGES.iter().find(|language| language.is_named_by(first_line)))
            .unwrap_or(&UNKNOWN)
    }

    fn is_named_by(&self, first_line: &str) -> bool {
        let (Some(shebang), Some(run)) = (first_line.strip_prefix("#!"), self.run) else {
            return false;
        };
        let interpreter = without_version(run.split(' ').next().unwrap_or_default());
        shebang.split([' ', '/']).any(|word| without_version(word) == interpreter)
    }

    /// What opens and closes a comment within a line.
    pub fn block_comment(&self) -> Option<[&'static str; 2]> {
        match self.syntax {
            Syntax::Haskell => Some(["{-", "-}"]),
            Syntax::OCaml => Some(["(*", "*)"]),
            _ if self.line_comment == "//" => Some(["/*", "*/"]),
            _ => None,
        }
    }

    /// Where the copy goes unless the user says so.
    pub fn copy_path(&self, source: &Path) -> PathBuf {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let mut ending = String::new();
        if let Some(extension) = source.extension() {
            ending = format!(".{}", extension.display());
        }
        source.with_file_name(match self.copy_name {
            CopyName::Dotted => format!("{stem}.tuned{ending}"),
            CopyName::Identifier => format!("{}_tuned{ending}", stem.replace('.', "_")),
            CopyName::Unchanged => format!("tuned/{stem}{ending}"),
        })
    }

    /// The usual commands for a source, if we know them. A compiler writes `program`.
    pub fn commands(&self, source: &Path, program: &Path) -> Option<Commands> {
        let source = shell_word(&source.to_string_lossy());
        let program = shell_word(&Path::new(".").join(program).to_string_lossy());
        let fill = |template: &str| {
            let parts: Vec<String> =
                template.split("SOURCE").map(|part| part.replace("PROGRAM", &program)).collect();
            parts.join(&source)
        };
        Some(Commands { build: self.build.map(fill), run: fill(self.run?) })
    }
}

fn without_version(program: &str) -> &str {
    program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}
