//! Refusals: a code for programs, and a sentence that tells a person what to type instead.

use std::ops::Deref;
use std::time::Duration;

use crate::domain::game::{GameId, Name, Seq, View};
use crate::formats::lines::{BadLine, MAX_LINE_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    /// The connection is closed with no reply, so this code is never sent.
    #[cfg_attr(test, ts(skip))]
    HangUp,
}

/// The reply to a command that changed nothing. It is boxed, since every move's results have room for one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Failure(Box<Details>);

impl Deref for Failure {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub code: Code,
    pub message: String,
    /// The game that it is about, and its last event.
    pub about: Option<(GameId, Seq)>,
    pub retry: Option<Duration>,
    pub cause: Option<Unavailable>,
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
    #[error("the game does not replay")]
    CannotReplay,
    #[error("the system gives no entropy")]
    NoEntropy,
    #[error("the password could not be hashed")]
    HashFailed,
    #[error("the work for it failed in the server")]
    JobFailed,
    #[error("the connection is closing")]
    Closing,
}

impl Failure {
    pub const IN_DOUBT: &str = "it is not known whether the change was stored. Try again";

    pub fn new(code: Code, message: impl Into<String>) -> Failure {
        Failure(Box::new(Details {
            code,
            message: message.into(),
            about: None,
            retry: None,
            cause: None,
        }))
    }

    pub fn no_game() -> Failure {
        Failure::new(Code::NoGame, "You are not at a game. Type \"new othello\" or \"games\".")
    }

    pub fn banned() -> Failure {
        Failure::new(Code::Banned, "That account is banned from this server.")
    }

    /// The refusal of something that needs an account. `what` is the subject of its sentence.
    pub fn not_logged_in(what: &str) -> Failure {
        let ways = "Type \"login NAME PASSWORD\", or the first time \"register NAME PASSWORD\".";
        Failure::new(Code::NotLoggedIn, format!("{what} needs an account. {ways}"))
    }

    pub fn name_taken(name: &Name) -> Failure {
        let ways = if name.is_anonymous() {
            "Choose another.".to_owned()
        } else {
            format!("If it is yours, type: login {name} PASSWORD")
        };
        Failure::new(Code::NameTaken, format!("The name {name} is taken. {ways}"))
    }

    pub fn not_allowed(why: impl std::fmt::Display) -> Failure {
        Failure::new(Code::NotAllowed, why.to_string())
    }

    /// The same failure, as one about that game.
    pub fn at(mut self, view: &View) -> Failure {
        self.0.about = Some((view.game, view.seq)).filter(|_| view.game != GameId::UNLOGGED);
        self
    }

    pub fn retry_after(mut self, wait: Duration) -> Failure {
        self.0.retry = Some(wait);
        self
    }

    pub fn bare_number(digits: &str) -> Failure {
        let message =
            format!("A number alone is no command. To play in that game, type: join {digits:.20}");
        Failure::new(Code::UnknownCommand, message)
    }

    pub fn rate_limited(what: &str, wait: Duration) -> Failure {
        let message = format!("Too many {what}. Try again in {} s.", wait.as_secs() + 1);
        Failure::new(Code::RateLimited, message).retry_after(wait)
    }

    pub fn cannot(view: &View, why: &str) -> Failure {
        Failure::new(Code::BadArgument, format!("That cannot be done: {why}.")).at(view)
    }

    pub fn too_many_games(most: usize) -> Failure {
        let message = format!("One connection can be at {most} games. Leave one with Q first.");
        Failure::new(Code::TooManyGames, message)
    }

    pub fn too_many_open_games(most: usize) -> Failure {
        let message = format!(
            "Your address has opened {most} games that have not ended. Finish or cancel one first."
        );
        Failure::new(Code::TooManyGames, message)
    }

    pub fn too_many_challenges(most: usize) -> Failure {
        let message = format!("{most} challenges from your address wait for that player already.");
        Failure::new(Code::TooManyGames, message)
    }

    pub fn unknown_game(game: GameId) -> Failure {
        Failure::new(
            Code::UnknownGame,
            format!("There is no game {game}. Type \"games\" for a list."),
        )
    }

    pub fn not_online(name: &Name) -> Failure {
        Failure::new(Code::NotOnline, format!("{name} is not here. Type \"who\" for a list."))
    }

    pub fn unknown_player(name: &Name) -> Failure {
        Failure::new(Code::UnknownPlayer, format!("There is no account named {name}."))
    }

    /// Whether a `join` came too late.
    pub fn is_seat_gone(&self) -> bool {
        matches!(self.code, Code::GameFull | Code::GameOver)
    }

    /// No reply would be honest, so the connection is closed without one.
    pub fn hang_up(why: &str) -> Failure {
        Failure::new(Code::HangUp, why)
    }

    pub fn in_doubt() -> Failure {
        Failure::hang_up(Failure::IN_DOUBT)
    }

    pub fn is_hang_up(&self) -> bool {
        self.code == Code::HangUp
    }
}

impl From<Unavailable> for Failure {
    fn from(why: Unavailable) -> Failure {
        let advice =
            if why == Unavailable::Damaged { "Tell the operator" } else { "Try again later" };
        let message = format!("Nothing was changed, because {why}. {advice}.");
        let mut failure = Failure::new(Code::Unavailable, message);
        failure.0.cause = Some(why);
        failure.retry_after(Duration::from_secs(1))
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
