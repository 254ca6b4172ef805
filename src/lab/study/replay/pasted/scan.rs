//! Splits pasted text into turns, and sorts the lines between them by the console's headings.

use crate::game::words::trim;
use crate::game::{read_turn, Block, InputError, LineReader, Pit, MAX_ROTATIONS};
use crate::lab::measure::arena::referee::Loss;

/// A turn's input, and the lines that belong to it.
#[derive(Clone)]
pub struct PastedTurn<'a> {
    /// The number of its first line.
    pub line: usize,
    pub pit: Pit,
    /// `None` if the input is cut off.
    pub block: Option<Block>,
    /// What the bot wrote. What the game says is not among these lines.
    pub lines: Vec<ConsoleLine<'a>>,
    /// The loss that the game reports.
    pub loss: Option<Loss>,
}

#[derive(Clone, Copy)]
pub struct ConsoleLine<'a> {
    /// The last heading above it.
    pub heading: Heading,
    pub text: &'a str,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Heading {
    /// There was no heading.
    #[default]
    Unknown,
    Stderr,
    Stdout,
    Game,
}

impl Heading {
    fn of_line(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.trim_end_matches(':').split_whitespace().take(4).collect();
        match words.join(" ").to_lowercase().as_str() {
            "standard error stream" => Some(Self::Stderr),
            "standard output stream" => Some(Self::Stdout),
            "game information" | "game summary" => Some(Self::Game),
            _ => None,
        }
    }
}

/// Whose the next lines are.
#[derive(Default, PartialEq)]
enum Owner {
    /// A bot may print before it echoes its input.
    #[default]
    NextTurn,
    LastTurn,
}

#[derive(Default)]
pub struct Scan<'a> {
    pub turns: Vec<PastedTurn<'a>>,
    /// An answer that stands before the first turn.
    pub first_answer: Option<&'a str>,
    /// The stderr of a turn that has not been echoed yet.
    pub waiting: Vec<ConsoleLine<'a>>,
    heading: Heading,
    owner: Owner,
}

impl<'a> Scan<'a> {
    /// Fails only if no turn is whole, and then with the flaw of the first that seems to begin.
    pub fn of(text: &'a str) -> Result<Self, InputError> {
        let all = (1..).zip(text.lines().map(str::trim_end));
        let (numbers, lines): (Vec<usize>, Vec<&str>) =
            all.filter(|(_, line)| !trim(line).is_empty()).unzip();
        let mut scan = Self::default();
        let mut first_flaw = None;
        let mut at = 0;
        while let Some(&line) = lines.get(at) {
            if !looks_like_pit(line) {
                scan.add_line(line);
                at += 1;
                continue;
            }
            match whole_turn(&lines[at..]) {
                Ok((pit, block)) => {
                    // The pit, the count, and a line for each rotation.
                    let length = 2 + block.rotations().len();
                    scan.add_turn(numbers[at], pit, Some(block));
                    at += length;
                }
                Err(error) => {
                    first_flaw
                        .get_or_insert(InputError { line: numbers[at + error.line - 1], ..error });
                    match cut_turn(&lines[at..], scan.turns.last()) {
                        Some(pit) => scan.add_turn(numbers[at], pit, None),
                        None => scan.add_line(line),
                    }
                    at += 1;
                }
            }
        }
        match first_flaw {
            Some(flaw) if scan.turns.is_empty() => Err(flaw),
            _ => Ok(scan),
        }
    }

    fn add_turn(&mut self, line: usize, pit: Pit, block: Option<Block>) {
        let lines = std::mem::take(&mut self.waiting);
        self.turns.push(PastedTurn { line, pit, block, lines, loss: None });
        self.owner = Owner::LastTurn;
        if self.heading != Heading::Stderr {
            self.heading = Heading::Unknown;
        }
    }

    fn add_line(&mut self, line: &'a str) {
        if let Some(heading) = Heading::of_line(trim(line)) {
            let begins_turn = heading == Heading::Stderr
                && matches!(self.heading, Heading::Stdout | Heading::Game);
            self.owner = if begins_turn || self.turns.is_empty() {
                Owner::NextTurn
            } else {
                Owner::LastTurn
            };
            self.heading = heading;
            return;
        }
        match self.turns.last_mut() {
            Some(turn) if self.owner == Owner::LastTurn => match self.heading {
                Heading::Game => turn.loss = turn.loss.or(Loss::named_in(line)),
                heading => turn.lines.push(ConsoleLine { heading, text: line }),
            },
            _ => match self.heading {
                Heading::Stderr | Heading::Unknown => {
                    self.waiting.push(ConsoleLine { heading: Heading::Stderr, text: line });
                }
                Heading::Stdout => self.first_answer = Some(line),
                Heading::Game => {}
            },
        }
    }

    /// The turns if each answer stands before its turn's input, and not after it.
    pub fn with_answers_first(&self) -> Vec<PastedTurn<'a>> {
        let mut turns = self.turns.clone();
        let mut answers = Vec::new();
        if let Some(text) = self.first_answer {
            answers.push(ConsoleLine { heading: Heading::Stdout, text });
        }
        for turn in &mut turns {
            let is_answer = |line: &mut ConsoleLine| line.heading == Heading::Stdout;
            let answers_of_next = turn.lines.extract_if(.., is_answer).collect();
            turn.lines.extend(answers);
            answers = answers_of_next;
        }
        turns
    }
}

fn looks_like_pit(line: &str) -> bool {
    let words: Vec<&str> = trim(line).split_whitespace().take(5).collect();
    words.len() == 4
        && words[..3].iter().all(|word| word.parse::<u64>().is_ok())
        && words[3].starts_with(['#', '.'])
}

fn whole_turn(lines: &[&str]) -> Result<(Pit, Block), InputError> {
    let count = lines.get(1).and_then(|line| line.trim().parse().ok()).unwrap_or(0);
    let text = lines[..lines.len().min(2 + MAX_ROTATIONS.min(count))].join("\n");
    let mut reader = LineReader::new(&text);
    let turn = reader.expect_line("the pit").and_then(|pit| read_turn(&pit, &mut reader));
    turn.map_err(|cause| reader.locate(cause))
}

/// The pit of a turn that is cut off. Without a count after it, it is a bot's own drawing.
fn cut_turn(lines: &[&str], previous: Option<&PastedTurn>) -> Option<Pit> {
    let pit: Pit = lines[0].parse().ok()?;
    let has_count = lines.get(1).is_none_or(|line| line.trim().parse::<usize>().is_ok());
    if has_count && previous?.pit.size() == pit.size() {
        Some(pit)
    } else {
        None
    }
}
