//! A frame as it is drawn, and where in it things can be clicked.

use std::borrow::Cow;

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::{Position, Rect, Size};
use ratatui_core::style::Style;
use unicode_width::UnicodeWidthStr;

use super::styles::{Role, style};
use crate::screen::model::{Action, Place, Theme};

#[derive(Clone)]
pub enum Target {
    Action(Action),
    Square(Place),
    Pager,
}

impl Target {
    /// Whether two quick clicks mean it twice.
    pub fn can_repeat(&self) -> bool {
        matches!(self, Target::Action(Action::Change(_)))
    }
}

/// The squares of a board that can be seen.
pub struct VisibleSquares {
    pub area: Rect,
    pub pitch: Size,
    pub first: Place,
}

#[derive(Default)]
pub struct Layout {
    /// What can be clicked. A later target lies over an earlier one.
    pub targets: Vec<(Rect, Target)>,
    pub squares: Option<VisibleSquares>,
    /// Where each seat's clock is.
    pub clocks: [Rect; 2],
    pub cursor: Position,
}

impl Layout {
    pub fn target_at(&self, place: Position) -> Option<Target> {
        let target = self.targets.iter().rfind(|(area, _)| area.contains(place));
        if let Some((_, target)) = target {
            return Some(target.clone());
        }
        let VisibleSquares { area, pitch, first: (row, column) } = self.squares.as_ref()?;
        if !area.contains(place) {
            return None;
        }
        let down = (place.y - area.y) / pitch.height;
        let across = (place.x - area.x) / pitch.width;
        Some(Target::Square((row + down as u8, column + across as u8)))
    }
}

pub struct Canvas {
    pub buffer: Buffer,
    pub theme: Theme,
    pub layout: Layout,
}

impl Canvas {
    pub fn new(area: Rect, theme: Theme) -> Canvas {
        Canvas { buffer: Buffer::empty(area), theme, layout: Layout::default() }
    }

    /// Writes as much as fits in the first line of `area`, and gives the rest of that line. Control
    /// characters are left out.
    pub fn text(&mut self, area: Rect, text: &str, role: Role) -> Rect {
        self.styled(area, text, style(role, self.theme))
    }

    pub fn styled(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        let area = area.intersection(self.buffer.area);
        if area.is_empty() {
            return area;
        }
        let (end, _) = self.buffer.set_stringn(area.x, area.y, text, area.width.into(), style);
        Rect::new(end, area.y, area.right() - end, 1)
    }

    /// Writes at the right end of `area`, and gives the part to the left of the text.
    pub fn text_at_end(&mut self, mut area: Rect, text: &str, role: Role) -> Rect {
        self.text(cut_right(&mut area, width(text)), text, role);
        area
    }

    pub fn mark(&mut self, x: u16, y: u16, mark: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.set_char(mark).set_style(style);
        }
    }

    pub fn fill(&mut self, area: Rect, role: Role) {
        for place in area.intersection(self.buffer.area).positions() {
            self.buffer[place].reset();
        }
        self.buffer.set_style(area, style(role, self.theme));
    }

    /// A title with a rule after it.
    pub fn heading(&mut self, area: Rect, title: &str) {
        let rest = self.text(area, title, Role::Strong);
        let rule = if self.theme.has_unicode { '─' } else { '-' };
        for x in rest.x + 1..rest.right() {
            self.mark(x, rest.y, rule, style(Role::Faint, self.theme));
        }
    }

    /// Draws a button, whose label is the command that it stands for, and gives the rest of the
    /// line. A button that does not fit is left out.
    pub fn button(&mut self, mut area: Rect, label: &str, role: Role, action: Action) -> Rect {
        let label = if self.theme.has_colour { format!(" {label} ") } else { format!("[{label}]") };
        if width(&label) <= area.width {
            let own = cut_left(&mut area, width(&label));
            self.text(own, &label, role);
            self.layout.targets.push((own, Target::Action(action)));
            cut_left(&mut area, 1);
        }
        area
    }
}

pub fn width(text: &str) -> u16 {
    text.width().try_into().unwrap_or(u16::MAX)
}

/// Breaks text into lines. The rest of a broken line is set in, so that users' text cannot pass for
/// a line of the server's.
pub fn wrap(text: &str, columns: u16) -> Vec<Cow<'_, str>> {
    let options = textwrap::Options::new(usize::from(columns).max(4)).subsequent_indent("  ");
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    text.lines().flat_map(|line| textwrap::wrap(line, &options)).collect()
}

/// Takes a strip off the top of `area`, or all of it if it is smaller. The other `cut_` functions
/// do so at the other sides.
pub fn cut_top(area: &mut Rect, rows: u16) -> Rect {
    let strip = Rect { height: rows.min(area.height), ..*area };
    area.y = strip.bottom();
    area.height -= strip.height;
    strip
}

pub fn cut_bottom(area: &mut Rect, rows: u16) -> Rect {
    let kept = cut_top(area, area.height.saturating_sub(rows));
    std::mem::replace(area, kept)
}

pub fn cut_left(area: &mut Rect, columns: u16) -> Rect {
    let strip = Rect { width: columns.min(area.width), ..*area };
    area.x = strip.right();
    area.width -= strip.width;
    strip
}

pub fn cut_right(area: &mut Rect, columns: u16) -> Rect {
    let kept = cut_left(area, area.width.saturating_sub(columns));
    std::mem::replace(area, kept)
}
