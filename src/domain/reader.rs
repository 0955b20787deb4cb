//! What one reader may see of the words in the log. Every reply, event, export and feed passes
//! through here on its way out, whether to a connection or to a subcommand's output.

use std::collections::BTreeSet;

use crate::domain::game::{Chat, Event, EventKind, Game, GameId, Name, Remark, Seq, View};
use crate::domain::moderation::{Moderation, Room};
use crate::domain::revision::Revisions;
use crate::rules::Seat;

/// Somebody who reads the log. The default is a stranger.
#[derive(Default)]
pub struct Reader {
    pub name: Option<Name>,
    /// The games to whose seats it has shown a key.
    pub seats: BTreeSet<GameId>,
    /// True for a moderator, and for an operator who asks for it.
    pub reads_all_private_chat: bool,
    /// What moderators have done. This may know of lines that were hidden after the events were
    /// read.
    pub moderation: Moderation,
    /// Whose words are hidden or erased. Names are revised as they are read from the store.
    pub revisions: Revisions,
}

/// What decides who may read the chat of one game.
#[derive(Clone)]
pub struct GameChat {
    game: GameId,
    is_private: bool,
    /// By seat.
    players: [Option<Name>; 2],
    hidden: BTreeSet<Seq>,
    /// How many events `evolve` has seen.
    seq: Seq,
}

impl GameChat {
    /// The chat of a game in memory, whose own fold has taken out the hidden words.
    pub fn of(view: &View) -> GameChat {
        let players = Seat::BOTH.map(|seat| view.name(seat).cloned());
        let is_private = view.conditions().has_private_chat;
        GameChat { is_private, players, ..GameChat::unread(view.game) }
    }

    /// The chat of a game whose events come from the store. It counts as private until `evolve`
    /// knows better.
    pub fn unread(game: GameId) -> GameChat {
        GameChat { game, is_private: true, players: [None, None], hidden: BTreeSet::new(), seq: 0 }
    }

    pub fn seq(&self) -> Seq {
        self.seq
    }

    /// Whether some of what its players have said may be hidden or erased.
    pub fn is_revised(&self, revisions: &Revisions) -> bool {
        self.players.iter().flatten().any(|player| revisions.hides_words_of(player))
    }

    pub fn evolve(&mut self, event: &Event) {
        self.seq += 1;
        match &event.kind {
            EventKind::Created(setup) => {
                self.is_private = setup.conditions.has_private_chat;
                self.players = Seat::BOTH.map(|_| Some(setup.creator.name.clone()));
            }
            EventKind::Started { seat, joiner } => {
                self.players[seat.index()] = Some(joiner.name.clone());
            }
            EventKind::Hidden { said } => {
                self.hidden.insert(*said);
            }
            _ => {}
        }
    }
}

/// Whether two readers could see that event differently.
pub fn has_words(event: &Event) -> bool {
    matches!(event.kind, EventKind::Said { .. })
}

impl Reader {
    /// Leaves of event `seq` what this reader may see. The event itself stays, so that a game's
    /// events are numbered without gaps for everyone.
    pub fn filter_event(&self, chat: &GameChat, seq: Seq, event: &mut Event) {
        let EventKind::Said { seat, text } = &mut event.kind else { return };
        let speaker = chat.players[seat.index()].as_ref();
        if chat.is_private && !self.reads_all_private_chat && !self.plays_in(chat) {
            *text = Chat::private();
        } else if let Some(stand_in) = speaker.and_then(|it| self.revisions.stand_in(it, event.at))
        {
            *text = stand_in;
        } else if chat.hidden.contains(&seq) || self.moderation.hides(Room::Log(chat.game), seq) {
            *text = Chat::hidden();
        }
    }

    /// Leaves of a room's line what this reader may see.
    pub fn filter_remark(&self, room: Room, line: Seq, remark: &mut Remark) {
        if let Some(stand_in) = self.revisions.stand_in(&remark.name, remark.at) {
            remark.text = stand_in;
        } else if self.moderation.hides(room, line) {
            remark.text = Chat::hidden();
        }
    }

    /// Filters the events that follow event `after` of the game in `view`.
    pub fn filter_events(&self, view: &View, after: Seq, events: &mut [Event]) {
        let chat = GameChat::of(view);
        for (event, seq) in events.iter_mut().zip(after + 1..) {
            self.filter_event(&chat, seq, event);
        }
    }

    pub fn filter_game(&self, game: &mut Game) {
        let view = game.view();
        self.filter_events(&view, 0, game.log_to_filter());
    }

    fn plays_in(&self, chat: &GameChat) -> bool {
        let is_player = |name: &Name| chat.players.iter().flatten().any(|player| name.owns(player));
        self.seats.contains(&chat.game) || self.name.as_ref().is_some_and(is_player)
    }
}
