//! The socket in the data folder, through which a writing subcommand reaches a running server.
//! Only the folder's owner can use it, and TCP offers nothing like it.
//!
//! Each message has a 32-bit length. The server sends its version, and the client its requests,
//! each answered with a value or an error. Both are JSON, but an import goes on with batches of
//! games as they are stored, and ends with an empty message.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::codec::{Framed, LengthDelimitedCodec};
use tokio_util::sync::CancellationToken;

use crate::domain::account::AccountCommand;
use crate::domain::game::{GameId, Name, Source, Status};
use crate::runtime::blocking;
use crate::server::commands::Services;
use crate::server::games::import::{Candidate, Importer};
use crate::server::games::retract::{Retraction, retract_live};
use crate::store::{Records, repository, varint};

const NAME: &str = "control.sock";
const VERSION: &str = concat!("fliplog ", env!("CARGO_PKG_VERSION"), " (control 2)");
const MOST_MESSAGE_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
enum Request {
    Account(Name, AccountCommand),
    /// It is answered twice: at once with whether it must wait for another, and when it may begin.
    Import,
    Retract(Vec<u64>),
}

/// A socket's path may have only about a hundred bytes. Linux can shorten any by way of an open
/// folder.
fn at_socket<T>(folder: &Path, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    match open(&folder.join(NAME)) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput && cfg!(target_os = "linux") => {
            let folder = File::open(folder)?;
            open(Path::new(&format!("/proc/self/fd/{}/{NAME}", folder.as_raw_fd())))
        }
        opened => opened,
    }
}

type Socket = Framed<UnixStream, LengthDelimitedCodec>;

fn framed(stream: UnixStream) -> Socket {
    LengthDelimitedCodec::builder()
        .little_endian()
        .max_frame_length(MOST_MESSAGE_BYTES)
        .new_framed(stream)
}

async fn send(socket: &mut Socket, message: impl Into<Bytes>) -> io::Result<()> {
    socket.send(message.into()).await
}

async fn receive(socket: &mut Socket) -> io::Result<BytesMut> {
    socket.next().await.unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))
}

async fn answer(stream: &mut Socket, reply: Result<impl Serialize, String>) -> io::Result<()> {
    send(stream, serde_json::to_vec(&reply)?).await
}

fn encode(games: &[Candidate]) -> Vec<u8> {
    let mut out = Vec::new();
    for game in games {
        out.put_u8(game.ranks.len() as u8);
        for &(mark, rank) in &game.ranks {
            out.put_u64_le(mark);
            out.put_u32_le(rank);
        }
        varint::put(&mut out, game.records.count());
        game.records
            .iter()
            .for_each(|record| varint::put_sized(&mut out, |out| out.put_slice(record)));
    }
    out
}

/// None unless each game replays, and is imported and finished.
fn decode(mut input: &[u8]) -> Option<Vec<Candidate>> {
    let mut games = Vec::new();
    while let Ok(marks) = input.try_get_u8() {
        let mut rank = |_| input.try_get_u64_le().ok().zip(input.try_get_u32_le().ok());
        let ranks = (0..marks).map(&mut rank).collect::<Option<_>>()?;
        let count = varint::take(&mut input)?;
        let records =
            (0..count).map(|_| varint::take_sized(&mut input)).collect::<Option<Records>>()?;
        let game = repository::begin(GameId(0), &records).ok()?;
        (game.status() == Status::Finished && game.setup().origin.source() == Source::Imported)
            .then_some(())?;
        games.push(Candidate { records, ranks });
    }
    Some(games)
}

/// The server's end.
pub struct ControlListener {
    listener: UnixListener,
    path: PathBuf,
}

impl ControlListener {
    /// The caller holds the folder's lock, so any socket that is there is a dead server's.
    pub fn bind(folder: &Path) -> io::Result<ControlListener> {
        let path = folder.join(NAME);
        let _ = fs::remove_file(&path);
        let listener = at_socket(folder, |path| UnixListener::bind(path))?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
        Ok(ControlListener { listener, path })
    }

    pub async fn run(self, services: Arc<Services>, stop: CancellationToken) {
        let (importing, mut clients) = (Arc::new(Mutex::new(())), JoinSet::new());
        let serve_all = async {
            loop {
                let Ok((stream, _)) = self.listener.accept().await else {
                    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
                    continue;
                };
                let (services, importing) = (Arc::clone(&services), Arc::clone(&importing));
                while clients.try_join_next().is_some() {}
                let client = async move {
                    if let Err(error) = serve(stream, &services, &importing).await {
                        tracing::warn!("a subcommand's request was cut short: {error}");
                    }
                };
                clients.spawn(futures_util::FutureExt::boxed(client));
            }
        };
        stop.run_until_cancelled(serve_all).await;
        let _ = fs::remove_file(&self.path);
    }
}

