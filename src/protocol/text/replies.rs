//! Replies, events and notices about games.

use super::{
    analysis, board, club, explorer, learning, listing, progress, replay, review, sentences,
};
use crate::domain::game::{Event, EventKind, GameId, Key, Seq, Sides, Status, View};
use crate::formats::uva::output as uva;
use crate::protocol::{Notice, Reply, ResumableSeat, Update, Viewer};
use crate::rules::Position;

/// The board, and whose turn it is.
pub fn position(view: &View, viewer: Viewer, colour: bool) -> String {
    format!("\n{}\n{}", board::draw(view, colour), sentences::standing(view, viewer))
}

/// One line for each of the events that follow event `after`.
pub fn history(view: &View, after: Seq, events: &[Event]) -> String {
    let line = |(event, seq): (&Event, Seq)| {
        let sentence = sentences::event(&event.kind, view, Viewer::default()).replace('\n', " ");
        format!("{seq:4}  {}  {sentence}\n", sentences::time(event.at))
    };
    events.iter().zip(after + 1..).map(line).collect()
}

/// What happened, and what comes next.
fn describe(update: &Update, label: &str, viewer: Viewer, colour: bool) -> String {
    let view = &update.view;
    // A result and an open offer are part of the standing.
    let told = update.events.iter().map(|event| &event.kind);
    let told = told.filter(|kind| {
        !matches!(
            kind,
            EventKind::Finished(..) | EventKind::Corrected { .. } | EventKind::Offered(_)
        )
    });
    let told: String = told.map(|kind| sentences::event(kind, view, viewer) + "\n").collect();
    let is_aside = |event: &Event| {
        matches!(
            event.kind,
            EventKind::Said { .. }
                | EventKind::Outage { .. }
                | EventKind::SetBack { .. }
                | EventKind::Hidden { .. }
                | EventKind::Readmitted { .. }
                | EventKind::Reclaimed { .. }
        )
    };
    let next = match (update.sets_position(), view.offer) {
        _ if update.events.iter().all(is_aside) => String::new(),
        (true, _) => position(view, viewer, colour),
        (false, Some(offer)) => sentences::open_offer(view, offer, viewer) + "\n",
        (false, None) => sentences::standing(view, viewer),
    };
    format!("{label}{told}{next}")
}

pub fn news(update: &Update, viewer: Viewer, colour: bool) -> String {
    describe(update, &format!("\nGame {}: ", update.view.game), viewer, colour)
}

pub fn reply(reply: &Reply, viewer: Viewer, colour: bool) -> String {
    let shown = |view: &View, key: Option<&Key>| {
        let how_to_resume = key.map(|key| how_to_resume(view.game, Some(key))).unwrap_or_default();
        let heading = sentences::heading(view, viewer);
        let how_to_invite =
            key.and_then(|key| sentences::how_to_invite(view, key)).map(|it| it + "\n");
        let privacy = if view.conditions().has_private_chat {
            "Only the players and moderators can read what the players say.\n"
        } else {
            ""
        };
        format!(
            "{heading}\n{}{privacy}{how_to_resume}{}{}",
            replay::origin(view),
            position(view, viewer, colour),
            how_to_invite.unwrap_or_default()
        )
    };
    match reply {
        Reply::Created(done, key) => shown(&done.view, Some(key)),
        Reply::Seated(done, key) => shown(&done.view, key.as_ref()),
        Reply::Board(now) => shown(&now.view, None),
        Reply::Acted(done) => {
            let is_move =
                done.events.iter().any(|event| matches!(event.kind, EventKind::Moved { .. }));
            let uva = if is_move { uva::after_move(&done.view) } else { String::new() };
            describe(done, &uva, viewer, colour)
        }
        Reply::Duplicate { now, original, is_move } => {
            let uva = if *is_move { uva::after_move(&now.view) } else { String::new() };
            let standing = sentences::standing(&now.view, viewer);
            format!("{uva}That was done already, as event {original}.\n{standing}")
        }
        Reply::Legal(now) => legal(&now.view) + &sentences::standing(&now.view, viewer),
        Reply::Left(now, key) => left(&now.view, key.as_ref(), viewer, colour),
        Reply::Readmitted(done, key) => {
            format!("Tell your opponent to type: resume {} {}\n", done.view.game, key.reveal())
        }
        Reply::Games { page, totals, .. } => {
            totals.as_deref().map(listing::totals).unwrap_or_default() + &listing::page(page)
        }
        Reply::ExportedPage(exported) => listing::exported(exported),
        Reply::Scene(scene) => replay::scene(scene, colour) + &replay::guide(scene, false),
        Reply::Playing(scene) => replay::scene(scene, colour) + &replay::guide(scene, true),
        Reply::Scenes { scenes, has_more } => replay::scenes(scenes, *has_more, colour),
        Reply::Export(_, text) | Reply::Document(text) => text.clone(),
        Reply::Explored(found) => explorer::exploration(found),
        Reply::Analysis(shown) => analysis::position(shown, colour),
        Reply::AnalysisClosed => "The board is closed.\n".to_owned(),
        Reply::Rules(rules) => learning::rules(rules),
        Reply::Exercise(shown) => learning::exercise(shown, colour),
        Reply::Progress(own) => progress::own(own),
        Reply::Reviewed(reviewed) => review::reply(reviewed),
        Reply::ReviewBegun(_) => "The review will be shown when it is done.\n".to_owned(),
        Reply::Following => "The events of all games follow, as JSON.\n".to_owned(),
        Reply::Named(name) => format!("You are {name} in the games that you start or join now.\n"),
        Reply::Club(reply) => club::reply(reply),
        Reply::Style(_) | Reply::Colour(_) | Reply::Screen(_) => "Done.\n".to_owned(),
        Reply::Pong => "pong\n".to_owned(),
        Reply::Help(text) => text.clone(),
        Reply::Bye(seats) => how_to_resume_all(seats) + "Goodbye.\n",
        Reply::Failed(failure) => format!("error: {}\n", failure.message),
    }
}

