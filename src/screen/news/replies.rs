//! What a reply does, whether the user or the screen itself has asked.

use super::analysis::{close_analysis, show_analysis, show_exercise, take_stats};
use super::games::{ask_for_rest, leave, show_game, show_scene, tell_of_other_game};
use crate::domain::game::{Millis, Name};
use crate::protocol::text::review::{costly_moves, side};
use crate::protocol::text::sentences;
use crate::protocol::{
    Addressed, ClubReply, Code, Command, HistoryForm, HistoryPart, Message, Reply, Reviewed,
    ScreenStart, Viewer,
};
use crate::rules::Seat;
use crate::screen::model::{List, Messages, Model, Page, Pager, Purpose, ShownGame, Tone};

/// More of one reply is not kept.
const MOST_REPLY_BYTES: usize = 128 << 10;
/// A reply with more lines opens the pager.
const MOST_MESSAGE_LINES: usize = 2;
const SCREEN_HELP: &str = "Screen   lobby | messages | keys\n";

/// After a wrong password, people type the next as they would at any such prompt.
pub(super) fn ask_for_password_again(model: &mut Model, reply: &Reply) {
    let is_wrong =
        matches!(reply, Reply::Failed(it) if matches!(it.code, Code::BadLogin | Code::BadArgument));
    if model.editor.is_empty()
        && let Some(start) = model.password_prompt.take().filter(|_| is_wrong)
    {
        model.ask_for_password(start);
    }
}

/// A message as text style has it, but with lines that are not broken.
pub(super) fn wording(model: &mut Model, message: &Message) -> String {
    let earlier = std::mem::take(&mut model.printer.out);
    model.printer.print(message);
    let text = std::mem::replace(&mut model.printer.out, earlier);
    String::from_utf8_lossy(&text).replace("\n  ", " ").trim_matches('\n').to_owned()
}

pub(super) fn open(model: &mut Model, start: &ScreenStart) {
    model.rename(start.name.clone());
    model.title = start.face.title().to_owned();
    if start.current.is_none() && !start.face.notice.is_empty() {
        show_text(model, start.face.notice.join("\n"), Tone::News);
    }
    for (game, key) in &start.seats {
        if let Some(key) = key {
            model.keep_key(*game, key);
        }
    }
    model.wants_repaint = true;
    model.requests.ask(Purpose::Muted, "mute".to_owned());
    model.requests.ask(Purpose::Lists, "agenda".to_owned());
    if let (Some(game), None) = (start.current, &model.game) {
        model.requests.ask(Purpose::Board, format!("board {game}"));
    }
}

/// Shows what has been printed, under the page if it is short.
pub(super) fn print_reply(model: &mut Model, reply: &Reply) {
    let mut text = String::from_utf8_lossy(&std::mem::take(&mut model.printer.out)).into_owned();
    match reply {
        Reply::Help(help) if help.starts_with("Start") => text += SCREEN_HELP,
        Reply::Bye(_) => {
            model.farewell = text;
            return;
        }
        _ => {}
    }
    show_text(
        model,
        text,
        if matches!(reply, Reply::Failed(_)) { Tone::Error } else { Tone::News },
    );
}

fn show_text(model: &mut Model, text: String, tone: Tone) {
    let width = usize::from(model.size.width.max(1));
    match text.lines().map(|line| line.chars().count().div_ceil(width)).sum::<usize>() {
        ..=MOST_MESSAGE_LINES => model.messages.add(tone, &text),
        _ => model.pager = Some(Pager { text, top: 0 }),
    }
}

