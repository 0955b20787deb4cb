//! One connection's loop.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures_util::future::OptionFuture;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::idle::IdleWatch;
use super::lag::LagMeter;
use super::link::{Dropped, Input, Link};
use super::pipeline::{Output, Pipeline};
use super::{piped, pushes};
use crate::domain::game::Millis;
use crate::formats::lines::TextLine;
use crate::formats::uva;
use crate::protocol::{
    ClubNotice, Failure, Message, Notice, Printer, Reply, ScreenStart, Style, Unavailable, Viewer,
    is_http, parse,
};
use crate::runtime::{METRICS, now};
use crate::server::commands::{
    Client, Services, agenda_notice, check_is_let_in, filter_message, handle, log_in, look_for_ban,
    play_on, stop_jobs,
};
use crate::server::limits::Permit;
use crate::server::presence::{LoginsEnded, Mail, Push};

/// Output is sent when this much has gathered, so a reader's pace bounds it.
const FLUSH_BYTES: usize = 32 << 10;
/// An idle connection keeps no larger buffer, and no room for more mail.
const KEPT_BYTES: usize = 4 << 10;
const KEPT_MAIL: usize = 32;
/// How long the engine goes on after the input has ended. A pipe that waits for its values cannot be told
/// from a client that has gone.
const ENGINE_GRACE: Duration = Duration::from_secs(10);

enum Phase {
    /// No line has come yet, so this may still be a UVa file.
    Fresh {
        blank_lines: u64,
    },
    Talking,

    /// The input has ended. A follower is still sent what is stored, and the engine may go on until then.
    Finishing {
        engine_until: Instant,
    },
    /// No more input is taken. When every reply is sent, so is this notice, and the connection closes.
    Closing(Option<Box<Notice>>),
}

struct Conversation<'a, L> {
    link: &'a mut L,
    client: &'a Client,
    stop: &'a CancellationToken,
    idle: IdleWatch<'a>,
    lag: LagMeter,
    pipeline: Pipeline<'a>,
    printer: Printer,
    phase: Phase,
    /// Some line has been a command, so this is no HTTP request.
    has_commanded: bool,

    mail: Vec<Mail>,
    /// Word that logins have ended, which waits for the command that may have caused it.
    logins_ended: Option<Box<LoginsEnded>>,
}

/// Serves a client to the end, gives up its seats, and closes the link.
pub async fn serve(
    link: &mut impl Link,
    services: Arc<Services>,
    permit: Arc<Permit>,
    stop: &CancellationToken,
) -> Result<(), Dropped> {
    let ended =
        Conversation::new(link, &Client::new(services, Arc::clone(&permit)), stop).run().await;
    // The client is off the lists by now, but counts against the limits until it has closed.
    if !matches!(ended, Err(Dropped::Link(_))) {
        Box::pin(link.close()).await;
    }
    ended
}

impl<'a, L: Link> Conversation<'a, L> {
    fn new(link: &'a mut L, client: &'a Client, stop: &'a CancellationToken) -> Self {
        Conversation {
            link,
            client,
            stop,
            idle: IdleWatch::new(client, stop),
            lag: LagMeter::default(),
            pipeline: Pipeline::new(client),
            printer: Printer::default(),
            phase: Phase::Fresh { blank_lines: 0 },
            has_commanded: false,

            mail: Vec::new(),
            logins_ended: None,
        }
    }

    async fn run(&mut self) -> Result<(), Dropped> {
        Box::pin(self.greet()).await?;
        self.check_alarm();
        loop {
            self.read_mail().await?;
            if !self.pipeline.has_room() {
                self.print_output().await?;
            }
            let is_starved = self.take_input().await?;
            self.print_output().await?;
            self.pipeline.submit();
            if self.has_finished() {
                self.phase = Phase::Closing(None);
            }
            if let Phase::Closing(farewell) = &mut self.phase
                && self.pipeline.is_empty()
            {
                if let Some(notice) = farewell.take() {
                    let ways_back = self.client.session().games.ways_back();
                    self.tell(Message::Notice(notice.into(), ways_back));
                }
                return self.flush().await.map(drop);
            }
            let has_stepped = self.flush().await?;
            if has_stepped || (self.wants_input() && !is_starved) {
                // There is more to do with what is at hand, once others have had their turn.
                tokio::task::yield_now().await;
                continue;
            }
            self.wait().await?;
        }
    }

