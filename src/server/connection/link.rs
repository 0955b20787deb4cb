//! What a connection needs of its transport.

use std::io;
use std::time::Duration;

use crate::domain::game::Name;
use crate::formats::lines::TextLine;
use crate::protocol::{Credential, Message};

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
    /// One that the screen sends by itself, so that it is no sign of life.
    Automatic(String),
    /// The client will send no more, but may still be reading.
    End,
}

/// Why the screen does not open.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum NoScreen {
    #[error(
        "The screen needs telnet or ssh, and this client did not answer as telnet does. Netcat cannot. Every command works here too."
    )]
    NotTelnet,
    #[error("The screen needs a terminal, with a TERM other than dumb. Connect with: ssh -t")]
    NoTerminal,
    #[error(
        "The screen needs a terminal that can place its cursor, and your TERM is dumb. Every command works here too."
    )]
    DumbTerminal,
    #[error("The screen is for telnet and SSH.")]
    OtherTransport,
}

/// Lines in, and out either lines or messages for a screen.
pub trait Link: Send {
    /// The next input among what has been received. It never waits.
    fn next_input(&mut self) -> Option<Input>;

    /// Waits until more has been received. Cancelling it loses nothing.
    fn receive(&mut self) -> impl Future<Output = io::Result<()>> + Send;

    /// Sends text whose lines end in LF, at the reader's pace. It fails if the reader stalls.
    fn send(&mut self, text: &[u8]) -> impl Future<Output = io::Result<()>> + Send;

    /// From then on `send` waits for as long as the client is there.
    fn lift_stall_limit(&mut self);

    /// Has the next `send` begin to measure the round trip, if the transport can.
    fn ping(&mut self) {}

    /// Where the transport can ask the client itself, which sees past any proxy.
    fn round_trip(&self) -> Option<Duration> {
        None
    }

    /// Sends every later line with a bare LF, whatever the client's own lines end in.
    fn use_line_feeds(&mut self);

    /// Whether the client gave a command as it connected, and wants only the reply.
    fn is_for_one_command(&self) -> bool {
        false
    }

    /// A command has been refused, for a transport that ends with an exit status.
    fn note_refusal(&mut self) {}

    /// The account that the transport has seen the client prove, at most once.
    fn take_login(&mut self) -> Option<(Name, Credential)>;

    /// From then on, input is what is typed on the screen, and `send` draws what has changed.
    fn open_screen(&mut self) -> impl Future<Output = io::Result<Result<(), NoScreen>>> + Send;

    fn has_screen(&self) -> bool;

    /// For a link that has a screen.
    fn show(&mut self, message: Message);

    /// Closes so that all that was sent arrives.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}
