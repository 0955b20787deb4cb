//! Projections that have been through volumes, against the games themselves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::projection::Projection;
use super::*;
use crate::domain::game::{
    self, Date, Event, EventKind, Game, GameId, Name, Origin, Player, Provenance, Setup, Start,
    Status, Summary,
};
use crate::protocol::{Filter, Page};
use crate::rules::{Line, Move, Position, Symmetry, othello, spot};
use crate::runtime::Supervisor;
use crate::store::file::FileStore;
use crate::store::{Commit, Store, repository};

const NAMES: [&str; 5] = ["Ann Lee", "LEE, Bo", "Émile", "ann", "de la Fontaine Bern"];
const YEAR_MS: u64 = 365 * 86_400_000;

struct Library {
    store: Arc<FileStore>,
    games: BTreeMap<GameId, Game>,
    random: fastrand::Rng,
}

impl Library {
    fn new(folder: &Path) -> Library {
        let store = Arc::new(FileStore::open(folder).unwrap());
        Library { store, games: BTreeMap::new(), random: fastrand::Rng::with_seed(15) }
    }

    async fn append(&self, game: GameId, after: u64, events: &[Event]) {
        let append = repository::game_append(game, after, events);
        assert_eq!(self.store.commit([append].into()).await, Commit::Durable);
    }

    /// Adds a game. The games are short, so that many meet, by other moves and as mirror images
    /// too.
    async fn add(&mut self) {
        let (id, random) = (GameId(2 * self.games.len() as u64 + 1), &mut self.random);
        let mut line = Line::othello(othello::Position::START);
        for _ in 0..random.usize(..6) {
            let Position::Othello(position) = line.position() else { break };
            line.play(Move::Othello(random.choice(position.legal()).unwrap())).unwrap();
        }
        let mut moves: Vec<Move> = line.moves().iter().map(|it| it.1).collect();
        let mut start = Start::default();
        if random.u8(..5) == 0 {
            start = Start::Spot(spot::Size::new(3).unwrap());
            moves.clear();
        }
        let creator = Player { name: Name::imported(random.choice(NAMES).unwrap()), key: None };
        let setup = Setup::plain(start, creator, None, Origin::Played);
        let events = game::create(setup, &moves, random.u64(10..14) * YEAR_MS);
        self.append(id, 0, &events).await;
        self.games.insert(id, game::replay(id, events).unwrap());
    }

    /// An old game is resigned, or goes back to its start.
    async fn change(&mut self) {
        let id = *self.random.choice(self.games.keys()).unwrap();
        let game = &self.games[&id];
        let action = if self.random.bool() {
            game::Action::Resign
        } else {
            game::Action::Undo { to: Some(0) }
        };
        let command = game::Command::Act { by: game::Sides::Both, action, seen: None };
        let context =
            game::Context { now: game.last_at(), max_events: 100, absences: [None; 2], lag: 0 };
        if let Ok(game::Decision::Log(events)) = game::decide(game, &command, &context) {
            self.append(id, game.seq(), &events).await;
            let game = self.games.get_mut(&id).unwrap();
            for event in events {
                game::evolve(game, event).unwrap();
            }
        }
    }

    async fn check_list(&self, archive: &Projector<Archive>) {
        let player = |name: &str| Filter { player: Some(name.into()), ..Filter::default() };
        let filters = [
            Filter::default(),
            player("lee ann"),
            player("éMILE"),
            player("nobody"),
            player("bernard fontaine"),
            player("Bernard Marie de la Fontaine"),
            Filter { kind: Some(crate::rules::Kind::Spot), ..player("lee") },
            Filter { status: Some(Status::Finished), ..Filter::default() },
            Filter {
                since: Date::parse_exact("1981"),
                until: Date::parse_exact("1981"),
                ..player("ann")
            },
        ];
        let open = Follower::<Overview>::open(&*self.store).await.unwrap();
        let seats = Owner { name: None, seats: [1, 9, 33].map(GameId).into() };
        for (filter, owner) in
            filters.iter().map(|it| (it, None)).chain([(&filters[0], Some(&seats))])
        {
            let all = self.games.values().rev().filter_map(Summary::of).filter(filter.compile());
            let wanted: Vec<_> =
                all.filter(|it| owner.is_none_or(|owner| owner.owns(it))).collect();
            for page in [1, 2] {
                let found = archive
                    .query(async |it| Ok(it.page(&open, filter, owner, page)))
                    .await
                    .unwrap();
                assert_eq!(
                    found.entries,
                    Page::cut(wanted.iter().cloned(), page).entries,
                    "{filter:?}"
                );
            }
        }
    }

