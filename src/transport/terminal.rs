//! Joins a screen to a telnet or SSH terminal: its keys, its size, and the screen's timers.

use std::future::pending;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use super::telnet_options::{Received, TelnetOptions, WITHDRAWAL};
use crate::runtime::now;
use crate::screen::{Screen, Size};

/// Keys are read at 50 KB a second at most, since they cost more than lines and have no other limit.
const PAUSE_A_BYTE: Duration = Duration::from_micros(20);
/// The screen's times are by the wall clock, which may be set back.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub enum Source {
    Telnet(TelnetOptions),
    /// With the window's size.
    Ssh(watch::Receiver<Size>),
}

pub struct Terminal {
    pub screen: Screen,
    source: Source,
    answers: Vec<u8>,
    read_at: Instant,
    /// The screen has made lines since it was last asked for one.
    pub has_new_lines: bool,
}

impl Terminal {
    pub fn new(source: Source) -> Terminal {
        let mut screen = Screen::new(now());
        if let Source::Ssh(size) = &source {
            screen.resize(*size.borrow());
        }
        Terminal {
            screen,
            source,
            answers: Vec::new(),
            read_at: Instant::now(),
            has_new_lines: false,
        }
    }

    pub fn take_bytes(&mut self, bytes: &[u8]) {
        let mut received = Received::default();
        match &mut self.source {
            Source::Telnet(options) => options.receive(bytes, &mut received),
            Source::Ssh(_) => received.keys = bytes.to_vec(),
        }
        self.take(received);
        self.read_at = Instant::now() + PAUSE_A_BYTE * bytes.len() as u32;
    }

    pub fn take(&mut self, Received { keys, size, terminal_type, answers }: Received) {
        size.into_iter().for_each(|size| self.screen.resize(size));
        terminal_type.iter().for_each(|name| self.screen.set_terminal_type(name));
        self.answers.extend(answers);
        if !keys.is_empty() {
            self.screen.take_keys(&keys, now());
        }
    }

    /// Ends when more keys may be read, which is never while the screen wants none.
    pub fn readiness(&self) -> impl Future<Output = ()> + use<> {
        let (wants_keys, read_at) = (self.screen.wants_keys(), self.read_at);
        async move {
            if !wants_keys {
                pending().await
            } else if read_at > Instant::now() {
                sleep_until(read_at).await
            }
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
        let Source::Ssh(size) = &mut self.source else { return timer.await };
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
        if let Source::Telnet(_) = self.source {
            out.extend(WITHDRAWAL);
        }
        out
    }
}
