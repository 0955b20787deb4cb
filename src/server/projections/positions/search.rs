//! The fold of all transcripts, and what they say of one position.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::index::{Count, PositionKey};
use super::transcript::{Transcript, occupied};
use crate::domain::game::{Event, EventKind, GameId};
use crate::protocol::{Choice, Page, PositionStats, Tally};
use crate::rules::othello::Position;
use crate::rules::{Square, Symmetry};
use crate::server::projections::game_table::{ALL_VOLUMES, GameTable, Selection, place};
use crate::server::projections::projection::Projection;
use crate::server::projections::volumes::{Read, Volumes};

#[derive(Clone)]
pub struct Positions(GameTable<Transcript>);

/// A position, in each way that it can be turned.
struct Images {
    all: [(Symmetry, Position); 8],
    discs: u32,
    /// For each square, the images that have a disc there.
    covered: [u8; 64],
}

impl Images {
    fn of(position: &Position) -> Images {
        let all = Symmetry::all().map(|symmetry| (symmetry, symmetry.position(position)));
        let covered = std::array::from_fn(|square| {
            let has_disc = |image: &Position| (occupied(image) >> square & 1) as u8;
            all.iter().rev().fold(0, |bits, (_, image)| bits << 1 | has_disc(image))
        });
        Images { all, discs: occupied(position).count_ones(), covered }
    }

    /// What the game played from the position. None if it never reached it.
    fn count(&self, game: &Transcript) -> Option<Count> {
        let (reached, next) = game.reach(self.discs, &self.covered)?;
        let (symmetry, _) = self.all.iter().find(|(_, image)| *image == reached)?;
        Some(Count { next: next.map(|it| symmetry.undo(it)), result: game.result, games: 1 })
    }
}

/// Games by their next move, of which the last is none, and by their result.
struct Counts([[i64; 4]; 65]);

impl Counts {
    fn add(&mut self, Count { next, result, games }: Count, sign: i64) {
        self.0[next.map_or(64, |it| it.index().into())][usize::from(result)] += sign * games as i64;
    }

    fn tally(&self, moves: impl Iterator<Item = usize> + Clone) -> Tally {
        let sum = |result: usize| moves.clone().map(|it| self.0[it][result]).sum::<i64>() as u64;
        Tally { games: (0..4).map(sum).sum(), wins: [sum(1), sum(2)], draws: sum(3) }
    }

    /// Joins the moves that the position's `own` symmetries make equal. None unless `square` is the
    /// one to stand for them, and some game played them.
    fn choice(&self, square: Square, own: &[Symmetry]) -> Option<Choice> {
        let mut squares: Vec<Square> = own.iter().map(|symmetry| symmetry.square(square)).collect();
        // Players write every opening from f5.
        squares.sort_by_key(|&square| (Some(square) != Square::new(5, 6), square));
        squares.dedup();
        let tally = self.tally(squares.iter().map(|square| square.index().into()));
        (squares[0] == square && tally.games > 0).then_some(Choice { squares, tally })
    }

    fn stats(&self, position: Position, images: &Images, games: Page<GameId>) -> PositionStats {
        let own: Vec<Symmetry> =
            images.all.iter().filter(|(_, image)| *image == position).map(|it| it.0).collect();
        let mut choices: Vec<Choice> =
            position.legal().filter_map(|square| self.choice(square, &own)).collect();
        choices.sort_by_key(|choice| std::cmp::Reverse(choice.tally.games));
        PositionStats { position, tally: self.tally(0..65), choices, games }
    }
}

