//! The lobby: the menu at the left, and the lists at the right.

use ratatui_core::layout::Rect;

use super::canvas::{Canvas, Target, cut_left, cut_top};
use super::styles::Role;
use crate::domain::game::Name;
use crate::screen::model::{Action, List, Lobby, Row};

const MENU_WIDTH: u16 = 28;
/// A blank line stands above the menu only if it hides none of these.
const LINES_OF_MENU: u16 = 19;
const NARROWEST_LISTS: u16 = 30;
const WIDEST_LISTS: u16 = 90;
const FEWEST_ROWS_A_LIST: usize = 3;

enum ColumnLine<'a> {
    Blank,
    Heading(&'static str),
    Note(String),
    Row(&'a Row, bool),
}

/// A narrow window shows only the column that has the choice.
pub fn draw(canvas: &mut Canvas, mut area: Rect, lobby: &mut Lobby, name: &Name) {
    let is_narrow = area.width < MENU_WIDTH + NARROWEST_LISTS;
    if area.height > LINES_OF_MENU {
        cut_top(&mut area, 1);
    }
    cut_left(&mut area, 1);
    if !is_narrow || lobby.chosen.is_none() {
        let rows = lobby.menu.rows(name);
        let mut lines = vec![ColumnLine::Heading("Play")];
        let is_setting = |place: usize| matches!(rows[place].action, Action::Change(_));
        for (place, row) in rows.iter().enumerate() {
            if place > 0 && is_setting(place) != is_setting(place - 1) {
                lines.push(ColumnLine::Blank);
            }
            lines.push(ColumnLine::Row(row, lobby.chosen.is_none() && place == lobby.menu_place));
        }
        column(canvas, cut_left(&mut area, MENU_WIDTH - 1), &lines, &mut 0);
        cut_left(&mut area, 2);
    }
    if !is_narrow || lobby.chosen.is_some() {
        let mut scroll = lobby.scroll;
        let lines = lists(lobby, area.height.into());
        column(canvas, cut_left(&mut area, WIDEST_LISTS), &lines, &mut scroll);
        lobby.scroll = scroll;
    }
}

/// A list is whole while it has the choice. Until then, each has a share of the height.
fn lists(lobby: &Lobby, height: usize) -> Vec<ColumnLine<'_>> {
    let is_shown = |&list: &List| list.is_shown_when_empty() || lobby.list(list).next().is_some();
    let all: Vec<List> = List::ALL.into_iter().filter(is_shown).collect();
    let share = (height / all.len()).max(FEWEST_ROWS_A_LIST);
    let total: usize = all.iter().map(|&list| lobby.list(list).count().max(1) + 1).sum();
    let mut lines = Vec::new();
    for &list in &all {
        let rows: Vec<&Row> = lobby.list(list).collect();
        lines.push(ColumnLine::Heading(list.title()));
        let is_whole = lobby.chosen.is_some() || total <= height || rows.len() <= share;
        let shown = if is_whole { rows.len() } else { share - 1 };
        let is_chosen = |row: &Row| lobby.chosen.as_ref() == Some(&row.action);
        lines.extend(rows[..shown].iter().map(|row| ColumnLine::Row(row, is_chosen(row))));
        let more = rows.len() - shown;
        if rows.is_empty() {
            lines.push(ColumnLine::Note("none".to_owned()));
        } else if more > 0 {
            lines.push(ColumnLine::Note(format!("and {more} more")));
        }
        if total + all.len() <= height {
            lines.push(ColumnLine::Blank);
        }
    }
    lines
}

fn column(canvas: &mut Canvas, area: Rect, lines: &[ColumnLine<'_>], top: &mut usize) {
    let height = usize::from(area.height);
    *top = match lines.iter().position(|line| matches!(line, ColumnLine::Row(_, true))) {
        // The line above it may be its heading.
        Some(place) => (*top).min(place.saturating_sub(1)).max((place + 1).saturating_sub(height)),
        None => 0,
    };
    for (line, row) in lines.iter().skip(*top).zip(area.rows()) {
        match line {
            ColumnLine::Blank => {}
            ColumnLine::Heading(title) => canvas.heading(row, title),
            ColumnLine::Note(text) => _ = canvas.text(row, &format!("  {text}"), Role::Faint),
            &ColumnLine::Row(Row { label, action, .. }, is_chosen) => {
                let (pointer, role) =
                    if is_chosen { ('>', Role::Chosen) } else { (' ', Role::Plain) };
                canvas.fill(row, role);
                canvas.text(row, &format!("{pointer} {label}"), role);
                canvas.layout.targets.push((row, Target::Action(action.clone())));
            }
        }
    }
}
