//! From the hall's mail to output, with each reply in its turn.

use super::gate::Secret;
use super::pending::{Asked, Local, Pending, Purpose};
use super::{Dropped, Link, Phase, Session};
use crate::game::{Event, Name, Refusal, Seq, View};
use crate::hall::office::clerk::Setback;
use crate::hall::{Answer, Denied, Mail, Op, Served, Tidings};
use crate::metrics::METRICS;
use crate::protocol::{Denial, Errand, Failure, Notice, Printer, Reply, Viewer, Word};

/// A history is fetched this many events at a time, each part when the last has been sent.
const RECALL_EVENTS: Seq = 256;
/// An idle connection keeps no room for more mail than this.
const KEPT_MAIL: usize = 32;

impl<L: Link> Session<L> {
    pub(super) async fn read_mail(&mut self) -> Result<(), Dropped> {
        let mut mail = std::mem::take(&mut self.mail);
        self.client.collect(&mut mail);
        for letter in mail.drain(..) {
            match letter {
                Mail::Answer { ticket, answer } => self.pipeline.answer(ticket, answer),
                Mail::Tidings(tidings) => {
                    if let Some(tidings) = self.pipeline.defer(tidings) {
                        self.tell(tidings);
                    }
                }
                Mail::HangUp(why) => return Err(Dropped::Because(why)),
            }
            self.flush_if_full().await?;
        }
        if mail.capacity() <= KEPT_MAIL {
            self.mail = mail;
        }
        self.release().await
    }

    /// Prints every reply whose turn has come.
    pub(super) async fn release(&mut self) -> Result<(), Dropped> {
        while let Some(pending) = self.pipeline.pop_ready() {
            match pending {
                Pending::Local(Local::Study(game, study)) => {
                    self.arrived_at = crate::hall::now();
                    let was_current = self.visits.current;
                    let plan = Box::pin(self.study(game, *study)).await;
                    self.enqueue(plan, was_current);
                    self.submit();
                }
                Pending::Local(Local::Errand(game, errand)) => {
                    self.arrived_at = crate::hall::now();
                    let was_current = self.visits.current;
                    let plan = match Box::pin(self.run_errand(game, *errand)).await {
                        Ok(plan) => Ok(plan),
                        Err(Setback::Failed(failure)) => Err(failure),
                        Err(Setback::InDoubt) => {
                            self.flush().await?;
                            return Err(Dropped::Because("the outcome of its command is unknown"));
                        }
                    };
                    self.enqueue(plan, was_current);
                    self.submit();
                }
                Pending::Local(local) => self.reply_locally(local),
                Pending::Answered(asked, answer, later) => {
                    if let (true, Ok(served)) = (asked.purpose.wants_history(), &answer) {
                        Box::pin(self.print_history(&asked.purpose, &served.update.view)).await?;
                    }
                    self.reply(asked, answer);
                    later.into_iter().for_each(|tidings| self.tell(tidings));
                }
                Pending::Asked(_) => {}
            }
            self.flush_if_full().await?;
        }
        Ok(())
    }

    fn tell(&mut self, tidings: Tidings) {
        match tidings {
            Tidings::News(update) => {
                let viewer = self.visits.observe(&update.view);
                self.without_muted(update).inspect(|update| self.printer.news(update, viewer));
            }
            Tidings::Ruling { name, epoch, is_banned } => self.obey_ruling(&name, epoch, is_banned),
            Tidings::Notice(notice) => {
                match &*notice {
                    Notice::Word(word)
                        if word.sender().is_some_and(|(name, formerly)| {
                            self.has_muted(name) || formerly.include_one_of(&self.muted)
                        }) =>
                    {
                        return;
                    }
                    Notice::Word(Word::Paired { game: Some((game, _)), .. }) => {
                        self.visits.expected =
                            Some(*game).filter(|&it| self.visits.sides(it).is_none());
                    }
                    Notice::Word(Word::NameTaken(name)) if !name.is_same(&self.name) => return,
                    Notice::Word(Word::NameTaken(_)) => self.rename(Name::guest()),
                    Notice::Left { .. } if matches!(self.phase, Phase::Closing(_)) => return,
                    _ => {}
                }
                self.printer.notice(&notice, &[]);
            }
            Tidings::Replaced(game, seq) => {
                let way_back = self.visits.leave_for_now(game).map(|(_, key)| (game, key));
                self.printer.notice(&Notice::Replaced(game, seq), way_back.as_slice());
            }
        }
    }

    fn reply_locally(&mut self, local: Local) {
        let reply = match local {
            Local::Reply(reply) => *reply,
            Local::Quit => Reply::Bye(self.visits.ways_back()),
            Local::Style(style) => {
                self.printer.style = style;
                Reply::Styled
            }
            Local::Colour(colour) => {
                self.printer.colour = colour;
                Reply::Styled
            }
            Local::Study(..) | Local::Errand(..) => return,
        };
        self.print(&reply, Viewer::default());
    }

