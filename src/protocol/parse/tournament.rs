//! The arguments of the commands for tournaments.

use super::club::chat;
use super::new::{check_opening, stakes, variant};
use super::words::{Parsed, Words, number};
use crate::domain::game::{Chat, Conditions, Millis, Variant};
use crate::domain::tournament::{Format, Plan, Score, TieBreak, TournamentCommand};
use crate::protocol::{Command, Failure, Sheet};

const USUAL_BREAK_SECONDS: u64 = 20;
const LONGEST_BREAK_SECONDS: u64 = 86_400;
const LONGEST_WAIT_MINUTES: f64 = 366.0 * 24.0 * 60.0;
const MOST_NAME_CHARACTERS: usize = 60;

pub fn enter(words: &mut Words<'_>) -> Parsed {
    Ok(Command::Tournament(tournament_number(words)?, TournamentCommand::Enter))
}

pub fn standings(words: &mut Words<'_>) -> Parsed {
    let has_number =
        !words.is_empty() && !["round", "crosstable", "csv"].iter().any(|it| words.is_next(it));
    let tournament = if has_number { Some(tournament_number(words)?) } else { None };
    let sheet = if words.has("crosstable") {
        Sheet::Crosstable
    } else if words.has("csv") {
        Sheet::Csv
    } else {
        Sheet::Standings(words.number_after("round")?)
    };
    Ok(Command::Standings { tournament, sheet })
}

fn tournament_number(words: &mut Words<'_>) -> Result<u64, Failure> {
    words.take("a tournament's number", number)
}

pub fn tournament(words: &mut Words<'_>) -> Parsed {
    type Arguments = fn(&mut Words<'_>) -> Result<TournamentCommand, Failure>;
    let commands: [(&str, Arguments); 9] = [
        ("enter", |_| Ok(TournamentCommand::Enter)),
        ("leave", |_| Ok(TournamentCommand::Leave)),
        ("start", |it| {
            Ok(it
                .number_after("round")?
                .map_or(TournamentCommand::Start, TournamentCommand::StartRound))
        }),
        ("hold", |_| Ok(TournamentCommand::Hold)),
        ("add", |it| it.name().map(TournamentCommand::Add)),
        ("remove", |it| it.name().map(TournamentCommand::Remove)),
        ("announce", |it| chat(it).map(TournamentCommand::Announce)),
        ("result", |it| {
            let game = it.game_number()?;
            let what = "1-0, 0-1, draw, 0-0, or up to 64 discs as in 40-24";
            Ok(TournamentCommand::Correct(game, it.take(what, Score::parse)?))
        }),
        ("cancel", |_| Ok(TournamentCommand::Cancel)),
    ];
    if words.has("new") {
        organise(words)
    } else if let Some((_, arguments)) = commands.into_iter().find(|(word, _)| words.has(word)) {
        Ok(Command::Tournament(tournament_number(words)?, arguments(words)?))
    } else {
        Err(words.wrong(
            "Expected new, enter, leave, start, hold, add, remove, announce, result or cancel.",
        ))
    }
}

/// Reads a time, which is in UTC unless it has an offset.
fn time(text: &str) -> Option<Millis> {
    let time = text.parse::<jiff::Timestamp>().or_else(|_| format!("{text}Z").parse()).ok()?;
    time.as_millisecond().try_into().ok()
}

fn name(words: &mut Words<'_>) -> Result<Chat, Failure> {
    let text =
        if words.is_quoted() { words.phrase("a name", |_| true)? } else { words.text().to_owned() };
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = Some(text)
        .filter(|it| it.chars().count() <= MOST_NAME_CHARACTERS)
        .and_then(|it| it.try_into().ok());
    name.ok_or_else(|| {
        words.wrong(format_args!(
            "A tournament's name has 1 to {MOST_NAME_CHARACTERS} printable characters."
        ))
    })
}

fn organise(words: &mut Words<'_>) -> Parsed {
    let format = words.one_of(&[("swiss", Format::Swiss), ("robin", Format::RoundRobin)])?;
    let variant = variant(words)?;
    let mut conditions = Conditions::default();
    let mut break_seconds = USUAL_BREAK_SECONDS;
    let mut rounds = None;
    let mut title = None;
    let mut starts_at = None;
    let mut wait = None;
    let mut tie_break = TieBreak::default();
    loop {
        if format == Format::Swiss && words.has("rounds") {
            let read = |word| number(word).filter(|it| (1..=99).contains(it));
            rounds = Some(words.take("a number of rounds from 1 to 99", read)? as u8);
        } else if words.has("break") {
            let read = |word| number(word).filter(|&it| it <= LONGEST_BREAK_SECONDS);
            break_seconds = words.take("seconds, up to a day's", read)?;
        } else if words.has("at") {
            starts_at = Some(words.take("a time such as 2026-12-25T19:30+01:00", time)?);
        } else if words.has("in") {
            let read = |word: &str| {
                word.parse().ok().filter(|it| (0.0..=LONGEST_WAIT_MINUTES).contains(it))
            };
            wait = Some((60_000.0 * words.take("minutes, up to a year's", read)?) as Millis);
        } else if words.has("ties") {
            tie_break = words
                .one_of(&[("discs", TieBreak::Discs), ("brightwell", TieBreak::Brightwell)])?;
        } else if words.has("name") {
            title = Some(name(words)?);
        } else if !stakes(words, &mut conditions)? {
            break;
        }
    }
    check_opening(words, &conditions, variant.start())?;
    if tie_break == TieBreak::Brightwell && variant != Variant::Othello {
        return Err(words.wrong("The Brightwell quotient counts discs, so it is for Othello."));
    }
    let Conditions { clock, is_rated, has_opening, .. } = conditions;
    let break_ms = break_seconds * 1_000;
    let plan = Plan {
        format,
        rounds,
        variant,
        clock,
        is_rated,
        break_ms,
        name: title,
        starts_at,
        tie_break,
        has_opening,
    };
    Ok(Command::Organise(Box::new(plan), wait))
}
