//! The lobby: its lists, and which row of them or of the menu is chosen.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::menu::Menu;
use super::rows::{Action, Row, invitation_rows, learning_rows, organiser_rows};
use crate::domain::game::{GameId, Name, Status, Summary};
use crate::domain::tournament::{Stage, Tournament};
use crate::protocol::text::{agenda, listing, sentences};
use crate::protocol::{Agenda, AgendaItem, Involvement, LobbyLists, OwnProgress};

/// The lobby's lists, in the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Agenda,
    Organised,
    Own,
    Open,
    Live,
    Tournaments,
    Learn,
}

impl List {
    pub const ALL: [List; 7] = [
        List::Agenda,
        List::Organised,
        List::Own,
        List::Open,
        List::Live,
        List::Tournaments,
        List::Learn,
    ];

    pub fn title(self) -> &'static str {
        match self {
            List::Agenda => "Waiting for you",
            List::Organised => "Your tournament",
            List::Own => "Your games",
            List::Open => "Open games",
            List::Live => "Live games",
            List::Tournaments => "Tournaments",
            List::Learn => "Learn",
        }
    }

    pub fn is_shown_when_empty(self) -> bool {
        !matches!(self, List::Agenda | List::Organised | List::Learn)
    }
}

#[derive(Default)]
pub struct Lobby {
    pub menu: Menu,
    lists: [Vec<Row>; List::ALL.len()],
    pub menu_place: usize,
    /// The row of the lists that is chosen. It is not a place, since the lists change by themselves.
    pub chosen: Option<Action>,
    pub scroll: usize,
    /// The server sends the lists that are the same for everybody whenever they change.
    pub is_following: bool,
    /// The list of the player's own games may have changed.
    pub is_own_stale: bool,
    pub is_progress_stale: bool,
    /// The user has yet to finish a game.
    pub is_newcomer: bool,
}

impl Lobby {
    /// The rows of a list. A game that is one's own is not listed again.
    pub fn list(&self, list: List) -> impl Iterator<Item = &Row> {
        let is_other = move |row: &&Row| {
            let earlier: &[List] = match list {
                List::Own => &[List::Agenda],
                List::Open | List::Live => &[List::Agenda, List::Own],
                _ => &[],
            };
            earlier
                .iter()
                .flat_map(|&it| &self.lists[it as usize])
                .all(|own| own.game.is_none() || own.game != row.game)
        };
        self.lists[list as usize].iter().filter(is_other)
    }

    fn listed(&self) -> Vec<&Action> {
        List::ALL.into_iter().flat_map(|list| self.list(list)).map(|row| &row.action).collect()
    }

    /// What the chosen row does. None if that row has gone.
    pub fn chosen_action(&self, name: &Name) -> Option<Action> {
        match &self.chosen {
            Some(chosen) => self.listed().contains(&chosen).then(|| chosen.clone()),
            None => self.menu.rows(name).get(self.menu_place).map(|row| row.action.clone()),
        }
    }

    pub fn move_by(&mut self, rows: isize, name: &Name) {
        let moved = |place: usize, count: usize| {
            place.saturating_add_signed(rows).min(count.saturating_sub(1))
        };
        match &self.chosen {
            None => self.menu_place = moved(self.menu_place, self.menu.rows(name).len()),
            Some(chosen) => {
                let listed = self.listed();
                let place = listed.iter().position(|it| *it == chosen);
                self.chosen =
                    listed.get(place.map_or(0, |it| moved(it, listed.len()))).copied().cloned();
            }
        }
    }

    pub fn switch_column(&mut self) {
        self.chosen = match self.chosen {
            Some(_) => None,
            None => self.listed().first().copied().cloned(),
        };
    }

    /// Drops the lists, which are of no use on another page and would be stale on a return. The
    /// agenda is always kept current.
    pub fn forget_lists(&mut self) {
        for list in List::ALL.into_iter().filter(|&list| list != List::Agenda) {
            self.lists[list as usize] = Vec::new();
        }
        self.chosen = None;
        self.scroll = 0;
    }

