//! What keys and clicks do. While the command line is empty, the arrows and Enter are the page's.

use super::draw::Target;
use super::keys::{Direction, Key};
use super::model::{Action, Model, Page, Pager, Purpose, ShownGame, Tone, buttons};
use crate::domain::game;
use crate::protocol::{Addressed, Command, parse, secret_start};
use crate::rules::Move;

const WHEEL_LINES: usize = 3;
const PASTE_IS_CUT: &str = "The line is full, so the rest of the paste is left out.";
const KEYS: &str = "\
Anywhere  Type a command or a move, and Enter. Esc goes to the lobby, and back.
          PgUp shows earlier messages. Ctrl-L draws again, and Ctrl-D quits.
Lobby     Arrows and Tab choose, and Enter does it.
Board     Arrows choose a square, Tab jumps, and Enter plays. So does a click.
          On a large board: PgUp, PgDn, Home, End and the wheel.
          A move on the opponent's turn is played on yours. Esc takes it back.
Buttons   Space goes to them, or in a replay Tab. Left, Right and Enter choose.
Marks     > < is the chosen square, and x a spot that was just taken off.
          With no colour, * is legal, [ ] the last move, and ( ) its flips.
Replay    Left and Right step, Home and End jump, and Space plays or pauses.
          Type or click a move to try it on the analysis board.
Analysis  Left and Right step. Up, Down and Tab choose a move, and Enter tries it.
Line      Ctrl-P and Ctrl-N go through what you typed before. Once the line
          has text, so do Up and Down, and Left and Right move in it. Ctrl-W,
          Ctrl-U and Ctrl-K delete a word, to the start, and to the end.
Looks     color on|off   unicode on|off   mouse on|off (off lets you copy)
";

pub fn press(model: &mut Model, key: Key) {
    if key == Key::Enter
        && let Some(game) = model.shown_mut()
    {
        game.catch_up();
    }
    match key {
        Key::Pasted(mark) => paste(model, mark),
        Key::Control(b'L') => model.wants_repaint = true,
        Key::Control(b'D') if model.editor.is_empty() => run(model, "quit"),
        Key::Control(b'C') if model.editor.text() == "quit" => submit(model),
        Key::Control(b'C') if model.editor.is_empty() => model.editor.set("quit"),
        Key::Enter if !model.editor.is_empty() => submit(model),
        Key::Wheel(_) | Key::PageUp | Key::PageDown => press_on_page(model, key),
        Key::Text(' ') if model.editor.is_empty() => press_on_page(model, key),
        Key::Text(_) | Key::Control(_) => model.editor.press(key),
        _ if model.editor.is_empty() => press_on_page(model, key),
        _ => model.editor.press(key),
    }
}

fn paste(model: &mut Model, mark: char) {
    if model.editor.has_room_for(mark) {
        model.editor.press(Key::Text(mark));
    } else if model.messages.0.back().is_none_or(|last| last.text != PASTE_IS_CUT) {
        model.messages.add(Tone::Error, PASTE_IS_CUT);
    }
}

pub fn click(model: &mut Model, target: Target) {
    match target {
        Target::Action(action) => act(model, action),
        Target::Square(place) => {
            let Some(game) = model.shown_mut() else { return };
            game.catch_up();
            game.cursor = place;
            if (game.sides.is_some() || game.replay.is_some())
                && let Some(line) = game.move_line(place)
            {
                run(model, &line);
            }
        }
        Target::Pager => model.pager = None,
    }
}

fn submit(model: &mut Model) {
    let text = model.editor.text();
    // Otherwise the password would be typed next, in the open.
    if secret_start(text).is_none() && secret_start(&format!("{text} ")).is_some() {
        let start = format!("{text} ");
        model.messages.age();
        return model.ask_for_password(start);
    }
    let line = model.editor.submit();
    model.password_prompt.take_if(|start| !line.starts_with(&*start));
    for game in model.game.iter_mut().chain(&mut model.analysis) {
        game.shows_cursor = false;
    }
    if !line.trim().is_empty() {
        run(model, &line);
    }
}

