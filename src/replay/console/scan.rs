//! Splits pasted text into turns, and sorts the lines between them by the console's headings.

use crate::arena::referee::Loss;
use crate::game::{read_turn, Block, InputError, LineReader, Pit, MAX_ROTATIONS};

/// A turn's input, and what follows it.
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

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    /// There was no heading.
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

/// Fails only if no turn is whole, and then with the fault of the first that seems to begin.
pub fn entries(text: &str) -> Result<Vec<Entry<'_>>, InputError> {
    let all = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim_end());
    let (numbers, lines): (Vec<usize>, Vec<&str>) =
        (1..).zip(all).filter(|(_, line)| !line.is_empty()).unzip();
    let mut entries = Vec::<Entry>::new();
    let mut first_fault = None;
    // Lines that a bot prints before it echoes its input belong to the turn that follows.
    let mut early = Vec::new();
    let mut is_early = true;
    let mut stream = Stream::Unknown;
    let mut next = 0;
    while let Some(&line) = lines.get(next) {
        let start = next;
        next += 1;
        if let Some(heading) = Stream::of_heading(line) {
            is_early = entries.is_empty()
                || heading == Stream::Stderr && matches!(stream, Stream::Stdout | Stream::Game);
            stream = heading;
            continue;
        }
        let turn = looks_like_pit(line).then(|| whole_turn(&lines[start..]));
        let begun = match turn {
            Some(Ok((pit, block))) => Some((pit, Some(block))),
            Some(Err(error)) => {
                first_fault
                    .get_or_insert(InputError { line: numbers[start + error.line - 1], ..error });
                cut_turn(&lines[start..], entries.last()).map(|pit| (pit, None))
            }
            None => None,
        };
        if let Some((pit, block)) = begun {
            next += block.as_ref().map_or(0, |block| 1 + block.rotations().len());
            entries.push(Entry {
                line: numbers[start],
                pit,
                block,
                lines: std::mem::take(&mut early),
                loss: None,
            });
            is_early = false;
            stream = if stream == Stream::Stderr { stream } else { Stream::Unknown };
            continue;
        }
        match (entries.last_mut().filter(|_| !is_early), stream) {
            (Some(entry), Stream::Game) => entry.loss = entry.loss.or(Loss::named_in(line)),
            (Some(entry), _) => entry.lines.push((stream, line)),
            (None, Stream::Stderr | Stream::Unknown) => early.push((Stream::Stderr, line)),
            // It belongs to a turn whose input is missing.
            (None, _) => {}
        }
    }
    if let Some(entry) = entries.last_mut() {
        entry.lines.append(&mut early);
    }
    first_fault.filter(|_| entries.is_empty()).map_or(Ok(entries), Err)
}

fn looks_like_pit(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(5).collect();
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
