//! The arguments of the commands that start a game: what is played, against whom, and on what terms.

use super::words::{Parsed, Words, handle, number};
use crate::domain::game::{Conditions, Opponent, Start, Tag, TimeControl, Variant};
use crate::engine::{Level, openings};
use crate::formats::obf;
use crate::protocol::command::Handle;
use crate::protocol::{Code, Command, Failure, OpeningChoice, Seating};
use crate::rules::{Kind, Seat, othello, spot};

pub(super) fn variant(words: &mut Words<'_>) -> Result<Variant, Failure> {
    if words.has("reversi") {
        return Ok(Variant::Othello);
    }
    Ok(match words.one_of(&Kind::ALL.map(|kind| (kind.name(), kind)))? {
        Kind::Othello => Variant::Othello,
        Kind::Spot => Variant::Spot(
            words.take("a size from 2 to 50", |it| spot::Size::new(number(it)?))?.get(),
        ),
    })
}

pub(super) fn new_game(words: &mut Words<'_>) -> Parsed {
    let mut start = variant(words)?.start();
    let kind = start.kind();
    let seating = seating(words, |words| {
        let is_set_up = kind == Kind::Othello && words.has("from");
        if is_set_up {
            start = Start::Othello(set_up(words)?);
        }
        Ok(is_set_up)
    })?;
    check_opening(words, &seating.conditions, start)?;
    Ok(Command::New { start, seating: Box::new(seating.for_kind(kind)?) })
}

/// With an opponent named, `play` can only mean `new`.
pub(super) fn play(words: &mut Words<'_>) -> Parsed {
    if words.includes("vs") {
        return new_game(words);
    }
    let variant = if words.is_empty() { Variant::Othello } else { variant(words)? };
    let mut conditions = Conditions::default();
    let (mut key, mut seat) = (None, None);
    loop {
        if key.is_none() && words.has("key") {
            key = Some(words.key()?);
        } else if seat.is_none() && words.has("as") {
            seat = Some(words.one_of(&Seat::BOTH.map(|seat| (seat.name(variant.kind()), seat)))?);
        } else if !stakes(words, &mut conditions)? {
            check_opening(words, &conditions, variant.start())?;
            return Ok(Command::Play { seek: conditions.seek(variant), seat, key });
        }
    }
}

pub(super) fn check_opening(
    words: &Words<'_>,
    conditions: &Conditions,
    start: Start,
) -> Result<(), Failure> {
    if conditions.has_opening && start != Start::default() {
        Err(words.wrong("An opening is for Othello from the usual start."))
    } else {
        Ok(())
    }
}

