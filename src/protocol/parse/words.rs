//! A command's arguments, taken one at a time, with errors that show how the command is typed.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use crate::formats::Quoted;
use crate::game::{GameId, Key, Name};
use crate::protocol::help::Topic;
use crate::protocol::{Code, Failure};

pub struct Words<'a> {
    topic: &'static Topic,
    rest: Peekable<SplitWhitespace<'a>>,
}

/// Digits alone: no sign, and no more than fit.
pub fn number(word: &str) -> Option<u64> {
    word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().ok())?
}

impl<'a> Words<'a> {
    pub fn new(topic: &'static Topic, arguments: &'a str) -> Words<'a> {
        Words { topic, rest: arguments.split_whitespace().peekable() }
    }

    pub fn wrong(&self, problem: impl std::fmt::Display) -> Failure {
        Failure::new(Code::BadArgument, format!("{problem} Type: {}", self.topic.usage))
    }

    pub fn is_empty(&mut self) -> bool {
        self.rest.peek().is_none()
    }

    pub fn is_next(&mut self, keyword: &str) -> bool {
        self.rest.peek().is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    }

    pub fn includes(&self, keyword: &str) -> bool {
        self.rest.clone().any(|word| word.eq_ignore_ascii_case(keyword))
    }

    /// The star that marks an account may be typed too.
    pub fn name(&mut self) -> Result<Name, Failure> {
        let word = self.take("a name", Some)?;
        Name::new(word.strip_suffix('*').unwrap_or(word))
            .map_err(|why| Failure::new(Code::BadArgument, why.to_string()))
    }

    pub fn maybe_name(&mut self) -> Option<Name> {
        self.maybe(|word| Name::new(word.strip_suffix('*').unwrap_or(word)).ok())
    }

    /// The first, unless the line goes on.
    pub fn page(&mut self) -> Result<u64, Failure> {
        match self.is_empty() {
            true => Ok(1),
            false => self.take("a page's number", |word| number(word).filter(|&page| page > 0)),
        }
    }

    /// Takes the next word if it is `keyword`.
    pub fn has(&mut self, keyword: &str) -> bool {
        self.rest.next_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    /// Takes the next word if `read` accepts it.
    pub fn maybe<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.rest.peek()?)?;
        self.rest.next();
        Some(value)
    }

    pub fn maybe_one_of<T: Copy, const N: usize>(
        &mut self,
        all: [T; N],
        name: fn(T) -> &'static str,
    ) -> Option<T> {
        self.maybe(|word| all.into_iter().find(|&it| name(it).eq_ignore_ascii_case(word)))
    }

    /// The words in double quotes, or else those up to one that `ends` the phrase.
    pub fn phrase(&mut self, what: &str, ends: fn(&str) -> bool) -> Result<String, Failure> {
        let mut phrase = self.take(what, Some)?.to_owned();
        while let Some(word) = self.rest.next_if(|word| !phrase.starts_with('"') && !ends(word)) {
            phrase = phrase + " " + word;
        }
        while phrase.starts_with('"') && !phrase[1..].ends_with('"') {
            phrase = phrase + " " + self.take("a closing quote", Some)?;
        }
        Ok(phrase.trim_matches('"').to_owned())
    }

    /// Takes the next word, which `read` must accept as `what`.
    pub fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Failure> {
        match self.rest.next() {
            Some(word) => read(word)
                .ok_or_else(|| self.wrong(format_args!("Expected {what}, not {}.", Quoted(word)))),
            None => Err(self.wrong(format_args!("Expected {what}."))),
        }
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, Failure> {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        self.take(&names.join(" or "), |word| {
            choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, it)| it)
        })
    }

    pub fn game(&mut self) -> Result<GameId, Failure> {
        self.take("a game's number", number).map(GameId)
    }

    /// The number after `keyword`, if that comes next.
    pub fn number_after(&mut self, keyword: &str) -> Result<Option<u64>, Failure> {
        self.has(keyword).then(|| self.take("a number", number)).transpose()
    }

    /// A number, unless the line has ended.
    pub fn last_number(&mut self, what: &str) -> Result<Option<u64>, Failure> {
        (!self.is_empty()).then(|| self.take(what, number)).transpose()
    }

    /// A mistyped key is nearly the real one, so the error does not repeat it.
    pub fn key(&mut self) -> Result<Key, Failure> {
        let key = self.rest.next().and_then(Key::new);
        key.ok_or_else(|| self.wrong("Expected a key of 16 to 64 letters and digits."))
    }

    pub fn end(&mut self) -> Result<(), Failure> {
        match self.rest.next() {
            Some(word) => Err(self.wrong(format_args!("{} does not belong here.", Quoted(word)))),
            None => Ok(()),
        }
    }
}
