//! What a connection remembers from one command to the next.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::joined_games::JoinedGames;
use crate::domain::account::Digest;
use crate::domain::game::{Game, GameId, Key, Name, Person, Replay, Variations};
use crate::protocol::{AnalysisPosition, Exercise, Failure, Search, Style};
use crate::rules::Seat;
use crate::runtime::fresh_key;
use crate::server::feed::Stretch;
use crate::server::limits::Held;

/// A connection can name so many of the guests whom it has heard last.
const MOST_HEARD: usize = 200;

pub struct Session {
    pub name: Name,
    /// What makes this guest again. None for an account, and for a guest whom an SSH key makes.
    pub guest_token: Option<Key>,
    /// Presence knows it by its person.
    pub is_listed: bool,
    pub login: Option<Box<Login>>,
    /// The guests whose words or challenges it has been shown, from the latest.
    pub heard: VecDeque<Name>,
    pub games: JoinedGames,
    pub replay: Option<Box<Replaying>>,
    /// While there is one, moves and steps that name no game are for it.
    pub analysis: Option<Box<AnalysisBoard>>,
    /// The game that the number 0 means on this connection: the last that it pasted, or took from its board.
    pub unlogged: Option<Box<Game>>,
    /// The review that is to come as a notice.
    pub later_review: Option<BackgroundJob>,
    pub feed: Option<Box<Following>>,
    /// A hash of the agenda that it was last sent. None until it asks for one.
    pub agenda: Option<u64>,
    /// The finished games that it has been shown lately, whose results the log may not know as seen.
    pub seen_results: VecDeque<GameId>,
    pub found: Option<Box<FoundGames>>,
    /// Stops the engine's job that is running, with the reply that it then gets.
    pub job_stopper: Option<oneshot::Sender<Failure>>,
    /// That of the last `style` to be read, whose reply may not have been sent yet.
    pub style: Style,
    pub has_screen: bool,
}

/// What the last filtered export found, so that its further pages need no search.
pub struct FoundGames {
    /// With the first page's number.
    pub search: Search,
    pub games: Vec<GameId>,
    pub _held: Option<Held>,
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
    pub _held: Option<Held>,
}

/// Work for the engine that goes on after its command's reply, until this is dropped.
pub struct BackgroundJob {
    /// It is set just before the notice with which the job ends is posted.
    pub has_ended: Arc<AtomicBool>,
    pub _task: AbortOnDropHandle<()>,
}

pub struct AnalysisBoard {
    pub variations: Variations,
    /// None once the final values have been sent, and in an exercise.
    pub deepening: Option<Deepening>,
    /// The lesson or puzzle that is on the board.
    pub attempt: Option<Attempt>,
}

pub struct Deepening {
    /// What the client was last told. Values for any other position are stale.
    pub of: Arc<AnalysisPosition>,
    pub job: BackgroundJob,
}

#[derive(Clone, Copy)]
pub struct Attempt {
    pub exercise: Exercise,
    pub seat: Seat,
    /// How many moves the exercise begins with.
    pub given: usize,
    pub is_solved: bool,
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
        let guest_token = fresh_key().ok();
        Session {
            name: Name::guest().with_person(guest_token.as_ref().map(Person::of_token)),
            guest_token,
            is_listed: false,
            login: None,

            heard: VecDeque::new(),
            games: JoinedGames::default(),
            replay: None,
            analysis: None,
            unlogged: None,
            later_review: None,
            feed: None,
            agenda: None,
            seen_results: VecDeque::new(),
            found: None,
            job_stopper: None,
            style: Style::Text,
            has_screen: false,
        }
    }

    pub fn replay_in_focus(&self) -> Option<&Replay> {
        self.replay.as_ref().filter(|it| it.is_in_focus).map(|it| &it.replay)
    }

    /// For a command that has played, or changed the current game. One that is refused must not call it.
    pub fn look_away_from_replay(&mut self) {
        if let Some(replaying) = &mut self.replay {
            replaying.is_in_focus = false;
        }
    }

    /// Puts a board in front of any replay, which then stops playing.
    pub fn open_board(&mut self, board: AnalysisBoard) {
        if let Some(replaying) = &mut self.replay {
            replaying.playback = None;
        }
        self.analysis = Some(Box::new(board));
    }

    pub fn attempt(&self) -> Option<Attempt> {
        self.analysis.as_ref()?.attempt
    }

    /// Whether the engine still has something to tell.
    pub fn awaits_engine(&self) -> bool {
        self.later_review.is_some()
            || self.analysis.as_ref().is_some_and(|it| it.deepening.is_some())
    }

    pub fn forget_ended_jobs(&mut self) {
        let has_ended = |job: &mut BackgroundJob| job.has_ended.load(Ordering::Relaxed);
        self.later_review.take_if(has_ended);
        if let Some(board) = &mut self.analysis {
            board.deepening.take_if(|it| has_ended(&mut it.job));
        }
    }

    pub fn hear(&mut self, speaker: &Name) {
        if speaker.guest_person().is_some() {
            self.heard.retain(|name| name != speaker);
            self.heard.truncate(MOST_HEARD - 1);
            self.heard.push_front(speaker.clone());
        }
    }

    /// Stops all that the engine does for this connection. The command that waits for it gets `why`.
    pub fn stop_jobs(&mut self, why: Failure) {
        self.later_review = None;
        if let Some(board) = &mut self.analysis {
            board.deepening = None;
        }
        if let Some(stopper) = self.job_stopper.take() {
            let _ = stopper.send(why);
        }
    }
}
