//! Finds a command by its name, explains it, and guesses at one that was mistyped.

use super::topics::{OVERVIEW, TOPICS};
use crate::game::Action;

/// A command, or a subject of `help`.
#[derive(Debug, PartialEq, Eq)]
pub struct Topic {
    pub(super) verb: Verb,
    names: &'static [&'static str],
    pub(super) usage: &'static str,
    about: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    New,
    Join,
    Resume,
    Watch,
    Game,
    Legal,
    Leave,
    Board,
    Log,
    Undo,
    Act(Action),
    Games,
    Replay,
    Next,
    Back,
    Goto,
    Auto,
    Pause,
    Fork,
    Export,
    Explore,
    Hint,
    Play,
    Claim,
    Club(Club),
    Style,
    Colour,
    Ping,
    Help,
    Quit,
    /// A subject that is no command.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Club {
    Name,
    Register,
    Login,
    Relogin,
    Token,
    Password,
    Logout,
    Who,
    Rematch,
    Say,
    Tell,
    Talk,
    Mute,
    Unmute,
    Top,
    Profile,
    Tournament,
    Enter,
    Tournaments,
    Standings,
}

pub(super) const fn topic(
    verb: Verb,
    names: &'static [&'static str],
    usage: &'static str,
    about: &'static str,
) -> Topic {
    Topic { verb, names, usage, about }
}

/// What people type when they mean something that has another name here.
const SYNONYMS: [(&[&str], &str); 12] = [
    (&["othello", "reversi", "start", "create"], "new othello"),
    (&["bot", "computer"], "new othello vs bot"),
    (&["chat", "kibitz", "whisper"], "say"),
    (&["challenge", "match"], "new othello vs NAME"),
    (&["spot"], "new spot 5"),
    (&["list", "ls"], "games"),
    (&["moves", "legal"], "L"),
    (&["show", "look"], "board"),
    (&["yes", "y", "ok"], "accept"),
    (&["no", "n"], "decline"),
    (&["takeback"], "undo"),
    (&["leave"], "Q"),
];

pub(super) fn find(word: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.names.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

pub(super) fn text(topic: Option<&Topic>) -> String {
    topic.map_or(OVERVIEW.to_owned(), |topic| format!("{}\n{}\n", topic.usage, topic.about))
}

/// A sentence for someone who typed `word`, which is no command.
pub(super) fn suggest(word: &str) -> String {
    let word: String = word.chars().take(20).collect::<String>().to_ascii_lowercase();
    match word.as_str() {
        "pass" => return "Passing is automatic when you have no move.".to_owned(),
        "move" => return "Type the move alone, such as f5 or 2 3 +".to_owned(),
        _ => {}
    }
    let synonym = SYNONYMS.iter().find(|(words, _)| words.contains(&word.as_str()));
    let commands = TOPICS.iter().filter(|topic| topic.verb != Verb::None);
    let nearest = commands
        .flat_map(|topic| topic.names.iter().copied().filter(|name| name.len() > 1))
        .map(|name| {
            (if word.starts_with(name) { 1 } else { strsim::osa_distance(&word, name) }, name)
        })
        .filter(|&(distance, name)| distance <= name.len() / 3)
        .min_by_key(|&(distance, _)| distance);
    match synonym.map(|&(_, meant)| meant).or(nearest.map(|(_, name)| name)) {
        Some(meant) => format!("Did you mean \"{meant}\"?"),
        None => "Type \"help\" for the list.".to_owned(),
    }
}
