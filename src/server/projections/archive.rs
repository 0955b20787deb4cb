//! The list of all games, and the searches in it. Most of it is in volumes, and live play never waits
//! for it.

use super::game_list::{GameList, Owner};
use super::game_table::ALL_VOLUMES;
use super::open_games::Label;
use super::overview::Overview;
use super::projection::Projection;
use super::volumes::{Read, Volumes};
use crate::domain::game::{Event, EventKind, GameId, Name, Seq, Status, Summary};
use crate::domain::revision::Revisions;
use crate::protocol::{Filter, Page, Totals, words_of};

#[derive(Clone)]
pub struct Archive {
    pub games: GameList,
}

impl Archive {
    /// The games that wait for a player come first, then the others, each from the newest.
    pub fn page(
        &self,
        overview: &Overview,
        filter: &Filter,
        owner: Option<&Owner>,
        number: u64,
    ) -> Read<Page> {
        let is_wanted = filter.compile();
        let may_wait = filter.status.is_none_or(|status| status == Status::Waiting);
        let waiting = overview.open.with(Label::Waiting).rev().take_while(|_| may_wait);
        let waiting = waiting
            .map(|game| &game.summary)
            .filter(|it| is_wanted(it) && owner.is_none_or(|owner| owner.owns(it)));
        if filter.status == Some(Status::Waiting) {
            return Ok(Page::cut(waiting, number).map(Clone::clone));
        }
        // A dormant game is still found among somebody's games, so that it can be resumed.
        let wants_live =
            filter.status == Some(Status::Playing) && owner.is_none() && filter.player.is_none();
        let is_listed = |summary: &Summary| {
            let is_hidden = wants_live && overview.open.is_dormant(summary.game);
            !is_hidden && !overview.open.has(summary.game, Label::Waiting)
        };
        self.fold(filter, owner, |others| {
            Page::cut(waiting.cloned().chain(others.filter(is_listed)), number)
        })
    }

    /// Adds what the indexes and the club's tournaments know of the filter's words.
    pub fn look_up(&self, mut filter: Filter, overview: Option<&Overview>) -> Read<Filter> {
        let mut names = Vec::new();
        if let Some(overview) = overview.filter(|_| filter.event.is_some()) {
            let tournaments = overview.club.tournaments.values();
            names.extend(
                tournaments.filter_map(|it| Some((it.id, it.plan.name.as_ref()?.as_str()))),
            );
        }
        let words = names.iter().flat_map(|&(_, name)| words_of(name));
        filter.lookups.spellings = self.games.spellings(&filter, words.collect())?;
        let named: Vec<u64> = {
            let is_named = filter.event_test();
            names.iter().filter(|&&(_, name)| is_named(name)).map(|&(id, _)| id).collect()
        };
        filter.lookups.tournaments = named;
        Ok(filter)
    }

    /// Hands `take` the games that a filter keeps, from the newest.
    pub fn fold<T>(
        &self,
        filter: &Filter,
        owner: Option<&Owner>,
        take: impl FnOnce(&mut dyn Iterator<Item = Summary>) -> T,
    ) -> Read<T> {
        self.games.find(ALL_VOLUMES, filter, owner, take)
    }

    /// Adds up all the games that a filter keeps.
    pub fn totals(&self, filter: &Filter, owner: Option<&Owner>) -> Read<Totals> {
        self.fold(filter, owner, |games| Totals::of(games, filter))
    }

    /// The numbers of all the games that a filter keeps, from the lowest.
    pub fn numbers(&self, filter: &Filter, owner: Option<&Owner>) -> Read<Vec<GameId>> {
        let mut numbers: Vec<_> =
            self.fold(filter, owner, |games| games.map(|it| it.game).collect())?;
        numbers.reverse();
        Ok(numbers)
    }

    /// A person's games, from the newest.
    pub fn latest_of(&self, name: &Name, most: usize) -> Read<Page> {
        let owner = Owner { name: Some(name.clone()), ..Owner::default() };
        let cut = |games: &mut dyn Iterator<Item = Summary>| Page::cut(games.take(most), 1);
        self.fold(&Filter::default(), Some(&owner), cut)
    }
}

impl Projection for Archive {
    const CHECKPOINT: &'static str = "directory-4";

    fn new(volumes: Volumes) -> Archive {
        Archive { games: GameList::new(volumes) }
    }

    fn evolve_game(&mut self, game: GameId, events: &[Event]) -> Read<()> {
        for event in events {
            if let Some(summary) = Summary::begin(game, event) {
                self.games.add(summary);
            } else if let EventKind::Retracted { .. } = event.kind {
                self.games.remove(game)?;
            } else if Summary::is_changed_by(&event.kind) {
                self.games.table.change(game, |summary| {
                    if let Some(summary) = summary {
                        summary.evolve(&event.kind);
                    }
                })?;
            }
        }
        Ok(())
    }

    fn revise(&mut self, revisions: &Revisions, applied: Seq) -> Read<()> {
        let keys = revisions.keys_changed_after(applied);
        self.games.rename(keys, &|name, at| revisions.name(name, at))
    }

    fn volumes(&self) -> &Volumes {
        &self.games.table.volumes
    }

    fn recent(&self) -> usize {
        self.games.table.recent()
    }

    fn write_volumes(&mut self) -> Read<()> {
        self.games.table.write_volumes()
    }

    fn encode(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(&(self.games.len(), self.games.table.saved()))
    }

    fn decode(volumes: Volumes, input: &[u8]) -> Option<Archive> {
        let (count, rows) = postcard::from_bytes(input).ok()?;
        Some(Archive { games: GameList::from_saved(volumes, count, rows)? })
    }
}
