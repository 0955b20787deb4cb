//! Shares the window among the title, the page, the footer and the pager.

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::{Position, Rect};

use super::canvas::{Canvas, Layout, Target, cut_bottom, cut_top, wrap};
use super::styles::Role;
use super::{footer, game, lobby, panel};
use crate::domain::game::{GameId, Millis};
use crate::protocol::text::sentences;
use crate::rules::Seat;
use crate::screen::model::{Model, Page, Pager};

pub fn frame(model: &mut Model, now: Millis) -> (Buffer, Layout) {
    let mut area = Rect::from((Position::ORIGIN, model.size));
    let mut canvas = Canvas::new(area, model.theme);
    let command_line = cut_bottom(&mut area, 1);
    let buttons = cut_bottom(&mut area, 1);
    title(&mut canvas, cut_top(&mut area, 1), model);
    let whole = area.union(buttons);
    // A board with its grid needs 18 rows, and one of blocks 25 or 41.
    let for_messages = match area.height {
        ..12 => 1,
        ..=20 | 27 => 2,
        ..32 | 44 => 3,
        _ => 4,
    };
    let messages = cut_bottom(&mut area, for_messages);
    let key = model.game.as_ref().and_then(|game| model.key(game.view.game)).cloned();
    let (name, muted) = (model.name(), model.muted.clone());
    match (model.page, model.shown_mut()) {
        (page, Some(shown)) => {
            let key = key.as_ref().filter(|_| page == Page::Game && shown.sides.is_some());
            model.shows_chat = game::draw(&mut canvas, area, shown, key, &muted, now);
        }
        (_, None) => lobby::draw(&mut canvas, area, &mut model.lobby, &name),
    }
    let has_more_messages = footer::messages(&mut canvas, messages, model);
    footer::buttons(&mut canvas, buttons, model, has_more_messages);
    if let Some(open) = &mut model.pager {
        pager(&mut canvas, whole, open);
    }
    footer::command_line(&mut canvas, command_line, model);
    (canvas.buffer, canvas.layout)
}

/// Just the clocks, where the last frame had them.
pub fn clocks(model: &Model, layout: &Layout, now: Millis) -> Vec<Buffer> {
    let face = |seat: Seat| {
        let game = model.shown().filter(|game| game.is_clock_running(seat))?;
        let mut canvas = Canvas::new(layout.clocks[seat.index()], model.theme);
        panel::clock(&mut canvas, layout.clocks[seat.index()], game, seat, now);
        Some(canvas.buffer)
    };
    Seat::BOTH.into_iter().filter_map(face).collect()
}

fn title(canvas: &mut Canvas, mut area: Rect, model: &Model) {
    canvas.fill(area, Role::Bar);
    area = canvas.text_at_end(area, &format!(" {} ", model.name().marked()), Role::Bar);
    let is_hidden = model.page != Page::Game || model.pager.is_some();
    if let Some(game) =
        model.game.as_ref().filter(|it| is_hidden && it.is_own_move() && !it.view.is_solo())
    {
        let which = if model.page == Page::Game {
            String::new()
        } else {
            format!("in game {} ", game.view.game)
        };
        area = canvas.text_at_end(area, &format!(" Your move {which}"), Role::Call);
    }
    let subject = model.shown().map_or("Lobby".to_owned(), |game| {
        let terms = sentences::terms_of_play(&game.view);
        if let Some(shown) = &game.exercise {
            return shown.exercise.title();
        }
        if game.analysed.is_some() {
            return format!("Analysis, {terms}. Nothing is logged");
        }
        if game.view.game == GameId::UNLOGGED {
            return format!("Replay, {terms}. It is not logged");
        }
        let verb = match (game.replay, game.sides) {
            (Some(_), _) => "Replay of game",
            (None, None) => "Watching game",
            (None, Some(_)) => "Game",
        };
        format!("{verb} {}, {terms}", game.view.game)
    });
    // A long name would push a game's terms out of the bar.
    let has_room = model.title.chars().count() + subject.len() + 4 <= area.width.into();
    let title = if has_room || model.shown().is_none() { &model.title } else { "fliplog" };
    canvas.text(area, &format!(" {title}   {subject}"), Role::Bar);
}

/// Draws the pager, which rises from the bottom and covers no more than it needs.
fn pager(canvas: &mut Canvas, mut whole: Rect, pager: &mut Pager) {
    let lines = wrap(pager.text.trim_matches('\n'), whole.width);
    let mut area = cut_bottom(&mut whole, u16::try_from(lines.len() + 2).unwrap_or(u16::MAX));
    canvas.fill(area, Role::Plain);
    canvas.layout.targets.push((area, Target::Pager));
    canvas.layout.clocks =
        canvas.layout.clocks.map(|it| if it.intersects(area) { Rect::ZERO } else { it });
    let bar = cut_bottom(&mut area, 1);
    canvas.heading(cut_top(&mut area, 1), "");
    let height = usize::from(area.height);
    pager.top = pager.top.min(lines.len().saturating_sub(height));
    for (line, row) in lines[pager.top..].iter().zip(area.rows()) {
        canvas.text(row, &line.replace('\t', " "), Role::Plain);
    }
    canvas.fill(bar, Role::Bar);
    let place = format!(
        " Lines {}-{} of {}. Arrows scroll.",
        pager.top + 1,
        pager.top + height,
        lines.len()
    );
    let place = if lines.len() > height { &place } else { "" };
    canvas.text(bar, &format!("{place} Esc or Enter closes this."), Role::Bar);
}
