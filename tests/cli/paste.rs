//! `paste`.

use crate::support::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

const VALUES: &str = "pos = 3.5\nneg = -1.37\nthree = 3\nminus = -3\nbig = 12500\nmode = safe\n\
                      blockout_range_mode = fast,safe\n";

/// Pastes one file, with those of `VALUES` that it marks.
fn paste(file: &str, source: &str) -> (Folder, Ran) {
    let marked = source.to_lowercase().split("tune:").skip(1).collect::<String>();
    let mut values = Vec::new();
    for line in VALUES.lines() {
        let (key, _) = line.split_once(' ').unwrap();
        if marked.contains(key.trim_start_matches("blockout_range_")) {
            values.push(line);
        }
    }
    let folder = Folder::new();
    folder.write("params.txt", values.join("\n")).write(file, source);
    let ran = folder.run(&format!("paste {file} -o copy"));
    (folder, ran)
}

/// In each line, `«old¦new»` gives a part of the source and what the copy must have there.
#[track_caller]
fn assert_pasted(file: &str, lines: &[&str]) {
    let mut source = String::new();
    let mut copy = String::new();
    for part in lines.join("\n").split(['«', '»']) {
        let (old, new) = part.split_once('¦').unwrap_or((part, part));
        source += old;
        copy += new;
    }
    let (folder, ran) = paste(file, &source);
    ran.ok();
    assert_eq!(folder.read("copy"), copy);
    assert_eq!(folder.read(file), source);
}

#[test]
fn a_whole_literal_is_replaced_in_c_and_its_heirs() {
    assert_pasted(
        "bot.cpp",
        &[
            "#define HOLES «-4.0¦-1.37» // tune: neg",
            "float f = (float)«-2.5¦3.5»; // TUNE: pos\r",
            "\treturn «-4¦3»; /* tune: three */",
            "double w2 = get(\"w2\", «-1.5e-3f¦-3.0f»); // tune: minus",
            "auto a = «4.¦3.5», b = «4.f¦3.5f»; // tune: pos, pos",
            "long n = «10'000L¦12500L» + «0x10¦3»; // tune: big, three",
            "double w[3] = {«4.0¦3.5», 0.5, «1¦-1.37»}; // tune: pos, other, neg",
            "std::array<double, 1> v{«4.0¦3.5»}; // tune: pos",
            "w[2] = «1.0¦-1.37»; // was 2, tune: neg, the cost of a hole",
            "cost = x-«.5¦(-3.0)» * f(y) - 'z'; // tune: minus",
            "x = i++ - «2¦3»; // tune: three",
            "// x = 9; // tune: three",
            "puts(\"tune: three\"); x = 4;",
        ],
    );
    assert_pasted(
        "bot.rs",
        &[
            "const W: [f64; 2] = [«4.0¦3.5», «-0.000_5¦3.0»]; // tune: pos, three",
            "let a = pair.0 * «4_f64¦(-1.37_f64)»; // tune: neg",
            "let b = «2.0f32¦(-3.0f32)».powi(n); // tune: minus",
            "let c: u16 = «10_000u16¦12500u16»; // tune: big",
            "let d: f64 = var(\"d\").unwrap_or(\"«4¦3.5»\".into()).parse()?; // tune: pos",
        ],
    );
    assert_pasted(
        "Player.java",
        &[
            "static final float HOLES = «4¦3.5f»; // tune: pos",
            "double[] w = new double[] {«4d¦3.5d», «1_0.0¦-1.37»}; // tune: pos, neg",
            "double x = Double.parseDouble(env.getOrDefault(\"x\", \"«4¦-1.37»\")); // tune: neg",
            "long n = «4L¦-3L»; // tune: minus",
        ],
    );
    assert_pasted(
        "bot.cs",
        &["const decimal A = «4m¦3.5m»; uint b = «4U¦3U»; // tune: pos, three"],
    );
    assert_pasted(
        "bot.go",
        &[
            "var w = [2]float64{«4¦3.5», «-1.¦-3.0»} // tune: pos, minus",
            "h := «4.0¦3.0» // tune: three",
        ],
    );
    assert_pasted(
        "bot.kt",
        &[
            "val w = mapOf(\"h\" to «-4.0¦3.5») // tune: pos",
            "val h = env(\"h\")?.toDouble() ?: «4.0¦-1.37» // tune: neg",
            "val p = «2.0¦(-3.0)».pow(h) // tune: minus",
        ],
    );
}

