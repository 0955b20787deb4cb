//! The commands of organisers and entrants.

use super::client::Client;
use super::restraints::check_may_speak;
use crate::domain::game::{Millis, Name};
use crate::domain::tournament::{Edit, Plan, TournamentCommand};
use crate::protocol::text::sentences;
use crate::protocol::{ClubReply, Code, Crosstable, Failure, Page, Reply, Sheet};
use crate::runtime::clock::calendar;
use crate::server::limits::Spending;

/// The start that is asked for, as a time or as a wait from now.
fn start_time(at: Option<Millis>, wait: Option<Millis>) -> Result<Option<Millis>, Failure> {
    if at.is_some_and(|at| at + 60_000 < calendar()) {
        let why = format!("That time has passed. It is now {} UTC.", sentences::time(calendar()));
        return Err(Failure::new(Code::BadArgument, why));
    }
    Ok(wait.map(|wait| calendar() + wait).or(at))
}

pub async fn organise(
    client: &Client,
    mut plan: Plan,
    wait: Option<Millis>,
) -> Result<ClubReply, Failure> {
    let name = client.member("A tournament")?;
    plan.starts_at = start_time(plan.starts_at, wait)?;
    if plan.name.is_some() {
        check_may_speak(client).await?;
    }
    client.permit.spend(Spending::NewGame)?;
    let standings = client.services.tournaments.organise(&name, plan).await?;
    Ok(ClubReply::Standings(Box::new(standings), name, None))
}

pub async fn change(
    client: &Client,
    id: u64,
    command: TournamentCommand,
) -> Result<ClubReply, Failure> {
    let name = client.member("A tournament")?;
    client.permit.spend(Spending::Message)?;
    if let TournamentCommand::Announce(_) | TournamentCommand::Edit(Edit { name: Some(_), .. }) =
        command
    {
        check_may_speak(client).await?;
    }
    let standings = client.services.tournaments.change(id, &name, command).await?;
    Ok(ClubReply::Standings(Box::new(standings), name, None))
}

pub async fn edit(
    client: &Client,
    id: u64,
    mut edit: Edit,
    wait: Option<Millis>,
) -> Result<ClubReply, Failure> {
    edit.starts_at = start_time(edit.starts_at, wait)?;
    change(client, id, TournamentCommand::Edit(edit)).await
}

/// Each name counts as a message, since each is sent a notice.
pub async fn invite(client: &Client, id: u64, names: Vec<Name>) -> Result<ClubReply, Failure> {
    let organiser = client.member("A tournament")?;
    for _ in &names {
        client.permit.spend(Spending::Message)?;
    }
    check_may_speak(client).await?;
    let standings = client.services.tournaments.invite(id, &organiser, &names).await?;
    Ok(ClubReply::Standings(Box::new(standings), organiser, None))
}

pub async fn list(client: &Client, page: u64) -> Result<ClubReply, Failure> {
    let overview = client.services.overview.latest().await?;
    let page = Page::cut(overview.club.tournaments.values().rev(), page);
    Ok(ClubReply::Tournaments(page.map(std::sync::Arc::clone)))
}

pub async fn standings(client: &Client, id: Option<u64>, sheet: Sheet) -> Result<Reply, Failure> {
    let name = client.name();
    let standings = client.services.tournaments.standings(id, &name).await?;
    client.permit.check_memory()?;
    let round = match sheet {
        Sheet::Standings(round) => round,
        Sheet::Crosstable => {
            return Ok(Reply::Document(
                client.search(move || Crosstable(&standings).text()).await?,
            ));
        }
        Sheet::Csv => {
            return Ok(Reply::Document(client.search(move || Crosstable(&standings).csv()).await?));
        }
    };
    let rounds = standings.tournament.rounds.len() as u64;
    if round.is_some_and(|round| !(1..=rounds).contains(&round)) {
        return Err(Failure::new(
            Code::BadArgument,
            format!("There is no such round. So far there are {rounds}."),
        ));
    }
    Ok(Reply::Club(Box::new(ClubReply::Standings(Box::new(standings), name, round))))
}
