//! All that a client can be told, as values.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::agenda::{Agenda, LobbyLists};
use super::analysis::{AnalysisPosition, DeeperValues};
use super::{
    ClubNotice, ClubReply, ExercisePosition, Face, Failure, Filter, OwnProgress, Page,
    PositionStats, Style, Totals,
};
use crate::domain::game::{Events, GameId, Key, Millis, Name, Scene, Seq, Sides, View};
use crate::engine::Review;
use crate::engine::learning::rules::Rules;
use crate::rules::{Kind, Seat};

/// What one command logged, which may be nothing, and the game after it.
#[derive(Clone, Debug)]
pub struct Update {
    pub events: Events,
    pub view: View,
}

impl Update {
    /// The last event before these.
    pub fn seq_before(&self) -> Seq {
        self.view.seq - self.events.len() as Seq
    }

    /// Whether somebody may now have a new position to move from.
    pub fn sets_position(&self) -> bool {
        self.events.iter().any(|event| event.kind.sets_position())
    }
}

/// A seat in an unfinished game. An account's needs no key.
pub type ResumableSeat = (GameId, Option<Key>);

/// A player's part in a two-player game.
#[derive(Clone, Copy, Debug)]
pub struct Involvement {
    pub seat: Seat,
    /// None unless the game is in play.
    pub mover: Option<Seat>,
    /// When the mover's flag falls.
    pub deadline: Option<Millis>,
}

/// What the explorer found, with one page of the games.
#[derive(Debug)]
pub struct Exploration {
    pub stats: PositionStats,
    pub page: Page,
    /// Which games are counted.
    pub filter: Filter,
    /// Only the reader's own games are counted.
    pub is_own: bool,
    /// For a player who may have either colour: their games as Black, and as White.
    pub by_seat: Option<[PositionStats; 2]>,
}

#[derive(Debug)]
pub struct Reviewed {
    pub view: View,
    pub review: Arc<Review>,
    /// The reader's seat in that game.
    pub seat: Option<Seat>,
}

impl Reviewed {
    /// The side whose mistakes are of most interest: the reader's, or else the loser's, or else the other's.
    pub fn side_to_teach(&self) -> Seat {
        let loser = self.view.outcome.and_then(|it| it.winner).map_or(Seat::First, Seat::other);
        let erring = if self.review.mistake(loser).is_some() { loser } else { loser.other() };
        self.seat.unwrap_or(erring)
    }

    /// The number of that side's worst move.
    pub fn worst_move(&self) -> Option<usize> {
        self.review.mistake(self.side_to_teach())
    }
}