/// A few words are the screen's own. All else is the server's.
fn run(model: &mut Model, line: &str) {
    model.messages.age();
    model.pager = None;
    model.chosen_button = None;
    match line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["lobby"] => model.turn_to(Page::Lobby),
        ["messages"] => model.pager = Some(model.messages.pager()),
        ["keys"] | ["help", "keys" | "lobby" | "messages" | "unicode" | "mouse"] => {
            model.pager = Some(Pager { text: KEYS.to_owned(), top: 0 });
        }
        ["unicode", state @ ("on" | "off")] => model.theme.has_unicode = state == "on",
        ["mouse", state @ ("on" | "off")] => model.theme.has_mouse = state == "on",
        ["style", "json"] => model.messages.add(Tone::Error, "JSON is for lines, not the screen."),
        _ if let Some(played) = move_ahead(model, line) => {
            if let Some(game) = &mut model.game {
                game.ahead = Some(played).filter(|_| game.ahead != Some(played));
            }
        }
        _ if is_tried_in_replay(model, line) => try_in_replay(model, line),
        _ => model.requests.ask_for_user(aimed(model, line)),
    }
}

/// The move in that line, if it is made during the opponent's turn in the game that is shown.
fn move_ahead(model: &Model, line: &str) -> Option<Move> {
    // A command that is still on its way may change the game, or whose turn it is.
    let is_settled = !model.requests.awaits(|it| matches!(it, Purpose::User(_)));
    let game = model.shown().filter(|game| is_settled && game.takes_move_ahead())?;
    match parse(line).ok().filter(|it| it.game.is_none())?.command {
        Command::Act { action: game::Action::Move(played), seen: None } => Some(played),
        Command::MoveAt(row, column) => game.view.move_at(row, column),
        _ => None,
    }
}

/// Whether the line is a move in a replay, other than one of the user's own game in play.
fn is_tried_in_replay(model: &Model, line: &str) -> bool {
    let Some(replay) = model.replay.as_ref().filter(|_| model.page == Page::Replay) else {
        return false;
    };
    let is_played = |game: &ShownGame| {
        game.view.game == replay.view.game && game.sides.is_some() && game.view.outcome.is_none()
    };
    let is_move = |addressed: Addressed| addressed.game.is_none() && addressed.command.is_move();
    parse(line).is_ok_and(is_move) && !model.game.as_ref().is_some_and(is_played)
}

/// The move is sent only when the board has opened, since it could otherwise go to a game.
fn try_in_replay(model: &mut Model, line: &str) {
    model.requests.ask(Purpose::BoardForMove(line.to_owned()), "analyse".to_owned());
}

/// What is done or said in a replay is meant for that game, and not for one that is out of sight.
fn aimed(model: &Model, line: &str) -> String {
    let Ok(Addressed { game: None, command }) = parse(line) else { return line.to_owned() };
    let is_aimed = match command {
        // The server asks whether `back` was meant.
        Command::Act { action: game::Action::Undo { .. }, .. } => false,
        Command::Act { .. } | Command::MoveAt(..) | Command::Say(_) | Command::Rematch(_) => true,
        _ => false,
    };
    match model.shown() {
        Some(replay) if is_aimed && model.page == Page::Replay => {
            format!("{}: {line}", replay.view.game)
        }
        _ => line.to_owned(),
    }
}

fn act(model: &mut Model, action: Action) {
    match action {
        Action::Run(line) => run(model, &line),
        // A click must not cost what has been typed.
        Action::Type(..) if !model.editor.is_empty() => {}
        Action::Type(text, advice) => {
            model.editor.set(&text);
            model.messages.age();
            if !advice.is_empty() {
                model.messages.add(Tone::Prompt, advice);
            }
        }
        Action::Change(setting) => model.lobby.menu.change(setting, true),
    }
}

