//! One screen: bytes, messages and the time go in, and lines and bytes come out.

use ratatui_core::layout::{Position, Size};

use super::draw::{self, Layout};
use super::keys::{Decoder, Key};
use super::model::{Model, Page, Theme, Tone};
use super::output::{self, Output};
use super::{controls, news};
use crate::domain::game::Millis;
use crate::protocol::Message;
use crate::server::connection::Input;

/// The size of a terminal that does not give its own.
const USUAL_SIZE: Size = Size::new(80, 24);
/// The rest of a larger window stays blank.
const LARGEST_SIZE: Size = Size::new(200, 64);
/// Frames of the usual size are this far apart at least, and larger ones further.
const FRAME_MS: Millis = 15;
/// An escape byte that nothing follows for this long is the Escape key.
pub const ESCAPE_MS: Millis = 100;
const DOUBLE_CLICK_MS: Millis = 400;
/// Ticks are put off to a multiple of this, so that many screens share one wake-up.
const TICK_GRAIN_MS: Millis = 25;
/// With this many lines waiting, no more keys are read.
const MOST_UNSENT: usize = 64;

pub struct Screen {
    model: Model,
    decoder: Decoder,
    output: Output,
    /// Where things were in the last frame.
    layout: Layout,
    /// The theme that the terminal has been set to. None before the first frame.
    theme: Option<Theme>,
    is_probing: bool,
    is_stale: bool,
    drawn_at: Millis,
    tick_at: Option<Millis>,
    last_click: Option<Click>,
    has_ended: bool,
}

#[derive(Clone, Copy)]
struct Click {
    place: Position,
    page: Page,
    at: Millis,
}

impl Click {
    /// Whether this is the second half of a double click. In a replay or an analysis each click is a step.
    fn doubles(self, last: Click) -> bool {
        let is_stepping =
            last.page == self.page && matches!(self.page, Page::Replay | Page::Analysis);
        last.place == self.place && self.at.abs_diff(last.at) < DOUBLE_CLICK_MS && !is_stepping
    }
}

impl Screen {
    pub fn new(now: Millis) -> Screen {
        let mut model = Model::default();
        model.size = USUAL_SIZE;
        model.last_key_at = now;
        model.theme =
            Theme { has_colour: true, has_shades: true, has_unicode: false, has_mouse: true };
        Screen {
            model,
            decoder: Decoder::new(),
            output: Output::default(),
            layout: Layout::default(),
            theme: None,
            is_probing: true,
            is_stale: true,
            drawn_at: 0,
            tick_at: None,
            last_click: None,
            has_ended: false,
        }
    }

    /// A side of 0 is one that the terminal does not know.
    pub fn resize(&mut self, Size { width, height }: Size) {
        let side =
            |given: u16, usual, largest: u16| if given == 0 { usual } else { given.min(largest) };
        let width = side(width, USUAL_SIZE.width, LARGEST_SIZE.width);
        self.model.size = Size::new(width, side(height, USUAL_SIZE.height, LARGEST_SIZE.height));
        if let Some(game) = self.model.shown_mut() {
            game.to_reveal = if game.shows_cursor { Some(game.cursor) } else { game.last() };
        }
        self.model.wants_repaint = true;
        self.is_stale = true;
    }

    /// Whether a terminal with this `TERM` can place its cursor.
    pub fn can_be_drawn_on(name: &str) -> bool {
        !name.to_ascii_lowercase().starts_with("dumb")
    }

    /// `name` is as in `TERM`. Nearly all that are in use have 256 colours.
    pub fn set_terminal_type(&mut self, name: &str) {
        let name = name.to_ascii_lowercase();
        let is_old = ["vt1", "vt2", "vt3", "vt4", "vt5"].iter().any(|it| name.starts_with(it));
        if is_old
            || name.ends_with("-m")
            || name.ends_with("-mono")
            || ["ansi", "dumb"].contains(&&*name)
        {
            self.do_without_colour();
        }
        // Linux's console takes the codes of 256 colours, but shows most backgrounds as black.
        let has_few_colours = name.contains("linux")
            || name.starts_with("cons25")
            || ["-color", "-8color", "-16color"].iter().any(|ending| name.ends_with(ending));
        self.model.theme.has_shades = !has_few_colours;
        self.is_stale = true;
    }

    pub fn do_without_colour(&mut self) {
        self.model.theme.has_colour = false;
        self.is_stale = true;
    }

    /// Something that the transport has to say, which the screen would otherwise hide.
    pub fn warn(&mut self, text: &str) {
        self.model.messages.add(Tone::Error, text);
    }

    pub fn take_keys(&mut self, bytes: &[u8], now: Millis) {
        for key in self.decoder.decode(bytes) {
            self.press(key, now);
        }
        self.model.last_key_at = now;
    }

    /// The terminal will send no more.
    pub fn end_input(&mut self) {
        self.has_ended = true;
    }

