//! Finds the password or token in a line, so that a client can hide it.

use super::line::split_prefix;
use super::table;
use super::words::split_word;

/// The commands that end in a secret, each with how many words come before it.
const COMMANDS: [(&str, usize); 8] = [
    ("login", 2),
    ("register", 2),
    ("relogin", 2),
    ("password", 1),
    ("unregister", 1),
    ("erase", 1),
    ("signin", 2),
    ("signup", 2),
];

/// Where the secret begins, or will once more is typed. A mistyped command counts as the one meant.
pub fn secret_start(line: &str) -> Option<usize> {
    let mut rest = split_prefix(line.trim_start()).1;
    for _ in 0..words_before_secret(rest)? {
        rest = rest.trim_start().split_once(char::is_whitespace)?.1;
    }
    Some(line.len() - rest.len())
}

/// How many words come before the secret, or None if the command has none.
fn words_before_secret(command: &str) -> Option<usize> {
    let (typed, rest) = split_word(command);
    let word = typed.get(..typed.len().min(20))?.to_ascii_lowercase();
    let second = rest.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    if matches!(word.as_str(), "log" | "sign") && matches!(second.as_str(), "in" | "on" | "up") {
        return Some(3);
    }
    let is_command = table::find(typed).is_some();
    let slips = |name: &str| strsim::osa_distance(&word, name);
    let is_meant =
        |name: &str| if is_command { word == name } else { slips(name) <= name.len() / 4 };
    let &(_, words) =
        COMMANDS.iter().filter(|(name, _)| is_meant(name)).min_by_key(|(name, _)| slips(name))?;
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_follows_the_name_is_secret() {
        let secret = |line: &'static str| secret_start(line).map(|start| &line[start..]);
        assert_eq!(secret("login ann open sesame"), Some("open sesame"));
        assert_eq!(secret("  7: REGISTER  ann é "), Some("é "));
        assert_eq!(secret("logn ann sesame"), Some("sesame"));
        assert_eq!(secret("Log in ann sesame"), Some("sesame"));
        assert_eq!(secret("signup ann sesame"), Some("sesame"));
        assert_eq!(secret("password "), Some(""));
        assert_eq!(secret("passwd sesame"), Some("sesame"));
        for line in ["", "login ann", "log 7 8", "say login ann sesame", "logout a b"] {
            assert_eq!(secret(line), None, "{line}");
        }
    }
}
