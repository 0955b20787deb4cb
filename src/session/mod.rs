//! Serves one client: lines in, replies out, in order. It knows no socket, only a [`Link`].

mod bucket;
mod chat;
mod dispatch;
mod errands;
mod gate;
mod invitations;
mod link;
mod login;
mod opponents;
mod pending;
mod piped;
mod release;
mod study;
mod visits;

use std::collections::BTreeSet;
use std::io;

use futures_util::StreamExt;
use futures_util::future::OptionFuture;
use futures_util::stream::FuturesUnordered;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::formats::uva;
use crate::game::{GameId, Millis, Name};
use crate::hall::{Client, Hall, Mail, Op, Order};
use crate::metrics::METRICS;
use crate::protocol::{FormerNames, GREETING, Notice, Printer, is_http};
pub use dispatch::fresh_key;
pub use gate::{Gate, Limits, Pass};
pub use link::{Input, Link};
use login::Login;
use pending::Pipeline;
use study::Replay;
use visits::Visits;

/// Output is sent when this much has gathered, so a reader's pace bounds it.
const FLUSH_BYTES: usize = 32 << 10;
/// An idle connection keeps no larger buffer.
const KEPT_BYTES: usize = 4 << 10;

/// Why a connection is dropped without its remaining replies.
#[derive(Debug, thiserror::Error)]
pub enum Dropped {
    #[error("{0}")]
    Link(#[from] io::Error),
    #[error("{0}")]
    Because(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// No line has come yet, so this may still be a UVa file.
    Fresh {
        blank_lines: u64,
    },
    Talking,
    /// No more input is taken, and the connection closes when every reply is sent.
    Closing(Option<Farewell>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Farewell {
    Shutdown,
    Idle,
    LoggedOut { is_banned: bool },
}

pub struct Session<L> {
    link: L,
    hall: Hall,
    pass: Pass,
    client: Client,
    phase: Phase,
    /// Some line has been a command, so this is no HTTP request.
    has_commanded: bool,
    name: Name,
    former_names: FormerNames,
    login: Option<Box<Login>>,
    /// Names in lower case.
    muted: BTreeSet<String>,
    visits: Visits,
    replay: Option<Box<Replay>>,
    pipeline: Pipeline,
    /// Orders that go to the hall together, before the session next waits.
    outbox: Vec<Order>,
    last_batch: usize,
    mail: Vec<Mail>,
    printer: Printer,
    last_active: Instant,
    /// When the lines at hand were taken.
    arrived_at: Millis,
}

impl<L: Link> Session<L> {
    pub fn new(link: L, hall: Hall, pass: Pass) -> Session<L> {
        Session {
            link,
            hall,
            pass,
            client: Client::new(),
            phase: Phase::Fresh { blank_lines: 0 },
            has_commanded: false,
            name: Name::guest(),
            former_names: FormerNames::default(),
            login: None,
            muted: BTreeSet::new(),
            visits: Visits::default(),
            replay: None,
            pipeline: Pipeline::default(),
            outbox: Vec::new(),
            last_batch: 1,
            mail: Vec::new(),
            printer: Printer::default(),
            last_active: Instant::now(),
            arrived_at: 0,
        }
    }

    /// Serves the client to the end, gives up its seats, and closes the link.
    pub async fn run(&mut self, stop: &CancellationToken) -> Result<(), Dropped> {
        self.hall.house.lobby.enter();
        METRICS.connections.inc();
        let ended = self.converse(stop).await;
        METRICS.connections.dec();
        self.hall.house.lobby.exit(&self.client, &self.name);
        let games: Vec<GameId> = self.visits.games().chain(self.pipeline.games()).collect();
        games.into_iter().for_each(|game| self.vanish_from(game));
        self.submit();
        if !matches!(ended, Err(Dropped::Link(_))) {
            Box::pin(self.link.close()).await;
        }
        ended
    }

    async fn converse(&mut self, stop: &CancellationToken) -> Result<(), Dropped> {
        self.printer.verbatim(GREETING);
        self.flush().await?;
        // This polls an alarm only when it has gone off, which keeps it out of a move's way.
        let mut alarms = FuturesUnordered::new();
        alarms.push(alarm(stop, Instant::now() + self.pass.limits().idle_after));
        loop {
            self.read_mail().await?;
            let is_starved = self.take_input(stop).await?;
            self.submit();
            self.release().await?;
            if let (Phase::Closing(farewell), true) = (self.phase, self.pipeline.is_empty()) {
                return self.say_farewell(farewell).await;
            }
            self.flush().await?;
            if self.wants_input() && !is_starved {
                // Replies that needed no game have made room for more of the lines at hand.
                tokio::task::yield_now().await;
                continue;
            }
            let (wants_input, is_closing) =
                (self.wants_input(), matches!(self.phase, Phase::Closing(_)));
            let next_step = self.replay.as_ref().and_then(|replay| replay.next_due());
            let playback = next_step.map(|due| Box::pin(tokio::time::sleep_until(due)));
            tokio::select! {
                biased;
                _ = alarms.next(), if !is_closing => match stop.is_cancelled() {
                    true => self.phase = Phase::Closing(Some(Farewell::Shutdown)),
                    false => alarms.push(alarm(stop, self.check_idle())),
                },
                () = self.client.wait() => {}
                received = self.link.receive(), if wants_input => received?,
                Some(()) = OptionFuture::from(playback) => self.play_on(),
            }
        }
    }

    fn wants_input(&self) -> bool {
        !matches!(self.phase, Phase::Closing(_)) && self.pipeline.has_room()
    }

    /// Takes the lines that have arrived, while there is room. True if it ran out of lines.
    async fn take_input(&mut self, stop: &CancellationToken) -> Result<bool, Dropped> {
        let now = Instant::now();
        self.arrived_at = crate::hall::now();
        while self.wants_input() {
            let line = match self.link.next_input() {
                None => return Ok(true),
                Some(Input::Line(line)) => line,
                Some(Input::End) => {
                    self.phase = Phase::Closing(None);
                    break;
                }
            };
            match (line.as_deref().map(str::trim), &mut self.phase) {
                (Ok(""), Phase::Fresh { blank_lines }) => *blank_lines += 1,
                (Ok(""), _) => {}
                // A web page can make a browser send this to a server that only it can reach.
                (Ok(text), _) if !self.has_commanded && is_http(text) => {
                    return Err(Dropped::Because("it speaks HTTP"));
                }
                (Ok(text), &mut Phase::Fresh { blank_lines }) if uva::is_bare_number(text) => {
                    Box::pin(self.judge_file(text, blank_lines, stop)).await?;
                }
                _ => {
                    (self.phase, self.last_active) = (Phase::Talking, now);
                    self.dispatch(line, now).await;
                }
            }
        }
        Ok(false)
    }

    /// Gives the time of the next check. Someone at a game in play is thinking, not idle.
    fn check_idle(&mut self) -> Instant {
        let (now, patience) = (Instant::now(), self.pass.limits().idle_after);
        if self.visits.unfinished() > 0 || !self.pipeline.is_empty() {
            self.last_active = now;
        } else if now >= self.last_active + patience {
            self.phase = Phase::Closing(Some(Farewell::Idle));
        }
        self.last_active + patience
    }

    async fn say_farewell(&mut self, farewell: Option<Farewell>) -> Result<(), Dropped> {
        match farewell {
            Some(Farewell::Shutdown) => {
                self.printer.notice(&Notice::Shutdown, &self.visits.ways_back())
            }
            Some(Farewell::Idle) => self.printer.notice(&Notice::Idle, &[]),
            Some(Farewell::LoggedOut { is_banned }) => {
                self.printer.notice(&Notice::LoggedOut { is_banned }, &[])
            }
            None => {}
        }
        self.flush().await
    }

    fn order(&mut self, game: GameId, op: Op, ticket: u64) {
        // The last batch is the best guess at the next one's size.
        self.outbox.reserve_exact(if self.outbox.is_empty() { self.last_batch } else { 0 });
        self.outbox.push(Order {
            game,
            op,
            from: self.client.clone(),
            ticket,
            at: self.arrived_at,
        });
    }

    /// Leaves a game with no reply to the client.
    fn vanish_from(&mut self, game: GameId) {
        self.order(game, Op::Vanish, 0);
    }

    fn submit(&mut self) {
        if !self.outbox.is_empty() {
            self.last_batch = self.outbox.len();
            self.hall.submit(std::mem::take(&mut self.outbox));
        }
    }

    async fn flush(&mut self) -> Result<(), Dropped> {
        self.link.send(&self.printer.out).await?;
        self.printer.out.clear();
        if self.printer.out.capacity() > KEPT_BYTES {
            self.printer.out = Vec::new();
        }
        Ok(())
    }

    async fn flush_if_full(&mut self) -> Result<(), Dropped> {
        if self.printer.out.len() >= FLUSH_BYTES { Box::pin(self.flush()).await } else { Ok(()) }
    }
}

/// Ends when the server stops, or at `deadline`.
async fn alarm(stop: &CancellationToken, deadline: Instant) {
    stop.run_until_cancelled(tokio::time::sleep_until(deadline)).await;
}