fn legal(view: &View) -> String {
    match &view.position {
        _ if view.status == Status::Finished => "No legal move.\n".to_owned(),
        Position::Othello(position) => uva::legal_moves(position),
        Position::Spot(pattern) if pattern.spots().is_empty() => {
            "Any cell can take a spot.\n".to_owned()
        }
        Position::Spot(pattern) => {
            let removals = pattern.legal().filter(|played| !played.put).map(|it| it.to_string());
            let removals = removals.collect::<Vec<_>>().join(", ");
            format!("Any empty cell can take a spot. Or take one off: {removals}\n")
        }
    }
}

fn left(view: &View, key: Option<&Key>, viewer: Viewer, colour: bool) -> String {
    let board = match view.position {
        Position::Othello(_) => uva::rows(&view.position),
        Position::Spot(_) => board::draw(view, colour),
    };
    let is_final = view.status == Status::Finished && viewer.sides != Some(Sides::Both);
    let mut out = format!("{board}You left game {}.\n", view.game);
    if viewer.sides.is_some() && !is_final {
        out += &how_to_resume(view.game, key);
    }
    out
}

fn how_to_resume(game: GameId, key: Option<&Key>) -> String {
    match key {
        Some(key) => format!("To come back later, type: resume {game} {}\n", key.reveal()),
        None => format!("To come back later, log in and type: resume {game}\n"),
    }
}

fn how_to_resume_all(seats: &[ResumableSeat]) -> String {
    seats.iter().map(|(game, key)| how_to_resume(*game, key.as_ref())).collect()
}

pub fn notice(notice: &Notice, seats: &[ResumableSeat], colour: bool) -> String {
    match notice {
        Notice::Replaced(game, _) => {
            format!(
                "\nGame {game}: Another connection took your seat.\n{}",
                how_to_resume_all(seats)
            )
        }
        Notice::Scene(scene) => {
            format!("\n{}{}", replay::scene(scene, colour), replay::guide(scene, true))
        }
        Notice::Reviewing { game, done, moves } => {
            let all = sentences::count(*moves, "move");
            format!("Reviewing game {game}: {done} of {all}.\n")
        }
        Notice::Reviewed(reviewed) => format!("\n{}", review::reply(reviewed)),
        Notice::Values(deeper) => analysis::deeper(deeper, colour),
        Notice::Stopped(why) => format!("\n{}\n", why.message),
        Notice::Agenda(items) => format!("\n{}", super::agenda::list(items)),
        // A person at a terminal asks again when they want to know.
        Notice::Lobby(_) => String::new(),
        Notice::Club(notice) => format!("\n{}\n", club::notice(notice)),
        Notice::Left { opponent, patience } => format!(
            "\nGame {}: Your opponent is not connected.\nIf that lasts {} s on their move, you can type \"claim\" to win.\n",
            opponent.game,
            patience / 1_000
        ),
        Notice::Returned(opponent) => format!("\nGame {}: Your opponent is back.\n", opponent.game),
        Notice::LoggedOut { is_banned: true } => "\nYour account has been banned.\n".to_owned(),
        Notice::LoggedOut { .. } => {
            "\nYour password has changed, or your account is closed. Connect again.\n".to_owned()
        }
        Notice::Shutdown => {
            format!("\nThe server is stopping. Every move is saved.\n{}", how_to_resume_all(seats))
        }
        Notice::Idle => {
            "\nYou have been idle with no game in play, so the server says goodbye.\n".to_owned()
        }
    }
}