fn press_on_page(model: &mut Model, key: Key) {
    let page_lines = usize::from(model.size.height.saturating_sub(5)).max(1);
    if let Some(Pager { top, .. }) = &mut model.pager {
        match key {
            Key::Escape | Key::Enter => model.pager = None,
            Key::Arrow(Direction::Up) => *top = top.saturating_sub(1),
            Key::Arrow(Direction::Down) => *top = top.saturating_add(1),
            Key::Wheel(Direction::Up) => *top = top.saturating_sub(WHEEL_LINES),
            Key::Wheel(Direction::Down) => *top = top.saturating_add(WHEEL_LINES),
            Key::PageUp => *top = top.saturating_sub(page_lines),
            Key::PageDown | Key::Text(' ') => *top = top.saturating_add(page_lines),
            Key::Home => *top = 0,
            Key::End => *top = usize::MAX,
            _ => {}
        }
        return;
    }
    if let Some(chosen) = model.chosen_button {
        return press_on_buttons(model, key, chosen);
    }
    let is_over = model.shown().is_some_and(|game| game.analysed.is_none() && game.is_over());
    let is_exercise = model.shown().is_some_and(|game| game.exercise.is_some());
    let is_large = model.shown().is_some_and(|game| game.is_scrolled);
    match (key, model.page) {
        (Key::PageUp, _) if !is_large => model.pager = Some(model.messages.pager()),
        (Key::Wheel(direction), _) if is_large => scroll(model, direction, WHEEL_LINES),
        (Key::Text(' '), Page::Game | Page::Analysis) | (Key::Tab, Page::Replay) => {
            model.chosen_button = Some(0);
        }
        (Key::Tab, _) if is_over => model.chosen_button = Some(0),
        (Key::Escape, Page::Game)
            if let Some(game) = model.game.as_mut().filter(|it| it.ahead.is_some()) =>
        {
            game.ahead = None;
        }
        (Key::Escape, Page::Game | Page::Replay | Page::Analysis) => model.turn_to(Page::Lobby),
        (_, Page::Lobby) => press_in_lobby(model, key),
        (_, Page::Game) => press_in_game(model, key),
        (_, Page::Replay) => press_in_replay(model, key),
        (_, Page::Analysis) if is_exercise => press_in_game(model, key),
        (_, Page::Analysis) => press_in_analysis(model, key),
    }
}

fn press_on_buttons(model: &mut Model, key: Key, chosen: usize) {
    let buttons = buttons::of_page(model);
    let count = buttons.len().max(1);
    model.chosen_button = match key {
        Key::Tab | Key::Arrow(Direction::Right) => Some((chosen + 1) % count),
        Key::BackTab | Key::Arrow(Direction::Left) => Some((chosen + count - 1) % count),
        _ => None,
    };
    if key == Key::Enter
        && let Some((_, action)) = buttons.into_iter().nth(chosen)
    {
        act(model, action);
    }
}

fn scroll(model: &mut Model, direction: Direction, by: usize) {
    let Some([rows, columns]) = model.shown_mut().map(|game| &mut game.scroll) else { return };
    match direction {
        Direction::Up => *rows = rows.saturating_sub(by),
        Direction::Down => *rows += by,
        Direction::Left => *columns = columns.saturating_sub(by),
        Direction::Right => *columns += by,
    }
}

