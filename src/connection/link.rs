//! What a connection needs of its transport.

use std::io;

use crate::formats::lines::TextLine;

/// Why a connection is dropped without its remaining replies.
#[derive(Debug, thiserror::Error)]
pub enum Dropped {
    #[error("{0}")]
    Link(#[from] io::Error),
    #[error("{0}")]
    Because(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Input {
    Line(TextLine),
    /// The client will send no more, but may still be reading.
    End,
}

/// Lines both ways.
pub trait Link: Send {
    /// The next input among what has been received. It never waits.
    fn next_input(&mut self) -> Option<Input>;

    /// Waits until more has been received. Cancelling it loses nothing.
    fn receive(&mut self) -> impl Future<Output = io::Result<()>> + Send;

    /// Sends text whose lines end in LF, at the reader's pace. It fails if the reader stalls.
    fn send(&mut self, text: &[u8]) -> impl Future<Output = io::Result<()>> + Send;

    /// Sends every later line with a bare LF, whatever the client's own lines end in.
    fn use_line_feeds(&mut self);

    /// Closes so that all that was sent arrives.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}
