//! Runs tournaments: their players' commands, forfeits, and the rounds that start by themselves.

use std::sync::Arc;

use futures_util::future::join_all;

use super::writer::{ClubWriter, Subject};
use crate::domain::game::{
    self, Command, Conditions, GameId, Name, Opponent, Origin, Player, Reason, Series, Setup,
    Summary,
};
use crate::domain::tournament::{
    Board, Pairing, Plan, Results, Score, Stage, Standings, Tournament, TournamentCommand,
    TournamentEvent, next_round,
};
use crate::protocol::{ClubNotice, Code, Failure, Unavailable};
use crate::rules::Seat;
use crate::runtime::clock::{self, calendar};
use crate::runtime::{METRICS, blocking, now, random_opening};
use crate::server::games::Router;
use crate::server::jobs::Workers;
use crate::server::presence::Presence;
use crate::server::projections::{Club, Label, Overview};
use crate::store::repository::{club_append, game_append};
use crate::store::{Append, Commit, StreamKind, Transaction};

const MOST_OPEN_FOR_ONE_ORGANISER: usize = 10;

pub struct Tournaments {
    pub writer: Arc<ClubWriter>,
    pub games: Arc<Router>,
    pub presence: Arc<Presence>,
    pub searches: Arc<Workers>,
}

pub(super) fn find(club: &Club, id: u64) -> Result<&Arc<Tournament>, Failure> {
    let message = "There is no such tournament. Type \"tournaments\" for a list.";
    club.tournaments.get(&id).ok_or_else(|| Failure::new(Code::UnknownTournament, message))
}

fn append(tournament: &Tournament, event: &TournamentEvent) -> Append {
    club_append(StreamKind::TOURNAMENT, tournament.id, tournament.seq, event)
}

/// Whether it is the organiser's own rated game, which a cancellation ends only if a side has not moved.
fn may_go_on(tournament: &Tournament, game: &Summary) -> bool {
    let is_organiser = |name: &Name| name.is_same(&tournament.organiser);
    tournament.plan.is_rated && game.names.iter().flatten().any(is_organiser)
}

/// A break goes on even if the time has been set back to before the round's last result.
fn is_round_due(tournament: &Tournament, results: &Results) -> bool {
    let boards = tournament.rounds.last().into_iter().flat_map(|round| &round.boards);
    let last = boards.filter_map(|board| results.get(&board.game)).map(|&(_, at)| at).max();
    let time = match last {
        Some(at) => now().max(at + clock::since(at)),
        None => now(),
    };
    tournament.is_due(results, time)
}

impl Tournaments {
    /// A tournament's standings. With no `id`, it is the latest that `reader` has a part in, or
    /// else the latest of all.
    pub async fn standings(&self, id: Option<u64>, reader: &Name) -> Result<Standings, Failure> {
        let overview = self.writer.overview.latest().await?;
        let club = &overview.club;
        let has_part =
            |it: &&Arc<Tournament>| it.organiser.is_same(reader) || it.place(reader).is_some();
        let all = || club.tournaments.values();
        let latest = || all().rfind(has_part).or(all().next_back()).map(|it| it.id);
        let tournament = find(club, id.or_else(latest).unwrap_or(0))?;
        let (counted, results) = (Arc::clone(tournament), club.results.clone());
        let mut standings = self.searches.run(move |_| Standings::of(&counted, &results)).await?;
        if tournament.stage == Stage::Cancelled {
            let mut in_play =
                overview.open.with(Label::OfTournament(tournament.id)).map(|game| &game.summary);
            standings.goes_on = in_play.find(|it| may_go_on(tournament, it)).map(|it| it.game);
        }
        Ok(standings)
    }

    pub async fn organise(&self, organiser: &Name, plan: Plan) -> Result<Standings, Failure> {
        let decide = |club: &Club| {
            let own =
                club.tournaments.values().filter(|it| !it.is_over() && it.organiser == *organiser);
            if own.count() >= MOST_OPEN_FOR_ONE_ORGANISER {
                let most = MOST_OPEN_FOR_ONE_ORGANISER;
                let why = format!("You have {most} unfinished tournaments. Cancel one first.");
                return Err(Failure::not_allowed(why));
            }
            let id = club.next_tournament();
            let event = TournamentEvent::Opened {
                at: now(),
                organiser: organiser.clone(),
                plan: plan.clone(),
            };
            let opened = Tournament::begin(id, &event).ok_or(Unavailable::CannotWrite)?;
            let append = club_append(StreamKind::TOURNAMENT, id, 0, &event);
            Ok((Some(append), Standings::of(&opened, &club.results)))
        };
        self.writer.change(Subject::NewTournament, decide).await
    }

