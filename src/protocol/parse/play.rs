//! The arguments of the commands for a game in play.

use super::words::{Parsed, Words};
use crate::domain::game::{Action, Key};
use crate::protocol::Command;

pub fn act(words: &mut Words<'_>, action: Action) -> Parsed {
    Ok(Command::Act { action, seen: words.seen.take() })
}

pub fn undo(words: &mut Words<'_>) -> Parsed {
    let to = words.number_after("to")?;
    act(words, Action::Undo { to })
}

/// Reads `accept` or `decline`. With a prefix or `@SEQ` the answer can only be to an offer.
pub fn answer(words: &mut Words<'_>, is_yes: bool) -> Parsed {
    if !words.is_empty() {
        words.name_game()?;
        Ok(if is_yes { Command::Answer { is_yes } } else { Command::TurnDown })
    } else if words.game.is_none() && words.seen.is_none() {
        Ok(Command::Answer { is_yes })
    } else {
        act(words, if is_yes { Action::Accept } else { Action::Decline })
    }
}

pub fn join(words: &mut Words<'_>) -> Parsed {
    if let Some(name) = words.maybe_name() {
        return Ok(Command::JoinPlayer(name));
    }
    let mut key = words.name_game()?.chosen_key()?;
    // A malformed invitation is refused later, as any other wrong one is.
    let invitation = if words.has("invite") { words.maybe(Some).and_then(Key::new) } else { None };
    if key.is_none() {
        key = words.chosen_key()?;
    }
    Ok(Command::Join { key, invitation, seen: words.seen.take() })
}

pub fn resume(words: &mut Words<'_>) -> Parsed {
    let has_key = !words.name_game()?.is_empty() && !words.is_next("after");
    let key = if has_key { Some(words.key()?) } else { None };
    Ok(Command::Resume { key, after: words.number_after("after")? })
}

pub fn watch(words: &mut Words<'_>) -> Parsed {
    match words.maybe_name() {
        Some(name) => Ok(Command::WatchPlayer(name)),
        None => Ok(Command::Watch { after: words.name_game()?.number_after("after")? }),
    }
}

pub fn board(words: &mut Words<'_>) -> Parsed {
    Ok(Command::Board { moves: words.name_game_if_any()?.last_number("a number of moves")? })
}
