//! Runs tournaments: their players' commands, and the rounds that start by themselves.

use super::clerk::Setback;
use crate::club::{
    Board, Due, Pairing, Plan, Standings, Tournament, TournamentCommand, TournamentEvent,
};
use crate::game::{self, Conditions, Name, Opponent, Origin, Player, Series, Setup};
use crate::hall::index::Directory;
use crate::hall::{Hall, archive, now};
use crate::protocol::{Code, Failure, Unavailable, Word};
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
        let entrant = tournament.entrants.iter().find(|it| !it.has_left && is_banned(&it.name))?;
        Some(entry(tournament, &TournamentEvent::Left { at: now(), name: entrant.name.clone() }))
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
            let id = club.tournaments.last_key_value().map_or(0, |(&id, _)| id) + 1;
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
        let standings = self.house.clerk.transact(change).await?;
        match command {
            TournamentCommand::Cancel => self.announce_end(&standings.tournament, true),
            TournamentCommand::Start => {
                self.advance_tournament(id).await;
                return Ok(self.standings(Some(id), reader).await.unwrap_or(standings));
            }
            _ => {}
        }
        Ok(standings)
    }

    /// Any server may do this at any time. If it fails or loses a race, the next check finds out.
    pub async fn advance_tournament(&self, id: u64) -> Option<()> {
        // Whoever is banned would only lose by default.
        while self.house.clerk.transact(move |it| Ok(withdraw_one_banned(it, id))).await.ok()? {}
        let find_due = move |directory: &Directory| {
            let tournament = find(directory, id).ok()?;
            Some((tournament.due(&directory.club.results, now())?, tournament.clone()))
        };
        match self.consult(find_due).await.ok()?? {
            (Due::Round(pairing), tournament) => self.start_round(&tournament, pairing).await,
            (Due::End, tournament) => {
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
