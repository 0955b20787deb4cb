//! `~/.pgpass`, whose lines are `host:port:database:user:password`.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::settings::read_text;

/// The password on the first line that matches. Like libpq, it passes over a file that others can read.
pub fn look_up(path: &Path, wanted: [&str; 4]) -> Option<String> {
    if path.metadata().ok()?.permissions().mode() & 0o077 != 0 {
        tracing::warn!("{} is not used, since others can read it. Run chmod 600", path.display());
        return None;
    }
    read_text(path).ok()?.lines().find_map(|line| password(line, wanted))
}

fn password(mut line: &str, wanted: [&str; 4]) -> Option<String> {
    for wanted in wanted {
        if let Some(rest) = line.strip_prefix("*:") {
            line = rest;
            continue;
        }
        let (found, rest) = field(line);
        if found != wanted {
            return None;
        }
        line = rest?;
    }
    let (password, _) = field(line);
    Some(password)
}

/// The first field without its backslashes, and what follows its colon.
fn field(line: &str) -> (String, Option<&str>) {
    let mut field = String::new();
    let mut rest = line.chars();
    while let Some(next) = rest.next() {
        match next {
            ':' => return (field, Some(rest.as_str())),
            '\\' => field.push(rest.next().unwrap_or(next)),
            _ => field.push(next),
        }
    }
    (field, None)
}

#[test]
fn a_line_matches_by_field_or_star_and_backslashes_escape() {
    let found = |line| password(line, ["::1", "5432", "games", "ann"]);
    assert_eq!(found(r"\:\:1:5432:games:ann:a\:b\\c:rest").as_deref(), Some(r"a:b\c"));
    assert_eq!(found("*:*:*:*:secret").as_deref(), Some("secret"));
    for line in ["*:*:*:bob:secret", r"\*:*:*:*:secret", "#*:*:*:*:secret", "*:*:*:ann", ""] {
        assert_eq!(found(line), None, "{line}");
    }
}