fn press_in_lobby(model: &mut Model, key: Key) {
    let name = model.name();
    match (key, model.lobby.chosen_action(&name)) {
        (Key::Arrow(Direction::Up) | Key::Wheel(Direction::Up), _) => {
            model.lobby.move_by(-1, &name);
        }
        (Key::Arrow(Direction::Down) | Key::Wheel(Direction::Down), _) => {
            model.lobby.move_by(1, &name);
        }
        (Key::Home, _) => model.lobby.move_by(isize::MIN, &name),
        (Key::End | Key::PageDown, _) => model.lobby.move_by(isize::MAX, &name),
        (Key::Arrow(side), Some(Action::Change(setting))) => {
            model.lobby.menu.change(setting, side == Direction::Right);
        }
        (Key::Arrow(_) | Key::Tab | Key::BackTab, _) => model.lobby.switch_column(),
        // Two presses in a hurry start one game.
        (Key::Enter, Some(action))
            if !model.requests.awaits(|it| matches!(it, Purpose::User(_))) =>
        {
            act(model, action);
        }
        (Key::Escape, _) if model.analysis.is_some() => model.turn_to(Page::Analysis),
        (Key::Escape, _) if let Some(game) = &model.game => {
            run(model, &format!("game {}", game.view.game));
        }
        _ => {}
    }
}

fn press_in_game(model: &mut Model, key: Key) {
    const PAGE: u8 = 10;
    let Some(game) = model.shown_mut() else { return };
    match key {
        // A finished game has no cursor to scroll by.
        Key::Arrow(direction) if game.is_over() => {
            scroll(model, direction, WHEEL_LINES);
        }
        _ if game.is_over() => {}
        Key::Tab | Key::BackTab => game.jump(key == Key::Tab),
        Key::Arrow(_) | Key::Enter if !game.shows_cursor => game.show_cursor(),
        Key::Arrow(direction) => game.move_cursor(direction, 1),
        Key::PageUp => game.move_cursor(Direction::Up, PAGE),
        Key::PageDown => game.move_cursor(Direction::Down, PAGE),
        Key::Home | Key::WordLeft => game.move_cursor(Direction::Left, PAGE),
        Key::End | Key::WordRight => game.move_cursor(Direction::Right, PAGE),
        Key::Enter => {
            if let Some(line) = game.move_line(game.cursor) {
                run(model, &line);
            }
        }
        _ => {}
    }
}

fn press_in_replay(model: &mut Model, key: Key) {
    let Some(game) = &model.replay else { return };
    let line = match key {
        Key::Arrow(direction @ (Direction::Up | Direction::Down)) if game.is_scrolled => {
            return scroll(model, direction, WHEEL_LINES);
        }
        Key::PageUp => return scroll(model, Direction::Left, WHEEL_LINES),
        Key::PageDown => return scroll(model, Direction::Right, WHEEL_LINES),
        Key::Arrow(Direction::Left) | Key::Wheel(Direction::Up) => "back",
        Key::Arrow(Direction::Right) | Key::Wheel(Direction::Down) => "next",
        Key::Home | Key::Arrow(Direction::Up) => "goto start",
        Key::End | Key::Arrow(Direction::Down) => "goto end",
        Key::Text(' ') if game.replay.is_some_and(|at| at.is_playing) => "pause",
        Key::Text(' ') => "auto",
        _ => return,
    };
    run(model, line);
}

fn press_in_analysis(model: &mut Model, key: Key) {
    let Some(board) = &mut model.analysis else { return };
    let line = match key {
        Key::Tab | Key::Arrow(Direction::Down) => return board.jump_by_value(true),
        Key::BackTab | Key::Arrow(Direction::Up) => return board.jump_by_value(false),
        Key::Enter if !board.shows_cursor => return board.jump_by_value(true),
        Key::Enter if let Some(line) = board.move_line(board.cursor) => return run(model, &line),
        Key::PageUp => return scroll(model, Direction::Left, WHEEL_LINES),
        Key::PageDown => return scroll(model, Direction::Right, WHEEL_LINES),
        Key::Arrow(Direction::Left) | Key::Wheel(Direction::Up) => "back",
        Key::Arrow(Direction::Right) | Key::Wheel(Direction::Down) => "next",
        Key::Home => "goto start",
        Key::End => "goto end",
        _ => return,
    };
    run(model, line);
}
