//! A connection's link over any stream of bytes, such as TCP, TLS or an SSH channel.

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::{BufMut, Bytes, BytesMut};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::time::timeout;
use tokio_util::codec::{Decoder, Encoder};

use super::codec::{Frame, LineCodec};
use super::telnet_options::{OFFER, Received, TelnetOptions};
use super::terminal::{Terminal, TerminalProtocol};
use crate::domain::game::Name;
use crate::protocol::{Credential, Message};
use crate::runtime::now;
use crate::screen::Screen;
use crate::server::connection::{Input, Link, NoScreen};

const READ_BYTES: usize = 8 << 10;
/// An idle connection keeps no larger buffer.
const KEPT_BYTES: usize = 256;
/// Closing with input unread resets the connection, which can destroy the last reply on its way.
/// So input is read and dropped until it pauses, but not for ever.
const DRAIN_PAUSE: Duration = Duration::from_millis(500);
const DRAIN_LIMIT: Duration = Duration::from_secs(2);
const NEGOTIATION_LIMIT: Duration = Duration::from_secs(2);
/// A client that has sent this much with no answer to the offer is no telnet.
const MOST_UNNEGOTIATED_BYTES: usize = 64 << 10;

/// A link over a stream of bytes. It drives the codec by hand, since `Framed` would hold 16 KB for
/// each idle connection.
pub struct StreamLink<S> {
    stream: S,
    codec: LineCodec,
    received: BytesMut,
    telnet_answers: Vec<u8>,
    is_at_end: bool,
    was_read_full: bool,
    /// How long the client may take no output before it is dropped.
    stall_limit: Duration,
    /// The screen's terminal. None while the link carries lines.
    terminal: Option<Box<Terminal>>,
    ssh: Option<Box<SshSession>>,
}

/// What SSH has settled before the first byte.
#[derive(Default)]
pub struct SshSession {
    pub login: Option<(Name, Credential)>,
    pub terminal: Option<Box<Terminal>>,
    /// What followed the host in `ssh HOST games`.
    pub command: Option<Vec<u8>>,
    was_command_refused: bool,
}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> StreamLink<S> {
    pub fn new(stream: S, stall_limit: Duration) -> StreamLink<S> {
        StreamLink {
            stream,
            codec: LineCodec::default(),
            received: BytesMut::new(),
            telnet_answers: Vec::new(),
            is_at_end: false,
            was_read_full: false,
            stall_limit,
            terminal: None,
            ssh: None,
        }
    }

    /// A command is typed on the screen if there is one. Otherwise it is the whole input.
    pub fn over_ssh(stream: S, stall_limit: Duration, mut session: SshSession) -> StreamLink<S> {
        let mut link = StreamLink::new(stream, stall_limit);
        link.terminal = session.terminal.take();
        match (&session.command, &mut link.terminal) {
            (Some(command), Some(terminal)) => terminal.take_bytes(&[command, &b"\r"[..]].concat()),
            (Some(command), None) => {
                link.received.put_slice(command);
                link.is_at_end = true;
                link.codec.use_line_feeds();
            }
            (None, _) => {}
        }
        link.ssh = Some(Box::new(session));
        link
    }

    pub fn was_command_refused(&self) -> bool {
        self.ssh.as_ref().is_some_and(|ssh| ssh.was_command_refused)
    }

    /// Offers telnet the options that the screen needs. The input is looked at and not consumed, so
    /// if there is to be no screen, the codec finds the lines there, and turns down whatever part
    /// of the offer was taken up.
    async fn negotiate(&mut self) -> io::Result<Result<Terminal, NoScreen>> {
        self.write(&OFFER).await?;
        let mut options = TelnetOptions::default();
        let mut received = Received::default();
        let mut seen = 0;
        let answers = async {
            loop {
                options.receive(&self.received[seen..], &mut received);
                seen = self.received.len();
                if options.is_settled() || self.is_at_end || seen > MOST_UNNEGOTIATED_BYTES {
                    return io::Result::Ok(());
                }
                if options.has_agreed() {
                    self.write(&std::mem::take(&mut received.answers)).await?;
                }
                poll_fn(|context| self.poll_receive(context)).await?;
            }
        };
        timeout(NEGOTIATION_LIMIT, answers).await.unwrap_or(Ok(()))?;
        if !options.has_agreed() {
            return Ok(Err(NoScreen::NotTelnet));
        } else if received.terminal_type.as_ref().is_some_and(|it| !Screen::can_be_drawn_on(it)) {
            return Ok(Err(NoScreen::DumbTerminal));
        }
        self.received = BytesMut::new();
        let mut terminal = Terminal::new(TerminalProtocol::Telnet(options));
        terminal.take(received);
        Ok(Ok(terminal))
    }

    /// Waits for keys, or for the screen to have something to do.
    async fn receive_keys(&mut self) -> io::Result<()> {
        let Some(terminal) = &mut self.terminal else { return Ok(()) };
        let mut space = [0; KEPT_BYTES];
        let wants_keys = terminal.screen.wants_keys();
        let length = tokio::select! {
            length = self.stream.read(&mut space), if wants_keys => length,
            () = terminal.wait() => return Ok(()),
        };
        match length {
            Ok(length @ 1..) => terminal.take_bytes(&space[..length]),
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            _ => terminal.screen.end_input(),
        }
        Ok(())
    }

    fn poll_receive(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        if std::mem::take(&mut self.was_read_full) {
            // A flood gets one read a turn, like everyone else.
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let mut space = [MaybeUninit::uninit(); READ_BYTES];
        let mut read = ReadBuf::uninit(&mut space);
        match ready!(Pin::new(&mut self.stream).poll_read(context, &mut read)) {
            // TLS reports this when a client closes without saying so.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {}
            outcome => outcome?,
        }
        self.received.put_slice(read.filled());
        self.is_at_end = read.filled().is_empty();
        self.was_read_full = read.remaining() == 0;
        Poll::Ready(Ok(()))
    }

    async fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let limit = self.stall_limit;
        while !bytes.is_empty() {
            match unless_stalled(limit, self.stream.write(bytes)).await? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => bytes = &bytes[written..],
            }
        }
        unless_stalled(limit, self.stream.flush()).await
    }
}

