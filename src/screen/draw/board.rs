//! A board of either game, as large as there is room for.

use std::collections::BTreeMap;

use ratatui_core::layout::{Rect, Size};
use ratatui_core::style::{Color, Style};

use super::canvas::{Canvas, VisibleSquares};
use super::styles::{BLACK, Role, WHITE};
use crate::engine::Values;
use crate::rules::{Kind, Move, Position};
use crate::screen::model::{Place, Theme, place_of};

/// The rows' numbers stand in so many columns.
const MARGIN: u16 = 3;

/// What to draw.
pub struct Diagram<'a> {
    pub position: &'a Position,
    /// The numbers of the rows and of the columns that are drawn.
    pub lines: [Vec<u8>; 2],
    pub legal: &'a [Place],
    pub flips: &'a [Place],
    pub last: Option<Place>,
    pub cursor: Option<Place>,
    /// The move that a review recommends, or that the user has made ahead.
    pub advised: Option<Place>,
    pub values: Option<&'a Values>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Discs made of blocks, in squares of an odd number of rows, so that each has a middle cell.
    Blocks(u16),
    Grid,
    Wide,
    Narrow,
}

impl Scale {
    /// The largest that shows so many rows and columns. If none does, the board scrolls.
    pub fn fitting(room: Size, counts: [usize; 2], theme: Theme) -> Scale {
        let has_blocks = theme.has_colour && theme.has_shades && theme.has_unicode;
        for scale in [Scale::Blocks(5), Scale::Blocks(3), Scale::Grid, Scale::Wide, Scale::Narrow] {
            let can_draw = has_blocks || !matches!(scale, Scale::Blocks(_));
            let size = scale.size(counts);
            if can_draw && size.width <= room.width && size.height <= room.height {
                return scale;
            }
        }
        if Scale::Wide.size(counts).width <= room.width { Scale::Wide } else { Scale::Narrow }
    }

    fn pitch(self) -> Size {
        match self {
            Scale::Blocks(rows) => Size::new(2 * rows + 1, rows),
            Scale::Grid => Size::new(4, 2),
            Scale::Wide => Size::new(3, 1),
            Scale::Narrow => Size::new(2, 1),
        }
    }

    /// All that is not squares.
    fn border(self) -> Size {
        match self {
            Scale::Grid => Size::new(MARGIN + 1, 2),
            Scale::Narrow => Size::new(MARGIN, 2),
            Scale::Blocks(_) | Scale::Wide => Size::new(MARGIN, 1),
        }
    }

    pub fn size(self, [rows, columns]: [usize; 2]) -> Size {
        let (pitch, border) = (self.pitch(), self.border());
        Size::new(
            border.width + pitch.width * columns as u16,
            border.height + pitch.height * rows as u16,
        )
    }

    /// How many rows and columns fit.
    pub fn capacity(self, room: Size) -> [usize; 2] {
        let (pitch, border) = (self.pitch(), self.border());
        let rows = room.height.saturating_sub(border.height) / pitch.height;
        [rows, room.width.saturating_sub(border.width) / pitch.width].map(usize::from)
    }
}

/// How one square is to look.
#[derive(Default)]
struct Look {
    /// As the protocol has it: one of `-BW*`.
    mark: char,
    is_legal: bool,
    is_last: bool,
    is_flipped: bool,
    has_cursor: bool,
    is_odd: bool,
    /// Up to three letters that stand in place of the mark.
    label: Option<String>,
    /// It is the best move, or one of them.
    is_advised: bool,
}

struct Palette {
    squares: [Color; 2],
    lines: Color,
    flipped: Color,
    last: Color,
    cursor: Color,
}

const LAST: Color = Color::Indexed(178);
const LAST_ON_DISC: Color = Color::Indexed(202);
const CURSOR: Color = Color::Indexed(33);
const WARNING: Color = Color::Indexed(160);
const LEGAL: Color = Color::Indexed(229);

fn palette(kind: Kind, theme: Theme) -> Palette {
    if !theme.has_shades {
        let square = if kind == Kind::Othello { Color::Green } else { Color::Gray };
        return Palette {
            squares: [square; 2],
            lines: Color::Black,
            flipped: if kind == Kind::Othello { Color::Cyan } else { square },
            last: Color::Yellow,
            cursor: Color::Magenta,
        };
    }
    let [even, odd, lines, flipped] =
        if kind == Kind::Othello { [29, 35, 23, 72] } else { [187, 180, 137, 187] }
            .map(Color::Indexed);
    Palette { squares: [even, odd], lines, flipped, last: LAST, cursor: CURSOR }
}

/// A disc of that mark alone, three columns wide.
pub fn disc(canvas: &mut Canvas, area: Rect, mark: char) {
    let look = Look { mark, ..Look::default() };
    let palette = palette(Kind::Othello, canvas.theme);
    let (marks, style) = small_square(&look, Scale::Grid, &palette, canvas.theme);
    canvas.styled(area, &String::from_iter(marks), style);
}

