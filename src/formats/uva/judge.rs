//! Plays a file's games through the same `decide` and `evolve` as live ones.

use super::output;
use super::reader::{Cause, FileError, Reader, Request};
use crate::domain::game::{
    self, Action, Command, Decision, Game, GameId, Name, Origin, Player, Refusal, Seq, Setup,
    Sides, Start, Status,
};
use crate::formats::lines::{TextLine, content};
use crate::rules::{IllegalMove, Kind, Move, Position};

/// What a line did, for a caller that logs the games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Create(Setup),
    /// `seen` is the last event of the game before the move.
    Play {
        played: Move,
        seen: Seq,
    },
}

/// Turns a file's lines into its output.
#[derive(Default)]
pub struct Judge {
    reader: Reader,
    game: Option<Game>,
}

impl Judge {
    /// For a file of which that many blank lines have gone by.
    pub fn after_blank_lines(count: u64) -> Judge {
        Judge { reader: Reader::after_blank_lines(count), game: None }
    }

    /// Adds the output of the next line to `out`, and tells `record` what it did.
    pub fn feed(
        &mut self,
        line: &TextLine,
        out: &mut String,
        mut record: impl FnMut(Effect),
    ) -> Result<(), FileError> {
        let mut requests = Vec::new();
        self.reader.read(line, &mut requests)?;
        for request in requests {
            let effect = self.take(request, out).map_err(|why| {
                let text = content(line.as_deref().unwrap_or_default()).to_owned();
                self.reader.error(Cause::Illegal { text, why })
            })?;
            if let Some(effect) = effect {
                record(effect);
            }
        }
        Ok(())
    }

    pub fn lines_read(&self) -> u64 {
        self.reader.lines_read()
    }

    /// Whether the file has said that it is over.
    pub fn is_complete(&self) -> bool {
        self.reader.is_complete()
    }

    pub fn is_between_games(&self) -> bool {
        self.reader.is_between_games()
    }

    /// Checks that the file may end here.
    pub fn finish(&self) -> Result<(), FileError> {
        self.reader.finish()
    }

    fn take(&mut self, request: Request, out: &mut String) -> Result<Option<Effect>, IllegalMove> {
        match (request, &mut self.game) {
            (Request::Begin(start), _) => return Ok(Some(self.begin(start, out))),
            (Request::List, Some(game)) => {
                if let Position::Othello(position) = game.view().position {
                    *out += &output::legal_moves(&position);
                }
            }
            (Request::Quit, Some(game)) => *out += &output::rows(&game.view().position),
            // UVa 141 lists all 2N moves, and those after the deciding one are not played.
            (Request::Play(_), Some(game))
                if game.kind() == Kind::Spot && game.status() == Status::Finished => {}
            (Request::Play(played), Some(game)) => {
                let played = played?;
                let seen = game.seq();
                play(game, played)?;
                *out += &output::after_move(&game.view());
                return Ok(Some(Effect::Play { played, seen }));
            }
            (_, None) => {}
        }
        Ok(None)
    }

    fn begin(&mut self, start: Start, out: &mut String) -> Effect {
        if self.game.is_some() && start.kind() == Kind::Othello {
            out.push('\n');
        }
        let creator = Player { name: Name::guest(), key: None };
        let setup = Setup::plain(start, creator, None, Origin::Piped);
        self.game = game::replay(GameId(0), game::create(setup.clone(), &[], 0)).ok();
        Effect::Create(setup)
    }
}

fn play(game: &mut Game, played: Move) -> Result<(), IllegalMove> {
    let command = Command::Act { by: Sides::Both, action: Action::Move(played), seen: None };
    match game::decide(game, &command, &game::Context::at(0)) {
        Ok(Decision::Log(events)) => {
            for event in events {
                game::evolve(game, event).or(Err(IllegalMove::Ended))?;
            }
            Ok(())
        }
        Err(Refusal::Illegal(_, why)) => Err(why),
        _ => Err(IllegalMove::Ended),
    }
}
