//! The lobby: a menu, the terms of a new game, and the lists.

use std::sync::Arc;

use crate::domain::game::{GameId, Name, Status, Summary};
use crate::domain::tournament::{Pace, Stage, Tournament};
use crate::protocol::text::{agenda, listing, sentences};
use crate::protocol::{Agenda, AgendaItem, LobbyLists};

/// Each with the words that it adds to a command. The first is chosen to begin with.
const SETTINGS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Game",
        &[
            ("Othello", "othello"),
            ("Spot 3x3", "spot 3"),
            ("Spot 5x5", "spot 5"),
            ("Spot 8x8", "spot 8"),
            ("Spot 15x15", "spot 15"),
            ("Spot 50x50", "spot 50"),
        ],
    ),
    (
        "Clock",
        &[
            ("none", ""),
            ("1+0", " clock 1+0"),
            ("3+2", " clock 3+2"),
            ("5+3", " clock 5+3"),
            ("15+10", " clock 15+10"),
            ("1 day", " days 1"),
            ("3 days", " days 3"),
        ],
    ),
    (
        "Bot",
        &[("level 2", "2"), ("level 3", "3"), ("level 4", "4"), ("level 5", "5"), ("level 1", "1")],
    ),
    ("Rated", &[("no", ""), ("yes", " rated")]),
];

const PASSWORD_ADVICE: &str = "Type a name, a blank and a password, which is not shown.";

/// What choosing something does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Run(String),
    /// Puts the text on the command line, to be finished or confirmed, with advice on that.
    Type(String, &'static str),
    /// Goes round the values of a setting.
    Change(usize),
}

#[derive(Clone)]
pub struct Row {
    pub label: String,
    pub action: Action,
    /// The game that it is about, so that none is listed twice.
    pub game: Option<GameId>,
}

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Agenda,
    Organised,
    Own,
    Open,
    Live,
    Tournaments,
}

impl List {
    pub const ALL: [List; 6] =
        [List::Agenda, List::Organised, List::Own, List::Open, List::Live, List::Tournaments];

    pub fn title(self) -> &'static str {
        [
            "Waiting for you",
            "Your tournament",
            "Your games",
            "Open games",
            "Live games",
            "Tournaments",
        ][self as usize]
    }

    pub fn is_shown_when_empty(self) -> bool {
        !matches!(self, List::Agenda | List::Organised)
    }
}

#[derive(Default)]
pub struct Lobby {
    choices: [usize; 4],
    lists: [Vec<Row>; 6],
    pub menu_place: usize,
    /// The row of the lists that is chosen. It is not a place, since the lists change by themselves.
    pub chosen: Option<Action>,
    pub scroll: usize,
    /// The server sends the lists that are the same for everybody whenever they change.
    pub is_following: bool,
    /// The list of the player's own games may have changed.
    pub is_own_stale: bool,
}

impl Lobby {
    pub fn menu(&self, name: &Name) -> Vec<Row> {
        let [game, clock, level, rated] = [0, 1, 2, 3].map(|it| SETTINGS[it].1[self.choices[it]].1);
        let rated = if name.is_account() { rated } else { "" };
        let row = |label: &str, action| Row { game: None, label: label.to_owned(), action };
        let mut rows = vec![
            row("Play the bot", Action::Run(format!("new {game} vs bot {level}{clock}"))),
            row("Play anyone", Action::Run(format!("play {game}{clock}{rated}"))),
            row(
                "Open a game for a friend",
                Action::Run(format!("new {game} vs anyone private{clock}{rated}")),
            ),
            row("Play both sides", Action::Run(format!("new {game}"))),
        ];
        rows.extend((0..if name.is_account() { 4 } else { 3 }).map(|setting| {
            let (title, values) = SETTINGS[setting];
            row(
                &format!("{title:6} < {} >", values[self.choices[setting]].0),
                Action::Change(setting),
            )
        }));
        let run = |label, line: &str| row(label, Action::Run(line.to_owned()));
        if name.is_account() {
            rows.extend([
                run("Your profile", "profile"),
                run("Ratings", "top"),
                row(
                    "New tournament",
                    Action::Type(
                        format!("tournament new swiss {game}{clock}{rated} name "),
                        "Type its name, and Enter. \"help tournament\" has more options.",
                    ),
                ),
            ]);
        } else {
            rows.extend([
                row("Choose a name", Action::Type("name ".into(), "Type a name, and Enter.")),
                row("Log in", Action::Type("login ".into(), PASSWORD_ADVICE)),
                row("Register", Action::Type("register ".into(), PASSWORD_ADVICE)),
            ]);
        }
        rows.extend([
            run("Lobby chat", "chat"),
            run("Who is here", "who"),
            run("Help", "help"),
            run("Quit", "quit"),
        ]);
        rows
    }

