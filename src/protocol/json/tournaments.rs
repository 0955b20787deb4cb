//! A tournament in a list, and with its standings.

use serde::Serialize;

use crate::domain::game::{Chat, GameId, Millis, Name};
use crate::domain::tournament::{Board, Format, Pace, Row, Stage, Standings, TieBreak, Tournament};
use crate::formats::json::{BySeat, StakesJson, is_false};
use crate::rules::Kind;

fn points(halves: u32) -> f64 {
    f64::from(halves) / 2.0
}

pub fn points_by_seat(kind: Kind, halves: [u8; 2]) -> BySeat<f64> {
    BySeat::new(kind, halves.map(u32::from).map(points))
}

fn entrant_name(tournament: &Tournament, player: usize) -> &str {
    tournament.entrants[player].name.as_str()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TournamentJson<'a> {
    tournament: u64,
    status: Stage,
    format: Format,
    organiser: &'a str,
    kind: &'static str,
    size: u8,
    #[serde(flatten)]
    stakes: StakesJson,
    entrants: usize,
    round: usize,
    rounds: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    starts: Option<Millis>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    invited: Vec<&'a str>,
    ties: TieBreak,
    #[serde(default, skip_serializing_if = "is_false")]
    held: bool,
}

impl<'a> TournamentJson<'a> {
    pub fn new(tournament: &'a Tournament) -> Self {
        let plan = &tournament.plan;
        TournamentJson {
            tournament: tournament.id,
            status: tournament.stage,
            format: plan.format,
            organiser: tournament.organiser.as_str(),
            kind: plan.variant.kind().name(),
            size: plan.variant.start().size(),
            stakes: StakesJson::new(plan.clock, plan.is_rated, plan.has_opening),
            entrants: tournament.entrants.len(),
            round: tournament.rounds.len(),
            rounds: tournament.rounds_in_all,
            name: plan.name.as_ref().map(Chat::as_str),
            starts: plan.starts_at,
            invited: tournament.invited.iter().map(Name::as_str).collect(),
            ties: plan.tie_break,
            held: tournament.pace == Pace::Held && !tournament.is_over(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StandingsJson<'a> {
    #[serde(flatten)]
    tournament: TournamentJson<'a>,
    standings: Vec<RowJson<'a>>,
    pairings: Vec<RoundJson<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    announcements: Vec<AnnouncementJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    break_ends: Option<Millis>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RoundJson<'a> {
    games: Vec<PairingJson<'a>>,
    byes: Vec<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AnnouncementJson<'a> {
    at: Millis,
    text: &'a str,
}

impl<'a> StandingsJson<'a> {
    pub fn new(standings: &'a Standings) -> Self {
        let tournament = &standings.tournament;
        let rounds = tournament.rounds.iter().map(|round| RoundJson {
            games: round.boards.iter().map(|board| PairingJson::new(standings, board)).collect(),
            byes: round.byes.iter().map(|&player| entrant_name(tournament, player)).collect(),
        });
        let announcements = tournament
            .announcements
            .iter()
            .map(|(at, text)| AnnouncementJson { at: *at, text: text.as_str() });
        StandingsJson {
            tournament: TournamentJson::new(tournament),
            standings: standings.rows.iter().map(|row| RowJson::new(tournament, row)).collect(),
            pairings: rounds.collect(),
            announcements: announcements.collect(),
            break_ends: standings.break_ends,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RowJson<'a> {
    place: usize,
    name: &'a str,
    points: f64,
    discs: u32,
    buchholz: f64,
    games: u32,
    left: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    brightwell: Option<u32>,
}

impl<'a> RowJson<'a> {
    fn new(tournament: &'a Tournament, row: &Row) -> Self {
        let has_brightwell = tournament.plan.tie_break == TieBreak::Brightwell;
        RowJson {
            place: row.place,
            name: entrant_name(tournament, row.player),
            points: points(row.halves),
            discs: row.discs,
            buchholz: points(row.opponents_halves),
            games: row.games,
            left: tournament.entrants[row.player].has_left,
            brightwell: has_brightwell.then_some(row.brightwell),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PairingJson<'a> {
    game: GameId,
    players: BySeat<&'a str>,
    points: Option<BySeat<f64>>,
    discs: Option<BySeat<u8>>,
    corrected: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    goes_on: bool,
}

impl<'a> PairingJson<'a> {
    fn new(standings: &'a Standings, &Board { game, players }: &Board) -> Self {
        let tournament = &standings.tournament;
        let kind = tournament.plan.variant.kind();
        let score = standings.scores.get(&game);
        PairingJson {
            game,
            players: BySeat::new(kind, players.map(|player| entrant_name(tournament, player))),
            points: score.map(|score| points_by_seat(kind, score.halves)),
            discs: score.map(|score| BySeat::new(kind, score.discs)),
            corrected: tournament.corrections.contains_key(&game),
            goes_on: standings.goes_on == Some(game),
        }
    }
}
