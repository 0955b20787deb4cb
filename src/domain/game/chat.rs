//! A line of chat.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::player::steers_text;
use super::{Millis, Name};

const MOST_CHARACTERS: usize = 500;

/// A user's text, safe to print. It is one pointer wide, so that events stay small.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Chat(Arc<String>);

/// Why a text cannot be said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadChat {
    #[error("There is nothing to say.")]
    Empty,
    #[error("A message may have {MOST_CHARACTERS} characters at most.")]
    TooLong,
    #[error("A message may not have control characters.")]
    Control,
}

impl TryFrom<String> for Chat {
    type Error = BadChat;

    fn try_from(text: String) -> Result<Chat, BadChat> {
        if text.trim().is_empty() {
            Err(BadChat::Empty)
        } else if text.chars().count() > MOST_CHARACTERS {
            Err(BadChat::TooLong)
        } else if text.chars().any(|mark| mark != '\t' && steers_text(mark)) {
            Err(BadChat::Control)
        } else {
            Ok(Chat(Arc::new(text)))
        }
    }
}

impl Chat {
    /// What every reader gets in place of a line that a moderator has hidden.
    pub fn hidden() -> Chat {
        Chat(Arc::new("(hidden by a moderator)".to_owned()))
    }

    /// What every reader gets in place of a line by somebody whose account is erased.
    pub fn erased() -> Chat {
        Chat(Arc::new("(erased)".to_owned()))
    }

    /// What a stranger gets in place of a line of a private game.
    pub fn private() -> Chat {
        Chat(Arc::new("(private)".to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Chat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// One line of the lobby's chat, or of the watchers' talk at a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub at: Millis,
    pub name: Name,
    pub text: Chat,
}
