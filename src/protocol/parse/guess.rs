//! Guesses at a command that was mistyped.

use super::table::{TOPICS, Topic};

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

pub(super) fn guess(typed: &str) -> Guess<'_> {
    let word: String = typed.chars().take(20).collect::<String>().to_ascii_lowercase();
    if let Some((_, line)) = SYNONYMS.iter().find(|(words, _)| words.contains(&word.as_str())) {
        return Guess::Line(line);
    }
    let commands = TOPICS.iter().filter(|topic| topic.parser.is_some());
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
