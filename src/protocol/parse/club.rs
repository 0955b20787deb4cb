//! The arguments of the club's commands.

use super::new::{stakes, variant};
use super::words::{Parsed, Words, number};
use crate::account::SshKey;
use crate::game::{Chat, Conditions};
use crate::protocol::{Command, Credential, Failure, Password, SshKeyChange};
use crate::rules::Kind;
use crate::tournament::{Format, Plan, Score, TournamentCommand};

const PASSWORD_CHARACTERS: std::ops::RangeInclusive<usize> = 8..=200;
const USUAL_BREAK_SECONDS: u64 = 20;
const LONGEST_BREAK_SECONDS: u64 = 86_400;

pub fn chat(words: &mut Words<'_>) -> Result<Chat, Failure> {
    Chat::try_from(words.text().to_owned()).map_err(|why| words.wrong(why))
}

pub fn new_password(words: &mut Words<'_>) -> Result<Password, Failure> {
    let (text, (least, most)) = (words.text(), PASSWORD_CHARACTERS.into_inner());
    match PASSWORD_CHARACTERS.contains(&text.chars().count()) {
        true => Ok(Password(text.to_owned())),
        false => Err(words.wrong(format_args!("A password has {least} to {most} characters."))),
    }
}

pub fn login(words: &mut Words<'_>) -> Parsed {
    match (words.name(), words.text()) {
        (_, "") => Err(words.wrong("Expected a name and a password.")),
        (name, password) => {
            Ok(Command::Login(name?, Credential::Password(Password(password.to_owned()))))
        }
    }
}

pub fn ssh_keys(words: &mut Words<'_>) -> Parsed {
    let change = if words.has("add") {
        let key = SshKey::parse(words.text()).map_err(|why| words.wrong(why))?;
        Some(SshKeyChange::Add(Box::new(key)))
    } else if words.has("remove") {
        Some(SshKeyChange::Remove(words.take("a key's number or fingerprint", Some)?.to_owned()))
    } else {
        words.is_empty().then_some(None).ok_or_else(|| words.wrong("Expected add or remove."))?
    };
    Ok(Command::SshKeys(change))
}

pub fn top(words: &mut Words<'_>) -> Parsed {
    let kind = words.maybe_one_of(Kind::ALL, Kind::name).unwrap_or(Kind::Othello);
    Ok(Command::Top { kind, page: words.page()? })
}

pub fn enter(words: &mut Words<'_>) -> Parsed {
    Ok(Command::Tournament(tournament_number(words)?, TournamentCommand::Enter))
}

pub fn standings(words: &mut Words<'_>) -> Parsed {
    let has_number = !words.is_empty() && !words.is_next("round");
    let tournament = has_number.then(|| tournament_number(words)).transpose()?;
    Ok(Command::Standings { tournament, round: words.number_after("round")? })
}

fn tournament_number(words: &mut Words<'_>) -> Result<u64, Failure> {
    words.take("a tournament's number", number)
}

pub fn tournament(words: &mut Words<'_>) -> Parsed {
    let commands = [
        ("enter", TournamentCommand::Enter),
        ("leave", TournamentCommand::Leave),
        ("start", TournamentCommand::Start),
        ("cancel", TournamentCommand::Cancel),
    ];
    if words.has("new") {
        plan(words).map(Command::Organise)
    } else if words.has("result") {
        let (id, game) = (tournament_number(words)?, words.game_number()?);
        let score = words.take("1-0, 0-1, draw, 0-0, or discs such as 40-24", Score::parse)?;
        Ok(Command::Tournament(id, TournamentCommand::Correct(game, score)))
    } else if words.has("remove") {
        Ok(Command::Tournament(tournament_number(words)?, TournamentCommand::Remove(words.name()?)))
    } else if let Some((_, command)) = commands.into_iter().find(|(word, _)| words.has(word)) {
        Ok(Command::Tournament(tournament_number(words)?, command))
    } else {
        Err(words.wrong("Expected new, enter, leave, start, result, remove or cancel."))
    }
}

fn plan(words: &mut Words<'_>) -> Result<Plan, Failure> {
    let format = words.one_of(&[("swiss", Format::Swiss), ("robin", Format::RoundRobin)])?;
    let variant = variant(words)?;
    let (mut conditions, mut rounds, mut pause) =
        (Conditions::default(), None, USUAL_BREAK_SECONDS);
    loop {
        if format == Format::Swiss && words.has("rounds") {
            let read = |word| number(word).filter(|it| (1..=99).contains(it));
            rounds = Some(words.take("a number of rounds from 1 to 99", read)? as u8);
        } else if words.has("break") {
            let read = |word| number(word).filter(|&it| it <= LONGEST_BREAK_SECONDS);
            pause = words.take("seconds, up to a day's", read)?;
        } else if !stakes(words, &mut conditions)? {
            let Conditions { clock, is_rated, .. } = conditions;
            return Ok(Plan { format, rounds, variant, clock, is_rated, break_ms: pause * 1_000 });
        }
    }
}
