//! What the clients were told, and the check of the log against that and the server's other promises.

mod agenda;
mod club;
mod history;
mod talk;
mod time;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Checked;
use super::agenda::Agendas;
use super::member::Member;
use super::player::{Part, Player};
use super::tally::Tally;
use super::timeline::Timeline;
use crate::domain::game::{EventKind, Game, GameId, Outcome, Reason, Seq, Terms};
use crate::formats::json::put_event;
use crate::rules::Seat;
use crate::store::{Store, Stream, StreamKind};

pub use history::{History, stream_lengths};
use talk::TalkOracle;
pub use talk::{Fact, Reach, line_number};
pub use time::PROMPT_MS;

#[derive(Default)]
pub struct Oracle {
    /// Each event's line.
    shown: BTreeMap<(GameId, Seq), String>,
    /// Some fields of each event of the club that was acknowledged or announced.
    promised: Vec<(Stream, Value)>,
    /// The latest game that each line has opened.
    pub opened: BTreeMap<String, GameId>,
    /// The operator has asked for this ban, and it may have been stored.
    pub to_be_banned: Option<Member>,
    /// The games whose host has left, and has not yet tried to come back.
    pub without_host: BTreeSet<GameId>,
    /// The games that were joined meanwhile, so that their clocks must wait.
    pub to_be_held: Vec<GameId>,
    pub talk: TalkOracle,
    pub tally: Tally,
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(otherwise()) }
}

impl Oracle {
    pub fn see(&mut self, event: &Value, line: &str) -> Checked {
        // A moderator may yet change its text, so the oracle for talk follows it.
        if event["event"] == "said" {
            return Ok(());
        }
        let place = (GameId(event["game"].as_u64().unwrap()), event["seq"].as_u64().unwrap());
        let first = self.shown.entry(place).or_insert_with(|| line.to_owned());
        require(first == line, || format!("{first} was shown, and then {line}"))
    }

    pub fn promise(&mut self, stream: Stream, fields: Value) {
        self.promised.push((stream, fields));
    }

    pub fn is_promised(&self, stream: Stream, event: &str) -> bool {
        self.promised.iter().any(|(own, fields)| *own == stream && fields["event"] == event)
    }

    /// A quick check for each start, so that a loss is named before it confuses a client.
    pub async fn check_none_lost(&self, store: &dyn Store) -> Checked {
        let latest: BTreeMap<_, _> =
            self.shown.iter().map(|(&(game, seq), line)| (game, (seq, line))).collect();
        for (GameId(id), (seq, line)) in latest {
            let rest = store.read(Stream { kind: StreamKind::GAME, id }, seq - 1).await;
            require(rest.is_ok_and(|rest| rest.count() > 0), || lost(line))?;
        }
        Ok(())
    }

    /// For the end of a run, when the server has had time for all that it owes.
    pub fn check(
        &mut self,
        history: &History,
        players: &[Player],
        agendas: &Agendas,
        timeline: &Timeline,
    ) -> Checked {
        for (&(game, seq), line) in &self.shown {
            let logged = history.games.get(&game).and_then(|game| event_line(game, seq));
            require(logged.as_ref() == Some(line), || lost(line))?;
        }
        for (stream, fields) in &self.promised {
            require(history.has(*stream, fields), || {
                format!("{fields} was acknowledged, and is not in {stream}")
            })?;
        }
        players.iter().flat_map(|it| &it.parts).try_for_each(|it| check_commands(history, it))?;
        for game in history.games.values() {
            let tally = &mut self.tally;
            time::check_turns(game, history, timeline, tally)
                .and_then(|()| time::check_expiry(game, history, timeline, tally))
                .and_then(|()| club::check_ratings(game, history, tally))
                .map_err(|broken| format!("{broken}\n{}\n{timeline}", log_lines(game)))?;
        }
        for game in &self.to_be_held {
            require(time::has_been_held(&history.games[game]), || {
                format!("game {game} was joined with its host away, and its clocks did not wait")
            })?;
        }
        self.talk.check_log(history)?;
        agenda::check(agendas, history, &mut self.tally)?;
        club::check_bans(history, &mut self.tally)?;
        club::check_tournament(history, &mut self.tally)
    }
}

fn log_lines(game: &Game) -> String {
    let lines: Vec<_> = (1..=game.seq()).filter_map(|seq| event_line(game, seq)).collect();
    lines.join("\n")
}

fn lost(line: &str) -> String {
    format!("{line} was shown, and is not in the log")
}

fn event_line(game: &Game, seq: Seq) -> Option<String> {
    let event = game.since(seq - 1).first()?;
    let mut line = Vec::new();
    put_event(&mut line, game.id(), game.kind(), seq, event);
    String::from_utf8(line).ok()
}

/// Each command that was acknowledged is logged once, and no other but the one in doubt.
fn check_commands(history: &History, part: &Part) -> Checked {
    let Part { game: id, acknowledged, sides, .. } = part;
    let game = history.games.get(id).ok_or_else(|| format!("game {id} is not in the log"))?;
    let own = commands(game).filter(|command| sides.include(command.seat));
    let mut logged: Vec<_> = own.map(|command| command.text).collect();
    // Either player's claim cancels a game whose clocks wait, and the log does not say whose it was.
    if is_cancelled_by_claim(game) && acknowledged.len() == logged.len() + 1 {
        logged.push("claim".to_owned());
    }
    let with_doubt = [acknowledged, part.in_doubt().as_slice()].concat();
    require(logged == *acknowledged || logged == with_doubt, || {
        format!("{acknowledged:?} were acknowledged, and {logged:?} logged\n{}", log_lines(game))
    })
}

fn is_cancelled_by_claim(game: &Game) -> bool {
    game.outcome().is_some_and(|outcome| outcome.reason == Reason::Cancelled)
        && Seat::BOTH.iter().all(|&seat| game.player(seat).is_some())
}

struct LoggedCommand {
    seat: Seat,
    text: String,
    /// Its event's place in the game's log, from 0.
    index: usize,
}

/// Who gave which command, read back from the log.
fn commands(game: &Game) -> impl Iterator<Item = LoggedCommand> {
    let mut offerer = Seat::First;
    // The server makes the moves of an opening.
    let opening = 1..=usize::from(game.setup().copied_moves());
    let events = game.log().iter().enumerate().filter(move |(index, _)| !opening.contains(index));
    events.filter_map(move |(index, event)| {
        let (seat, word) = match event.kind {
            EventKind::Moved { seat, played, .. } => {
                return Some(LoggedCommand { seat, text: played.to_string(), index });
            }
            EventKind::Offered(offer) => {
                offerer = offer.seat;
                (offer.seat, if offer.terms == Terms::Draw { "draw" } else { "undo" })
            }
            EventKind::Declined { seat, .. } => (seat, "decline"),
            EventKind::Withdrawn { offer, lapsed: false } => (offer.seat, "withdraw"),
            EventKind::Undone { .. } => {
                (offerer.other(), if game.is_solo() { "undo" } else { "accept" })
            }
            EventKind::Finished(Outcome { reason, winner, .. }, _) => match reason {
                Reason::Resigned => (winner?.other(), "resign"),
                Reason::Cancelled if is_cancelled_by_claim(game) => return None,
                Reason::Cancelled => (game.setup().seat?, "resign"),
                Reason::Abandoned => (winner?, "claim"),
                _ => return None,
            },
            _ => return None,
        };
        Some(LoggedCommand { seat, text: word.to_owned(), index })
    })
}
