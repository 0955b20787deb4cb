//! Cuts bytes into lines of bounded length, whichever way they end.

pub const MAX_LINE_BYTES: usize = 4096;

/// A line without its ending, or why there is none.
pub type Line = Result<String, BadLine>;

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
}

impl LineSplitter {
    pub fn push(&mut self, byte: u8) -> Option<Line> {
        let is_after_return = std::mem::replace(&mut self.is_after_return, byte == b'\r');
        match byte {
            b'\n' | 0 if is_after_return => None,
            b'\n' | b'\r' => self.take(),
            _ if self.is_skipping => None,
            _ if self.line.len() == MAX_LINE_BYTES => {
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
    pub fn finish(&mut self) -> Option<Line> {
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

    fn take(&mut self) -> Option<Line> {
        if std::mem::take(&mut self.is_skipping) {
            return None;
        }
        let mut line = String::from_utf8(std::mem::take(&mut self.line));
        // Files that were joined have a byte order mark at any line.
        if let Ok(line) = &mut line {
            line.drain(..line.len() - line.trim_start_matches('\u{feff}').len());
        }
        Some(line.map_err(|_| BadLine::NotUtf8))
    }
}
