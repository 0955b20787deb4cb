//! The promises about who may speak, who hears it, and what a moderator has hidden.
//!
//! Commands race, and some get no reply. So a promise is checked only where the measure or the mute
//! was acknowledged before the line was sent, and nobody has tried to change it since.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;

use super::{History, require};
use crate::domain::game::{Chat, GameId};
use crate::domain::moderation::Room;
use crate::testing::simulation::Checked;
use crate::testing::simulation::talker::Talker;
use crate::testing::simulation::tally::{Seen, Tally};

/// A place in the order of all that the clients do. The server's time may be set back, and this is not.
type Tick = u64;

/// Something that a command can make true or false. At first it is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Silenced(Talker),
    Banned(Talker),
    Muted { listener: Talker, speaker: Talker },
    Hidden { line: usize },
}

#[derive(Clone, Copy)]
enum Knowledge {
    Sure { holds: bool, since: Tick },
    InDoubt,
}

/// Whom a line is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// All in the lobby, or at a game. Only such a line is logged.
    Room,
    Person(Talker),
    /// Either of the guests who share a name.
    OneGuest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    None,
    Accepted,
    Refused,
}

#[derive(Debug)]
struct SpokenLine {
    speaker: Talker,
    reach: Reach,
    sent_at: Tick,
    answer: Answer,
    is_heard: bool,
}

#[derive(Default)]
pub struct TalkOracle {
    now: Tick,
    facts: BTreeMap<Fact, Knowledge>,
    /// Each line's text has its index here.
    lines: Vec<SpokenLine>,
    /// When the last kick of each talker that was acknowledged was sent.
    pub kicks: BTreeMap<Talker, Tick>,
    /// Each talker's solo game.
    pub games: BTreeMap<Talker, GameId>,
}

fn text_of(number: usize) -> String {
    format!("<line {number}>")
}

fn number_of(text: &str) -> Option<usize> {
    text.strip_prefix("<line ")?.strip_suffix('>')?.parse().ok()
}

/// Which line an event, a notice or an entry of a list shows. None for one that is hidden.
pub fn line_number(shown: &Value) -> Option<usize> {
    number_of(shown["text"].as_str()?)
}

impl TalkOracle {
    pub fn tick(&mut self) -> Tick {
        self.now += 1;
        self.now
    }

    /// Whether the fact has surely had that value from before `tick` until now.
    fn is_surely_since(&self, fact: Fact, value: bool, tick: Tick) -> bool {
        match self.facts.get(&fact) {
            None => !value,
            Some(&Knowledge::Sure { holds, since }) => holds == value && since < tick,
            Some(Knowledge::InDoubt) => false,
        }
    }

    pub fn is_surely(&self, fact: Fact, value: bool) -> bool {
        self.is_surely_since(fact, value, Tick::MAX)
    }

    pub fn begin_change(&mut self, fact: Fact, holds: bool) {
        if !self.is_surely(fact, holds) {
            self.facts.insert(fact, Knowledge::InDoubt);
        }
    }

    pub fn confirm(&mut self, fact: Fact, holds: bool) {
        if !self.is_surely(fact, holds) {
            let since = self.tick();
            self.facts.insert(fact, Knowledge::Sure { holds, since });
        }
    }

    /// A guest's ban ends by itself after a day.
    pub fn doubt_guests_bans(&mut self) {
        for guest in Talker::ALL.into_iter().filter(|talker| talker.is_guest()) {
            self.begin_change(Fact::Banned(guest), false);
        }
    }

    pub fn is_kicked_since(&self, talker: Talker, tick: Tick) -> bool {
        self.kicks.get(&talker).is_some_and(|&sent_at| sent_at > tick)
    }

    pub fn any_room(&self, random: &mut Rng) -> Room {
        match (random.choice(self.games.values()), random.u8(..3)) {
            (Some(&game), 0) => Room::Talk(game),
            (Some(&game), 1) => Room::Log(game),
            _ => Room::Lobby,
        }
    }

    /// Gives the text of a line that is about to be sent.
    pub fn compose(&mut self, speaker: Talker, reach: Reach) -> String {
        let sent_at = self.tick();
        self.lines.push(SpokenLine {
            speaker,
            reach,
            sent_at,
            answer: Answer::None,
            is_heard: false,
        });
        text_of(self.lines.len() - 1)
    }

    fn check_speaker_was_free(&self, line: &SpokenLine) -> Checked {
        for measure in [Fact::Silenced(line.speaker), Fact::Banned(line.speaker)] {
            require(!self.is_surely_since(measure, true, line.sent_at), || {
                format!("{line:?} got through, after {measure:?}")
            })?;
        }
        Ok(())
    }