    /// Whether the input has ended, and all that it asked for has been sent.
    fn has_finished(&self) -> bool {
        if !matches!(self.phase, Phase::Finishing { .. }) || !self.pipeline.is_empty() {
            return false;
        }
        let session = self.client.session();
        // An opponent is not kept waiting for a player who has gone.
        let awaits_engine =
            session.awaits_engine() && !session.games.has_unfinished() && !session.has_screen;
        session.feed.as_ref().is_none_or(|feed| feed.is_live) && !awaits_engine
    }

    fn end_of_grace(&self) -> Option<Instant> {
        let Phase::Finishing { engine_until } = self.phase else { return None };
        (self.pipeline.is_empty() && self.client.session().awaits_engine()).then_some(engine_until)
    }

    /// Waits for a handler, for mail, for input, for a playback's next step or for the feed.
    #[inline]
    async fn wait(&mut self) -> Result<(), Dropped> {
        // A screen takes keys and ticks while a command runs.
        let wants_input = self.wants_input() || self.link.has_screen();
        let (next_step, is_following) = {
            let session = self.client.session();
            (session.replay.as_ref().and_then(|it| it.playback), session.feed.is_some())
        };
        let wants_feed = is_following && self.pipeline.is_empty();
        let next_step = next_step.filter(|_| !self.pipeline.is_amid_reply());
        let playback = next_step.map(|(due, _)| Box::pin(tokio::time::sleep_until(due)));
        let grace = self.end_of_grace().map(|end| Box::pin(tokio::time::sleep_until(end)));
        tokio::select! {
                biased;
                () = poll_fn(|context| self.pipeline.poll_handlers(context)) => {}
                () = self.client.mailbox.wait() => {}
                received = self.link.receive(), if wants_input => received?,
                Some(()) = OptionFuture::from(playback) => self.play_on(),
                Some(()) = OptionFuture::from(grace) => {
                    stop_jobs(self.client, "The engine is stopped, since the input has ended.");
                }
                sent = poll_fn(|context| pushes::poll_feed(self.client, context)), if wants_feed => {
                    self.link.lift_stall_limit();
                    self.printer.out.append(&mut sent?);
            }
        }
        Ok(())
    }

    /// Sends the greeting. Over SSH a client may instead begin logged in, and on the screen.
    async fn greet(&mut self) -> Result<(), Dropped> {
        self.client.session().has_screen = self.link.has_screen();
        look_for_ban(self.client);
        let login = self.link.take_login().map(|(name, key)| log_in(self.client, name, key));
        let login = OptionFuture::from(login).await.transpose();
        if !self.link.has_screen() && !self.link.is_for_one_command() {
            self.printer.verbatim(&self.client.services.face.load().greeting());
        }
        if let Err(failure) = login {
            self.link.note_refusal();
            self.tell(Message::Reply(Reply::Failed(failure), Viewer::default()));
            self.phase = Phase::Closing(None);
        } else if self.link.has_screen() {
            let start = Box::new(self.client.screen_start());
            self.tell(Message::Reply(Reply::Screen(start), Viewer::default()));
            self.phase = Phase::Talking;
        }
        self.flush().await.map(drop)
    }

    /// Gives the reply to `screen`.
    async fn open_screen(&mut self, start: Box<ScreenStart>) -> Result<Reply, Dropped> {
        self.flush().await?;
        if let Err(why) = self.link.open_screen().await? {
            return Ok(Reply::Failed(Failure::not_allowed(why)));
        }
        let mut session = self.client.session();
        self.printer.style = Style::Text;
        session.style = Style::Text;
        session.feed = None;
        session.has_screen = true;
        Ok(Reply::Screen(start))
    }

    fn close_with(&mut self, farewell: Notice) {
        self.client.session().stop_jobs(Unavailable::Closing.into());
        self.phase = Phase::Closing(Some(Box::new(farewell)));
    }

