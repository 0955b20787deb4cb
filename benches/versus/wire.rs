//! The one client that talks to all the servers, and the games that it plays.

use std::io::Write;
use std::sync::LazyLock;

use fliplog::rules::{Line, Move, Position, Seat, othello};

use crate::peer::{Kind, Peer};
use crate::transport::Socket;

pub type Game = Vec<(Seat, String)>;

/// A whole game of random legal moves.
pub fn random_line(random: &mut fastrand::Rng) -> Line {
    let mut line = Line::othello(othello::Position::START);
    while let (None, Position::Othello(position)) = (line.ending(), line.position()) {
        let mover = if position.must_pass() { position.pass() } else { position };
        line.play(Move::Othello(random.choice(mover.legal()).unwrap())).unwrap();
    }
    line
}

static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(220);
    let as_text = |line: Line| {
        line.moves().iter().map(|(seat, played)| (*seat, played.to_string())).collect()
    };
    (0..1_009).map(|_| as_text(random_line(&mut random))).collect()
});

pub fn game(number: usize) -> &'static Game {
    &GAMES[number % GAMES.len()]
}

/// The commands of one connection's endless run of solo games.
pub struct Script {
    kind: Kind,
    game: usize,
    /// The index of the next move. None until the game is created.
    next: Option<usize>,
}

impl Script {
    pub fn new(kind: Kind, connection: usize) -> Script {
        Script { kind, game: connection * 100_000, next: None }
    }

    /// Adds the next command. True if it is a move.
    pub fn write_next(&mut self, out: &mut Vec<u8>) -> bool {
        if self.next.is_none() && matches!(self.kind, Kind::Fliplog | Kind::Floor) {
            self.next = Some(0);
            out.extend(b"new othello\n");
            return false;
        }
        let (index, moves) = (self.next.unwrap_or(0), game(self.game));
        let played = &moves[index].1;
        match self.kind {
            Kind::Redis => {
                let key = format!("game:{}", self.game);
                write!(out, "*5\r\n$4\r\nXADD\r\n${}\r\n{key}\r\n$1\r\n*\r\n$4\r\nmove\r\n$2\r\n{played}\r\n", key.len())
            }
            Kind::Fliplog | Kind::Echo | Kind::Floor => writeln!(out, "{played}"),
        }
        .unwrap();
        self.next = Some(index + 1).filter(|&next| next < moves.len());
        self.game += usize::from(self.next.is_none());
        true
    }
}

pub struct Wire {
    kind: Kind,
    socket: Socket,
    buffer: Vec<u8>,
    /// How much of the buffer has been handed out as lines.
    taken: usize,
}

impl Wire {
    /// Returns after one round trip.
    pub async fn connect(peer: &Peer) -> Wire {
        let (kind, socket) = (peer.kind, Socket::connect(peer).await);
        let mut wire = Wire { kind, socket, buffer: Vec::new(), taken: 0 };
        wire.send(if kind == Kind::Redis { b"ECHO hello\r\n" } else { b"style json\n" }).await;
        wire.replies(1).await;
        wire
    }

    pub async fn send(&mut self, bytes: &[u8]) {
        self.socket.send(bytes).await;
    }

    /// Reads lines up to the first that `is_wanted`, and gives it.
    pub async fn until(&mut self, mut is_wanted: impl FnMut(&[u8]) -> bool) -> &[u8] {
        loop {
            while let Some(length) = memchr::memchr(b'\n', &self.buffer[self.taken..]) {
                let line = self.taken..self.taken + length;
                self.taken = line.end + 1;
                if is_wanted(&self.buffer[line.clone()]) {
                    return &self.buffer[line];
                }
            }
            self.buffer.drain(..std::mem::take(&mut self.taken));
            self.socket.receive(&mut self.buffer).await;
        }
    }

    /// Waits for that many replies, which must all be successes, and gives the last.
    pub async fn replies(&mut self, mut count: usize) -> &[u8] {
        let kind = self.kind;
        self.until(|line| {
            let is_refusal = line.starts_with(b"{\"ok\":false") || line.starts_with(b"-");
            assert!(!is_refusal, "{}", String::from_utf8_lossy(line));
            count -= usize::from(match kind {
                Kind::Fliplog | Kind::Floor => line.starts_with(b"{\"ok\""),
                Kind::Redis => !line.starts_with(b"$"),
                Kind::Echo => true,
            });
            count == 0
        })
        .await
    }

    /// The `game` of the next reply.
    pub async fn game_number(&mut self) -> u64 {
        let reply: serde_json::Value = serde_json::from_slice(self.replies(1).await).unwrap();
        reply["game"].as_u64().unwrap()
    }
}
