//! A command's arguments, taken one at a time, with errors that show how the command is typed.

use crate::domain::game::{GameId, Key, Name, Seq, Tag};
use crate::formats::Quoted;
use crate::protocol::command::Handle;
use crate::protocol::{Code, Command, Failure};
use crate::rules::Move;

pub type Parsed = Result<Command, Failure>;

pub struct Words<'a> {
    usage: &'static str,
    rest: &'a str,
    /// What the line's prefix named, unless an argument has since.
    pub game: Option<GameId>,
    /// The number after `@`, until a command that may have one takes it.
    pub seen: Option<Seq>,
}

/// Digits alone: no sign, and no more than fit.
pub fn number(word: &str) -> Option<u64> {
    if word.bytes().all(|byte| byte.is_ascii_digit()) { word.parse().ok() } else { None }
}

pub fn handle(word: &str) -> Result<Handle, Failure> {
    let wrong = |why: &dyn std::fmt::Display| Failure::new(Code::BadArgument, why.to_string());
    let (name, tag) = match word.split_once('#') {
        Some((name, tag)) => (name, Some(tag)),
        None => (word, None),
    };
    Ok(Handle {
        name: Name::new(name.strip_suffix('*').unwrap_or(name)).map_err(|why| wrong(&why))?,
        tag: tag.map(Tag::new).transpose().map_err(|why| wrong(&why))?,
    })
}

/// The first word, and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).unwrap_or((line, ""))
}

impl<'a> Words<'a> {
    pub fn new(
        usage: &'static str,
        arguments: &'a str,
        game: Option<GameId>,
        seen: Option<Seq>,
    ) -> Words<'a> {
        Words { usage, rest: arguments.trim(), game, seen }
    }

    pub fn wrong(&self, problem: impl std::fmt::Display) -> Failure {
        Failure::new(Code::BadArgument, format!("{problem} Type: {}", self.usage))
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn is_next(&self, keyword: &str) -> bool {
        self.rest.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    }

    pub fn is_quoted(&self) -> bool {
        self.rest.starts_with('"')
    }

    pub fn includes(&self, keyword: &str) -> bool {
        self.rest.split_whitespace().any(|word| word.eq_ignore_ascii_case(keyword))
    }

    /// All that is left, which is not taken.
    pub fn peek(&self) -> &'a str {
        self.rest
    }

    /// Takes the last word if it is `keyword`.
    pub fn ends_with(&mut self, keyword: &str) -> bool {
        let (before, last) = self.rest.rsplit_once(char::is_whitespace).unwrap_or(("", self.rest));
        let is_there = last.eq_ignore_ascii_case(keyword);
        if is_there {
            self.rest = before.trim_end();
        }
        is_there
    }

    /// All that is left, as it was typed.
    pub fn text(&mut self) -> &'a str {
        std::mem::take(&mut self.rest)
    }

    /// Takes a name. The star that marks an account may be typed too.
    pub fn name(&mut self) -> Result<Name, Failure> {
        let word = self.take("a name", Some)?;
        Name::new(word.strip_suffix('*').unwrap_or(word))
            .map_err(|why| Failure::new(Code::BadArgument, why.to_string()))
    }

    /// A name, perhaps with a guest's tag.
    pub fn handle(&mut self) -> Result<Handle, Failure> {
        handle(self.take("a name", Some)?)
    }

    pub fn maybe_name(&mut self) -> Option<Name> {
        self.maybe(|word| Name::new(word.strip_suffix('*').unwrap_or(word)).ok())
    }

    /// Takes a page's number, which is 1 if the line has ended.
    pub fn page(&mut self) -> Result<u64, Failure> {
        if self.is_empty() {
            Ok(1)
        } else {
            self.take("a page's number", |word| number(word).filter(|&page| page > 0))
        }
    }

    /// Takes the next word if it is `keyword`.
    pub fn has(&mut self, keyword: &str) -> bool {
        self.maybe(|word| word.eq_ignore_ascii_case(keyword).then_some(())).is_some()
    }

    /// Takes the next word if `read` accepts it.
    pub fn maybe<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.rest.split_whitespace().next()?;
        let value = read(word)?;
        self.rest = self.rest[word.len()..].trim_start();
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
        while let Some(word) =
            self.maybe(|it| (!phrase.starts_with('"') && !ends(it)).then_some(it))
        {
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
        match self.maybe(Some) {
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

    pub fn game_number(&mut self) -> Result<GameId, Failure> {
        self.take("a game's number", number).map(GameId)
    }

    /// Takes the game that the command is for.
    pub fn name_game(&mut self) -> Result<&mut Self, Failure> {
        self.game = Some(self.game_number()?);
        Ok(self)
    }

    /// Takes a game's number, unless the line has ended.
    pub fn name_game_if_any(&mut self) -> Result<&mut Self, Failure> {
        if self.is_empty() { Ok(self) } else { self.name_game() }
    }

    /// Takes a game's number, if a number comes next.
    pub fn maybe_name_game(&mut self) -> &mut Self {
        self.game = self.maybe(number).map(GameId).or(self.game);
        self
    }

    pub fn name_if_any(&mut self) -> Result<Option<Name>, Failure> {
        if self.is_empty() { Ok(None) } else { self.name().map(Some) }
    }

    /// The key after the word `key`, if that comes next.
    pub fn chosen_key(&mut self) -> Result<Option<Key>, Failure> {
        if self.has("key") { self.key().map(Some) } else { Ok(None) }
    }

    /// The number after `keyword`, if that comes next.
    pub fn number_after(&mut self, keyword: &str) -> Result<Option<u64>, Failure> {
        if self.has(keyword) { self.take("a number", number).map(Some) } else { Ok(None) }
    }

    /// A number, unless the line has ended.
    pub fn last_number(&mut self, what: &str) -> Result<Option<u64>, Failure> {
        if self.is_empty() { Ok(None) } else { self.take(what, number).map(Some) }
    }

    /// Takes a key. A mistyped key is nearly the real one, so the error does not repeat it.
    pub fn key(&mut self) -> Result<Key, Failure> {
        let key = self.maybe(Key::new);
        key.ok_or_else(|| self.wrong("Expected a key of 16 to 64 letters and digits."))
    }

    pub fn end(&mut self) -> Result<(), Failure> {
        match self.maybe(Some) {
            Some(word) => Err(self.wrong(format_args!("{} does not belong here.", Quoted(word)))),
            None if self.seen.is_some() => {
                Err(self.wrong("@SEQ goes only with a command that changes a game."))
            }
            None => Ok(()),
        }
    }
}

/// Reads two or more moves, as in `f5d6c3` or `1 1 + 2 2 +`.
pub fn run_of_moves(command: &str) -> Option<Vec<Move>> {
    let moves: Option<Vec<Move>> = if command.ends_with(['+', '-']) {
        command.split_inclusive(['+', '-']).map(|played| played.parse().ok()).collect()
    } else {
        let marks: Vec<char> = command.chars().filter(|mark| !mark.is_whitespace()).collect();
        marks.chunks(2).map(|square| String::from_iter(square).parse().ok()).collect()
    };
    moves.filter(|moves| moves.len() > 1)
}
