//! What the readers of the text formats have in common.

use super::found::Found;

/// The reader of one text format. It gets no blank lines.
pub(super) trait LineReader: Send {
    /// Whether it gets lines as they are. Otherwise it gets no comment lines, and no blanks or a
    /// mail's quote marks around a line.
    fn takes_raw_lines(&self) -> bool {
        false
    }

    fn line(&mut self, line: &str, found: &mut Vec<Found>);
    /// Gives up the game that it holds, if any.
    fn finish(&mut self, found: &mut Vec<Found>);
}
