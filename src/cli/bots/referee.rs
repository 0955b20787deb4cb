//! Plays one game of a match, keeps its clocks, and rules on what goes wrong.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};

use super::entrant::Entrant;
use super::player::{Player, Turn};
use super::process::NotStarted;
use super::venue::ServerGame;
use crate::domain::game::TimeControl;
use crate::engine::openings;
use crate::rules::{Ending, Line, Seat, othello};

/// An engine has this long to start, and to get ready for a game. That is not on its clock.
const LONGEST_START: Duration = Duration::from_secs(10);

/// What holds for every game of a match.
pub struct Terms {
    pub entrants: Vec<Entrant>,
    pub clock: Option<TimeControl>,
    /// How long a move may take where there is no clock.
    pub move_limit: Duration,
    /// The server on which the games are to be played too.
    pub address: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Fixture {
    /// Its place in the match, from 1.
    pub number: u64,
    /// The indexes of Black and White among the entrants.
    pub players: [usize; 2],
    pub opening: u16,
    pub seed: u64,
}

/// A game that ended before its last move.
pub struct Forfeit {
    pub loser: Seat,
    pub cause: String,
}

pub struct PlayedGame {
    pub fixture: Fixture,
    /// Its number on the server, or else in the match.
    pub game: u64,
    pub line: Line,
    pub forfeit: Option<Forfeit>,
}

impl PlayedGame {
    /// Black's discs and White's. Empty squares go to the winner, and a forfeit loses all.
    pub fn score(&self) -> [u8; 2] {
        match (&self.forfeit, self.line.ending()) {
            (Some(forfeit), _) => Seat::BOTH.map(|seat| if seat == forfeit.loser { 0 } else { 64 }),
            (None, Some(Ending::NoMoves(discs))) => othello::score(discs),
            _ => [32, 32],
        }
    }
}

/// Plays game after game, and keeps the last one's engines running for the next.
pub struct Referee<'a> {
    terms: &'a Terms,
    is_interrupted: &'a AtomicBool,
    running: Vec<(usize, Box<dyn Player>)>,
}

impl<'a> Referee<'a> {
    pub fn new(terms: &'a Terms, is_interrupted: &'a AtomicBool) -> Referee<'a> {
        Referee { terms, is_interrupted, running: Vec::new() }
    }

    /// It fails only for what is no player's fault, which ends the match.
    pub fn play(&mut self, fixture: Fixture) -> anyhow::Result<PlayedGame> {
        let mut line = Line::othello(othello::Position::START);
        for played in openings::moves(fixture.opening).context("there is no such opening")? {
            line.play(played)?;
        }
        let entrants = &self.terms.entrants;
        self.running
            .retain(|&(index, _)| fixture.players.contains(&index) && entrants[index].is_process());
        let mut forfeit = None;
        for seat in Seat::BOTH {
            match self.prepare(fixture, seat) {
                Err(error) if error.is::<NotStarted>() => return Err(error),
                Err(error) => {
                    self.dismiss(fixture, seat);
                    forfeit.get_or_insert(Forfeit { loser: seat, cause: error.to_string() });
                }
                Ok(()) => {}
            }
        }
        let players = fixture.players.map(|index| &entrants[index]);
        let open =
            |address: &str| ServerGame::open(address, players, fixture.opening, self.terms.clock);
        let mut server = self.terms.address.as_deref().map(open).transpose()?;
        if forfeit.is_none() {
            forfeit = self.play_moves(fixture, &mut line, &mut server)?;
        }
        if self.is_interrupted.load(Ordering::Relaxed) && line.ending().is_none() {
            server.as_mut().map(ServerGame::break_off).transpose()?;
            bail!("interrupted");
        }
        if let Some(Forfeit { loser, .. }) = forfeit {
            self.dismiss(fixture, loser);
            server.as_mut().map(|server| server.act(loser, "resign")).transpose()?;
        }
        let game = server.map_or(fixture.number, |server| server.game);
        Ok(PlayedGame { fixture, game, line, forfeit })
    }

    /// An engine that has failed is started afresh for its next game.
    fn dismiss(&mut self, fixture: Fixture, seat: Seat) {
        self.running.retain(|&(index, _)| index != fixture.players[seat.index()]);
    }

    fn player(&mut self, fixture: Fixture, seat: Seat) -> Option<&mut Box<dyn Player>> {
        let own =
            self.running.iter_mut().find(|(index, _)| *index == fixture.players[seat.index()]);
        own.map(|(_, player)| player)
    }

    fn prepare(&mut self, fixture: Fixture, seat: Seat) -> anyhow::Result<()> {
        let deadline = Instant::now() + LONGEST_START;
        if self.player(fixture, seat).is_none() {
            let index = fixture.players[seat.index()];
            let seed = fixture.seed ^ seat.index() as u64;
            self.running.push((index, self.terms.entrants[index].start(seed, deadline)?));
        }
        let clock = self.terms.clock.map(|clock| Duration::from_millis(clock.initial_ms.into()));
        let player = self.player(fixture, seat).context("the engine is not running")?;
        player.prepare(fixture.number, clock, Some(deadline))
    }

    fn play_moves(
        &mut self,
        fixture: Fixture,
        line: &mut Line,
        server: &mut Option<ServerGame>,
    ) -> anyhow::Result<Option<Forfeit>> {
        let millis = |millis: u32| Duration::from_millis(millis.into());
        let mut clocks = [self.terms.clock.map(|clock| millis(clock.initial_ms)); 2];
        let increment = self.terms.clock.map_or(Duration::ZERO, |clock| millis(clock.increment_ms));
        while line.ending().is_none() && !self.is_interrupted.load(Ordering::Relaxed) {
            let seat = line.mover();
            let lose = |cause: String| Ok(Some(Forfeit { loser: seat, cause }));
            let time_left = clocks[seat.index()];
            let allowed = time_left.unwrap_or(self.terms.move_limit);
            let player = self.player(fixture, seat).context("the engine is not running")?;
            let began = Instant::now();
            let chosen = player.choose(Turn { line, time_left, deadline: Some(began + allowed) });
            let spent = began.elapsed();
            let played = match chosen {
                _ if spent >= allowed && time_left.is_some() => return lose("time".to_owned()),
                Err(error) => return lose(error.to_string()),
                Ok(None) => return lose("resigned".to_owned()),
                Ok(Some(played)) => played,
            };
            if let Err(why) = line.preview(played) {
                return lose(format!("{played} is illegal: {why}"));
            }
            if let Some(server) = server
                && !server.act(seat, &played.to_string())?
            {
                return lose("time".to_owned());
            }
            line.play(played)?;
            clocks[seat.index()] = time_left.map(|left| left.saturating_sub(spent) + increment);
        }
        Ok(None)
    }
}
