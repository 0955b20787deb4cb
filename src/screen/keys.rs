//! A terminal's bytes into keys and clicks.
//!
//! General parsers take Alt-] or Alt-P for the start of a string that swallows all that follows.

use ratatui_core::layout::Position;

const ESCAPE: u8 = 0x1b;
/// No key's sequence is longer.
const MOST_PENDING: usize = 32;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Text(char),
    /// A character of a paste, which is only ever text.
    Pasted(char),
    /// A control key, with its letter in upper case.
    Control(u8),
    Enter,
    Tab,
    BackTab,
    Escape,
    Backspace,
    Delete,
    Arrow(Direction),
    WordLeft,
    WordRight,
    Home,
    End,
    PageUp,
    PageDown,
    Click(Position),
    Wheel(Direction),
    /// The terminal says that its cursor is in this column, from 1.
    CursorReport(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Default)]
pub struct Decoder {
    /// The start of a sequence or of a character.
    pending: Vec<u8>,
    is_after_return: bool,
    /// None outside a paste.
    paste: Option<Paste>,
}

#[derive(Default)]
struct Paste {
    /// Line ends or tabs have come since the last character.
    has_gap: bool,
}

impl Paste {
    /// Line ends and tabs become one blank before the next character, and other keys are dropped.
    fn take(&mut self, key: Key, keys: &mut Vec<Key>) {
        match key {
            Key::Text(mark) => {
                if std::mem::take(&mut self.has_gap) {
                    keys.push(Key::Pasted(' '));
                }
                keys.push(Key::Pasted(mark));
            }
            Key::Enter | Key::Tab => self.has_gap = true,
            _ => {}
        }
    }
}

impl Decoder {
    /// The rest of the Enter that opened the screen may be yet to come.
    pub fn new() -> Decoder {
        Decoder { pending: Vec::new(), is_after_return: true, paste: None }
    }

    pub fn decode(&mut self, bytes: &[u8]) -> Vec<Key> {
        let mut keys = Vec::new();
        for &byte in bytes {
            self.push(byte, &mut keys);
        }
        keys
    }

    /// Whether the last byte may be the Escape key, or may begin a sequence.
    pub fn is_in_doubt(&self) -> bool {
        self.pending == [ESCAPE] && self.paste.is_none()
    }

    /// Takes a lone escape byte for the Escape key, once nothing has followed it.
    pub fn settle(&mut self) -> Option<Key> {
        if !self.is_in_doubt() {
            return None;
        }
        self.pending.clear();
        Some(Key::Escape)
    }

    fn push(&mut self, byte: u8, keys: &mut Vec<Key>) {
        let is_after_return = std::mem::replace(&mut self.is_after_return, byte == b'\r');
        self.pending.push(byte);
        let key = match self.pending[..] {
            [b'\n' | 0] if is_after_return => None,
            [ESCAPE] | [ESCAPE, b'[' | b'O'] => return,
            _ if self.pending == PASTE_START => {
                self.paste.get_or_insert_default();
                None
            }
            _ if self.pending == PASTE_END => {
                self.paste = None;
                None
            }
            // In a paste this is no mouse report, and must not swallow the paste's end.
            [ESCAPE, b'[', b'M'] if self.paste.is_some() => None,
            // The mouse, from a terminal that lacks SGR's form.
            [ESCAPE, b'[', b'M', button, x, y] => {
                let [button, x, y] = [button, x, y].map(|it| it.saturating_sub(32).into());
                mouse(button, x, y)
            }
            [ESCAPE, b'[', b'M', ..] => return,
            // Linux's console sends its function keys so.
            [ESCAPE, b'[', b'['] => return,
            [ESCAPE, b'[' | b'O', ref parameters @ .., b'@'..=b'~'] => sequence(parameters, byte),
            [ESCAPE, b'[' | b'O', .., b' '..=b'?'] => return self.pending.truncate(MOST_PENDING),
            [ESCAPE, b'b'] => Some(Key::WordLeft),
            [ESCAPE, b'f'] => Some(Key::WordRight),
            [ESCAPE, 0x7f] => Some(Key::Control(b'W')),
            [0..0x80] => Some(plain(byte)),
            [0x80..=0xff] => return,
            [0x80..=0xff, .., 0x80..0xc0] => match std::str::from_utf8(&self.pending) {
                Err(error) if error.error_len().is_none() => return,
                text => Some(Key::Text(
                    text.ok().and_then(|it| it.chars().next()).unwrap_or('\u{fffd}'),
                )),
            },
            // The byte does not belong to what came before it.
            _ => {
                let broken = match self.pending[..] {
                    [ESCAPE, _] => Some(Key::Escape),
                    [ESCAPE, ..] => None,
                    _ => Some(Key::Text('\u{fffd}')),
                };
                self.finish(broken, keys);
                return self.push(byte, keys);
            }
        };
        self.finish(key, keys);
    }

    /// The pending bytes have come to this key, or to none.
    fn finish(&mut self, key: Option<Key>, keys: &mut Vec<Key>) {
        self.pending.clear();
        match (key, &mut self.paste) {
            (Some(key), Some(paste)) => paste.take(key, keys),
            (Some(key), None) => keys.push(key),
            (None, _) => {}
        }
    }
}

