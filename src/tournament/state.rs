//! One tournament: its commands, its events and their fold.

use serde::{Deserialize, Serialize};

use super::{Results, Score};
use crate::game::{GameId, Millis, Name, Seq, TimeControl, Variant};
use crate::rules::Seat;

const MOST_ENTRANTS: usize = 100;
/// Past this, entries and corrections are refused. Rounds go on.
const MOST_EVENTS: Seq = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    RoundRobin,
    Swiss,
}

/// What the organiser chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub format: Format,
    /// Of a Swiss. None for as many as suit the field.
    pub rounds: Option<u8>,
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub is_rated: bool,
    /// From a round's last result to the next round.
    pub break_ms: Millis,
}

/// One game of a round. The players are places in the list of entrants, by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub game: GameId,
    pub players: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TournamentCommand {
    Enter,
    Leave,
    Start,
    Cancel,
    Correct(GameId, Score),
    Remove(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TournamentRefusal {
    #[error("Only the organiser can do that.")]
    NotOrganiser,
    #[error("That tournament is over.")]
    Over,
    #[error("A round robin takes no entries once it has started.")]
    EntriesClosed,
    #[error("A tournament has {MOST_ENTRANTS} players at most.")]
    Full,
    #[error("A tournament needs two players or more.")]
    TooFew,
    #[error("Nobody of that name is in that tournament.")]
    NoSuchEntrant,
    #[error("That game is not one of this tournament's.")]
    NoSuchBoard,
    #[error("That tournament's log is too long for more changes.")]
    TooManyEvents,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum TournamentEvent {
    Opened {
        at: Millis,
        organiser: Name,
        plan: Plan,
    },
    Entered {
        at: Millis,
        name: Name,
    },
    Left {
        at: Millis,
        name: Name,
        /// The player did not choose it, and so may come back even to a round robin.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        removed: bool,
    },
    Started {
        at: Millis,
        rounds: u8,
    },
    /// It is stored together with the first events of its games.
    Paired {
        at: Millis,
        boards: Vec<Board>,
        byes: Vec<usize>,
    },
    Corrected {
        at: Millis,
        game: GameId,
        score: Score,
    },
    Finished {
        at: Millis,
    },
    Cancelled {
        at: Millis,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Open,
    Playing,
    Finished,
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub name: Name,
    pub has_left: bool,
    #[serde(default)]
    was_removed: bool,
    /// How many rounds had been paired when the player last entered.
    #[serde(default)]
    entered_after: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    pub at: Millis,
    pub boards: Vec<Board>,
    pub byes: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tournament {
    pub id: u64,
    pub seq: Seq,
    pub organiser: Name,
    pub plan: Plan,
    pub stage: Stage,
    pub entrants: Vec<Entrant>,
    /// Fixed at the start.
    pub rounds_in_all: Option<u8>,
    pub rounds: Vec<Round>,
    pub corrections: Results,
}

impl Tournament {
    /// None unless `first` opens it.
    pub fn begin(id: u64, first: &TournamentEvent) -> Option<Tournament> {
        let TournamentEvent::Opened { organiser, plan, .. } = first.clone() else { return None };
        let (stage, rounds_in_all) = (Stage::Open, plan.rounds);
        let (entrants, rounds, corrections) = Default::default();
        Some(Tournament {
            id,
            seq: 1,
            organiser,
            plan,
            stage,
            entrants,
            rounds_in_all,
            rounds,
            corrections,
        })
    }

    pub fn place(&self, name: &Name) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.name.is_same(name))
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Finished | Stage::Cancelled)
    }

    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        self.rounds.iter().flat_map(|round| &round.boards)
    }

    /// The organiser's correction overrides the game's own result.
    pub(super) fn result(&self, game: GameId, results: &Results) -> Option<(Score, Millis)> {
        self.corrections.get(&game).or(results.get(&game)).copied()
    }

    /// None where it is as the command would have it already, so that a retry is safe.
    pub fn decide(
        &self,
        by: &Name,
        command: &TournamentCommand,
        at: Millis,
    ) -> Result<Option<TournamentEvent>, TournamentRefusal> {
        use {
            TournamentCommand as Command, TournamentEvent as Event, TournamentRefusal as Refusal,
        };
        let (name, place) = (by.clone(), self.place(by));
        let is_in = place.is_some_and(|place| !self.entrants[place].has_left);
        let is_for_organiser = !matches!(command, Command::Enter | Command::Leave);
        Ok(Some(match *command {
            _ if is_for_organiser && !by.is_same(&self.organiser) => {
                return Err(Refusal::NotOrganiser);
            }
            Command::Enter | Command::Correct(..) if self.seq >= MOST_EVENTS => {
                return Err(Refusal::TooManyEvents);
            }
            Command::Correct(game, score) => {
                self.boards().find(|board| board.game == game).ok_or(Refusal::NoSuchBoard)?;
                Event::Corrected { at, game, score }
            }
            _ if self.is_over() => return Err(Refusal::Over),
            Command::Enter if is_in => return Ok(None),
            Command::Enter
                if (self.stage, self.plan.format) == (Stage::Playing, Format::RoundRobin)
                    && !place.is_some_and(|place| self.entrants[place].was_removed) =>
            {
                return Err(Refusal::EntriesClosed);
            }
            Command::Enter if place.is_none() && self.entrants.len() >= MOST_ENTRANTS => {
                return Err(Refusal::Full);
            }
            Command::Enter => Event::Entered { at, name },
            Command::Leave if is_in => Event::Left { at, name, removed: false },
            Command::Remove(ref name) => match self.place(&name.registered()) {
                Some(place) if self.entrants[place].has_left => return Ok(None),
                Some(place) => self.removal(place, at),
                None => return Err(Refusal::NoSuchEntrant),
            },
            Command::Leave => return Ok(None),
            Command::Start if self.stage == Stage::Playing => return Ok(None),
            Command::Start if self.entrants.len() < 2 => return Err(Refusal::TooFew),
            Command::Start => Event::Started { at, rounds: self.suitable_rounds() },
            Command::Cancel => Event::Cancelled { at },
        }))
    }

    pub fn removal(&self, player: usize, at: Millis) -> TournamentEvent {
        TournamentEvent::Left { at, name: self.entrants[player].name.clone(), removed: true }
    }

    /// The latest round's games that are in play although one of their players has left.
    pub fn deserted_boards(&self, results: &Results) -> Vec<Board> {
        let boards = self.rounds.last().into_iter().flat_map(|round| &round.boards);
        let is_deserted = |board: &&Board| {
            self.result(board.game, results).is_none()
                && board.players.iter().any(|&player| self.entrants[player].has_left)
        };
        boards.filter(is_deserted).copied().collect()
    }

    /// Those who got nothing from the latest round and have not entered again since, each with the
    /// game and the seat. Whoever did not turn up is among them.
    pub fn scoreless(&self, results: &Results) -> Vec<(usize, GameId, Seat)> {
        let boards = self.rounds.last().into_iter().flat_map(|round| &round.boards);
        let seats =
            boards.flat_map(|it| Seat::BOTH.map(|seat| (it.players[seat.index()], it.game, seat)));
        let is_scoreless = |&(player, game, seat): &(usize, GameId, Seat)| {
            let entrant = &self.entrants[player];
            !entrant.has_left
                && entrant.entered_after < self.rounds.len()
                && self.result(game, results).is_some_and(|(score, _)| score.gives_nothing_to(seat))
        };
        seats.filter(is_scoreless).collect()
    }

    fn suitable_rounds(&self) -> u8 {
        let players = self.entrants.len();
        let all_play_all = (players.next_multiple_of(2) - 1) as u8;
        // One round more than it takes to leave a single player unbeaten.
        let enough = players.next_power_of_two().ilog2() as u8 + 1;
        match self.plan.format {
            Format::RoundRobin => all_play_all,
            Format::Swiss => self.plan.rounds.unwrap_or(enough).min(all_play_all),
        }
    }

    pub fn has_rounds_left(&self) -> bool {
        self.rounds_in_all.is_some_and(|rounds| self.rounds.len() < rounds.into())
    }

    /// Whether it is time for the next round, or for the end.
    pub fn is_due(&self, results: &Results, now: Millis) -> bool {
        let is_rested = |board: &Board| {
            self.result(board.game, results)
                .is_some_and(|(_, at)| !self.has_rounds_left() || now >= at + self.plan.break_ms)
        };
        self.stage == Stage::Playing
            && self.rounds.last().iter().flat_map(|it| &it.boards).all(is_rested)
    }

    pub fn evolve(&mut self, event: &TournamentEvent) {
        self.seq += 1;
        match event.clone() {
            TournamentEvent::Opened { .. } => {}
            TournamentEvent::Entered { name, .. } => {
                let (place, entered_after) = (self.place(&name), self.rounds.len());
                let entrant = Entrant { name, has_left: false, was_removed: false, entered_after };
                match place {
                    Some(place) => self.entrants[place] = entrant,
                    None => self.entrants.push(entrant),
                }
            }
            TournamentEvent::Left { name, removed, .. } => match self.place(&name) {
                Some(place) if self.stage == Stage::Open => drop(self.entrants.remove(place)),
                Some(place) => {
                    let entrant = &mut self.entrants[place];
                    (entrant.has_left, entrant.was_removed) = (true, removed);
                }
                None => {}
            },
            TournamentEvent::Started { rounds, .. } => {
                (self.stage, self.rounds_in_all) = (Stage::Playing, Some(rounds));
            }
            TournamentEvent::Paired { at, mut boards, mut byes } => {
                let is_entrant = |place: &usize| *place < self.entrants.len();
                boards.retain(|board| board.players.iter().all(is_entrant));
                byes.retain(is_entrant);
                self.rounds.push(Round { at, boards, byes });
            }
            TournamentEvent::Corrected { at, game, score } => {
                self.corrections.insert(game, (score, at));
            }
            TournamentEvent::Finished { .. } => self.stage = Stage::Finished,
            TournamentEvent::Cancelled { .. } => self.stage = Stage::Cancelled,
        }
    }
}
