//! What the two protocols of an engine have in common.

use std::io::{self, Write};

pub trait Dialect {
    /// Writes what the line calls for. False if it was the last.
    fn answer(&mut self, line: &str, out: &mut dyn Write) -> io::Result<bool>;
}