#[test]
fn a_whole_literal_is_replaced_in_scripts() {
    assert_pasted(
        "bot.py",
        &[
            "\u{feff}holes = float(os.environ.get(\"holes\", «4¦3.5»))  # tune: pos",
            "BIG = «10_000¦12500»  # tune: big",
            "cost = «2¦(-3)» ** h  # tune: minus",
            "W = [",
            "    «-0x10¦3.5»,  # tune: pos",
            "mode = env.get('mode') or '«fast¦safe»'  # tune: mode",
            "other = 4  # tune: other\nholes = 4 é",
        ],
    );
    assert_pasted(
        "bot.js",
        &[
            "const f32 = Number(process.env.h ?? «1¦-1.37»); // tune: neg",
            "const n = «4n¦3n», p = «2¦(-3)» ** h; // tune: three, minus",
        ],
    );
    assert_pasted(
        "bot",
        &["#!/bin/sh", "h=\"${h:-«-1¦3.5»}\" # tune: pos", "g=«4¦-3» # tune: minus"],
    );
    assert_pasted("bot.x", &["h := «4.0¦-1.37»; { tune: neg }", "g=${g:-«1¦3.5»} # tune: pos"]);
}

#[test]
fn a_whole_literal_is_replaced_in_functional_languages() {
    assert_pasted(
        "bot.hs",
        &[
            "y = scale «2.0¦(-3.0)» x -- tune: minus",
            "z = scale («-2.0¦3.5») x -- tune: pos",
            "w=«4.0¦(-1.37)» {- tune: neg -}",
            "ws = [«4.0¦-1.37», «1.0¦3.0»] -- tune: neg, three",
        ],
    );
    assert_pasted(
        "bot.ml",
        &[
            "let y = x *.«2.5¦3.5» (* tune: pos *)",
            "let z = x -. «4.¦(-3.0)» (* tune: minus *)",
            "let w = [| «-.4.¦3.5»; «1.¦-1.37» |] (* tune: pos, neg *)",
            "w.(2) <- «1.0¦-1.37»; (* tune: neg *)",
        ],
    );
    assert_pasted(
        "bot.clj",
        &[
            "(def holes-2 «-4¦-1.37») ; tune: neg",
            "(def w [«+4.0¦-3.0» «1M¦3.5M»]) ; tune: minus, pos",
            "(- x «4N¦-3N») ; tune: minus",
        ],
    );
}

#[test]
fn the_type_of_a_number_comes_from_its_whole_statement() {
    assert_pasted(
        "bot.cpp",
        &[
            "double w[] = {",
            "    «4¦3.5», // tune: pos",
            "};",
            "double a = (double)«4¦-1.37»; // tune: neg",
            "double b = e ? strtod(e, 0) : «4.0¦3.5»; // tune: pos",
        ],
    );
    assert_pasted("bot.rs", &["let a = «4¦3.5» as f64; // tune: pos"]);
    assert_pasted("bot.go", &["a := float64(«4¦3.5») // tune: pos"]);
    assert_pasted("bot.pl", &["$a = $ENV{a} // «4¦3.5»; # tune: pos"]);
    for (file, source) in [
        ("bot.cpp", "unsigned w[] = {\n  4, // tune: pos\n};"),
        ("bot.cpp", "const int A =\n  4; // tune: pos"),
        ("bot.py", "a = int(\n  4  # tune: pos\n)"),
        ("bot.py", "\na = np.array([4], dtype=int)  # tune: pos"),
        ("bot.js", "\nconst w = new Int32Array([4]); // tune: pos"),
    ] {
        let (folder, ran) = paste(file, source);
        ran.fails(2, &[&format!("{file}: line 2: "), "`:whole`"]);
        assert!(!folder.has("copy"), "{source}");
    }
}

#[test]
fn a_mark_in_text_that_is_not_code_is_left_alone() {
    let marked = "double a = «4.0¦3.5»; // tune: pos";
    assert_pasted("bot.cpp", &["/*", "a = 1.0; // tune: pos", "*/", marked]);
    assert_pasted("bot.cpp", &["#if 0", "a = 1.0; // tune: pos", "#endif", marked]);
    assert_pasted(
        "bot.py",
        &["\"\"\"", "a = 1  # tune: pos", "\"\"\"", "a = «4¦3.5»  # tune: pos"],
    );
}

