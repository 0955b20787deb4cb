//! From a command to the event that it causes, or to a refusal.

use super::{Format, Pace, Score, Stage, Tournament, TournamentEvent};
use crate::domain::game::{Chat, GameId, Millis, Name, Seq};

const MOST_ENTRANTS: usize = 100;
/// Past this, only what brings the end nearer is allowed.
const MOST_EVENTS: Seq = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TournamentCommand {
    Enter,
    Leave,
    /// Starts the tournament, or ends a hold.
    Start,
    /// The round with this number, so that a retry starts no later one.
    StartRound(u64),
    Hold,
    Announce(Chat),
    /// Invites a player. An organiser who adds their own name enters.
    Add(Name),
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
    #[error("The last round has begun, so no more can enter.")]
    LastRoundBegun,
    #[error("A tournament has {MOST_ENTRANTS} players at most.")]
    Full,
    #[error("A tournament needs two players or more. Those who are invited must enter first.")]
    TooFew,
    #[error("Nobody of that name is in that tournament.")]
    NoSuchEntrant,
    #[error("That player has left or declined, and can only enter by their own choice.")]
    HasLeft,
    #[error("That is not the next round.")]
    NotNextRound,
    #[error("That game is not one of this tournament's.")]
    NoSuchBoard,
    #[error("That tournament's log is too long for more changes.")]
    TooManyEvents,
}

type Decided = Result<Option<TournamentEvent>, TournamentRefusal>;

impl Tournament {
    /// None where it is as the command would have it already, so that a retry is safe.
    pub fn decide(&self, by: &Name, command: &TournamentCommand, at: Millis) -> Decided {
        use {
            TournamentCommand as Command, TournamentEvent as Event, TournamentRefusal as Refusal,
        };
        let is_for_organiser = !matches!(command, Command::Enter | Command::Leave);
        let prolongs = matches!(
            command,
            Command::Enter
                | Command::Add(_)
                | Command::Correct(..)
                | Command::Hold
                | Command::Announce(_)
        );
        let next_round = self.rounds.len() as u64 + 1;
        Ok(Some(match *command {
            _ if is_for_organiser && !by.is_same(&self.organiser) => {
                return Err(Refusal::NotOrganiser);
            }
            _ if prolongs && self.seq >= MOST_EVENTS => return Err(Refusal::TooManyEvents),
            Command::Correct(game, score) => {
                self.boards().find(|board| board.game == game).ok_or(Refusal::NoSuchBoard)?;
                Event::Corrected { at, game, score }
            }
            Command::Announce(ref text) => Event::Announced { at, text: text.clone() },
            _ if self.is_over() => return Err(Refusal::Over),
            Command::Enter => return self.enter(by, at),
            Command::Add(ref name) if name.is_same(by) => return self.enter(by, at),
            Command::Add(ref name) if self.withdrawn.contains(name) => {
                return Err(Refusal::HasLeft);
            }
            Command::Add(ref name) => return self.invite(name, at),
            Command::Leave if !self.is_in(by) && !self.is_invited(by) => return Ok(None),
            Command::Leave => Event::Left { at, name: by.clone(), removed: false },
            Command::Remove(ref name) if self.is_invited(&name.registered()) => {
                Event::Left { at, name: name.registered(), removed: true }
            }
            Command::Remove(ref name) => match self.place(&name.registered()) {
                Some(place) if self.entrants[place].has_left => return Ok(None),
                Some(place) => self.removal(place, at),
                None => return Err(Refusal::NoSuchEntrant),
            },
            Command::Hold if self.pace == Pace::Held => return Ok(None),
            Command::Hold => Event::Held { at },
            Command::StartRound(round) if (1..next_round).contains(&round) => return Ok(None),
            Command::StartRound(round) if round != next_round => return Err(Refusal::NotNextRound),
            Command::Start | Command::StartRound(_) if self.stage == Stage::Open => {
                self.start(at).ok_or(Refusal::TooFew)?
            }
            Command::StartRound(_) if !self.has_rounds_left() => return Err(Refusal::NotNextRound),
            Command::Start if self.pace != Pace::Held => return Ok(None),
            Command::StartRound(_) if self.pace == Pace::Called => return Ok(None),
            Command::Start | Command::StartRound(_) => Event::Called { at },
            Command::Cancel => Event::Cancelled { at },
        }))
    }