/// Shows a reply on the page. Gives false if it is to be shown in words as well.
pub(super) fn show_reply(
    model: &mut Model,
    reply: &Reply,
    viewer: Viewer,
    asked: Option<&Addressed>,
    now: Millis,
) -> bool {
    let named = asked.and_then(|asked| asked.game);
    let command = asked.map(|asked| &asked.command);
    match reply {
        Reply::Created(update, key) | Reply::Seated(update, Some(key)) => {
            model.keep_key(update.view.game, key);
            show_game(model, update, viewer, now);
            if let Some(invitation) = sentences::how_to_invite(&update.view, key) {
                model.messages.add(Tone::News, &invitation);
            }
        }
        Reply::Seated(update, None) => {
            if let Some(Command::Resume { key: Some(key), .. }) = command {
                model.keep_key(update.view.game, key);
            }
            show_game(model, update, viewer, now);
        }
        Reply::Board(_)
            if viewer.is_elsewhere
                || matches!(command, Some(Command::Board { moves: Some(_) })) =>
        {
            return false;
        }
        Reply::Board(update) => show_game(model, update, viewer, now),
        // A command with no prefix has gone to the current game, whichever that has become.
        Reply::Acted(update) if named.is_none() || model.current(update.view.game).is_some() => {
            show_game(model, update, viewer, now);
        }
        Reply::Acted(update) => tell_of_other_game(model, update, viewer),
        Reply::Left(update, key) => {
            let game = update.view.game;
            leave(model, game);
            let mut text = format!("You left game {game}.");
            if let Some(key) = key
                && update.view.outcome.is_none()
            {
                text += &format!(" To come back: resume {game} {}", key.reveal());
            }
            model.messages.add(Tone::News, &text);
        }
        Reply::Scene(scene) | Reply::Playing(scene) => {
            if matches!(command, Some(Command::Replay { .. })) {
                model.replay = None;
                model.analysis = None;
            }
            show_scene(model, scene, matches!(reply, Reply::Playing(_)), now);
            model.turn_to(Page::Replay);
        }
        Reply::Analysis(position) => show_analysis(model, position),
        Reply::Exercise(position) => show_exercise(model, position, now),
        Reply::AnalysisClosed => close_analysis(model),
        Reply::Reviewed(reviewed) => show_review(model, reviewed),
        &Reply::Colour(is_on) => model.theme.has_colour = is_on,
        Reply::Named(name) => {
            model.rename(name.clone());
            return false;
        }
        Reply::Club(reply) => return show_club_reply(model, reply, command),
        _ => return false,
    }
    true
}

/// Opens the replay at the worst move, which is the user's own if they played.
pub(super) fn show_review(model: &mut Model, reviewed: &Reviewed) {
    let Reviewed { view, review, .. } = reviewed;
    let step = reviewed.worst_move().unwrap_or(0);
    model.messages.drop_prompts();
    model.analysis = None;
    model.requests.ask(Purpose::Scene, format!("replay {}", view.game));
    model.requests.ask(Purpose::Scene, format!("goto {step}"));
    model.replay = Some(ShownGame::new(view.clone(), 0));
    model.turn_to(Page::Replay);
    model.messages.add(Tone::Listed, &costly_moves(review));
    for seat in Seat::BOTH {
        model.messages.add(Tone::News, &side(review, seat));
    }
}

fn show_club_reply(model: &mut Model, reply: &ClubReply, command: Option<&Command>) -> bool {
    match (reply, command) {
        (ClubReply::LoggedIn { name, .. }, _) => {
            model.rename(name.clone());
            model.requests.ask(Purpose::Muted, "mute".to_owned());
        }
        (ClubReply::LoggedOut | ClubReply::Unregistered { .. }, _) => {
            model.rename(Name::guest());
            // Somebody else may be the next at this terminal.
            model.game = None;
            model.muted = Vec::new();
            model.messages = Messages::default();
            model.editor.forget_history();
            model.turn_to(Page::Lobby);
        }
        (ClubReply::Muted(names), _) => {
            // What a player said while muted was never sent.
            let has_unmuted =
                std::mem::replace(&mut model.muted, names.clone()).len() > names.len();
            if has_unmuted {
                if let Some(game) = &mut model.game {
                    game.history.is_whole = false;
                }
                ask_for_rest(model, false);
            }
        }
        (ClubReply::Hint(view, _, advice), _) if model.page == Page::Game => {
            if let Some(game) = model.current(view.game) {
                game.point_at_move(advice.played);
            }
        }
        (ClubReply::Talked(view), Some(Command::Say(text))) => {
            let name = model.name();
            if let Some(game) = model.current(view.game) {
                game.history.hear(&name, text);
            }
        }
        (ClubReply::Told(name), Some(Command::Tell(_, text))) => {
            model.messages.add(Tone::News, &format!("You tell {}: {text}", name.marked()));
            return true;
        }
        (ClubReply::Chatted(_), Some(Command::Chat(Some(text)))) => {
            model.messages.add(Tone::News, &format!("You, in the lobby: {text}"));
            return true;
        }
        (ClubReply::Agenda(agenda), _) => model.lobby.set_agenda(agenda),
        _ => {}
    }
    false
}

