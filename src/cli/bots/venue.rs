//! Plays a match's game on a server too, so that it can be watched and reviewed.

use anyhow::Context;

use super::connection::{Connection, granted, text};
use super::entrant::Entrant;
use crate::domain::game::TimeControl;
use crate::rules::Seat;

pub struct ServerGame {
    pub game: u64,
    /// Black's connection, and White's.
    seats: [Connection; 2],
}

/// A player is one guest in all their games, so that the server's totals are theirs.
fn connect(address: &str, entrant: &Entrant) -> anyhow::Result<Connection> {
    let mut server =
        Connection::open(address).with_context(|| format!("cannot reach {address}"))?;
    let own_token = granted(server.ask("token")?)?;
    let token = entrant.guest_token.get_or_init(|| text(&own_token["token"]).to_owned());
    granted(server.ask(&format!("relogin guest {token}"))?)?;
    let is_in_name = |mark: char| mark.is_ascii_alphanumeric() || mark == '_';
    let name = entrant.label.chars().map(|mark| if is_in_name(mark) { mark } else { '-' });
    // If that is taken or no name, it plays as a guest with none.
    server.ask(&format!("name {}", name.take(20).collect::<String>()))?;
    Ok(server)
}

impl ServerGame {
    pub fn open(
        address: &str,
        [black, white]: [&Entrant; 2],
        opening: u16,
        clock: Option<TimeControl>,
    ) -> anyhow::Result<ServerGame> {
        let mut seats = [connect(address, black)?, connect(address, white)?];
        let clock = clock.map(|clock| format!("clock {clock}")).unwrap_or_default();
        let new = format!("new othello vs anyone private opening {opening} {clock}");
        let created = granted(seats[0].ask(&new)?)?;
        let game = created["game"].as_u64().context("the server names no game")?;
        granted(seats[1].ask(&format!("join {game} invite {}", text(&created["invite"])))?)?;
        Ok(ServerGame { game, seats })
    }

    /// Sends a move or another action. False if the server has ended the game, as it does when a flag falls.
    pub fn act(&mut self, seat: Seat, action: &str) -> anyhow::Result<bool> {
        let server = &mut self.seats[seat.index()];
        let reply = server.ask(&format!("{}: {action}", self.game))?;
        server.forget_pushes();
        if reply["error"] == "game-over" { Ok(false) } else { granted(reply).map(|_| true) }
    }

    /// Ends a game that will not be finished. No result fits that better than an agreed draw.
    pub fn break_off(&mut self) -> anyhow::Result<()> {
        self.act(Seat::First, "draw")?;
        self.act(Seat::Second, "accept").map(drop)
    }
}
