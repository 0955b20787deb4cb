//! What people type in place of a command, where it can mean only one.

use super::words::{number, split_word};

/// Whole lines.
const LINES: [(&[&str], &str); 11] = [
    (&["yes", "y", "ok", "okay"], "accept"),
    (&["no"], "decline"),
    (&["1/2-1/2", "1/2", "½-½"], "draw"),
    (&["score", "time", "clock", "clocks", "status", "show", "look"], "board"),
    (&["moves", "legal"], "L"),
    (&["takeback"], "undo"),
    (&["leave"], "Q"),
    (&["end", "last"], "goto end"),
    (&["first"], "goto start"),
    (&["p"], "back"),
    (&["abort"], "cancel"),
];

/// First words, which keep what follows them.
const VERBS: [(&[&str], &str); 3] =
    [(&["prev", "previous"], "back"), (&["list", "ls"], "games"), (&["move", "play"], "")];

/// The command that `line` stands for.
pub(super) fn expand(line: &str) -> Option<String> {
    let (word, rest) = split_word(line);
    let find = |table: &[(&[&str], &'static str)], text: &str| {
        let is_listed = |forms: &[&str]| forms.iter().any(|form| form.eq_ignore_ascii_case(text));
        table.iter().find(|(forms, _)| is_listed(forms)).map(|&(_, meant)| meant)
    };
    if let Some(meant) = find(&LINES, line) {
        Some(meant.to_owned())
    } else if let Some(meant) = find(&VERBS, word) {
        (!meant.is_empty() || looks_like_move(rest)).then(|| format!("{meant} {rest}"))
    } else if word.eq_ignore_ascii_case("challenge") {
        let (name, options) = rest.trim().split_once(char::is_whitespace).unwrap_or((rest, ""));
        Some(challenge(name, options))
    } else {
        // As in `1,1,+`, and in `(3,5)`, which is how `L` lists a move.
        let plain = line.replace([',', '(', ')'], " ");
        (plain != line && plain.trim().starts_with(|mark: char| mark.is_ascii_digit()))
            .then_some(plain)
    }
}

fn looks_like_move(text: &str) -> bool {
    text.trim().chars().take(2).any(|mark| mark.is_ascii_digit())
}

/// The options may begin with the kind of game.
fn challenge(name: &str, options: &str) -> String {
    let first = options.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    let kind =
        if ["othello", "reversi", "spot"].contains(&first.as_str()) { "" } else { "othello" };
    format!("new {kind} {options} vs {name}")
}

/// A row and a column alone.
pub(super) fn place(line: &str) -> Option<(u8, u8)> {
    let (row, column) = line.split_once(char::is_whitespace)?;
    let read = |word| number(word).map(|it| u8::try_from(it).unwrap_or(u8::MAX));
    Some((read(row)?, read(column.trim())?))
}
