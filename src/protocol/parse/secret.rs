//! Finds the password or token in a line, so that a client can hide it.

use super::line::split_prefix;
use super::table;
use super::words::split_word;

/// The commands that end in a secret, each with how many words come before it.
const COMMANDS: [(&str, usize); 7] = [
    ("login", 2),
    ("register", 2),
    ("relogin", 2),
    ("password", 1),
    ("unregister", 1),
    ("signin", 2),
    ("signup", 2),
];

/// Where the secret begins, or will once more is typed. A mistyped command counts as the one meant.
pub fn secret_start(line: &str) -> Option<usize> {
    let mut rest = split_prefix(line.trim_start()).1;
    let word = split_word(rest).0;
    let (word, is_command) =
        (word.get(..word.len().min(20))?.to_ascii_lowercase(), table::find(word).is_some());
    let is_meant = |name: &str| match is_command {
        true => word == name,
        false => strsim::osa_distance(&word, name) <= name.len() / 4,
    };
    let is_in_two_words = ["log", "sign"].contains(&&*word)
        && rest
            .split_whitespace()
            .nth(1)
            .is_some_and(|it| ["in", "on", "up"].contains(&&*it.to_ascii_lowercase()));
    let words = if is_in_two_words {
        3
    } else {
        COMMANDS
            .iter()
            .filter(|(name, _)| is_meant(name))
            .min_by_key(|(name, _)| strsim::osa_distance(&word, name))?
            .1
    };
    for _ in 0..words {
        rest = rest.trim_start().split_once(char::is_whitespace)?.1;
    }
    Some(line.len() - rest.len())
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
