//! What the server's replies, events and notices do to a screen.

use super::model::{List, Model, Page, Pager, Purpose, ReplayPlace, ShownGame, Tone};
use crate::bot::Review;
use crate::game::{EventKind, GameId, Millis, Name, Scene, Sides, Status, View};
use crate::protocol::text::review::{costly_moves, side};
use crate::protocol::text::sentences;
use crate::protocol::{
    Addressed, ClubNotice, ClubReply, Code, Command, HistoryForm, HistoryPart, Message, Notice,
    Reply, ScreenStart, Update, Viewer,
};
use crate::rules::{Kind, Seat};

/// More of one reply is not kept.
const MOST_REPLY_BYTES: usize = 128 << 10;
/// A reply with more lines opens the pager.
const MOST_MESSAGE_LINES: usize = 2;
const SCREEN_HELP: &str = "Screen   lobby | messages | keys\n";

pub fn receive(model: &mut Model, message: Message, now: Millis) {
    match &message {
        // This first one answers no line of the screen's, though some may have been typed ahead.
        Message::Reply(Reply::Screen(start), _) if !std::mem::replace(&mut model.is_open, true) => {
            open(model, start)
        }
        Message::Reply(reply, viewer) => match (model.requests.answered(), reply) {
            (_, Reply::Screen(start)) => open(model, start),
            (Some(Purpose::User(asked)), _) => {
                if !show_reply(model, reply, *viewer, asked.as_deref(), now) {
                    model.printer.print(&message);
                    print_reply(model, reply);
                }
                ask_for_password_again(model, reply);
            }
            (Some(purpose), _) => take_answer(model, purpose, reply, *viewer, now),
            (None, _) => model.farewell = wording(model, &message),
        },
        Message::Part(part) => take_part(model, part, &message),
        Message::News(update, viewer) => {
            // Behind a slow reader, news can be old.
            let at = update.events.last().map_or(now, |event| event.at.min(now));
            take_events(model, update, *viewer, at)
        }
        Message::Notice(notice, _) => {
            let text = wording(model, &message);
            take_notice(model, notice, text, now)
        }
    }
}

/// After a wrong password, people type the next as they would at any such prompt.
fn ask_for_password_again(model: &mut Model, reply: &Reply) {
    let is_wrong =
        matches!(reply, Reply::Failed(it) if matches!(it.code, Code::BadLogin | Code::BadArgument));
    if model.editor.is_empty()
        && let Some(start) = model.password_prompt.take().filter(|_| is_wrong)
    {
        model.ask_for_password(start);
    }
}

/// As text style has it, but with lines that are not broken.
fn wording(model: &mut Model, message: &Message) -> String {
    let earlier = std::mem::take(&mut model.printer.out);
    model.printer.print(message);
    let text = std::mem::replace(&mut model.printer.out, earlier);
    String::from_utf8_lossy(&text).replace("\n  ", " ").trim_matches('\n').to_owned()
}

fn open(model: &mut Model, start: &ScreenStart) {
    model.rename(start.name.clone());
    for (game, key) in &start.seats {
        key.iter().for_each(|key| model.keep_key(*game, key));
    }
    model.wants_repaint = true;
    model.requests.ask(Purpose::Muted, "mute".to_owned());
    if let (Some(game), None) = (start.current, &model.game) {
        model.requests.ask(Purpose::Board, format!("board {game}"));
    }
}

