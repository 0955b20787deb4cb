//! Backslashes in the values of GGF, SGF and PGN.

/// Makes text safe inside a value that ends at `closing`.
pub(super) fn escape(text: &str, closing: char) -> String {
    text.replace('\\', "\\\\").replace(closing, &format!("\\{closing}"))
}

/// A backslash that escapes nothing is kept, since many writers never escape.
pub(super) fn unescape(text: &str, closing: char) -> String {
    let mut marks = text.chars().peekable();
    let mut plain = String::new();
    while let Some(mark) = marks.next() {
        if mark == '\\'
            && let Some(escaped) = marks.next_if(|&next| next == '\\' || next == closing)
        {
            plain.push(escaped);
        } else {
            plain.push(mark);
        }
    }
    plain
}
