//! Splits pasted text into turns, and sorts the lines between them by the console's headings.

use crate::game::words::trim;
use crate::game::{read_turn, Block, InputError, LineReader, Pit, MAX_ROTATIONS};
use crate::lab::measure::arena::referee::Loss;

/// A turn's input, and the lines that belong to it.
#[derive(Clone)]
pub struct Entry<'a> {
    /// The number of its first line.
    pub line: usize,
    pub pit: Pit,
    /// `None` if the input is cut off.
    pub block: Option<Block>,
    /// Each with its heading. What the game says is not among them.
    pub lines: Vec<(Stream, &'a str)>,
    /// The loss that the game reports.
    pub loss: Option<Loss>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stream {
    /// There was no heading.
    #[default]
    Unknown,
    Stderr,
    Stdout,
    Game,
}

impl Stream {
    fn of_heading(line: &str) -> Option<Self> {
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
    pub entries: Vec<Entry<'a>>,
    /// The answer before the first turn, and the stderr of a turn that has not been echoed.
    pub first_answer: Option<&'a str>,
    pub waiting: Vec<(Stream, &'a str)>,
    stream: Stream,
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
            match looks_like_pit(line).then(|| whole_turn(&lines[at..])) {
                Some(Ok((pit, block))) => {
                    let length = 1 + block.rotations().len();
                    scan.add_turn(numbers[at], pit, Some(block));
                    at += length;
                }
                Some(Err(error)) => {
                    first_flaw
                        .get_or_insert(InputError { line: numbers[at + error.line - 1], ..error });
                    match cut_turn(&lines[at..], scan.entries.last()) {
                        Some(pit) => scan.add_turn(numbers[at], pit, None),
                        None => scan.add_line(line),
                    }
                }
                None => scan.add_line(line),
            }
            at += 1;
        }
        first_flaw.filter(|_| scan.entries.is_empty()).map_or(Ok(scan), Err)
    }

    fn add_turn(&mut self, line: usize, pit: Pit, block: Option<Block>) {
        let lines = std::mem::take(&mut self.waiting);
        self.entries.push(Entry { line, pit, block, lines, loss: None });
        self.owner = Owner::LastTurn;
        if self.stream != Stream::Stderr {
            self.stream = Stream::Unknown;
        }
    }

    fn add_line(&mut self, line: &'a str) {
        if let Some(heading) = Stream::of_heading(trim(line)) {
            let begins_turn =
                heading == Stream::Stderr && matches!(self.stream, Stream::Stdout | Stream::Game);
            self.owner = if begins_turn || self.entries.is_empty() {
                Owner::NextTurn
            } else {
                Owner::LastTurn
            };
            self.stream = heading;
            return;
        }
        match (self.entries.last_mut().filter(|_| self.owner == Owner::LastTurn), self.stream) {
            (Some(entry), Stream::Game) => entry.loss = entry.loss.or(Loss::named_in(line)),
            (Some(entry), stream) => entry.lines.push((stream, line)),
            (None, Stream::Stderr | Stream::Unknown) => self.waiting.push((Stream::Stderr, line)),
            (None, Stream::Stdout) => self.first_answer = Some(line),
            (None, Stream::Game) => {}
        }
    }

    /// The entries if each answer stands before its turn's input, and not after it.
    pub fn with_answers_first(&self) -> Vec<Entry<'a>> {
        let mut entries = self.entries.clone();
        let mut answers = Vec::from_iter(self.first_answer.map(|line| (Stream::Stdout, line)));
        for entry in &mut entries {
            let next =
                entry.lines.extract_if(.., |(stream, _)| *stream == Stream::Stdout).collect();
            entry.lines.extend(std::mem::replace(&mut answers, next));
        }
        entries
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
    turn.map_err(|cause| reader.error(cause))
}

/// The pit of a turn that is cut off. Without a count after it, it is a bot's own drawing.
fn cut_turn(lines: &[&str], previous: Option<&Entry>) -> Option<Pit> {
    let pit: Pit = lines[0].parse().ok()?;
    let has_count = lines.get(1).is_none_or(|line| line.trim().parse::<usize>().is_ok());
    (has_count && previous?.pit.size() == pit.size()).then_some(pit)
}