    /// Invites all of them, or none if one cannot be.
    pub async fn invite(&self, id: u64, by: &Name, names: &[Name]) -> Result<Standings, Failure> {
        let club = &self.writer.overview.latest().await?.club;
        let mut trial = Tournament::clone(find(club, id)?);
        let mut commands = Vec::new();
        for name in names {
            let refusal = |why: &dyn std::fmt::Display| match names {
                [_] => Failure::not_allowed(why),
                _ => Failure::not_allowed(format_args!(
                    "Nobody is invited, because of {name}. {why}"
                )),
            };
            let account = club.account(name).ok_or_else(|| Failure::unknown_player(name))?;
            if account.is_banned {
                return Err(refusal(&"That account is banned or closed."));
            }
            let command = TournamentCommand::Add(account.name.clone());
            if let Some(event) = trial.decide(by, &command, now()).map_err(|why| refusal(&why))? {
                trial.evolve(&event);
            }
            commands.push(command);
        }
        let mut standings = None;
        for command in commands {
            standings = Some(self.change(id, by, command).await?);
        }
        standings.ok_or_else(|| Failure::new(Code::BadArgument, "Expected a name."))
    }

    pub async fn change(
        &self,
        id: u64,
        by: &Name,
        command: TournamentCommand,
    ) -> Result<Standings, Failure> {
        let decide = |club: &Club| {
            let mut tournament = Tournament::clone(find(club, id)?);
            let event = tournament.decide(by, &command, now()).map_err(Failure::not_allowed)?;
            let append = event.as_ref().map(|event| append(&tournament, event));
            // Whoever was only invited is not told of a removal, which no mute would keep from them.
            let is_news = match &event {
                Some(TournamentEvent::Left { name, .. }) => !tournament.is_invited(name),
                _ => true,
            };
            if let Some(event) = &event {
                tournament.evolve(event);
            }
            Ok((append, (event.filter(|_| is_news), tournament, club.results.clone())))
        };
        if let TournamentCommand::Correct(game, score) = command {
            // The game ends first, so that no flag can fall in between and be rated.
            decide(&self.writer.overview.latest().await?.club)?;
            self.rule(by, game, score).await?;
        }
        let (event, tournament, results) =
            self.writer.change(Subject::Tournament(id), decide).await?;
        if let Some(event) = event {
            self.announce(&tournament, event);
        }
        let as_changed = self.searches.run(move |_| Standings::of(&tournament, &results));
        match command {
            TournamentCommand::Enter
            | TournamentCommand::Leave
            | TournamentCommand::Add(_)
            | TournamentCommand::Hold
            | TournamentCommand::Edit(_)
            | TournamentCommand::Announce(_) => return Ok(as_changed.await?),
            TournamentCommand::Correct(..) => {
                let _turn = self.writer.turns.lock(Subject::Tournament(id)).await;
                self.log_corrections(id).await;
            }
            TournamentCommand::Cancel
            | TournamentCommand::Remove(_)
            | TournamentCommand::Start
            | TournamentCommand::StartRound(_) => {
                self.advance(id).await;
            }
        }
        match self.standings(Some(id), by).await {
            Ok(standings) => Ok(standings),
            Err(_) => Ok(as_changed.await?),
        }
    }

    /// Cancels it as its organiser would.
    pub(super) async fn cancel(&self, tournament: &Tournament) -> Result<(), Failure> {
        self.change(tournament.id, &tournament.organiser, TournamentCommand::Cancel).await.map(drop)
    }

    /// Tells those whom a command's event concerns.
    fn announce(&self, tournament: &Tournament, event: TournamentEvent) {
        let id = tournament.id;
        let from = tournament.organiser.clone();

        match event {
            TournamentEvent::Invited { name, .. } => {
                self.presence.tell(&name, ClubNotice::Invited { tournament: id, from });
            }
            TournamentEvent::Announced { text, .. } => {
                let notice = ClubNotice::Announced { tournament: id, from, text };
                self.tell_all(tournament, notice);
            }
            TournamentEvent::Corrected { game, score, .. } => {
                self.announce_ruling(tournament, game, score);
            }
            TournamentEvent::Cancelled { .. } => self.announce_end(tournament, true),
            TournamentEvent::Left { name, removed: true, .. } => {
                self.presence.tell(&name, ClubNotice::Removed { tournament: id });
            }
            _ => {}
        }
    }

