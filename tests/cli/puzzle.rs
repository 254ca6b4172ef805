//! `puzzle`.

use crate::support::*;

fn case(bottom_row: &str, pieces: &str) -> String {
    format!("{}{bottom_row}\n{pieces}\n", "..........\n".repeat(19))
}

#[test]
fn words_may_be_laid_out_in_any_way() {
    let text = case("######....", "IO") + &case("#.#.#.#.#.", "O O");
    for text in [text.clone(), untidy(&text), text.to_lowercase().replace('\n', "\u{a0}")] {
        assert_eq!(Folder::new().feed("puzzle", text).ok(), "1\n0\n");
    }
    has(&Folder::new().write("in", text).run("puzzle in --explain").ok(), &["I keys: ", " lock"]);
}

#[test]
fn a_broken_case_is_named_after_the_answers_before_it() {
    let faults = [
        (case("#####", "IO"), "case 2, line 41: row 20: it has 5 cells"),
        (case("#####x....", "IO"), "stray character 'x'"),
        (case("##########", "IO"), "row 20: it is full"),
        (case("#.........", "IQ"), "case 2, line 42: unknown piece 'Q'"),
        (case("#.........", "IOT"), "two pieces, not 3"),
        (case("#.........", "I"), "cut off before its two pieces"),
        (case("", ""), "cut off after 19 of its 20 rows"),
        (".".repeat(100_000), "far too long"),
    ];
    for (broken, message) in faults {
        let ran = Folder::new().feed("puzzle", case("######....", "IO") + &broken);
        assert_eq!(ran.fails(2, &[message]), "1\n");
    }
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn matches_the_reference_answers() {
    for name in ["sample", "cases"] {
        let [input, output] = ["in", "out"]
            .map(|kind| project_file(&format!("../shared/tetris-puzzle/{name}.{kind}")));
        assert_eq!(Folder::new().feed("puzzle", input).ok(), output);
    }
}