    fn wants_input(&self) -> bool {
        matches!(self.phase, Phase::Fresh { .. } | Phase::Talking) && self.pipeline.has_room()
    }

    /// Takes the lines that have arrived, while there is room. True if it ran out of lines.
    async fn take_input(&mut self) -> Result<bool, Dropped> {
        let mut arrival = None;
        while self.wants_input() {
            let mut line = match self.link.next_input() {
                None => return Ok(true),
                Some(Input::Line(line)) => line,
                Some(Input::Automatic(line)) => {
                    self.start(Ok(line), now());
                    continue;
                }
                Some(Input::End) => {
                    self.phase = Phase::Finishing { engine_until: Instant::now() + ENGINE_GRACE };
                    break;
                }
            };
            match (line.as_deref().map(str::trim), &mut self.phase) {
                (Ok(""), Phase::Fresh { blank_lines }) => {
                    *blank_lines += 1;
                    continue;
                }
                (Ok(""), _) => continue,
                // A web page can make a browser send this to a server that only it can reach.
                (Ok(text), _)
                    if !self.has_commanded && !self.link.has_screen() && is_http(text) =>
                {
                    return Err(Dropped::Because("it speaks HTTP".into()));
                }
                (Ok(text), &mut Phase::Fresh { blank_lines })
                    if uva::is_bare_number(text) && check_is_let_in(self.client).is_ok() =>
                {
                    let judged = piped::judge(self.link, self.client, text, blank_lines, self.stop);
                    let Some(next) = Box::pin(judged).await? else {
                        self.phase = Phase::Closing(None);
                        break;
                    };
                    // The judge has had the mailbox meanwhile.
                    self.client.mailbox.post(Mail::Alarm);
                    self.pipeline.push(Err(Failure::bare_number(text)), now());
                    line = next;
                }
                _ => {}
            }
            let arrived_at = *arrival.get_or_insert_with(|| {
                self.idle.last_active = Instant::now();
                self.lag.update(self.link, self.client, self.idle.last_active);
                now()
            });
            self.start(line, arrived_at);
            if !self.pipeline.has_room() {
                // A handler that is done at once lets the lines behind it join the same batch.
                let poll_once =
                    poll_fn(|context| Poll::Ready(self.pipeline.poll_handlers(context)));
                let _ = poll_once.await;
            }
        }
        Ok(false)
    }

    /// Queues exactly one reply for a line that is not blank.
    fn start(&mut self, line: TextLine, arrived_at: Millis) {
        let parsed = line.map_err(Failure::from).and_then(|line| parse(&line));
        self.has_commanded |= parsed.is_ok();
        self.phase = Phase::Talking;
        self.pipeline.push(handle(self.client, parsed), arrived_at);
    }

    async fn read_mail(&mut self) -> Result<(), Dropped> {
        let mut mail = std::mem::take(&mut self.mail);
        self.client.mailbox.collect(&mut mail);
        for item in mail.drain(..) {
            match item {
                Mail::Response(ticket, response) => self.pipeline.answer(ticket, response),
                Mail::Push(push) => {
                    if let Some(push) = self.pipeline.defer(push) {
                        self.show(push);
                    }
                }
                Mail::Alarm => self.check_alarm(),
                Mail::HangUp(why) => return Err(Dropped::Because(why.into())),
            }
            self.flush_if_full().await?;
        }
        if mail.capacity() <= KEPT_MAIL {
            self.mail = mail;
        }
        if self.pipeline.is_too_far_behind() {
            Err(Dropped::Because("it fell too far behind".into()))
        } else {
            Ok(())
        }
    }