    pub fn change(&mut self, setting: usize, is_forward: bool) {
        let count = SETTINGS[setting].1.len();
        self.choices[setting] =
            (self.choices[setting] + if is_forward { 1 } else { count - 1 }) % count;
    }

    /// A game that is one's own is not listed again.
    pub fn list(&self, list: List) -> impl Iterator<Item = &Row> {
        let is_other = move |row: &&Row| {
            let earlier: &[List] = match list {
                List::Own => &[List::Agenda],
                List::Open | List::Live => &[List::Agenda, List::Own],
                _ => &[],
            };
            earlier
                .iter()
                .flat_map(|&it| &self.lists[it as usize])
                .all(|own| own.game.is_none() || own.game != row.game)
        };
        self.lists[list as usize].iter().filter(is_other)
    }

    fn listed(&self) -> Vec<&Action> {
        List::ALL.into_iter().flat_map(|list| self.list(list)).map(|row| &row.action).collect()
    }

    /// None if the chosen row has gone.
    pub fn chosen_action(&self, name: &Name) -> Option<Action> {
        match &self.chosen {
            Some(chosen) => self.listed().contains(&chosen).then(|| chosen.clone()),
            None => self.menu(name).get(self.menu_place).map(|row| row.action.clone()),
        }
    }

    pub fn move_by(&mut self, rows: isize, name: &Name) {
        let moved = |place: usize, count: usize| {
            place.saturating_add_signed(rows).min(count.saturating_sub(1))
        };
        match &self.chosen {
            None => self.menu_place = moved(self.menu_place, self.menu(name).len()),
            Some(chosen) => {
                let listed = self.listed();
                let place = listed.iter().position(|it| *it == chosen);
                self.chosen =
                    listed.get(place.map_or(0, |it| moved(it, listed.len()))).copied().cloned();
            }
        }
    }

    pub fn switch_column(&mut self) {
        self.chosen = self.listed().first().filter(|_| self.chosen.is_none()).copied().cloned();
    }

    /// They are of no use elsewhere, and would be stale on a return. The agenda is always kept current.
    pub fn forget_lists(&mut self) {
        for list in List::ALL.into_iter().filter(|&list| list != List::Agenda) {
            self.lists[list as usize] = Vec::new();
        }
        self.chosen = None;
        self.scroll = 0;
    }

    pub fn set_games(&mut self, list: List, games: &[Summary]) {
        const MOST_FINISHED: usize = 3;
        let mut games: Vec<&Summary> = games.iter().collect();

        games.retain(|game| !game.outcome.is_some_and(|outcome| outcome.reason.is_aborted()));
        games.sort_by_key(|game| (game.outcome.is_some(), game.is_solo && game.outcome.is_none()));
        games.truncate(games.partition_point(|game| game.outcome.is_none()) + MOST_FINISHED);
        self.lists[list as usize] = games.into_iter().map(|game| game_row(list, game)).collect();
    }

    pub fn set_agenda(&mut self, agenda: &Agenda) {
        let row = |item: &AgendaItem| {
            let game = item.summary.game;
            let action = Action::Run(format!("{} {game}", agenda::verb(item.kind)));
            Row {
                label: format!("{game:4} {}", agenda::what_waits(item)),
                action,
                game: Some(game),
            }
        };
        let mut rows: Vec<Row> = Vec::new();
        for row in agenda.0.iter().map(row) {
            // A game with a move to make may have an offer too.
            if rows.iter().all(|listed| listed.action != row.action) {
                rows.push(row);
            }
        }
        self.lists[List::Agenda as usize] = rows;
    }

    pub fn set_lists(&mut self, lists: &LobbyLists, reader: &Name) {
        self.set_games(List::Open, &lists.open);
        self.set_games(List::Live, &lists.live);
        self.set_tournaments(&lists.tournaments, reader);
    }

