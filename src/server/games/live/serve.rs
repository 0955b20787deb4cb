//! Carries out one request on a game that is in memory. Nothing here is durable yet, or told.

use std::sync::Arc;

use super::subscribers::Holders;
use crate::domain::game::{
    self, Absence, BrokenHistory, Command, Decision, Event, EventKind, Events, Game, Key, MissedBy,
    Name, Offer, Player, Refusal, Seq, Sides, Status, Terms, codec,
};
use crate::protocol::{Failure, Unavailable, Update};
use crate::rules::Seat;
use crate::server::games::request::{Joining, Opening, Operation, Proof, Request};
use crate::server::presence::{Mailbox, Response};

/// A history is printed in parts of about this size, so that each is quick and takes little memory.
const BYTES_A_PART: usize = 24 << 10;
const PRINTED_BYTES_AN_EVENT: usize = 100;

/// What the requests of one batch are served on.
pub struct RequestBatch<'a> {
    pub max_events: Seq,
    pub is_banned: &'a dyn Fn(&Name) -> bool,
    /// Whether that seat has a connection to another server.
    pub is_seated_elsewhere: &'a dyn Fn(Seat) -> bool,
    /// None if the store has no such game.
    pub game: Option<Box<Game>>,
    pub holders: Holders,
    pub absences: [Option<Absence>; 2],
    /// The lag that each seat's clock is spared.
    pub lags: [u32; 2],
    /// Why nothing can be logged, if that is so.
    pub unavailable: Option<Unavailable>,
    /// The log may have more than the game shows, so no refusal of a change can be final.
    pub is_in_doubt: bool,
    /// A decision did not replay, so the game is of no further use.
    pub fault: Option<BrokenHistory>,
}

/// What a request comes to, apart from the game's view.
#[derive(Default)]
struct Served {
    events: Events,
    seated: Option<Sides>,
    original: Option<Seq>,
}

