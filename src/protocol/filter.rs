//! Which games a list, the explorer or an export should have.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::spelling::{has_word, words_of};
use crate::game::{Date, GameId, Millis, Name, Source, Status, Summary};
use crate::rules::{Kind, Seat, othello};

/// Each is compared with every word of the archive.
const MOST_FORGIVEN: usize = 8;

/// The default lets every game through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// A whole name, or whole words of one, in any order and any letter case.
    pub player: Option<String>,
    /// A word that no game has is not taken for a similar one.
    pub is_exact: bool,
    /// The player's.
    pub seat: Option<Seat>,
    /// Words of the other player's name.
    pub opponent: Option<String>,
    /// Words of a record's event, or of a tournament's name.
    pub event: Option<String>,
    pub tournament: Option<u64>,
    /// A position that the game came by.
    pub opening: Option<othello::Position>,
    pub kind: Option<Kind>,
    pub status: Option<Status>,
    pub source: Option<Source>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub lookups: Lookups,
}

/// What the indexes make of a filter's words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lookups {
    /// For each word that no game has, those that it may stand for.
    pub spellings: BTreeMap<String, Vec<String>>,
    /// Those whose names match the event.
    pub tournaments: Vec<u64>,
    /// Those that came by the opening, from the lowest.
    pub games: Option<Arc<[GameId]>>,
}

/// Whether a text has each word, in one of its spellings.
fn text_test(words: Vec<Vec<String>>) -> impl Fn(&str) -> bool {
    move |text| words.iter().all(|spellings| spellings.iter().any(|word| has_word(text, word)))
}

impl Filter {
    /// Whether it looks for somebody or something, rather than for a class of games.
    pub fn is_search(&self) -> bool {
        self.player.is_some()
            || self.event.is_some()
            || self.tournament.is_some()
            || self.opening.is_some()
    }

    pub fn forgiven_words(&self) -> impl Iterator<Item = String> {
        let player = self.player.iter().filter(|_| !self.is_exact);
        player
            .chain(&self.opponent)
            .chain(&self.event)
            .flat_map(|text| words_of(text.trim_end_matches('*')))
            .take(MOST_FORGIVEN)
    }

    fn spellings(&self, text: &Option<String>) -> Vec<Vec<String>> {
        let spell = |word: String| self.lookups.spellings.get(&word).cloned().unwrap_or(vec![word]);
        text.iter().flat_map(|text| words_of(text.trim_end_matches('*'))).map(spell).collect()
    }

    /// The spellings of each.
    pub fn player_words(&self) -> Vec<Vec<String>> {
        self.spellings(&self.player)
    }

    pub fn opponent_words(&self) -> Vec<Vec<String>> {
        self.spellings(&self.opponent)
    }

    pub fn event_words(&self) -> Vec<Vec<String>> {
        self.spellings(&self.event)
    }

    pub fn event_test(&self) -> impl Fn(&str) -> bool + use<> {
        let (as_typed, forgiving) =
            (Filter { event: self.event.clone(), ..Filter::default() }, self.event_words());
        let tests = [as_typed.event_words(), forgiving].map(text_test);
        move |text| tests.iter().any(|test| test(text))
    }

    /// Whether the player that is looked for has that seat.
    pub fn seat_test(&self) -> impl Fn(&Summary, Seat) -> bool {
        let [is_called, is_opponent] = [self.player_words(), self.opponent_words()].map(text_test);
        move |game, seat| {
            self.seat.is_none_or(|wanted| wanted == seat)
                && game.names[seat.index()].as_ref().is_some_and(|name| is_called(name.as_str()))
                && is_opponent(game.names[seat.other().index()].as_ref().map_or("", Name::as_str))
        }
    }

    pub fn dates(&self) -> RangeInclusive<Millis> {
        self.since.map_or(0, Date::start)..=self.until.map_or(Millis::MAX, Date::end)
    }

    /// The test for one game.
    pub fn compile(&self) -> impl Fn(&Summary) -> bool {
        let (dates, has_seat, is_event) = (self.dates(), self.seat_test(), self.event_test());
        move |game| {
            let tournament = game.conditions().tournament();
            let is_of_event = || {
                game.event.as_ref().is_some_and(|event| is_event(event.as_str()))
                    || tournament.is_some_and(|id| self.lookups.tournaments.contains(&id))
            };
            self.kind.is_none_or(|kind| kind == game.kind)
                && self.status.is_none_or(|status| status == game.status())
                && self.source.is_none_or(|source| source == game.source)
                && dates.contains(&game.created_at)
                && self.tournament.is_none_or(|id| tournament == Some(id))
                && self.lookups.games.as_ref().is_none_or(|it| it.binary_search(&game.game).is_ok())
                && (self.player.is_none()
                    || Seat::BOTH.into_iter().any(|seat| has_seat(game, seat)))
                && (self.event.is_none() || is_of_event())
        }
    }
}