    async fn check_positions(&mut self, positions: &Projector<Positions>) {
        let reached = |game: &Game| -> Vec<othello::Position> {
            let lines = (0..).map_while(|moves| game.line_after(Some(moves)).ok());
            let othello = |line: Line| match line.position() {
                Position::Othello(position) => Some(position),
                Position::Spot(_) => None,
            };
            lines.filter_map(othello).collect()
        };
        for position in reached(self.random.choice(self.games.values()).unwrap()) {
            let images = Symmetry::all().map(|symmetry| symmetry.position(&position));
            let games = self.games.values().rev();
            let games: Vec<_> =
                games.filter(|it| reached(it).iter().any(|it| images.contains(it))).collect();
            let stats = positions.query(async |it| Ok(it.explore(images[5], 1))).await.unwrap();
            assert_eq!(stats.games.entries, Page::cut(games.iter().map(|it| it.id()), 1).entries);
            let count =
                |test: &dyn Fn(&Game) -> bool| games.iter().filter(|it| test(it)).count() as u64;
            assert_eq!(stats.tally.games, count(&|_| true));
            assert_eq!(
                stats.tally.wins.iter().sum::<u64>(),
                count(&|it| it.status() == Status::Finished)
            );
            let went_on =
                count(&|it| reached(it).last().is_some_and(|last| !images.contains(last)));
            assert_eq!(stats.choices.iter().map(|it| it.tally.games).sum::<u64>(), went_on);
        }
    }
}

fn volumes_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut volumes: Vec<_> =
        paths.filter(|it| it.extension().is_some_and(|it| it == "volume")).collect();
    volumes.sort();
    volumes
}

/// `spoil` is given a volume's file now and then.
async fn search_a_changing_archive(spoil: impl Fn(&Path, &mut fastrand::Rng)) {
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::new(folder.path());
    for _life in 0..4 {
        let (store, mut tasks) = (library.store.clone(), Supervisor::default());
        let archive = Projector::<Archive>::start(store.clone(), &mut tasks);
        let positions = Projector::<Positions>::start(store, &mut tasks);
        for round in 0..15 {
            library.add().await;
            library.change().await;
            if round % 4 == 0 {
                tokio::join!(archive.checkpoint(), positions.checkpoint());
            } else if let Some(volume) = library.random.choice(volumes_in(folder.path())) {
                spoil(&volume, &mut library.random);
            }
            library.check_list(&archive).await;
            library.check_positions(&positions).await;
        }
        let latest = archive.latest().await.unwrap();
        assert!(latest.recent() < 10 && latest.games.len() == library.games.len());
    }
    // Each of two projections has twenty, and keeps those of the checkpoint before.
    assert!((30..=80).contains(&volumes_in(folder.path()).len()));
}

#[tokio::test]
async fn searches_through_volumes_find_what_the_games_say() {
    search_a_changing_archive(|_, _| ()).await;
}

#[tokio::test]
async fn searches_are_right_when_volumes_are_deleted_cut_or_damaged() {
    search_a_changing_archive(|volume, random| {
        let mut bytes = std::fs::read(volume).unwrap();
        let place = random.usize(..bytes.len().max(1));
        match (random.u8(..4), bytes.get_mut(place)) {
            (0, _) | (_, None) => return std::fs::remove_file(volume).unwrap(),
            (1, _) => bytes.truncate(place),
            (_, Some(byte)) => *byte ^= 1 << random.u8(..8),
        }
        std::fs::write(volume, bytes).unwrap();
    })
    .await;
}

