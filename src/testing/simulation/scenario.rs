//! Which clients a seed brings together.

use std::cell::RefCell;

use fastrand::Rng;
use futures_util::FutureExt;
use futures_util::future::try_join_all;

use super::Checked;
use super::agenda::People;
use super::guest::Guest;
use super::life::Life;
use super::member::Member;
use super::moderator::Moderator;
use super::oracle::Oracle;
use super::organiser::Organiser;
use super::player::{Player, Role};
use super::talker::{Conversation, Talker};
use crate::store::file::fake::FakeDisk;

/// What a client can reach.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub life: &'a Life,
    pub disk: &'a FakeDisk,
    pub oracle: &'a RefCell<Oracle>,
}

pub struct Clients {
    pub players: Vec<Player>,
    organiser: Option<Organiser>,
    to_ban: Option<Member>,
    conversations: Vec<Conversation>,
    moderator: Option<Moderator>,
    random: Rng,
}

const SCENARIOS: [fn(&mut Clients); 10] =
    [solo, friendly, timed, slow, held, against_bot, unanswered, rated, tournament, talk];
/// Any two meet in some seed, and a run stays short.
const MOST_AT_ONCE: usize = 2;

fn solo(clients: &mut Clients) {
    let line = clients.pick(&["new othello", "new spot 3"]);
    clients.add(Role::Opener(line), None);
}

fn friendly(clients: &mut Clients) {
    let line = clients.pick(&["new othello vs anyone", "new spot 3 vs anyone as player2"]);
    clients.add(Role::Opener(line.clone()), Some(Member(0)));
    clients.add(Role::Joiner(line), Some(Member(1)));
}

fn timed(clients: &mut Clients) {
    let line = clients.pick(&[
        "new othello vs anyone clock 0.02+0.1",
        "new othello vs anyone clock 0.02+0.1 opening random",
        "new spot 4 vs anyone clock 0.05",
    ]);
    clients.add(Role::Opener(line.clone()), None);
    clients.add(Role::Joiner(line), None);
}

/// A move may take one second, two, or longer than any run.
fn slow(clients: &mut Clients) {
    let days = clients.pick(&["1/86400", "1/43200", "30"]);
    let line = format!("new spot 4 vs anyone days {days}");
    clients.add(Role::Opener(line.clone()), None);
    clients.add(Role::Joiner(line), None);
}

/// The host is away when the other player joins, so the clocks wait.
fn held(clients: &mut Clients) {
    let terms = clients.pick(&["clock 0.01", "as white clock 0.02", "days 1/86400", "days 30"]);
    let line = format!("new othello vs anyone {terms}");
    clients.add(Role::AbsentHost(line.clone()), None);
    clients.add(Role::Joiner(line), None);
}

fn talk(clients: &mut Clients) {
    for talker in Talker::ALL {
        clients.conversations.push(Conversation::new(talker, clients.random.fork()));
    }
    clients.moderator = Some(Moderator { random: clients.random.fork() });
}

fn against_bot(clients: &mut Clients) {
    let line = clients.pick(&[
        "new othello vs bot 1",
        "new othello vs bot 2 as white clock 0.03",
        "new spot 3 vs bot 2",
        "new spot 3 vs bot 1 as player2",
    ]);
    clients.add(Role::Opener(line), None);
}

fn unanswered(clients: &mut Clients) {
    clients.add(Role::Opener("new spot 5 vs anyone".to_owned()), None);
}

/// The same accounts may be in the tournament, so that two results race for one rating.
fn rated(clients: &mut Clients) {
    let line = clients.pick(&["play spot 2 rated", "play spot 3 rated clock 0.02"]);
    for member in 0..2 {
        clients.add(Role::Opener(line.clone()), Some(Member(member)));
    }
}

fn tournament(clients: &mut Clients) {
    let (format, stakes) = (clients.pick(&["swiss", "robin"]), clients.pick(&["", "rated"]));
    let plan = format!("{format} spot 2 clock 0.025 {stakes} break {}", clients.random.u8(..2));
    clients.organiser = Some(Organiser { plan, random: clients.random.fork() });
    for member in 0..3 {
        clients.add(Role::Entrant, Some(Member(member)));
    }
    clients.add(Role::NoShow, Some(Member(3)));
}

impl Clients {
    pub fn choose(random: &mut Rng) -> Clients {
        let mut clients = Clients {
            players: Vec::new(),
            organiser: None,
            to_ban: None,
            conversations: Vec::new(),
            moderator: None,
            random: random.fork(),
        };
        let mut scenarios = SCENARIOS;
        random.shuffle(&mut scenarios);
        for add in &scenarios[..random.usize(1..=MOST_AT_ONCE)] {
            add(&mut clients);
        }
        if clients.have_accounts() && random.u8(..3) == 0 {
            clients.to_ban = Some(Member(random.usize(..2)));
        }
        clients
    }

    fn pick(&mut self, lines: &[&str]) -> String {
        lines[self.random.usize(..lines.len())].to_owned()
    }

    fn add(&mut self, role: Role, member: Option<Member>) {
        let mut player = Player::new(role, member, self.random.fork());
        if member.is_none() && self.random.u8(..3) > 0 {
            let letter = char::from(b'a' + self.players.len() as u8);
            player.guest = Some(Guest { name: "pat", letter });
        }
        self.players.push(player);
    }

    pub fn have_accounts(&self) -> bool {
        !self.people().members.is_empty()
    }

    pub fn have_running_clocks(&self) -> bool {
        self.organiser.is_some() || self.players.iter().any(Player::has_running_clock)
    }

    pub fn people(&self) -> People {
        let mut people = People::default();
        for player in &self.players {
            people.members.extend(player.member);
            people.guests.extend(player.guest);
        }
        for conversation in &self.conversations {
            match conversation.talker {
                Talker::Member(member) => people.members.push(member),
                Talker::Guest(guest) => people.guests.push(guest),
            }
        }
        people
    }

    /// It ends only when a promise is broken.
    pub async fn act(&mut self, around: Surroundings<'_>) -> Checked {
        let players = self.players.iter_mut().map(|it| it.act(around).boxed_local());
        let organiser = self.organiser.as_mut().map(|it| it.act(around).boxed_local());
        let operator = self.to_ban.map(|it| it.ban(&mut self.random, around).map(Ok).boxed_local());
        let talkers = self.conversations.iter_mut().map(|it| it.act(around).boxed_local());
        let moderator = self.moderator.as_mut().map(|it| it.act(around).boxed_local());
        try_join_all(players.chain(organiser).chain(operator).chain(talkers).chain(moderator))
            .await
            .map(drop)
    }
}
