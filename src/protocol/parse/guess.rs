//! Guesses at a command that was mistyped.

use super::table::{TOPICS, Topic};

/// What somebody may have meant by a word that is no command.
pub(super) enum Guess<'a> {
    Advice(&'static str),
    Line(&'static str),
    /// A command, and any argument that was typed with no blank before it.
    Command(&'static Topic, &'a str),
}

const TO_TALK: &str =
    "To talk, type \"say TEXT\" at a game, or \"tell NAME TEXT\". Or type \"help\".";

/// Words of chat that are near enough to a command to be taken for a slip.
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
    match word.as_str() {
        "pass" => Guess::Advice("Passing is automatic when you have no move."),
        "move" => Guess::Advice("Type a move, such as f5 or 2 3 +"),
        word if SMALL_TALK.contains(&word) => Guess::Advice(TO_TALK),
        word => nearest_command(word, typed).unwrap_or(Guess::Advice(TO_TALK)),
    }
}

/// The first of the commands that are fewest slips from `word`, which is `typed` in lower case.
fn nearest_command<'a>(word: &str, typed: &'a str) -> Option<Guess<'a>> {
    let mut nearest = None;
    let mut fewest_slips = usize::MAX;
    for topic in TOPICS.iter().filter(|topic| topic.parser.is_some()) {
        for name in topic.names.iter().filter(|name| name.len() > 1) {
            let is_prefix = word.starts_with(name);
            let slips = if is_prefix { 1 } else { strsim::osa_distance(word, name) };
            if slips > name.len() / 3 || slips >= fewest_slips {
                continue;
            }
            let rest = typed.get(name.len()..).unwrap_or_default();
            let argument = if is_prefix && rest.starts_with(char::is_numeric) { rest } else { "" };
            nearest = Some(Guess::Command(topic, argument));
            fewest_slips = slips;
        }
    }
    nearest
}
