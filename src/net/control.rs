//! The socket in the data folder, through which a writing subcommand reaches a running server.
//! Only the folder's owner can use it, and TCP offers nothing like it.
//!
//! Each message has a 32-bit length. The server sends its version, and the client its request: a
//! change to an account, or an empty message to begin an import. That goes on with batches of games
//! and ends with another empty message. Each is answered with a count or an error.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::{Buf, BufMut};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::club::{self, AccountCommand};
use crate::game::{GameId, Name, Source, Status};
use crate::hall::import::{Candidate, Importer};
use crate::hall::index::aside;
use crate::hall::{Hall, archive};
use crate::store::{Records, Store, varint};

const NAME: &str = "control.sock";
const VERSION: &str = concat!("fliplog ", env!("CARGO_PKG_VERSION"));
const MOST_MESSAGE_BYTES: u32 = 32 << 20;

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

async fn send(stream: &mut UnixStream, message: &[u8]) -> io::Result<()> {
    stream.write_u32_le(message.len() as u32).await?;
    stream.write_all(message).await
}

async fn receive(stream: &mut UnixStream) -> io::Result<Vec<u8>> {
    let length = stream.read_u32_le().await?;
    if length > MOST_MESSAGE_BYTES {
        return Err(io::Error::other("a message is too long"));
    }
    let mut message = vec![0; length as usize];
    stream.read_exact(&mut message).await.map(|_| message)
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
        let game = archive::begin(GameId(0), &records).ok()?;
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

    pub async fn run(self, hall: Hall, stop: CancellationToken) {
        let (importing, mut clients) = (Arc::new(Mutex::new(())), JoinSet::new());
        let serve_all = async {
            loop {
                let Ok((stream, _)) = self.listener.accept().await else {
                    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
                    continue;
                };
                let (hall, importing) = (hall.clone(), Arc::clone(&importing));
                while clients.try_join_next().is_some() {}
                clients.spawn(async move {
                    if let Err(error) = serve(stream, &hall, &importing).await {
                        tracing::warn!("a subcommand's request was cut short: {error}");
                    }
                });
            }
        };
        stop.run_until_cancelled(serve_all).await;
        let _ = fs::remove_file(&self.path);
    }
}

async fn serve(mut stream: UnixStream, hall: &Hall, importing: &Mutex<()>) -> io::Result<()> {
    // The socket's mode is set only after it exists, so that alone would leave a gap.
    if ![0, rustix::process::geteuid().as_raw()].contains(&stream.peer_cred()?.uid()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    send(&mut stream, VERSION.as_bytes()).await?;
    let request = receive(&mut stream).await?;
    if request.is_empty() {
        // One import at a time, so that two cannot both add the same game.
        let _turn = importing.lock().await;
        send(&mut stream, &0u64.to_le_bytes()).await?;
        return import(stream, hall).await;
    }
    let (name, command) = club::decode(&request).map_err(io::Error::other)?;
    match hall.house.clerk.change_account(name, None, command).await {
        Ok(_) => send(&mut stream, &0u64.to_le_bytes()).await,
        Err(why) => send(&mut stream, format!("the server says: {why}").as_bytes()).await,
    }
}

async fn import(mut stream: UnixStream, hall: &Hall) -> io::Result<()> {
    let (store, mut kept) = (&hall.house.clerk.store, None);
    loop {
        let (message, store) = (receive(&mut stream).await?, Arc::clone(store));
        let is_last = message.is_empty();
        let done = aside(take(store, kept.take(), message))
            .await
            .unwrap_or(Err("the server is stopping".into()));
        match done {
            Ok((importer, added)) => {
                kept = importer;
                if is_last {
                    hall.checkpoint_indexes().await;
                }
                send(&mut stream, &added.to_le_bytes()).await?;
            }
            Err(why) => {
                return send(&mut stream, format!("the server says: {why}").as_bytes()).await;
            }
        }
        if is_last {
            return Ok(());
        }
    }
}

async fn take(
    store: Arc<dyn Store>,
    importer: Option<Importer>,
    message: Vec<u8>,
) -> Result<(Option<Importer>, u64), Box<dyn std::error::Error + Send + Sync>> {
    let mut importer = match importer {
        Some(importer) => importer,
        None => Importer::open(&*store).await?,
    };
    if message.is_empty() {
        return Ok(importer.finish(&*store).await.map(|()| (None, 0))?);
    }
    let added = importer.add(&*store, decode(&message).ok_or("a game does not replay")?).await?;
    Ok((Some(importer), added))
}

/// A subcommand's end.
pub struct ControlClient(UnixStream);

impl ControlClient {
    pub async fn connect(folder: &Path) -> io::Result<ControlClient> {
        let stream = at_socket(folder, |path| std::os::unix::net::UnixStream::connect(path))?;
        stream.set_nonblocking(true)?;
        let mut stream = UnixStream::from_std(stream)?;
        match receive(&mut stream).await? {
            version if version == VERSION.as_bytes() => Ok(ControlClient(stream)),
            _ => Err(io::Error::other(format!("it is another release than {VERSION}"))),
        }
    }

    async fn ask(&mut self, message: &[u8]) -> io::Result<u64> {
        let gone = |_| io::Error::other("the server stopped. Run the command again");
        send(&mut self.0, message).await.map_err(gone)?;
        let answer = receive(&mut self.0).await.map_err(gone)?;
        let count = answer.as_slice().try_into().map(u64::from_le_bytes);
        count.map_err(|_| io::Error::other(String::from_utf8_lossy(&answer).into_owned()))
    }

    pub async fn rule(&mut self, account: &Name, command: &AccountCommand) -> io::Result<()> {
        let mut request = Vec::new();
        club::encode(&(account, command), &mut request);
        self.ask(&request).await.map(drop)
    }

    /// Waits while the server is busy with another import.
    pub async fn begin_import(&mut self) -> io::Result<()> {
        self.ask(&[]).await.map(drop)
    }

    /// Gives how many of the games were new.
    pub async fn add(&mut self, games: &[Candidate]) -> io::Result<u64> {
        self.ask(&encode(games)).await
    }

    pub async fn finish(mut self) -> io::Result<()> {
        self.ask(&[]).await.map(drop)
    }
}