    async fn print_output(&mut self) -> Result<(), Dropped> {
        while let Some(output) = self.pipeline.next_output() {
            match output {
                Output::Reply(Reply::Failed(failure), _) if failure.is_hang_up() => {
                    Box::pin(self.flush()).await?;
                    return Err(Dropped::Because(failure.to_string()));
                }
                Output::Reply(mut reply, viewer) => {
                    if let Reply::Screen(start) = reply {
                        reply = Box::pin(self.open_screen(start)).await?;
                    } else if let Reply::Bye(_) = reply {
                        self.phase = Phase::Closing(None);
                    }
                    if let Reply::Failed(failure) = &reply {
                        METRICS.note_refusal(failure.code);
                        self.link.note_refusal();
                    }
                    self.tell(Message::Reply(reply, viewer));
                }
                Output::Part(part) => self.tell(Message::Part(part)),
                Output::Push(push) => self.show(push),
            }
            self.flush_if_full().await?;
        }
        if let Some(ended) = self.logins_ended.take_if(|_| !self.pipeline.is_running_handler())
            && pushes::has_void_login(self.client, &ended.name, ended.epoch)
        {
            self.close_with(Notice::LoggedOut { is_banned: ended.is_banned });
        }
        Ok(())
    }

    fn show(&mut self, push: Push) {
        let message = match push {
            Push::Events(update) => pushes::events(self.client, update, self.printer.style),
            Push::Notice(notice) => match (&*notice, &self.phase) {
                (&Notice::Club(ClubNotice::Kicked { banned_until }), _) => {
                    self.client.note_visit();
                    return self.close_with(Notice::Club(ClubNotice::Kicked { banned_until }));
                }
                // What comes first may yet be a UVa file, or `style json`.
                (
                    Notice::Club(ClubNotice::Announcement { .. } | ClubNotice::WordsHidden),
                    Phase::Fresh { .. },
                ) => None,
                // Lines of text cannot be drawn again.
                (Notice::Club(ClubNotice::Revised), _)
                    if self.printer.style == Style::Text && !self.link.has_screen() =>
                {
                    None
                }
                (Notice::Left { .. }, Phase::Finishing { .. } | Phase::Closing(_)) => None,
                _ => pushes::notice(self.client, notice),
            },
            Push::AgendaChanged => agenda_notice(self.client)
                .map(|notice| Message::Notice(Arc::new(notice), Vec::new())),
            Push::LoginsEnded(ended) => {
                self.logins_ended = Some(Box::new(ended));
                None
            }
        };
        if let Some(message) = message {
            self.tell(message);
        }
    }

    /// The one way by which a message reaches the client.
    #[inline]
    fn tell(&mut self, mut message: Message) {
        filter_message(self.client, &mut message);
        if self.link.has_screen() { self.link.show(message) } else { self.printer.print(&message) }
    }

    fn play_on(&mut self) {
        if let Some(scene) = play_on(self.client) {
            self.tell(Message::Notice(Arc::new(Notice::Scene(scene)), Vec::new()));
            self.idle.last_active = Instant::now();
        }
    }

    fn check_alarm(&mut self) {
        if !matches!(self.phase, Phase::Closing(_))
            && let Some(farewell) = self.idle.check(!self.pipeline.is_empty())
        {
            self.close_with(farewell);
        }
    }

    /// Sends the output. Handlers go on while a slow reader keeps this waiting, since one may hold a turn
    /// that others want. True if one took a step.
    async fn flush(&mut self) -> Result<bool, Dropped> {
        self.lag.start_if_at_clock(self.link, self.client);
        let _held = if self.printer.out.len() > KEPT_BYTES {
            self.client.permit.hold(self.printer.out.capacity())
        } else {
            None
        };
        let mut has_stepped = false;
        {
            // News can wake all of an address's screens at once, and each draws before it writes.
            let budget = self.client.permit.budget().filter(|_| self.link.has_screen());
            let mut send = pin!(async {
                if let Some(budget) = budget {
                    budget.wait_for_turn().await;
                }
                self.link.send(&self.printer.out).await
            });
            let send_beside_handlers = poll_fn(|context| {
                let sent = send.as_mut().poll(context);
                while sent.is_pending() && self.pipeline.poll_handlers(context).is_ready() {
                    has_stepped = true;
                }
                self.pipeline.submit();
                sent
            });
            send_beside_handlers.await?;
        }
        self.printer.out.clear();
        if self.printer.out.capacity() > KEPT_BYTES {
            self.printer.out = Vec::new();
        }
        Ok(has_stepped)
    }

    async fn flush_if_full(&mut self) -> Result<(), Dropped> {
        if self.printer.out.len() >= FLUSH_BYTES {
            Box::pin(self.flush()).await?;
        }
        Ok(())
    }
}
