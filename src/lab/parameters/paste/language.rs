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
    pub line_comments: &'static [&'static str],
    /// Whether `4` may give a variable or a division another type than `4.0` does.
    pub has_typed_integers: bool,
    /// Whether `=-` would be one operator.
    pub joins_operators: bool,
    /// Whether `a // b` gives `b` as the default of `a`, as in Perl.
    pub has_defined_or: bool,
    copy_name: CopyName,
    /// Shell commands, in which SOURCE stands for the source, CLASS for its name, and PROGRAM for
    /// what is built from it.
    build: Option<&'static str>,
    run: Option<&'static str>,
}

/// A stretch of a source that is no live code, and may span lines.
pub struct Gap {
    pub opener: &'static str,
    pub closer: &'static str,
    pub is_comment: bool,
}

/// How to get from a source to a running bot.
pub struct Commands {
    pub build: Option<String>,
    pub run: String,
}

const UNKNOWN: Language = Language {
    extensions: &[],
    syntax: Syntax::Unknown,
    line_comments: &[],
    joins_operators: false,
    has_defined_or: false,
    has_typed_integers: true,
    copy_name: CopyName::Dotted,
    build: None,
    run: None,
};
const LIKE_C: Language = Language { syntax: Syntax::C, line_comments: &["//"], ..UNKNOWN };
const LIKE_PYTHON: Language = Language {
    syntax: Syntax::Script,
    line_comments: &["#"],
    has_typed_integers: false,
    ..UNKNOWN
};

const fn compiled(extensions: &'static [&'static str], build: &'static str) -> Language {
    Language { extensions, build: Some(build), run: Some("PROGRAM"), ..LIKE_C }
}

const fn script(extensions: &'static [&'static str], run: &'static str) -> Language {
    Language { extensions, run: Some(run), ..LIKE_PYTHON }
}

/// A language's first extension, or its interpreter, also names it in a script's `#!` line.
static LANGUAGES: [Language; 21] = [
    compiled(&["cpp", "cc", "cxx", "hpp", "h"], "g++ -std=c++20 -O2 -o PROGRAM SOURCE"),
    compiled(&["c"], "gcc -O2 -o PROGRAM SOURCE -lm"),
    compiled(&["go"], "go build -o PROGRAM SOURCE"),
    Language {
        copy_name: CopyName::Identifier,
        ..compiled(&["rs"], "rustc --edition 2021 --crate-name bot -O -o PROGRAM SOURCE")
    },
    Language { copy_name: CopyName::Identifier, ..compiled(&["d"], "dmd -O -of=PROGRAM SOURCE") },
    Language {
        copy_name: CopyName::Unchanged,
        run: Some("java -cp PROGRAM CLASS"),
        ..compiled(&["java"], "javac -d PROGRAM SOURCE")
    },
    Language {
        run: Some("java -jar PROGRAM.jar"),
        ..compiled(&["kt", "kts"], "kotlinc SOURCE -include-runtime -d PROGRAM.jar")
    },
    Language { extensions: &["cs", "dart", "groovy", "scala"], ..LIKE_C },
    Language {
        syntax: Syntax::Haskell,
        joins_operators: true,
        line_comments: &["--"],
        ..compiled(&["hs"], "ghc -O -o PROGRAM SOURCE")
    },
    Language {
        extensions: &["ml"],
        syntax: Syntax::OCaml,
        joins_operators: true,
        copy_name: CopyName::Identifier,
        run: Some("ocaml SOURCE"),
        ..UNKNOWN
    },
    Language {
        syntax: Syntax::Lisp,
        line_comments: &[";"],
        ..script(&["clj"], "clojure -M SOURCE")
    },
    Language { syntax: Syntax::Shell, ..script(&["bash"], "bash SOURCE") },
    Language { syntax: Syntax::Shell, ..script(&["sh"], "sh SOURCE") },
    script(&["py"], "python3 SOURCE"),
    Language { has_defined_or: true, ..script(&["pl"], "perl SOURCE") },
    Language { extensions: &["swift"], joins_operators: true, ..LIKE_C },
    Language { has_typed_integers: true, ..script(&["rb"], "ruby SOURCE") },
    Language { line_comments: &["--"], ..script(&["lua"], "lua SOURCE") },
    Language { line_comments: &["//"], ..script(&["js", "mjs", "cjs"], "node SOURCE") },
    Language { line_comments: &["//", "#"], ..script(&["php"], "php SOURCE") },
    Language { extensions: &["ts"], line_comments: &["//"], ..LIKE_PYTHON },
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

    pub fn gaps(&self) -> &'static [Gap] {
        const C_COMMENT: Gap = Gap { opener: "/*", closer: "*/", is_comment: true };
        match self.syntax {
            Syntax::Haskell => &[Gap { opener: "{-", closer: "-}", is_comment: true }],
            Syntax::OCaml => &[Gap { opener: "(*", closer: "*)", is_comment: true }],
            Syntax::C => &[C_COMMENT, Gap { opener: "#if 0", closer: "#e", is_comment: false }],
            _ if self.line_comments.contains(&"//") => &[C_COMMENT],
            Syntax::Script => &[
                Gap { opener: "\"\"\"", closer: "\"\"\"", is_comment: false },
                Gap { opener: "'''", closer: "'''", is_comment: false },
            ],
            _ => &[],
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
        let class = shell_word(&source.file_stem()?.to_string_lossy());
        let source = shell_word(&source.to_string_lossy());
        let program = Path::new(".").join(program.strip_prefix(".").unwrap_or(program));
        let program = shell_word(&program.to_string_lossy());
        let fill_word = |word: &str| match word {
            "SOURCE" => source.clone(),
            "CLASS" => class.clone(),
            _ => word.replace("PROGRAM", &program),
        };
        let fill =
            |template: &str| template.split(' ').map(fill_word).collect::<Vec<_>>().join(" ");
        Some(Commands { build: self.build.map(fill), run: fill(self.run?) })
    }
}

fn without_version(program: &str) -> &str {
    program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}
