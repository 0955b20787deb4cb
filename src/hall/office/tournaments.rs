//! Runs tournaments: their players' commands, and the rounds that start by themselves.

use super::clerk::Setback;
use crate::club::{
    Board, Due, Pairing, Plan, Score, Standings, Tournament, TournamentCommand, TournamentEvent,
};
use crate::game::{
    self, Conditions, GameId, Name, Opponent, Origin, Player, Reason, Series, Setup, View,
};
use crate::hall::index::Directory;
use crate::hall::{Hall, Op, archive, now};
use crate::protocol::{Code, Denial, Failure, Unavailable, Word};
use crate::rules::Seat;
use crate::store::{Append, Commit, StreamKind, Transaction};

const MOST_OPEN_FOR_ONE_ORGANISER: usize = 10;

fn find(directory: &Directory, id: u64) -> Result<&Tournament, Failure> {
    directory.club.tournaments.get(&id).ok_or_else(|| {
        let message = "There is no such tournament. Type \"tournaments\" for a list.";
        Failure::new(Code::UnknownTournament, message)
    })
}

fn entry(tournament: &Tournament, event: &TournamentEvent) -> Append {
    archive::entry(StreamKind::TOURNAMENT, tournament.id, tournament.seq, event)
}

/// With whether there was one.
fn withdraw_one_banned(directory: &Directory, id: u64) -> (Option<Append>, bool) {
    let withdrawal = find(directory, id).ok().and_then(|tournament| {
        let is_banned =
            |name| directory.club.account(name).is_some_and(|account| account.is_banned);
        let player =
            tournament.entrants.iter().position(|it| !it.has_left && is_banned(&it.name))?;
        Some(entry(tournament, &tournament.removal(player, now())))
    });
    let has_one = withdrawal.is_some();
    (withdrawal, has_one)
}

impl Hall {
    /// With no `id`, the latest that `reader` has a part in, or else the latest of all.
    pub async fn standings(&self, id: Option<u64>, reader: Name) -> Result<Standings, Failure> {
        self.consult(move |directory| {
            let all = directory.club.tournaments.values();
            let has_part = |it: &&Tournament| {
                it.organiser.is_same(&reader)
                    || it.entrants.iter().any(|it| it.name.is_same(&reader))
            };
            let latest = || all.clone().rfind(has_part).or(all.clone().next_back()).map(|it| it.id);
            let tournament = find(directory, id.or_else(latest).unwrap_or(0))?;
            Ok(Standings::of(tournament, &directory.club.results))
        })
        .await?
    }

    pub async fn organise(&self, organiser: Name, plan: Plan) -> Result<Standings, Setback> {
        let open = move |Directory { club, .. }: &Directory| {
            let own =
                club.tournaments.values().filter(|it| !it.is_over() && it.organiser == organiser);
            if own.count() >= MOST_OPEN_FOR_ONE_ORGANISER {
                let why = format!(
                    "You have {MOST_OPEN_FOR_ONE_ORGANISER} unfinished tournaments. Cancel one first."
                );
                return Err(Failure::not_allowed(why));
            }
            let id = club.next_tournament();
            let event = TournamentEvent::Opened { at: now(), organiser: organiser.clone(), plan };
            let opened = Tournament::begin(id, &event).ok_or(Unavailable::CannotWrite)?;
            let append = archive::entry(StreamKind::TOURNAMENT, id, 0, &event);
            Ok((Some(append), Standings::of(&opened, &club.results)))
        };
        self.house.clerk.transact(open).await
    }

    pub async fn change_tournament(
        &self,
        id: u64,
        by: Name,
        command: TournamentCommand,
    ) -> Result<Standings, Setback> {
        let (reader, asked) = (by.clone(), command.clone());
        let change = move |directory: &Directory| {
            let mut tournament = find(directory, id)?.clone();
            let event = tournament.decide(&by, &asked, now()).map_err(Failure::not_allowed)?;
            let append = event.as_ref().map(|event| entry(&tournament, event));
            event.iter().for_each(|event| tournament.evolve(event));
            Ok((append, Standings::of(&tournament, &directory.club.results)))
        };
        if let TournamentCommand::Correct(game, score) = command {
            // The game ends first, so that no flag can fall in between and be rated.
            self.consult(change.clone()).await??;
            self.rule(game, score).await?;
        }
        let standings = self.house.clerk.transact(change).await?;
        match command {
            TournamentCommand::Cancel => self.announce_end(&standings.tournament, true),
            TournamentCommand::Correct(game, score) => {
                self.announce_ruling(&standings.tournament, game, score)
            }
            TournamentCommand::Start | TournamentCommand::Remove(_) => {
                if let TournamentCommand::Remove(name) = command {
                    self.house.tell(&name.registered(), Word::Removed { tournament: id });
                }
                self.advance_tournament(id).await;
                return Ok(self.standings(Some(id), reader).await.unwrap_or(standings));
            }
            _ => {}
        }
        Ok(standings)
    }

    /// Ends a game, unless it is over. True if it did.
    async fn rule(&self, game: GameId, score: Score) -> Result<bool, Failure> {
        match self.ask(game, Op::Rule(score.discs)).await.map_err(|denied| denied.why) {
            Err(Denial::Unavailable(why)) => Err(why.into()),
            ruled => Ok(ruled.is_ok()),
        }
    }

