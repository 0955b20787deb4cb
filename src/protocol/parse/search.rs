//! The filters that `games`, `explore` and `export` share.

use super::new::set_up;
use super::words::{Words, number};
use crate::domain::game::{Date, Source, Status};
use crate::formats::records::line_of;
use crate::protocol::filter::year;
use crate::protocol::{Failure, Filter, Own, Search};
use crate::rules::{Kind, Position, Seat, othello};

const KEYWORDS: [&str; 15] = [
    "player",
    "named",
    "bots",
    "nobots",
    "as",
    "vs",
    "event",
    "tournament",
    "opening",
    "since",
    "until",
    "mine",
    "invited",
    "turn",
    "totals",
];

/// Whether the word is a page or begins a filter.
fn ends_phrase(word: &str) -> bool {
    let values = Kind::ALL.map(Kind::name).into_iter().chain(Status::ALL.map(Status::name));
    let mut keywords = values.chain(Source::ALL.map(Source::name)).chain(KEYWORDS);
    number(word).is_some() || keywords.any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// The position after the transcript that comes next, or that `from` sets up, if either does.
pub fn position(words: &mut Words<'_>) -> Result<Option<othello::Position>, Failure> {
    if words.has("from") {
        return set_up(words).map(Some);
    }
    let squares = std::iter::from_fn(|| words.maybe(|word| (!ends_phrase(word)).then_some(word)));
    let squares = squares.collect::<Vec<_>>().join(" ");
    if squares.is_empty() {
        return Ok(None);
    }
    let line =
        line_of(&squares).map_err(|fault| words.wrong(format_args!("In that line, {fault}.")))?;
    Ok(if let Position::Othello(position) = line.position() { Some(position) } else { None })
}

pub fn search(words: &mut Words<'_>) -> Result<Box<Search>, Failure> {
    let mut filter = Filter::default();
    let mut own = None;
    let mut wants_totals = false;
    let date =
        |words: &mut Words<'_>| words.take("a date such as 1985 or 2026-12-25", Date::parse_exact);
    loop {
        if let Some(kind) = words.maybe_one_of(Kind::ALL, Kind::name) {
            filter.kind = Some(kind);
        } else if let Some(status) = words.maybe_one_of(Status::ALL, Status::name) {
            filter.status = Some(status);
        } else if let Some(source) = words.maybe_one_of(Source::ALL, Source::name) {
            filter.source = Some(source);
        } else if words.has("vs") || (filter.player.is_some() && words.has("player")) {
            filter.opponent = Some(words.phrase("a name", ends_phrase)?);
        } else if words.has("player") {
            filter.is_exact = words.is_quoted();
            filter.player = Some(words.phrase("a name", ends_phrase)?);
        } else if filter.player.is_none() && words.has("named") {
            filter.is_whole_name = true;
            filter.player = Some(words.phrase("a name", ends_phrase)?);
        } else if words.has("bots") {
            filter.has_bot = Some(true);
        } else if words.has("nobots") {
            filter.has_bot = Some(false);
        } else if words.has("as") {
            let seats = Kind::ALL.map(|kind| Seat::BOTH.map(|seat| (seat.name(kind), seat)));
            filter.seat = Some(words.one_of(seats.as_flattened())?);
        } else if words.has("event") {
            // An event is often named with its year, which would otherwise be a page.
            let ends = |word: &str| ends_phrase(word) && year(word).is_none();
            filter.event = Some(words.phrase("an event", ends)?);
        } else if words.has("tournament") {
            filter.tournament = Some(words.take("a tournament's number", number)?);
        } else if words.has("opening") {
            let none = words.wrong("Expected moves such as f5d6c3.");
            filter.opening = Some(position(words)?.ok_or(none)?);
        } else if words.has("since") {
            filter.since = Some(date(words)?);
        } else if words.has("until") {
            filter.until = Some(date(words)?);
        } else if words.has("mine") {
            own = Some(Own::Mine);
        } else if words.has("invited") {
            own = Some(Own::Invited);
        } else if words.has("turn") {
            own = Some(Own::Turn);
        } else if words.has("totals") {
            wants_totals = true;
        } else if (filter.seat.is_some() || filter.opponent.is_some()) && filter.player.is_none() {
            return Err(words.wrong("That needs a player, as in: player ann as black vs bob."));
        } else {
            let page = words.page().map_err(|_| {
                words.wrong("That is no filter or page. \"help games\" lists them.")
            })?;
            return Ok(Box::new(Search { filter, own, wants_totals, page }));
        }
    }
}
