//! Events and states of a game in plain words.

use crate::domain::game::{
    EventKind, GameId, Key, Millis, Name, Offer, Outcome, Reason, Series, Sides, Status, Terms,
    TimeControl, Variant, View,
};
use crate::protocol::Viewer;
use crate::rules::{Kind, Position, Seat, Squares, othello};

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A time in UTC, to the second.
pub fn time(at: Millis) -> String {
    let time = i64::try_from(at).ok().and_then(|at| jiff::Timestamp::from_millisecond(at).ok());
    match time {
        Some(time) => time.strftime("%Y-%m-%d %H:%M:%S").to_string(),
        None => at.to_string(),
    }
}

pub fn title(variant: Variant) -> String {
    match variant {
        Variant::Othello => "Othello".to_owned(),
        Variant::Spot(size) => format!("Spot {size}x{size}"),
    }
}

/// A game's clock and whether it is rated, each with a comma in front.
pub fn stakes(clock: Option<TimeControl>, is_rated: bool) -> String {
    clock.map(|clock| format!(", {clock}")).unwrap_or_default()
        + if is_rated { ", rated" } else { "" }
}

/// What a clock shows. Tenths are shown when they begin to matter.
pub fn time_left(millis: u32) -> String {
    let (minutes, seconds) = (millis / 60_000, millis / 1_000 % 60);
    match millis {
        ..20_000 => format!("0:{seconds:02}.{}", millis / 100 % 10),
        86_400_000.. => format!("{}d {}h", minutes / 1_440, minutes / 60 % 24),
        3_600_000.. => format!("{}:{:02}:{seconds:02}", minutes / 60, minutes % 60),
        _ => format!("{minutes}:{seconds:02}"),
    }
}

/// A line with both clocks, if the game has them.
pub fn clocks(view: &View) -> Option<String> {
    let left = view.clocks?;
    let side =
        |seat: Seat| format!("{} {}", seat.title(view.kind()), time_left(left[seat.index()]));
    Some(format!("Clocks: {}", Seat::BOTH.map(side).join(", ")))
}

/// The squares that the next move may be on. If the side to move is blocked, they are the other's.
pub fn playable(view: &View) -> Squares {
    match view.position {
        Position::Othello(position) if view.turn.is_some() => position.unblocked().legal(),
        _ => Squares::default(),
    }
}

pub fn squares(view: &View) -> String {
    playable(view).map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
}

/// `White (bob)`, or `White` where names tell nothing.
fn player(view: &View, seat: Seat) -> String {
    match view.name(seat).filter(|_| !view.is_solo()) {
        Some(name) => format!("{} ({})", seat.title(view.kind()), name.marked()),
        None => seat.title(view.kind()).to_owned(),
    }
}

fn subject(view: &View, seat: Seat, viewer: Viewer) -> String {
    if viewer.sides == Some(Sides::One(seat)) { "You".to_owned() } else { player(view, seat) }
}

/// Says what the game is and who plays it.
pub fn heading(view: &View, viewer: Viewer) -> String {
    let conditions = view.conditions();
    let name = |seat| match (view.name(seat), conditions.bot_level()) {
        (Some(name), Some(level)) if *name == Name::bot() => format!("bot (level {})", level.get()),
        (name, _) => name.map_or("nobody yet".to_owned(), Name::marked),
    };
    let players = match viewer.sides {
        Some(Sides::Both) => "You play both sides".to_owned(),
        Some(Sides::One(seat)) if view.name(seat.other()).is_some() => {
            format!("You are {}, against {}", seat.title(view.kind()), name(seat.other()))
        }
        Some(Sides::One(seat)) => format!("You are {}", seat.title(view.kind())),
        None if view.is_solo() => format!("Both sides: {}", name(Seat::First)),
        None => {
            Seat::BOTH.map(|seat| format!("{}: {}", seat.title(view.kind()), name(seat))).join(". ")
        }
    };
    if view.game == GameId::UNLOGGED {
        let is_named = !view.is_solo() && Seat::BOTH.iter().any(|&seat| name(seat) != "?");
        let players = if is_named { format!(" {players}.") } else { String::new() };
        return format!("Game 0, {}, which is not logged.{players}", terms_of_play(view));
    }
    format!("Game {}, {}. {players}.", view.game, terms_of_play(view))
}

