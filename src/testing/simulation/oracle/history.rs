//! The whole log, read afresh, and the check of the server's projections against it.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::Value;

use super::require;
use crate::domain::account::AccountEvent;
use crate::domain::game::{Event, EventKind, Game, GameId, Millis, Name, Seq, Status, Summary};
use crate::domain::moderation::Measure;
use crate::domain::people::PeopleEvent;
use crate::domain::tournament::TournamentEvent;
use crate::protocol::Filter;
use crate::rules::Position;
use crate::runtime::now;
use crate::server::commands::Services;
use crate::server::projections::{Follower, Label, Overview, Positions, Projection, replay_all};
use crate::store::repository::{self, ClubEvent};
use crate::store::{Append, Cursor, Store, Stream, StreamKind};
use crate::testing::simulation::Checked;
use crate::testing::simulation::tally::{Seen, Tally};
use crate::testing::simulation::timeline::{Moment, Timeline};

pub const DORMANT_AFTER_MS: Millis = 24 * 60 * 60_000;

#[derive(Default)]
pub struct History {
    appends: Vec<Append>,
    pub games: BTreeMap<GameId, Game>,
    /// When each event of each game was logged.
    pub moments: BTreeMap<GameId, Vec<Moment>>,
    pub accounts: Vec<AccountRecord>,
    pub tournament: Vec<(TournamentEvent, Moment)>,
    pub people: Vec<PeopleEvent>,
    /// The server's time when the log was read.
    read_at: Millis,
}

pub struct AccountRecord {
    pub name: Name,
    pub event: AccountEvent,
    pub moment: Moment,
}

