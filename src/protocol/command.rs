//! What a client can ask for.

use std::fmt;

use super::{Code, Failure, Filter, PuzzleChoice};
use crate::domain::account::SshKey;
use crate::domain::game::{
    Action, Chat, Conditions, Event, GameId, Key, Millis, Name, Person, Seek, Seq, Start, Tag,
};
use crate::domain::moderation::Measure;
use crate::domain::tournament::{Edit, Plan, TournamentCommand};
use crate::formats::records::Format;
use crate::rules::{Kind, Seat, othello};

/// A command, and the game that the line named for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addressed {
    /// None for the current game.
    pub game: Option<GameId>,
    pub command: Command,
}

/// What a line asks for. The variants are grouped as their handlers are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Act {
        action: Action,
        seen: Option<Seq>,
    },
    /// A row and a column with no sign, which only one move can mean.
    MoveAt(u8, u8),
    /// A move to a place that no board has.
    OffBoard,
    Legal,
    Board {
        moves: Option<u64>,
    },
    Log,

    New {
        start: Start,
        seating: Box<Seating>,
    },
    /// Joins or opens such a game. With no `seat`, either will do.
    Play {
        seek: Seek,
        seat: Option<Seat>,
        key: Option<Key>,
    },
    Rematch(Option<Key>),

    Join {
        key: Option<Key>,
        invitation: Option<Key>,
        seen: Option<Seq>,
    },
    /// Takes a seat back. An account needs no key.
    Resume {
        key: Option<Key>,
        after: Option<Seq>,
    },
    Watch {
        after: Option<Seq>,
    },
    Choose,
    Leave,
    Readmit,

    /// Answers an open offer, or else an invitation.
    Answer {
        is_yes: bool,
    },
    /// Refuses a challenge.
    TurnDown,
    JoinPlayer(Name),
    /// `n`, which is a step in a replay and "no" elsewhere.
    NextOrNo,

    /// Opens an analysis board on a pasted game, or else on the game in view after so many moves.
    Analyse {
        pasted: Option<Pasted>,
        moves: Option<u64>,
    },
    AnalyseOff,
    Replay {
        pasted: Option<Pasted>,
        shows_undone: bool,
    },
    Step(ReplayStep),
    /// Shows a range of the replay's steps.
    Steps {
        from: u64,
        to: Option<u64>,
    },
    Fork {
        moves: Option<u64>,
        seating: Box<Seating>,
    },
    Export(Format),
    ExportFound(Format, Box<Search>),
    /// Explores a position, or with none the one in view.
    Explore {
        position: Option<othello::Position>,
        among: Box<Search>,
    },
    Hint,
    /// With `is_later` the reply comes at once, and the review as a notice.
    Review {
        pasted: Option<Pasted>,
        is_later: bool,
    },
    /// A fork from just before a side's worst move. With no `side` it is the sender's.
    ForkAtMistake {
        side: Option<Seat>,
        names_opponent: bool,
        seating: Box<Seating>,
    },
    Follow {
        after: Option<String>,
    },

    /// With no kind, it means that of the game in view.
    Rules(Option<Kind>),
    /// Opens a lesson, or with no number the first that the sender has not finished.
    Learn {
        kind: Kind,
        number: Option<u8>,
    },
    Puzzle(PuzzleChoice),
    Progress,

    /// Shows the agenda. With `clears`, the results are removed from it first.
    Agenda {
        clears: bool,
    },
    /// Starts or stops the notices of the lobby's lists.
    Lobby {
        is_on: bool,
    },
    Games(Box<Search>),
    WatchPlayer(Name),
    Who {
        page: u64,
    },
    Top {
        kind: Kind,
        page: u64,
    },
    Profile(Option<Name>),

    Name(Name),
    Register(Name, Password),
    Login(Name, Credential),
    Token,
    Password(Password),
    Logout,
    Unregister {
        password: Password,
        erases: bool,
    },
    /// Changes the account's SSH keys, or with no change lists them.
    SshKeys(Option<SshKeyChange>),

    Say(Chat),
    Talk,
    /// Speaks in the lobby, or with no text shows its latest lines. Either way the sender hears the
    /// lobby from then on.
    Chat(Option<Chat>),
    ChatOff,
    /// Takes a moderator's measure, or with none lists the latest.
    Moderate(Option<Measure>, Option<Tag>),
    Tell(Handle, Chat),
    /// Mutes somebody, or with no name lists who is muted.
    Mute(Option<Handle>),
    Unmute(Handle),

    /// Opens a tournament, which may be set to start so many milliseconds from now.
    Organise(Box<Plan>, Option<Millis>),
    Tournament(u64, TournamentCommand),
    Invite(u64, Vec<Name>),
    /// The new start may be given as so many milliseconds from now.
    EditTournament(u64, Edit, Option<Millis>),
    Tournaments {
        page: u64,
    },
    Standings {
        tournament: Option<u64>,
        sheet: Sheet,
    },

    Style(Style),
    Colour(bool),
    Screen,
    Motd,
    Ping,
    /// Asks for help. The parser has looked up the text that answers it.
    Help(String),
    Quit,
}