impl RequestBatch<'_> {
    /// Adds the request's events to the game.
    pub fn serve(&mut self, request: &Request) -> Result<Response, Failure> {
        let Served { events, seated, original } = self.carry_out(request)?;
        let game = self.game(request)?;
        let mut copy = None;
        let mut view = None;
        match &request.operation {
            Operation::Look { moves: Some(moves) } => {
                view = Some(
                    game.view_after(*moves).map_err(|why| Failure::refused(why, &game.view()))?,
                );
            }
            Operation::Copy => copy = Some(Box::new(game.clone())),

            _ => {}
        }
        let view = view.unwrap_or_else(|| game.view_at(request.arrived_at));
        if let Some(from) = &request.from
            && let Some(sides) = seated
        {
            self.holders.seat(from, sides);
            for seat in Seat::BOTH.into_iter().filter(|&seat| sides.include(seat)) {
                self.lags[seat.index()] = from.lag();
            }
        }
        Ok(Response { update: Arc::new(Update { events, view }), seated, original, copy })
    }

    fn game(&self, request: &Request) -> Result<&Game, Failure> {
        self.game.as_deref().ok_or_else(|| Failure::unknown_game(request.game))
    }

    fn carry_out(&mut self, request: &Request) -> Result<Served, Failure> {
        if let (None, Operation::Create(opening)) = (&self.game, &request.operation) {
            return self.create(request, opening);
        }
        let game = self.game(request)?;
        let refuse = |why| Failure::refused(why, &game.view());
        let held = request.from.as_ref().and_then(|from| self.holders.sides_of(from));
        let within_log = |seq: Option<Seq>| {
            if seq.is_some_and(|seq| seq > game.seq()) {
                Err(refuse(Refusal::SeqBeyondLog))
            } else {
                Ok(())
            }
        };
        let unless_banned = |sides: Sides| match game.player(sides.seat().unwrap_or(Seat::First)) {
            Some(player) if (self.is_banned)(&player.name) => Err(refuse(Refusal::Banned)),
            _ => Ok(sides),
        };
        let take = |sides| match held {
            Some(held) if held != sides => Err(refuse(Refusal::AlreadySeated)),
            _ => Ok(Served { seated: Some(unless_banned(sides)?), ..Served::default() }),
        };
        match request.operation {
            Operation::Create(_) => Err(Failure::from(Unavailable::CannotWrite).at(&game.view())),
            Operation::Join(ref joining) => {
                within_log(joining.seen)?;
                if game.sides_of(&joining.key).is_some() {
                    return take(sides_by_key(game, &joining.key, &joining.name).map_err(refuse)?);
                }
                let seated = game.free_seat().map(Sides::One);
                if let Some(sides) = seated {
                    take(sides)?;
                }
                let command = join(game, joining).map_err(refuse)?;
                Ok(Served { seated, ..self.decide(request, &command)? })
            }
            Operation::Resume { ref proof, after, .. } => {
                within_log(after)?;
                let sides = match &proof.key {
                    Some(key) => sides_by_key(game, key, &proof.name),
                    None => game.sides_of_person(&proof.name).ok_or(Refusal::NotSeated),
                };
                let served = take(sides.map_err(refuse)?)?;
                match seat_to_reclaim(game, proof) {
                    Some(seat) => Ok(Served {
                        seated: served.seated,
                        ..self.decide(request, &Command::Reclaim(seat))?
                    }),
                    None => Ok(served),
                }
            }
            Operation::Act { ref action, seen, .. } => {
                let by = unless_banned(held.ok_or_else(|| refuse(Refusal::NotSeated))?)?;
                self.decide(request, &Command::Act { by, action: action.clone(), seen })
            }
            Operation::Apply(ref command) => self.decide(request, command),
            Operation::Watch { after } => within_log(after).map(|()| Served::default()),
            Operation::Look { .. } | Operation::Copy => Ok(Served::default()),
            Operation::Recall { after, last } => {
                Ok(Served { events: recall(game, after, last), ..Served::default() })
            }
            Operation::Leave | Operation::Disconnect => {
                if let Some(from) = &request.from {
                    self.holders.unseat(from);
                }
                Ok(Served::default())
            }
        }
    }

    fn create(&mut self, request: &Request, opening: &Opening) -> Result<Served, Failure> {
        if let Some(why) = self.unavailable {
            return Err(why.into());
        }
        let events = game::create(opening.setup.clone(), &opening.moves, request.arrived_at);
        charge_log(request, &events, false)?;
        let created = game::replay(request.game, events.iter().cloned());
        self.game = Some(Box::new(created.map_err(|broken| self.fail(broken))?));
        Ok(Served {
            events,
            seated: Some(opening.setup.seat.map_or(Sides::Both, Sides::One)),
            original: None,
        })
    }

    fn decide(&mut self, request: &Request, command: &Command) -> Result<Served, Failure> {
        let Some(game) = &mut self.game else { return Err(Failure::unknown_game(request.game)) };
        let context = game::Context {
            now: request.arrived_at,
            max_events: self.max_events,
            absences: self.absences,
            lag: mover_lag(game, self.lags),
        };
        let put_off = |why: Unavailable| Err(Failure::from(why).at(&game.view()));
        match (game::decide(game, command, &context), self.unavailable) {
            (Err(_), _) if self.is_in_doubt => put_off(Unavailable::CannotWrite),
            (Err(why), _) => Err(Failure::refused(why, &game.view())),
            (Ok(Decision::Duplicate(seq)), _) => {
                Ok(Served { original: Some(seq), ..Served::default() })
            }
            (Ok(Decision::Log(_)), Some(why)) => put_off(why),
            (Ok(Decision::Log(mut events)), None) => {
                for event in &mut events {
                    if let EventKind::Finished(_, missed_by) = &mut event.kind
                        && !game.is_solo()
                    {
                        let is_held =
                            |seat| self.holders.has(seat) || (self.is_seated_elsewhere)(seat);
                        *missed_by = who_is_away(game, Seat::BOTH.map(is_held));
                    }
                }
                let is_in_play = !game.is_solo() && game.status() == Status::Playing;
                charge_log(request, &events, is_in_play)
                    .map_err(|failure| failure.at(&game.view()))?;
                // Logging events that do not replay would leave a game that never loads again.
                for event in &events {
                    if let Err(broken) = game::evolve(game, event.clone()) {
                        return Err(self.fail(broken));
                    }
                }
                Ok(Served { events, ..Served::default() })
            }
        }
    }

    fn fail(&mut self, broken: BrokenHistory) -> Failure {
        self.fault = Some(broken);
        Unavailable::CannotReplay.into()
    }
}

