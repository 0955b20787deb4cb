//! Finds the stored games that an import may have added a second time, with more details.
//!
//! A game is only known again if all its details are the same. They differ if the first record
//! had fewer, or if the release that imported it could read fewer.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::span::Span;
use crate::domain::game::{Game, Name, Source, Summary};
use crate::formats::records::Likeness;
use crate::protocol::Filter;
use crate::server::projections::{Archive, Follower};
use crate::store::{Store, repository};

/// The games of an import, among which are all its new ones.
#[derive(Default)]
pub struct Offered {
    by_play: FxHashMap<u64, Vec<Likeness>>,
    /// The outline of each, and those that it would have with fewer names.
    outlines: FxHashSet<u64>,
    marks: FxHashSet<u64>,
}

/// Stored games that have the moves of an offered one, and no detail that it lacks.
#[derive(Default)]
pub struct Lookalikes {
    pub imported: Vec<Span>,
    pub played_here: Vec<Span>,
}

/// A hash of what a list shows of a game. Names that may be garbled are all alike in it.
fn outline(discs: Option<[u8; 2]>, names: [Option<&Name>; 2]) -> u64 {
    let plain = |name: &Name| name.as_str().is_ascii().then(|| name.as_str().to_ascii_lowercase());
    let names = names.map(|name| name.filter(|it| it.as_str() != "?").map(plain));
    FxBuildHasher.hash_one((discs, names))
}

impl Offered {
    pub fn add(&mut self, game: Likeness) {
        if game.is_bare {
            return;
        }
        for black in [game.names[0].as_ref(), None] {
            for white in [game.names[1].as_ref(), None] {
                self.outlines.insert(outline(game.discs, [black, white]));
            }
        }
        self.by_play.entry(game.play).or_default().push(game);
    }

    /// A stored game with one of these marks is in the import's files just as it is.
    pub fn add_marks(&mut self, marks: impl Iterator<Item = u64>) {
        self.marks.extend(marks);
    }

    pub fn is_empty(&self) -> bool {
        self.by_play.is_empty()
    }

    /// `added` are the games that this import stored.
    pub async fn look_up(&self, store: &dyn Store, added: &[Span]) -> anyhow::Result<Lookalikes> {
        let mut archive = Follower::<Archive>::open(store).await?;
        let mut found = Lookalikes::default();
        for number in archive.games.parts() {
            let part = archive.query(store, move |it| it.games.part(number, &Filter::default()));
            for summary in part.await? {
                if self.has_outline_of(&summary)
                    && !added.iter().any(|span| span.contains(summary.game.0))
                    && let Some(game) = repository::load(store, summary.game).await?
                    && self.has_fuller(&game)
                {
                    let spans = match summary.source {
                        Source::Imported => &mut found.imported,
                        Source::Played | Source::Piped => &mut found.played_here,
                    };
                    Span::extend(spans, summary.game.0);
                }
            }
        }
        Ok(found)
    }

    fn has_outline_of(&self, summary: &Summary) -> bool {
        let discs = summary.outcome.and_then(|outcome| outcome.discs);
        self.outlines.contains(&outline(discs, summary.names.each_ref().map(Option::as_ref)))
    }

    fn has_fuller(&self, stored: &Game) -> bool {
        let mut marks = stored.setup().origin.provenance().into_iter().flat_map(|it| &it.marks);
        if marks.any(|mark| self.marks.contains(mark)) {
            return false;
        }
        let stored = Likeness::of(stored);
        let mut same_play = self.by_play.get(&stored.play).into_iter().flatten();
        same_play.any(|offered| stored.is_part_of(offered))
    }
}
