//! The moves and the chat of one game, folded from its events.

use std::collections::VecDeque;

use crate::domain::game::{Chat, Event, EventKind, Name, View};
use crate::rules::{Move, Seat};

const MOST_CHAT_LINES: usize = 40;

#[derive(Clone, Copy)]
pub enum HistoryEntry {
    Moved(Seat, Move),
    /// An undo, in a history that lists the moves that were taken back.
    Undone,
}

pub struct ChatLine {
    pub from: Name,
    pub text: Chat,
    /// How many entries there were when it was said.
    pub step: usize,
}

#[derive(Default)]
pub struct History {
    /// The history has every event from the first.
    pub is_whole: bool,
    pub lists_undone: bool,
    pub entries: Vec<HistoryEntry>,
    pub chat: VecDeque<ChatLine>,
}

impl History {
    /// `view` supplies the names.
    pub fn evolve(&mut self, event: &Event, view: &View) {
        match event.kind {
            EventKind::Created(_) => {
                *self = History {
                    is_whole: true,
                    lists_undone: self.lists_undone,
                    ..History::default()
                }
            }
            EventKind::Moved { seat, played, .. } if self.is_whole => {
                self.entries.push(HistoryEntry::Moved(seat, played));
            }
            EventKind::Undone { .. } if self.lists_undone => {
                self.entries.push(HistoryEntry::Undone);
            }
            EventKind::Undone { to } => self.entries.truncate(to.into()),
            EventKind::Said { seat, ref text } => {
                if let Some(from) = view.name(seat) {
                    self.hear(from, text);
                }
            }
            _ => {}
        }
    }

    pub fn hear(&mut self, from: &Name, text: &Chat) {
        self.chat.drain(..self.chat.len().saturating_sub(MOST_CHAT_LINES - 1));
        self.chat.push_back(ChatLine {
            from: from.clone(),
            text: text.clone(),
            step: self.entries.len(),
        });
    }
}
