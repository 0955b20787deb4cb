//! Users' text inside our own messages.

use std::fmt::{self, Write};

const MOST_CHARACTERS: usize = 40;

/// Prints in quotes, shortened, and with nothing that a terminal would act on.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        let mut characters = self.0.chars();
        for character in characters.by_ref().take(MOST_CHARACTERS) {
            match character {
                '\'' => out.write_char(character)?,
                _ => write!(out, "{}", character.escape_debug())?,
            }
        }
        out.write_str(if characters.next().is_some() { "...\"" } else { "\"" })
    }
}