    fn set_tournaments(&mut self, tournaments: &[Arc<Tournament>], reader: &Name) {
        let tournaments = tournaments.iter().map(Arc::as_ref);
        let row = |it: &Tournament| {
            let (title, clock) = (
                sentences::title(it.plan.variant),
                sentences::stakes(it.plan.clock, it.plan.is_rated),
            );
            let stage = match it.stage {
                Stage::Open => format!("open, {} in", it.entrants.len()),
                Stage::Playing => format!("round {}", it.rounds.len()),
                Stage::Finished | Stage::Cancelled => "finished".to_owned(),
            };
            let title = it.plan.name.as_ref().map_or(title, ToString::to_string);
            let label = format!("{:4} {title}{clock}, by {}: {stage}", it.id, it.organiser);
            Row { game: None, label, action: Action::Run(format!("standings {}", it.id)) }
        };
        let shown = tournaments.clone().filter(|it| it.stage != Stage::Cancelled);
        self.lists[List::Tournaments as usize] = shown.map(row).collect();
        let own = tournaments.clone().find(|it| it.organiser.is_same(reader) && !it.is_over());
        let invited = tournaments.clone().filter(|it| it.is_invited(reader));
        let rows =
            invited.flat_map(invitation_rows).chain(own.into_iter().flat_map(organiser_rows));
        self.lists[List::Organised as usize] = rows.collect();
    }
}

fn invitation_rows(tournament: &Tournament) -> [Row; 2] {
    let Tournament { id, organiser, plan, .. } = tournament;
    let terms = sentences::title(plan.variant) + &sentences::stakes(plan.clock, plan.is_rated);
    [
        Row {
            game: None,
            label: format!("{id:4} {organiser} invites you: {terms}"),
            action: Action::Type(format!("enter {id}"), "Enter agrees to play. Esc goes back."),
        },
        Row {
            game: None,
            label: format!("{id:4} Decline"),
            action: Action::Run(format!("tournament leave {id}")),
        },
    ]
}

fn organiser_rows(tournament: &Tournament) -> Vec<Row> {
    let (id, round) = (tournament.id, tournament.rounds.len() + 1);
    let run = |label: &str, line| Row {
        game: None,
        label: format!("{id:4} {label}"),
        action: Action::Run(line),
    };
    let ask = |label: &str, verb: &str, advice| Row {
        game: None,
        label: format!("{id:4} {label}"),
        action: Action::Type(format!("tournament {verb} {id} "), advice),
    };
    let is_held = tournament.pace == Pace::Held;
    let start = if tournament.stage == Stage::Open || tournament.has_rounds_left() {
        Some(run(&format!("Start round {round}"), format!("tournament start {id} round {round}")))
    } else {
        is_held.then(|| run("Finish", format!("tournament start {id}")))
    };
    let hold = (!is_held).then(|| run("Hold the next round", format!("tournament hold {id}")));
    let others = [
        ask("Invite a player", "add", "Type their account's name, and Enter."),
        ask("Remove a player", "remove", "Type their name, and Enter."),
        ask("Announce", "announce", "Type it, and Enter."),
        ask("Set a result", "result", "Type the game's number and the score, such as 7 40-24."),
        run("Crosstable", format!("standings {id} crosstable")),
        ask("Cancel it", "cancel", "Enter ends it and its games. Esc keeps it."),
    ];
    start.into_iter().chain(hold).chain(others).collect()
}

fn game_row(list: List, game: &Summary) -> Row {
    let names: Vec<String> = game.names.iter().flatten().map(Name::marked).collect();
    let players = if game.is_solo { format!("{} alone", names[0]) } else { names.join(" - ") };
    let stakes = sentences::stakes(game.conditions().clock, game.conditions().is_rated);
    let state = match game.status() {
        Status::Finished => format!(": {}", listing::state(game)),
        Status::Waiting => " waits".to_owned(),
        Status::Playing => String::new(),
    };
    let verb = match list {
        _ if game.outcome.is_some() => "replay",
        List::Agenda | List::Own => "resume",
        List::Open => "join",
        List::Live | List::Organised | List::Tournaments => "watch",
    };
    let label =
        format!("{:4} {}{stakes}, {players}{state}", game.game, sentences::title(game.variant()));
    Row { game: Some(game.game), label, action: Action::Run(format!("{verb} {}", game.game)) }
}
