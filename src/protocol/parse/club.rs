//! The arguments of the commands for accounts, chat and moderators.

use super::words::{Parsed, Words, number};
use crate::domain::account::SshKey;
use crate::domain::game::{Chat, GameId};
use crate::domain::moderation::{Measure, Room};
use crate::protocol::{Command, Credential, Failure, Password, SshKeyChange};
use crate::rules::Kind;

const PASSWORD_CHARACTERS: std::ops::RangeInclusive<usize> = 8..=200;
const USUAL_SILENCE_MINUTES: u64 = 60;
const LONGEST_SILENCE_MINUTES: u64 = 366 * 24 * 60;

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

pub fn lobby_chat(words: &mut Words<'_>) -> Parsed {
    Ok(match words.is_empty() {
        true => Command::Chat(None),
        false => match chat(words)? {
            off if off.as_str().eq_ignore_ascii_case("off") => Command::ChatOff,
            text => Command::Chat(Some(text)),
        },
    })
}

pub fn moderate(words: &mut Words<'_>) -> Parsed {
    let measure = if words.is_empty() {
        return Ok(Command::Moderate(None));
    } else if words.has("silence") {
        let (name, read) =
            (words.name()?, |word| number(word).filter(|&it| it <= LONGEST_SILENCE_MINUTES));
        let minutes = if words.is_empty() {
            USUAL_SILENCE_MINUTES
        } else {
            words.take("minutes, up to a year's", read)?
        };
        Measure::Silence { name, minutes }
    } else if words.has("kick") {
        Measure::Kick { name: words.name()? }
    } else if words.has("ban") {
        Measure::Ban { name: words.name()? }
    } else if words.has("unban") {
        Measure::Unban { name: words.name()? }
    } else if words.has("hide") {
        let at_game: [fn(GameId) -> Room; 2] = [Room::Talk, Room::Log];
        let room = match words.one_of(&[
            ("chat", None),
            ("talk", Some(at_game[0])),
            ("log", Some(at_game[1])),
        ])? {
            Some(room) => room(words.game_number()?),
            None => Room::Lobby,
        };
        Measure::Hide { room, line: words.take("a line's number", number)? }
    } else {
        return Err(words.wrong("Expected silence, kick, ban, unban or hide."));
    };
    Ok(Command::Moderate(Some(measure)))
}