    async fn print_history(&mut self, purpose: &Purpose, view: &View) -> Result<(), Dropped> {
        type Print = fn(&mut Printer, &View, Seq, &[Event]);
        let (mut after, print): (Seq, Print) = match *purpose {
            Purpose::Resume { after, .. } | Purpose::Watch { after } => {
                (after.unwrap_or(view.seq), Printer::backlog)
            }
            Purpose::ExportLog => (0, Printer::export_part),
            _ => (0, Printer::log_part),
        };
        while after < view.seq {
            let last = view.seq.min(after + RECALL_EVENTS);
            let part = self.hall.ask(view.game, Op::Recall { after, last }).await;
            let part =
                part.map_err(|_| Dropped::Because("the history that it asked for cannot be read"))?;
            print(&mut self.printer, view, after, &part.update.events);
            self.flush_if_full().await?;
            after = last;
        }
        Ok(())
    }

    fn reply(&mut self, asked: Asked, answer: Answer) {
        let game = asked.game;
        if matches!(
            asked.purpose,
            Purpose::Resume { is_guess: true, .. } | Purpose::Join { is_guess: true, .. }
        ) {
            match answer.as_ref().map_err(|denied| denied.why) {
                Err(Denial::BadKey) if let Some(wait) = self.pass.guess_debt() => {
                    let failure = Failure::rate_limited("wrong keys", wait);
                    return self.print(&Reply::Failed(failure), Viewer::default());
                }
                Err(Denial::BadKey) => {}
                // This tests a key too, but is also how an honest bot loses the race for a seat.
                Err(Denial::Refused(Refusal::GameFull | Refusal::GameOver)) => {
                    self.pass.forgive_connection()
                }
                _ => self.pass.forgive_guess(Secret::Key(game)),
            }
        }
        if let Purpose::Join { key, is_guess, seek: Some(seek) } = &asked.purpose
            && let Err(Denied {
                why: Denial::Refused(Refusal::GameFull | Refusal::GameOver), ..
            }) = answer
        {
            let again = Errand::Play(**seek, is_guess.then(|| key.clone()));
            self.pipeline.push(Pending::Local(Local::Errand(None, Box::new(again))));
            return;
        }
        let answer = answer.and_then(|served| match asked.purpose {
            Purpose::Choose if !self.visits.includes(game) => Err(Denied {
                why: Denial::NotSeated,
                view: Some(Box::new(served.update.view.clone())),
            }),
            _ => Ok(served),
        });
        match answer {
            Ok(served) => self.reply_served(asked, served),
            Err(Denied { why, view }) => {
                // These two changed the current game before their answers came.
                match asked.purpose {
                    Purpose::New { .. } if self.visits.current == Some(game) => {
                        self.visits.current =
                            asked.was_current.filter(|&it| self.visits.includes(it));
                    }
                    Purpose::Sit => return,
                    Purpose::Leave if asked.was_current == Some(game) => {
                        self.visits.current.get_or_insert(game);
                    }
                    _ => {}
                }
                let failure = Failure::denied(game, why, view.as_deref());
                self.print(&Reply::Failed(failure), Viewer::default());
            }
        }
    }

    fn reply_served(&mut self, Asked { game, purpose, was_current }: Asked, served: Served) {
        let Served { update, seated, original, .. } = served;
        match &purpose {
            Purpose::New { key } | Purpose::Join { key, .. } => {
                self.visits.arrive(&update.view, seated.map(|sides| (sides, Some(key.clone()))));
            }
            Purpose::Resume { key, .. } => {
                self.visits.arrive(&update.view, seated.map(|sides| (sides, key.clone())));
            }
            Purpose::Sit => self.visits.arrive(&update.view, seated.map(|sides| (sides, None))),
            Purpose::Watch { .. } => self.visits.arrive(&update.view, None),
            _ => {}
        }
        if let Some(sides) = seated.filter(|_| update.events.is_empty()) {
            self.hall.displace(game, sides);
        }
        if purpose.holds_up_input() {
            self.visits.current = Some(game);
        }
        if self.visits.count() > self.pass.limits().games_per_connection {
            let is_wanted =
                |other| other == game || self.pipeline.games().any(|asked| asked == other);
            if let Some(left) = self.visits.leave_a_finished_game(is_wanted) {
                self.vanish_from(left);
            }
        }
        let mut viewer = self.visits.observe(&update.view);
        // Lines behind this one may have changed the current game already.
        viewer.is_elsewhere &=
            matches!(purpose, Purpose::Board | Purpose::Legal) && was_current != Some(game);
        let reply = match (purpose, original) {
            (Purpose::New { key }, _) => {
                self.invite(&update.view);
                Reply::Created(update, key)
            }
            (Purpose::Join { key, .. }, _) => Reply::Seated(update, Some(key)),
            (Purpose::Resume { .. }, _) => Reply::Seated(update, None),
            (Purpose::Watch { .. } | Purpose::Choose | Purpose::Board, _) => Reply::Board(update),
            (Purpose::Act { is_move }, Some(original)) => {
                Reply::Duplicate { now: update, original, is_move }
            }
            (Purpose::Act { .. }, None) => Reply::Acted(update),
            (Purpose::OffBoard, _) => Reply::Failed(Failure::off_board(&update.view)),
            (Purpose::Legal, _) => Reply::Legal(update),
            (Purpose::Leave, _) => {
                Reply::Left(update, self.visits.leave_for_now(game).and_then(|(_, key)| key))
            }
            (Purpose::Log | Purpose::ExportLog | Purpose::Sit, _) => return,
        };
        self.print(&reply, viewer);
    }

    fn print(&mut self, reply: &Reply, viewer: Viewer) {
        if let Reply::Failed(failure) = reply {
            METRICS.note_refusal(failure.code);
        }
        self.printer.reply(reply, viewer);
    }
}
