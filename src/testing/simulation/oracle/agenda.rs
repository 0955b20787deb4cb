//! Each person's agenda, worked out from the games' logs with none of the server's projections.

use std::collections::{BTreeMap, BTreeSet};

use super::{History, require};
use crate::domain::game::{EventKind, Game, Millis, Name, Person, Status};
use crate::domain::people::PersonChange;
use crate::rules::Seat;
use crate::testing::simulation::Checked;
use crate::testing::simulation::agenda::{Agendas, ListedItem};
use crate::testing::simulation::tally::{Seen, Tally};

pub fn check(agendas: &Agendas, history: &History, tally: &mut Tally) -> Checked {
    for (&person, shown) in agendas {
        let due = agenda_of(person, history);
        require(*shown == due, || format!("the agenda is {shown:?}, and the log has {due:?}"))?;
        for item in shown {
            tally.note_if(item.deadline.is_some(), Seen::AgendaDeadline);
            tally.note(match item.kind.as_str() {
                "move" => Seen::AgendaMove,
                "offer" => Seen::AgendaOffer,
                "challenge" => Seen::AgendaChallenge,
                _ => Seen::AgendaResult,
            });
        }
    }
    Ok(())
}

fn agenda_of(person: Person, history: &History) -> Vec<ListedItem> {
    let (mut muted, mut seen_results) = (BTreeMap::new(), BTreeSet::new());
    for event in history.people.iter().filter(|event| event.person == person) {
        match &event.change {
            PersonChange::Muted { name, whom } => _ = muted.insert(name, *whom),
            PersonChange::Unmuted { name } => _ = muted.remove(name),
            PersonChange::ResultsSeen { games } => seen_results.extend(games.iter().copied()),
            PersonChange::Practised(_) => {}
        }
    }
    let is_muted = |host: &Name| muted.values().any(|&whom| whom == host.person());

    let (mut moves, mut offers) = (Vec::new(), Vec::new());
    let (mut challenges, mut results) = (Vec::new(), Vec::new());
    for game in history.games.values().filter(|game| !game.is_solo()) {
        let item = |kind: &str| ListedItem { kind: kind.into(), game: game.id().0, deadline: None };
        let is_own = |seat| game.player(seat).is_some_and(|it| it.name.person() == Some(person));
        match game.status() {
            Status::Waiting => {
                let challenged = game.setup().conditions.challenged().and_then(Name::person);
                if challenged == Some(person) && !is_muted(&game.setup().creator.name) {
                    challenges.push(item("challenge"));
                }
            }
            Status::Playing if history.is_dormant(game) => {}
            Status::Playing => {
                if is_own(game.mover()) {
                    moves.push(ListedItem { deadline: slow_deadline(game), ..item("move") });
                }
                if game.view().offer.is_some_and(|offer| is_own(offer.seat.other())) {
                    offers.push(item("offer"));
                }
            }
            Status::Finished => {
                let has_missed = |seat| is_own(seat) && has_missed_end(game, seat);
                if Seat::BOTH.into_iter().any(has_missed) && !seen_results.contains(&game.id()) {
                    results.push(item("result"));
                }
            }
        }
    }
    moves.sort_by_key(|item| item.deadline.unwrap_or(Millis::MAX));
    challenges.reverse();
    results.reverse();
    [moves, offers, challenges, results].into_iter().flatten().collect()
}

fn has_missed_end(game: &Game, seat: Seat) -> bool {
    game.log().iter().any(|event| match event.kind {
        EventKind::Finished(_, missed_by) => missed_by.0[seat.index()],
        _ => false,
    })
}

/// When the flag falls, by the server's time. At the end of a run only slow games have a clock.
fn slow_deadline(game: &Game) -> Option<Millis> {
    let time_for_move = Millis::from(game.setup().conditions.clock?.initial_ms);
    let (mut deadline, mut set_back, mut is_held) = (0, 0, false);
    for event in game.log() {
        match event.kind {
            EventKind::Awaited { .. } => is_held = true,
            EventKind::Arrived { .. } => (deadline, is_held) = (event.at + time_for_move, false),
            EventKind::Outage { millis } => deadline += millis,
            EventKind::SetBack { millis } => set_back += millis,
            _ if event.kind.sets_position() => deadline = event.at + time_for_move,
            _ => {}
        }
    }
    (!is_held).then(|| deadline - set_back)
}
