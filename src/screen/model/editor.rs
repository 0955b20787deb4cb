//! The command line and its history.

use std::collections::VecDeque;

use crate::domain::game::steers_text;
use crate::formats::lines::MAX_LINE_BYTES;
use crate::protocol::secret_start;
use crate::screen::keys::{Direction, Key};

const MOST_HISTORY_LINES: usize = 100;
const MOST_HISTORY_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Editor {
    text: String,
    /// The cursor's offset in `text`, in bytes.
    cursor: usize,
    /// Where a secret began. It stays hidden even if the words before it are then spoiled.
    hidden_from: Option<usize>,
    /// Earlier lines, from the newest.
    history: VecDeque<String>,
    /// The line of the history that is shown, and what had been typed before.
    recalled: Option<(usize, String)>,
}

impl Editor {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn has_room_for(&self, mark: char) -> bool {
        self.text.len() + mark.len_utf8() <= MAX_LINE_BYTES
    }

    /// What may be shown before the cursor, and after it.
    pub fn shown(&self) -> [String; 2] {
        let is_hidden = |at: usize| self.hidden_from.is_some_and(|from| at >= from);
        [0..self.cursor, self.cursor..self.text.len()].map(|part| {
            let marks = self.text[part.clone()].char_indices();
            marks.map(|(at, mark)| if is_hidden(part.start + at) { '*' } else { mark }).collect()
        })
    }

    pub fn set(&mut self, text: &str) {
        self.text = text.to_owned();
        self.cursor = text.len();
        self.hidden_from = secret_start(text);
    }

    /// Empties the line, and keeps all of it but a secret.
    pub fn submit(&mut self) -> String {
        let kept = &self.text[..self.hidden_from.unwrap_or(self.text.len())];
        if !kept.trim().is_empty() && self.history.front().is_none_or(|last| last != kept) {
            self.history.push_front(kept.to_owned());
        }
        self.history.truncate(MOST_HISTORY_LINES);
        while self.history.iter().map(String::len).sum::<usize>() > MOST_HISTORY_BYTES {
            self.history.pop_back();
        }
        self.cursor = 0;
        self.hidden_from = None;
        self.recalled = None;
        std::mem::take(&mut self.text)
    }

    pub fn forget_history(&mut self) {
        self.history = VecDeque::new();
        self.recalled = None;
    }

    pub fn press(&mut self, key: Key) {
        let (before, after) = self.text.split_at(self.cursor);
        let (here, end) = (self.cursor, self.text.len());
        let left = || here - before.chars().next_back().map_or(0, char::len_utf8);
        let right = || here + after.chars().next().map_or(0, char::len_utf8);
        // A secret is one word, so that a jump does not tell where its blanks are.
        let hidden = self.hidden_from.filter(|&from| from < here);
        let word_left =
            || hidden.unwrap_or(before.trim_end().trim_end_matches(|it| it != ' ').len());
        let word_right = || {
            if hidden.is_some() || self.hidden_from == Some(here) {
                end
            } else {
                end - after.trim_start().trim_start_matches(|it| it != ' ').len()
            }
        };
        match key {
            Key::Text(mark) if !steers_text(mark) && self.has_room_for(mark) => {
                self.replace(here, here, mark.encode_utf8(&mut [0; 4]));
            }
            Key::Backspace => self.replace(left(), here, ""),
            Key::Delete | Key::Control(b'D') => self.replace(here, right(), ""),
            Key::Control(b'W') => self.replace(word_left(), here, ""),
            Key::Control(b'U') => self.replace(0, here, ""),
            Key::Control(b'K') => self.replace(here, end, ""),
            Key::Escape | Key::Control(b'C') => self.replace(0, end, ""),
            Key::Arrow(Direction::Left) | Key::Control(b'B') => self.cursor = left(),
            Key::Arrow(Direction::Right) | Key::Control(b'F') => self.cursor = right(),
            Key::WordLeft => self.cursor = word_left(),
            Key::WordRight => self.cursor = word_right(),
            Key::Home | Key::Control(b'A') => self.cursor = 0,
            Key::End | Key::Control(b'E') => self.cursor = end,
            Key::Arrow(Direction::Up) | Key::Control(b'P') => self.recall(true),
            Key::Arrow(Direction::Down) | Key::Control(b'N') => self.recall(false),
            _ => {}
        }
    }

    fn replace(&mut self, from: usize, to: usize, text: &str) {
        self.text.replace_range(from..to, text);
        self.cursor = from + text.len();
        self.recalled = None;
        let still_hidden = self.hidden_from.map(|start| {
            if start <= from { start } else { start.max(to) - (to - from) + text.len() }
        });
        let still_hidden = still_hidden.filter(|&start| start < self.text.len());
        self.hidden_from = still_hidden.into_iter().chain(secret_start(&self.text)).min();
    }

    fn recall(&mut self, is_older: bool) {
        let typed = || self.text[..self.hidden_from.unwrap_or(self.text.len())].to_owned();
        let (place, draft) = match self.recalled.clone() {
            Some((place, draft)) if is_older => (Some(place + 1), draft),
            Some((place, draft)) => (place.checked_sub(1), draft),
            None if is_older => (Some(0), typed()),
            None => return,
        };
        if let Some(line) = place.map_or(Some(&draft), |place| self.history.get(place)).cloned() {
            self.set(&line);
            self.recalled = place.map(|place| (place, draft));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::keys::Decoder;

    fn typed(editor: &mut Editor, keys: &str) -> String {
        for key in Decoder::new().decode(keys.as_bytes()) {
            editor.press(key);
        }
        editor.shown().join("|")
    }

    #[test]
    fn it_edits_as_a_shell_does() {
        let editor = &mut Editor::default();
        assert_eq!(typed(editor, "say héllo there\x17\x1b[D\x1b[D\x7f"), "say hél|o ");
        assert_eq!(typed(editor, "\x01\x1b[3~S\x1bf"), "Say| hélo ");
        assert_eq!(typed(editor, "\x0b it"), "Say it|");
        assert_eq!(editor.submit(), "Say it");
        assert_eq!(typed(editor, "f5\x1b[A\x1b[A"), "Say it|");
        assert_eq!(typed(editor, "\x1b[B"), "f5|");
    }

    #[test]
    fn a_password_is_never_shown_or_kept() {
        let editor = &mut Editor::default();
        assert_eq!(typed(editor, "login ann a b c"), "login ann *****|");
        assert_eq!(typed(editor, "\x01\x1bf\x17"), "| ann *****");
        assert_eq!(typed(editor, "\x1bf\x1b[C\x15say "), "****|*****");
        assert_eq!(editor.submit(), "say a b c");
        typed(editor, "login ann sesame");
        assert_eq!(editor.submit(), "login ann sesame");
        assert_eq!(editor.history, ["login ann "]);
        assert_eq!(typed(editor, "password x\x15games"), "games|");
    }
}