    pub fn set_games(
        &mut self,
        list: List,
        games: &[Summary],
        own: &BTreeMap<GameId, Involvement>,
    ) {
        const MOST_FINISHED: usize = 3;
        let mut games: Vec<&Summary> = games.iter().collect();

        games.retain(|game| !game.outcome.is_some_and(|outcome| outcome.reason.is_aborted()));
        games.sort_by_key(|game| (game.outcome.is_some(), game.is_solo && game.outcome.is_none()));
        games.truncate(games.partition_point(|game| game.outcome.is_none()) + MOST_FINISHED);
        self.lists[list as usize] =
            games.into_iter().map(|game| game_row(list, game, own.get(&game.game))).collect();
    }

    pub fn set_progress(&mut self, progress: &OwnProgress) {
        self.is_newcomer = progress.careers.iter().all(|career| career.games() == 0);
        self.lists[List::Learn as usize] = learning_rows(progress);
    }

    pub fn set_agenda(&mut self, agenda: &Agenda) {
        let row = |item: &AgendaItem| {
            let game = item.summary.game;
            let action = Action::Run(format!("{} {game}", agenda::verb(item.kind)));
            Row {
                label: format!("{game:4} {}", agenda::what_waits(item)),
                action,
                game: Some(game),
            }
        };
        let mut rows: Vec<Row> = Vec::new();
        for row in agenda.0.iter().map(row) {
            // A game with a move to make may have an offer too.
            if rows.iter().all(|listed| listed.action != row.action) {
                rows.push(row);
            }
        }
        self.lists[List::Agenda as usize] = rows;
    }

    pub fn set_lists(&mut self, lists: &LobbyLists, reader: &Name) {
        self.set_games(List::Open, &lists.open, &BTreeMap::new());
        self.set_games(List::Live, &lists.live, &BTreeMap::new());
        self.set_tournaments(&lists.tournaments, reader);
    }

    fn set_tournaments(&mut self, tournaments: &[Arc<Tournament>], reader: &Name) {
        let tournaments = tournaments.iter().map(Arc::as_ref);
        let row = |it: &Tournament| {
            let title = sentences::title(it.plan.variant);
            let clock = sentences::stakes(it.plan.clock, it.plan.is_rated);
            let stage = match it.stage {
                Stage::Open => format!("open, {} in", it.entrants.len()),
                Stage::Playing => format!("round {}", it.rounds.len()),
                Stage::Finished | Stage::Cancelled => "finished".to_owned(),
            };
            let title = it.plan.name.as_ref().map_or(title, ToString::to_string);
            let label = format!("{:4} {title}{clock}, by {}: {stage}", it.id, it.organiser);
            Row { game: None, label, action: Action::Run(format!("standings {}", it.id)) }
        };
        let shown = tournaments.clone().filter(|it| it.stage != Stage::Cancelled);
        self.lists[List::Tournaments as usize] = shown.map(row).collect();
        let mut rows: Vec<Row> = tournaments
            .clone()
            .filter(|it| it.is_invited(reader))
            .flat_map(invitation_rows)
            .collect();
        if let Some(own) =
            tournaments.clone().find(|it| it.organiser.is_same(reader) && !it.is_over())
        {
            rows.extend(organiser_rows(own));
        }
        self.lists[List::Organised as usize] = rows;
    }
}

fn game_row(list: List, game: &Summary, own: Option<&Involvement>) -> Row {
    let names: Vec<String> = game.names.iter().flatten().map(Name::marked).collect();
    let players = if game.is_solo { format!("{} alone", names[0]) } else { names.join(" - ") };
    let stakes = sentences::stakes(game.conditions().clock, game.conditions().is_rated);
    let winner = game.outcome.and_then(|outcome| outcome.winner);
    let state = match (game.status(), own) {
        (Status::Finished, Some(own)) if let Some(winner) = winner => {
            if winner == own.seat { ": you won" } else { ": you lost" }.to_owned()
        }
        (Status::Finished, _) => format!(": {}", listing::state(game)),
        (Status::Waiting, _) => " waits".to_owned(),
        (Status::Playing, Some(own)) if let Some(mover) = own.mover => {
            if mover == own.seat { ": your move" } else { ": their move" }.to_owned()
        }
        (Status::Playing, _) => String::new(),
    };
    let verb = match list {
        _ if game.outcome.is_some() => "replay",
        List::Agenda | List::Own => "resume",
        List::Open => "join",
        List::Live | List::Organised | List::Tournaments | List::Learn => "watch",
    };
    let label =
        format!("{:4} {}{stakes}, {players}{state}", game.game, sentences::title(game.variant()));
    Row { game: Some(game.game), label, action: Action::Run(format!("{verb} {}", game.game)) }
}
