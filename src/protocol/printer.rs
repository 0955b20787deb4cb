//! Prints in the style that a connection has chosen.

use super::{
    HistoryForm, HistoryPart, Message, Notice, Reply, ResumableSeat, Style, Update, Viewer, json,
    text,
};
use crate::domain::game::{Event, Seq, View};

/// A connection's style, and the bytes that wait to be sent. Lines end in LF.
#[derive(Default)]
pub struct Printer {
    pub style: Style,
    pub colour: bool,
    pub out: Vec<u8>,
}

impl Printer {
    fn prose(&mut self, text: &str) {
        text::wrap(text, &mut self.out);
    }

    pub fn verbatim(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    pub fn print(&mut self, message: &Message) {
        match message {
            Message::Reply(reply, viewer) => self.reply(reply, *viewer),
            Message::Part(part) => self.part(part),
            Message::News(update, viewer) => self.news(update, *viewer),
            Message::Notice(notice, seats) => self.notice(notice, seats),
        }
    }

    fn news(&mut self, update: &Update, viewer: Viewer) {
        match self.style {
            Style::Json => json::update(&mut self.out, update, viewer),
            Style::Text => self.prose(&text::news(update, viewer, self.colour)),
        }
    }

    /// A reply, after the events and notices of its own command.
    pub fn reply(&mut self, reply: &Reply, viewer: Viewer) {
        match *reply {
            Reply::Style(style) => self.style = style,
            Reply::Colour(is_on) => self.colour = is_on,
            _ => {}
        }
        match self.style {
            Style::Json => json::reply(&mut self.out, reply, viewer),
            Style::Text if let Reply::Export(_, text) | Reply::Document(text) = reply => {
                self.verbatim(text);
            }
            Style::Text if let Reply::ExportedPage(..) = reply => {
                self.verbatim(&text::reply(reply, viewer, false));
            }
            Style::Text => self.prose(&text::reply(reply, viewer, self.colour)),
        }
    }

    fn notice(&mut self, notice: &Notice, seats: &[ResumableSeat]) {
        match self.style {
            Style::Json => json::notice(&mut self.out, notice),
            Style::Text => self.prose(&text::notice(notice, seats, self.colour)),
        }
    }

    /// Events that the reader missed, which follow event `after` of the game in `view`.
    pub fn backlog(&mut self, view: &View, after: Seq, events: &[Event]) {
        match self.style {
            Style::Json => json::events(&mut self.out, view, after, events),
            Style::Text => self.prose(&text::history(view, after, events)),
        }
    }

    fn part(&mut self, HistoryPart { form, now, recalled, after }: &HistoryPart) {
        let (view, events) = (&now.view, &recalled.events);
        match (form, self.style) {
            (HistoryForm::Missed, _) | (HistoryForm::Log, Style::Text) => {
                self.backlog(view, *after, events);
            }
            (HistoryForm::Log, Style::Json) => json::log_part(&mut self.out, view, *after, events),
            (HistoryForm::Export, Style::Json) => {
                json::export_part(&mut self.out, view, *after, events);
            }
            (HistoryForm::Export, Style::Text) => json::events(&mut self.out, view, *after, events),
        }
    }
}
