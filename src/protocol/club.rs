//! The club's replies and notices, as values.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::agenda::{Agenda, LobbyLists};
use super::face::Face;
use super::visitor::Visitor;
use super::{Career, Page};
use crate::domain::account::{Rating, SshKey};
use crate::domain::game::{Chat, GameId, Key, Millis, Name, Remark, Seek, Seq, Variant, View};
use crate::domain::moderation::ModerationEvent;
use crate::domain::tournament::{Standings, Tournament};
use crate::engine::Advice;
use crate::rules::{Kind, Seat};

#[derive(Debug)]
pub enum ClubReply {
    /// A login has succeeded. `games` are the person's unfinished games, and the challenges to
    /// them.
    LoggedIn {
        name: Name,
        is_new: bool,
        is_moderator: bool,
        games: Vec<View>,
        agenda: Agenda,
    },
    Agenda(Agenda),
    /// The lobby's lists, or None if the reader no longer follows them.
    Lobby(Option<LobbyLists>),
    Token(Name, Key),
    /// True if the account had SSH keys, which have gone with the old password.
    PasswordSet(bool),
    SshKeys(Name, Vec<SshKey>),
    LoggedOut,
    /// With the neutral name, if the account is erased too.
    Unregistered {
        erased_as: Option<Name>,
    },
    Face(Arc<Face>),
    Who {
        people: Page<Visitor>,
        connections: usize,
    },
    Told(Name),
    Talked(Box<View>),
    /// The watchers' talk at a game, each line with its number.
    Talk(Box<View>, Vec<(Seq, Remark)>),
    Chat(Vec<(Seq, Remark)>),
    Chatted(Seq),
    ChatOff,
    /// The measure just taken, or the latest.
    Measures(Vec<ModerationEvent>),
    Muted(Vec<String>),
    Top(Kind, Page<(Name, Rating)>),
    Profile(Box<Profile>),
    Tournaments(Page<Arc<Tournament>>),
    /// A tournament's standings, the reader's name, and the round that was asked for.
    Standings(Box<Standings>, Name, Option<u64>),
    /// The game, the seat that the advice is for, and the advice.
    Hint(Box<View>, Seat, Advice),
}

#[derive(Debug)]
pub struct Profile {
    pub name: Name,
    pub since: Millis,
    pub is_online: bool,
    pub is_banned: bool,
    pub is_closed: bool,
    pub is_moderator: bool,
    pub ratings: [(Kind, Rating); 2],
    /// By `Kind`.
    pub careers: [Career; 2],
    pub games: Page,
}

/// A message for one person, or for those at one game. It reaches them on any server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ClubNotice {
    Told {
        from: Name,
        text: Chat,
    },
    Talk {
        game: GameId,
        line: Seq,
        from: Name,
        text: Chat,
    },
    /// A line of the lobby's chat.
    Chat {
        line: Seq,
        from: Name,
        text: Chat,
    },
    /// A moderator has hidden a line of that game's talk, or with no game a line of the lobby's
    /// chat.
    Hidden {
        game: Option<GameId>,
        line: Seq,
    },
    Silenced {
        until: Millis,
    },
    /// A moderator is closing the connection. A guest's address may be banned too.
    Kicked {
        banned_until: Option<Millis>,
    },
    Announced {
        tournament: u64,
        from: Name,
        text: Chat,
    },
    Invited {
        tournament: u64,
        from: Name,
    },
    Challenge {
        game: GameId,
        from: Name,
        seek: Seek,
        rematch_of: Option<GameId>,
    },
    ChallengeEnded {
        game: GameId,
        /// Who had sent the challenge.
        from: Name,
    },
    /// A tournament has set what the game counts as.
    Ruled {
        tournament: u64,
        game: GameId,
        variant: Variant,
        halves: [u8; 2],
    },
    Removed {
        tournament: u64,
    },
    Rated {
        game: GameId,
        variant: Variant,
        before: i32,
        after: i32,
    },
    /// A round has been paired. With no game, the reader has a bye.
    Paired {
        tournament: u64,
        round: usize,
        game: Option<(GameId, Name)>,
    },
    TournamentOver {
        tournament: u64,
        is_cancelled: bool,
    },
    /// This account has been registered, with the guest's name or by the same person elsewhere.
    NameTaken(Name),
    /// The reader now goes by this name.
    Renamed(Name),
    /// For everybody, from the operator or a moderator. No mute keeps it out.
    Announcement {
        from: Name,
        text: Chat,
    },
    /// All that somebody has written is hidden, so any chat that a client keeps may be out of date.
    WordsHidden,
    /// The same after a renaming or an erasure. Any member can cause it, so no person is told of it.
    Revised,
}

impl ClubNotice {
    /// Whoever it comes from, if that is somebody who can be muted.
    pub fn sender(&self) -> Option<&Name> {
        match self {
            ClubNotice::Told { from, .. }
            | ClubNotice::Talk { from, .. }
            | ClubNotice::Chat { from, .. }
            | ClubNotice::Announced { from, .. }
            | ClubNotice::Invited { from, .. }
            | ClubNotice::Challenge { from, .. }
            | ClubNotice::ChallengeEnded { from, .. } => Some(from),
            _ => None,
        }
    }
}
