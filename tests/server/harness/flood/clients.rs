//! The rude clients. Each connects again when it is closed, and all stop when the flood is over.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use russh::client;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::Barrier;
use tokio_util::sync::CancellationToken;

use super::cases::{SshRequest, Way};
use crate::harness::{AnyHostKey, PATIENCE, Server};

/// A client that does not read fills this soon.
const RECEIVE_BUFFER_BYTES: u32 = 16 << 10;
/// It bounds what is still on its way when the flood ends.
const SEND_BUFFER_BYTES: u32 = 16 << 10;
const BYTES_A_WRITE: usize = 4 << 10;
/// Asks for the screen, and answers as telnet does in a window of 200 by 60.
const OPEN_SCREEN: &[u8] =
    b"screen\r\n\xff\xfd\x01\xff\xfd\x03\xff\xfc\x18\xff\xfb\x1f\xff\xfa\x1f\x00\xc8\x00\x3c\xff\xf0\x1b[1;2R";

struct RudeClient {
    way: Way,
    source: Ipv4Addr,
    target: SocketAddr,
    reads: bool,
    is_in_text: bool,
    /// Until all clients are ready, since a flood would use up the limits that they need for that.
    start: Option<Arc<Barrier>>,
}

/// Floods from the loopback address `source` while `meanwhile` runs. Of the `connections`, only
/// `readers` read what they are sent.
pub fn run<T>(
    server: &Server,
    way: &Way,
    source: Ipv4Addr,
    connections: usize,
    readers: usize,
    meanwhile: impl FnOnce() -> T,
) -> T {
    let target = match way {
        Way::Http { .. } | Way::WebSocket { .. } => server.http.clone(),
        Way::Ssh(_) => format!("127.0.0.1:{}", server.ssh_port),
        Way::Lines { .. } | Way::Screen { .. } | Way::Bytes(_) => server.address.clone(),
    };
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(1).enable_all().build().unwrap();
    let start = Arc::new(Barrier::new(connections + 1));
    for index in 0..connections {
        let client = RudeClient {
            way: way.clone(),
            source,
            target: target.parse().unwrap(),
            reads: index < readers,
            is_in_text: index % 2 == 1,
            start: Some(Arc::clone(&start)),
        };
        runtime.spawn(client.flood());
    }
    let all_ready = async { tokio::time::timeout(PATIENCE, start.wait()).await };
    runtime.block_on(all_ready).expect("the flood never began");
    meanwhile()
}

/// Puts a number that was never used in place of each `NUMBER`.
pub fn numbered(lines: &str) -> String {
    static NEXT: AtomicU64 = AtomicU64::new(1_000);
    lines.replace("NUMBER", &NEXT.fetch_add(1, Ordering::Relaxed).to_string())
}

/// One masked message of a WebSocket. Its mask of zeros changes nothing.
fn websocket_message(line: &str) -> Vec<u8> {
    [&[0x81, 0x80 + line.len() as u8, 0, 0, 0, 0], line.as_bytes()].concat()
}

impl RudeClient {
    async fn flood(mut self) {
        loop {
            // A refusal or a closed connection does not stop a flood.
            let _ = self.connect_and_flood().await;
            self.wait_for_start().await;
            tokio::task::yield_now().await;
        }
    }

    async fn wait_for_start(&mut self) {
        if let Some(start) = self.start.take() {
            start.wait().await;
        }
    }

