//! What damage has cost a log.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use super::Stream;

/// A stretch of a file from which nothing could be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub file: PathBuf,
    pub offset: u64,
    /// None if the file ends there too soon, or is missing.
    pub bytes: Option<u64>,
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.display();
        let offset = self.offset;
        match self.bytes {
            Some(1) => write!(out, "{file}: 1 byte at offset {offset} cannot be read"),
            Some(bytes) => write!(out, "{file}: {bytes} bytes at offset {offset} cannot be read"),
            None => write!(out, "{file}: all from offset {offset} is missing"),
        }
    }
}

/// A stream that cannot be read whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    /// How many records it has before the first that cannot be read.
    pub kept: u64,
    /// How many it is known to have had.
    pub length: u64,
}

#[derive(Debug, Default)]
pub struct Damage {
    pub gaps: Vec<Gap>,
    pub losses: BTreeMap<Stream, Loss>,
    /// No index covers some gap, so the loss of a stream's last records there does not show.
    pub may_hide_losses: bool,
}
