//! Tells connections when their agenda or the lobby's lists have changed, so that no client polls.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use imbl::ordmap::DiffItem;
use parking_lot::Mutex;

use crate::domain::game::{Addressee, GameId, Name, Opponent, Summary};
use crate::protocol::{LobbyLists, Notice, Page, Visitor};
use crate::rules::Kind;
use crate::runtime::now;
use crate::server::presence::{Mail, Mailbox, Presence, Push};
use crate::server::projections::{Follower, Label, OpenGame, Overview, Projector};

const ROUND: Duration = Duration::from_millis(200);
/// The lobby's lists change with every game on the server, and each change redraws every lobby.
const ROUNDS_FOR_LOBBY: u64 = 5;
/// Private games and challenges are passed over, but no more than these.
const MOST_WAITING_READ: usize = 5_000;

type OverviewSnapshot = Arc<Follower<Overview>>;

/// What an agenda depends on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Addressee(Addressee),
    /// A game whose seat the connection has by its key, and the rematches of it.
    Game(GameId),
}

#[derive(Default)]
struct Followers {
    /// Each topic, with the id of each mailbox that follows it.
    by_topic: BTreeSet<(Topic, u64)>,
    agendas: BTreeMap<u64, (Mailbox, Vec<Topic>)>,
    /// What the last round saw.
    seen: Option<OverviewSnapshot>,
    /// The followers who have read another snapshot than `seen`, so that the next round's changes
    /// may not show theirs.
    out_of_step: BTreeSet<u64>,
    lobbies: BTreeMap<u64, Mailbox>,
    /// The lists that all of `lobbies` have been sent. None if one has been sent something else.
    lists: Option<LobbyLists>,
}

impl Followers {
    fn remove_agenda(&mut self, id: u64) {
        for topic in self.agendas.remove(&id).map(|(_, topics)| topics).unwrap_or_default() {
            self.by_topic.remove(&(topic, id));
        }
    }
}

pub struct Herald {
    overview: Arc<Projector<Overview>>,
    presence: Arc<Presence>,
    followers: Mutex<Followers>,
}

impl Herald {
    pub fn new(overview: Arc<Projector<Overview>>, presence: Arc<Presence>) -> Arc<Herald> {
        Arc::new(Herald { overview, presence, followers: Mutex::default() })
    }

    /// Tells a connection from now on when its agenda may have changed. It has just worked that out
    /// from the snapshot `read`.
    pub fn follow_agenda(&self, mailbox: &Mailbox, topics: Vec<Topic>, read: &OverviewSnapshot) {
        let mut followers = self.followers.lock();
        let id = mailbox.id();
        followers.remove_agenda(id);
        followers.by_topic.extend(topics.iter().map(|topic| (topic.clone(), id)));
        followers.agendas.insert(id, (mailbox.clone(), topics));
        if followers.seen.as_ref().is_none_or(|seen| !Arc::ptr_eq(seen, read)) {
            followers.out_of_step.insert(id);
        }
    }

    /// Sends a connection the lobby's lists whenever they change, and gives them as they are now.
    pub fn follow_lobby(&self, mailbox: &Mailbox, overview: &Overview) -> LobbyLists {
        let lists = self.lobby_lists(overview);
        let mut followers = self.followers.lock();
        if followers.lobbies.is_empty() {
            followers.lists = Some(lists.clone());
        }
        followers.lists.take_if(|sent| !are_alike(sent, &lists));
        followers.lobbies.insert(mailbox.id(), mailbox.clone());
        lists
    }

    pub fn leave_lobby(&self, mailbox: &Mailbox) {
        self.followers.lock().lobbies.remove(&mailbox.id());
    }

    pub fn forget(&self, mailbox: &Mailbox) {
        self.leave_lobby(mailbox);
        self.followers.lock().remove_agenda(mailbox.id());
    }

    pub async fn run(self: Arc<Herald>) {
        for round in 0u64.. {
            tokio::time::sleep(ROUND).await;
            let (has_agendas, has_lobbies) = {
                let followers = self.followers.lock();
                (!followers.agendas.is_empty(), !followers.lobbies.is_empty())
            };
            let is_lobby_due = has_lobbies && round % ROUNDS_FOR_LOBBY == 0;
            if !has_agendas && !is_lobby_due {
                self.followers.lock().seen = None;
            } else if let Ok(overview) = self.overview.latest().await {
                self.tell_agendas(&overview);
                if is_lobby_due {
                    self.tell_lobbies(&overview);
                }
            }
        }
    }