    async fn connect_and_flood(&mut self) -> anyhow::Result<()> {
        let socket = TcpSocket::new_v4()?;
        socket.set_recv_buffer_size(RECEIVE_BUFFER_BYTES)?;
        socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
        // Closing by a reset leaves no port in use.
        socket.set_zero_linger()?;
        socket.bind((self.source, 0).into())?;
        let mut socket = socket.connect(self.target).await?;
        socket.set_nodelay(true)?;
        let host = self.target;
        match self.way.clone() {
            Way::Lines { first, again } => {
                self.prepare(&mut socket, &first).await?;
                self.repeat(socket, || numbered(&format!("{again}\n")).into_bytes()).await?;
            }
            Way::Http { path } => {
                let request = format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n");
                self.repeat(socket, || request.clone().into_bytes()).await?;
            }
            Way::WebSocket { line } => {
                tokio_tungstenite::client_async(format!("ws://{host}/ws"), &mut socket).await?;
                self.repeat(socket, || websocket_message(&line)).await?;
            }
            Way::Screen { first, again } => {
                socket.write_all(&[OPEN_SCREEN, first.as_bytes(), b"\r\n"].concat()).await?;
                self.repeat(socket, || again.clone()).await?;
            }
            Way::Bytes(bytes) => self.repeat(socket, || bytes.clone()).await?,
            Way::Ssh(request) => self.over_ssh(socket, request).await?,
        }
        Ok(())
    }

    /// Sends the lines, and waits for their replies.
    async fn prepare(&self, socket: &mut TcpStream, lines: &str) -> io::Result<()> {
        let lines = numbered(&format!("style json\n{lines}"));
        socket.write_all(format!("{lines}\n").as_bytes()).await?;
        let mut unanswered = lines.lines().count();
        let mut received = BufReader::new(&mut *socket).lines();
        while unanswered > 0 {
            let line = received.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
            unanswered -= usize::from(line.starts_with("{\"ok\""));
        }
        if self.is_in_text {
            socket.write_all(b"style text\n").await?;
        }
        Ok(())
    }

    async fn repeat(
        &mut self,
        mut socket: TcpStream,
        next: impl Fn() -> Vec<u8>,
    ) -> io::Result<()> {
        self.wait_for_start().await;
        let (mut reader, mut writer) = socket.split();
        let write = async {
            loop {
                let mut bytes = Vec::new();
                while bytes.len() < BYTES_A_WRITE {
                    bytes.extend(next());
                }
                writer.write_all(&bytes).await?;
            }
        };
        let mut nowhere = tokio::io::sink();
        tokio::select! {
            failed = write => failed,
            ended = tokio::io::copy(&mut reader, &mut nowhere), if self.reads => ended.map(drop),
        }
    }

    /// The library always reads, so it is given a pipe that can be cut off from the socket.
    async fn over_ssh(&mut self, socket: TcpStream, request: SshRequest) -> anyhow::Result<()> {
        let (mut from_server, to_server) = socket.into_split();
        let (pipe_end, mut pipe) = tokio::io::duplex(BYTES_A_WRITE);
        let stop_reading = CancellationToken::new();
        let read = async {
            let copy = tokio::io::copy(&mut from_server, &mut pipe);
            match stop_reading.run_until_cancelled(copy).await {
                Some(ended) => ended,
                None => std::future::pending().await,
            }
        };
        let send = async {
            if let SshRequest::Handshake = request {
                self.wait_for_start().await;
            }
            let stream = tokio::io::join(pipe_end, to_server);
            let mut ssh = client::connect_stream(Arc::default(), stream, AnyHostKey).await?;
            ssh.authenticate_none("guest").await?;
            let channel = ssh.channel_open_session().await?;
            channel.request_pty(false, "xterm", 200, 60, 0, 0, &[]).await?;
            channel.request_shell(false).await?;
            let (mut output, input) = channel.split();
            tokio::spawn(async move { while output.wait().await.is_some() {} });
            self.wait_for_start().await;
            if !self.reads {
                stop_reading.cancel();
            }
            for count in 0.. {
                match request {
                    SshRequest::Handshake => break,
                    SshRequest::Exec => input.exec(true, "games").await?,
                    SshRequest::Environment => input.set_env(true, "LANG", "C").await?,
                    SshRequest::Subsystem => input.request_subsystem(true, "sftp").await?,
                    SshRequest::Channel => _ = ssh.channel_open_session().await,
                    SshRequest::Resize => input.window_change(100 + count % 400, 200, 0, 0).await?,
                    SshRequest::Keys => input.data(&b"x"[..]).await?,
                }
                tokio::task::yield_now().await;
            }
            Ok(())
        };
        tokio::select! {
            sent = send => sent,
            ended = read => Ok(ended.map(drop)?),
        }
    }
}
