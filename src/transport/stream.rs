//! A connection's link over any stream of bytes, such as TCP or TLS.

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::{BufMut, BytesMut};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::time::timeout;
use tokio_util::codec::{Decoder, Encoder};

use super::codec::{Frame, LineCodec};
use crate::connection::{Input, Link};

const READ_BYTES: usize = 8 << 10;
/// An idle connection keeps no larger buffer.
const KEPT_BYTES: usize = 256;
/// Closing with input unread resets the connection, which can destroy the last reply on its way.
/// So input is read and dropped until it pauses, but not for ever.
const DRAIN_PAUSE: Duration = Duration::from_millis(500);
const DRAIN_LIMIT: Duration = Duration::from_secs(2);

/// It drives the codec by hand, since `Framed` would hold 16 KB for each idle connection.
pub struct StreamLink<S> {
    stream: S,
    codec: LineCodec,
    received: BytesMut,
    telnet_answers: Vec<u8>,
    is_at_end: bool,
    was_read_full: bool,
    /// How long the client may take no output before it is dropped.
    stall_limit: Duration,
}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> StreamLink<S> {
    pub fn new(stream: S, stall_limit: Duration) -> StreamLink<S> {
        let (codec, received, telnet_answers, is_at_end, was_read_full) = Default::default();
        StreamLink {
            stream,
            codec,
            received,
            telnet_answers,
            is_at_end,
            was_read_full,
            stall_limit,
        }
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
        (self.is_at_end, self.was_read_full) = (read.filled().is_empty(), read.remaining() == 0);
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

/// Nearly every write is taken at once, and then needs no timer.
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
        loop {
            let frame = match self.is_at_end {
                true => self.codec.decode_eof(&mut self.received),
                false => self.codec.decode(&mut self.received),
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
        poll_fn(|context| self.poll_receive(context)).await
    }

    async fn send(&mut self, text: &[u8]) -> io::Result<()> {
        let mut encoded = BytesMut::new();
        let is_as_is = self.telnet_answers.is_empty() && self.codec.sends_line_feeds();
        if !is_as_is {
            encoded.put_slice(&std::mem::take(&mut self.telnet_answers));
            self.codec.encode(text, &mut encoded)?;
        }
        match if is_as_is { text } else { &encoded } {
            [] => Ok(()),
            bytes => self.write(bytes).await,
        }
    }

    fn use_line_feeds(&mut self) {
        self.codec.use_line_feeds();
    }

    async fn close(&mut self) {
        let close = async {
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
