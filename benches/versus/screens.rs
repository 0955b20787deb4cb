//! What a full screen costs: bytes for a move, memory while it is idle, and time while clocks tick.

use std::sync::Arc;
use std::time::{Duration, Instant};

use russh::client;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::harness::AnyHostKey;
use crate::peer::{self, Kind, Peer};
use crate::transport::Duplex;
use crate::wire::{self, Wire};
use crate::{load, report};

const SCREENS: usize = 1_000;
const TICKING: Duration = Duration::from_secs(10);
/// Longer than the gap between two frames.
const QUIET: Duration = Duration::from_millis(60);
/// A terminal's answer to the screen's probe, if it reads UTF-8.
const HAS_UNICODE: &str = "\x1b[1;2R";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Lines,
    Telnet([u8; 2]),
    Ssh,
}

const USUAL: Way = Way::Telnet([80, 24]);

struct User {
    stream: Box<dyn Duplex>,
    _ssh: Option<client::Handle<AnyHostKey>>,
}

impl User {
    async fn connect(peer: &Peer, way: Way) -> User {
        let socket =
            TcpStream::connect(if way == Way::Ssh { peer.ssh.unwrap() } else { peer.address });
        let mut socket = socket.await.unwrap();
        socket.set_nodelay(true).unwrap();
        let mut user = match way {
            Way::Lines => {
                socket.write_all(b"color on\r\n").await.unwrap();
                return User { stream: Box::new(socket), _ssh: None };
            }
            Way::Telnet([columns, rows]) => {
                let agreement = [
                    255, 253, 1, 255, 253, 3, 255, 252, 24, 255, 251, 31, 255, 250, 31, 0, columns,
                    0, rows, 255, 240,
                ];
                socket.write_all(&[&b"screen\r\n"[..], &agreement].concat()).await.unwrap();
                User { stream: Box::new(socket), _ssh: None }
            }
            Way::Ssh => {
                let mut ssh =
                    client::connect_stream(Arc::default(), socket, AnyHostKey).await.unwrap();
                assert!(ssh.authenticate_none("guest").await.unwrap().success());
                let channel = ssh.channel_open_session().await.unwrap();
                channel.request_pty(false, "xterm-256color", 80, 24, 0, 0, &[]).await.unwrap();
                channel.request_shell(false).await.unwrap();
                User { stream: Box::new(channel.into_stream()), _ssh: Some(ssh) }
            }
        };
        user.stream.write_all(HAS_UNICODE.as_bytes()).await.unwrap();
        user
    }

    async fn enter(&mut self, line: &str) {
        self.stream.write_all(format!("{line}\r\n").as_bytes()).await.unwrap();
    }

    /// A screen is sent only the cells that change, so its text shows only in a terminal.
    async fn read_until(&mut self, text: &str) {
        let (mut terminal, mut buffer) = (vt100::Parser::default(), [0; 4_096]);
        while !terminal.screen().contents().contains(text) {
            match timeout(TICKING, self.stream.read(&mut buffer)).await {
                Ok(Ok(length @ 1..)) => terminal.process(&buffer[..length]),
                _ => panic!("never saw {text} in:\n{}", terminal.screen().contents()),
            }
        }
    }

    /// How many bytes come before the next pause.
    async fn drain(&mut self) -> usize {
        let (mut buffer, mut bytes) = ([0; 4_096], 0);
        while let Ok(read) = timeout(QUIET, self.stream.read(&mut buffer)).await {
            bytes += Some(read.unwrap()).filter(|&length| length > 0).expect("the server closed");
        }
        bytes
    }
}

fn on_fresh<T>(work: impl AsyncFnOnce(&Peer) -> T) -> T {
    let data = peer::folder();
    let peer = Peer::start(Kind::Fliplog, data.path(), &["--ssh", "127.0.0.1:0"]);
    load::runtime().block_on(work(&peer))
}

/// What each of two players is sent for each move of three random games with clocks, sorted.
fn bytes_for_moves(way: Way) -> Vec<f64> {
    on_fresh(async |peer| {
        let (mut players, mut sizes) =
            ([User::connect(peer, way).await, User::connect(peer, way).await], Vec::new());
        for game in 1..=3 {
            let start =
                [(0, "new othello vs anyone clock 15+10".to_owned()), (1, format!("join {game}"))];
            let moves =
                wire::game(game).iter().map(|(seat, played)| (*seat as usize, played.clone()));
            for (count, (mover, line)) in start.into_iter().chain(moves).enumerate() {
                players[mover].enter(&line).await;
                let [black, white] = &mut players;
                let (black, white) = tokio::join!(black.drain(), white.drain());
                sizes.extend([black as f64, white as f64].into_iter().filter(|_| count >= 2));
            }
        }
        sizes.sort_by(f64::total_cmp);
        sizes
    })
}