/// The reply to something that the screen asked by itself. A refusal leaves things as they were.
pub(super) fn take_answer(
    model: &mut Model,
    purpose: Purpose,
    reply: &Reply,
    viewer: Viewer,
    now: Millis,
) {
    match (purpose, reply) {
        (Purpose::Board, Reply::Board(update)) if !viewer.is_elsewhere => {
            show_game(model, update, viewer, now);
        }
        (Purpose::Board, Reply::Seated(update, _)) => show_game(model, update, viewer, now),
        (Purpose::Scene, Reply::Scene(scene)) => show_scene(model, scene, false, now),
        (Purpose::BoardForMove(line), Reply::Analysis(position)) => {
            show_analysis(model, position);
            model.requests.ask_for_user(line);
        }
        (Purpose::BoardForMove(_), Reply::Failed(failure)) => {
            model.messages.add(Tone::Error, &failure.message);
        }
        (Purpose::Board, Reply::AnalysisClosed) => close_analysis(model),
        (Purpose::Explorer, Reply::Explored(found)) => take_stats(model, &found.stats),
        (Purpose::OwnGames, Reply::Games { page, own, .. }) if model.page == Page::Lobby => {
            model.lobby.set_games(List::Own, &page.entries, own);
        }
        (Purpose::Progress, Reply::Progress(progress)) => model.lobby.set_progress(progress),
        (Purpose::Lists, Reply::Club(reply)) => match &**reply {
            ClubReply::Agenda(agenda) => model.lobby.set_agenda(agenda),
            ClubReply::Lobby(Some(lists)) => model.lobby.set_lists(lists, &model.name()),
            _ => {}
        },
        (Purpose::Muted, Reply::Club(reply)) if let ClubReply::Muted(names) = &**reply => {
            model.muted = names.clone();
        }
        _ => {}
    }
}

pub(super) fn take_part(model: &mut Model, part: &HistoryPart, message: &Message) {
    let (view, events) = (&part.now.view, &part.recalled.events);
    let is_last = part.after + events.len() as u64 == view.seq;
    match (part.form, model.requests.next_purpose()) {
        // The screen reads the whole history for itself.
        (HistoryForm::Missed, _) => return,
        (_, Some(&Purpose::History { is_replay })) => {
            let shown = if is_replay { &mut model.replay } else { &mut model.game };
            if let Some(shown) = shown.as_mut().filter(|it| it.view.game == view.game) {
                shown.view.take_names_from(view);
                for event in events {
                    shown.history.evolve(event, view);
                }
            }
        }
        _ => {
            let is_cut = model.printer.out.len() > MOST_REPLY_BYTES;
            if !is_cut {
                model.printer.print(message);
            }
            if is_last {
                let text =
                    String::from_utf8_lossy(&std::mem::take(&mut model.printer.out)).into_owned();
                let note = if is_cut {
                    "\nThe rest is too long for the screen. Lines have it all."
                } else {
                    ""
                };
                show_text(model, text + note, Tone::News);
            }
        }
    }
    if is_last {
        model.requests.answered();
    }
}