/// Fails if `work` takes longer than `limit`. Nearly every write is taken at once, and then needs
/// no timer.
pub async fn unless_stalled<T>(
    limit: Duration,
    work: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    let mut work = pin!(work);
    if let Poll::Ready(done) = poll_fn(|context| Poll::Ready(work.as_mut().poll(context))).await {
        return done;
    }
    let stalled = |_| io::Error::new(io::ErrorKind::TimedOut, "it stopped reading");
    Box::pin(timeout(limit, work)).await.map_err(stalled)?
}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Link for StreamLink<S> {
    fn next_input(&mut self) -> Option<Input> {
        if let Some(terminal) = &mut self.terminal {
            return terminal.screen.next_line();
        }
        loop {
            let frame = if self.is_at_end {
                self.codec.decode_eof(&mut self.received)
            } else {
                self.codec.decode(&mut self.received)
            };
            match frame.ok().flatten() {
                Some(Frame::Input(input)) => return Some(input),
                Some(Frame::TelnetAnswer(answer)) => self.telnet_answers.extend(answer),
                None => break,
            }
        }
        if self.received.is_empty() && self.received.try_reclaim(KEPT_BYTES + 1) {
            self.received = BytesMut::new();
        }
        None
    }

    async fn receive(&mut self) -> io::Result<()> {
        if self.terminal.is_some() {
            return Box::pin(self.receive_keys()).await;
        }
        poll_fn(|context| self.poll_receive(context)).await
    }

    async fn send(&mut self, text: &[u8]) -> io::Result<()> {
        let mut encoded = BytesMut::new();
        let is_as_is = self.terminal.is_none()
            && self.telnet_answers.is_empty()
            && self.codec.sends_line_feeds();
        if let Some(terminal) = &mut self.terminal {
            encoded = Bytes::from(terminal.output()).into();
        } else if !is_as_is {
            encoded.put_slice(&std::mem::take(&mut self.telnet_answers));
            self.codec.encode(text, &mut encoded)?;
        }
        let bytes = if is_as_is { text } else { &encoded };
        if bytes.is_empty() { Ok(()) } else { self.write(bytes).await }
    }

    fn lift_stall_limit(&mut self) {
        self.stall_limit = Duration::MAX;
    }

    fn use_line_feeds(&mut self) {
        self.codec.use_line_feeds();
    }

    fn is_for_one_command(&self) -> bool {
        self.terminal.is_none() && self.ssh.as_ref().is_some_and(|ssh| ssh.command.is_some())
    }

    fn note_refusal(&mut self) {
        if self.is_for_one_command()
            && let Some(ssh) = &mut self.ssh
        {
            ssh.was_command_refused = true;
        }
    }

    fn take_login(&mut self) -> Option<(Name, Credential)> {
        self.ssh.as_mut()?.login.take()
    }

    async fn open_screen(&mut self) -> io::Result<Result<(), NoScreen>> {
        if self.terminal.is_some() {
            return Ok(Ok(()));
        } else if self.ssh.is_some() {
            return Ok(Err(NoScreen::NoTerminal));
        }
        Ok(self.negotiate().await?.map(|terminal| self.terminal = Some(Box::new(terminal))))
    }

    fn has_screen(&self) -> bool {
        self.terminal.is_some()
    }

    fn show(&mut self, message: Message) {
        if let Some(terminal) = &mut self.terminal {
            terminal.screen.show(message, now());
            terminal.has_new_lines |= terminal.screen.has_lines();
        }
    }

    async fn close(&mut self) {
        let close = async {
            if let Some(mut terminal) = self.terminal.take() {
                self.write(&terminal.last_output()).await?;
            }
            self.stream.shutdown().await?;
            while !self.is_at_end {
                timeout(DRAIN_PAUSE, self.receive()).await??;
                self.received.clear();
            }
            io::Result::Ok(())
        };
        // Whatever goes wrong here, the connection is over.
        let _ = timeout(DRAIN_LIMIT, close).await;
    }
}
