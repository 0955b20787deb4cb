//! From a command to the event that it causes, or to a refusal.

use super::{Edit, Format, Pace, Score, Stage, Tournament, TournamentEvent};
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
    /// Starts a round. It names the round, so that a retry starts no later one.
    StartRound(u64),
    Hold,
    Edit(Edit),
    Announce(Chat),
    /// Invites a player. An organiser who adds their own name enters.
    Add(Name),
    Cancel,
    Correct(GameId, Score),
    Remove(Name),
}

impl TournamentCommand {
    fn is_for_organiser(&self) -> bool {
        !matches!(self, Self::Enter | Self::Leave)
    }

    /// Whether it adds to the log without bringing the end nearer.
    fn prolongs(&self) -> bool {
        matches!(
            self,
            Self::Enter
                | Self::Add(_)
                | Self::Correct(..)
                | Self::Hold
                | Self::Edit(_)
                | Self::Announce(_)
        )
    }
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
    #[error("That tournament has started, so its time cannot be changed.")]
    HasStarted,
    #[error("That is not the next round.")]
    NotNextRound,
    #[error("That game is not one of this tournament's.")]
    NoSuchBoard,
    #[error("That tournament's log is too long for more changes.")]
    TooManyEvents,
}

type Decided = Result<Option<TournamentEvent>, TournamentRefusal>;

impl Tournament {
    /// None if the tournament is already as the command would have it, so that a retry is safe.
    pub fn decide(&self, by: &Name, command: &TournamentCommand, at: Millis) -> Decided {
        use TournamentCommand as Command;
        if command.is_for_organiser() && !by.is_same(&self.organiser) {
            return Err(TournamentRefusal::NotOrganiser);
        }
        if command.prolongs() && self.seq >= MOST_EVENTS {
            return Err(TournamentRefusal::TooManyEvents);
        }
        if self.is_over() && !matches!(command, Command::Correct(..) | Command::Announce(_)) {
            return Err(TournamentRefusal::Over);
        }
        match command {
            Command::Enter => self.enter(by, at),
            Command::Leave => Ok(self.leave(by, at)),
            Command::Add(name) if name.is_same(by) => self.enter(by, at),
            Command::Add(name) => self.invite(name, at),
            Command::Remove(name) => self.remove(name.registered(), at),
            Command::Start => self.start_or_end_hold(at),
            Command::StartRound(round) => self.start_round(*round, at),
            Command::Hold if self.pace == Pace::Held => Ok(None),
            Command::Hold => Ok(Some(TournamentEvent::Held { at })),
            Command::Edit(edit) => self.edit(edit, at),
            Command::Correct(game, score) => self.correct(*game, *score, at),
            Command::Announce(text) => {
                Ok(Some(TournamentEvent::Announced { at, text: text.clone() }))
            }
            Command::Cancel => Ok(Some(TournamentEvent::Cancelled { at })),
        }
    }

    fn edit(&self, edit: &Edit, at: Millis) -> Decided {
        if edit.starts_at.is_some() && self.stage != Stage::Open {
            return Err(TournamentRefusal::HasStarted);
        }
        let is_news = self.plan.edited(edit.clone()) != self.plan;
        Ok(is_news.then(|| TournamentEvent::Edited { at, edit: edit.clone() }))
    }

    fn start_or_end_hold(&self, at: Millis) -> Decided {
        if self.stage == Stage::Open {
            return self.start(at).map(Some);
        }
        Ok((self.pace == Pace::Held).then_some(TournamentEvent::Called { at }))
    }

    fn start_round(&self, round: u64, at: Millis) -> Decided {
        let next_round = self.rounds.len() as u64 + 1;
        if (1..next_round).contains(&round) {
            return Ok(None);
        }
        if round != next_round {
            return Err(TournamentRefusal::NotNextRound);
        }
        if self.stage == Stage::Open {
            return self.start(at).map(Some);
        }
        if !self.has_rounds_left() {
            return Err(TournamentRefusal::NotNextRound);
        }
        Ok((self.pace != Pace::Called).then_some(TournamentEvent::Called { at }))
    }

    fn correct(&self, game: GameId, score: Score, at: Millis) -> Decided {
        if !self.boards().any(|board| board.game == game) {
            return Err(TournamentRefusal::NoSuchBoard);
        }
        Ok(Some(TournamentEvent::Corrected { at, game, score }))
    }

    fn leave(&self, name: &Name, at: Millis) -> Option<TournamentEvent> {
        if !self.is_in(name) && !self.is_invited(name) {
            return None;
        }
        Some(TournamentEvent::Left { at, name: name.clone(), removed: false })
    }

    fn remove(&self, name: Name, at: Millis) -> Decided {
        if let Some(invited) = self.invited.iter().find(|invited| invited.is_same(&name)) {
            return Ok(Some(TournamentEvent::Left { at, name: invited.clone(), removed: true }));
        }
        let place = self.place(&name).ok_or(TournamentRefusal::NoSuchEntrant)?;
        if self.entrants[place].has_left {
            return Ok(None);
        }
        Ok(Some(self.removal(place, at)))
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
        if self.withdrawn.contains(name) {
            return Err(TournamentRefusal::HasLeft);
        }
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

    fn start(&self, at: Millis) -> Result<TournamentEvent, TournamentRefusal> {
        let players = self.entrants.len();
        if players < 2 {
            return Err(TournamentRefusal::TooFew);
        }
        Ok(TournamentEvent::Started { at, rounds: self.suitable_rounds(players) })
    }

    /// The start, if the planned time has come and enough players have entered.
    pub fn timed_start(&self, now: Millis) -> Option<TournamentEvent> {
        let is_waiting = self.stage == Stage::Open && self.pace != Pace::Held;
        let is_time = self.plan.starts_at.is_some_and(|at| at <= now);
        if is_waiting && is_time { self.start(now).ok() } else { None }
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
