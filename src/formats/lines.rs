//! Cuts bytes into lines of bounded length, whichever way they end.

use super::encoding::{Sniffed, sniff_whole, without_byte_order_mark};

pub const MAX_LINE_BYTES: usize = 4096;
/// A record file may have many games on one line.
pub const MAX_RECORD_LINE_BYTES: usize = 1 << 20;

/// A line without its ending, or why there is none.
pub type TextLine = Result<String, BadLine>;

/// The same, before it is known to be text.
pub type ByteLine = Result<Vec<u8>, BadLine>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLine {
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("the line is not UTF-8 text")]
    NotUtf8,
}

/// A line ends at LF, CR, CR LF or CR NUL, and is given without waiting for the byte after a CR.
#[derive(Default)]
pub struct LineSplitter {
    line: Vec<u8>,
    is_after_return: bool,
    /// The line was refused when it passed the limit, and the rest of it is skipped.
    is_skipping: bool,
    /// Lines may be longer.
    is_for_records: bool,
}

impl LineSplitter {
    #[inline]
    pub fn push(&mut self, byte: u8) -> Option<TextLine> {
        self.push_byte(byte).map(text)
    }

    #[inline]
    fn push_byte(&mut self, byte: u8) -> Option<ByteLine> {
        let is_after_return = std::mem::replace(&mut self.is_after_return, byte == b'\r');
        match byte {
            b'\n' | 0 if is_after_return => None,
            b'\n' | b'\r' => self.take(),
            _ if self.is_skipping => None,
            _ if self.line.len()
                == [MAX_LINE_BYTES, MAX_RECORD_LINE_BYTES][usize::from(self.is_for_records)] =>
            {
                (self.line, self.is_skipping) = (Vec::new(), true);
                Some(Err(BadLine::TooLong))
            }
            _ => {
                self.line.push(byte);
                None
            }
        }
    }

    /// A last line that has no ending.
    pub fn finish(&mut self) -> Option<TextLine> {
        self.rest().map(text)
    }

    fn rest(&mut self) -> Option<ByteLine> {
        if self.line.is_empty() { None } else { self.take() }
    }

    /// Removes the last character, however many bytes it has.
    pub fn erase_character(&mut self) {
        let is_continuation = |byte: u8| byte & 0xc0 == 0x80;
        while self.line.pop().is_some_and(is_continuation) {}
    }

    pub fn erase_line(&mut self) {
        self.line.clear();
    }

    #[inline(never)]
    fn take(&mut self) -> Option<ByteLine> {
        if std::mem::take(&mut self.is_skipping) {
            return None;
        }
        Some(Ok(std::mem::take(&mut self.line)))
    }
}

fn text(line: ByteLine) -> TextLine {
    String::from_utf8(line?).map(without_byte_order_mark).or(Err(BadLine::NotUtf8))
}

/// The lines of a file in UTF-8 or UTF-16 that is read piece by piece.
#[derive(Default)]
pub struct FileLines {
    encoding: Sniffed,
    undecided: Vec<u8>,
    splitter: LineSplitter,
}

impl FileLines {
    pub fn of_records() -> FileLines {
        FileLines {
            splitter: LineSplitter { is_for_records: true, ..LineSplitter::default() },
            ..FileLines::default()
        }
    }

    /// The lines that `piece` completes. An empty piece is the end of the file.
    pub fn split(&mut self, piece: &[u8]) -> Vec<TextLine> {
        self.split_bytes(piece).into_iter().map(text).collect()
    }

    /// The same for a file that may have another charset. UTF-16 still becomes UTF-8.
    pub fn split_bytes(&mut self, piece: &[u8]) -> Vec<ByteLine> {
        let mut bytes = [&std::mem::take(&mut self.undecided), piece].concat();
        if matches!(self.encoding, Sniffed::Undecided) {
            self.encoding = if piece.is_empty() || bytes.len() >= 4 {
                sniff_whole(&bytes)
            } else {
                Sniffed::Undecided
            };
        }
        match &mut self.encoding {
            Sniffed::Undecided => self.undecided = std::mem::take(&mut bytes),
            Sniffed::Utf16(utf16) => bytes = utf16.decode(&bytes).into_bytes(),
            Sniffed::Other => {}
        }
        let mut lines: Vec<ByteLine> =
            bytes.into_iter().filter_map(|byte| self.splitter.push_byte(byte)).collect();
        if piece.is_empty() {
            lines.extend(self.splitter.rest());
        }
        lines
    }
}

pub fn split_whole(file: &[u8]) -> Vec<TextLine> {
    let mut splitter = FileLines::default();
    let mut lines = splitter.split(file);
    lines.extend(splitter.split(&[]));
    lines
}

/// The line without the blanks around it. DOS tools end a file with Ctrl-Z.
pub fn content(line: &str) -> &str {
    line.trim_matches(|mark: char| mark.is_whitespace() || mark == '\x1a')
}
