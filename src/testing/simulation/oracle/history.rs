//! The whole log, read afresh, and the check of the server's projections against it.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::Value;

use super::require;
use crate::domain::account::AccountEvent;
use crate::domain::game::{Game, GameId, Name, Status, Summary};
use crate::domain::tournament::TournamentEvent;
use crate::protocol::Filter;
use crate::rules::Position;
use crate::server::commands::Services;
use crate::server::projections::{Follower, Label, Overview, Positions, Projection, replay_all};
use crate::store::repository::{self, ClubEvent};
use crate::store::{Append, Cursor, Store, Stream};
use crate::testing::simulation::Checked;
use crate::testing::simulation::tally::{Seen, Tally};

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
        let (history, overview) = loop {
            let (appends, end) = read_from(store, Cursor::default()).await?;
            let overview = services.overview.latest().await.map_err(unreadable)?;
            // A last heartbeat may have come in between.
            if read_from(store, end).await?.0.is_empty() {
                break (History::of(appends)?, overview);
            }
        };
        let fresh = (afresh::<Overview>(store).await?, afresh::<Positions>(store).await?);
        check_club(&overview, &fresh.0)?;
        history.check_lists(services, &overview).await?;
        history.check_positions(services, &fresh.1).await?;
        let archive = services.archive.latest().await.map_err(unreadable)?;
        tally.note_if(archive.volumes().ids().next().is_some(), Seen::VolumesCompared);
        tally.note(Seen::ProjectionsCompared);
        Ok(history)
    }

    fn of(appends: Vec<Append>) -> Checked<History> {
        let (mut history, mut names) = (History::default(), BTreeMap::new());
        for append @ Append { stream, after, records, .. } in &appends {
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
                    ClubEvent::Talk(_)
                    | ClubEvent::Moderation(_)
                    | ClubEvent::People(_)
                    | ClubEvent::Heartbeat(_)
                    | ClubEvent::HostKey => {}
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

    async fn check_positions(&self, services: &Services, fresh: &Positions) -> Checked {
        let lines = self
            .games
            .values()
            .flat_map(|game| [Some(0), Some(2), None].map(|it| game.line_after(it)));
        for line in lines.flatten() {
            let Position::Othello(position) = line.position() else { continue };
            let served = services.positions.query(async |it| Ok(it.explore(position, 1))).await;
            let both =
                (served.map_err(unreadable)?, fresh.explore(position, 1).map_err(unreadable)?);
            let is_same = format!("{:?}", both.0) == format!("{:?}", both.1);
            require(is_same, || format!("explore differs from a fresh fold: {both:?}"))?;
        }
        Ok(())
    }

    /// The games themselves are the measure here, so a fault in the projection's own fold shows too.
    async fn check_lists(&self, services: &Services, overview: &Overview) -> Checked {
        let summaries = self.games.values().filter_map(Summary::of);
        let archive = services.archive.latest().await.map_err(unreadable)?;
        let listed = services.archive.query(async |it| {
            let parts =
                it.games.parts().into_iter().map(|part| it.games.part(part, &Filter::default()));
            Ok(parts.collect::<Result<Vec<_>, _>>())
        });
        let listed = listed.await.map_err(unreadable)?.concat();
        let is_same = listed.len() == archive.games.len() && listed.into_iter().eq(summaries);
        require(is_same, || "the game list is wrong".into())?;
        let check = |label, belongs: fn(&Game) -> bool| {
            let games = self.games.values().filter(|game| belongs(game)).map(Game::id);
            require(overview.open.numbers(label).eq(games), || "the open games are wrong".into())
        };
        check(Label::Waiting, |game| game.status() == Status::Waiting)?;
        check(Label::WithRunningClock, |game| {
            !game.is_solo()
                && !game.setup().conditions.is_slow()
                && (game.deadline().is_some() || game.awaited().is_some())
        })?;
        for open in overview.open.with(Label::Playing) {
            let (game, progress) = (&self.games[&open.summary.game], &open.progress);
            let is_same = (progress.mover, progress.deadline(), progress.offer, progress.last_at)
                == (game.mover(), game.deadline(), game.view().offer, game.last_at());
            require(is_same, || format!("{progress:?} is not the progress of {game:?}"))?;
        }
        check(Label::WithBot, |game| game.bot().is_some())
    }
}

async fn afresh<P: Projection>(store: &dyn Store) -> Checked<Follower<P>> {
    let mut fresh = Follower::<P>::of_nothing(store);
    fresh.catch_up(store).await.map(|()| fresh).map_err(unreadable)
}

/// The server's was folded bit by bit, and perhaps from an earlier life's checkpoint.
fn check_club(served: &Overview, fresh: &Overview) -> Checked {
    let is_same = repository::to_json(&served.club) == repository::to_json(&fresh.club)
        && served.open.all().eq(fresh.open.all())
        && served.missed.changed_since(&fresh.missed).next().is_none();
    require(is_same, || {
        "the club, the open games or the missed results differ from a fresh fold".into()
    })
}