#[tokio::test]
async fn marks_are_counted_across_volumes_and_retractions() {
    let folder = tempfile::tempdir().unwrap();
    let library = Library::new(folder.path());
    let (store, mut counts) = (&*library.store, BTreeMap::<u64, u32>::new());
    for number in 1..40 {
        let marks: Vec<u64> = vec![number % 7, 100 + number];
        let provenance = Provenance { event: None, date: None, result: None, marks: marks.clone() };
        let (creator, origin) =
            (Player { name: Name::guest(), key: None }, Origin::Imported(provenance.into()));
        let mut events =
            game::create(Setup::plain(Start::default(), creator, None, origin), &[], 0);
        if number % 5 == 0 {
            events.push(Event { at: 0, kind: EventKind::Retracted { marks: marks.into() } });
        } else {
            for mark in marks {
                *counts.entry(mark).or_default() += 1;
            }
        }
        library.append(GameId(number), 0, &events).await;
        let mut imports = Follower::<Imports>::open(store).await.unwrap();
        imports.checkpoint(store, Follower::has_unsaved).await.unwrap();
        let stored = imports.marks(&Vec::from_iter(0..150)).unwrap();
        for (mark, count) in (0..150).map(|mark| (mark, counts.get(&mark).copied().unwrap_or(0))) {
            assert!(stored.lacks(&[(mark, count + 1)]) && !stored.lacks(&[(mark, count)]));
        }
    }
    assert!(!volumes_in(folder.path()).is_empty());
}

#[tokio::test]
async fn a_revision_changes_the_volumes_rows_as_a_rebuild_would() {
    use crate::domain::game::{Key, NameHash, Person};
    use crate::domain::revision::{Revision, RevisionEvent};
    use crate::store::RevisedStore;

    let folder = tempfile::TempDir::new().unwrap();
    let library = Library::new(folder.path());
    let person = |seed| Some(Person::of_token(&Key::from_random([seed; 10])));
    let zelda = Name::new("zelda").unwrap();
    // The account, the same person as a guest, an old log's guest, and somebody else.
    let names = [
        zelda.registered().with_person(person(1)),
        Name::new("princess").unwrap().with_person(person(1)),
        zelda.clone(),
        Name::new("ann").unwrap().with_person(person(2)),
    ];
    for (name, id) in names.iter().cycle().zip(1..=40) {
        let creator = Player { name: name.clone(), key: None };
        let setup = Setup::plain(Start::default(), creator, None, Origin::Played);
        library.append(GameId(id), 0, &game::create(setup, &[], 1)).await;
    }
    let store = RevisedStore::over(library.store.clone()).await.unwrap();
    let mut archive = Follower::<Archive>::open(&*store).await.unwrap();
    archive.checkpoint(&*store, Follower::has_unsaved).await.unwrap();
    assert!(archive.recent() < 10);

    let to = Name::of_erased_account(1).with_person(person(1));
    let revision = Revision::Erased { account: 1, former: NameHash::of("zelda"), to };
    let stream = repository::REVISIONS;
    let append =
        repository::club_append(stream.kind, stream.id, 0, &RevisionEvent { at: 2, revision });
    assert_eq!(store.commit([append].into()).await, Commit::Durable);

    let all = |archive: &Archive| {
        archive.fold(&Filter::default(), None, |games| Vec::from_iter(games)).unwrap()
    };
    let mut rebuilt = Follower::<Archive>::of_nothing(&*store);
    rebuilt.catch_up(&*store).await.unwrap();
    let is_erased = |game: &&Summary| game.people().all(Name::is_of_erased_account);
    assert_eq!(all(&rebuilt).iter().filter(is_erased).count(), 30);
    archive.catch_up(&*store).await.unwrap();
    assert_eq!(all(&archive), all(&rebuilt));
    assert_eq!(all(&Follower::<Archive>::open(&*store).await.unwrap()), all(&rebuilt));
    let misspelt = Filter { player: Some("princes".into()), ..Filter::default() };
    assert_eq!(archive.look_up(misspelt, None).unwrap().lookups.spellings["princes"], [""; 0]);
}
