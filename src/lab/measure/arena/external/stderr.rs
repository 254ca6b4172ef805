//! What a bot writes to stderr in one turn.

/// Both ends are kept: Java and Node name an error before its stack trace, and Python after it.
const KEPT_BYTES: usize = 2048;

#[derive(Default)]
pub struct Stderr {
    head: Vec<u8>,
    tail: Vec<u8>,
    pub bytes: usize,
}

impl Stderr {
    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
    }

    pub fn text(&self) -> String {
        if self.bytes <= 2 * KEPT_BYTES {
            let whole = [&self.head[..], &self.tail].concat();
            return String::from_utf8_lossy(&whole).trim_end().into();
        }
        let head = String::from_utf8_lossy(&self.head);
        let tail = String::from_utf8_lossy(&self.tail);
        let head = head.rsplit_once('\n').map_or(&*head, |(whole_lines, _)| whole_lines);
        let tail = tail.trim_end().split_once('\n').map_or(&*tail, |(_, whole_lines)| whole_lines);
        format!("{head}\n[...]\n{}", tail.trim_end())
    }
}
