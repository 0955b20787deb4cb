//! Beside the board: the players and their clocks, an offer, the moves, and the chat.

use ratatui_core::layout::Rect;

use super::canvas::{Canvas, Target, cut_bottom, cut_left, cut_right, cut_top, wrap};
use super::styles::Role;
use super::{board, review};
use crate::domain::game::{Key, Millis, Name, Sides};
use crate::engine::Grade;
use crate::protocol::text::sentences;
use crate::rules::{Kind, Seat};
use crate::screen::model::{Action, HistoryEntry, ShownGame};

const CLOCK_WIDTH: u16 = 9;
const LOW_CLOCK_MS: u32 = 20_000;

pub fn draw(
    canvas: &mut Canvas,
    mut area: Rect,
    game: &ShownGame,
    key: Option<&Key>,
    muted: &[String],
    now: Millis,
) {
    players(canvas, cut_top(&mut area, 2), game, now);
    match &game.review {
        Some(it) => review::draw(canvas, cut_top(&mut area, review::HEIGHT), game, it),
        None => offer(canvas, cut_top(&mut area, 3), game),
    }
    if let (Some(key), None) = (key, game.view.outcome) {
        let way_back = format!("resume {} {}", game.view.game, key.reveal());
        let labelled = format!("Come back: {way_back}");
        let text = if labelled.len() <= area.width.into() { &labelled } else { &way_back };
        let lines = wrap(text, area.width);
        let rows = cut_bottom(&mut area, lines.len() as u16);
        for (line, row) in lines.iter().zip(rows.rows()) {
            canvas.text(row, line, Role::Faint);
        }
    }
    let for_moves = area.height.div_ceil(2).min(16);
    moves(canvas, cut_top(&mut area, for_moves), game);
    chat(canvas, area, game, muted);
}

pub fn players(canvas: &mut Canvas, mut area: Rect, game: &ShownGame, now: Millis) {
    let view = &game.view;
    for seat in Seat::BOTH {
        let mut row = cut_top(&mut area, 1);
        let is_to_move = view.mover() == Some(seat);
        canvas.text(cut_left(&mut row, 2), if is_to_move { ">" } else { "" }, Role::Strong);
        if view.clocks.is_some() {
            canvas.layout.clocks[seat.index()] = cut_right(&mut row, CLOCK_WIDTH);
            clock(canvas, canvas.layout.clocks[seat.index()], game, seat, now);
        }
        if let Some(discs) = view.position.discs() {
            board::disc(canvas, cut_left(&mut row, 3), ['B', 'W'][seat.index()]);
            row = canvas.text(row, &format!("{:3} ", discs[seat.index()]), Role::Strong);
        }
        row = canvas.text(row, &format!("{} ", seat.title(view.kind())), Role::Faint);
        if game.analysed.is_some() || game.exercise.is_some() {
            continue;
        }
        let name = match (view.name(seat), view.conditions().bot_level()) {
            (Some(name), Some(level)) if *name == Name::bot() => format!("bot {}", level.get()),
            (name, _) => name.map_or("nobody yet".to_owned(), Name::marked),
        };
        row = canvas.text(row, &name, if is_to_move { Role::Strong } else { Role::Plain });
        match game.sides.and_then(Sides::seat) {
            Some(own) if own == seat => _ = canvas.text(row, " (you)", Role::Faint),
            Some(_) if game.is_opponent_away => _ = canvas.text(row, " (away)", Role::Error),
            _ => {}
        }
    }
}

pub fn clock(canvas: &mut Canvas, area: Rect, game: &ShownGame, seat: Seat, now: Millis) {
    let role = match game.time_left(seat, now) {
        _ if !game.is_clock_running(seat) => Role::Plain,
        Some(..LOW_CLOCK_MS) => Role::LowClock,
        _ => Role::RunningClock,
    };
    let face = game.clock_face(seat, now).unwrap_or_default();
    canvas.text_at_end(area, &format!(" {face} "), role);
}

pub fn offer(canvas: &mut Canvas, mut area: Rect, game: &ShownGame) {
    let Some(offer) = game.view.offer.filter(|_| game.replay.is_none()) else { return };
    let (answers, role): (&[&str], _) = match game.sides.and_then(Sides::seat) {
        Some(seat) if seat == offer.seat => (&["withdraw"], Role::Strong),
        Some(_) => (&["accept", "decline"], Role::Call),
        None => (&[], Role::Strong),
    };
    let text = sentences::open_offer(&game.view, offer, game.viewer());
    let lines = wrap(text.lines().next().unwrap_or_default(), area.width);
    for line in lines.iter().take(usize::from(area.height).saturating_sub(1)) {
        canvas.text(cut_top(&mut area, 1), line, role);
    }
    let mut row = cut_top(&mut area, 1);
    for answer in answers {
        let line = format!("{}: {answer} @{}", game.view.game, game.view.seq);
        row = canvas.button(row, answer, Role::Button, Action::Run(line));
    }
}