async fn serve(stream: UnixStream, services: &Services, importing: &Mutex<()>) -> io::Result<()> {
    // The socket's mode is set only after it exists, so that alone would leave a gap.
    if ![0, rustix::process::geteuid().as_raw()].contains(&stream.peer_cred()?.uid()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut stream = framed(stream);
    send(&mut stream, VERSION).await?;
    // The client hangs up when it has nothing more to ask.
    while let Ok(request) = receive(&mut stream).await {
        match serde_json::from_slice(&request)? {
            Request::Account(name, command) => {
                let changed = services.accounts.change(&name, None, command).await;
                answer(&mut stream, changed.map(drop).map_err(|why| why.to_string())).await?;
            }
            Request::Retract(games) => {
                answer(&mut stream, Ok(retract_live(&services.games, &games).await)).await?
            }
            Request::Import => {
                // One import at a time, so that two cannot both add the same game.
                let turn = importing.try_lock().ok();
                answer(&mut stream, Ok(turn.is_none())).await?;
                let _turn = if turn.is_some() { turn } else { Some(importing.lock().await) };
                answer(&mut stream, Ok(())).await?;
                return import(stream, services).await;
            }
        }
    }
    Ok(())
}

async fn import(mut stream: Socket, services: &Services) -> io::Result<()> {
    let (store, mut kept) = (&*services.store, None);
    loop {
        let message = receive(&mut stream).await?;
        let (importer, is_last) = (kept.take(), message.is_empty());
        let add = async {
            let mut importer = match importer {
                Some(importer) => importer,
                None => Importer::open(store, || ()).await?,
            };
            if is_last {
                // So that the first search and the next start are quick.
                tokio::join!(
                    importer.finish(store),
                    services.overview.checkpoint(),
                    services.archive.checkpoint(),
                    services.positions.checkpoint()
                )
                .0?;
                return Ok(Vec::new());
            }
            let games =
                blocking(move || decode(&message)).await?.context("a game does not replay")?;
            let added = importer.add(store, games).await?;
            kept = Some(importer);
            anyhow::Ok(added)
        };
        answer(&mut stream, add.await.map_err(|why| why.to_string())).await?;
        if kept.is_none() {
            return Ok(());
        }
    }
}

fn server_stopped(_: io::Error) -> io::Error {
    io::Error::other("the server stopped. Run the command again")
}

/// A subcommand's end.
pub struct ControlClient(Socket);

impl ControlClient {
    pub async fn connect(folder: &Path) -> io::Result<ControlClient> {
        let stream = at_socket(folder, |path| std::os::unix::net::UnixStream::connect(path))?;
        stream.set_nonblocking(true)?;
        let mut stream = framed(UnixStream::from_std(stream)?);
        match receive(&mut stream).await? {
            version if version == VERSION.as_bytes() => Ok(ControlClient(stream)),
            _ => Err(io::Error::other(format!("it is another release than {VERSION}"))),
        }
    }

    async fn hear<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let reply = receive(&mut self.0).await.map_err(server_stopped)?;
        let reply: Result<T, String> = serde_json::from_slice(&reply)?;
        reply.map_err(|why| io::Error::other(format!("the server says: {why}")))
    }

    async fn ask<T: DeserializeOwned>(&mut self, message: Vec<u8>) -> io::Result<T> {
        send(&mut self.0, message).await.map_err(server_stopped)?;
        self.hear().await
    }

    async fn request<T: DeserializeOwned>(&mut self, request: Request) -> io::Result<T> {
        self.ask(serde_json::to_vec(&request)?).await
    }

    pub async fn change_account(
        &mut self,
        account: &Name,
        command: &AccountCommand,
    ) -> io::Result<()> {
        self.request(Request::Account(account.clone(), command.clone())).await
    }

    pub async fn retract(&mut self, games: &[u64]) -> io::Result<Vec<Retraction>> {
        self.request(Request::Retract(games.to_vec())).await
    }

    /// Calls `on_wait` if the server is busy with another import, and waits for that one to end.
    pub async fn begin_import(&mut self, on_wait: impl FnOnce()) -> io::Result<()> {
        if self.request(Request::Import).await? {
            on_wait();
        }
        self.hear().await
    }

    /// Gives the numbers of those that were new.
    pub async fn add(&mut self, games: &[Candidate]) -> io::Result<Vec<u64>> {
        self.ask(encode(games)).await
    }

    pub async fn finish(mut self) -> io::Result<()> {
        self.ask::<Vec<u64>>(Vec::new()).await.map(drop)
    }
}
