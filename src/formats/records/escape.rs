//! Backslashes in the values of GGF, SGF and PGN.

/// Makes text safe inside a value that ends at `closing`.
pub(super) fn escape(text: &str, closing: char) -> String {
    text.replace('\\', "\\\\").replace(closing, &format!("\\{closing}"))
}

/// A backslash that escapes nothing is kept, since many writers never escape.
pub(super) fn unescape(text: &str, closing: char) -> String {
    let mut marks = text.chars().peekable();
    std::iter::from_fn(|| match marks.next()? {
        '\\' => marks.next_if(|&next| next == '\\' || next == closing).or(Some('\\')),
        mark => Some(mark),
    })
    .collect()
}
