//! The servers, each a process of its own on a free loopback port.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::transport::Transport;

pub const ECHO_FLAG: &str = "--serve-echo";

static IS_EARLIER: AtomicBool = AtomicBool::new(false);

/// Another build of fliplog to compare with, which `FLIPLOG_BENCH_EARLIER` names.
pub fn earlier() -> Option<String> {
    std::env::var("FLIPLOG_BENCH_EARLIER").ok()
}

pub fn binary() -> String {
    earlier()
        .filter(|_| IS_EARLIER.load(Ordering::Relaxed))
        .unwrap_or(env!("CARGO_BIN_EXE_fliplog").into())
}

/// Runs `part` on the earlier build.
pub fn on_earlier<T>(part: impl FnOnce() -> T) -> T {
    IS_EARLIER.store(true, Ordering::Relaxed);
    let outcome = part();
    IS_EARLIER.store(false, Ordering::Relaxed);
    outcome
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Fliplog,
    Redis,
    Echo,
    Floor,
}

/// On the build's own disk, since the system's temporary folder may be in memory.
pub fn folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

pub struct Peer {
    pub kind: Kind,
    pub address: SocketAddr,
    /// Only with `--ssh`.
    pub ssh: Option<SocketAddr>,
    pub http: Option<SocketAddr>,
    pub tls: Option<SocketAddr>,
    /// How the load connects.
    pub transport: Transport,
    /// The file that vouches for it over TLS.
    pub certificate: String,
    child: Child,
}

impl Peer {
    /// Returns when the server answers a command.
    pub fn start(kind: Kind, data: &Path, flags: &[&str]) -> Peer {
        let peer = match kind {
            Kind::Redis => Peer::spawn_redis(data),
            Kind::Echo => {
                Peer::spawn(kind, Command::new(std::env::current_exe().unwrap()).arg(ECHO_FLAG))
            }
            Kind::Floor => Peer::spawn(
                kind,
                Command::new(std::env::current_exe().unwrap()).arg(crate::floor::FLAG).arg(data),
            ),
            Kind::Fliplog => {
                let mut command = Command::new(binary());
                Peer::spawn(
                    kind,
                    command
                        .args(["serve", "--listen", "127.0.0.1:0", "--data"])
                        .arg(data)
                        .args(flags),
                )
            }
        };
        let deadline = Instant::now() + Duration::from_secs(300);
        while kind == Kind::Redis && !peer.pipe("PING\r\nQUIT\r\n").starts_with("+PONG") {
            assert!(Instant::now() < deadline, "Redis did not start");
            std::thread::sleep(Duration::from_millis(2));
        }
        peer
    }

    pub fn on_postgres(url: &str) -> Peer {
        let arguments = ["serve", "--listen", "127.0.0.1:0", "--postgres", url];
        Peer::spawn(Kind::Fliplog, Command::new(binary()).args(arguments))
    }

    fn spawn(kind: Kind, command: &mut Command) -> Peer {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut next =
            || lines.next().unwrap().unwrap().split_once(" on ").unwrap().1.parse().unwrap();
        let address = next();
        let [http, tls, ssh] = ["--http", "--tls-listen", "--ssh"]
            .map(|flag| command.get_args().any(|it| it == flag).then(&mut next));
        let mut peer = Peer::plain(kind, address, child);
        peer.http = http;
        peer.tls = tls;
        peer.ssh = ssh;
        peer
    }

    fn plain(kind: Kind, address: SocketAddr, child: Child) -> Peer {
        let (transport, certificate) = (Transport::Tcp, String::new());
        Peer { kind, address, ssh: None, http: None, tls: None, transport, certificate, child }
    }

    fn spawn_redis(data: &Path) -> Peer {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let child = Command::new("redis-server")
            .args(["--bind", "127.0.0.1", "--port", &address.port().to_string(), "--save", ""])
            .args([
                "--appendonly",
                "yes",
                "--appendfsync",
                "always",
                "--auto-aof-rewrite-percentage",
                "0",
            ])
            .args(["--maxclients", "19000", "--tcp-backlog", "4096", "--dir"])
            .arg(data)
            .stdout(Stdio::null())
            .spawn()
            .expect("redis-server is not installed");
        Peer::plain(Kind::Redis, address, child)
    }

    /// Sends `input`, which must make the server close, and gives all its output.
    pub fn pipe(&self, input: &str) -> String {
        let Ok(socket) = TcpStream::connect(self.address) else { return String::new() };
        let mut output = String::new();
        std::thread::scope(|scope| {
            scope.spawn(|| (&socket).write_all(input.as_bytes()));
            let _ = (&socket).read_to_string(&mut output);
        });
        output
    }

    pub fn resident_bytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kilobytes = status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap();
        kilobytes.parse::<f64>().unwrap() * 1024.0
    }

    pub fn processor_seconds(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
    }

    /// The processor time of the threads that are alive, by their names.
    pub fn thread_seconds(&self) -> BTreeMap<String, f64> {
        let mut seconds = BTreeMap::new();
        for thread in std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap() {
            let folder = thread.unwrap().path();
            let read = |name| std::fs::read_to_string(folder.join(name));
            if let (Ok(name), Ok(times)) = (read("comm"), read("schedstat")) {
                let nanoseconds: f64 = times.split(' ').next().unwrap().parse().unwrap();
                *seconds.entry(name.trim().to_owned()).or_default() += nanoseconds / 1e9;
            }
        }
        seconds
    }

    /// A clean stop. Dropping it is `kill -9`.
    pub fn stop(mut self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// What the network alone allows.
pub fn serve_echo() {
    crate::load::runtime().block_on(async {
        let listener = crate::floor::listen();
        while let Ok((mut socket, _)) = listener.accept().await {
            socket.set_nodelay(true).unwrap();
            tokio::spawn(async move {
                let mut buffer = [0; 2_048];
                while let Ok(length @ 1..) = socket.read(&mut buffer).await {
                    if socket.write_all(&buffer[..length]).await.is_err() {
                        break;
                    }
                }
            });
        }
    });
}