    fn enter(&self, name: &Name, at: Millis) -> Decided {
        if self.is_in(name) {
            return Ok(None);
        }
        self.check_may_enter(name)?;
        Ok(Some(TournamentEvent::Entered {
            at,
            name: name.clone(),
            rounds: self.rounds_with(name),
        }))
    }

    fn invite(&self, name: &Name, at: Millis) -> Decided {
        if self.is_in(name) || self.is_invited(name) {
            return Ok(None);
        }
        self.check_may_enter(name)?;
        if self.invited.len() >= MOST_ENTRANTS {
            return Err(TournamentRefusal::Full);
        }
        Ok(Some(TournamentEvent::Invited { at, name: name.clone() }))
    }

    /// Leaves only the invitations that can still be taken up, and that are the reader's business.
    pub fn keep_invitations_for(&mut self, reader: &Name) {
        let mut invited = std::mem::take(&mut self.invited);
        invited.retain(|name| self.organiser.is_same(reader) || name.is_same(reader));
        invited.retain(|name| !self.is_over() && self.check_may_enter(name).is_ok());
        self.invited = invited;
    }

    /// Why somebody who is not in cannot enter, if that is so.
    fn check_may_enter(&self, name: &Name) -> Result<(), TournamentRefusal> {
        let has_started = self.stage == Stage::Playing;
        let is_closed = has_started && self.plan.format == Format::RoundRobin;
        let has_round_to_play = self.has_rounds_left() || self.rounds_with(name).is_some();
        match self.entrant(name) {
            entrant if is_closed && !entrant.is_some_and(|it| it.was_removed) => {
                Err(TournamentRefusal::EntriesClosed)
            }
            None if self.entrants.len() >= MOST_ENTRANTS => Err(TournamentRefusal::Full),
            None if has_started && !has_round_to_play => Err(TournamentRefusal::LastRoundBegun),
            _ => Ok(()),
        }
    }

    /// The number of rounds, if this entry raises it. After the first round the players rely on it.
    fn rounds_with(&self, newcomer: &Name) -> Option<u8> {
        let rounds = self.suitable_rounds(self.entrants.len() + 1);
        let is_in_time = self.stage == Stage::Playing && self.rounds.len() <= 1;
        let is_new = self.place(newcomer).is_none();
        (is_in_time && is_new && Some(rounds) > self.rounds_in_all).then_some(rounds)
    }

    /// None if too few have entered.
    fn start(&self, at: Millis) -> Option<TournamentEvent> {
        let players = self.entrants.len();
        (players >= 2)
            .then(|| TournamentEvent::Started { at, rounds: self.suitable_rounds(players) })
    }

    /// If its starting time has come.
    pub fn timed_start(&self, now: Millis) -> Option<TournamentEvent> {
        let is_waiting = self.stage == Stage::Open && self.pace != Pace::Held;
        self.plan.starts_at.filter(|&at| is_waiting && at <= now).and_then(|_| self.start(now))
    }

    fn suitable_rounds(&self, players: usize) -> u8 {
        let all_play_all = (players.next_multiple_of(2) - 1) as u8;
        // One round more than it takes to leave a single player unbeaten.
        let enough = players.next_power_of_two().ilog2() as u8 + 1;
        match self.plan.format {
            Format::RoundRobin => all_play_all,
            // The organiser's number stands even if the field is too small for it, since more may enter.
            Format::Swiss => self.plan.rounds.unwrap_or(enough.min(all_play_all)),
        }
    }
}
