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

impl Topic {
    pub(super) fn name(&self) -> &'static str {
        self.names.first().unwrap_or(&"")
    }

    /// Whether its arguments may hold a key or a password, which no reply may repeat.
    pub(super) fn takes_secret(&self) -> bool {
        ["KEY", "PASSWORD", "TOKEN", "NEW"].iter().any(|secret| self.usage.contains(secret))
            && self.verb != Verb::Join
    }
}

/// What somebody may have meant by a word that is no command.
pub(super) enum Guess<'a> {
    Advice(&'static str),
    Line(&'static str),
    /// With an argument that was typed with no blank before it.
    Command(&'static Topic, &'a str),
}

const TO_TALK: &str =
    "To talk, type \"say TEXT\" at a game, or \"tell NAME TEXT\". Or type \"help\".";

/// These are near enough to a command to be taken for a slip.
const SMALL_TALK: [&str; 12] =
    ["lol", "hi", "hey", "hello", "hell", "bye", "nice", "good", "well", "why", "wow", "thanks"];

/// Words that could mean several commands, with the likeliest.
const SYNONYMS: [(&[&str], &str); 3] = [
    (&["othello", "reversi", "start", "create"], "new othello"),
    (&["bot", "computer"], "new othello vs bot"),
    (&["spot"], "new spot 5"),
];

pub(super) fn find(word: &str) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.names.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

pub(super) fn text(topic: Option<&Topic>) -> String {
    topic.map_or(OVERVIEW.to_owned(), |topic| format!("{}\n{}\n", topic.usage, topic.about))
}

pub(super) fn guess(typed: &str) -> Guess<'_> {
    let word: String = typed.chars().take(20).collect::<String>().to_ascii_lowercase();
    if let Some((_, line)) = SYNONYMS.iter().find(|(words, _)| words.contains(&word.as_str())) {
        return Guess::Line(line);
    }
    let commands = TOPICS.iter().filter(|topic| topic.verb != Verb::None);
    let names = commands.flat_map(|topic| topic.names.iter().map(move |&name| (topic, name)));
    let nearest = names
        .filter(|(_, name)| name.len() > 1)
        .map(|(topic, name)| match word.starts_with(name) {
            true => (
                1,
                topic,
                name,
                typed.get(name.len()..).filter(|it| it.starts_with(char::is_numeric)),
            ),
            false => (strsim::osa_distance(&word, name), topic, name, None),
        })
        .filter(|&(distance, _, name, _)| distance <= name.len() / 3)
        .min_by_key(|&(distance, ..)| distance);
    match (word.as_str(), nearest) {
        ("pass", _) => Guess::Advice("Passing is automatic when you have no move."),
        ("move", _) => Guess::Advice("Type a move, such as f5 or 2 3 +"),
        (word, Some((_, topic, _, glued))) if !SMALL_TALK.contains(&word) => {
            Guess::Command(topic, glued.unwrap_or_default())
        }
        _ => Guess::Advice(TO_TALK),
    }
}
