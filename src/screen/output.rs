//! What is sent to the terminal: its modes, and the cells that differ from those that it has.
//!
//! ratatui's own `Terminal` keeps two whole frames, which for 80 by 24 is over 150 KB. This keeps
//! eight bytes a cell, and can be given a part of the screen, so a clock's tick draws only the clock.

use std::hash::BuildHasher;
use std::io::Write;

use ratatui_core::buffer::{Buffer, Cell};
use ratatui_core::layout::{Position, Size};
use ratatui_core::style::{Color, Modifier};
use rustc_hash::FxBuildHasher;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The alternate screen, with no wrapping at the margin, and with pastes bracketed.
pub const OPEN: &str = "\x1b[?1049h\x1b[?7l\x1b[?2004h";
/// Prints a disc and asks where the cursor is. It is in column 2 only if the terminal reads UTF-8,
/// and takes a disc for one cell.
pub const UNICODE_PROBE: &str = "\x1b[H●\x1b[6n";
pub const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
pub const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";
/// Undoes `OPEN`. It clears first, for a terminal that has no alternate screen.
pub const CLOSE: &str = "\x1b[0m\x1b[H\x1b[2J\x1b[?2004l\x1b[?7h\x1b[?1049l";
pub const BELL: &str = "\x07";

/// A letter under more marks than this is not sent.
const MOST_SYMBOL_BYTES: usize = 32;
/// The modifiers, each with the codes that turn it off and on.
const MODIFIERS: [(Modifier, [u8; 2]); 2] =
    [(Modifier::BOLD, [22, 1]), (Modifier::REVERSED, [27, 7])];
/// The basic colours, in the order of their codes.
const BASIC_COLOURS: [Color; 8] = [
    Color::Black,
    Color::Red,
    Color::Green,
    Color::Yellow,
    Color::Blue,
    Color::Magenta,
    Color::Cyan,
    Color::Gray,
];
/// The right half of a wide character.
const COVERED: u64 = u64::MAX;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Pen {
    foreground: Color,
    background: Color,
    modifier: Modifier,
}

#[derive(Default)]
pub struct Output {
    width: usize,
    /// What the terminal shows, packed.
    cells: Vec<u64>,
    pen: Pen,
    cursor: Option<Position>,
}

impl Output {
    pub fn clear(&mut self, size: Size, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\x1b[0m\x1b[2J");
        let (width, height) = (usize::from(size.width), usize::from(size.height));
        *self =
            Output { width, cells: vec![pack(&Cell::EMPTY); width * height], ..Output::default() };
    }

    /// `frame` may be any part of the screen.
    pub fn update(&mut self, frame: &Buffer, has_unicode: bool, out: &mut Vec<u8>) {
        let mut covered = 0;
        for (place, cell) in frame.area.positions().zip(&frame.content) {
            let index = usize::from(place.y) * self.width + usize::from(place.x);
            let Some(shown) = self.cells.get_mut(index) else { break };
            if covered > 0 && place.x > frame.area.x {
                *shown = COVERED;
                covered -= 1;
                continue;
            }
            let symbol = cell.symbol();
            let width = if symbol.len() == 1 { 1 } else { symbol.width().max(1) };
            covered = width - 1;
            let packed = pack(cell);
            if *shown != packed {
                *shown = packed;
                self.move_to(place, out);
                // A blank can be written in any colour.
                let foreground = if is_blank(cell) && self.pen.background == cell.bg {
                    self.pen.foreground
                } else {
                    cell.fg
                };
                self.take_pen(
                    Pen { foreground, background: cell.bg, modifier: cell.modifier },
                    out,
                );
                self.put(place, symbol, width, has_unicode, out);
            }
        }
    }

    fn put(
        &mut self,
        place: Position,
        symbol: &str,
        width: usize,
        has_unicode: bool,
        out: &mut Vec<u8>,
    ) {
        let can_send = (has_unicode || symbol.is_ascii())
            && symbol.len() <= MOST_SYMBOL_BYTES
            && !symbol.contains(char::is_control)
            // Such a mark would join the cell before.
            && !symbol.starts_with(|mark: char| mark.width() == Some(0));
        let is_width_sure =
            symbol.chars().all(|mark| matches!(mark, ..'\u{300}' | '•' | '─'..='●'));
        if !can_send {
            out.extend(std::iter::repeat_n(b'?', width));
        } else if is_width_sure {
            out.extend_from_slice(symbol.as_bytes());
        } else {
            // A terminal may take it for narrower than we do, and would leave what was there.
            out.extend(std::iter::repeat_n(b' ', width));
            self.cursor = None;
            self.move_to(place, out);
            out.extend_from_slice(symbol.as_bytes());
            self.cursor = None;
            return;
        }
        // In the last column the cursor stays where it is.
        let next = Position::new(place.x + width as u16, place.y);
        self.cursor = Some(next).filter(|at| usize::from(at.x) < self.width);
    }

    pub fn move_to(&mut self, place: Position, out: &mut Vec<u8>) {
        // Writing to a `Vec` cannot fail.
        let _ = match self.cursor.replace(place) {
            Some(at) if at == place => Ok(()),
            Some(at) if at.y == place.y && at.x < place.x => {
                write!(out, "\x1b[{}C", place.x - at.x)
            }
            _ => write!(out, "\x1b[{};{}H", place.y + 1, place.x + 1),
        };
    }

    fn take_pen(&mut self, pen: Pen, out: &mut Vec<u8>) {
        let mut old = std::mem::replace(&mut self.pen, pen);
        if old == pen {
            return;
        }
        out.extend_from_slice(b"\x1b[");
        // A VT100 can only turn all off at once, which is also shortest where there is no colour.
        if pen.foreground == Color::Reset && pen.background == Color::Reset {
            out.extend_from_slice(b"0;");
            old = Pen::default();
        }
        for (modifier, [off, on]) in MODIFIERS {
            let is_on = pen.modifier.contains(modifier);
            if is_on != old.modifier.contains(modifier) {
                let _ = write!(out, "{};", if is_on { on } else { off });
            }
        }
        for (layer, old, new) in
            [(3, old.foreground, pen.foreground), (4, old.background, pen.background)]
        {
            let _ = match new {
                _ if new == old => Ok(()),
                Color::Indexed(index) => write!(out, "{layer}8;5;{index};"),
                _ if let Some(code) = basic_code(new) => write!(out, "{layer}{code};"),
                _ => write!(out, "{layer}9;"),
            };
        }
        out.pop_if(|last| *last == b';');
        out.push(b'm');
    }
}

fn basic_code(colour: Color) -> Option<usize> {
    BASIC_COLOURS.iter().position(|&basic| basic == colour)
}

fn is_blank(cell: &Cell) -> bool {
    cell.symbol() == " " && !cell.modifier.contains(Modifier::REVERSED)
}

/// A symbol of more than four bytes is known by its hash.
fn pack(cell: &Cell) -> u64 {
    let symbol = match cell.symbol().as_bytes() {
        short @ ([_] | [_, _] | [_, _, _] | [_, _, _, _]) => {
            short.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte))
        }
        long => FxBuildHasher.hash_one(long) >> 32,
    };
    let colour = |colour| match colour {
        Color::Indexed(index) => u64::from(index) + 1,
        _ => basic_code(colour).map_or(0, |code| 257 + code as u64),
    };
    let foreground = if is_blank(cell) { 0 } else { colour(cell.fg) };
    symbol | foreground << 32 | colour(cell.bg) << 41 | u64::from(cell.modifier.bits()) << 50
}
