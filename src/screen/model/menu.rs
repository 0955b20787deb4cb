//! The lobby's menu, and the terms of a new game that are set in it.

use super::rows::{Action, Row};
use crate::domain::game::Name;

struct Setting {
    title: &'static str,
    /// Each value's label, and the words that it adds to a command. The first is the default.
    values: &'static [(&'static str, &'static str)],
}

const SETTINGS: [Setting; 4] = [
    Setting {
        title: "Game",
        values: &[
            ("Othello", "othello"),
            ("Spot 3x3", "spot 3"),
            ("Spot 5x5", "spot 5"),
            ("Spot 8x8", "spot 8"),
            ("Spot 15x15", "spot 15"),
            ("Spot 50x50", "spot 50"),
        ],
    },
    Setting {
        title: "Clock",
        values: &[
            ("none", ""),
            ("1+0", " clock 1+0"),
            ("3+2", " clock 3+2"),
            ("5+3", " clock 5+3"),
            ("15+10", " clock 15+10"),
            ("1 day", " days 1"),
            ("3 days", " days 3"),
        ],
    },
    Setting {
        title: "Bot",
        values: &[
            ("level 2", "2"),
            ("level 3", "3"),
            ("level 4", "4"),
            ("level 5", "5"),
            ("level 1", "1"),
        ],
    },
    Setting { title: "Rated", values: &[("no", ""), ("yes", " rated")] },
];

const PASSWORD_ADVICE: &str = "Type a name, a blank and a password, which is not shown.";

#[derive(Default)]
pub struct Menu {
    /// The index of each setting's value.
    choices: [usize; SETTINGS.len()],
}

impl Menu {
    pub fn rows(&self, name: &Name) -> Vec<Row> {
        let [game, clock, level, rated] = std::array::from_fn(|setting| {
            let (_, words) = SETTINGS[setting].values[self.choices[setting]];
            words
        });
        let rated = if name.is_account() { rated } else { "" };
        let kind = game.split(' ').next().unwrap_or(game);
        let row = |label: &str, action| Row { game: None, label: label.to_owned(), action };
        let mut rows = vec![
            row("Play the bot", Action::Run(format!("new {game} vs bot {level}{clock}"))),
            row("Play anyone", Action::Run(format!("play {game}{clock}{rated}"))),
            row(
                "Open a game for a friend",
                Action::Run(format!("new {game} vs anyone private{clock}{rated}")),
            ),
            row("Play both sides", Action::Run(format!("new {game}"))),
            row("Analysis board", Action::Run(format!("analyse {game}"))),
            row("Learn to play", Action::Run(format!("learn {kind}"))),
            row("Rules", Action::Run(format!("rules {kind}"))),
        ];
        // Only an account has the last setting, which is whether games are rated.
        let shown = if name.is_account() { SETTINGS.len() } else { SETTINGS.len() - 1 };
        for (index, setting) in SETTINGS[..shown].iter().enumerate() {
            let (label, _) = setting.values[self.choices[index]];
            rows.push(row(&format!("{:6} < {label} >", setting.title), Action::Change(index)));
        }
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
        let count = SETTINGS[setting].values.len();
        self.choices[setting] =
            (self.choices[setting] + if is_forward { 1 } else { count - 1 }) % count;
    }
}