#[test]
fn a_line_that_is_not_certain_is_refused_with_a_way_to_write_it() {
    let fraction = "as in `4.0`, with a type for fractions, or tune it as `:whole`";
    for (file, line, message) in [
        ("bot.cpp", "const int HOLES = 4; // tune: pos", fraction),
        ("bot.cpp", "const int HOLES = 4.0; // tune: pos", fraction),
        ("bot.cpp", "#define HOLES 4 // tune: pos", fraction),
        ("bot.cpp", "double h = n / 4; // tune: pos", fraction),
        ("bot.java", "long h = 4L; // tune: pos", "does not fit an integer"),
        ("bot.rs", "let h = 0x10; // tune: pos", "does not fit an integer"),
        ("bot.go", "h := 4 // tune: pos", fraction),
        ("bot.ml", "let h = 4 (* tune: pos *)", fraction),
        ("bot.py", "h = int(os.environ.get('h', '4'))  # tune: pos", fraction),
        ("bot.py", "h = n // 4  # tune: pos", fraction),
        ("bot.js", "const h = parseInt(env.h ?? 4); // tune: pos", fraction),
        ("bot.rs", "let h: usize = 4; // tune: minus", "does not fit this integer"),
        ("bot.c", "uint8_t h = 4; // tune: big", "does not fit this integer"),
        ("bot.cpp", "x = i++ -2; // tune: three", "write `(-2)` or `x - 2`"),
        ("bot.cpp", "x = (real) - 2.0; // tune: three", "may be a sign or a subtraction"),
        ("bot.py", "x = -2 ** h  # tune: three", "write `(-2)`"),
        ("bot.cpp", "auto t = 100ms; // tune: three", "no spelling of a number that we know"),
        ("bot.clj", "(def h 1/2) ; tune: three", "no spelling of a number that we know"),
        ("bot.pl", "$h = $1; # tune: three", "one number before its comment, not 0"),
        ("bot.kt", "val h = x shl 1 // tune: three", "we cannot tell what `1` means"),
        ("bot.sh", "h=$((n * 4)) # tune: three", "computes with integers"),
        ("bot.py", "a = [2, 3]  # tune: pos", "must hold one number before its comment, not 2"),
        ("bot.py", "w[2] = b  # tune: pos", "one number before its comment, not 0"),
        ("bot.c", "double w[2] = {4.0}; // tune: pos, neg", "2 numbers before its comment, not 1"),
        ("bot.py", "a = 2  # tune: POS", "it has POS, but the parameter is spelled pos"),
    ] {
        let (folder, ran) = paste(file, &format!("\n{line}"));
        ran.fails(2, &[&format!("{file}: line 2: "), message]);
        assert!(!folder.has("copy"), "{line}");
    }
}

#[test]
fn a_copy_that_is_incomplete_or_too_long_is_not_written() {
    let folder = Folder::new();
    folder.write("params.txt", "a = 1");
    folder.write("bot", "a = 2").run("paste bot").fails(2, &["no line is marked for a"]);
    folder.write("bot", "a = 2 # tune: a");
    folder.run("paste bot -o ./bot").fails(2, &["cannot replace the source"]);
    // CodinGame counts such a character twice.
    folder.write("bot", format!("a = 2 # tune: a\n{}", "🙂".repeat(50_000)));
    has(&folder.run("paste bot").fails(1, &[]), &["100,016 characters"]);
    assert!(!folder.has("bot.tuned"));
}

/// A language in which the copies are compiled and run.
struct Toolchain {
    file: &'static str,
    /// The program, with LINES for its marked lines.
    frame: &'static str,
    /// A marked line, which prints the expression VALUE.
    line: &'static str,
    spellings: &'static str,
    /// Expressions that have the value of NUMBER, where `one` is 1 and `zero` is 0.
    places: &'static [&'static str],
    run: &'static str,
}

#[cfg(unix)]
const TOOLCHAINS: [Toolchain; 3] = [
    Toolchain {
        file: "bot.cpp",
        frame: "extern \"C\" int printf(const char*, ...);\n\
                int main() { double one = 1, zero = 0;\nLINES}",
        line: "printf(\"%f\\n\", double(VALUE)); // tune: NAME\n",
        spellings: "4.0 4. .5 4.f 4.25F 1e3 1.5E-2 1'000.0 2.5L -4.0 -.5 -4.f -1e-3",
        places: &[
            "NUMBER",
            "(float)NUMBER",
            "one*NUMBER",
            "-(zero-(NUMBER))",
            "one ? NUMBER : zero",
        ],
        run: "g++ bot.tuned.cpp -o copy && ./copy",
    },
    Toolchain {
        file: "bot.rs",
        frame: "fn main() { let (one, zero) = (1.0_f64, 0.0_f64);\nLINES}",
        line: "println!(\"{}\", VALUE); // tune: NAME\n",
        spellings: "4.0 4f64 4_f64 0.000_5 1e3 1_000.5_f64 2.5E-2 -4.0 -4f64 -1_0.0",
        places: &["NUMBER", "one*NUMBER", "-(zero - NUMBER)", "[NUMBER][0]", "(NUMBER, zero).0"],
        run: "rustc bot_tuned.rs -o copy && ./copy",
    },
    Toolchain {
        file: "bot.py",
        frame: "one, zero = 1, 0\nLINES",
        line: "print(VALUE)  # tune: NAME\n",
        spellings: "4 4. .5 10_000 0.000_5 1e3 0x10 0o17 0b1_0 -4 -4. -10_000 -0x10",
        places: &["NUMBER", "one*NUMBER", "-(zero-NUMBER)", "zero or NUMBER", "float('NUMBER')"],
        run: "python3 bot.tuned.py",
    },
];

