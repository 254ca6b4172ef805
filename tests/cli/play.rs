//! The bot on its standard input, the files that it plays by, and the help.

use crate::support::*;

/// The only way not to overflow is to lay the block flat in the last row.
const TURN: &str = "3 1 3 ######...\n3\n0 1 3 1 ###\n1 1 1 3 ###\n2 3 1 1 ###\n";

#[test]
fn answers_each_turn_and_reports_on_stderr() {
    let ran = Folder::new().feed("", TURN.repeat(2));
    let lines: Vec<&str> = ran.stderr.lines().collect();
    has(lines[0], &["depth", "placements", " ms", "vector path"]);
    assert!(lines.len() == 2 && !lines[1].contains("vector"), "{lines:?}");
    assert_eq!(ran.ok(), "2 0 2\n2 0 2\n");
    assert_eq!(Folder::new().run("play").ok(), "");
}

#[test]
fn untidy_turns_give_the_clean_result() {
    assert_eq!(Folder::new().feed("--depth 1", untidy(TURN)).ok(), "2 0 2\n");
}

#[test]
fn with_no_way_out_the_answer_is_still_legal() {
    assert_eq!(Folder::new().feed("", "2 1 1 #.\n2\n0 1 1 2 ##\n1 2 1 1 ##\n").ok(), "1 0 0\n");
}

#[test]
fn a_broken_turn_is_named_by_line_and_cause() {
    let long_line = "#".repeat(100_000);
    let faults = [
        ("3 1 3 ####\n", "line 6: the shape has 4 characters, but its size needs 9"),
        ("3 1 3 ####x....\n", "line 6: stray character 'x'"),
        ("3 1 3 .........\n2\n0 1 1 1 #\n", "line 8: the input is cut off before rotation 1"),
        ("3 1 3 .........\n2\n0 1 1 1 #\n3 1 3 .........\n", "line 9: expected rotation 1"),
        ("4294967296 1 4294967296 .\n", "line 6: a pit has 1 to 64 cells"),
        ("3 25 3 .\n", "line 6: a pit is 1 to 24 high"),
        ("3 1 3 .........\n99999999\n", "line 7: a turn lists 1 to 64 rotations"),
        ("3 1 3 .........\n1\n0 6 1 1 ######\n", "line 8: a block's sides are 1 to 5"),
        ("3 1 3 .........\n1\n0 1 1 1 .\n", "line 8: the block has no cube"),
        ("3 1 3 .........\r1\r0 1 1 1 #\r", "line 6: a line ends in CR alone"),
        (&long_line, "line 6: the line is longer than"),
    ];
    for (turn, message) in faults {
        let ran = Folder::new().feed("--depth 0", format!("{TURN}{turn}"));
        assert_eq!(ran.fails(2, &[message]), "2 0 2\n");
    }
    Folder::new().feed("", b"3 1 3 \xff\n").fails(2, &["line 1: the text is not UTF-8"]);
}

#[test]
fn weights_files_steer_the_heuristic() {
    let folder = Folder::new();
    let turn = "3 4 1 #.##........\n1\n0 1 1 1 #\n";
    let answer = |weights: &[u8]| {
        folder.write("w.txt", weights).feed("--depth 0 --weights w.txt", turn).ok()
    };
    let high = "blockout-weights 1\n# Climb.\n[3x1]  # any set\nlanding_height = 1 # on purpose\n";
    let utf16: Vec<u8> = untidy(high).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!([high.as_bytes(), untidy(high).as_bytes(), &utf16].map(answer), ["0 0 0\n"; 3]);
    assert_eq!(answer(high.replace("= 1", "= -1").as_bytes()), "0 1 0\n");
}

#[test]
fn a_section_with_a_height_is_for_pits_up_to_it() {
    let folder = Folder::new();
    let [plain, low] = ["[3x1]\nlanding_height = -1\n", "[3x1x4]\nlanding_height = 1\n"];
    for sections in [[plain, low], [low, plain]] {
        folder.write("w", format!("blockout-weights 2\n{}", sections.concat()));
        let answers = [3, 4, 5].map(|height| {
            let turn = format!("3 {height} 1 #.##{}\n1\n0 1 1 1 #\n", ".".repeat(3 * height - 4));
            folder.feed("--depth 0 --weights w", turn).ok()
        });
        assert_eq!(answers, ["0 0 0\n", "0 0 0\n", "0 1 0\n"]);
    }
}

#[test]
fn the_console_gives_no_risk_while_the_set_is_unclear() {
    let turn = format!("3 8 3 {}\n1\n0 1 1 1 #\n", ".".repeat(72));
    let ran = Folder::new().feed("--depth 0", turn.repeat(9));
    let lines: Vec<&str> = ran.stderr.lines().collect();
    has(lines[0], &["still learning which blocks come"]);
    has(lines[8], &["overflow"]);
}

#[test]
fn faults_in_a_weights_file_are_named() {
    let faults = [
        ("[3x3]\nhoels = 1", "w.txt: line 3: unknown feature \"hoels\"; did you mean `holes`?"),
        ("[3x3]\nholes = NaN", "line 3: \"NaN\" is not a finite number"),
        ("[3x3]\nholes = 1,5", "line 3: \"1,5\" is not a finite number"),
        ("[3x3]\nholes = 1\nholes = 2", "line 4: holes is there twice"),
        ("holes = 1", "line 2: a section such as [5x5] must come first"),
        ("[3x3 round]", "line 2: unknown block set"),
        ("", "no section"),
    ];
    let folder = Folder::new();
    for (body, message) in faults {
        folder.write("w.txt", format!("blockout-weights 1\n{body}"));
        folder.run("--weights w.txt").fails(2, &[message]);
    }
    folder.write("w.txt", "blockout-weights 4\n");
    folder.run("--weights w.txt").fails(2, &["up to version 3, not 4"]);
    folder.run("--weights absent.txt").fails(2, &["absent.txt"]);
}

#[test]
fn faults_in_a_network_file_are_named() {
    let folder = Folder::new();
    let network = sample("network-1.txt");
    let lines: Vec<&str> = network.lines().collect();
    let faults = [
        (lines[..5].join("\n"), "n.txt: line 5: the input is cut off"),
        ([&lines[..4], &lines[lines.len() - 1..]].concat().join("\n"), "weights are cut off"),
        (network.replacen(lines[4], "oops", 1), "stray character 'o'"),
        (network.replacen(" 32\n", " 33\n", 1), "line 2: expected 32, 64, ... 256 units"),
        (project_file("weights/heuristic.txt"), "line 1: expected `blockout-network"),
    ];
    for (text, message) in faults {
        folder.write("n.txt", text).run("--network n.txt").fails(2, &[message]);
    }
}

#[test]
fn every_help_has_examples() {
    let overview = Folder::new().run("--help").ok();
    let commands =
        "board paste play arena risk replay tune features train puzzle score grade positions";
    for command in commands.split(' ') {
        has(&overview, &[&format!("\n  {command} ")]);
        let [short, long] =
            ["-h", "--help"].map(|flag| Folder::new().run(&format!("{command} {flag}")).ok());
        has(&long, &["Examples:", &format!("  blockout {command}")]);
        assert!(short.lines().count() <= 45, "{short}");
        assert!(long.lines().all(|line| line.chars().count() <= 80), "{long}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_an_error() {
    let folder = Folder::new();
    folder.write("turn", TURN).write("game", sample("replay-1.json"));
    for command in ["--depth 0", "arena 1", "replay game", "replay game --html -"] {
        let ran = folder.shell(&format!("blockout {command} < turn > /dev/full"));
        ran.fails(2, &["No space left"]);
    }
}