/// The game and its terms, such as `Othello, 5+3, rated`.
pub fn terms_of_play(view: &View) -> String {
    let conditions = view.conditions();
    let round = match conditions.series {
        Some(Series::Round { tournament, round }) => {
            format!(", round {round} of tournament {tournament}")
        }
        _ => String::new(),
    };
    title(view.variant()) + &stakes(conditions.clock, conditions.is_rated) + &round
}

fn going_back(to: u8) -> String {
    if to == 0 { "back to the start".to_owned() } else { format!("back to just after move {to}") }
}

fn terms(terms: Terms) -> String {
    match terms {
        Terms::Undo { to } => format!("an undo, {}", going_back(to)),
        Terms::Draw => "a draw".to_owned(),
    }
}

/// One event, in the past tense. `view` supplies the names.
pub fn event(kind: &EventKind, view: &View, viewer: Viewer) -> String {
    let who = |seat| subject(view, seat, viewer);
    let noun = |terms| if terms == Terms::Draw { "draw" } else { "undo" };
    match *kind {
        EventKind::Created(ref setup) => {
            let kind = title(view.variant());
            match setup.seat {
                Some(seat) => format!("{} opened a game of {kind}.", who(seat)),
                None => format!("A solo game of {kind} began ({}).", setup.creator.name),
            }
        }
        EventKind::Started { seat, .. } => format!("{} joined.", who(seat)),
        EventKind::Awaited { seat } => format!("{} was away, so no clock started.", who(seat)),
        EventKind::Arrived { seat } => format!("{} came back, and the clocks started.", who(seat)),
        EventKind::Said { seat, ref text } => format!("{} said: {text}", who(seat)),
        EventKind::Hidden { said } => format!("A moderator hid what event {said} said."),
        EventKind::Reclaimed { seat } => {
            let [own, other] = [seat, seat.other()].map(|seat| seat.title(view.kind()));
            format!("{own} is back, so the key that {other} made for that seat no longer works.")
        }
        EventKind::Readmitted { seat, .. } => {
            format!("{} made a new key for {}.", who(seat), seat.other().title(view.kind()))
        }
        EventKind::Outage { millis } => {
            format!(
                "The clocks stood for {} s, for an outage. Nobody is charged.",
                millis.div_ceil(1_000)
            )
        }
        EventKind::SetBack { millis } => {
            format!("The server's time was set back by {} s.", millis.div_ceil(1_000))
        }
        EventKind::Retracted { .. } => "The operator withdrew this import.".to_owned(),
        EventKind::Moved { seat, played, .. } => {
            format!("{} played {played}", who(seat))
                + if view.kind() == Kind::Othello { "." } else { "" }
        }
        EventKind::Passed { seat } => format!("{} had no move and passed.", who(seat)),
        EventKind::Offered(offer) => format!("{} offered {}.", who(offer.seat), terms(offer.terms)),
        EventKind::Declined { seat, terms } => {
            format!("{} declined the {}.", who(seat), noun(terms))
        }
        EventKind::Withdrawn { offer, lapsed: true } => {
            format!("The {} offer lapsed.", noun(offer.terms))
        }
        EventKind::Withdrawn { offer, .. } => {
            format!("{} withdrew the {} offer.", who(offer.seat), noun(offer.terms))
        }
        EventKind::Undone { to } if view.is_solo() => format!("The game went {}.", going_back(to)),
        EventKind::Undone { to } => {
            format!("The undo was accepted. The game went {}.", going_back(to))
        }
        EventKind::Finished(outcome, _) => result(&outcome, view, viewer),
        EventKind::Corrected { score } => correction(score, view, viewer),
    }
}

/// What a ruling or a correction gives. It has no full stop.
fn awarded(score: [u8; 2], view: &View, viewer: Viewer) -> String {
    let verdict = match othello::leader(score) {
        Some(winner) => format!("{} won", subject(view, winner, viewer)),
        None if score == [0, 0] => return "Both forfeited".to_owned(),
        None => "It is a draw".to_owned(),
    };
    let [black, white] = score;
    if view.kind() == Kind::Othello { format!("{verdict}, {black}-{white}") } else { verdict }
}

