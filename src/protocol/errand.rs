//! What a client can ask of the club, and what it is told in return.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{FormerNames, Page};
use crate::bot::Advice;
use crate::club::{Plan, Rating, Remark, Standings, Tournament, TournamentCommand};
use crate::game::{Chat, GameId, Key, Millis, Name, TimeControl, Variant, View};
use crate::rules::{Kind, Seat};

/// A request about people rather than one game's moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Errand {
    Name(Name),
    Register(Name, Password),
    Login(Name, Credential),
    Token,
    Password(Password),
    Logout,
    Who {
        page: u64,
    },
    Play(Seek, Option<Key>),
    Rematch(Option<Key>),
    /// Refuses a challenge.
    TurnDown,
    /// Says yes or no to whatever waits for an answer: an offer, or else an invitation.
    Answer(bool),
    /// Joins that player's open game.
    JoinPlayer(Name),
    /// Watches that player's game.
    WatchPlayer(Name),
    /// A row and a column with no sign, which only one move can mean.
    MoveAt(u8, u8),
    Say(Chat),
    Tell(Name, Chat),
    Talk,
    /// With no name it only lists them.
    Mute(Option<Name>),
    Unmute(Name),
    Top {
        kind: Kind,
        page: u64,
    },
    Profile(Option<Name>),
    Organise(Plan),
    Tournament(u64, TournamentCommand),
    Tournaments {
        page: u64,
    },
    /// With no `round`, the latest.
    Standings {
        tournament: Option<u64>,
        round: Option<u64>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    Password(Password),
    Token(Key),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Password(pub String);

impl fmt::Debug for Password {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Password(hidden)")
    }
}

/// The kind of game that somebody is looking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seek {
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub is_rated: bool,
}

/// The reply to an errand.
#[derive(Debug)]
pub enum Report {
    /// With the account's unfinished games, and the challenges to it.
    LoggedIn {
        name: Name,
        is_new: bool,
        games: Vec<View>,
    },
    Token(Name, Key),
    PasswordSet,
    LoggedOut,
    Who {
        people: Page<Visitor>,
        connections: usize,
    },
    Told(Name),
    Talked(Box<View>),
    Talk(Box<View>, Vec<Remark>),
    Muted(Vec<String>),
    Top(Kind, Page<(Name, Rating)>),
    Profile(Profile),
    Tournaments(Page<Tournament>),
    /// With the reader's name, and the round that was asked for.
    Standings(Standings, Name, Option<u64>),
    /// With the seat that the advice is for.
    Hint(Box<View>, Seat, Advice),
}

/// Somebody with a name who is connected.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visitor {
    pub name: Name,
    /// The latest two-player game that they sit at, unless it has finished.
    pub game: Option<GameId>,
    /// In Othello.
    pub rating: Option<Rating>,
}

#[derive(Debug)]
pub struct Profile {
    pub name: Name,
    pub since: Millis,
    pub is_online: bool,
    pub is_banned: bool,
    pub ratings: [(Kind, Rating); 2],
    pub games: Page,
}

/// A message for one person, or for those at one game. It reaches them on any server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Word {
    Told {
        from: Name,
        #[serde(default)]
        formerly: FormerNames,
        text: Chat,
    },
    Talk {
        game: GameId,
        from: Name,
        #[serde(default)]
        formerly: FormerNames,
        text: Chat,
    },
    Challenge {
        game: GameId,
        from: Name,
        #[serde(default)]
        formerly: FormerNames,
        seek: Seek,
        rematch_of: Option<GameId>,
    },
    ChallengeEnded {
        game: GameId,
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
    /// With no game, it is a bye.
    Paired {
        tournament: u64,
        round: usize,
        game: Option<(GameId, Name)>,
    },
    TournamentOver {
        tournament: u64,
        is_cancelled: bool,
    },
    /// Somebody has registered the name that this guest was using.
    NameTaken(Name),
}

impl Word {
    /// Whoever it comes from, if that is somebody who can be muted.
    pub fn sender(&self) -> Option<(&Name, &FormerNames)> {
        match self {
            Word::Told { from, formerly, .. }
            | Word::Talk { from, formerly, .. }
            | Word::Challenge { from, formerly, .. } => Some((from, formerly)),
            _ => None,
        }
    }
}
