//! The parts of a screen together, and the page that is shown.

use std::collections::VecDeque;

use ratatui_core::layout::Size;

use super::editor::Editor;
use super::game::ShownGame;
use super::lobby::{List, Lobby};
use super::messages::{Messages, Pager, Tone};
use super::requests::{Purpose, Requests};
use crate::domain::game::{GameId, Key, Millis, Name};
use crate::protocol::Printer;

const MOST_KEYS: usize = 64;
/// The lobby's lists are read again after a tenth of the time since the last key, within these.
const REFRESH_MS: (Millis, Millis) = (2_000, 60_000);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Lobby,
    Game,
    Replay,
}

/// What the terminal can do, or the user wants of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Theme {
    pub has_colour: bool,
    /// It has 256 colours, and not just the basic eight.
    pub has_shades: bool,
    pub has_unicode: bool,
    pub has_mouse: bool,
}

#[derive(Default)]
pub struct Model {
    /// The server has said how the connection stands.
    pub is_open: bool,
    pub size: Size,
    pub theme: Theme,
    pub page: Page,
    pub lobby: Lobby,
    /// The connection's current game.
    pub game: Option<ShownGame>,
    pub replay: Option<ShownGame>,
    pub pager: Option<Pager>,
    pub messages: Messages,
    pub editor: Editor,
    /// The line that stood before a password which was asked for by itself.
    pub password_prompt: Option<String>,
    pub requests: Requests,
    /// It words the replies that have no place of their own, as it would in lines.
    pub printer: Printer,
    name: Option<Name>,
    /// Names in lower case.
    pub muted: Vec<String>,
    keys: VecDeque<(GameId, Key)>,
    pub last_key_at: Millis,
    /// The window has room for a game's chat.
    pub shows_chat: bool,
    pub wants_bell: bool,
    pub wants_repaint: bool,
    /// It is printed when the screen has closed.
    pub farewell: String,
}

impl Model {
    pub fn name(&self) -> Name {
        self.name.clone().unwrap_or_else(Name::guest)
    }

    pub fn rename(&mut self, name: Name) {
        self.name = Some(name);
        self.lobby.is_own_stale = true;
    }

    pub fn shown(&self) -> Option<&ShownGame> {
        match self.page {
            Page::Lobby => None,
            Page::Game => self.game.as_ref(),
            Page::Replay => self.replay.as_ref(),
        }
    }

    pub fn shown_mut(&mut self) -> Option<&mut ShownGame> {
        match self.page {
            Page::Lobby => None,
            Page::Game => self.game.as_mut(),
            Page::Replay => self.replay.as_mut(),
        }
    }

    pub fn current(&mut self, game: GameId) -> Option<&mut ShownGame> {
        self.game.as_mut().filter(|shown| shown.view.game == game)
    }

    pub fn turn_to(&mut self, page: Page) {
        if std::mem::replace(&mut self.page, page) != page {
            self.lobby.forget_lists();
            self.messages.put_away_old();
            (self.lobby.is_own_stale, self.pager) = (true, None);
        }
    }

    pub fn ask_for_password(&mut self, start: String) {
        self.editor.set(&start);
        self.messages.add(Tone::Prompt, "Now type the password. It is not shown.");
        self.password_prompt = Some(start);
    }

    pub fn keep_key(&mut self, game: GameId, key: &Key) {
        self.keys.retain(|(kept, _)| *kept != game);
        self.keys.truncate(MOST_KEYS - 1);
        self.keys.push_front((game, key.clone()));
    }

    pub fn key(&self, game: GameId) -> Option<&Key> {
        self.keys.iter().find(|(kept, _)| *kept == game).map(|(_, key)| key)
    }

    /// When the lobby's lists are next to be read.
    pub fn next_refresh(&self) -> Option<Millis> {
        let is_reading = self.requests.awaits(|purpose| matches!(purpose, Purpose::List(_)));
        let due = if self.lobby.is_own_stale { 0 } else { self.lobby.refresh_at };
        (self.page == Page::Lobby && !is_reading).then_some(due)
    }

    pub fn refresh_lobby(&mut self, now: Millis) {
        let is_own_stale = std::mem::take(&mut self.lobby.is_own_stale);
        for list in List::ALL {
            let is_due = match list {
                List::Own | List::Invited => is_own_stale,
                // An account is not told of moves in the games that it is not at.
                List::Turn => is_own_stale || self.name().is_account(),
                _ => true,
            };
            if let Some(command) = list.command().filter(|_| is_due) {
                self.requests.ask(Purpose::List(list), command.to_owned());
            }
        }
        let pause = now.saturating_sub(self.last_key_at) / 10;
        self.lobby.refresh_at = now + pause.clamp(REFRESH_MS.0, REFRESH_MS.1);
    }

    pub fn note_key(&mut self, now: Millis) {
        self.last_key_at = now;
        self.lobby.refresh_at = self.lobby.refresh_at.min(now + REFRESH_MS.0);
    }
}