/// Both seats of 500 games, in which Black's clock runs.
async fn seat_all(peer: &Peer, way: Way) -> Vec<User> {
    let mut users = Vec::new();
    for game in 1..=SCREENS / 2 {
        for (line, sign) in [
            ("new othello vs anyone clock 60+0".to_owned(), "Waiting"),
            (format!("join {game}"), "Waiting"),
        ] {
            let mut user = User::connect(peer, way).await;
            user.enter(&line).await;
            user.read_until(sign).await;
            users.push(user);
        }
    }
    users
}

/// The share of a core that the server takes while each user does `work`, which counts its reads.
async fn share_of_core<U, F>(
    peer: &Peer,
    users: Vec<U>,
    work: impl Fn(usize, U) -> F,
) -> (f64, usize)
where
    F: Future<Output = (U, usize)> + Send + 'static,
    U: Send + 'static,
{
    let (start, before) = (Instant::now(), peer.processor_seconds());
    let done = users
        .into_iter()
        .enumerate()
        .map(|(index, user)| work(index, user))
        .collect::<JoinSet<_>>()
        .join_all()
        .await;
    let share = (peer.processor_seconds() - before) / start.elapsed().as_secs_f64();
    (share, done.iter().map(|(_, reads)| reads).sum())
}

async fn watch_clock(_: usize, mut user: User) -> (User, usize) {
    let (mut buffer, mut reads) = ([0; 4_096], 0);
    let _ = timeout(TICKING, async {
        while user.stream.read(&mut buffer).await.unwrap() > 0 {
            reads += 1;
        }
    })
    .await;
    (user, reads)
}

/// Kilobytes for each, and the share of a core for all.
fn at_games(way: Way) -> [f64; 2] {
    on_fresh(async |peer| {
        let before = peer.resident_bytes();
        let users = seat_all(peer, way).await;
        let (share, ticks) = share_of_core(peer, users, watch_clock).await;
        assert!(way == Way::Lines || ticks >= SCREENS * 9, "only {ticks} ticks came");
        [(peer.resident_bytes() - before) / SCREENS as f64 / 1e3, share]
    })
}

/// Kilobytes for each screen that is idle in the lobby, and the share of a core for all.
fn in_lobby() -> [f64; 2] {
    on_fresh(async |peer| {
        let mut host = Wire::connect(peer).await;
        host.send("new othello vs anyone\nnew othello\n".repeat(20).as_bytes()).await;
        host.replies(40).await;
        let (before, mut users) = (peer.resident_bytes(), Vec::new());
        for _ in 0..SCREENS {
            users.push(User::connect(peer, USUAL).await);
            users.last_mut().unwrap().read_until("waits").await;
        }
        let (share, _) = share_of_core(peer, users, watch_clock).await;
        [(peer.resident_bytes() - before) / SCREENS as f64 / 1e3, share]
    })
}

/// The least that can be done for a tick: a short message a second on each connection.
fn echoing() -> f64 {
    let data = peer::folder();
    let peer = Peer::start(Kind::Echo, data.path(), &[]);
    let ping = |index: usize, mut wire: Wire| async move {
        let start = tokio::time::Instant::now() + Duration::from_millis(index as u64);
        for second in 0..TICKING.as_secs() {
            tokio::time::sleep_until(start + Duration::from_secs(second)).await;
            wire.send(b"59:59\n").await;
            wire.replies(1).await;
        }
        (wire, 0)
    };
    load::runtime().block_on(async {
        share_of_core(&peer, load::connect_all(&peer, SCREENS).await, ping).await.0
    })
}

pub fn all() {
    let lines = bytes_for_moves(Way::Lines);
    for (what, way) in [("80x24", USUAL), ("120x40", Way::Telnet([120, 40]))] {
        let sizes = bytes_for_moves(way);
        for percent in [50, 95] {
            let [ours, theirs] = [&sizes, &lines].map(|it| vec![it[it.len() * percent / 100]]);
            report::versus(
                &format!("bytes for a move at {what}, p{percent}"),
                ours,
                "lines in colour",
                theirs,
            );
        }
    }
    let (lines, echo) = (at_games(Way::Lines), echoing());
    for (what, [kilobytes, share]) in [
        ("telnet at games", at_games(USUAL)),
        ("SSH at games", at_games(Way::Ssh)),
        ("telnet in the lobby", in_lobby()),
    ] {
        report::versus(
            &format!("KB for each of {SCREENS} screens, {what}"),
            vec![kilobytes],
            "lines",
            vec![lines[0]],
        );
        report::versus(
            "  percent of a core for all",
            vec![100.0 * share],
            "echo",
            vec![100.0 * echo],
        );
    }
}