fn plain(byte: u8) -> Key {
    match byte {
        b'\r' | b'\n' => Key::Enter,
        b'\t' => Key::Tab,
        0x08 | 0x7f => Key::Backspace,
        ..0x20 => Key::Control(byte + b'@'),
        _ => Key::Text(byte.into()),
    }
}

fn sequence(parameters: &[u8], last: u8) -> Option<Key> {
    let parameters = std::str::from_utf8(parameters).ok()?;
    let numbers = parameters.trim_start_matches('<').split(';').filter(|it| !it.is_empty());
    let numbers: Vec<u16> = numbers.map(|it| it.parse().ok()).collect::<Option<_>>()?;
    Some(match (last, &numbers[..]) {
        (b'M', &[button, x, y]) if parameters.starts_with('<') => return mouse(button, x, y),
        // A keypad's Enter.
        (b'M', []) => Key::Enter,
        (b'R', &[_, column]) => Key::CursorReport(column),
        (b'A', _) => Key::Arrow(Direction::Up),
        (b'B', _) => Key::Arrow(Direction::Down),
        (b'C', [_, 3 | 5]) => Key::WordRight,
        (b'D', [_, 3 | 5]) => Key::WordLeft,
        (b'C', _) => Key::Arrow(Direction::Right),
        (b'D', _) => Key::Arrow(Direction::Left),
        (b'H', _) | (b'~', [1 | 7, ..]) => Key::Home,
        (b'F', _) | (b'~', [4 | 8, ..]) => Key::End,
        (b'Z', _) => Key::BackTab,
        (b'~', [3, ..]) => Key::Delete,
        (b'~', [5, ..]) => Key::PageUp,
        (b'~', [6, ..]) => Key::PageDown,
        _ => return None,
    })
}

fn mouse(button: u16, x: u16, y: u16) -> Option<Key> {
    Some(match button {
        0 => Key::Click(Position::new(x.checked_sub(1)?, y.checked_sub(1)?)),
        64 => Key::Wheel(Direction::Up),
        65 => Key::Wheel(Direction::Down),
        // A second wheel, or the first with Shift.
        66 | 68 => Key::Wheel(Direction::Left),
        67 | 69 => Key::Wheel(Direction::Right),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_the_same_however_their_bytes_are_split() {
        let bytes = "\nf\r\n\r\0é字\x1b[A\x1bOD\x1b[1;5C\x1b[3~\x1b[<0;5;2M\x1b[<0;5;2m\x1b[M !\"\x1b[[A\x1b]x\x15";
        let click = |x, y| Key::Click(Position::new(x, y));
        let expected = [
            &[Key::Text('f'), Key::Enter, Key::Enter, Key::Text('é'), Key::Text('字')][..],
            &[Key::Arrow(Direction::Up), Key::Arrow(Direction::Left), Key::WordRight, Key::Delete],
            &[click(4, 1), click(0, 1), Key::Escape, Key::Text(']'), Key::Text('x')],
            &[Key::Control(b'U')],
        ];
        for size in 1..bytes.len() {
            let mut decoder = Decoder::new();
            let keys = bytes.as_bytes().chunks(size).flat_map(|chunk| decoder.decode(chunk));
            assert_eq!(keys.collect::<Vec<_>>(), expected.concat(), "{size}");
        }
    }

    #[test]
    fn a_paste_is_only_text_whatever_it_holds_and_however_it_is_split() {
        let text = "é\r\nb\n\n\tc\x04\x03\x7f\x15\x1b[A\x1b[<0;5;2M\x1b[200~d\r";
        let mut expected = Vec::from_iter("é b cd".chars().map(Key::Pasted));
        expected.push(Key::Enter);
        for tail in ["", "\x1b", "\x1b[", "\x1b[M", "\x1b[[", "\x1bO"] {
            let bytes = format!("\x1b[200~{text}{tail}\x1b[201~\r");
            for size in 1..bytes.len() {
                let mut decoder = Decoder::new();
                let keys = bytes.as_bytes().chunks(size).flat_map(|chunk| decoder.decode(chunk));
                assert_eq!(keys.collect::<Vec<_>>(), expected, "{tail:?} by {size}");
            }
        }
    }

    #[test]
    fn a_pause_in_the_end_of_a_paste_is_not_the_escape_key() {
        let mut decoder = Decoder::new();
        assert_eq!(decoder.decode(b"\x1b[200~a\x1b"), [Key::Pasted('a')]);
        assert_eq!(decoder.settle(), None);
        assert_eq!(decoder.decode(b"[201~b"), [Key::Text('b')]);
    }

    #[test]
    fn a_broken_sequence_or_character_does_not_swallow_enter() {
        let endless = format!("\x1b[{}\r", "1".repeat(1_000));
        assert_eq!(Decoder::new().decode(endless.as_bytes()), [Key::Enter]);
        assert_eq!(Decoder::new().decode(b"\xe9\r"), [Key::Text('\u{fffd}'), Key::Enter]);
        assert_eq!(Decoder::new().decode(b"\x1b[<0;0;0M\x1b[<0;99999;1M\r"), [Key::Enter]);
    }
}
