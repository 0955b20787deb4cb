//! Commands that await their replies. Games answer in any order, and this puts them back in line.

use std::collections::VecDeque;

use crate::game::{GameId, Key, Seq};
use crate::hall::{Answer, Tidings};
use crate::protocol::{Errand, Reply, Seek, Study, Style};

/// Past this, a client's further lines wait in its socket.
const MOST_IN_FLIGHT: usize = 128;

/// What to make of a game's answer.
pub enum Purpose {
    New {
        key: Key,
    },
    /// `is_guess` if the client gave the key.
    Join {
        key: Key,
        is_guess: bool,
        /// What to look for again, if `play` loses the race for this seat.
        seek: Option<Box<Seek>>,
    },
    Resume {
        key: Option<Key>,
        is_guess: bool,
        after: Option<Seq>,
    },
    Watch {
        after: Option<Seq>,
    },
    Choose,
    /// Takes the account's seat for the command behind it, and has no reply.
    Sit,
    ExportLog,
    Act {
        is_move: bool,
    },
    OffBoard,
    Legal,
    Board,
    Log,
    Leave,
}

impl Purpose {
    /// Whether some of the game's history goes before the reply, or is the reply.
    pub fn wants_history(&self) -> bool {
        matches!(
            self,
            Purpose::Log
                | Purpose::ExportLog
                | Purpose::Resume { after: Some(_), .. }
                | Purpose::Watch { after: Some(_) }
        )
    }

    /// Whether the current game depends on the answer, so that later lines must wait for it.
    pub fn holds_up_input(&self) -> bool {
        matches!(
            self,
            Purpose::Join { .. } | Purpose::Resume { .. } | Purpose::Watch { .. } | Purpose::Choose
        )
    }
}

/// A reply that needs no game, but must still wait its turn.
pub enum Local {
    Reply(Box<Reply>),
    Study(Option<GameId>, Box<Study>),
    Errand(Option<GameId>, Box<Errand>),
    Style(Style),
    Colour(bool),
    Quit,
}

pub struct Asked {
    pub game: GameId,
    pub purpose: Purpose,
    /// The current game before the command was sent.
    pub was_current: Option<GameId>,
}

pub enum Pending {
    Local(Local),
    Asked(Asked),
    /// With what happened in the same game afterwards, which must not overtake it.
    Answered(Asked, Answer, Vec<Tidings>),
}

#[derive(Default)]
pub struct Pipeline {
    queue: VecDeque<Pending>,
    /// The ticket of the first in the queue.
    first_ticket: u64,
    /// The commands in the queue that will add a game to the connection's.
    arrivals: usize,
}

impl Pipeline {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn has_room(&self) -> bool {
        let is_held_up = self.queue.back().is_some_and(|last| match last {
            Pending::Local(local) => matches!(local, Local::Study(..) | Local::Errand(..)),
            Pending::Asked(asked) | Pending::Answered(asked, ..) => asked.purpose.holds_up_input(),
        });
        self.queue.len() < MOST_IN_FLIGHT && !is_held_up
    }

    pub fn arrivals(&self) -> usize {
        self.arrivals
    }

    /// The games that a command in the queue leaves.
    pub fn departures(&self) -> impl Iterator<Item = GameId> {
        let asked = self.queue.iter().filter_map(Pending::asked);
        asked.filter(|asked| matches!(asked.purpose, Purpose::Leave)).map(|asked| asked.game)
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> {
        self.queue.iter().filter_map(Pending::asked).map(|asked| asked.game)
    }

    /// Gives its ticket.
    pub fn push(&mut self, pending: Pending) -> u64 {
        self.arrivals += usize::from(pending.is_new_game());
        // Most clients have one command in flight, so the queue starts with room for one.
        self.queue.reserve_exact(usize::from(self.queue.capacity() == 0));
        self.queue.push_back(pending);
        self.first_ticket + self.queue.len() as u64 - 1
    }

    pub fn answer(&mut self, ticket: u64, answer: Answer) {
        if let Some(slot) = self.queue.get_mut(ticket.wrapping_sub(self.first_ticket) as usize) {
            *slot = match std::mem::replace(slot, Pending::Local(Local::Quit)) {
                Pending::Asked(asked) => Pending::Answered(asked, answer, Vec::new()),
                other => other,
            };
        }
    }

    /// Gives the tidings back if no answer of the same game is still waiting to be told.
    pub fn defer(&mut self, tidings: Tidings) -> Option<Tidings> {
        for pending in self.queue.iter_mut().rev() {
            if let Pending::Answered(asked, _, later) = pending
                && Some(asked.game) == tidings.game()
            {
                later.push(tidings);
                return None;
            }
        }
        Some(tidings)
    }

    /// The first in the queue, unless it awaits its answer.
    pub fn pop_ready(&mut self) -> Option<Pending> {
        self.queue.front().filter(|first| !matches!(first, Pending::Asked(_)))?;
        self.first_ticket += 1;
        let first = self.queue.pop_front()?;
        self.arrivals -= usize::from(first.is_new_game());
        Some(first)
    }
}

impl Pending {
    fn asked(&self) -> Option<&Asked> {
        match self {
            Pending::Asked(asked) | Pending::Answered(asked, ..) => Some(asked),
            Pending::Local(_) => None,
        }
    }

    fn is_new_game(&self) -> bool {
        self.asked().is_some_and(|asked| matches!(asked.purpose, Purpose::New { .. }))
    }
}
