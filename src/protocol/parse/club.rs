//! The arguments of the commands for accounts, chat and moderators.

use super::words::{Parsed, Words, number};
use crate::domain::account::SshKey;
use crate::domain::game::Chat;
use crate::domain::moderation::{Measure, Room};
use crate::protocol::command::Handle;
use crate::protocol::{Command, Credential, Failure, Password, SshKeyChange};
use crate::rules::Kind;

const PASSWORD_CHARACTERS: std::ops::RangeInclusive<usize> = 8..=200;
const USUAL_SILENCE_MINUTES: u64 = 60;
const LONGEST_SILENCE_MINUTES: u64 = 366 * 24 * 60;

pub fn chat(words: &mut Words<'_>) -> Result<Chat, Failure> {
    Chat::try_from(words.text().to_owned()).map_err(|why| words.wrong(why))
}

pub fn new_password(words: &mut Words<'_>) -> Result<Password, Failure> {
    let text = words.text();
    let (least, most) = PASSWORD_CHARACTERS.into_inner();
    if PASSWORD_CHARACTERS.contains(&text.chars().count()) {
        Ok(Password(text.to_owned()))
    } else {
        Err(words.wrong(format_args!("A password has {least} to {most} characters.")))
    }
}

pub fn login(words: &mut Words<'_>) -> Parsed {
    let name = words.name();
    let password = words.text();
    if password.is_empty() {
        return Err(words.wrong("Expected a name and a password."));
    }
    Ok(Command::Login(name?, Credential::Password(Password(password.to_owned()))))
}

pub fn ssh_keys(words: &mut Words<'_>) -> Parsed {
    let change = if words.has("add") {
        let key = SshKey::parse(words.text()).map_err(|why| words.wrong(why))?;
        Some(SshKeyChange::Add(Box::new(key)))
    } else if words.has("remove") {
        Some(SshKeyChange::Remove(words.take("a key's number or fingerprint", Some)?.to_owned()))
    } else if words.is_empty() {
        None
    } else {
        return Err(words.wrong("Expected add or remove."));
    };
    Ok(Command::SshKeys(change))
}

pub fn top(words: &mut Words<'_>) -> Parsed {
    let kind = words.maybe_one_of(Kind::ALL, Kind::name).unwrap_or(Kind::Othello);
    Ok(Command::Top { kind, page: words.page()? })
}

pub fn lobby_chat(words: &mut Words<'_>) -> Parsed {
    if words.is_empty() {
        return Ok(Command::Chat(None));
    }
    let text = chat(words)?;
    if text.as_str().eq_ignore_ascii_case("off") {
        Ok(Command::ChatOff)
    } else {
        Ok(Command::Chat(Some(text)))
    }
}

pub fn moderate(words: &mut Words<'_>) -> Parsed {
    if words.is_empty() {
        return Ok(Command::Moderate(None, None));
    }
    let verbs = ["silence", "kick", "ban", "unban", "hide", "cancel", "announce"];
    let Some(verb) = words.maybe_one_of(verbs, |verb| verb) else {
        return Err(words.wrong("Expected silence, kick, ban, unban, hide, cancel or announce."));
    };
    let measure = match verb {
        "hide" if !words.has("name") => hide(words)?,
        "cancel" => cancel(words)?,
        "announce" => Measure::Announce { text: chat(words)? },
        _ => return against_somebody(verb, words),
    };
    Ok(Command::Moderate(Some(measure), None))
}

fn against_somebody(verb: &str, words: &mut Words<'_>) -> Parsed {
    let Handle { name, tag } = words.handle()?;
    let measure = match verb {
        "kick" => Measure::Kick { name },
        "ban" => Measure::Ban { name, hides: words.has("hide") },
        "unban" => Measure::Unban { name },
        "hide" => Measure::HideName { name },
        _ if words.is_empty() => Measure::Silence { name, minutes: USUAL_SILENCE_MINUTES },
        _ => {
            let read = |word| number(word).filter(|&it| it <= LONGEST_SILENCE_MINUTES);
            Measure::Silence { name, minutes: words.take("minutes, up to a year's", read)? }
        }
    };
    Ok(Command::Moderate(Some(measure), tag))
}

fn hide(words: &mut Words<'_>) -> Result<Measure, Failure> {
    let choices = ["chat", "talk", "log", "tournament", "name"].map(|word| (word, word));
    let room = match words.one_of(&choices)? {
        "tournament" => {
            return Ok(Measure::HideTournament { tournament: words.take("its number", number)? });
        }
        "talk" => Room::Talk(words.game_number()?),
        "log" => Room::Log(words.game_number()?),
        _ => Room::Lobby,
    };
    Ok(Measure::Hide { room, line: words.take("a line's number", number)? })
}

fn cancel(words: &mut Words<'_>) -> Result<Measure, Failure> {
    if words.one_of(&[("game", true), ("tournament", false)])? {
        Ok(Measure::CancelGame { game: words.game_number()? })
    } else {
        Ok(Measure::CancelTournament { tournament: words.take("its number", number)? })
    }
}

pub fn unregister(words: &mut Words<'_>, erases: bool) -> Parsed {
    if words.is_empty() {
        return Err(words.wrong("Expected your password. This cannot be undone."));
    }
    Ok(Command::Unregister { password: Password(words.text().to_owned()), erases })
}

pub fn mute(words: &mut Words<'_>) -> Parsed {
    Ok(Command::Mute(if words.is_empty() { None } else { Some(words.handle()?) }))
}
