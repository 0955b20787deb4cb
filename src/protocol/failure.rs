//! Refusals: a code for programs, and a sentence that tells a person what to type instead.

use std::time::Duration;

use super::refusals::{how_to_move, refused};
use crate::formats::lines::{BadLine, MAX_LINE_BYTES};
use crate::game::{GameId, Name, Refusal, Seq, Status, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    UnknownCommand,
    BadArgument,
    LineTooLong,
    NoGame,
    UnknownGame,
    BadKey,
    GameFull,
    NotSeated,
    NotStarted,
    NotYourTurn,
    IllegalMove,
    GameOver,
    Stale,
    NothingToUndo,
    NoOffer,
    OfferOpen,
    RateLimited,
    Unavailable,
    TooManyEvents,
    TooManyGames,
    NotInvited,
    NotAbandoned,
    NotLoggedIn,
    BadLogin,
    NameTaken,
    Banned,
    NotAllowed,
    NotOnline,
    UnknownPlayer,
    UnknownTournament,
}

/// The reply to a command that changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    /// The game that it is about, and its last event.
    pub about: Option<(GameId, Seq)>,
    pub retry: Option<Duration>,
}

/// Why a request for one game was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    Refused(Refusal),
    UnknownGame,
    BadKey,
    NotSeated,
    /// One connection cannot have both seats of a two-player game.
    AlreadySeated,
    /// The seat is a banned account's.
    Banned,
    Unavailable(Unavailable),
}

/// Why the server cannot do what it was asked. Nothing was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    #[error("the server's disk is full")]
    DiskFull,
    #[error("the server cannot write to its log")]
    CannotWrite,
    #[error("the server cannot read that part of its log")]
    CannotRead,
    #[error("that part of the server's log is damaged")]
    Damaged,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Failure {
        Failure { code, message: message.into(), about: None, retry: None }
    }

    pub fn no_game() -> Failure {
        Failure::new(Code::NoGame, "You are not at a game. Type \"new othello\" or \"games\".")
    }

    pub fn banned() -> Failure {
        Failure::new(Code::Banned, "That account is banned from this server.")
    }

    /// `what` needs an account.
    pub fn not_logged_in(what: &str) -> Failure {
        let ways = "Type \"login NAME PASSWORD\", or the first time \"register NAME PASSWORD\".";
        Failure::new(Code::NotLoggedIn, format!("{what} needs an account. {ways}"))
    }

    pub fn name_taken(name: &Name) -> Failure {
        let ways = match name.is_anonymous() {
            true => "Choose another.".to_owned(),
            false => format!("If it is yours, type: login {name} PASSWORD"),
        };
        Failure::new(Code::NameTaken, format!("The name {name} is taken. {ways}"))
    }

    pub fn not_allowed(why: impl std::fmt::Display) -> Failure {
        Failure::new(Code::NotAllowed, why.to_string())
    }

    /// The same failure, as one about that game.
    pub fn at(self, view: &View) -> Failure {
        Failure { about: Some((view.game, view.seq)), ..self }
    }

    pub fn bare_number(digits: &str) -> Failure {
        let message =
            format!("A number alone is no command. To play in that game, type: join {digits:.20}");
        Failure::new(Code::UnknownCommand, message)
    }

    pub fn rate_limited(what: &str, wait: Duration) -> Failure {
        let message = format!("Too many {what}. Try again in {} s.", wait.as_secs() + 1);
        Failure { retry: Some(wait), ..Failure::new(Code::RateLimited, message) }
    }

    pub fn cannot(view: &View, why: &str) -> Failure {
        Failure {
            about: Some((view.game, view.seq)),
            ..Failure::new(Code::BadArgument, format!("That cannot be done: {why}."))
        }
    }

    pub fn off_board(view: &View) -> Failure {
        let message = format!("That is off the board. {}", how_to_move(view));
        Failure { about: Some((view.game, view.seq)), ..Failure::new(Code::IllegalMove, message) }
    }

    pub fn too_many_games(most: usize) -> Failure {
        let message = format!("One connection can be at {most} games. Leave one with Q first.");
        Failure::new(Code::TooManyGames, message)
    }

    /// `view` is the game as it stood, if it exists and could be read.
    pub fn denied(game: GameId, denial: Denial, view: Option<&View>) -> Failure {
        let failure = match (denial, view) {
            (Denial::Unavailable(why), _) => why.into(),
            (Denial::UnknownGame, _) | (_, None) => Failure::new(
                Code::UnknownGame,
                format!("There is no game {game}. Type \"games\" for a list."),
            ),
            (Denial::Banned, _) => Failure::banned(),
            (Denial::BadKey, _) => {
                Failure::new(Code::BadKey, format!("That is not a key of game {game}."))
            }
            (Denial::NotSeated, Some(view)) => {
                let way_in = match view.status {
                    Status::Waiting => format!("To take the free one, type: join {game}"),
                    _ => format!("If one is yours, type: resume {game} KEY"),
                };
                Failure::new(Code::NotSeated, format!("You have no seat at game {game}. {way_in}"))
            }
            (Denial::AlreadySeated, _) => Failure::new(
                Code::BadArgument,
                format!(
                    "You have a seat at game {game} already. The other needs its own connection."
                ),
            ),
            (Denial::Refused(refusal), Some(view)) => refused(refusal, view),
        };
        Failure { about: view.map(|view| (view.game, view.seq)), ..failure }
    }
}

impl From<Unavailable> for Failure {
    fn from(why: Unavailable) -> Failure {
        let advice =
            if why == Unavailable::Damaged { "Tell the operator" } else { "Try again later" };
        let message = format!("Nothing was changed, because {why}. {advice}.");
        Failure { retry: Some(Duration::from_secs(1)), ..Failure::new(Code::Unavailable, message) }
    }
}

impl From<BadLine> for Failure {
    fn from(bad: BadLine) -> Failure {
        match bad {
            BadLine::TooLong => Failure::new(
                Code::LineTooLong,
                format!("A line may have {MAX_LINE_BYTES} bytes at most."),
            ),
            BadLine::NotUtf8 => Failure::new(Code::BadArgument, "That line is not UTF-8 text."),
        }
    }
}
