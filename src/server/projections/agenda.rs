//! What waits for one person. Every list of it, in lines, on the screen and in the page, is this one.

use std::collections::{BTreeMap, BTreeSet};

use super::open_games::{Label, OpenGame};
use super::overview::Overview;
use crate::domain::game::{GameId, Name, Summary};
use crate::protocol::{Agenda, AgendaItem, AgendaKind};
use crate::rules::Seat;

/// Each kind has this much room of its own, so that none can push out another.
const MOST_OF_A_KIND: usize = 200;
/// One challenger cannot push out the others' challenges either.
const MOST_CHALLENGES_FROM_ONE: usize = 20;
/// No more challenges than these are looked at, however many are muted.
const MOST_CHALLENGES_READ: usize = 5_000;

/// Whose agenda is wanted.
pub struct Asker {
    pub name: Name,
    /// The unfinished games at which the connection sits. A key may have given it another's seat.
    pub seats: Vec<(GameId, Seat)>,
    /// The games to whose seats it has shown a key, finished ones too.
    pub played: BTreeSet<GameId>,
}

impl Overview {
    pub fn agenda(&self, asker: &Asker) -> Agenda {
        let mut moves = Vec::new();
        let mut offers = Vec::new();
        for (game, seat) in self.seats_in_play(asker) {
            if game.progress.mover == seat {
                let deadline = game.progress.deadline();
                moves.push(AgendaItem { deadline, ..item(AgendaKind::Move, &game.summary, seat) });
            }
            if game.progress.offer.is_some_and(|offer| offer.seat != seat) {
                offers.push(item(AgendaKind::Offer, &game.summary, seat));
            }
        }
        moves.sort_by_key(|item| item.deadline.unwrap_or(u64::MAX));
        let kinds = [moves, offers, self.challenges(asker), self.results(&asker.name)];
        Agenda(kinds.into_iter().flat_map(|kind| kind.into_iter().take(MOST_OF_A_KIND)).collect())
    }

    /// The games in play in which the asker has a seat, from the oldest.
    pub fn seats_in_play(&self, asker: &Asker) -> impl Iterator<Item = (&OpenGame, Seat)> {
        let mut seats = asker.seats.clone();
        for game in self.open.played_by(&asker.name) {
            let is_own = |&seat: &Seat| game.name(seat).is_some_and(|it| asker.name.owns(it));
            seats.extend(
                Seat::BOTH.into_iter().filter(is_own).map(|seat| (game.summary.game, seat)),
            );
        }
        seats.sort_by_key(|&(game, seat)| (game, seat.index()));
        seats.dedup();
        let games = seats.into_iter().filter_map(|(game, seat)| Some((self.open.get(game)?, seat)));
        games.filter(|(game, _)| game.is_playing())
    }

    /// The challenges and rematch offers to the asker, from the newest.
    fn challenges(&self, asker: &Asker) -> Vec<AgendaItem> {
        let mut found = BTreeMap::new();
        for addressee in asker.name.addressees() {
            let games =
                self.open.with(Label::Challenging(addressee)).rev().take(MOST_CHALLENGES_READ);
            let own = games.filter(|game| game.summary.conditions().is_for(&asker.name));
            found.extend(own.map(|game| (game.summary.game, &game.summary)));
        }
        for &earlier in &asker.played {
            let games = self.open.with(Label::RematchOf(earlier));
            let by_seat =
                games.filter(|game| game.summary.conditions().rematch_by_seat().is_some());
            found.extend(by_seat.map(|game| (game.summary.game, &game.summary)));
        }
        let mut counts = BTreeMap::new();
        let mut items = Vec::new();
        for summary in found.into_values().rev() {
            let Some((seat, host)) = summary.host() else { continue };
            let count = counts.entry(host.addressee()).or_insert(0);
            *count += 1;
            let is_own = asker.played.contains(&summary.game) || asker.name.owns(host);
            if *count <= MOST_CHALLENGES_FROM_ONE
                && !is_own
                && !self.club.people.has_muted(&asker.name, host)
            {
                items.push(item(AgendaKind::Challenge, summary, seat.other()));
            }
        }
        items
    }

    fn results(&self, name: &Name) -> Vec<AgendaItem> {
        let as_item =
            |summary: &Summary| Some(item(AgendaKind::Result, summary, summary.seat_of(name)?));
        let Some(person) = name.person() else { return Vec::new() };
        self.missed.of(person).filter_map(as_item).collect()
    }
}

fn item(kind: AgendaKind, summary: &Summary, seat: Seat) -> AgendaItem {
    AgendaItem { kind, summary: summary.clone(), seat, deadline: None }
}