/// What the analysis or a review writes on squares, and whether each is a best move.
fn labels(diagram: &Diagram<'_>) -> BTreeMap<Place, (String, bool)> {
    let mut labels = BTreeMap::new();
    labels.extend(diagram.advised.map(|place| (place, ("+".to_owned(), true))));
    let Some(values) = diagram.values else { return labels };
    for value in &values.moves {
        let label = match value.played {
            Move::Othello(_) => (format!("{:+}", value.lead), values.is_best(value)),
            Move::Spot(played) if value.repeats.is_some() => {
                ((if played.put { "!" } else { "#" }).to_owned(), false)
            }
            Move::Spot(_) => continue,
        };
        labels.insert(place_of(value.played), label);
    }
    labels
}

/// Draws the board, and gives where its squares are.
pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    scale: Scale,
    diagram: &Diagram<'_>,
) -> Option<VisibleSquares> {
    let [rows, columns] = &diagram.lines;
    let pitch = scale.pitch();
    let kind = diagram.position.kind();
    let first = (*rows.first()?, *columns.first()?);
    let (left, top) = (area.x + scale.border().width, area.y + scale.border().height);
    let squares =
        Rect::new(left, top, pitch.width * columns.len() as u16, pitch.height * rows.len() as u16);
    let palette = palette(kind, canvas.theme);
    if scale == Scale::Grid {
        grid(canvas, squares, &palette);
    }
    let mut labels = labels(diagram);
    let emphasis = |is_cursor: bool| if is_cursor { Role::Strong } else { Role::Faint };
    for (&column, x) in columns.iter().zip((left..).step_by(pitch.width.into())) {
        let role = emphasis(diagram.cursor.is_some_and(|(_, it)| it == column));
        let label = match kind {
            Kind::Othello => format!(" {}", char::from(b'a' + column - 1)),
            Kind::Spot => format!("{column:2}"),
        };
        if scale == Scale::Narrow {
            for (digit, y) in [&label[..1], &label[1..]].into_iter().zip(area.y..) {
                canvas.text(Rect::new(x, y, 1, 1), digit, role);
            }
        } else {
            canvas.text(Rect::new(x + (pitch.width - 3) / 2, area.y, 2, 1), &label, role);
        }
    }
    for (&row, y) in rows.iter().zip((top..).step_by(pitch.height.into())) {
        let role = emphasis(diagram.cursor.is_some_and(|(it, _)| it == row));
        canvas.text(Rect::new(area.x, y + (pitch.height - 1) / 2, 2, 1), &format!("{row:2}"), role);
        for (&column, x) in columns.iter().zip((left..).step_by(pitch.width.into())) {
            let place = (row, column);
            let (label, is_advised) = labels.remove(&place).unzip();
            let look = Look {
                label,
                is_advised: is_advised == Some(true),
                mark: diagram.position.mark(row, column),
                is_legal: diagram.legal.contains(&place),
                is_last: diagram.last == Some(place),
                is_flipped: diagram.flips.contains(&place),
                has_cursor: diagram.cursor == Some(place),
                is_odd: (row + column) % 2 == 1,
            };
            if let Scale::Blocks(_) = scale {
                block_square(canvas, Rect::new(x, y, pitch.width, pitch.height), &look, &palette);
                continue;
            }
            let (marks, style) = small_square(&look, scale, &palette, canvas.theme);
            let marks = &marks[usize::from(scale == Scale::Narrow)..];
            for (&mark, x) in marks.iter().zip(x..) {
                canvas.mark(x, y, mark, style);
            }
        }
    }
    Some(VisibleSquares { area: squares, pitch, first })
}

fn grid(canvas: &mut Canvas, squares: Rect, palette: &Palette) {
    const CORNERS: [[char; 3]; 3] = [['┌', '┬', '┐'], ['├', '┼', '┤'], ['└', '┴', '┘']];
    let coloured = Style::new().fg(palette.lines).bg(palette.squares[0]);
    let style = if canvas.theme.has_colour { coloured } else { Style::new() };
    let edge = |at: u16, last: u16| usize::from(at > 0) + usize::from(at == last);
    for y in 0..=squares.height {
        for x in 0..=squares.width {
            let (unicode, ascii) = match (y % 2, x % 4) {
                (0, 0) => (CORNERS[edge(y, squares.height)][edge(x, squares.width)], '+'),
                (0, _) => ('─', '-'),
                (_, 0) => ('│', '|'),
                _ => continue,
            };
            let mark = if canvas.theme.has_unicode { unicode } else { ascii };
            canvas.mark(squares.x - 1 + x, squares.y - 1 + y, mark, style);
        }
    }
}

fn disc_colour(mark: char) -> Color {
    if mark == 'W' { WHITE } else { BLACK }
}

