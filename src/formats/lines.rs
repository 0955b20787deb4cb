//! Cuts bytes into lines of bounded length, whichever way they end.

use std::io::{self, Read};

use super::encoding::{utf16_as_utf8, without_byte_order_mark};

pub const MAX_LINE_BYTES: usize = 4096;
/// A record file may have many games on one line.
pub const MAX_RECORD_LINE_BYTES: usize = 1 << 20;

/// A line without its ending, or why there is none.
pub type TextLine = Result<String, BadLine>;

/// A line before it is known to be text.
pub type ByteLine = Result<Vec<u8>, BadLine>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLine {
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("the line is not UTF-8 text")]
    NotUtf8,
}

/// A line ends at LF, CR, CR LF or CR NUL, and is given without waiting for the byte after a CR.
pub struct LineSplitter {
    line: Vec<u8>,
    most_bytes: usize,
    is_after_return: bool,
    /// The line was refused when it passed the limit, and the rest of it is skipped.
    is_skipping: bool,
}

impl Default for LineSplitter {
    fn default() -> LineSplitter {
        LineSplitter::with_limit(MAX_LINE_BYTES)
    }
}

impl LineSplitter {
    fn with_limit(most_bytes: usize) -> LineSplitter {
        LineSplitter { line: Vec::new(), most_bytes, is_after_return: false, is_skipping: false }
    }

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
            _ if self.line.len() == self.most_bytes => {
                self.line = Vec::new();
                self.is_skipping = true;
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

/// The lines of a file that is read piece by piece, through [`utf16_as_utf8`].
#[derive(Default)]
pub struct FileLines {
    splitter: LineSplitter,
}

impl FileLines {
    pub fn of_records() -> FileLines {
        FileLines { splitter: LineSplitter::with_limit(MAX_RECORD_LINE_BYTES) }
    }

    /// The lines that `piece` completes. An empty piece is the end of the file.
    pub fn split(&mut self, piece: &[u8]) -> Vec<TextLine> {
        self.split_bytes(piece).into_iter().map(text).collect()
    }

    /// Like `split`, for a file whose charset may not be UTF-8.
    pub fn split_bytes(&mut self, piece: &[u8]) -> Vec<ByteLine> {
        if piece.is_empty() {
            return self.splitter.rest().into_iter().collect();
        }
        piece.iter().filter_map(|&byte| self.splitter.push_byte(byte)).collect()
    }
}

/// The lines of a whole file in UTF-8 or UTF-16.
pub fn split_whole(file: &[u8]) -> io::Result<Vec<TextLine>> {
    let mut bytes = Vec::new();
    utf16_as_utf8(file).read_to_end(&mut bytes)?;
    let mut splitter = LineSplitter::default();
    let mut lines: Vec<_> = bytes.into_iter().filter_map(|byte| splitter.push(byte)).collect();
    if let Some(last) = splitter.finish() {
        lines.push(last);
    }
    Ok(lines)
}

/// The line without the blanks around it. DOS tools end a file with Ctrl-Z.
pub fn content(line: &str) -> &str {
    line.trim_matches(|mark: char| mark.is_whitespace() || mark == '\x1a')
}
