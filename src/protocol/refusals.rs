//! A game's refusals in words.

use std::time::Duration;

use super::text::sentences;
use super::{Code, Failure};
use crate::domain::game::{GameId, MOST_OFFERS, Offer, Refusal, Status, Terms, View};
use crate::rules::{IllegalMove, Kind, Move};

impl Failure {
    pub fn refused(refusal: Refusal, view: &View) -> Failure {
        in_words(refusal, view).at(view)
    }

    pub fn off_board(view: &View) -> Failure {
        let message = format!("That is off the board. {}", how_to_move(view));
        Failure::new(Code::IllegalMove, message).at(view)
    }
}

fn in_words(refusal: Refusal, view: &View) -> Failure {
    let game = view.game;
    let (code, message) = match refusal {
        Refusal::Banned => return Failure::banned(),
        Refusal::BadKey => (Code::BadKey, format!("That is not a key of game {game}.")),
        Refusal::NotSeated => (Code::NotSeated, not_seated(view)),
        Refusal::AlreadySeated => (
            Code::BadArgument,
            format!("You have a seat at game {game} already. The other needs its own connection."),
        ),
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
            format!("Game {game} has no free seat. To look on, type \"watch {game}\". If a seat is yours, type: resume {game} KEY"),
        ),
        Refusal::Started => (Code::GameFull, format!("Game {game} has started. To give it up, type: {game}: resign")),
        Refusal::NotImported => (Code::BadArgument, format!("Game {game} was not imported.")),
        Refusal::NotStarted => (
            Code::NotStarted,
            format!("Nobody has joined yet. Your opponent should type: {}", sentences::how_to_accept(view)),
        ),
        Refusal::ClocksWait => (
            Code::NotStarted,
            "The game goes on when both players are here. Wait, or type \"cancel\".".to_owned(),
        ),
        Refusal::GameOver if game == GameId::UNLOGGED => (Code::GameOver, "The game ends here. Type \"back\".".to_owned()),
        Refusal::GameOver => (
            Code::GameOver,
            format!(
                "Game {game} is over. Type \"new {}\" for another.",
                view.variant()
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
        Refusal::OfferOpen(offer) => (Code::OfferOpen, offer_open(offer, view)),
        Refusal::Reserved => (Code::NotInvited, reserved(view)),
        Refusal::Private => (
            Code::NotInvited,
            format!("Game {game} is private. With its invitation, type: join {game} invite INVITE"),
        ),
        Refusal::NoGuestToReadmit => (Code::NotAllowed, "Only a guest needs a key. An account logs in.".into()),
        Refusal::ReadmitsStranger => (
            Code::NotAllowed,
            "Anyone could join this game, so you can do that only once you could claim it.".into(),
        ),
        Refusal::OwnFurtherKey => (Code::NotAllowed, "You made that key, so it is for your opponent alone.".into()),
        Refusal::NotChat => (Code::BadArgument, format!("That event of game {game} is no line of chat.")),
        Refusal::ClaimInSlowGame => (Code::NotAbandoned, "A slow game waits until the flag falls.".into()),
        Refusal::AccountsOnly => return Failure::not_logged_in("A rated game"),
        Refusal::OrganisersRatedGame => return Failure::not_allowed(
            "You cannot set the result of your own rated game once both players have moved.",
        ),
        Refusal::OwnGame => (Code::BadArgument, format!("That game is yours. Type: resume {game}")),
        Refusal::NotChallenged => (Code::NoOffer, format!("Game {game} is no open challenge to you.")),
        Refusal::ClaimOnOwnTurn => (Code::NotAbandoned, "It is your move. Play it first.".into()),
        Refusal::OpponentIsHere => (Code::NotAbandoned, "Your opponent is still here.".into()),
        Refusal::ClaimTooSoon { wait } => {
            let message = format!("Your opponent has {} s more to come back.", wait.div_ceil(1_000));
            return Failure::new(Code::NotAbandoned, message).retry_after(Duration::from_millis(wait));
        }
        Refusal::TooManyOffers => (
            Code::NotAllowed,
            format!("You have made {MOST_OFFERS} offers in this position. You can make another after the next move."),
        ),
        Refusal::TooManyEvents => (
            Code::TooManyEvents,
            "This game's log is too long for more undos, offers and chat. You can still move or resign."
                .into(),
        ),
    };
    Failure::new(code, message)
}

fn not_seated(view: &View) -> String {
    let game = view.game;
    let way_in = if view.status == Status::Waiting && !view.conditions().is_private() {
        format!("To take the free one, type: join {game}")
    } else {
        format!("If one is yours, type: resume {game} KEY")
    };
    format!("You have no seat at game {game}. {way_in}")
}

fn offer_open(offer: Offer, view: &View) -> String {
    let maker = offer.seat.title(view.kind());
    let other = offer.seat.other().title(view.kind());
    let what = if offer.terms == Terms::Draw { "a draw" } else { "an undo" };
    let ways = format!("{other} can type \"accept\" or \"decline\", and {maker} \"withdraw\"");
    format!("{maker} has offered {what}. {ways}.")
}

fn reserved(view: &View) -> String {
    let conditions = view.conditions();
    let rival = conditions.challenged().map(|name| name.marked()).unwrap_or_default();
    let way_in = match conditions.rematch_of() {
        Some(old) if conditions.rematch_by_seat().is_some() => {
            format!("type \"resume {old} KEY\", and then: rematch {old}")
        }
        Some(old) => format!("type: rematch {old}"),
        None if rival.ends_with('*') => "log in first.".to_owned(),
        None if conditions.challenged().is_some_and(|it| it.person().is_some()) => {
            "use the connection or the token that you had, or ask again.".to_owned()
        }
        None => format!("first type: name {rival}"),
    };
    format!("Game {} is for {rival}. If that is you, {way_in}", view.game)
}

fn illegal(played: Move, why: IllegalMove, view: &View) -> String {
    let instead = match (played, why) {
        (Move::Spot(mut opposite), IllegalMove::Occupied | IllegalMove::NoSpot) => {
            opposite.put = !opposite.put;
            format!("The move on that cell is: {opposite}")
        }
        (_, IllegalMove::FlipsNothing) => {
            let rule = "A disc must trap a line of the other colour against one of yours.";
            format!("{rule} {}", how_to_move(view))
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
