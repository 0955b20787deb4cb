//! What a server does at each signal.

use std::io::{self, IsTerminal};

use tokio::signal::unix::{Signal, SignalKind, signal};

/// From when this is made, no signal that it handles ends the process.
pub struct Signals {
    interrupt: Signal,
    terminate: Signal,
    hangup: Signal,
    _too_large: Signal,
    had_terminal: bool,
}

impl Signals {
    pub fn catch() -> io::Result<Signals> {
        Ok(Signals {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            hangup: signal(SignalKind::hangup())?,
            // With a handler, a limit on file size is an error from `write`.
            _too_large: signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?,
            had_terminal: io::stderr().is_terminal(),
        })
    }

    /// Returns when the server should stop, and until then calls `reload` at each SIGHUP.
    pub async fn wait_for_stop(&mut self, reload: impl Fn()) {
        loop {
            tokio::select! {
                _ = self.interrupt.recv() => return,
                _ = self.terminate.recv() => return,
                _ = self.hangup.recv() => {}
            }
            // Its terminal was closed. A server that stayed would hold the port and folder unseen.
            if self.had_terminal && !io::stderr().is_terminal() {
                return;
            }
            reload();
        }
    }
}
