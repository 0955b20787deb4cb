//! All that a client can be told, as values, and the choice of how they are printed.

use std::sync::Arc;

use super::help::Topic;
use super::{Failure, FormerNames, Report, Style, Word, json, text};
use crate::game::{
    Event, Events, Findings, GameId, Key, Millis, Name, Scene, Seq, Sides, Summary, View,
};
use crate::rules::{Kind, Seat};

/// What one command logged, which may be nothing, and the game after it.
#[derive(Debug)]
pub struct Update {
    pub events: Events,
    pub view: View,
    /// Of whoever spoke, if the command was chat.
    pub former_names: FormerNames,
}

impl Update {
    /// The last event before these.
    pub fn seq_before(&self) -> Seq {
        self.view.seq - self.events.len() as Seq
    }

    /// Whether somebody may now have a new position to move from.
    pub fn sets_position(&self) -> bool {
        self.events.iter().any(|event| event.fact.sets_position())
    }
}

/// A seat in an unfinished game. An account's needs no key.
pub type WayBack = (GameId, Option<Key>);

/// One page of a list.
#[derive(Debug)]
pub struct Page<T = Summary> {
    pub number: u64,
    pub entries: Vec<T>,
    pub has_more: bool,
}

impl<T> Page<T> {
    const ENTRIES: usize = 20;

    /// Page `number` of a list, from 1.
    pub fn cut(list: impl Iterator<Item = T>, number: u64) -> Page<T> {
        let mut rest = list.skip((number.saturating_sub(1) as usize).saturating_mul(Self::ENTRIES));
        let entries = rest.by_ref().take(Self::ENTRIES).collect();
        Page { number, entries, has_more: rest.next().is_some() }
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Page<U> {
        let Page { number, entries, has_more } = self;
        Page { number, entries: entries.into_iter().map(change).collect(), has_more }
    }

    /// Where its first entry stands in the whole list, from 1.
    pub fn first_place(&self) -> u64 {
        (self.number - 1) * Self::ENTRIES as u64 + 1
    }
}

/// What the explorer found, with one page of the games.
#[derive(Debug)]
pub struct Exploration {
    pub findings: Findings,
    pub page: Page,
}

/// The answer to one line.
#[derive(Debug)]
pub enum Reply {
    Created(Arc<Update>, Key),
    /// `join` gives the key back, and `resume` does not.
    Seated(Arc<Update>, Option<Key>),
    /// To `board`, `watch` and `game`.
    Board(Arc<Update>),
    Acted(Arc<Update>),
    Duplicate {
        now: Arc<Update>,
        original: Seq,
        is_move: bool,
    },
    Legal(Arc<Update>),
    /// With the key that takes the seat back.
    Left(Arc<Update>, Option<Key>),
    Games(Page),
    Scene(Box<Scene>),
    /// A playback begins here.
    Playing(Box<Scene>),
    Export(Box<View>, String),
    Explored(Box<Exploration>),
    Named(Name),
    Club(Box<Report>),
    Styled,
    Pong,
    Help(Option<&'static Topic>),
    /// With the seats that are left in unfinished games.
    Bye(Vec<WayBack>),
    Failed(Failure),
}

/// News that is not logged.
#[derive(Debug)]
pub enum Notice {
    Replaced(GameId, Seq),
    /// The next step of a playback.
    Scene(Box<Scene>),
    Word(Word),
    /// The opponent has no connection to the game, which can be claimed after `patience`.
    Left {
        opponent: Opposite,
        patience: Millis,
    },
    Returned(Opposite),
    /// The account's password has changed, or it is banned.
    LoggedOut {
        is_banned: bool,
    },
    Shutdown,
    Idle,
}

impl Notice {
    /// The game whose earlier events must be told first.
    pub fn game(&self) -> Option<GameId> {
        match self {
            Notice::Left { opponent, .. } | Notice::Returned(opponent) => Some(opponent.game),
            Notice::Word(
                Word::Rated { game, .. } | Word::Talk { game, .. } | Word::Ruled { game, .. },
            ) => Some(*game),
            _ => None,
        }
    }
}

/// The other seat of a game, as of one event.
#[derive(Clone, Copy, Debug)]
pub struct Opposite {
    pub game: GameId,
    pub seq: Seq,
    pub kind: Kind,
    pub seat: Seat,
}

/// Where the reader stands to the game that is printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    /// None for someone with no seat.
    pub sides: Option<Sides>,
    /// The reader's commands go to another game.
    pub is_elsewhere: bool,
}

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

    /// What somebody else's command did.
    pub fn news(&mut self, update: &Update, viewer: Viewer) {
        match self.style {
            Style::Json => json::update(&mut self.out, update, viewer),
            Style::Text => self.prose(&text::news(update, viewer, self.colour)),
        }
    }

    /// A reply, after the events and notices of its own command.
    pub fn reply(&mut self, reply: &Reply, viewer: Viewer) {
        match self.style {
            Style::Json => json::reply(&mut self.out, reply, viewer),
            Style::Text if let Reply::Export(_, record) = reply => self.verbatim(record),
            Style::Text => self.prose(&text::reply(reply, viewer, self.colour)),
        }
    }

    pub fn notice(&mut self, notice: &Notice, seats: &[WayBack]) {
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

    /// One part of the reply to `export jsonl`, in the same way as `log_part`.
    pub fn export_part(&mut self, view: &View, after: Seq, events: &[Event]) {
        match self.style {
            Style::Json => json::export_part(&mut self.out, view, after, events),
            Style::Text => json::events(&mut self.out, view, after, events),
        }
    }

    /// One part of the reply to `log`, which is too long to be held whole. The parts must cover
    /// the events up to `view` in order.
    pub fn log_part(&mut self, view: &View, after: Seq, events: &[Event]) {
        match self.style {
            Style::Json => json::log_part(&mut self.out, view, after, events),
            Style::Text => self.prose(&text::history(view, after, events)),
        }
    }
}
