//! Refusals: a code for programs, and a sentence that tells a person what to type instead.

use std::time::Duration;

use super::text::sentences;
use crate::formats::lines::{BadLine, MAX_LINE_BYTES};
use crate::game::{GameId, Refusal, Seq, Status, Terms, View};
use crate::rules::{IllegalMove, Kind, Move};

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
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Failure {
        Failure { code, message: message.into(), about: None, retry: None }
    }

    pub fn no_game() -> Failure {
        Failure::new(Code::NoGame, "You are not at a game. Type \"new othello\" or \"games\".")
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
        let message = format!("Nothing was changed, because {why}. Try again later.");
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

fn refused(refusal: Refusal, view: &View) -> Failure {
    let game = view.game;
    let (code, message) = match refusal {
        Refusal::SeqBeyondLog => {
            (Code::BadArgument, format!("The last event of game {game} is number {}.", view.seq))
        }
        Refusal::MovesBeyondLine { moves } => (
            Code::BadArgument,
            format!("Game {game} has only {}.", sentences::count(moves, "move")),
        ),
        Refusal::Stale => {
            (Code::Stale, "The game has changed since that event. Type \"board\".".into())
        }
        Refusal::GameFull => (
            Code::GameFull,
            format!("Game {game} has no free seat. To look on, type: watch {game}"),
        ),
        Refusal::NotStarted => (
            Code::NotStarted,
            format!("Nobody has joined yet. Your opponent should type: join {game}"),
        ),
        Refusal::GameOver => (
            Code::GameOver,
            format!(
                "Game {game} is over. Type \"new {}\" for another.",
                sentences::kind_as_typed(view)
            ),
        ),
        Refusal::NotYourTurn => {
            (Code::NotYourTurn, "It is not your turn. Wait for your opponent's move.".into())
        }
        Refusal::Illegal(played, why) => (Code::IllegalMove, illegal(played, why, view)),
        Refusal::IllegalInRun(index, played, why) => (
            Code::IllegalMove,
            format!("None was played. Number {} of them, {played}, is illegal: {why}.", index + 1),
        ),
        Refusal::SoloOnly => {
            (Code::BadArgument, "Against an opponent, send one move at a time.".into())
        }
        Refusal::NothingToUndo => (Code::NothingToUndo, "You have no move to take back.".into()),
        Refusal::NoOffer => (Code::NoOffer, "No offer is open.".into()),
        Refusal::OwnOffer => {
            (Code::NoOffer, "The offer is yours. Wait for the answer, or type \"withdraw\".".into())
        }
        Refusal::OpponentsOffer => {
            (Code::NoOffer, "The offer is your opponent's. Type \"accept\" or \"decline\".".into())
        }
        Refusal::OfferOpen(offer) => {
            let (maker, other) =
                (offer.seat.title(view.kind()), offer.seat.other().title(view.kind()));
            let what = if offer.terms == Terms::Draw { "a draw" } else { "an undo" };
            let ways =
                format!("{other} can type \"accept\" or \"decline\", and {maker} \"withdraw\"");
            (Code::OfferOpen, format!("{maker} has offered {what}. {ways}."))
        }
        Refusal::TooManyEvents => (
            Code::TooManyEvents,
            "This game's log is too long for more undos and offers. You can still move or resign."
                .into(),
        ),
    };
    Failure::new(code, message)
}

fn illegal(played: Move, why: IllegalMove, view: &View) -> String {
    let instead = match (played, why) {
        (Move::Spot(mut opposite), IllegalMove::Occupied | IllegalMove::NoSpot) => {
            opposite.put = !opposite.put;
            format!("The move on that cell is: {opposite}")
        }
        _ => how_to_move(view),
    };
    format!("You cannot play {played}: {why}. {instead}")
}

fn how_to_move(view: &View) -> String {
    match view.kind() {
        Kind::Othello if view.turn.is_some() => {
            format!("Type one of: {}", sentences::squares(view))
        }
        Kind::Othello => "The squares are a1 to h8.".to_owned(),
        Kind::Spot => {
            format!("Type a row and a column from 1 to {}, then + or -.", view.position.size())
        }
    }
}