/// Lists the moves in an even number of columns, with passes, so that each side's moves stand under
/// each other.
pub fn moves(canvas: &mut Canvas, mut area: Rect, game: &ShownGame) {
    canvas.heading(cut_top(&mut area, 1), "Moves");
    let listed = match game.replay {
        Some(at) => at.steps,
        None if game.landing.is_holding() => game.view.moves,
        None => usize::MAX,
    };
    let entries = game.history.entries.iter().take(listed);
    let mut slots: Vec<Option<(usize, HistoryEntry)>> = Vec::new();
    for (step, &entry) in (1..).zip(entries) {
        if matches!(entry, HistoryEntry::Moved(seat, _) if seat.index() != slots.len() % 2) {
            slots.push(None);
        }
        slots.push(Some((step, entry)));
    }
    // Where undone moves are listed, a step is no number of moves.
    let review =
        game.review.as_deref().filter(|it| game.history.entries.len() == it.judgements.len());
    let width =
        if game.view.kind() == Kind::Othello { 8 } else { 13 } + u16::from(review.is_some());
    let (across, down) = (usize::from(area.width / width / 2 * 2).max(1), usize::from(area.height));
    let here = game.step();
    let branch = game.analysed.as_ref().and_then(|it| it.position.branches_after);
    let row = slots.iter().position(|slot| slot.is_some_and(|(step, _)| step == here)).unwrap_or(0)
        / across;
    // It scrolls by half its height, so that most moves change one entry.
    let stride = down.div_ceil(2).max(1);
    let top = (row + 1).saturating_sub(down).next_multiple_of(stride).min(row);
    for (slots, mut row) in slots.chunks(across).skip(top).zip(area.rows()) {
        for slot in slots {
            let cell = cut_left(&mut row, width);
            let (step, text) = match slot {
                Some((step, HistoryEntry::Moved(_, played))) => {
                    (*step, format!("{step:2}. {played}"))
                }
                Some((step, HistoryEntry::Undone)) => (*step, "   undo".to_owned()),
                None => (usize::MAX, "    --".to_owned()),
            };
            let grade = review.and_then(|it| it.judgements.get(step - 1)?.grade());
            let role = match grade {
                _ if step == here => Role::Chosen,
                Some(Grade::Blunder) => Role::Error,
                Some(Grade::Slip) => Role::Strong,
                None if branch.is_some_and(|shared| step <= shared) => Role::Faint,
                None => Role::Plain,
            };
            canvas.text(cell, &(text + grade.map_or("", Grade::mark)), role);
            if (game.replay.is_some() || game.analysed.is_some()) && slot.is_some() {
                canvas
                    .layout
                    .targets
                    .push((cell, Target::Action(Action::Run(format!("goto {step}")))));
            }
        }
    }
}

fn chat(canvas: &mut Canvas, mut area: Rect, game: &ShownGame, muted: &[String]) {
    // The heading is about what is typed here, and a watcher's talk is never private.
    let is_private = game.view.conditions().has_private_chat;
    let heading = match game.replay {
        Some(_) => "Chat",
        None if is_private && game.sides.is_some() => "Chat (private)",
        None if is_private => "Chat (yours is public)",
        None => "Chat (anyone can read it)",
    };
    canvas.heading(cut_top(&mut area, 1), heading);
    let is_past = |step: usize| game.replay.is_none_or(|at| step <= at.step || at.step == at.steps);
    let heard = game.history.chat.iter().filter(|it| {
        is_past(it.step)
            && !muted.contains(&it.from.folded())
            && !muted.contains(&it.from.tagged().to_ascii_lowercase())
    });
    let mut lines = Vec::new();
    for said in heard.rev().take(area.height.into()) {
        let text = format!("{}: {}", said.from.marked(), said.text.as_str().replace('\t', " "));
        lines.extend(wrap(&text, area.width).into_iter().rev().map(|line| line.into_owned()));
    }
    lines.truncate(area.height.into());
    for (line, row) in lines.iter().rev().zip(area.rows()) {
        let name = if line.starts_with(' ') { 0 } else { line.find(' ').unwrap_or(line.len()) };
        let rest = canvas.text(row, &line[..name], Role::Strong);
        canvas.text(rest, &line[name..], Role::Plain);
    }
}
