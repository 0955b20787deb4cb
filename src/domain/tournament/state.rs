//! One tournament, as the fold of its events.

use serde::{Deserialize, Serialize};

use super::{Board, Plan, Results, Score, TournamentEvent};
use crate::domain::game::{Chat, GameId, Millis, Name, Seq};
use crate::rules::{Kind, Seat};

const MOST_ANNOUNCEMENTS_KEPT: usize = 20;

/// When the next round starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    AfterBreak,
    Held,
    Called,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Stage {
    Open,
    Playing,
    Finished,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: Name,
    pub has_left: bool,
    pub(super) was_removed: bool,
    /// How many rounds had been paired when the player last entered.
    entered_after: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub at: Millis,
    pub boards: Vec<Board>,
    pub byes: Vec<usize>,
}

impl Round {
    pub(super) fn has_game_for(&self, player: usize) -> bool {
        self.boards.iter().any(|board| board.players.contains(&player))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    pub id: u64,
    pub seq: Seq,
    pub organiser: Name,
    pub plan: Plan,
    /// When the plan was given its name.
    pub(super) named_at: Millis,
    pub stage: Stage,
    pub entrants: Vec<Entrant>,
    /// Those who have yet to answer the organiser's invitation.
    pub invited: Vec<Name>,
    /// Set at the start. Entries during the first round may raise it.
    pub rounds_in_all: Option<u8>,
    pub rounds: Vec<Round>,
    pub corrections: Results,
    pub pace: Pace,
    /// Those who have left by their own choice, and not come back.
    pub(super) withdrawn: Vec<Name>,
    /// The latest announcements, from the oldest.
    pub announcements: Vec<(Millis, Chat)>,
}

impl Tournament {
    /// None unless `first` opens it.
    pub fn begin(id: u64, first: &TournamentEvent) -> Option<Tournament> {
        let TournamentEvent::Opened { at, organiser, plan } = first.clone() else { return None };
        let rounds_in_all = plan.rounds;
        Some(Tournament {
            id,
            seq: 1,
            organiser,
            plan,
            named_at: at,
            stage: Stage::Open,
            entrants: Vec::new(),
            invited: Vec::new(),
            rounds_in_all,
            rounds: Vec::new(),
            corrections: Results::new(),
            pace: Pace::AfterBreak,
            withdrawn: Vec::new(),
            announcements: Vec::new(),
        })
    }