    fn press(&mut self, key: Key, now: Millis) {
        self.is_stale = true;
        match key {
            Key::CursorReport(column) if std::mem::take(&mut self.is_probing) => {
                self.model.theme.has_unicode = column == 2;
            }
            Key::Click(place) => {
                // The second half of a double click would land on what the first has opened.
                let click = Click { place, page: self.model.page, at: now };
                let is_second =
                    self.last_click.replace(click).is_some_and(|last| click.doubles(last));
                if let Some(target) = self.layout.target_at(place)
                    && (!is_second || target.can_repeat())
                {
                    controls::click(&mut self.model, target);
                }
            }
            key => controls::press(&mut self.model, key),
        }
    }

    pub fn show(&mut self, message: Message, now: Millis) {
        news::receive(&mut self.model, message, now);
        self.model.advance(now);
        self.is_stale = true;
    }

    pub fn next_line(&mut self) -> Option<Input> {
        match self.model.requests.next_line() {
            None if self.has_ended => Some(Input::End),
            line => line,
        }
    }

    pub fn has_lines(&self) -> bool {
        self.model.requests.unsent() > 0
    }

    pub fn wants_keys(&self) -> bool {
        !self.has_ended && self.model.requests.unsent() < MOST_UNSENT
    }

    #[cfg(test)]
    pub(super) fn repaint_at_once(&mut self) {
        self.model.wants_repaint = true;
        self.is_stale = true;
        self.drawn_at = 0;
    }

    fn frame_ms(&self) -> Millis {
        let cells = |size: Size| Millis::from(size.width) * Millis::from(size.height);
        FRAME_MS.max(FRAME_MS * cells(self.model.size) / cells(USUAL_SIZE) / 2)
    }

    /// When `update` next has something to do, if nothing else happens.
    pub fn next_update(&self) -> Option<Millis> {
        let frame = self.is_stale.then(|| self.drawn_at + self.frame_ms());
        let escape = self.decoder.is_in_doubt().then_some(self.model.last_key_at + ESCAPE_MS);
        [frame, escape, self.tick_at, self.model.next_landing()].into_iter().flatten().min()
    }

    /// Does what is due, and adds what the terminal must be sent to `out`.
    pub fn update(&mut self, now: Millis, out: &mut Vec<u8>) {
        if now.abs_diff(self.model.last_key_at) >= ESCAPE_MS
            && let Some(key) = self.decoder.settle()
        {
            self.press(key, now);
        }
        self.is_stale |= self.model.advance(now);
        if self.model.is_open {
            self.model.keep_lobby_current();
        }
        if self.is_stale && now.abs_diff(self.drawn_at) >= self.frame_ms() {
            self.set_modes(out);
            let (frame, layout) = draw::frame(&mut self.model, now);
            self.layout = layout;
            self.output.update(&frame, self.model.theme.has_unicode, out);
            self.is_stale = false;
            self.drawn_at = now;
        } else if self.is_stale {
            // The frame that is due will draw the clocks too.
            self.tick_at = None;
            return;
        } else if self.tick_at.is_some_and(|due| due <= now) {
            for face in draw::clocks(&self.model, &self.layout, now) {
                self.output.update(&face, self.model.theme.has_unicode, out);
            }
        } else {
            return;
        }
        self.output.move_to(self.layout.cursor, out);
        let tick_at = self.model.shown().and_then(|game| game.next_tick(now));
        self.tick_at = tick_at.map(|due| due.next_multiple_of(TICK_GRAIN_MS));
    }

    fn set_modes(&mut self, out: &mut Vec<u8>) {
        let theme = self.model.theme;
        let mut modes = Vec::new();
        let before = self.theme.replace(theme);
        if before.is_none() {
            modes.extend([output::OPEN, output::UNICODE_PROBE]);
        }
        if before.map(|it| it.has_mouse) != Some(theme.has_mouse) {
            modes.push(if theme.has_mouse { output::MOUSE_ON } else { output::MOUSE_OFF });
        }
        if std::mem::take(&mut self.model.wants_bell) {
            modes.push(output::BELL);
        }
        out.extend_from_slice(modes.concat().as_bytes());
        let has_new_letters = before.map(|it| it.has_unicode) != Some(theme.has_unicode);
        if std::mem::take(&mut self.model.wants_repaint) || has_new_letters {
            self.output.clear(self.model.size, out);
        }
    }

    /// Leaves the terminal as it was, with the server's last words under what it had.
    pub fn close(&mut self, out: &mut Vec<u8>) {
        if self.theme.take().is_some() {
            out.extend_from_slice([output::MOUSE_OFF, output::CLOSE].concat().as_bytes());
        }
        for line in self.model.farewell.lines() {
            out.extend_from_slice(format!("{line}\r\n").as_bytes());
        }
    }
}