impl Positions {
    pub fn explore(&self, position: Position, page: u64) -> Read<PositionStats> {
        let table = &self.0;
        let position = position.unblocked();
        let images = Images::of(&position);
        let key = PositionKey::of(&position);
        let mut counts = Counts([[0; 4]; 65]);
        // The volumes whose indexes have counted the position ahead.
        let mut counted = BTreeSet::new();
        let mut all = Selection::default();
        let mut uncounted = Selection::default();
        let places = table.volumes.numbers().map(|number| (number, key.block()));
        table.volumes.read(places, |number, bytes| {
            let (ahead, blocks) = key.look_up(bytes)?;
            let is_counted = !ahead.is_empty();
            if is_counted {
                counted.insert(number);
            }
            for count in ahead {
                counts.add(count, 1);
            }
            for block in blocks {
                all.add((number, block))?;
                if !is_counted {
                    uncounted.add((number, block))?;
                }
            }
            Some(())
        })?;
        for game in table.outdated() {
            let (volume, _) = place(game.game);
            if counted.contains(&volume)
                && let Some(count) = images.count(game)
            {
                counts.add(count, -1);
            }
        }
        table.scan(&ALL_VOLUMES, &uncounted, |games| {
            for count in games.filter_map(|game| images.count(&game)) {
                counts.add(count, 1);
            }
        })?;
        let games = table.scan(&ALL_VOLUMES, &all, |games| {
            Page::cut(games.filter(|it| images.count(it).is_some()).map(|it| it.game), page)
        })?;

        Ok(counts.stats(position, &images, games))
    }

    /// Like `explore`, for these games alone, which are sorted.
    pub fn explore_among(
        &self,
        position: Position,
        among: &[GameId],
        page: u64,
    ) -> Read<PositionStats> {
        let position = position.unblocked();
        let mut counts = Counts([[0; 4]; 65]);
        let found = self.find(position, Some(among))?;
        for &(_, count) in &found {
            counts.add(count, 1);
        }
        let games = Page::cut(found.iter().map(|&(game, _)| game), page);
        Ok(counts.stats(position, &Images::of(&position), games))
    }

    /// The games that have reached the position, from the lowest.
    pub fn reaching(&self, position: Position) -> Read<Arc<[GameId]>> {
        Ok(self.find(position.unblocked(), None)?.iter().rev().map(|&(game, _)| game).collect())
    }

    /// The games that reached the position, from the newest, each with what it played there.
    fn find(&self, position: Position, among: Option<&[GameId]>) -> Read<Vec<(GameId, Count)>> {
        let images = Images::of(&position);
        let key = PositionKey::of(&position);
        let mut selection = Selection::default();
        let places = self.0.volumes.numbers().map(|number| (number, key.block()));
        self.0.volumes.read(places, |number, bytes| {
            let (_, blocks) = key.look_up(bytes)?;
            for block in blocks {
                selection.add((number, block))?;
            }
            Some(())
        })?;
        if let Some(games) = among {
            selection.keep(games);
        }
        self.0.scan(&ALL_VOLUMES, &selection, |games| {
            let games =
                games.filter(|it| among.is_none_or(|among| among.binary_search(&it.game).is_ok()));
            games.filter_map(|it| Some((it.game, images.count(&it)?))).collect()
        })
    }
}

impl Projection for Positions {
    const CHECKPOINT: &'static str = "openings-2";
    const NEEDS_MOVES: bool = true;

    fn new(volumes: Volumes) -> Positions {
        Positions(GameTable::new(volumes))
    }

    fn evolve_game(&mut self, game: GameId, events: &[Event]) -> Read<()> {
        if let Some(transcript) = events.first().and_then(|first| Transcript::begin(game, first)) {
            self.0.add(transcript);
        }
        if let Some(Event { kind: EventKind::Retracted { .. }, .. }) = events.last() {
            self.0.change(game, |transcript| *transcript = None)?;
        } else if events.iter().any(|event| Transcript::is_changed_by(&event.kind)) {
            self.0.change(game, |transcript| {
                if let Some(transcript) = transcript {
                    for event in events {
                        transcript.evolve(&event.kind);
                    }
                }
            })?;
        }
        Ok(())
    }

    fn volumes(&self) -> &Volumes {
        &self.0.volumes
    }

    fn recent(&self) -> usize {
        self.0.recent()
    }

    fn write_volumes(&mut self) -> Read<()> {
        self.0.write_volumes()
    }

    fn encode(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(&self.0.saved())
    }

    fn decode(volumes: Volumes, input: &[u8]) -> Option<Positions> {
        GameTable::from_saved(volumes, postcard::from_bytes(input).ok()?).map(Positions)
    }
}
