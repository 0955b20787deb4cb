//! The parts of a screen together, and the page that is shown.

use std::collections::VecDeque;

use ratatui_core::layout::Size;

use super::editor::Editor;
use super::game::ShownGame;
use super::lobby::Lobby;
use super::messages::{Messages, Pager, Tone};
use super::requests::{Purpose, Requests};
use crate::domain::game::{GameId, Key, Millis, Name};
use crate::protocol::Printer;

const MOST_KEYS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Lobby,
    Game,
    Replay,
    Analysis,
}

/// What the terminal can do, or the user wants of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Theme {
    pub has_colour: bool,
    /// The terminal has 256 colours, and not just the basic eight.
    pub has_shades: bool,
    pub has_unicode: bool,
    pub has_mouse: bool,
}

#[derive(Default)]
pub struct Model {
    /// The server has said how the connection stands.
    pub is_open: bool,
    /// The club's name.
    pub title: String,
    pub size: Size,
    pub theme: Theme,
    pub page: Page,
    pub lobby: Lobby,
    /// The connection's current game.
    pub game: Option<ShownGame>,
    pub replay: Option<ShownGame>,
    /// The analysis board, for as long as the server has it open.
    pub analysis: Option<ShownGame>,
    pub pager: Option<Pager>,
    /// The button that the keys are on, if they are on the buttons and not the board.
    pub chosen_button: Option<usize>,
    pub messages: Messages,
    pub editor: Editor,
    /// The line that stood before a password which was asked for by itself.
    pub password_prompt: Option<String>,
    pub requests: Requests,
    /// Words the replies that have no place of their own, as they would be in lines.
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
    /// The server's last words, which are printed when the screen has closed.
    pub farewell: String,
}

impl Model {
    pub fn name(&self) -> Name {
        self.name.clone().unwrap_or_else(Name::guest)
    }

    pub fn rename(&mut self, name: Name) {
        self.name = Some(name);
        self.lobby.is_progress_stale = true;
        self.lobby.is_own_stale = true;
    }

    pub fn shown(&self) -> Option<&ShownGame> {
        match self.page {
            Page::Lobby => None,
            Page::Game => self.game.as_ref(),
            Page::Replay => self.replay.as_ref(),
            Page::Analysis => self.analysis.as_ref(),
        }
    }

    pub fn shown_mut(&mut self) -> Option<&mut ShownGame> {
        match self.page {
            Page::Lobby => None,
            Page::Game => self.game.as_mut(),
            Page::Replay => self.replay.as_mut(),
            Page::Analysis => self.analysis.as_mut(),
        }
    }

    pub fn current(&mut self, game: GameId) -> Option<&mut ShownGame> {
        self.game.as_mut().filter(|shown| shown.view.game == game)
    }

    pub fn turn_to(&mut self, page: Page) {
        // A move that is typed at a game must not go to a board that is out of sight.
        if page == Page::Game && self.analysis.take().is_some() {
            self.requests.ask(Purpose::Board, "analyse off".to_owned());
        }
        if std::mem::replace(&mut self.page, page) != page {
            self.lobby.forget_lists();
            self.messages.put_away_old();
            self.lobby.is_own_stale = true;
            self.lobby.is_progress_stale = true;
            self.pager = None;
            self.chosen_button = None;
            if let Some(game) = &mut self.game {
                game.ahead = None;
            }
        }
    }

    /// Shows the positions whose time has come, and then plays a move that was made ahead. Gives true if
    /// the page has changed.
    pub fn advance(&mut self, now: Millis) -> bool {
        let mut has_changed = false;
        for shown in self.game.iter_mut().chain(&mut self.analysis) {
            has_changed |= shown.advance(now);
            while let Some(sentence) = shown.landing.take_pass(shown.view.moves) {
                self.messages.add(Tone::News, &sentence);
                has_changed = true;
            }
        }
        let Some(game) = self.game.as_mut().filter(|it| !it.takes_move_ahead()) else {
            return has_changed;
        };
        let Some(played) = game.ahead.take() else { return has_changed };
        if game.is_own_move() {
            self.requests.ask_for_user(format!("{}: {played} @{}", game.view.game, game.view.seq));
        }
        true
    }

    /// When `advance` next has a position to show.
    pub fn next_landing(&self) -> Option<Millis> {
        self.game.iter().chain(&self.analysis).filter_map(|it| it.landing.due()).min()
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

    /// Asks for what the page that is shown lacks, and stops the notices that it has no use for.
    pub fn keep_lobby_current(&mut self) {
        let is_shown = self.page == Page::Lobby;
        if is_shown != self.lobby.is_following {
            self.lobby.is_following = is_shown;
            self.requests
                .ask(Purpose::Lists, if is_shown { "lobby" } else { "lobby off" }.to_owned());
        }
        let is_reading = self.requests.awaits(|purpose| *purpose == Purpose::OwnGames);
        if is_shown && self.lobby.is_own_stale && !is_reading {
            self.lobby.is_own_stale = false;
            self.requests.ask(Purpose::OwnGames, "games mine".to_owned());
        }
        if is_shown && std::mem::take(&mut self.lobby.is_progress_stale) {
            self.requests.ask_once(Purpose::Progress, "progress".to_owned());
        }
    }
}