    fn announce_ruling(&self, tournament: &Tournament, game: GameId, score: Score) {
        let (id, variant, halves) = (tournament.id, tournament.plan.variant, score.halves);
        for &player in tournament.boards().filter(|it| it.game == game).flat_map(|it| &it.players) {
            let word = Word::Ruled { tournament: id, game, variant, halves };
            self.house.tell(&tournament.entrants[player].name, word);
        }
    }

    async fn view(&self, game: GameId) -> Option<View> {
        Some(self.ask(game, Op::Look { moves: None }).await.ok()?.update.view.clone())
    }

    /// Whoever has left both the tournament and the game loses by forfeit, and so do both. But one who
    /// has moved cannot escape a rated loss that way, and is left to the clock or a claim.
    async fn forfeit(&self, tournament: &Tournament, Board { game, players }: Board) -> Option<()> {
        let view = self.view(game).await?;
        let is_gone = |seat: Seat| {
            tournament.entrants[players[seat.index()]].has_left
                && !self.house.lobby.is_seated(game, seat)
        };
        let score = match Seat::BOTH.into_iter().filter(|&seat| is_gone(seat)).collect::<Vec<_>>()[..]
        {
            [_, _] => Score::DOUBLE_FORFEIT,
            [seat] if !view.has_moved(seat) => Score::awarded(Some(seat.other())),
            _ => return None,
        };
        self.rule(game, score).await.ok()?.then(|| self.announce_ruling(tournament, game, score))
    }

    /// Whether that seat lost without a move. One who is connected and was ruled against may have
    /// played elsewhere, or be waiting for the next round.
    async fn is_no_show(&self, name: &Name, game: GameId, seat: Seat) -> Option<bool> {
        let view = self.view(game).await?;
        Some(match view.outcome?.reason {
            _ if view.has_moved(seat) => false,
            Reason::Time | Reason::Abandoned => view.outcome?.winner != Some(seat),
            Reason::Ruled { .. } => !self.house.lobby.is_here(name),
            _ => false,
        })
    }

    /// Any server may do this at any time. If it fails or loses a race, the next check finds out.
    pub async fn advance_tournament(&self, id: u64) -> Option<()> {
        // Whoever is banned would only lose by default.
        while self.house.clerk.transact(move |it| Ok(withdraw_one_banned(it, id))).await.ok()? {}
        let survey = move |directory: &Directory| {
            let (tournament, results) = (find(directory, id).ok()?, &directory.club.results);
            let boards = (tournament.deserted_boards(results), tournament.blanked(results));
            Some((tournament.due(results, now()), boards, tournament.clone()))
        };
        let (due, (deserted, blanked), tournament) = self.consult(survey).await.ok()??;
        for board in deserted {
            self.forfeit(&tournament, board).await;
        }
        match due? {
            Due::Round(pairing) => {
                for (player, game, seat) in blanked {
                    let name = &tournament.entrants[player].name;
                    if self.is_no_show(name, game, seat).await == Some(true) {
                        let removal = entry(&tournament, &tournament.removal(player, now()));
                        (self.house.clerk.commit([removal].into()).await == Commit::Durable)
                            .then_some(())?;
                        self.house.tell(name, Word::Removed { tournament: id });
                        return Box::pin(self.advance_tournament(id)).await;
                    }
                }
                self.start_round(&tournament, pairing).await
            }
            Due::End => {
                let finished = entry(&tournament, &TournamentEvent::Finished { at: now() });
                let commit = self.house.clerk.commit([finished].into()).await;
                (commit == Commit::Durable).then(|| self.announce_end(&tournament, false))
            }
        }
    }

    async fn start_round(&self, tournament: &Tournament, pairing: Pairing) -> Option<()> {
        let (Plan { variant, clock, is_rated, .. }, round) =
            (tournament.plan, tournament.rounds.len() + 1);
        let name = |player: usize| tournament.entrants[player].name.clone();
        let mut boards = Vec::new();
        for players in pairing.pairs {
            boards.push(Board { game: self.allot().await.ok()?, players });
        }
        let (at, series) =
            (now(), Some(Series::Round { tournament: tournament.id, round: round as u8 }));
        let create = |&Board { game, players: [first, second] }: &Board| {
            let conditions =
                Conditions { opponent: Opponent::Named(name(second)), clock, is_rated, series };
            let (creator, seat) = (Player { name: name(first), key: None }, Some(Seat::First));
            let setup =
                Setup { start: variant.start(), creator, seat, origin: Origin::Played, conditions };
            archive::append(game, 0, &game::create(setup, &[], at))
        };
        let mut transaction: Transaction = boards.iter().map(create).collect();
        let paired =
            TournamentEvent::Paired { at, boards: boards.clone(), byes: pairing.byes.clone() };
        transaction.push(entry(tournament, &paired));
        (self.house.clerk.commit(transaction).await == Commit::Durable).then_some(())?;

        let tell = |player, game| {
            self.house.tell(&name(player), Word::Paired { tournament: tournament.id, round, game });
        };
        for Board { game, players: [first, second] } in boards {
            tell(first, Some((game, name(second))));
            tell(second, Some((game, name(first))));
        }
        pairing.byes.into_iter().for_each(|player| tell(player, None));
        Some(())
    }

    fn announce_end(&self, tournament: &Tournament, is_cancelled: bool) {
        let mut names: Vec<_> = tournament.entrants.iter().map(|entrant| &entrant.name).collect();
        if !names.contains(&&tournament.organiser) {
            names.push(&tournament.organiser);
        }
        for name in names {
            self.house.tell(name, Word::TournamentOver { tournament: tournament.id, is_cancelled });
        }
    }
}
