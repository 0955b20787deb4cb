//! The whole log, read afresh, and the check of the server's projections against it.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::Value;

use super::require;
use crate::account::AccountEvent;
use crate::commands::Services;
use crate::game::{Game, GameId, Name, Status, Summary};
use crate::projections::{Label, Overview, Projection, replay_all};
use crate::repository::{self, ClubEvent};
use crate::simulation::Checked;
use crate::simulation::tally::{Seen, Tally};
use crate::store::{Append, Cursor, Store, Stream};
use crate::tournament::TournamentEvent;

#[derive(Default)]
pub struct History {
    appends: Vec<Append>,
    pub games: BTreeMap<GameId, Game>,
    /// Each with its account's name.
    pub accounts: Vec<(Name, AccountEvent)>,
    pub tournament: Vec<TournamentEvent>,
}

fn unreadable(why: impl Display) -> String {
    format!("the log does not replay: {why}")
}

async fn read_from(store: &dyn Store, mut cursor: Cursor) -> Checked<(Vec<Append>, Cursor)> {
    let mut appends = Vec::new();
    loop {
        let changes = store.changes(&cursor).await.map_err(unreadable)?;
        appends.extend(changes.appends);
        if !changes.has_more {
            return Ok((appends, changes.next));
        }
        cursor = changes.next;
    }
}

impl History {
    /// Reads the log of a server that is at rest, and checks that its projections agree with it.
    pub async fn read_beside(services: &Services, tally: &mut Tally) -> Checked<History> {
        let store = &*services.store;
        replay_all(store).await.map_err(unreadable)?;
        let (history, overview, positions) = loop {
            let (appends, end) = read_from(store, Cursor::default()).await?;
            let overview = services.overview.latest().await.map_err(unreadable)?;
            let positions = services.positions.latest().await.map_err(unreadable)?;
            // A last heartbeat may have come in between.
            if read_from(store, end).await?.0.is_empty() {
                break (History::of(appends)?, overview, positions);
            }
        };
        history.check_fold(&**overview)?;
        history.check_fold(&**positions)?;
        history.check_lists(&overview)?;
        tally.note(Seen::ProjectionsCompared);
        Ok(history)
    }

    fn of(appends: Vec<Append>) -> Checked<History> {
        let (mut history, mut names) = (History::default(), BTreeMap::new());
        for append @ Append { stream, after, records } in &appends {
            if let Some(id) = repository::game_of(*stream) {
                match history.games.get_mut(&id) {
                    Some(game) => repository::extend(game, repository::decode(id, *after, records)),
                    None => {
                        repository::begin(id, records).map(|it| _ = history.games.insert(id, it))
                    }
                }
                .map_err(unreadable)?;
                continue;
            }
            for event in repository::club_events(append) {
                match event.map_err(unreadable)? {
                    ClubEvent::Account(id, AccountEvent::Registered { name, .. }) => {
                        names.insert(id, name);
                    }
                    ClubEvent::Account(id, event) => {
                        history.accounts.push((names[&id].clone(), event))
                    }
                    ClubEvent::Tournament(_, event) => history.tournament.push(event),
                    ClubEvent::Talk(_) | ClubEvent::Heartbeat(_) | ClubEvent::HostKey => {}
                }
            }
        }
        Ok(History { appends, ..history })
    }

    /// Whether some event of that stream of the club has these fields.
    pub fn has(&self, stream: Stream, fields: &Value) -> bool {
        let appends = self.appends.iter().filter(|append| append.stream == stream);
        appends.flat_map(|append| append.records.iter()).any(|record| {
            let event: Value = serde_json::from_slice(record).unwrap();
            fields.as_object().unwrap().iter().all(|(name, value)| event[name] == *value)
        })
    }

    /// The server's was folded bit by bit, and perhaps from an earlier life's checkpoint.
    fn check_fold<P: Projection>(&self, served: &P) -> Checked {
        let (mut fresh, mut bytes) = (P::default(), [Vec::new(), Vec::new()]);
        fresh.fold(&self.appends).map_err(unreadable)?;
        fresh.encode(&mut bytes[0]);
        served.encode(&mut bytes[1]);
        require(bytes[0] == bytes[1], || format!("{} differs from a fresh fold", P::CHECKPOINT))
    }

    /// The games themselves are the measure here, so a fault in the projection's own fold shows too.
    fn check_lists(&self, overview: &Overview) -> Checked {
        let summaries = self.games.values().filter_map(Summary::of);
        require(overview.games.all().cloned().eq(summaries), || "the game list is wrong".into())?;
        let check = |label, belongs: fn(&Game) -> bool| {
            let games = self.games.values().filter(|game| belongs(game)).map(Game::id);
            require(overview.open.with(label).eq(games), || "the open games are wrong".into())
        };
        check(Label::Waiting, |game| game.status() == Status::Waiting)?;
        check(Label::WithRunningClock, |game| game.deadline().is_some())?;
        check(Label::WithBot, |game| game.bot().is_some())
    }
}
