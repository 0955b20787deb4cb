//! The page of a game, a replay or an analysis: the board, and beside it the panel.

use ratatui_core::layout::Rect;

use super::board::{self, Diagram, Scale};
use super::canvas::{Canvas, cut_bottom, cut_left, cut_top};
use super::styles::Role;
use super::{analysis, exercise, panel};
use crate::domain::game::{Key, Millis};
use crate::protocol::text::Comparison;
use crate::screen::model::{ShownGame, place_of};

const GAP: u16 = 2;
const NARROWEST_PANEL: u16 = 32;
const WIDEST_PANEL: u16 = 66;
/// In a narrower window the players stand above the board, with no moves or chat.
const NARROWEST_WITH_PANEL: u16 = 27 + GAP + NARROWEST_PANEL;

/// Draws the page. Gives true if the chat has a place on it.
pub fn draw(
    canvas: &mut Canvas,
    mut area: Rect,
    game: &mut ShownGame,
    key: Option<&Key>,
    muted: &[String],
    now: Millis,
) -> bool {
    let boards = if Comparison::of(&game.view).is_some() { 2 } else { 1 };
    let has_panel = area.width >= NARROWEST_WITH_PANEL + (boards - 1) * 50;
    let mut room = area;
    if has_panel {
        room.width -= GAP + NARROWEST_PANEL;
    } else {
        panel::players(canvas, cut_top(&mut room, 2), game, now);
        if game.view.offer.is_some() {
            panel::offer(canvas, cut_bottom(&mut room, 2), game);
        } else if let Some(shown) = &game.exercise {
            exercise::draw_briefly(canvas, cut_bottom(&mut room, 5), shown);
        }
    }
    let used =
        if boards == 2 { comparison(canvas, room, game) } else { one_board(canvas, room, game) };
    if has_panel {
        cut_left(&mut area, used + GAP);
        let area = cut_left(&mut area, WIDEST_PANEL);
        match (&game.analysed, &game.exercise) {
            (Some(analysed), _) => analysis::draw(canvas, area, game, analysed),
            (_, Some(shown)) => exercise::draw(canvas, area, game, shown),
            (None, None) => panel::draw(canvas, area, game, key, muted, now),
        }
    }
    has_panel
}

/// Draws the board, scrolled if it must be, and gives the width that it takes.
fn one_board(canvas: &mut Canvas, mut room: Rect, game: &mut ShownGame) -> u16 {
    let side = usize::from(game.view.position.size());
    let scale = Scale::fitting(room.as_size(), [side; 2], canvas.theme);
    game.is_scrolled = scale.capacity(room.as_size()).iter().any(|&fit| fit < side);
    let caption = cut_bottom(&mut room, game.is_scrolled.into());
    let counts = scale.capacity(room.as_size()).map(|fit| fit.min(side));
    let wanted = game.to_reveal.take().map(|(row, column)| [row, column]);
    let lines = [0, 1].map(|axis| {
        let (first, count) = (&mut game.scroll[axis], counts[axis]);
        if let Some(line) = wanted.map(|it| usize::from(it[axis])) {
            // Its neighbours come into sight with it.
            let margin = count.min(6) / 3;
            *first = (*first)
                .min(line.saturating_sub(1 + margin))
                .max((line + margin).saturating_sub(count));
        }
        *first = (*first).min(side - count);
        Vec::from_iter((*first + 1..=*first + count).map(|line| line as u8))
    });
    let ranges = [0, 1]
        .map(|axis| format!("{}-{}", game.scroll[axis] + 1, game.scroll[axis] + counts[axis]));
    canvas.text(
        Rect { width: caption.width.min(scale.size(counts).width), ..caption },
        &format!("   Rows {}, columns {} of {side}", ranges[0], ranges[1]),
        Role::Faint,
    );
    let diagram = Diagram {
        position: &game.view.position,
        lines,
        legal: &game.legal(),
        flips: &game.flips(),
        last: game.last(),
        cursor: Some(game.cursor).filter(|_| game.shows_cursor && !game.is_over()),
        advised: game
            .review
            .as_ref()
            .and_then(|review| review.advised(game.view.moves))
            .or(game.ahead)
            .map(place_of),
        values: game.analysed.as_ref().map(|analysed| &*analysed.values),
    };
    canvas.layout.squares = board::draw(canvas, room, scale, &diagram);
    scale.size(counts).width
}

/// The earlier pattern and the new one. Boards that are too large lose their empty rows and columns.
fn comparison(canvas: &mut Canvas, mut room: Rect, game: &mut ShownGame) -> u16 {
    let (Some(compared), Some(earlier)) =
        (Comparison::of(&game.view), game.view.repeated.as_deref())
    else {
        return 0;
    };
    let (side, half) = (usize::from(earlier.size()), room.width.saturating_sub(GAP) / 2);
    let mut titles = cut_top(&mut room, 1);
    let capacity = |room: Rect| Scale::Narrow.capacity(Rect { width: half, ..room }.as_size());
    let is_whole = capacity(room).iter().all(|&fit| fit >= side);
    let caption = cut_bottom(&mut room, (!is_whole).into());
    let whole = || [0, 1].map(|_| Vec::from_iter(1..=earlier.size()));
    let lines = [0, 1].map(|board| if is_whole { whole() } else { compared.used_lines(board) });
    let counts = [0, 1].map(|axis| lines[0][axis].len().max(lines[1][axis].len()));
    let size = Rect { width: half, ..room }.as_size();
    let scale = Scale::fitting(size, counts, canvas.theme);
    let shown = [0, 1].map(|axis| counts[axis].min(scale.capacity(size)[axis]));
    game.scroll = [0, 1].map(|axis| game.scroll[axis].min(counts[axis] - shown[axis]));
    game.is_scrolled = shown != counts;
    let more = if game.is_scrolled { " Arrows show the rest." } else { "" };
    canvas.text(caption, &format!("   Empty rows and columns are left out.{more}"), Role::Faint);

    let width = scale.size(shown).width.max(half.min(37));
    for (board, position) in [earlier, &game.view.position].into_iter().enumerate() {
        canvas.text(
            cut_left(&mut titles, width + GAP),
            &format!("   {}", compared.titles[board]),
            Role::Strong,
        );
        let visible = |axis: usize| {
            lines[board][axis].iter().copied().skip(game.scroll[axis]).take(shown[axis])
        };
        let lines = [0, 1].map(|axis| visible(axis).collect());
        let last = if board == 1 { game.last() } else { None };
        let diagram = Diagram {
            position,
            lines,
            legal: &[],
            flips: &[],
            last,
            cursor: None,
            advised: None,
            values: None,
        };
        board::draw(canvas, cut_left(&mut room, width + GAP), scale, &diagram);
    }
    2 * width + GAP
}