fn correction(score: [u8; 2], view: &View, viewer: Viewer) -> String {
    format!("The organiser corrected the result. {}.", awarded(score, view, viewer))
}

fn result(outcome: &Outcome, view: &View, viewer: Viewer) -> String {
    let who = |seat| subject(view, seat, viewer);
    let loser_did = |what: &str, winner: Seat| {
        format!("Game over. {} {what}. {} won.", who(winner.other()), who(winner))
    };
    let [black, white] = outcome.discs.unwrap_or_default();
    match (outcome.reason, outcome.winner) {
        (Reason::Cancelled, _) if view.conditions().tournament().is_some() => {
            "The tournament was cancelled, and this game with it.".to_owned()
        }
        (Reason::Cancelled, _) => "The game was cancelled.".to_owned(),
        (Reason::Expired, _) if Seat::BOTH.iter().all(|&seat| view.name(seat).is_some()) => {
            "The players did not meet in time, so the game was cancelled.".to_owned()
        }
        (Reason::Expired, _) => "Nobody joined in time, so the game was cancelled.".to_owned(),
        (Reason::Declined, _) => "The challenge was declined.".to_owned(),
        (Reason::Unfinished, _) => "The record stops here, with no result.".to_owned(),
        (Reason::Recorded { score }, winner) => {
            let verdict =
                winner.map_or("A draw".to_owned(), |winner| format!("{} won", who(winner)));
            let score =
                score.map(|[black, white]| format!(", {black}-{white}")).unwrap_or_default();
            format!("The record stops here. {verdict}{score}.")
        }
        (Reason::Ruled { score }, _) => {
            format!("Game over, by a ruling. {}. No rating changes.", awarded(score, view, viewer))
        }
        (Reason::Corrected { score }, _) => correction(score, view, viewer),
        (Reason::Agreed, _) => "Game over: a draw was agreed.".to_owned(),
        (Reason::MoveLimit, _) => "Game over: a draw, with no pattern repeated.".to_owned(),
        (_, None) => format!("Game over: a draw, with {black} discs each."),
        (Reason::NoMoves, Some(winner)) => {
            format!(
                "Game over. {} won by {} discs to {}.",
                who(winner),
                black.max(white),
                black.min(white)
            )
        }
        (Reason::Resigned, Some(winner)) => loser_did("resigned", winner),
        (Reason::Time, Some(winner)) => loser_did("ran out of time", winner),
        (Reason::Abandoned, Some(winner)) => loser_did("left the game", winner),
        (Reason::Repeat(repeat), Some(winner)) => {
            let turned = match repeat.rotation.degrees() {
                0 => "not turned".to_owned(),
                degrees => format!("turned {degrees} degrees clockwise"),
            };
            let (loser, earlier) = (who(winner.other()), repeat.earlier);
            format!(
                "Game over. {} won.\n{loser} repeated the pattern of move {earlier}, {turned}.",
                who(winner)
            )
        }
    }
}

/// The command that takes up a challenge.
pub fn how_to_accept(view: &View) -> String {
    match view.conditions().rematch_of() {
        Some(old) => format!("rematch {old}"),
        None if view.conditions().is_private() => format!("join {} invite INVITE", view.game),
        None => format!("join {}", view.game),
    }
}

/// Tells the host of a private game that waits what their friend must type.
pub fn how_to_invite(view: &View, key: &Key) -> Option<String> {
    Some(format!("Your friend types: join {} invite {}", view.game, view.invitation(key)?.reveal()))
}

/// Says whom the clocks wait for, if they do. One who is awaited and reads this has missed the
/// other.
pub fn wait_for_player(view: &View, viewer: Viewer) -> Option<String> {
    let awaited = view.awaited?;
    if viewer.sides == Some(Sides::One(awaited)) {
        return Some("The clocks start when both of you are here.".to_owned());
    }
    let way_out = if viewer.sides.is_some() { " Wait, or type \"cancel\"." } else { "" };
    Some(format!("The clocks wait for {} to come back.{way_out}", player(view, awaited)))
}