    fn tell_agendas(&self, overview: &OverviewSnapshot) {
        let earlier = self.followers.lock().seen.clone();
        let topics = earlier.map(|earlier| changed_topics(&earlier, overview)).unwrap_or_default();
        let mut followers = self.followers.lock();
        followers.seen = Some(Arc::clone(overview));
        let mut concerned = std::mem::take(&mut followers.out_of_step);
        for topic in topics {
            let ids = followers.by_topic.range((topic.clone(), 0)..=(topic, u64::MAX));
            concerned.extend(ids.map(|&(_, id)| id));
        }
        for (mailbox, _) in concerned.iter().filter_map(|id| followers.agendas.get(id)) {
            mailbox.post(Mail::Push(Push::AgendaChanged));
        }
    }

    fn tell_lobbies(&self, overview: &Overview) {
        let lists = self.lobby_lists(overview);
        let mut followers = self.followers.lock();
        if followers.lists.as_ref().is_some_and(|sent| are_alike(sent, &lists)) {
            return;
        }
        let notice = Arc::new(Notice::Lobby(lists.clone()));
        followers.lists = Some(lists);
        for mailbox in followers.lobbies.values() {
            mailbox.post(Mail::Push(Push::Notice(Arc::clone(&notice))));
        }
    }

    fn lobby_lists(&self, overview: &Overview) -> LobbyLists {
        let summary = |game: &OpenGame| game.summary.clone();
        let waiting = overview.open.with(Label::Waiting).rev().take(MOST_WAITING_READ);
        let for_anyone =
            waiting.filter(|game| game.summary.conditions().opponent == Opponent::Anyone);
        LobbyLists {
            open: Page::cut(for_anyone, 1).map(summary).entries,
            live: Page::cut(overview.open.with(Label::Playing).rev(), 1).map(summary).entries,
            tournaments: Page::cut(overview.club.tournaments.values().rev().cloned(), 1).entries,
            people: self.who(overview, 1).0.entries,
        }
    }

    /// One page of the people who are here, with their ratings, and the number of connections.
    pub fn who(&self, overview: &Overview, page: u64) -> (Page<Visitor>, usize) {
        let (mut people, connections) = self.presence.who(page);
        for visitor in people.entries.iter_mut().filter(|visitor| visitor.name.is_account()) {
            let rating =
                overview.club.account(&visitor.name).map(|it| it.rating(Kind::Othello, now()));
            visitor.rating = rating.filter(|rating| rating.games() > 0);
        }
        (people, connections)
    }
}

fn are_alike(one: &LobbyLists, other: &LobbyLists) -> bool {
    // A revision changes a tournament with no event of its own.
    let versions = |lists: &LobbyLists| Vec::from_iter(lists.tournaments.iter().map(Arc::as_ptr));
    one.open == other.open
        && one.live == other.live
        && one.people == other.people
        && versions(one) == versions(other)
}

fn changed_topics(earlier: &Overview, overview: &Overview) -> BTreeSet<Topic> {
    let mut topics = BTreeSet::new();
    for game in overview.open.changed_since(&earlier.open) {
        topics.extend(topics_of(&game.summary));
    }
    let muters =
        earlier.club.people.mutes.diff(&overview.club.people.mutes).map(|change| match change {
            DiffItem::Add(&person, _)
            | DiffItem::Remove(&person, _)
            | DiffItem::Update { new: (&person, _), .. } => person,
        });
    let people = overview.missed.changed_since(&earlier.missed).chain(muters);
    topics.extend(people.map(Addressee::Person).map(Topic::Addressee));
    topics
}

fn topics_of(game: &Summary) -> impl Iterator<Item = Topic> {
    let names = game.names.iter().flatten().chain(game.conditions().challenged());
    let games = [Some(game.game), game.conditions().rematch_of()].into_iter().flatten();
    names.map(Name::addressee).map(Topic::Addressee).chain(games.map(Topic::Game))
}
