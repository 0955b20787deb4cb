//! Joins a screen to a telnet or SSH terminal: its keys, its size, and the screen's timers.

use std::future::pending;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::sleep;

use super::telnet_options::{Received, TelnetOptions, WITHDRAWAL};
use crate::runtime::now;
use crate::screen::{Screen, Size};

/// The screen's times are by the wall clock, which may be set back.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub enum TerminalProtocol {
    Telnet(TelnetOptions),
    /// SSH, which reports the window's size apart from the keys.
    Ssh(watch::Receiver<Size>),
}

pub struct Terminal {
    pub screen: Screen,
    protocol: TerminalProtocol,
    answers: Vec<u8>,

    /// The screen has made lines since it was last asked for one.
    pub has_new_lines: bool,
}

impl Terminal {
    pub fn new(protocol: TerminalProtocol) -> Terminal {
        let mut screen = Screen::new(now());
        if let TerminalProtocol::Ssh(size) = &protocol {
            screen.resize(*size.borrow());
        }
        Terminal { screen, protocol, answers: Vec::new(), has_new_lines: false }
    }

    pub fn take_bytes(&mut self, bytes: &[u8]) {
        let mut received = Received::default();
        match &mut self.protocol {
            TerminalProtocol::Telnet(options) => options.receive(bytes, &mut received),
            TerminalProtocol::Ssh(_) => received.keys = bytes.to_vec(),
        }
        self.take(received);
    }

    pub fn take(&mut self, Received { keys, size, terminal_type, answers }: Received) {
        if let Some(size) = size {
            self.screen.resize(size);
        }
        if let Some(name) = terminal_type {
            self.screen.set_terminal_type(&name);
        }
        self.answers.extend(answers);
        if !keys.is_empty() {
            self.screen.take_keys(&keys, now());
        }
    }

    /// Ends when there is something to do, though no key has come.
    pub async fn wait(&mut self) {
        if std::mem::take(&mut self.has_new_lines) {
            return;
        }
        let pause =
            self.screen.next_update().map(|due| Duration::from_millis(due.saturating_sub(now())));
        let timer = async {
            match pause {
                Some(pause) => sleep(pause.min(LONGEST_SLEEP)).await,
                None => pending().await,
            }
        };
        let TerminalProtocol::Ssh(size) = &mut self.protocol else { return timer.await };
        tokio::select! {
            () = timer => {}
            Ok(()) = size.changed() => self.screen.resize(*size.borrow()),
        }
    }

    /// What the terminal must be sent now.
    pub fn output(&mut self) -> Vec<u8> {
        let mut out = std::mem::take(&mut self.answers);
        let had_lines = self.screen.has_lines();
        self.screen.update(now(), &mut out);
        self.has_new_lines |= self.screen.has_lines() && !had_lines;
        out
    }

    pub fn last_output(&mut self) -> Vec<u8> {
        let mut out = Vec::new();
        self.screen.close(&mut out);
        if let TerminalProtocol::Telnet(_) = self.protocol {
            out.extend(WITHDRAWAL);
        }
        out
    }
}
