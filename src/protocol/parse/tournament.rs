//! The arguments of the commands for tournaments.

use super::club::chat;
use super::new::{check_opening, stakes, variant};
use super::words::{Parsed, Words, number};
use crate::domain::game::{Chat, Conditions, Millis, Variant};
use crate::domain::tournament::{Edit, Format, Plan, Score, TieBreak, TournamentCommand};
use crate::protocol::{Command, Failure, Sheet};

const USUAL_BREAK_SECONDS: u64 = 20;
const LONGEST_BREAK_SECONDS: u64 = 366 * 86_400;
const MOST_INVITED_AT_ONCE: usize = 20;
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
    let commands: [(&str, Arguments); 8] = [
        ("enter", |_| Ok(TournamentCommand::Enter)),
        ("leave", |_| Ok(TournamentCommand::Leave)),
        ("start", |it| {
            Ok(it
                .number_after("round")?
                .map_or(TournamentCommand::Start, TournamentCommand::StartRound))
        }),
        ("hold", |_| Ok(TournamentCommand::Hold)),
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
    } else if words.has("add") {
        invite(words)
    } else if words.has("edit") {
        edit(words)
    } else if let Some((_, arguments)) = commands.into_iter().find(|(word, _)| words.has(word)) {
        Ok(Command::Tournament(tournament_number(words)?, arguments(words)?))
    } else {
        Err(words.wrong(
            "Expected new, enter, leave, start, hold, edit, add, remove, announce, result or cancel.",
        ))
    }
}

fn invite(words: &mut Words<'_>) -> Parsed {
    let tournament = tournament_number(words)?;
    if words.peek().ends_with(',') {
        return Err(words.wrong("Put blanks between the names, and no commas."));
    }
    let mut names = vec![words.name()?];
    while !words.is_empty() {
        if names.len() == MOST_INVITED_AT_ONCE {
            return Err(words.wrong(format_args!("Add {MOST_INVITED_AT_ONCE} at most at a time.")));
        }
        names.push(words.name()?);
    }
    Ok(Command::Invite(tournament, names))
}

fn edit(words: &mut Words<'_>) -> Parsed {
    let tournament = tournament_number(words)?;
    let (mut edit, mut wait) = (Edit::default(), None);
    while editable_part(words, &mut edit, &mut wait)? {}
    if edit == Edit::default() && wait.is_none() {
        return Err(words.wrong("Expected at, in, break or name."));
    }
    Ok(Command::EditTournament(tournament, edit, wait))
}

/// Takes a part of a plan that can be changed later, if one comes next.
fn editable_part(
    words: &mut Words<'_>,
    edit: &mut Edit,
    wait: &mut Option<Millis>,
) -> Result<bool, Failure> {
    if words.has("break") {
        edit.break_ms =
            Some(1_000 * words.take("seconds, or days as in 7d, up to a year", break_seconds)?);
    } else if words.has("at") {
        edit.starts_at = Some(words.take("a time such as 2026-12-25T19:30+01:00", time)?);
    } else if words.has("in") {
        let read =
            |word: &str| word.parse().ok().filter(|it| (0.0..=LONGEST_WAIT_MINUTES).contains(it));
        *wait = Some((60_000.0 * words.take("minutes, up to a year's", read)?) as Millis);
    } else if words.has("name") {
        edit.name = Some(name(words)?);
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn break_seconds(word: &str) -> Option<u64> {
    let seconds = match word.strip_suffix(['d', 'D']) {
        Some(days) => number(days)?.checked_mul(86_400)?,
        None => number(word)?,
    };
    (seconds <= LONGEST_BREAK_SECONDS).then_some(seconds)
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
    let mut rounds = None;
    let mut parts = Edit::default();
    let mut wait = None;
    let mut tie_break = TieBreak::default();
    loop {
        if format == Format::Swiss && words.has("rounds") {
            let read = |word| number(word).filter(|it| (1..=99).contains(it));
            rounds = Some(words.take("a number of rounds from 1 to 99", read)? as u8);
        } else if words.has("ties") {
            tie_break = words
                .one_of(&[("discs", TieBreak::Discs), ("brightwell", TieBreak::Brightwell)])?;
        } else if !editable_part(words, &mut parts, &mut wait)? && !stakes(words, &mut conditions)?
        {
            break;
        }
    }
    check_opening(words, &conditions, variant.start())?;
    if tie_break == TieBreak::Brightwell && variant != Variant::Othello {
        return Err(words.wrong("The Brightwell quotient counts discs, so it is for Othello."));
    }
    let Conditions { clock, is_rated, has_opening, .. } = conditions;
    let plan = Plan {
        format,
        rounds,
        variant,
        clock,
        is_rated,
        break_ms: parts.break_ms.unwrap_or(1_000 * USUAL_BREAK_SECONDS),
        name: parts.name,
        starts_at: parts.starts_at,
        tie_break,
        has_opening,
    };
    Ok(Command::Organise(Box::new(plan), wait))
}
