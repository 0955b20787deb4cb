//! The socket in the data folder, through which a writing subcommand reaches a running server.
//! Only the folder's owner can use it, and TCP offers nothing like it.
//!
//! Each message has a 32-bit length. The server sends its version. The client then sends batches
//! of games and at last an empty message, and each is answered with a count or an error.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::{Buf, BufMut};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio_util::sync::CancellationToken;

use crate::game::{GameId, Source, Status};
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

    /// Serves one client at a time, so that two imports cannot both add the same game.
    pub async fn run(self, store: Arc<dyn Store>, hall: Hall, stop: CancellationToken) {
        let serve_all = async {
            loop {
                let served = match self.listener.accept().await {
                    Ok((stream, _)) => serve(stream, &store, &hall).await,
                    Err(error) => Err(error),
                };
                if let Err(error) = served {
                    tracing::warn!("an import was cut short: {error}");
                    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
                }
            }
        };
        stop.run_until_cancelled(serve_all).await;
        let _ = fs::remove_file(&self.path);
    }
}

async fn serve(mut stream: UnixStream, store: &Arc<dyn Store>, hall: &Hall) -> io::Result<()> {
    // The socket's mode is set only after it exists, so that alone would leave a gap.
    if ![0, rustix::process::geteuid().as_raw()].contains(&stream.peer_cred()?.uid()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    send(&mut stream, VERSION.as_bytes()).await?;
    let mut kept = None;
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
    /// Waits while the server is busy with another client.
    pub async fn connect(folder: &Path) -> io::Result<ControlClient> {
        let stream = at_socket(folder, |path| std::os::unix::net::UnixStream::connect(path))?;
        stream.set_nonblocking(true)?;
        let mut stream = UnixStream::from_std(stream)?;
        match receive(&mut stream).await? {
            version if version == VERSION.as_bytes() => Ok(ControlClient(stream)),
            _ => Err(io::Error::other(format!("it is another release than {VERSION}"))),
        }
    }

    /// Gives how many of the games were new.
    pub async fn add(&mut self, games: &[Candidate]) -> io::Result<u64> {
        let gone = |_| io::Error::other("the server stopped. Run the import again");
        send(&mut self.0, &encode(games)).await.map_err(gone)?;
        let answer = receive(&mut self.0).await.map_err(gone)?;
        let count = answer.as_slice().try_into().map(u64::from_le_bytes);
        count.map_err(|_| io::Error::other(String::from_utf8_lossy(&answer).into_owned()))
    }

    pub async fn finish(mut self) -> io::Result<()> {
        self.add(&[]).await.map(drop)
    }
}