    /// Adds to each game's own log the correction that the tournament's log has for it. The tournament's
    /// is written first, so whatever a crash leaves undone is found by `due`. It needs the tournament's turn.
    async fn log_corrections(&self, id: u64) -> Option<()> {
        let club = &self.writer.overview.latest().await.ok()?.club;
        let unlogged = find(club, id).ok()?.unlogged_corrections(&club.results);
        let correct =
            |(game, score): (GameId, Score)| self.games.apply(game, Command::Correct(score.discs));
        join_all(unlogged.into_iter().map(correct)).await;
        Some(())
    }

    /// The tournaments for which `advance` has something to do.
    pub fn due(overview: &Overview) -> Vec<u64> {
        let results = &overview.club.results;
        let is_due = |it: &&Arc<Tournament>| match it.stage {
            _ if !it.unlogged_corrections(results).is_empty() => true,
            Stage::Open => it.timed_start(calendar()).is_some(),
            Stage::Playing => is_round_due(it, results) || !it.deserted_boards(results).is_empty(),
            Stage::Cancelled => overview
                .open
                .with(Label::OfTournament(it.id))
                .any(|game| !may_go_on(it, &game.summary)),
            Stage::Finished => false,
        };
        overview.club.tournaments.values().filter(is_due).map(|it| it.id).collect()
    }

    /// Does what is due in a tournament: corrections, forfeits, removals and the next round. Any
    /// server may do this at any time. If it fails or loses a race, the next check finds out.
    pub async fn advance(&self, id: u64) -> Option<()> {
        let _turn = self.writer.turns.lock(Subject::Tournament(id)).await;
        self.log_corrections(id).await?;
        loop {
            let overview = self.writer.overview.latest().await.ok()?;
            let club = &overview.club;
            let tournament = Arc::clone(find(club, id).ok()?);
            if tournament.stage == Stage::Cancelled {
                let games = overview.open.numbers(Label::OfTournament(id));
                let abort = Command::Abort { organiser: tournament.organiser.clone() };
                join_all(games.map(|game| self.games.apply(game, abort.clone()))).await;
                return Some(());
            } else if let Some(started) = tournament.timed_start(calendar()) {
                self.commit([append(&tournament, &started)].into()).await?;
                continue;
            }
            for board in tournament.deserted_boards(&club.results) {
                self.forfeit(&tournament, board).await;
            }
            if !is_round_due(&tournament, &club.results) {
                return None;
            }
            if let Some(player) = self.first_to_remove(&tournament, club).await {
                self.commit([append(&tournament, &tournament.removal(player, now()))].into())
                    .await?;
                self.presence.tell(
                    &tournament.entrants[player].name,
                    ClubNotice::Removed { tournament: id },
                );
                continue;
            }
            let (to_pair, results) = (Arc::clone(&tournament), club.results.clone());
            if let Some(pairing) = blocking(move || next_round(&to_pair, &results)).await.ok()? {
                return self.start_round(&tournament, pairing).await;
            }
            let finished = TournamentEvent::Finished { at: now() };
            self.commit([append(&tournament, &finished)].into()).await?;
            self.announce_end(&tournament, false);
            return Some(());
        }
    }

    async fn commit(&self, transaction: Transaction) -> Option<()> {
        (self.writer.store.commit(transaction).await == Commit::Durable).then_some(())
    }

    /// Ends a game, unless it is over. True if it did.
    async fn rule(&self, organiser: &Name, game: GameId, score: Score) -> Result<bool, Failure> {
        let rule = Command::Rule { score: score.discs, organiser: organiser.clone() };
        match self.games.apply(game, rule).await {
            Err(failure) if failure.code == Code::GameOver => Ok(false),
            ruled => ruled.map(|_| true),
        }
    }

