//! All that a client can be told, as values, and the choice of how they are printed.

use std::sync::Arc;

use super::help::Topic;
use super::{Failure, Style, json, text};
use crate::game::{
    Event, Events, Fact, Findings, GameId, Key, Name, Scene, Seq, Sides, Summary, View,
};

/// What one command logged, which may be nothing, and the game after it.
#[derive(Debug)]
pub struct Update {
    pub events: Events,
    pub view: View,
}

impl Update {
    /// The last event before these.
    pub fn seq_before(&self) -> Seq {
        self.view.seq - self.events.len() as Seq
    }

    /// Whether somebody may now have a new position to move from.
    pub fn sets_position(&self) -> bool {
        let mut facts = self.events.iter().map(|event| &event.fact);
        facts.any(|fact| fact.changes_position() || matches!(fact, Fact::Started { .. }))
    }
}

/// One page of a list of games.
#[derive(Debug)]
pub struct Page {
    pub number: u64,
    pub games: Vec<Summary>,
    pub has_more: bool,
}

impl Page {
    const GAMES: usize = 20;

    /// Page `number` of a list, from 1, and whether more follow.
    pub fn cut<T>(list: impl Iterator<Item = T>, number: u64) -> (Vec<T>, bool) {
        let mut rest = list.skip((number.saturating_sub(1) as usize).saturating_mul(Page::GAMES));
        (rest.by_ref().take(Page::GAMES).collect(), rest.next().is_some())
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
    Styled,
    Pong,
    Help(Option<&'static Topic>),
    /// With the seats that are left in unfinished games.
    Bye(Vec<(GameId, Key)>),
    Failed(Failure),
}

/// News that is not logged.
#[derive(Debug)]
pub enum Notice {
    Replaced(GameId, Seq),
    /// The next step of a playback.
    Scene(Box<Scene>),
    Shutdown,
    Idle,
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
    pub fn verbatim(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// What somebody else's command did.
    pub fn news(&mut self, update: &Update, viewer: Viewer) {
        match self.style {
            Style::Json => json::update(&mut self.out, update, viewer),
            Style::Text => self.verbatim(&text::news(update, viewer, self.colour)),
        }
    }

    /// A reply, after the events and notices of its own command.
    pub fn reply(&mut self, reply: &Reply, viewer: Viewer) {
        match self.style {
            Style::Json => json::reply(&mut self.out, reply, viewer),
            Style::Text => self.verbatim(&text::reply(reply, viewer, self.colour)),
        }
    }

    pub fn notice(&mut self, notice: &Notice, seats: &[(GameId, Key)]) {
        match self.style {
            Style::Json => json::notice(&mut self.out, notice),
            Style::Text => self.verbatim(&text::notice(notice, seats, self.colour)),
        }
    }

    /// Events that the reader missed, which follow event `after` of the game in `view`.
    pub fn backlog(&mut self, view: &View, after: Seq, events: &[Event]) {
        match self.style {
            Style::Json => json::events(&mut self.out, view, after, events),
            Style::Text => self.verbatim(&text::history(view, after, events)),
        }
    }

    /// One part of the reply to `log`, which is too long to be held whole. The parts must cover
    /// the events up to `view` in order.
    pub fn log_part(&mut self, view: &View, after: Seq, events: &[Event]) {
        match self.style {
            Style::Json => json::log_part(&mut self.out, view, after, events),
            Style::Text => self.verbatim(&text::history(view, after, events)),
        }
    }
}
