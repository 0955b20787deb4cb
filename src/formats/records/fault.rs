//! Why a game or a whole file is refused.

use crate::formats::lines::MAX_RECORD_LINE_BYTES;

/// Why one game of a file is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", .at_move.map(|number| format!("move {number}: ")).unwrap_or_default())]
pub struct Fault {
    /// The move at fault, from 1. Passes are not counted.
    pub at_move: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub(super) fn new(cause: impl std::fmt::Display) -> Fault {
        Fault { at_move: None, cause: cause.to_string() }
    }
}

/// A text that should be a result, and cannot be read as one.
pub(super) struct Unreadable;

/// Why a file is not read further. The games before that point still count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileFault {
    #[error(
        "it is not a transcript, WTHOR, GGF, SGF, PGN, CSV, Logistello, Othello Quest, UVa or JSON lines file"
    )]
    NotRecords,
    #[error("it is compressed. Unpack it first")]
    Compressed,
    #[error(
        "it has zero bytes, as a binary file does, or UTF-32, or UTF-16 with no byte order mark. \
         Save it as UTF-8 text"
    )]
    Binary,
    #[error("it has a line of more than {MAX_RECORD_LINE_BYTES} bytes")]
    LongLine,
    #[error("it holds positions (OBF), not games")]
    Positions,
    #[error("it holds no game")]
    Empty,
    #[error("its boards are {0}x{0}, and only 8x8 is played here")]
    BoardSize(u8),
    #[error("it holds WTHOR solitaires, not games")]
    Solitaires,
    #[error("it is cut off: its header counts {claimed} games, and {read} are whole")]
    CutOff { claimed: u32, read: u32 },
}