/// Says whose turn it is, or how the game ended, and what the reader can type.
pub fn standing(view: &View, viewer: Viewer) -> String {
    let game = view.game;
    let mut lines = Vec::new();
    if view.turn.is_some()
        && let Some(clocks) = clocks(view)
    {
        lines.push(clocks);
    }
    lines.push(match (view.turn, view.status, view.outcome) {
        (Some(turn), ..) => turn_to_move(view, turn, viewer),
        (None, _, Some(outcome)) => result(&outcome, view, viewer),
        _ if let Some(rival) = view.conditions().challenged() => {
            format!("Waiting for {} to type: {}", rival.marked(), how_to_accept(view))
        }
        _ if view.conditions().is_private() => {
            "Waiting for the friend who has the invitation.".to_owned()
        }
        _ if viewer.sides.is_some() => {
            format!("Waiting for an opponent. They connect to this server and type: join {game}")
        }
        _ => format!("Waiting for an opponent. To play, type: join {game}"),
    });
    if let Some(wait) = wait_for_player(view, viewer) {
        lines.push(wait);
    }
    if view.is_too_short_to_rate
        && view.outcome.is_some_and(|it| {
            matches!(
                it.reason,
                Reason::Resigned | Reason::Agreed | Reason::Time | Reason::Abandoned
            )
        })
    {
        lines.push("A game in which a side never moved is not rated.".to_owned());
    }
    let was_played = view.outcome.is_some_and(|outcome| !outcome.reason.is_aborted());
    let is_casual = !matches!(view.conditions().series, Some(Series::Round { .. }));
    if was_played && is_casual && viewer.sides.and_then(Sides::seat).is_some() {
        lines.push(format!(
            "Type \"rematch{}\" to play again, or \"replay {game}\" to look back.",
            if viewer.is_elsewhere { format!(" {game}") } else { String::new() }
        ));
    }
    if let Some(offer) = view.offer {
        lines.push(open_offer(view, offer, viewer));
    }
    if viewer.is_elsewhere && viewer.sides.is_some() && view.status == Status::Playing {
        lines.push(format!("To play in this game, first type: game {game}"));
    }
    lines.join("\n") + "\n"
}

/// Says who is to move, with no full stop.
pub fn whose_turn(view: &View, viewer: Viewer) -> String {
    let title = |seat: Seat| seat.title(view.kind());
    let (Some(turn), Some(mover)) = (view.turn, view.mover()) else { return String::new() };
    match viewer.sides {
        _ if mover != turn => {
            format!("{} has no move, so {} is to move", title(turn), title(mover))
        }
        Some(Sides::One(seat)) if seat == turn => format!("Your move, {}", title(turn)),
        Some(Sides::One(_)) => format!("Waiting for {} to move", player(view, turn)),
        _ => format!("{} to move", player(view, turn)),
    }
}

/// In the Spot Game, how near the draw is.
pub fn progress(view: &View) -> String {
    let Position::Spot(pattern) = &view.position else { return String::new() };
    format!(" (move {} of {})", view.moves + 1, pattern.size().move_limit())
}

fn turn_to_move(view: &View, turn: Seat, viewer: Viewer) -> String {
    let opening = whose_turn(view, viewer);
    let may_move = viewer.sides.is_some_and(|sides| sides.include(turn));
    match &view.position {
        Position::Spot(_) => {
            let how = if may_move {
                "\nType ROW COLUMN + to put a spot on, or - to take it off, as in: 1 2 +"
            } else {
                ""
            };
            format!("{opening}{}.{how}", progress(view))
        }
        Position::Othello(_) if may_move => format!("{opening}. Type one of: {}", squares(view)),
        Position::Othello(_) => format!("{opening}."),
    }
}

pub fn open_offer(view: &View, offer: Offer, viewer: Viewer) -> String {
    let (maker, terms) = (player(view, offer.seat), terms(offer.terms));
    match viewer.sides.and_then(Sides::seat) {
        Some(seat) if seat == offer.seat => {
            format!("You offer {terms}.\nWait for the answer, or type \"withdraw\".")
        }
        Some(_) => {
            let prefix =
                if viewer.is_elsewhere { format!("{}: ", view.game) } else { String::new() };
            format!("{maker} offers {terms}.\nType \"{prefix}accept\" or \"{prefix}decline\".")
        }
        None => format!("{maker} offers {terms}."),
    }
}