    /// Checks the server's reply to the line with that text.
    pub fn answer(&mut self, text: &str, reply: &Value, tally: &mut Tally) -> Checked {
        let number = number_of(text).unwrap();
        let line = &self.lines[number];
        let (silenced, banned) = (Fact::Silenced(line.speaker), Fact::Banned(line.speaker));
        let was = |fact, value| self.is_surely_since(fact, value, line.sent_at);
        let was_free = was(silenced, false) && was(banned, false);
        match reply["error"].as_str() {
            None => {
                self.check_speaker_was_free(line)?;
                let was_restrained =
                    [silenced, banned].iter().any(|it| self.facts.contains_key(it));
                tally.note_if(was_free && was_restrained, Seen::SpokeAfterLifting);
                if let Reach::Person(listener) = line.reach {
                    let muted = Fact::Muted { listener, speaker: line.speaker };
                    tally.note_if(was(muted, true), Seen::ToldWhileMuted);
                }
            }
            Some("not-allowed" | "banned") if !was_free => {
                tally.note_if(was(silenced, true), Seen::RefusedForSilence);
                tally.note_if(was(banned, true), Seen::RefusedForBan);
            }
            Some("unavailable" | "rate-limited" | "not-online") => {}
            Some(_) => return Err(format!("{line:?} got {reply}")),
        }
        let is_accepted = reply["ok"] == true;
        require(is_accepted || !line.is_heard, || format!("{line:?} was heard, and got {reply}"))?;
        self.lines[number].answer = if is_accepted { Answer::Accepted } else { Answer::Refused };
        Ok(())
    }

    /// Checks a `told`, `chat` or `talk` notice. The listener is None if it is no talker.
    pub fn hear(&mut self, listener: Option<Talker>, notice: &Value, tally: &mut Tally) -> Checked {
        let Some(number) = line_number(notice) else { return Ok(()) };
        let line = &self.lines[number];
        self.check_speaker_was_free(line)?;
        self.check_not_muted(listener, line, line.sent_at)?;
        let tag = line.speaker.is_guest().then(|| line.speaker.person().to_string());
        let is_for_listener = match line.reach {
            Reach::Room => notice["notice"] != "told",
            Reach::Person(addressee) => listener == Some(addressee) && !line.is_heard,
            Reach::OneGuest => listener.is_some_and(Talker::is_guest) && !line.is_heard,
        };
        let is_right = is_for_listener
            && line.answer != Answer::Refused
            && notice["tag"].as_str() == tag.as_deref();
        require(is_right, || format!("{line:?} reached {listener:?} as {notice}"))?;
        tally.note_if(matches!(line.reach, Reach::Person(_)), Seen::Told);
        tally.note_if(line.reach == Reach::OneGuest, Seen::ToldOneOfNamesakes);
        self.lines[number].is_heard = true;
        Ok(())
    }

    /// Checks one line of the reply to `chat`, `talk` or `log`.
    pub fn read(
        &self,
        reader: Option<Talker>,
        room: Room,
        shown: &Value,
        asked_at: Tick,
        tally: &mut Tally,
    ) -> Checked {
        let Some(number) = line_number(shown) else {
            tally.note(match room {
                Room::Lobby => Seen::HiddenInChat,
                Room::Talk(_) => Seen::HiddenInTalk,
                Room::Log(_) => Seen::HiddenInLog,
            });
            return require(shown["text"] == Chat::hidden().as_str(), || {
                format!("nobody said {shown}")
            });
        };
        require(!self.is_surely_since(Fact::Hidden { line: number }, true, asked_at), || {
            format!("{shown} was shown after it was hidden")
        })?;
        // A program gets every event of a game, whomever it has muted.
        if matches!(room, Room::Log(_)) {
            return Ok(());
        }
        self.check_not_muted(reader, &self.lines[number], asked_at)
    }

    fn check_not_muted(&self, listener: Option<Talker>, line: &SpokenLine, tick: Tick) -> Checked {
        let Some(listener) = listener else { return Ok(()) };
        let muted = Fact::Muted { listener, speaker: line.speaker };
        require(!self.is_surely_since(muted, true, tick), || {
            format!("{line:?} reached {listener:?}, who had muted the speaker")
        })
    }

    /// A line for a room that was accepted is logged once. A refused line and a `tell` never are.
    pub fn check_log(&self, history: &History) -> Checked {
        for (number, line) in self.lines.iter().enumerate() {
            let allowed = match (line.reach, line.answer) {
                (Reach::Room, Answer::Accepted) => 1..=1,
                (Reach::Room, Answer::None) => usize::from(line.is_heard)..=1,
                _ => 0..=0,
            };
            let count = history.records_with(&text_of(number));
            require(allowed.contains(&count), || format!("{line:?} is logged {count} times"))?;
        }
        Ok(())
    }
}
