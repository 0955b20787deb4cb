//! The replies to `games`, `explore` and an export of many games.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::domain::game::{GameId, Millis, Summary};
use crate::formats::json::{BySeat, NameJson, SummaryJson};
use crate::protocol::{
    Choice, Exploration, ExportedPage, Involvement, Page, PositionStats, Tally, Totals,
};
use crate::rules::{Kind, Position, Square};

/// The fields that follow one page of any list.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PagingJson {
    page: u64,
    more: bool,
}

impl PagingJson {
    pub fn new<T>(page: &Page<T>) -> Self {
        PagingJson { page: page.number, more: page.has_more }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GamesJson<'a> {
    games: Vec<ListedGameJson<'a>>,
    #[serde(flatten)]
    paging: PagingJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    totals: Option<TotalsJson<'a>>,
}

/// Among the reader's own games, each has their seat, and while it is in play whose move it is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ListedGameJson<'a> {
    #[serde(flatten)]
    summary: SummaryJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    seat: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    turn: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    deadline: Option<Millis>,
}

impl<'a> GamesJson<'a> {
    pub fn new(
        page: &'a Page,
        totals: Option<&'a Totals>,
        own: &BTreeMap<GameId, Involvement>,
    ) -> Self {
        let listed = |game: &'a Summary| {
            let own = own.get(&game.game);
            ListedGameJson {
                summary: SummaryJson::new(game),
                seat: own.map(|it| it.seat.name(game.kind)),
                turn: own.and_then(|it| it.mover).map(|seat| seat.name(game.kind)),
                deadline: own.and_then(|it| it.deadline),
            }
        };
        GamesJson {
            games: page.entries.iter().map(listed).collect(),
            paging: PagingJson::new(page),
            totals: totals.map(TotalsJson::new),
        }
    }
}

/// How some games ended.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TallyJson {
    count: u64,
    wins: BySeat<u64>,
    draws: u64,
}

impl TallyJson {
    fn new(tally: Tally) -> Self {
        TallyJson {
            count: tally.games,
            wins: BySeat::new(Kind::Othello, tally.wins),
            draws: tally.draws,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TotalsJson<'a> {
    #[serde(flatten)]
    all: TallyJson,
    players: Vec<PlayerTotalsJson<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PlayerTotalsJson<'a> {
    #[serde(flatten)]
    name: NameJson<'a>,
    count: u64,
    wins: u64,
    draws: u64,
    losses: u64,
}

impl<'a> TotalsJson<'a> {
    fn new(totals: &'a Totals) -> Self {
        let players = totals.players.iter().map(|(name, tally)| {
            let [wins, losses] = tally.wins;
            PlayerTotalsJson {
                name: NameJson::new(name),
                count: tally.games,
                wins,
                draws: tally.draws,
                losses,
            }
        });
        TotalsJson { all: TallyJson::new(totals.all), players: players.collect() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExportedPageJson<'a> {
    games: Vec<GameId>,
    #[serde(flatten)]
    paging: PagingJson,
    text: &'a str,
    left_out: Vec<LeftOutJson>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LeftOutJson {
    game: GameId,
    reason: &'static str,
}

impl<'a> ExportedPageJson<'a> {
    pub fn new(exported: &'a ExportedPage) -> Self {
        let left_out = exported.left_out.iter().map(|&(game, reason)| LeftOutJson { game, reason });
        ExportedPageJson {
            games: exported.page.entries.clone(),
            paging: PagingJson::new(&exported.page),
            text: &exported.text,
            left_out: left_out.collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExplorationJson<'a> {
    #[serde(flatten)]
    stats: PositionStatsJson,
    games: Vec<SummaryJson<'a>>,
    #[serde(flatten)]
    paging: PagingJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    by_colour: Option<BySeat<PositionStatsJson>>,
}

impl<'a> ExplorationJson<'a> {
    pub fn new(found: &'a Exploration) -> Self {
        let by_seat =
            found.by_seat.as_ref().map(|both| both.each_ref().map(PositionStatsJson::new));
        ExplorationJson {
            stats: PositionStatsJson::new(&found.stats),
            games: found.page.entries.iter().map(SummaryJson::new).collect(),
            paging: PagingJson::new(&found.page),
            by_colour: by_seat.map(|both| BySeat::new(Kind::Othello, both)),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PositionStatsJson {
    board: Vec<String>,
    turn: &'static str,
    #[serde(flatten)]
    tally: TallyJson,
    score: Option<f64>,
    next: Vec<ChoiceJson>,
}

impl PositionStatsJson {
    fn new(stats: &PositionStats) -> Self {
        let turn = stats.position.turn();
        PositionStatsJson {
            board: Position::Othello(stats.position).rows().collect(),
            turn: turn.name(Kind::Othello),
            tally: TallyJson::new(stats.tally),
            score: stats.tally.score(turn),
            next: stats.choices.iter().map(|choice| ChoiceJson::new(choice, stats)).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ChoiceJson {
    #[serde(rename = "move")]
    played: String,
    same: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    opening_name: Option<&'static str>,
    #[serde(flatten)]
    tally: TallyJson,
    score: Option<f64>,
}

impl ChoiceJson {
    fn new(choice: &Choice, stats: &PositionStats) -> Self {
        let mut squares = choice.squares.iter().map(Square::to_string);
        ChoiceJson {
            played: squares.next().unwrap_or_default(),
            same: squares.collect(),
            opening_name: stats.opening_name(choice),
            tally: TallyJson::new(choice.tally),
            score: choice.tally.score(stats.position.turn()),
        }
    }
}
