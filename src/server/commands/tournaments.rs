//! The commands of organisers and entrants.

use super::client::Client;
use crate::domain::game::Millis;
use crate::domain::tournament::{Plan, Tournament, TournamentCommand};
use crate::protocol::text::sentences;
use crate::protocol::{ClubReply, Code, Crosstable, Failure, FormerNames, Page, Reply, Sheet};
use crate::runtime::clock::calendar;
use crate::server::limits::Spending;

pub async fn organise(
    client: &Client,
    mut plan: Plan,
    wait: Option<Millis>,
) -> Result<ClubReply, Failure> {
    let name = client.member("A tournament")?;
    if plan.starts_at.is_some_and(|at| at + 60_000 < calendar()) {
        let why = format!("That time has passed. It is now {} UTC.", sentences::time(calendar()));
        return Err(Failure::new(Code::BadArgument, why));
    } else if plan.name.is_some() {
        client.check_may_speak().await?;
    }
    plan.starts_at = wait.map(|wait| calendar() + wait).or(plan.starts_at);
    client.permit.spend(Spending::NewGame)?;
    Ok(ClubReply::Standings(client.services.tournaments.organise(&name, plan).await?, name, None))
}

pub async fn change(
    client: &Client,
    id: u64,
    command: TournamentCommand,
) -> Result<ClubReply, Failure> {
    let name = client.member("A tournament")?;
    client.permit.spend(Spending::Message)?;
    if let TournamentCommand::Announce(_) = command {
        client.check_may_speak().await?;
    }
    let mut standings = client.services.tournaments.change(id, &name, command).await?;
    show_to(client, &mut standings.tournament);
    Ok(ClubReply::Standings(standings, name, None))
}

/// An invitation is between the organiser and one player, who does not see it after muting them.
fn show_to(client: &Client, tournament: &mut Tournament) {
    let reader = client.name();
    tournament.keep_invitations_for(&reader);
    if client.session().has_muted(&tournament.organiser, &FormerNames::default()) {
        tournament.invited.retain(|name| !name.is_same(&reader));
    }
}

pub async fn list(client: &Client, page: u64) -> Result<ClubReply, Failure> {
    let overview = client.services.overview.latest().await?;
    let page = Page::cut(overview.club.tournaments.values().rev(), page);
    Ok(ClubReply::Tournaments(page.map(|stored| {
        let mut tournament = Tournament::clone(stored);
        show_to(client, &mut tournament);
        tournament
    })))
}

pub async fn standings(client: &Client, id: Option<u64>, sheet: Sheet) -> Result<Reply, Failure> {
    let name = client.name();
    let mut standings = client.services.tournaments.standings(id, &name).await?;
    show_to(client, &mut standings.tournament);
    let round = match sheet {
        Sheet::Standings(round) => round,
        Sheet::Crosstable => return Ok(Reply::Document(Crosstable(&standings).text())),
        Sheet::Csv => return Ok(Reply::Document(Crosstable(&standings).csv())),
    };
    let rounds = standings.tournament.rounds.len() as u64;
    if round.is_some_and(|round| !(1..=rounds).contains(&round)) {
        return Err(Failure::new(
            Code::BadArgument,
            format!("There is no such round. So far there are {rounds}."),
        ));
    }
    Ok(Reply::Club(Box::new(ClubReply::Standings(standings, name, round))))
}
