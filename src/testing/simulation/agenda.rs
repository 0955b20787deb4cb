//! At the end of a run everybody follows their agenda, so that the oracle can hold it against the log.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Checked;
use super::connection::{Connection, Mishap};
use super::guest::Guest;
use super::life::Life;
use super::member::Member;
use super::oracle::Oracle;
use super::tally::Seen;
use crate::domain::game::Person;

/// The items that each person was shown.
pub type Agendas = BTreeMap<Person, Vec<ListedItem>>;

/// Those whom a server knows again when they come back.
#[derive(Default)]
pub struct People {
    pub members: Vec<Member>,
    pub guests: Vec<Guest>,
}

pub struct AgendaFollower<'a> {
    person: Person,
    connection: Connection<'a>,
    first: Value,
}

fn broken(mishap: Mishap) -> String {
    format!("a follower of the agenda: {mishap:?}")
}

/// Those who are banned are left out.
pub async fn follow<'a>(
    people: &People,
    life: &Life,
    oracle: &'a RefCell<Oracle>,
) -> Checked<Vec<AgendaFollower<'a>>> {
    let members = people.members.iter().map(|member| (member.person(), member.login_line()));
    let guests = people.guests.iter().map(|guest| (guest.person(), guest.login_line()));
    let mut followers = Vec::new();
    for (index, (person, login)) in members.chain(guests).enumerate() {
        // A banned guest would shut the others out of an address that they shared.
        let stream = life.connect_from([127, 0, 2, index as u8].into());
        let mut connection = Connection::over(stream, oracle).await.map_err(broken)?;
        if connection.request(&login, &["bad-login", "banned"]).await.map_err(broken)?.is_some()
            && let Some(reply) = connection.request("agenda", &["banned"]).await.map_err(broken)?
        {
            followers.push(AgendaFollower { person, connection, first: reply["agenda"].clone() });
        }
    }
    Ok(followers)
}

/// For a server at rest. The notices must have kept each follower up to date.
pub async fn collect(followers: Vec<AgendaFollower<'_>>) -> Checked<Agendas> {
    let mut agendas = Agendas::new();
    for AgendaFollower { person, mut connection, first } in followers {
        // The notices that wait are read on the way to a reply.
        connection.ask("ping").await.map_err(broken)?;
        let notice = connection.agenda_notice.take();
        if notice.is_some() {
            connection.note(Seen::AgendaNotice);
        }
        let followed = notice.unwrap_or(first);
        let asked = connection.ask("agenda").await.map_err(broken)?["agenda"].take();
        if items(&followed) != items(&asked) {
            return Err(format!("the notices left the agenda as {followed}, and it is {asked}"));
        }
        agendas.insert(person, items(&asked));
    }
    Ok(agendas)
}

/// What an item of the agenda says, but for the summary of its game.
#[derive(Debug, PartialEq, Eq, serde::Deserialize)]
pub struct ListedItem {
    pub kind: String,
    pub game: u64,
    pub deadline: Option<u64>,
}

fn items(agenda: &Value) -> Vec<ListedItem> {
    serde_json::from_value(agenda.clone()).unwrap()
}