#[cfg(unix)]
#[test]
fn compiled_copies_compute_the_tuned_values_in_any_spelling() {
    let random = &mut rand_pcg::Pcg64Mcg::seed_from_u64(1);
    for toolchain in &TOOLCHAINS {
        let spellings: Vec<&str> = toolchain.spellings.split(' ').collect();
        let mut lines = String::new();
        let mut parameters = String::new();
        let mut values = Vec::new();
        for number in 0..100 {
            let value = f64::from(random.random_range(-50_000..50_000))
                / [1.0, 4.0, 1000.0].choose(random).unwrap();
            let place = toolchain.places.choose(random).unwrap();
            let is_text = place.contains('\'');
            let spelling = if is_text { "4" } else { spellings.choose(random).unwrap() };
            let line = toolchain.line.replace("VALUE", &place.replace("NUMBER", spelling));
            lines += &line.replace("NAME", &format!("p{number}"));
            parameters += &format!("p{number} = {value}\n");
            values.push(value);
        }
        let folder = Folder::new();
        folder.write(toolchain.file, toolchain.frame.replace("LINES", &lines));
        folder.write("params.txt", parameters).run(&format!("paste {}", toolchain.file)).ok();
        let printed = folder.shell(toolchain.run).ok();
        assert_eq!(printed.lines().count(), values.len());
        for ((printed, value), line) in printed.lines().zip(values).zip(lines.lines()) {
            let printed: f64 = printed.parse().unwrap();
            assert!((printed - value).abs() < 1e-4, "{line} gives {printed} for {value}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_copy_has_the_sources_mode_and_a_name_that_compiles() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("params.txt", "a = 1");
    for (source, mode, copy) in [
        ("bot.js", 0o755, "bot.tuned.js"),
        ("bot.rs", 0o600, "bot_tuned.rs"),
        ("Player.java", 0o640, "tuned/Player.java"),
    ] {
        folder.write(source, "a = 2 // tune: a");
        folder.shell(&format!("chmod {mode:o} {source} && blockout paste {source}")).ok();
        assert_eq!(folder.path(copy).metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[cfg(unix)]
#[test]
fn the_copy_must_make_the_tuned_bots_moves_with_no_variables_set() {
    let folder = crate::bots::folder_with_bot();
    folder.write("params.txt", "holes = -0.1");
    let paste = "export holes=-0.1; blockout paste outer -o copy --run 'sh copy' --case 6";
    folder.write("outer", "export holes=${holes:--9} # tune: holes\nexec sh bot");
    has(&folder.shell(paste).ok(), &["made the tuned bot's move"]);
    folder.write("outer", "unused=-9.0 # tune: holes\nexec sh bot");
    has(&folder.shell(paste).fails(1, &[]), &["It is not the tuned bot"]);
    folder.write("outer", "exit 1.0 # tune: holes");
    folder.shell(paste).fails(2, &["we cannot tell"]);
    folder.write("outer", "exit; h=1.0 # tune: holes");
    has(&folder.shell(paste).fails(1, &[]), &["a bot failed"]);
}

#[cfg(unix)]
#[test]
fn an_unchecked_copy_comes_with_the_command_that_checks_it() {
    let folder = crate::bots::folder_with_bot();
    let script = "export holes=${holes:--9} # tune: holes\nexec sh bot";
    let program = "#include <stdlib.h>\n#include <unistd.h>\nint main() {\n\
                   char *holes = \"-9.0\"; // tune: holes\n\
                   setenv(\"holes\", holes, 0); execlp(\"sh\", \"sh\", \"bot\", NULL); }";
    folder.write("params.txt", "holes = -0.1").write("my bot.sh", script).write("bot.c", program);
    for source in ["'my bot.sh'", "bot.c"] {
        let report = folder.run(&format!("paste {source}")).ok();
        has(&report, &["The copy is unchecked"]);
        let check = folder.shell(&format!("{} --case 6", next_step(&report)));
        has(&check.ok(), &["made the tuned bot's move"]);
    }
}