/// Whoever has a seat by a further key is not its own player, since their return ends that key.
fn who_is_away(game: &Game, is_held: [bool; 2]) -> MissedBy {
    MissedBy(Seat::BOTH.map(|seat| {
        let is_person = game.player(seat).is_some_and(|player| player.name.person().is_some());
        is_person && (!is_held[seat.index()] || game.has_further_key(seat))
    }))
}

/// As many of the events after `after` up to `last` as one part of a reply holds, and one at least.
fn recall(game: &Game, after: Seq, last: Seq) -> Events {
    let mut events = Events::new();
    let mut bytes = 0;
    for event in game.since(after).iter().take(last.saturating_sub(after) as usize) {
        events.push(event.clone());
        bytes += PRINTED_BYTES_AN_EVENT;
        if let EventKind::Said { text, .. } = &event.kind {
            bytes += text.as_str().len();
        }
        if bytes >= BYTES_A_PART {
            break;
        }
    }
    events
}

/// Charges the events to whoever asked for them. A two-player game that `is_in_play` can always be
/// played to its end, and any game that is open can be ended.
#[inline]
fn charge_log(request: &Request, events: &[Event], is_in_play: bool) -> Result<(), Failure> {
    let Some(payer) = request.from.as_ref().and_then(Mailbox::payer) else { return Ok(()) };
    if events.is_empty() {
        return Ok(());
    }
    let cannot_wait = |event: &Event| match event.kind {
        EventKind::Moved { .. } | EventKind::Offered(Offer { terms: Terms::Draw, .. }) => {
            is_in_play
        }
        EventKind::Finished(outcome, _) => is_in_play || outcome.reason.is_aborted(),
        EventKind::Hidden { .. } | EventKind::Reclaimed { .. } | EventKind::Corrected { .. } => {
            true
        }
        _ => false,
    };
    if !events.iter().any(cannot_wait) {
        payer.check_log()?;
    }
    let mut bytes = Vec::new();
    for event in events {
        codec::encode(event, &mut bytes);
    }
    // Each record has its length in front.
    payer.charge_log(bytes.len() + events.len());
    Ok(())
}

/// The player who made a further key could resign with it for the other, and so cannot use it.
fn sides_by_key(game: &Game, key: &Key, sender: &Name) -> Result<Sides, Refusal> {
    if let Some(sides) = game.sides_of_own_key(key) {
        return Ok(sides);
    }
    let seat = game.seat_of_further_key(key).ok_or(Refusal::BadKey)?;
    let maker = game.player(seat.other()).and_then(|maker| maker.name.person());
    if maker.is_some() && maker == sender.person() {
        Err(Refusal::OwnFurtherKey)
    } else {
        Ok(Sides::One(seat))
    }
}

/// The seat, if its own player is back at it while the other's key for it still works.
fn seat_to_reclaim(game: &Game, proof: &Proof) -> Option<Seat> {
    let own = match &proof.key {
        Some(key) => game.sides_of_own_key(key),
        None => game.sides_of_person(&proof.name),
    };
    own?.seat().filter(|&seat| game.has_further_key(seat))
}

#[inline]
pub fn mover_lag(game: &Game, lags: [u32; 2]) -> u32 {
    if lags == [0, 0] { 0 } else { lags[game.mover().index()] }
}

fn join(game: &Game, joining: &Joining) -> Result<Command, Refusal> {
    if game.free_seat().is_some() {
        let conditions = &game.setup().conditions;
        let has_shown_seat = |earlier| joining.played.contains(&earlier);
        if conditions
            .rematch_by_seat()
            .is_some_and(|it| !has_shown_seat(it) && !conditions.is_for(&joining.name))
        {
            return Err(Refusal::Reserved);
        }
        if !conditions.admits(game.id(), joining.invitation.as_ref()) {
            return Err(Refusal::Private);
        }
    }
    Ok(Command::Join(Player { name: joining.name.clone(), key: Some(joining.key.hash(game.id())) }))
}
