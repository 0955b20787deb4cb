//! The arguments of the commands that study logged games.

use super::new::seating;
use super::words::{Words, number};
use crate::formats::records::{Format, line_of};
use crate::game::{Date, Filter, GameId, Source, Status};
use crate::protocol::help::Verb;
use crate::protocol::{Failure, Own, Step, Study};
use crate::rules::{Kind, Position};

const FASTEST: u64 = 1_000_000;

/// Sets `game` where the command names one.
pub(super) fn study(
    verb: Verb,
    words: &mut Words<'_>,
    game: &mut Option<GameId>,
) -> Result<Study, Failure> {
    if matches!(verb, Verb::Replay | Verb::Fork | Verb::Export) {
        *game = words.maybe(number).map(GameId).or(*game);
    }
    let count = |words: &mut Words<'_>| {
        words.last_number("a number of steps").map(|count| count.unwrap_or(1))
    };
    Ok(match verb {
        Verb::Replay => Study::Replay { shows_undone: words.has("all") },
        Verb::Next => Study::Step(Step::Forward(count(words)?)),
        Verb::Back => Study::Step(Step::Back(count(words)?)),
        Verb::Goto if words.has("end") => Study::Step(Step::ToEnd),
        Verb::Goto if words.has("start") => Study::Step(Step::To(0)),
        Verb::Goto => Study::Step(Step::To(words.take("a step's number", number)?)),
        Verb::Auto if words.is_empty() => Study::Step(Step::Auto { speed: 1 }),
        Verb::Auto => {
            let read = |word: &str| {
                number(word.trim_end_matches(['x', 'X'])).filter(|it| (1..=FASTEST).contains(it))
            };
            Study::Step(Step::Auto { speed: words.take("a speed from 1", read)? as u32 })
        }
        Verb::Pause => Study::Step(Step::Pause),
        Verb::Fork => {
            Study::Fork { moves: words.maybe(number), seating: seating(words, |_| Ok(false))? }
        }
        Verb::Export => Study::Export(words.one_of(&Format::ALL)?),
        Verb::Hint => Study::Hint,
        Verb::Explore => explore(words)?,
        _ => games(words)?,
    })
}

fn explore(words: &mut Words<'_>) -> Result<Study, Failure> {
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
    Ok(Study::Explore { position, page: words.page()? })
}

/// Whether the word is a page or begins another filter.
fn ends_name(word: &str) -> bool {
    let values = Kind::ALL.map(Kind::name).into_iter().chain(Status::ALL.map(Status::name));
    let values = values.chain(Source::ALL.map(Source::name));
    let mut keywords = values.chain(["player", "since", "until", "mine", "invited"]);
    number(word).is_some() || keywords.any(|keyword| keyword.eq_ignore_ascii_case(word))
}

fn games(words: &mut Words<'_>) -> Result<Study, Failure> {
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
            return Ok(Study::Games { filter, own, page });
        }
    }
}
