//! The replies about games and the connection, and refusals.

use serde::Serialize;

use super::analysis::AnalysisJson;
use super::club::ClubReplyJson;
use super::learning::{ExerciseJson, RulesJson};
use super::positions::{AboutJson, PositionJson, SceneJson, legal_moves};
use super::progress::ProgressJson;
use super::review::ReviewJson;
use super::searches::{ExplorationJson, ExportedPageJson, GamesJson};
use crate::domain::game::{GameId, Key, Seq, Sides, View};
use crate::formats::json::GameEventJson;
use crate::protocol::{Code, Failure, Reply, Viewer};

/// The fields that follow `"ok":true`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ReplyJson<'a> {
    Empty {},
    About(AboutJson),
    Seated {
        #[serde(flatten)]
        about: AboutJson,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        key: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        seat: Option<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        invite: Option<String>,
    },
    Duplicate {
        duplicate: bool,
        original: Seq,
        #[serde(flatten)]
        about: AboutJson,
    },
    Board(PositionJson<'a>),
    Legal {
        #[serde(flatten)]
        about: AboutJson,
        legal: Vec<String>,
    },
    Readmitted {
        #[serde(flatten)]
        about: AboutJson,
        key: &'a str,
    },
    Log {
        #[serde(flatten)]
        about: AboutJson,
        events: Vec<GameEventJson<'a>>,
    },
    Games(GamesJson<'a>),
    Scene(SceneJson<'a>),
    Scenes {
        scenes: Vec<SceneJson<'a>>,
        more: bool,
    },
    Export {
        #[serde(flatten)]
        about: AboutJson,
        text: &'a str,
    },
    ExportedPage(ExportedPageJson<'a>),
    Document {
        text: &'a str,
    },
    Explored(ExplorationJson<'a>),
    Analysis(AnalysisJson<'a>),
    Rules(RulesJson),
    Exercise(ExerciseJson<'a>),
    Progress(ProgressJson),
    Reviewed(ReviewJson),
    Named {
        name: &'a str,
    },
    Help {
        help: &'a str,
    },
    Club(ClubReplyJson<'a>),
}

impl<'a> ReplyJson<'a> {
    /// A failure has no such fields: it is a `RefusalJson`.
    pub fn new(reply: &'a Reply, viewer: Viewer) -> Self {
        match reply {
            Reply::Created(done, key) => Self::seated(&done.view, Some(key), viewer),
            Reply::Seated(done, key) => Self::seated(&done.view, key.as_ref(), viewer),
            Reply::Acted(done) => Self::About(AboutJson::new(&done.view)),
            Reply::Duplicate { now, original, .. } => Self::Duplicate {
                duplicate: true,
                original: *original,
                about: AboutJson::new(&now.view),
            },
            Reply::Board(now) | Reply::Left(now, _) => Self::Board(PositionJson::new(&now.view)),
            Reply::Legal(now) => {
                Self::Legal { about: AboutJson::new(&now.view), legal: legal_moves(&now.view) }
            }
            Reply::Readmitted(done, key) => {
                Self::Readmitted { about: AboutJson::new(&done.view), key: key.reveal() }
            }
            Reply::Games { page, totals, own } => {
                Self::Games(GamesJson::new(page, totals.as_deref(), own))
            }
            Reply::Scene(scene) | Reply::Playing(scene) => Self::Scene(SceneJson::new(scene)),
            Reply::Scenes { scenes, has_more } => Self::Scenes {
                scenes: scenes.iter().map(SceneJson::new).collect(),
                more: *has_more,
            },
            Reply::Export(view, text) => Self::Export { about: AboutJson::new(view), text },
            Reply::ExportedPage(exported) => Self::ExportedPage(ExportedPageJson::new(exported)),
            Reply::Document(text) => Self::Document { text },
            Reply::Explored(found) => Self::Explored(ExplorationJson::new(found)),
            Reply::Analysis(shown) => Self::Analysis(AnalysisJson::new(shown)),
            Reply::Rules(rules) => Self::Rules(RulesJson::new(rules)),
            Reply::Exercise(shown) => Self::Exercise(ExerciseJson::new(shown)),
            Reply::Progress(progress) => Self::Progress(ProgressJson::new(progress)),
            Reply::Reviewed(reviewed) => Self::Reviewed(ReviewJson::new(reviewed)),
            Reply::ReviewBegun(view) => Self::About(AboutJson::new(view)),
            Reply::Named(name) => Self::Named { name: name.as_str() },
            Reply::Help(help) => Self::Help { help },
            Reply::Club(reply) => Self::Club(ClubReplyJson::new(reply)),
            Reply::Style(_)
            | Reply::Colour(_)
            | Reply::Screen(_)
            | Reply::AnalysisClosed
            | Reply::Following
            | Reply::Pong
            | Reply::Bye(_)
            | Reply::Failed(_) => Self::Empty {},
        }
    }

    fn seated(view: &View, key: Option<&'a Key>, viewer: Viewer) -> Self {
        let invitation = key.and_then(|key| view.invitation(key));
        Self::Seated {
            about: AboutJson::new(view),
            key: key.map(Key::reveal),
            seat: viewer.sides.and_then(Sides::seat).map(|seat| seat.name(view.kind())),
            invite: invitation.map(|invitation| invitation.reveal().to_owned()),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RefusalJson<'a> {
    ok: bool,
    error: Code,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    game: Option<GameId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    seq: Option<Seq>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    retry_ms: Option<u64>,
}

impl<'a> RefusalJson<'a> {
    pub fn new(failure: &'a Failure) -> Self {
        RefusalJson {
            ok: false,
            error: failure.code,
            message: &failure.message,
            game: failure.about.map(|(game, _)| game),
            seq: failure.about.map(|(_, seq)| seq),
            retry_ms: failure.retry.map(|wait| wait.as_micros().div_ceil(1000).max(1) as u64),
        }
    }
}
