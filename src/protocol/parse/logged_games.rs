//! The arguments of the commands that replay, fork, follow, explore and export logged games.

use super::new::{seating, seating_against};
use super::search;
use super::words::{Parsed, Words, number};
use crate::domain::game::Opponent;
use crate::engine::Level;
use crate::formats::records::Format;
use crate::protocol::{Command, Filter, ReplayStep};

const FASTEST: u64 = 1_000_000;

pub fn step(words: &mut Words<'_>, step: fn(u64) -> ReplayStep) -> Parsed {
    Ok(Command::Step(step(words.last_number("a number of steps")?.unwrap_or(1))))
}

pub fn goto(words: &mut Words<'_>) -> Parsed {
    let step = if words.has("end") {
        ReplayStep::ToEnd
    } else if words.has("main") {
        ReplayStep::ToMainLine
    } else if words.has("start") {
        ReplayStep::To(0)
    } else {
        ReplayStep::To(words.take("a step's number", number)?)
    };
    Ok(Command::Step(step))
}

pub fn steps(words: &mut Words<'_>) -> Parsed {
    let from = words.maybe(number).unwrap_or(0);
    let to = words.last_number("a step's number")?;
    if to.is_some_and(|to| to < from) {
        return Err(words.wrong("The last step cannot come before the first."));
    }
    Ok(Command::Steps { from, to })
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
        let names_opponent = words.includes("vs");
        let bot = Opponent::Bot(Level::STRONGEST);
        let seating = Box::new(seating_against(words, Some(bot), |_| Ok(false))?);
        return Ok(Command::ForkAtMistake {
            side: seating.named_for.and(seating.seat),
            names_opponent,
            seating,
        });
    }
    let moves = words.maybe(number);
    Ok(Command::Fork { moves, seating: Box::new(seating(words, |_| Ok(false))?) })
}

pub fn follow(words: &mut Words<'_>) -> Parsed {
    let after = if words.has("after") { Some(words.take("a cursor", Some)?) } else { None };
    Ok(Command::Follow { after: after.map(str::to_owned) })
}

pub fn explore(words: &mut Words<'_>) -> Parsed {
    Ok(Command::Explore { position: search::position(words)?, among: search::search(words)? })
}

pub fn export(words: &mut Words<'_>) -> Parsed {
    let format = words.maybe_name_game().one_of(&Format::ALL)?;
    if words.is_empty() || words.game.is_some() {
        return Ok(Command::Export(format));
    }
    if matches!(format, Format::Uva | Format::Jsonl) {
        return Err(words.wrong("Several games come as transcript, ggf or pgn."));
    }
    let search = search::search(words)?;
    if search.own.is_none() && search.filter == Filter::default() {
        return Err(words.wrong("A game's number comes before the format, and a filter after it."));
    }
    Ok(Command::ExportFound(format, search))
}
