//! The analysis board's reply, and its values.

use serde::Serialize;

use super::positions::{PositionJson, legal_moves};
use crate::engine::{MoveValue, Values};
use crate::protocol::AnalysisPosition;
use crate::rules::Move;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AnalysisJson<'a> {
    #[serde(flatten)]
    position: PositionJson<'a>,
    line: Vec<String>,
    ahead: Vec<String>,
    tried: Vec<String>,
    legal: Vec<String>,
    start: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    opening_name: Option<&'static str>,
}

impl<'a> AnalysisJson<'a> {
    pub fn new(shown: &'a AnalysisPosition) -> Self {
        let mut line: Vec<String> =
            shown.moves.iter().map(|(_, played)| played.to_string()).collect();
        let ahead = line.split_off(shown.view.moves);
        AnalysisJson {
            position: PositionJson::new(&shown.view),
            line,
            ahead,
            tried: shown.tried.iter().map(Move::to_string).collect(),
            legal: legal_moves(&shown.view),
            start: shown.start_words(),
            opening_name: shown.opening_name,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ValuesJson {
    board: Vec<String>,
    turn: Option<&'static str>,
    depth: u8,
    exact: bool,
    #[serde(rename = "final")]
    is_final: bool,
    moves: Vec<MoveValueJson>,
}

impl ValuesJson {
    pub fn new(values: &Values) -> Self {
        ValuesJson {
            board: values.position.rows().collect(),
            turn: values.mover.map(|seat| seat.name(values.position.kind())),
            depth: values.depth,
            exact: values.is_exact,
            is_final: values.is_final,
            moves: values.moves.iter().map(MoveValueJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct MoveValueJson {
    #[serde(rename = "move")]
    played: String,
    lead: i8,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    repeats: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    opening_name: Option<&'static str>,
}

impl MoveValueJson {
    fn new(value: &MoveValue) -> Self {
        MoveValueJson {
            played: value.played.to_string(),
            lead: value.lead,
            repeats: value.repeats,
            opening_name: value.opening_name,
        }
    }
}