impl Command {
    /// Whether it is a move, or several, that is not bound to an event of a game.
    pub fn is_move(&self) -> bool {
        match self {
            Command::Act { action: Action::Move(_) | Action::Run(_), seen } => seen.is_none(),
            Command::MoveAt(..) | Command::OffBoard => true,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Text,
    Json,
}

/// Where the creator of a game sits, and on what terms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seating {
    /// None for a solo game.
    pub seat: Option<Seat>,
    /// The kind of game whose name for the seat was used.
    pub(super) named_for: Option<Kind>,
    pub key: Option<Key>,
    pub conditions: Conditions,
    /// The tag that was typed after the opponent's name.
    pub opponent_tag: Option<Tag>,
    /// The game is to be private. Its invitation follows from the key, and so is not among the
    /// conditions yet.
    pub is_private: bool,
    pub opening: OpeningChoice,
}

/// Which opening a game begins with, if its conditions have one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OpeningChoice {
    #[default]
    Random,
    Number(u16),
}

impl Seating {
    /// Checks that the seat was named as that kind of game names it. This is not left to the
    /// parser, since a fork's kind is known only when its parent has been read.
    pub fn for_kind(self, kind: Kind) -> Result<Seating, Failure> {
        if self.named_for.is_none_or(|named| named == kind) {
            return Ok(self);
        }
        let [first, second] = Seat::BOTH.map(|seat| seat.name(kind));
        Err(Failure::new(
            Code::BadArgument,
            format!("The seats of that game are {first} and {second}. Type: as {second}"),
        ))
    }
}

/// The events of a game that a line holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pasted(pub Vec<Event>);

/// A way through a replay, or along an analysis board's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayStep {
    Forward(u64),
    Back(u64),
    To(u64),
    ToEnd,
    /// Leaves an analysis board's variation.
    ToMainLine,
    /// Plays on at this many times the original pace.
    Auto {
        speed: u32,
    },
    Pause,
}

/// The arguments that `games`, `explore` and `export` share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    pub filter: Filter,
    pub own: Option<Own>,
    pub wants_totals: bool,
    pub page: u64,
}

/// How a tournament is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// The standings with that round's games, or else with the latest round's.
    Standings(Option<u64>),
    Crosstable,
    Csv,
}

/// The games that concern the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Own {
    Mine,
    /// Open challenges and rematch offers.
    Invited,
    /// Two-player games in which the reader is to move.
    Turn,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    Password(Password),
    Token(Key),
    /// The fingerprint of a key that the transport has seen proved. No line gives it.
    SshKey(String),
    /// The guest whom a proved SSH key stands for. No line gives this either.
    GuestKey(Person),
}

/// Somebody as a line names them: `bob`, or `bob#3f2a9c` for one of several guests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handle {
    pub name: Name,
    pub tag: Option<Tag>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SshKeyChange {
    Add(Box<SshKey>),
    /// Removes a key by its fingerprint, or by its place in the list.
    Remove(String),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Password(pub String);

impl fmt::Debug for Password {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Password(hidden)")
    }
}