/// Without colour, brackets say what the background would.
fn small_square(look: &Look, scale: Scale, palette: &Palette, theme: Theme) -> ([char; 3], Style) {
    let is_drawn = theme.has_colour && theme.has_unicode;
    let mark = match look.mark {
        '-' if look.is_legal && is_drawn => '•',
        '-' if look.is_legal => '*',
        '-' if look.is_last => 'x',
        '-' if scale == Scale::Grid || (theme.has_colour && theme.has_shades) => ' ',
        '-' => '.',
        _ if is_drawn => '●',
        '*' => 'O',
        letter => letter,
    };
    let [left, right] = match look {
        Look { has_cursor: true, .. } => ['>', '<'],
        Look { is_last: true, .. } if !theme.has_colour => ['[', ']'],
        Look { is_flipped: true, .. } if !theme.has_colour => ['(', ')'],
        _ => [' ', ' '],
    };
    let background = match look {
        Look { has_cursor: true, .. } => palette.cursor,
        Look { is_last: true, .. } => palette.last,
        Look { is_flipped: true, .. } => palette.flipped,
        _ => palette.squares[usize::from(look.is_odd && scale != Scale::Grid)],
    };
    let letters = match look.mark {
        '-' if !look.is_last => LEGAL,
        mark => disc_colour(mark),
    };
    if let Some(label) = look.label.as_ref().filter(|it| it.len() == 1 || scale != Scale::Narrow) {
        let marks = match label.chars().collect::<Vec<_>>()[..] {
            [only] => [left, only, right],
            [sign, digit] => [sign, digit, right],
            [sign, tens, units] => [sign, tens, units],
            _ => [left, mark, right],
        };
        return (marks, label_style(look, background, theme));
    }
    let style = match look.mark {
        _ if !theme.has_colour && look.has_cursor => Style::new().reversed(),
        _ if !theme.has_colour => Style::new(),
        _ if theme.has_shades => Style::new().fg(letters).bg(background),
        // Bold makes a basic colour bright.
        'W' => Style::new().fg(Color::Gray).bold().bg(background),
        '-' if look.is_legal => Style::new().fg(Color::Yellow).bold().bg(background),
        _ => Style::new().fg(Color::Black).bg(background),
    };
    ([left, mark, right], style)
}

fn label_style(look: &Look, background: Color, theme: Theme) -> Style {
    let plain = Style::new();
    match (theme.has_colour, theme.has_shades) {
        (false, _) if look.has_cursor => plain.reversed(),
        (false, _) if look.is_advised => plain.bold(),
        (false, _) => plain,
        (true, true) if look.is_advised && !look.has_cursor => plain.fg(BLACK).bg(LEGAL).bold(),
        (true, true) if look.label.as_deref().is_some_and(|it| it == "!" || it == "#") => {
            plain.fg(WHITE).bg(WARNING).bold()
        }
        (true, true) => plain.fg(LEGAL).bg(background),
        (true, false) if look.is_advised && !look.has_cursor => {
            plain.fg(Color::Black).bg(Color::Gray)
        }
        (true, false) => plain.fg(Color::Black).bg(background),
    }
}

/// A disc is as high in each column as a circle is there, to an eighth of a cell.
fn block_square(canvas: &mut Canvas, area: Rect, look: &Look, palette: &Palette) {
    const FROM_BELOW: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let background =
        if look.has_cursor { CURSOR } else { palette.squares[usize::from(look.is_odd)] };
    let middle_x = area.x + area.width / 2;
    let middle_y = area.y + area.height / 2;
    let blank = Style::new().bg(background);
    let disc = blank.fg(disc_colour(look.mark));
    // In cells' widths, of which a cell is two high.
    let radius = f32::from(area.width - 2) / 2.0;
    for place in area.positions() {
        let (across, down) = (f32::from(place.x.abs_diff(middle_x)), place.y.abs_diff(middle_y));
        let reach = 4.0 * (radius * radius - across * across).max(0.0).sqrt();
        let eighths = (reach + 4.0 - 8.0 * f32::from(down)).round().clamp(0.0, 8.0) as usize;
        let (mark, style) = match eighths {
            _ if look.mark == '-' || across > radius || eighths == 0 => (' ', blank),
            // There are no such blocks that hang from above.
            ..8 if place.y > middle_y => (FROM_BELOW[8 - eighths], disc.reversed()),
            // In many fonts a full block leaves a seam.
            8 => (' ', disc.reversed()),
            _ => (FROM_BELOW[eighths], disc),
        };
        canvas.mark(place.x, place.y, mark, style);
    }
    if let Some(label) = &look.label {
        let width = label.len() as u16;
        let style = Style::reset().patch(label_style(look, background, canvas.theme));
        canvas.styled(Rect::new(middle_x - width / 2, middle_y, width, 1), label, style);
        return;
    }
    let behind = if look.mark == '-' { background } else { disc_colour(look.mark) };
    let (mark, colour) = match look {
        Look { is_last: true, .. } => (if look.mark == '-' { 'x' } else { '●' }, LAST_ON_DISC),
        Look { is_flipped: true, .. } => ('•', LAST_ON_DISC),
        Look { is_legal: true, .. } => ('•', LEGAL),
        _ => return,
    };
    canvas.mark(middle_x, middle_y, mark, Style::reset().fg(colour).bg(behind));
}
