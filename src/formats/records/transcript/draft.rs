//! The lines of a transcript that are read as one game, and whether a further line belongs to it.

use super::shape::{
    first_number, has_later_number, is_like_square, is_readable, is_unlabelled, is_worded_result,
    split_label, split_name, split_set_up,
};
use crate::domain::game::Start;
use crate::formats::Quoted;
use crate::formats::records::found::Found;
use crate::formats::records::movetext::read_words;
use crate::formats::records::record::{GameRecord, Trial, known};
use crate::formats::records::results::stated;
use crate::formats::records::sensei::Fields;

/// Nothing wraps a run of squares that is shorter.
const NARROWEST_MARGIN: usize = 40;
/// Far more than a game's moves take. It bounds how much is read again for each further line.
const MOST_GAME_BYTES: usize = 4_096;

/// The lines so far that are read as one game.
#[derive(Clone)]
pub struct Draft {
    /// What stands before the moves.
    head: GameRecord,
    moves: String,
    pub record: GameRecord,
    pub trial: Trial,
    has_result: bool,
    /// A name follows its moves, so it is whole.
    is_named: bool,
    lines: usize,
    is_numbered: bool,
    /// One of its lines has blanks between the moves or is long, so that it could have been wrapped.
    is_wrappable: bool,
    /// Each line as a game of its own, if there are several and each is one.
    pub apart: Vec<GameRecord>,
}

impl Draft {
    pub fn of_line(line: &str) -> Draft {
        let mut head = GameRecord::default();
        let named = split_name(line);
        let moves = match split_set_up(line) {
            Some((position, moves)) => {
                head.start = Start::Othello(position);
                moves.unwrap_or_else(|| {
                    head.refuse("it is a position (OBF), not a game");
                    ""
                })
            }
            None if let Some((moves, name)) = named => {
                if is_worded_result(name) {
                    head.add_result(name, stated(name));
                } else {
                    head.provenance.event = known(name);
                }
                moves
            }
            None => {
                let (label, moves) = split_label(line);
                head.provenance.event = known(label);
                moves.trim()
            }
        };
        let mut draft = Draft::read(head, moves.to_owned());
        draft.is_named = named.is_some();
        let has_blanks = moves.contains(char::is_whitespace);
        draft.is_numbered = has_blanks && first_number(line).is_some();
        draft.is_wrappable = has_blanks || line.len() >= NARROWEST_MARGIN;
        draft
    }

    fn read(head: GameRecord, moves: String) -> Draft {
        let mut record = head.clone();
        let has_result = read_words(&moves, &mut record);
        Draft {
            head,
            moves,
            trial: record.trial(),
            record,
            has_result,
            is_named: false,
            lines: 1,
            is_numbered: false,
            is_wrappable: false,
            apart: Vec::new(),
        }
    }

    /// A line can be broken at a blank, or inside a square.
    fn followed_by(&self, more: &str) -> Draft {
        let [spaced, unspaced] = [" ", ""]
            .map(|gap| Draft::read(self.head.clone(), format!("{}{gap}{more}", self.moves)));
        let rank = |draft: &Draft| (draft.trial.legal, draft.trial.is_sound);
        if rank(&unspaced) > rank(&spaced) { unspaced } else { spaced }
    }

    /// This game with `line` added, unless that is something of its own. `own` is the line alone.
    pub fn continued(&self, line: &str, own: &Draft) -> Option<Draft> {
        let is_bare = is_unlabelled(line);
        let is_later = is_bare && has_later_number(line);
        let is_closed =
            self.has_result || self.is_named || (self.trial.is_over && own.record.has_moves());
        let is_beginning = (own.trial.is_sound && (own.is_named || line.starts_with("1.")))
            || split_set_up(line).is_some();
        let is_too_long = self.moves.len() + line.len() > MOST_GAME_BYTES;
        if is_beginning || is_too_long || (is_closed && !is_later) {
            return None;
        }
        let mut joined = self.followed_by(if is_bare { line } else { &own.moves });
        let belongs = if !joined.trial.is_sound && is_later {
            // A numbered pair is never three moves.
            !own.trial.is_sound || own.trial.legal < 3
        } else if !joined.trial.is_sound {
            self.may_go_on_badly(line, own, &joined)
        } else if is_bare {
            is_later || joined.has_result || joined.record.plies() > self.record.plies()
        } else {
            !own.trial.is_sound && joined.trial.legal > self.trial.legal
        };
        if !belongs {
            return None;
        }
        if !is_bare {
            joined = joined.doubted(line);
        }
        joined.lines = self.lines + 1;
        joined.is_numbered = self.is_numbered || is_later;
        joined.is_wrappable = self.is_wrappable || own.is_wrappable;
        if self.is_list() && own.is_game() && joined.trial.is_sound && !joined.is_numbered {
            joined.apart =
                if self.lines == 1 { vec![self.record.clone()] } else { self.apart.clone() };
            joined.apart.push(own.record.clone());
        }
        Some(joined)
    }

    /// Whether a line that is no legal continuation may be one all the same, with a slip somewhere.
    fn may_go_on_badly(&self, line: &str, own: &Draft, joined: &Draft) -> bool {
        // No square is played twice.
        let fits = self.trial.squares & own.trial.squares == 0;
        let is_wrapped = self.lines > 1 && self.apart.is_empty();
        let gain = joined.trial.legal.saturating_sub(self.trial.legal);
        let is_bare = is_unlabelled(line);
        if !line.split_whitespace().any(is_like_square) {
            false
        } else if !is_bare && self.trial.is_sound {
            // What passes for its label may be a misspelt square.
            let is_moves = is_readable(line) && !line.contains(':');
            self.is_wrappable && fits && own.trial.legal == 0 && is_moves
        } else if own.trial.is_sound {
            let is_broken = !self.trial.is_sound && self.is_wrappable;
            fits && own.trial.legal < 3 && (is_wrapped || is_broken)
        } else if is_wrapped || self.is_wrappable {
            fits || gain >= own.trial.legal
        } else {
            gain > 0 && gain >= own.trial.legal
        }
    }

    /// Refuses the game, because `line` has both words and squares.
    pub fn doubted(mut self, line: &str) -> Draft {
        self.head.refuse(format_args!(
            "{} may be its next moves or a remark. Remove the words, or the line",
            Quoted(line)
        ));
        let Draft { record, trial, .. } = Draft::read(self.head.clone(), self.moves.clone());
        Draft { record, trial, apart: Vec::new(), ..self }
    }

    fn is_game(&self) -> bool {
        self.trial.is_sound && self.record.has_moves()
    }

    /// Whether each of its lines is a game too.
    fn is_list(&self) -> bool {
        if self.lines == 1 { self.is_game() } else { !self.apart.is_empty() }
    }

    pub fn finish(mut self, fields: &Fields, found: &mut Vec<Found>) {
        if !fields.is_empty() {
            // The fields are those of one game, so its lines are not several.
            fields.describe(&mut self.record);
            self.apart.clear();
        }
        let is_list = !self.apart.is_empty();
        if is_list && !self.is_wrappable {
            found.extend(self.apart.into_iter().map(GameRecord::found));
            return;
        }
        if is_list {
            self.record.refuse(format_args!(
                "its {} lines may be one game or several. Join them, or end each game with \" *\"",
                self.lines
            ));
        }
        let mut game = self.record.found();
        if self.lines > 1 && !is_list && !self.trial.is_sound {
            game = game.with_remark(format_args!("{} lines are read as this game", self.lines));
        }
        found.push(game);
    }
}
