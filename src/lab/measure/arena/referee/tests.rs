use super::*;
use crate::lab::measure::arena::Case;

fn judge(answer: &str) -> Result<Landing, Loss> {
    // The first block is the straight one: flat, upright, and too deep for the pit.
    let case = &Case::parse("2").unwrap()[0];
    let block = &case.blocks[JavaRandom::new(0).below(case.blocks.len())];
    play(&mut Game::new(case.size), block, parse_answer(block, answer)?)
}

#[test]
fn the_first_fault_of_an_answer_decides() {
    let faults = [
        (
            Loss::NotANumber,
            &["left", "", "0 a", "0  0 0", " 0 0 0", "0 99 a", "0 2147483648 0", "0\t0\t0"][..],
        ),
        (Loss::WrongFormat, &["99 a b", "0 0", "0 0  ", "-1 0 0", "3 0 0", " "]),
        (Loss::XOutOfRange, &["0 7 0", "0 -1 0", "2 10 5", "0 2147483647 0"]),
        (Loss::ZOutOfRange, &["2 0 0", "0 0 1", "0 0 -1"]),
    ];
    for (loss, answers) in faults {
        for answer in answers {
            assert_eq!(judge(answer), Err(loss), "{answer:?}");
        }
    }
    for answer in ["0 6 0", "1 9 0 and a comment", "+0 0 0  "] {
        assert_eq!(judge(answer), Ok(Landing { y: 0, cleared: 0 }), "{answer:?}");
    }
}

#[test]
fn overflow_comes_before_clearing() {
    let case = &Case::parse("0;1 1 1;1 2 1 ##").unwrap()[0];
    assert_eq!(play(&mut Game::new(case.size), &case.blocks[0], [0, 0, 0]), Err(Loss::Overflow));
}

/// What our referee says to the answers of a transcript, in the transcript's form.
fn transcribe(original: &str) -> String {
    let heading = original.lines().next().unwrap();
    let case = &Case::parse(heading.strip_prefix("case ").unwrap()).unwrap()[0];
    let mut game = Game::new(case.size);
    let mut random = JavaRandom::new(case.seed.unwrap());
    let mut text = format!("{heading}\n");
    let mut answers = original.lines().filter_map(|line| line.strip_prefix("< "));
    for _ in 0..TURNS_TO_WIN {
        let answer = answers.next().expect("the game goes on");
        let block = &case.blocks[random.below(case.blocks.len())];
        for line in (Turn { pit: game.pit(), block }).to_string().lines() {
            text += &format!("> {line}\n");
        }
        text += &format!("< {answer}\n");
        if let Err(loss) =
            parse_answer(block, answer).and_then(|numbers| play(&mut game, block, numbers))
        {
            return format!("{text}result loss {loss}\n");
        }
    }
    text + "result win\n"
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn matches_the_official_transcripts_and_cases() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/referee");
    let files: Vec<_> =
        folder.join("transcripts").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let original = std::fs::read_to_string(&file).unwrap();
        assert!(transcribe(&original) == original, "{} differs", file.display());
    }
    let table = std::fs::read_to_string(folder.join("cases.tsv")).unwrap();
    let mut theirs = Vec::new();
    for row in table.lines().skip(1) {
        theirs.extend(Case::parse(row.rsplit('\t').next().unwrap()).unwrap());
    }
    let ours = Case::parse("official").unwrap();
    assert!(ours.into_iter().map(|case| Case { official: None, ..case }).eq(theirs));
}
