//! Which games a list, the explorer or an export should have.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::phrase::{EVENT_CUT, Phrase};
use super::spelling::words_of;
use crate::domain::game::{Date, GameId, Millis, Name, Source, Status, Summary};
use crate::rules::{Kind, Seat, othello};

/// So many words of a filter may be misspelt. Each of them is compared with every word of the
/// archive.
const MOST_FORGIVEN: usize = 8;

/// A word that can be the year of an event.
pub(super) fn year(word: &str) -> Option<u16> {
    word.parse().ok().filter(|year| (1900..2200).contains(year))
}

/// The conditions on a game. The default lets every game through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// A whole name, or whole words of one, in any order and any letter case. With a star after it,
    /// it is an account.
    pub player: Option<String>,
    /// A word that no game has is not taken for a similar one.
    pub is_exact: bool,
    /// The player's name has no other words.
    pub is_whole_name: bool,
    /// The player's seat.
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
    /// Whether the server's bot has a seat.
    pub has_bot: Option<bool>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub lookups: Lookups,
}

/// What the indexes make of a filter's words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lookups {
    /// For each word that no game has, those that it may stand for.
    pub spellings: BTreeMap<String, Vec<String>>,
    /// The tournaments whose names match the event.
    pub tournaments: Vec<u64>,
    /// The games that came by the opening, from the lowest number.
    pub games: Option<Arc<[GameId]>>,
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
        let player = self.player.iter().filter(|_| !self.is_exact && !self.is_whole_name);
        player
            .chain(&self.opponent)
            .filter(|text| Phrase::account_in(text).is_none())
            .chain(&self.event)
            .flat_map(|text| words_of(text.trim_end_matches('*')))
            .take(MOST_FORGIVEN)
    }

    pub fn player_phrase(&self) -> Option<Phrase> {
        let text = self.player.as_ref()?;
        if self.is_whole_name {
            Some(Phrase::of_whole_name(text))
        } else {
            Some(Phrase::of_player(text, &self.lookups.spellings))
        }
    }

    pub fn opponent_phrase(&self) -> Option<Phrase> {
        Some(Phrase::of_player(self.opponent.as_ref()?, &self.lookups.spellings))
    }

    /// The year that follows the event's other words, and those words.
    fn event_and_year(&self) -> Option<(&str, Option<u16>)> {
        let event = self.event.as_deref()?;
        Some(match event.rsplit_once(' ') {
            Some((name, last)) if year(last).is_some() => (name, year(last)),
            _ => (event, None),
        })
    }

    /// The words that a record's event must have. Its year may be in its date instead.
    pub fn event_phrase(&self) -> Option<Phrase> {
        let (name, _) = self.event_and_year()?;
        Some(Phrase::new(name, &self.lookups.spellings, EVENT_CUT))
    }

    /// Whether a tournament of that name is the event that is looked for.
    pub fn event_test(&self) -> impl Fn(&str) -> bool + use<> {
        let event =
            self.event.as_ref().map(|text| Phrase::new(text, &self.lookups.spellings, EVENT_CUT));
        move |text| event.as_ref().is_some_and(|event| event.is_in(text))
    }

    /// Whether the player that is looked for has that seat.
    pub fn seat_test(&self) -> impl Fn(&Summary, Seat) -> bool {
        let (player, opponent) = (self.player_phrase(), self.opponent_phrase());
        move |game, seat| {
            let sits = |phrase: &Phrase, seat: Seat| {
                game.names[seat.index()].as_ref().is_some_and(|name| phrase.matches(name))
            };
            self.seat.is_none_or(|wanted| wanted == seat)
                && player.as_ref().is_none_or(|player| sits(player, seat))
                && opponent.as_ref().is_none_or(|opponent| sits(opponent, seat.other()))
        }
    }

    /// If it names a player and no colour, the filters for the player as Black and as White.
    pub fn for_each_seat(&self) -> Option<[Filter; 2]> {
        let has_either_seat = self.player.is_some() && self.seat.is_none();
        has_either_seat.then(|| Seat::BOTH.map(|seat| Filter { seat: Some(seat), ..self.clone() }))
    }

    pub fn dates(&self) -> RangeInclusive<Millis> {
        self.since.map_or(0, Date::start)..=self.until.map_or(Millis::MAX, Date::end)
    }

    /// The test for one game.
    pub fn compile(&self) -> impl Fn(&Summary) -> bool {
        let dates = self.dates();
        let has_seat = self.seat_test();
        let event = self.event_phrase();
        let event_year = self.event_and_year().and_then(|(_, year)| year);
        move |game| {
            let tournament = game.conditions().tournament();
            let is_of_year = |name: &Name| {
                event_year.is_none_or(|year| {
                    Date::of(game.created_at).is_some_and(|date| date.year == year)
                        || name.as_str().contains(&year.to_string())
                })
            };
            let is_of_event = |event: &Phrase| {
                game.event.as_ref().is_some_and(|name| event.matches(name) && is_of_year(name))
                    || tournament.is_some_and(|id| self.lookups.tournaments.contains(&id))
            };
            self.kind.is_none_or(|kind| kind == game.kind)
                && self.status.is_none_or(|status| status == game.status())
                && self.source.is_none_or(|source| source == game.source)
                && self
                    .has_bot
                    .is_none_or(|has_bot| has_bot == game.names.iter().flatten().any(Name::is_bot))
                && dates.contains(&game.created_at)
                && self.tournament.is_none_or(|id| tournament == Some(id))
                && self.lookups.games.as_ref().is_none_or(|it| it.binary_search(&game.game).is_ok())
                && (self.player.is_none()
                    || Seat::BOTH.into_iter().any(|seat| has_seat(game, seat)))
                && event.as_ref().is_none_or(is_of_event)
        }
    }
}