    pub fn place(&self, name: &Name) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.name.is_same(name))
    }

    pub fn entrant(&self, name: &Name) -> Option<&Entrant> {
        self.place(name).map(|place| &self.entrants[place])
    }

    /// Whether that player has entered, and not left.
    pub fn is_in(&self, name: &Name) -> bool {
        self.entrant(name).is_some_and(|entrant| !entrant.has_left)
    }

    pub fn is_invited(&self, name: &Name) -> bool {
        self.invited.iter().any(|invited| invited.is_same(name))
    }

    pub fn title(&self) -> String {
        self.plan.name.as_ref().map_or_else(|| format!("Tournament {}", self.id), Chat::to_string)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Finished | Stage::Cancelled)
    }

    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        self.rounds.iter().flat_map(|round| &round.boards)
    }

    fn latest_boards(&self) -> &[Board] {
        self.rounds.last().map_or(&[], |round| &round.boards)
    }

    /// The organiser's correction overrides the game's own result.
    pub(super) fn result(&self, game: GameId, results: &Results) -> Option<(Score, Millis)> {
        self.corrections.get(&game).or(results.get(&game)).copied()
    }

    /// The game's correction, unless the game's own log gives that result already. A game has no
    /// entry in `results` if its tournament's cancellation ended it.
    pub fn unlogged_correction(&self, game: GameId, results: &Results) -> Option<(Score, Millis)> {
        let &(score, at) = self.corrections.get(&game)?;
        let has_discs = self.plan.variant.kind() == Kind::Othello;
        let differs = match results.get(&game) {
            Some((own, _)) => own.halves != score.halves || (has_discs && own.discs != score.discs),
            None => self.stage == Stage::Cancelled,
        };
        differs.then_some((score, at))
    }

    pub fn unlogged_corrections(&self, results: &Results) -> Vec<(GameId, Score)> {
        let unlogged = |&game| Some((game, self.unlogged_correction(game, results)?.0));
        self.corrections.keys().filter_map(unlogged).collect()
    }

    /// Whether the latest round was paired without that player. Leaving changes no tie-break until then.
    pub(super) fn has_withdrawn(&self, player: usize) -> bool {
        self.rounds.last().is_some_and(|it| !it.has_game_for(player) && !it.byes.contains(&player))
    }

    pub fn removal(&self, player: usize, at: Millis) -> TournamentEvent {
        TournamentEvent::Left { at, name: self.entrants[player].name.clone(), removed: true }
    }

    /// The latest round's games that are in play although one of their players has left.
    pub fn deserted_boards(&self, results: &Results) -> Vec<Board> {
        let is_deserted = |board: &&Board| {
            self.result(board.game, results).is_none()
                && board.players.iter().any(|&player| self.entrants[player].has_left)
        };
        self.latest_boards().iter().filter(is_deserted).copied().collect()
    }

    /// Those who got nothing from the latest round and have not entered again since, each with the
    /// game and the seat. Whoever did not turn up is among them.
    pub fn scoreless(&self, results: &Results) -> Vec<(usize, GameId, Seat)> {
        let mut scoreless = Vec::new();
        for board in self.latest_boards() {
            let Some((score, _)) = self.result(board.game, results) else { continue };
            for seat in Seat::BOTH {
                let player = board.players[seat.index()];
                let entrant = &self.entrants[player];
                let has_entered_again = entrant.entered_after >= self.rounds.len();
                if score.gives_nothing_to(seat) && !entrant.has_left && !has_entered_again {
                    scoreless.push((player, board.game, seat));
                }
            }
        }
        scoreless
    }

    /// How many rounds have yet to be paired.
    pub(super) fn rounds_left(&self) -> usize {
        usize::from(self.rounds_in_all.unwrap_or(0)).saturating_sub(self.rounds.len())
    }

    pub fn has_rounds_left(&self) -> bool {
        self.rounds_left() > 0
    }

    /// When the next round begins, or the tournament ends. None while it is held, or a game is in play.
    pub fn due_at(&self, results: &Results) -> Option<Millis> {
        if self.stage != Stage::Playing || self.pace == Pace::Held {
            return None;
        }
        let has_break = self.has_rounds_left() && self.pace != Pace::Called;
        let mut due = 0;
        for board in self.latest_boards() {
            let (_, ended_at) = self.result(board.game, results)?;
            if has_break {
                due = due.max(ended_at + self.plan.break_ms);
            }
        }
        Some(due)
    }

    pub fn is_due(&self, results: &Results, now: Millis) -> bool {
        self.due_at(results).is_some_and(|due| now >= due)
    }

    pub fn evolve(&mut self, event: &TournamentEvent) {
        self.seq += 1;
        match event.clone() {
            TournamentEvent::Opened { .. } => {}
            TournamentEvent::Edited { at, edit } => {
                if edit.name.is_some() {
                    self.named_at = at;
                }
                self.plan = self.plan.edited(edit);
            }
            TournamentEvent::Invited { name, .. } => self.invited.push(name),
            TournamentEvent::Entered { name, rounds, .. } => {
                self.rounds_in_all = rounds.or(self.rounds_in_all);
                self.add_entrant(name);
            }
            TournamentEvent::Left { name, removed, .. } => self.drop_entrant(name, removed),
            TournamentEvent::Started { rounds, .. } => {
                self.stage = Stage::Playing;
                self.rounds_in_all = Some(rounds);
                self.pace = Pace::AfterBreak;
            }
            TournamentEvent::Paired { at, mut boards, mut byes } => {
                let is_entrant = |place: &usize| *place < self.entrants.len();
                boards.retain(|board| board.players.iter().all(is_entrant));
                byes.retain(is_entrant);
                self.rounds.push(Round { at, boards, byes });
                self.pace = Pace::AfterBreak;
            }
            TournamentEvent::Held { .. } => self.pace = Pace::Held,
            TournamentEvent::Called { .. } => self.pace = Pace::Called,
            TournamentEvent::Announced { at, text } => {
                self.announcements.push((at, text));
                if self.announcements.len() > MOST_ANNOUNCEMENTS_KEPT {
                    self.announcements.remove(0);
                }
            }
            TournamentEvent::Corrected { at, game, score } => {
                self.corrections.insert(game, (score, at));
            }
            TournamentEvent::Finished { .. } => self.stage = Stage::Finished,
            TournamentEvent::Cancelled { .. } => self.stage = Stage::Cancelled,
        }
    }

    /// A player who comes back keeps the same place in the list.
    fn add_entrant(&mut self, name: Name) {
        self.invited.retain(|invited| !invited.is_same(&name));
        self.withdrawn.retain(|withdrawn| *withdrawn != name);
        let place = self.place(&name);
        let entrant =
            Entrant { name, has_left: false, was_removed: false, entered_after: self.rounds.len() };
        match place {
            Some(place) => self.entrants[place] = entrant,
            None => self.entrants.push(entrant),
        }
    }

    /// After the start the player stays in the list, since boards name players by their place in it.
    fn drop_entrant(&mut self, name: Name, was_removed: bool) {
        self.invited.retain(|invited| !invited.is_same(&name));
        if let Some(place) = self.place(&name) {
            if self.stage == Stage::Open {
                self.entrants.remove(place);
            } else {
                self.entrants[place].has_left = true;
                self.entrants[place].was_removed = was_removed;
            }
        }
        if !was_removed {
            self.withdrawn.push(name);
        }
    }
}
