//! A stream that goes at the pace of its address's budget. All that a client can cause begins with a
//! read or ends in a write, so this is where an address that is in debt waits. To the code above, it
//! is only a slow network.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::oneshot;

use crate::server::limits::Budget;

/// After reading this much, a task lets the others run, and is charged for it.
const BYTES_A_POLL: usize = 2 << 10;

pub struct Paced<S> {
    stream: S,
    /// None for a trusted address.
    pace: Option<Box<Pace>>,
}

struct Pace {
    budget: Arc<Budget>,
    read_turn: Turn,
    write_turn: Turn,
    bytes_read: usize,
    /// Nothing is read meanwhile, or the answers to a client that does not read would pile up.
    is_write_blocked: bool,
}

#[derive(Default)]
struct Turn(Option<oneshot::Receiver<()>>);

impl Turn {
    fn poll(&mut self, budget: &Budget, context: &mut Context<'_>) -> Poll<()> {
        if self.0.is_none() {
            self.0 = budget.ask_for_turn();
        }
        if let Some(turn) = &mut self.0 {
            let _ = ready!(Pin::new(turn).poll(context));
            self.0 = None;
        }
        Poll::Ready(())
    }
}

impl<S> Paced<S> {
    pub fn new(stream: S, budget: Option<&Arc<Budget>>) -> Paced<S> {
        let pace = budget.map(|budget| Pace {
            budget: Arc::clone(budget),
            read_turn: Turn::default(),
            write_turn: Turn::default(),
            bytes_read: 0,
            is_write_blocked: false,
        });
        Paced { stream, pace: pace.map(Box::new) }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Paced<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Paced { stream, pace } = &mut *self;
        let Some(pace) = pace else { return Pin::new(stream).poll_read(context, buffer) };
        if pace.is_write_blocked {
            // The write wakes this same task when it can go on.
            return Poll::Pending;
        } else if pace.bytes_read >= BYTES_A_POLL {
            pace.bytes_read = 0;
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        ready!(pace.read_turn.poll(&pace.budget, context));
        let before = buffer.filled().len();
        let read = Pin::new(stream).poll_read(context, buffer);
        pace.bytes_read =
            if read.is_ready() { pace.bytes_read + buffer.filled().len() - before } else { 0 };
        read
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Paced<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Paced { stream, pace } = &mut *self;
        let Some(pace) = pace else { return Pin::new(stream).poll_write(context, bytes) };
        ready!(pace.write_turn.poll(&pace.budget, context));
        let written = Pin::new(stream).poll_write(context, bytes);
        if pace.is_write_blocked && written.is_ready() {
            // A read may have been put off meanwhile.
            context.waker().wake_by_ref();
        }
        pace.is_write_blocked = written.is_pending();
        written
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