/// Shows what has been printed, under the page if it is short.
fn print_reply(model: &mut Model, reply: &Reply) {
    let mut text = String::from_utf8_lossy(&std::mem::take(&mut model.printer.out)).into_owned();
    match reply {
        Reply::Help(help) if help.starts_with("Start") => text += SCREEN_HELP,
        Reply::Bye(_) => return model.farewell = text,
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

/// False if the reply is to be shown in words as well.
fn show_reply(
    model: &mut Model,
    reply: &Reply,
    viewer: Viewer,
    asked: Option<&Addressed>,
    now: Millis,
) -> bool {
    let (named, command) = asked.map_or((None, None), |it| (it.game, Some(&it.command)));
    match reply {
        Reply::Created(update, key) | Reply::Seated(update, Some(key)) => {
            model.keep_key(update.view.game, key);
            show_game(model, update, viewer, now);
            let invitation = sentences::how_to_invite(&update.view, key);
            invitation.iter().for_each(|it| model.messages.add(Tone::News, it));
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
            show_game(model, update, viewer, now)
        }
        Reply::Acted(update) => tell_of_other_game(model, update, viewer),
        Reply::Left(update, key) => {
            let game = update.view.game;
            leave(model, game);
            let way_back = key.as_ref().filter(|_| update.view.outcome.is_none());
            let way_back =
                way_back.map(|key| format!(" To come back: resume {game} {}", key.reveal()));
            model
                .messages
                .add(Tone::News, &format!("You left game {game}.{}", way_back.unwrap_or_default()));
        }
        Reply::Scene(scene) | Reply::Playing(scene) => {
            model.replay.take_if(|_| matches!(command, Some(Command::Replay { .. })));
            show_scene(model, scene, matches!(reply, Reply::Playing(_)), now);
            model.turn_to(Page::Replay);
        }
        Reply::Reviewed(view, review) => {
            model.messages.drop_prompts();
            show_review(model, view, review)
        }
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

/// The replay goes on where it was, or else opens at the later of the two sides' worst moves.
fn show_review(model: &mut Model, view: &View, review: &Review) {
    let shown =
        model.replay.take().filter(|it| it.view.game == view.game && model.page == Page::Replay);
    let mistakes = Seat::BOTH.into_iter().filter_map(|seat| review.mistake(seat));
    let step = shown.map_or(mistakes.max().unwrap_or(0), |it| it.view.moves.min(view.moves));
    model.requests.ask(Purpose::Scene, format!("replay {}", view.game));
    model.requests.ask(Purpose::Scene, format!("goto {step}"));
    model.replay = Some(ShownGame::new(view.clone(), 0));
    model.turn_to(Page::Replay);
    model.messages.add(Tone::Listed, &costly_moves(review));
    Seat::BOTH.iter().for_each(|&seat| model.messages.add(Tone::News, &side(review, seat)));
}

fn show_club_reply(model: &mut Model, reply: &ClubReply, command: Option<&Command>) -> bool {
    match (reply, command) {
        (ClubReply::LoggedIn { name, .. }, _) => {
            model.rename(name.clone());
            model.requests.ask(Purpose::Muted, "mute".to_owned());
        }
        (ClubReply::LoggedOut | ClubReply::Unregistered, _) => {
            model.rename(Name::guest());
            // Somebody else may be the next at this terminal.
            (model.game, model.muted, model.messages) = Default::default();
            model.editor.forget_history();
            model.turn_to(Page::Lobby);
        }
        (ClubReply::Muted(names), _) => {
            // What a player said while muted was never sent.
            let has_unmuted =
                std::mem::replace(&mut model.muted, names.clone()).len() > names.len();
            if has_unmuted {
                model.game.iter_mut().for_each(|game| game.history.is_whole = false);
                ask_for_rest(model, false);
            }
        }
        (ClubReply::Hint(view, _, advice), _) if model.page == Page::Game => {
            model.current(view.game).into_iter().for_each(|game| game.point_at_move(advice.played))
        }
        (ClubReply::Talked(view), Some(Command::Say(text))) => {
            let name = model.name();
            model.current(view.game).into_iter().for_each(|game| game.history.hear(&name, text));
        }
        (ClubReply::Told(name), Some(Command::Tell(_, text))) => {
            model.messages.add(Tone::News, &format!("You tell {}: {text}", name.marked()));
            return true;
        }
        (ClubReply::Chatted(_), Some(Command::Chat(Some(text)))) => {
            model.messages.add(Tone::News, &format!("You, in the lobby: {text}"));
            return true;
        }
        (ClubReply::Standings(..), _) => model.lobby.refresh_at = 0,
        _ => {}
    }
    false
}

/// The reply to something that the screen asked by itself. A refusal leaves things as they were.
fn take_answer(model: &mut Model, purpose: Purpose, reply: &Reply, viewer: Viewer, now: Millis) {
    match (purpose, reply) {
        (Purpose::Board, Reply::Board(update)) if !viewer.is_elsewhere => {
            show_game(model, update, viewer, now)
        }
        (Purpose::Board, Reply::Seated(update, _)) => show_game(model, update, viewer, now),
        (Purpose::Scene, Reply::Scene(scene)) => show_scene(model, scene, false, now),
        (Purpose::Before { is_replay }, Reply::Board(before)) => {
            let shown = if is_replay { &mut model.replay } else { &mut model.game };
            if let Some(shown) = shown.as_mut().filter(|it| it.view.game == before.view.game) {
                shown.find_flips(&before.view);
            }
        }
        (Purpose::List(_), _) if model.page != Page::Lobby => {}
        (Purpose::List(list), Reply::Games(page, _)) => model.lobby.set_games(list, &page.entries),
        (Purpose::List(List::Tournaments), Reply::Club(reply))
            if let ClubReply::Tournaments(page) = &**reply =>
        {
            model.lobby.set_tournaments(&page.entries, &model.name())
        }
        (Purpose::Muted, Reply::Club(reply)) if let ClubReply::Muted(names) = &**reply => {
            model.muted = names.clone()
        }
        _ => {}
    }
}

fn take_part(model: &mut Model, part: &HistoryPart, message: &Message) {
    let (view, events) = (&part.now.view, &part.recalled.events);
    let is_last = part.after + events.len() as u64 == view.seq;
    match (part.form, model.requests.next_purpose()) {
        // The screen reads the whole history for itself.
        (HistoryForm::Missed, _) => return,
        (_, Some(&Purpose::History { is_replay })) => {
            let shown = if is_replay { &mut model.replay } else { &mut model.game };
            if let Some(shown) = shown.as_mut().filter(|it| it.view.game == view.game) {
                events.iter().for_each(|event| shown.history.evolve(event, view));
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

fn show_game(model: &mut Model, update: &Update, viewer: Viewer, now: Millis) {
    if model.current(update.view.game).is_none() {
        (model.game, model.pager) = (Some(ShownGame::new(update.view.clone(), now)), None);
        model.messages.put_away_old();
    }
    model.turn_to(Page::Game);
    take_events(model, update, viewer, now);
}

fn take_events(model: &mut Model, update: &Update, viewer: Viewer, at: Millis) {
    let view = &update.view;
    model.lobby.is_own_stale |= viewer.sides.is_some()
        && (view.outcome.is_some()
            || view.moves == 0
            || (!view.is_solo() && update.sets_position()));
    if update.events.iter().any(|event| matches!(event.kind, EventKind::Hidden { .. })) {
        forget_chat(model);
    }
    let Some(game) = model.current(view.game) else {
        return tell_of_other_game(model, update, viewer);
    };
    game.sides = viewer.sides;
    game.update(view.clone(), at);
    update.events.iter().for_each(|event| game.history.evolve(event, view));
    game.history.is_whole &= game.history.entries.len() == view.moves;
    ask_for_rest(model, false);

    let is_own = |seat| viewer.sides.is_some_and(|sides: Sides| sides.include(seat));
    for event in &update.events {
        let tone = match event.kind {
            EventKind::Started { seat, .. } if viewer.sides.is_some() => {
                // The clock runs from now on.
                model.turn_to(Page::Game);
                model.pager = None;
                model.wants_bell |= !is_own(seat) && view.conditions().bot_level().is_none();
                continue;
            }
            EventKind::Said { .. } if model.page == Page::Game && model.shows_chat => Tone::Listed,
            EventKind::Created(_) => continue,
            EventKind::Moved { .. } | EventKind::Offered(_) | EventKind::Finished(_)
                if model.page == Page::Game =>
            {
                continue;
            }
            EventKind::Moved { .. } if viewer.sides.is_none() => continue,
            _ => Tone::News,
        };
        let label =
            if model.page == Page::Game { String::new() } else { format!("Game {}: ", view.game) };
        model.messages.add(tone, &(label + &sentences::event(&event.kind, view, viewer)));
    }
}

/// A watcher hears only of the end.
fn tell_of_other_game(model: &mut Model, update: &Update, viewer: Viewer) {
    let (view, game) = (&update.view, update.view.game);
    let told = update.events.iter().map(|event| &event.kind);
    let told = told.filter(|kind| viewer.sides.is_some() || matches!(kind, EventKind::Finished(_)));
    let mut told: Vec<String> = told.map(|kind| sentences::event(kind, view, viewer)).collect();
    if update.sets_position()
        && view.turn.is_some_and(|turn| viewer.sides == Some(Sides::One(turn)))
    {
        told.push(format!("Your move. Type: game {game}"));
    }
    if !told.is_empty() {
        model.messages.add(Tone::News, &format!("Game {game}: {}", told.join(" ")));
    }
}

/// Asks for what a position does not tell: the moves that led to it, and what the last one flipped.
fn ask_for_rest(model: &mut Model, is_replay: bool) {
    let shown = if is_replay { &model.replay } else { &model.game };
    let Some(shown) = shown else { return };
    let View { game, moves, .. } = shown.view;
    if !shown.history.is_whole {
        model.requests.ask_once(Purpose::History { is_replay }, format!("log {game}"));
    }
    // A board from the moves that stand says nothing of one that was taken back.
    let may_be_undone =
        shown.replay.is_some_and(|at| shown.history.lists_undone && at.step != moves);
    if shown.flips.is_none() && moves > 0 && shown.view.kind() == Kind::Othello && !may_be_undone {
        model
            .requests
            .ask_once(Purpose::Before { is_replay }, format!("board {game} {}", moves - 1));
    }
}

fn show_scene(model: &mut Model, scene: &Scene, is_playing: bool, now: Millis) {
    let shown = model.replay.get_or_insert_with(|| ShownGame::new(scene.view.clone(), now));
    shown.history.lists_undone = !scene.hides_undone;
    shown.update(scene.view.clone(), now);
    shown.review = scene.review.clone();
    let (step, steps) = (scene.step, scene.steps);
    shown.replay = Some(ReplayPlace { step, steps, is_playing: is_playing && step < steps });
    ask_for_rest(model, true);
}

/// The screen does not know which of its lines a moderator has hidden.
fn forget_chat(model: &mut Model) {
    (model.messages, model.pager) = Default::default();
    model.game.iter_mut().chain(&mut model.replay).for_each(|game| game.history.is_whole = false);
    [false, true].into_iter().for_each(|is_replay| ask_for_rest(model, is_replay));
}

fn leave(model: &mut Model, game: GameId) {
    model.lobby.is_own_stale = true;
    if model.game.take_if(|shown| shown.view.game == game).is_some() && model.page == Page::Game {
        model.turn_to(Page::Lobby);
    }
}

fn take_notice(model: &mut Model, notice: &Notice, text: String, now: Millis) {
    let mut tone = Tone::News;
    match notice {
        Notice::Scene(scene) => return show_scene(model, scene, true, now),
        Notice::Reviewing { .. } => {
            model.messages.drop_prompts();
            tone = Tone::Prompt;
        }
        Notice::Shutdown
        | Notice::Idle
        | Notice::LoggedOut { .. }
        | Notice::Club(ClubNotice::Kicked { .. }) => return model.farewell = text,
        &Notice::Replaced(game, _) => leave(model, game),
        Notice::Left { opponent, .. } | Notice::Returned(opponent) => {
            let is_away = matches!(notice, Notice::Left { .. });
            model
                .current(opponent.game)
                .into_iter()
                .for_each(|game| game.is_opponent_away = is_away);
        }
        Notice::Club(ClubNotice::Talk { game, from, text, .. })
            if let Some(shown) = model.current(*game) =>
        {
            shown.history.hear(from, text);
            tone = if model.page == Page::Game && model.shows_chat { Tone::Listed } else { tone };
        }
        Notice::Club(ClubNotice::Hidden { .. }) => forget_chat(model),
        Notice::Club(ClubNotice::NameTaken(_)) => model.rename(Name::guest()),
        Notice::Club(ClubNotice::Challenge { .. }) => {
            (model.wants_bell, model.lobby.is_own_stale) = (true, true)
        }
        Notice::Club(ClubNotice::ChallengeEnded { .. }) => model.lobby.is_own_stale = true,
        &Notice::Club(ClubNotice::Paired { game: Some((game, _)), .. }) => {
            (model.wants_bell, model.lobby.is_own_stale) = (true, true);
            // Its clock runs already. But nobody is taken from a game in which they are waited for.
            let is_urgent = |it: &ShownGame| {
                let has_rival = !it.view.is_solo() && it.view.conditions().bot_level().is_none();
                let is_playing = it.sides.is_some() && it.view.status == Status::Playing;
                is_playing && (it.view.clocks.is_some() || (has_rival && model.page == Page::Game))
            };
            if !model.game.as_ref().is_some_and(is_urgent) {
                model.requests.ask(Purpose::Board, format!("resume {game}"));
            }
        }
        Notice::Club(_) => {}
    }
    model.messages.add(tone, &text);
}