/// Takes `clock 5+3`, `days 3`, `rated` or `opening random`, if one comes next.
pub(super) fn stakes(words: &mut Words<'_>, conditions: &mut Conditions) -> Result<bool, Failure> {
    if conditions.clock.is_none() && words.has("clock") {
        let mut text = words.take("a clock such as 5+3", Some)?.to_owned();
        while let Some(more) =
            words.maybe(|word| (text.ends_with('+') || word.starts_with('+')).then_some(word))
        {
            text += more;
        }
        let rule =
            "A clock is minutes (up to 1440) and seconds added a move (up to 3600), as in 5+3.";
        conditions.clock =
            Some(TimeControl::parse(&text).ok_or(Failure::new(Code::BadArgument, rule))?);
    } else if conditions.clock.is_none() && words.has("days") {
        let what = "the days for each move, above 0 and up to 30";
        conditions.clock = Some(words.take(what, TimeControl::parse_days)?);
    } else if !conditions.has_opening && words.has("opening") {
        conditions.has_opening = words.one_of(&[("random", true)])?;
    } else if !conditions.is_rated && words.has("rated") {
        conditions.is_rated = true;
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// The opponent, and the tag that followed a guest's name.
fn opponent(words: &mut Words<'_>) -> Result<(Opponent, Option<Tag>), Failure> {
    if words.has("anyone") {
        return Ok((Opponent::Anyone, None));
    } else if !words.has("bot") {
        let read =
            |word: &str| handle(word).ok().filter(|it| it.tag.is_some() || !it.name.is_anonymous());
        let Handle { name, tag } = words.take("anyone, bot or a player's name", read)?;
        return Ok((Opponent::Named(name), tag));
    }
    match words.maybe(number).map_or(Some(Level::USUAL), Level::new) {
        Some(level) => Ok((Opponent::Bot(level), None)),
        None => Err(Failure::new(Code::BadArgument, "The bot's level is from 1 to 5.")),
    }
}

/// The options of `new` in any order, among any that `other` takes.
pub(super) fn seating(
    words: &mut Words<'_>,
    other: impl FnMut(&mut Words<'_>) -> Result<bool, Failure>,
) -> Result<Seating, Failure> {
    seating_against(words, None, other)
}

/// Like `seating`, with the `usual` opponent for a line that names none.
pub(super) fn seating_against(
    words: &mut Words<'_>,
    usual: Option<Opponent>,
    mut other: impl FnMut(&mut Words<'_>) -> Result<bool, Failure>,
) -> Result<Seating, Failure> {
    let mut seating = Seating::default();
    let mut is_pair = false;
    loop {
        if !is_pair && words.has("vs") {
            is_pair = true;
            (seating.conditions.opponent, seating.opponent_tag) = opponent(words)?;
        } else if seating.seat.is_none() && words.has("as") {
            let seats =
                Kind::ALL.map(|kind| Seat::BOTH.map(|seat| (seat.name(kind), (kind, seat))));
            let (kind, seat) = words.one_of(seats.as_flattened())?;
            seating.named_for = Some(kind);
            seating.seat = Some(seat);
        } else if seating.key.is_none() && words.has("key") {
            seating.key = Some(words.key()?);
        } else if !seating.is_private && words.has("private") {
            seating.is_private = true;
        } else if !seating.conditions.has_opening && words.has("opening") {
            seating.conditions.has_opening = true;
            seating.opening = opening_choice(words)?;
        } else if !stakes(words, &mut seating.conditions)? && !other(words)? {
            break;
        }
    }
    if !is_pair && let Some(opponent) = usual {
        is_pair = true;
        seating.conditions.opponent = opponent;
    }
    if (seating.seat.is_some() || seating.conditions.is_rated) && !is_pair {
        return Err(words.wrong("In a solo game you have both seats. Add \"vs anyone\"."));
    }
    if seating.is_private && !(is_pair && seating.conditions.opponent == Opponent::Anyone) {
        return Err(words.wrong("A private game is opened with \"vs anyone private\"."));
    }
    if is_pair && seating.seat.is_none() {
        seating.seat = Some(Seat::First);
    }
    Ok(seating)
}

fn opening_choice(words: &mut Words<'_>) -> Result<OpeningChoice, Failure> {
    if words.has("random") {
        return Ok(OpeningChoice::Random);
    }
    let read =
        |word| u16::try_from(number(word)?).ok().filter(|it| (1..=openings::COUNT).contains(it));
    words
        .take(&format!("random, or a number up to {}", openings::COUNT), read)
        .map(OpeningChoice::Number)
}

fn is_cells(word: &str) -> bool {
    word.chars().all(|cell| "-.BWXO*".contains(cell.to_ascii_uppercase()))
}

/// Whether the text begins with a board, rather than with moves.
pub(super) fn is_board(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| word.len() >= 8 && is_cells(word))
}

/// A board, perhaps with blanks between its rows, and the side to move. What follows the semicolon of
/// OBF is left out.
pub(super) fn set_up(words: &mut Words<'_>) -> Result<othello::Position, Failure> {
    let mut cells = String::new();
    while cells.len() < 64 {
        let what = "a board of 64 of -BW or -XO, then the side to move";
        cells += words.take(what, |word| Some(word).filter(|word| is_cells(word)))?;
    }
    let (side, has_scores) = words.take("B or W, or X or O, as the side to move", |word| {
        let side = word.split(';').next().filter(|side| side.len() == 1)?;
        "BWXO*".contains(&side.to_ascii_uppercase()).then_some((side, word.contains(';')))
    })?;
    if has_scores || words.peek().starts_with(';') {
        while words.maybe(|word| word.contains([':', ';']).then_some(())).is_some() {}
    }
    let position = obf::position(&format!("{cells} {side}")).ok().flatten();
    position.ok_or_else(|| words.wrong("A board is exactly 64 of -BW or -XO."))
}
