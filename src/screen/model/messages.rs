//! Text from the server that has no place of its own.

use std::collections::VecDeque;

const MOST_BYTES: usize = 8 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    News,
    /// An `Error` or a `Prompt` is removed by the next command.
    Error,
    Prompt,
    /// Only the whole list shows it: it is in the game's chat already, or came on another page.
    Listed,
}

pub struct Note {
    pub text: String,
    pub tone: Tone,
    /// No command has been given since it came.
    pub is_fresh: bool,
}

/// The messages, from the oldest.
#[derive(Default)]
pub struct Messages(pub VecDeque<Note>);

impl Messages {
    pub fn add(&mut self, tone: Tone, text: &str) {
        self.0.push_back(Note { text: text.trim_matches('\n').to_owned(), tone, is_fresh: true });
        let mut bytes: usize = self.0.iter().map(|note| note.text.len() + size_of::<Note>()).sum();
        while let Some(oldest) = self.0.pop_front_if(|_| bytes > MOST_BYTES) {
            bytes -= oldest.text.len() + size_of::<Note>();
        }
    }

    pub fn age(&mut self) {
        self.0.retain(|note| !matches!(note.tone, Tone::Error | Tone::Prompt));
        for note in &mut self.0 {
            note.is_fresh = false;
        }
    }

    /// Removes the prompts, when a later one outdates them.
    pub fn drop_prompts(&mut self) {
        self.0.retain(|note| note.tone != Tone::Prompt);
    }

    /// Moves old messages to the whole list. Under another game, they would read as news of that
    /// one.
    pub fn put_away_old(&mut self) {
        for note in &mut self.0 {
            if !note.is_fresh {
                note.tone = Tone::Listed;
            }
        }
    }

    pub fn pager(&self) -> Pager {
        let text: String = self.0.iter().map(|note| note.text.clone() + "\n").collect();
        Pager {
            text: if text.is_empty() { "No messages yet.".to_owned() } else { text },
            top: usize::MAX,
        }
    }
}

/// A long reply, which lies over the page until it is closed.
pub struct Pager {
    pub text: String,
    /// The first line that is shown. Drawing brings it into range.
    pub top: usize,
}
