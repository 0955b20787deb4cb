//! What a connection remembers from one command to the next.

use std::collections::BTreeSet;

use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::joined_games::JoinedGames;
use crate::domain::account::Digest;
use crate::domain::game::{Name, Replay};
use crate::protocol::{FormerNames, ScreenStart, Style};
use crate::server::feed::Stretch;

pub struct Session {
    pub name: Name,
    pub former_names: FormerNames,
    pub login: Option<Box<Login>>,
    /// Names in lower case.
    pub muted: BTreeSet<String>,
    /// The name under which it was last silenced.
    pub silenced_as: Option<Name>,
    pub games: JoinedGames,
    pub replay: Option<Box<Replaying>>,
    pub feed: Option<Box<Following>>,
    /// That of the last `style` to be read, whose reply may not have been sent yet.
    pub style: Style,
    /// The server is closing the connection, so a long command should give up.
    pub is_closing: bool,
}

pub struct Login {
    pub epoch: u64,
    /// Whoever has only a token or an SSH key cannot change the password, or get more of those.
    pub is_by_password: bool,
    /// The token that `logout` ends.
    pub token: Option<Digest>,
}

/// The game that a connection is stepping through.
pub struct Replaying {
    pub replay: Replay,
    /// Commands that name no game mean this position rather than the current game's.
    pub is_in_focus: bool,
    /// When the next step is shown by itself, and at how many times the original pace.
    pub playback: Option<(Instant, u32)>,
}

/// The feed that a connection has asked for.
pub struct Following {
    pub stretches: mpsc::Receiver<Stretch>,
    /// The last that was sent had reached the log's end.
    pub is_live: bool,
    pub _reader: AbortOnDropHandle<()>,
}

impl Session {
    pub fn new() -> Session {
        let (former_names, login, muted, silenced_as, games, replay, feed, style, is_closing) =
            Default::default();
        Session {
            name: Name::guest(),
            former_names,
            login,
            muted,
            silenced_as,
            games,
            replay,
            feed,
            style,
            is_closing,
        }
    }

    pub fn replay_in_focus(&self) -> Option<&Replay> {
        self.replay.as_ref().filter(|it| it.is_in_focus).map(|it| &it.replay)
    }

    /// For a command that has played, or changed the current game. One that is refused must not call it.
    pub fn look_away_from_replay(&mut self) {
        self.replay.iter_mut().for_each(|replaying| replaying.is_in_focus = false);
    }

    pub fn screen_start(&self) -> ScreenStart {
        let (name, current, seats) =
            (self.name.clone(), self.games.current, self.games.ways_back());
        ScreenStart { name, current, seats }
    }

    pub fn has_muted(&self, name: &Name, formerly: &FormerNames) -> bool {
        self.muted.contains(&name.folded()) || formerly.include_one_of(&self.muted)
    }
}
