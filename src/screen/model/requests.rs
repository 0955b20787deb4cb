//! The lines that the screen sends, and what it wants of each reply. Replies come in order.

use std::collections::VecDeque;

use crate::protocol::{Addressed, parse};
use crate::server::connection::Input;

#[derive(Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The user typed this command. None if the line is no command.
    User(Option<Box<Addressed>>),
    /// The game that is to be shown.
    Board,
    /// The replay, with the review that has just been made.
    Scene,
    /// The events of the game or of the replay.
    History {
        is_replay: bool,
    },
    /// The lobby's lists, or the agenda. Notices then keep them current.
    Lists,
    OwnGames,
    Progress,
    /// The analysis board, on which this move is then to be tried.
    BoardForMove(String),
    /// What other games did in the analysis board's position.
    Explorer,
    Muted,
}

#[derive(Default)]
pub struct Requests {
    unsent: VecDeque<Input>,
    /// The purpose of each reply to come, with its line if the screen sent that by itself.
    unanswered: VecDeque<(Purpose, String)>,
}

impl Requests {
    pub fn ask_for_user(&mut self, line: String) {
        self.unanswered.push_back((Purpose::User(parse(&line).ok().map(Box::new)), String::new()));
        self.unsent.push_back(Input::Line(Ok(line)));
    }

    pub fn ask(&mut self, purpose: Purpose, line: String) {
        self.unanswered.push_back((purpose, line.clone()));
        self.unsent.push_back(Input::Automatic(line));
    }

    /// Like `ask`, unless that very reply is on its way.
    pub fn ask_once(&mut self, purpose: Purpose, line: String) {
        if !self.unanswered.iter().any(|(asked_for, asked)| *asked_for == purpose && *asked == line)
        {
            self.ask(purpose, line);
        }
    }

    pub fn next_line(&mut self) -> Option<Input> {
        self.unsent.pop_front()
    }

    pub fn unsent(&self) -> usize {
        self.unsent.len()
    }

    pub fn awaits(&self, is_it: impl Fn(&Purpose) -> bool) -> bool {
        self.unanswered.iter().any(|(purpose, _)| is_it(purpose))
    }

    /// The purpose of the reply that comes next.
    pub fn next_purpose(&self) -> Option<&Purpose> {
        self.unanswered.front().map(|(purpose, _)| purpose)
    }

    pub fn answered(&mut self) -> Option<Purpose> {
        self.unanswered.pop_front().map(|(purpose, _)| purpose)
    }
}
