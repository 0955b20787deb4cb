//! The arguments of the commands that list, replay, fork, follow and explore logged games.

use super::new::{seating, seating_against};
use super::words::{Parsed, Words, number};
use crate::bot::Level;
use crate::formats::records::line_of;
use crate::game::{Date, Opponent, Source, Status};
use crate::protocol::{Command, Filter, Own, ReplayStep};
use crate::rules::{Kind, Position};

const FASTEST: u64 = 1_000_000;

pub fn step(words: &mut Words<'_>, step: fn(u64) -> ReplayStep) -> Parsed {
    Ok(Command::Step(step(words.last_number("a number of steps")?.unwrap_or(1))))
}

pub fn goto(words: &mut Words<'_>) -> Parsed {
    Ok(Command::Step(match () {
        () if words.has("end") => ReplayStep::ToEnd,
        () if words.has("start") => ReplayStep::To(0),
        () => ReplayStep::To(words.take("a step's number", number)?),
    }))
}

pub fn auto(words: &mut Words<'_>) -> Parsed {
    let read = |word: &str| {
        number(word.trim_end_matches(['x', 'X'])).filter(|it| (1..=FASTEST).contains(it))
    };
    let speed = if words.is_empty() { 1 } else { words.take("a speed from 1", read)? };
    Ok(Command::Step(ReplayStep::Auto { speed: speed as u32 }))
}

pub fn fork(words: &mut Words<'_>) -> Parsed {
    if words.maybe_name_game().has("mistake") {
        let bot = Opponent::Bot(Level::STRONGEST);
        let seating = Box::new(seating_against(words, Some(bot), |_| Ok(false))?);
        return Ok(Command::ForkAtMistake { side: seating.named_for.and(seating.seat), seating });
    }
    let moves = words.maybe(number);
    Ok(Command::Fork { moves, seating: Box::new(seating(words, |_| Ok(false))?) })
}

pub fn follow(words: &mut Words<'_>) -> Parsed {
    let after = words.has("after").then(|| words.take("a cursor", Some)).transpose()?;
    Ok(Command::Follow { after: after.map(str::to_owned) })
}

pub fn explore(words: &mut Words<'_>) -> Parsed {
    let squares = std::iter::from_fn(|| words.maybe(|word| number(word).is_none().then_some(word)));
    let position = match squares.collect::<Vec<_>>().join(" ") {
        squares if squares.is_empty() => None,
        squares => match line_of(&squares)
            .map_err(|fault| words.wrong(format_args!("In that line, {fault}.")))?
            .position()
        {
            Position::Othello(position) => Some(position),
            Position::Spot(_) => None,
        },
    };
    Ok(Command::Explore { position, page: words.page()? })
}

/// Whether the word is a page or begins another filter.
fn ends_name(word: &str) -> bool {
    let values = Kind::ALL.map(Kind::name).into_iter().chain(Status::ALL.map(Status::name));
    let values = values.chain(Source::ALL.map(Source::name));
    let mut keywords = values.chain(["player", "since", "until", "mine", "invited"]);
    number(word).is_some() || keywords.any(|keyword| keyword.eq_ignore_ascii_case(word))
}

pub fn games(words: &mut Words<'_>) -> Parsed {
    let (mut filter, mut own) = (Filter::default(), None);
    loop {
        let date = |words: &mut Words<'_>| {
            words.take("a date such as 1985 or 2026-12-25", Date::parse_exact)
        };
        if let Some(kind) = words.maybe_one_of(Kind::ALL, Kind::name) {
            filter.kind = Some(kind);
        } else if let Some(status) = words.maybe_one_of(Status::ALL, Status::name) {
            filter.status = Some(status);
        } else if let Some(source) = words.maybe_one_of(Source::ALL, Source::name) {
            filter.source = Some(source);
        } else if words.has("player") {
            filter.player = Some(words.phrase("a name", ends_name)?);
        } else if words.has("mine") {
            own = Some(Own::Mine);
        } else if words.has("invited") {
            own = Some(Own::Invited);
        } else if words.has("since") {
            filter.since = Some(date(words)?);
        } else if words.has("until") {
            filter.until = Some(date(words)?);
        } else {
            let page = words.page().map_err(|_| {
                words.wrong("That is no filter or page. \"help games\" lists them.")
            })?;
            return Ok(Command::Games { filter: Box::new(filter), own, page });
        }
    }
}