    /// Whoever has left both the tournament and the game loses by forfeit, and so do both. But one who
    /// has moved cannot escape a rated loss that way, and is left to the clock or a claim.
    async fn forfeit(&self, tournament: &Tournament, Board { game, players }: Board) {
        let Ok(view) = self.games.view(game).await else { return };
        let is_gone = |seat: &Seat| {
            tournament.entrants[players[seat.index()]].has_left
                && !self.presence.is_seated(game, *seat)
        };
        let counts = tournament.plan.is_rated && Seat::BOTH.iter().all(|&it| view.has_moved(it));
        let score = match Seat::BOTH.into_iter().filter(is_gone).collect::<Vec<_>>()[..] {
            [_, _] if !counts => Score::DOUBLE_FORFEIT,
            [seat] if !view.has_moved(seat) => Score::awarded(Some(seat.other())),
            _ => return,
        };
        let has_ended = self.rule(&tournament.organiser, game, score).await.unwrap_or(false);
        if has_ended {
            self.announce_ruling(tournament, game, score);
        }
    }

    /// A player who would only lose the next round by default: one who is banned, or did not turn up.
    async fn first_to_remove(&self, tournament: &Tournament, club: &Club) -> Option<usize> {
        if !tournament.has_rounds_left() {
            return None;
        }
        for (player, game, seat) in tournament.scoreless(&club.results) {
            let Ok(game) = self.games.copy(game).await else { continue };
            let is_no_show = game.played_outcome().is_some_and(|outcome| match outcome.reason {
                Reason::Time | Reason::Abandoned => outcome.winner != Some(seat),
                // One who is connected may have played elsewhere, or be waiting for the next round.
                Reason::Ruled { .. } => !self.presence.is_here(&tournament.entrants[player].name),
                _ => false,
            });
            if is_no_show && !game.has_moved(seat) {
                return Some(player);
            }
        }
        tournament.entrants.iter().position(|it| !it.has_left && club.is_banned(&it.name))
    }

    async fn start_round(&self, tournament: &Tournament, pairing: Pairing) -> Option<()> {
        let Plan { variant, clock, is_rated, has_opening, .. } = tournament.plan;
        let round = tournament.rounds.len() + 1;
        let moves = if has_opening { random_opening().ok()? } else { Vec::new() };
        let name = |player: usize| tournament.entrants[player].name.clone();
        let mut boards = Vec::new();
        for players in pairing.pairs {
            boards.push(Board { game: self.games.allot().await.ok()?, players });
        }
        let at = now();
        let series = Some(Series::Round { tournament: tournament.id, round: round as u8 });
        let create = |&Board { game, players: [first, second] }: &Board| {
            let conditions = Conditions {
                opponent: Opponent::Named(name(second)),
                clock,
                is_rated,
                has_opening,
                series,
                ..Conditions::default()
            };
            let creator = Player { name: name(first), key: None };
            let seat = Some(Seat::First);
            let setup =
                Setup { start: variant.start(), creator, seat, origin: Origin::Played, conditions };
            game_append(game, 0, &game::create(setup, &moves, at))
        };
        let mut transaction: Transaction = boards.iter().map(create).collect();
        let paired =
            TournamentEvent::Paired { at, boards: boards.clone(), byes: pairing.byes.clone() };
        transaction.push(append(tournament, &paired));
        self.commit(transaction).await?;

        let tell = |player, game| {
            self.presence
                .tell(&name(player), ClubNotice::Paired { tournament: tournament.id, round, game });
        };
        METRICS.games_created.inc_by(boards.len() as u64);
        for Board { game, players: [first, second] } in boards {
            tell(first, Some((game, name(second))));
            tell(second, Some((game, name(first))));
        }
        for player in pairing.byes {
            tell(player, None);
        }
        Some(())
    }

    fn announce_ruling(&self, tournament: &Tournament, game: GameId, score: Score) {
        for &player in tournament.boards().filter(|it| it.game == game).flat_map(|it| &it.players) {
            let notice = ClubNotice::Ruled {
                tournament: tournament.id,
                game,
                variant: tournament.plan.variant,
                halves: score.halves,
            };
            self.presence.tell(&tournament.entrants[player].name, notice);
        }
    }

    fn announce_end(&self, tournament: &Tournament, is_cancelled: bool) {
        self.tell_all(
            tournament,
            ClubNotice::TournamentOver { tournament: tournament.id, is_cancelled },
        );
    }

    fn tell_all(&self, tournament: &Tournament, notice: ClubNotice) {
        let organiser = Some(&tournament.organiser).filter(|it| tournament.place(it).is_none());
        for name in tournament.entrants.iter().map(|entrant| &entrant.name).chain(organiser) {
            self.presence.tell(name, notice.clone());
        }
    }
}