/// Whether the game has two players, no clock and no stakes.
pub fn can_go_dormant(game: &Game) -> bool {
    let conditions = &game.setup().conditions;
    let has_stakes = conditions.is_rated || conditions.tournament().is_some();
    !game.is_solo() && conditions.clock.is_none() && !has_stakes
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

/// How many events each stream has.
pub async fn stream_lengths(store: &dyn Store) -> Checked<BTreeMap<Stream, Seq>> {
    let (appends, _) = read_from(store, Cursor::default()).await?;
    Ok(appends.iter().map(|it| (it.stream, it.after + it.records.count())).collect())
}

fn moments_of(game: &Game, timeline: &Timeline) -> Vec<Moment> {
    let stream = Stream { kind: StreamKind::GAME, id: game.id().0 };
    let (mut moments, mut set_back) = (Vec::new(), 0);
    let (mut last_stamp, mut is_stamp_stale) = (0, false);
    for (seq, event) in (1..).zip(game.log()) {
        let author = timeline.author(stream, seq);
        // A game's stamps never decrease, so a server whose time is earlier repeats the last one.
        is_stamp_stale =
            event.at == last_stamp && (is_stamp_stale || author.found(stream) == seq - 1);
        if let EventKind::SetBack { millis } = event.kind {
            set_back += millis;
            is_stamp_stale = false;
        }
        last_stamp = event.at;
        moments.push(if is_stamp_stale {
            author.any_moment()
        } else {
            author.moment(event.at - set_back)
        });
    }
    moments
}

impl History {
    /// Reads the log of a server that is at rest, and checks that its projections agree with it.
    pub async fn read_beside(
        services: &Services,
        timeline: &Timeline,
        tally: &mut Tally,
    ) -> Checked<History> {
        let store = &*services.store;
        replay_all(store).await.map_err(unreadable)?;
        let (history, overview) = loop {
            let (appends, end) = read_from(store, Cursor::default()).await?;
            let overview = services.overview.latest().await.map_err(unreadable)?;
            // A last heartbeat may have come in between.
            if read_from(store, end).await?.0.is_empty() {
                break (History::of(appends, timeline)?, overview);
            }
        };
        let fresh = (afresh::<Overview>(store).await?, afresh::<Positions>(store).await?);
        check_club(&overview, &fresh.0)?;
        history.check_lists(services, &overview).await?;
        history.check_dormant(&overview, tally)?;
        history.check_positions(services, &fresh.1).await?;
        let archive = services.archive.latest().await.map_err(unreadable)?;
        tally.note_if(archive.volumes().ids().next().is_some(), Seen::VolumesCompared);
        tally.note(Seen::ProjectionsCompared);
        Ok(history)
    }

    fn of(appends: Vec<Append>, timeline: &Timeline) -> Checked<History> {
        let (mut history, mut names) = (History::default(), BTreeMap::new());
        for append @ Append { stream, after, records, .. } in &appends {
            if let Some(id) = repository::game_of(*stream) {
                if let Some(game) = history.games.get_mut(&id) {
                    let events = repository::decode(id, *after, records);
                    repository::extend(game, events).map_err(unreadable)?;
                } else {
                    history.games.insert(id, repository::begin(id, records).map_err(unreadable)?);
                }
                continue;
            }
            for (event, record) in repository::club_events(append).zip(records.iter()) {
                let moment = || {
                    let fields: Value = serde_json::from_slice(record).unwrap();
                    timeline.author(*stream, after + 1).moment(fields["at"].as_u64().unwrap_or(0))
                };
                match event.map_err(unreadable)? {
                    ClubEvent::Account(id, AccountEvent::Registered { name, .. }) => {
                        names.insert(id, name);
                    }
                    ClubEvent::Account(id, event) => {
                        let name = names[&id].clone();
                        history.accounts.push(AccountRecord { name, event, moment: moment() });
                    }
                    ClubEvent::Tournament(_, event) => history.tournament.push((event, moment())),
                    ClubEvent::People(event) => history.people.extend(event),
                    _ => {}
                }
            }
        }
        let moments = history.games.iter().map(|(&id, game)| (id, moments_of(game, timeline)));
        Ok(History { appends, moments: moments.collect(), read_at: now(), ..history })
    }

    /// How many records of any stream have that text in them.
    pub fn records_with(&self, text: &str) -> usize {
        let finder = memchr::memmem::Finder::new(text);
        let records = self.appends.iter().flat_map(|append| append.records.iter());
        records.filter(|record| finder.find(record).is_some()).count()
    }

    pub fn is_dormant(&self, game: &Game) -> bool {
        game.status() == Status::Playing
            && can_go_dormant(game)
            && self.read_at >= game.last_at() + DORMANT_AFTER_MS
    }

    fn check_dormant(&self, overview: &Overview, tally: &mut Tally) -> Checked {
        for game in self.games.values() {
            let is_dormant = self.is_dormant(game);
            require(overview.open.is_dormant(game.id()) == is_dormant, || {
                format!(
                    "game {} should {}be dormant",
                    game.id(),
                    if is_dormant { "" } else { "not " }
                )
            })?;
            tally.note_if(is_dormant, Seen::DormantGame);
            let is_waking = |[before, after]: &[Event; 2]| {
                after.at >= before.at + DORMANT_AFTER_MS && after.kind.changes_position()
            };
            tally.note_if(
                can_go_dormant(game) && game.log().array_windows().any(is_waking),
                Seen::WokenGame,
            );
        }
        Ok(())
    }

    /// Whether some event of that stream of the club has these fields.
    pub fn was_ever_banned(&self, name: &Name) -> bool {
        let is_ban = |record: &AccountRecord| {
            record.name == *name && matches!(record.event, AccountEvent::Banned { .. })
        };
        let measure =
            serde_json::json!({"measure": Measure::Ban { name: name.clone(), hides: false }});
        self.accounts.iter().any(is_ban) || self.has(repository::MODERATION, &measure)
    }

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
            let games = self
                .games
                .values()
                .filter(|game| belongs(game) && !self.is_dormant(game))
                .map(Game::id);
            require(overview.open.numbers(label).eq(games), || "the open games are wrong".into())
        };
        check(Label::Waiting, |game| game.status() == Status::Waiting)?;
        check(Label::WithRunningClock, |game| {
            !game.is_solo()
                && !game.setup().conditions.is_slow()
                && (game.deadline().is_some() || game.awaited().is_some())
        })?;
        check(Label::Slow, |game| {
            game.setup().conditions.is_slow() && game.status() == Status::Playing
        })?;
        check(Label::Playing, |game| !game.is_solo() && game.status() == Status::Playing)?;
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