/// One page of the games that a filter keeps, as records.
#[derive(Debug)]
pub struct ExportedPage {
    /// The games that are in `text`.
    pub page: Page<GameId>,
    pub text: String,
    /// The page's other games, each with why the format cannot hold it.
    pub left_out: Vec<(GameId, &'static str)>,
}

/// What a connection brings with it to the screen.
#[derive(Debug)]
pub struct ScreenStart {
    pub face: Arc<Face>,
    pub name: Name,
    pub current: Option<GameId>,
    pub seats: Vec<ResumableSeat>,
}

/// Anything that is sent to a client.
pub enum Message {
    /// The answer to a command, which includes that command's events and notices.
    Reply(Reply, Viewer),
    Part(HistoryPart),
    /// What somebody else's command did.
    News(Arc<Update>, Viewer),
    /// A notice, with the seats that it costs the client.
    Notice(Arc<Notice>, Vec<ResumableSeat>),
}

/// The answer to one line.
#[derive(Debug)]
pub enum Reply {
    Created(Arc<Update>, Key),
    /// `join` gives the key back. `resume` does so only where an invitation follows from it.
    Seated(Arc<Update>, Option<Key>),
    /// The answer to `board`, `watch` and `game`.
    Board(Arc<Update>),
    Acted(Arc<Update>),
    Duplicate {
        now: Arc<Update>,
        original: Seq,
        is_move: bool,
    },
    Legal(Arc<Update>),
    /// The reader has left a game. The key takes the seat back.
    Left(Arc<Update>, Option<Key>),
    /// The reader has made this key for the opponent.
    Readmitted(Arc<Update>, Key),
    Games {
        page: Page,
        totals: Option<Box<Totals>>,
        /// The reader's part in each of their own games, if they asked for those.
        own: BTreeMap<GameId, Involvement>,
    },
    Scene(Box<Scene>),
    /// A playback begins here.
    Playing(Box<Scene>),
    /// The first steps of a range, or all of it.
    Scenes {
        scenes: Vec<Scene>,
        has_more: bool,
    },
    Export(Box<View>, String),
    ExportedPage(Box<ExportedPage>),
    /// A table that is too wide to be broken into lines.
    Document(String),
    Explored(Box<Exploration>),
    Analysis(Arc<AnalysisPosition>),
    AnalysisClosed,
    Rules(Box<Rules>),
    Exercise(Box<ExercisePosition>),
    Progress(Box<OwnProgress>),
    Reviewed(Box<Reviewed>),
    /// The review will come as a notice.
    ReviewBegun(Box<View>),
    Following,
    Named(Name),
    Club(Box<ClubReply>),
    /// `Style` and `Colour` take effect with their own reply.
    Style(Style),
    Colour(bool),
    /// The full screen is to open, with this state.
    Screen(Box<ScreenStart>),
    Pong,
    Help(String),
    /// The last reply, with the seats that are left in unfinished games.
    Bye(Vec<ResumableSeat>),
    Failed(Failure),
}

/// Some of a history that is too long to be held whole. The parts must cover its events in order.
pub struct HistoryPart {
    pub form: HistoryForm,
    /// The game at the history's last event.
    pub now: Arc<Update>,
    /// The events of this part, which follow event `after`.
    pub recalled: Arc<Update>,
    pub after: Seq,
}

#[derive(Clone, Copy)]
pub enum HistoryForm {
    /// What the reader missed, which comes before a reply.
    Missed,
    /// The reply to `log`.
    Log,
    /// The reply to `export jsonl`.
    Export,
}

/// News that is not logged.
#[derive(Debug)]
pub enum Notice {
    Replaced(GameId, Seq),
    /// The next step of a playback.
    Scene(Box<Scene>),
    /// So many of the game's moves are judged so far.
    Reviewing {
        game: GameId,
        done: usize,
        moves: usize,
    },
    Reviewed(Box<Reviewed>),
    Values(DeeperValues),
    /// A review or values that were still to come will not, for this reason.
    Stopped(Failure),
    Club(ClubNotice),
    /// What waits for the reader has changed.
    Agenda(Agenda),
    Lobby(LobbyLists),
    /// The opponent has no connection to the game, which can be claimed after `patience`.
    Left {
        opponent: OpponentSeat,
        patience: Millis,
    },
    Returned(OpponentSeat),
    /// The account's password has changed, or it is banned.
    LoggedOut {
        is_banned: bool,
    },
    Shutdown,
    Idle,
}

impl Notice {
    /// The game whose earlier events must be told first.
    pub fn game(&self) -> Option<GameId> {
        match self {
            Notice::Replaced(game, _) => Some(*game),
            Notice::Left { opponent, .. } | Notice::Returned(opponent) => Some(opponent.game),
            Notice::Club(
                ClubNotice::Rated { game, .. }
                | ClubNotice::Talk { game, .. }
                | ClubNotice::Ruled { game, .. },
            ) => Some(*game),
            _ => None,
        }
    }
}

/// The other seat of a game, as of one event.
#[derive(Clone, Copy, Debug)]
pub struct OpponentSeat {
    pub game: GameId,
    pub seq: Seq,
    pub kind: Kind,
    pub seat: Seat,
}

/// Where the reader stands to the game that is printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    /// None for someone with no seat.
    pub sides: Option<Sides>,
    /// The reader's commands go to another game.
    pub is_elsewhere: bool,
}
