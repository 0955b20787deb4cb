//! What both ends of the control socket share: its path, its framing and its messages.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use crate::domain::game::{GameId, Source, Status};
use crate::server::club::Order;
use crate::server::games::import::Candidate;
use crate::store::{Records, repository, varint};

pub(super) const NAME: &str = "control.sock";
pub(super) const VERSION: &str = concat!("fliplog ", env!("CARGO_PKG_VERSION"), " (control 3)");
const MOST_MESSAGE_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Order(Order),
    Attendance,
    /// Begins an import. The server answers twice: at once with whether the import must wait for
    /// another, and again when it may begin.
    Import,
    Retract(Vec<u64>),
}

/// A socket's path may have only about a hundred bytes. Linux can shorten any by way of an open
/// folder.
pub(super) fn at_socket<T>(folder: &Path, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    match open(&folder.join(NAME)) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput && cfg!(target_os = "linux") => {
            let folder = File::open(folder)?;
            open(Path::new(&format!("/proc/self/fd/{}/{NAME}", folder.as_raw_fd())))
        }
        opened => opened,
    }
}

pub(super) type Socket = Framed<UnixStream, LengthDelimitedCodec>;

pub(super) fn framed(stream: UnixStream) -> Socket {
    LengthDelimitedCodec::builder()
        .little_endian()
        .max_frame_length(MOST_MESSAGE_BYTES)
        .new_framed(stream)
}

pub(super) async fn send(socket: &mut Socket, message: impl Into<Bytes>) -> io::Result<()> {
    socket.send(message.into()).await
}

pub(super) async fn receive(socket: &mut Socket) -> io::Result<BytesMut> {
    socket.next().await.unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))
}

pub(super) fn encode(games: &[Candidate]) -> Vec<u8> {
    let mut out = Vec::new();
    for game in games {
        out.put_u8(game.ranks.len() as u8);
        for &(mark, rank) in &game.ranks {
            out.put_u64_le(mark);
            out.put_u32_le(rank);
        }
        varint::put(&mut out, game.records.count());
        for record in game.records.iter() {
            varint::put_sized(&mut out, |out| out.put_slice(record));
        }
    }
    out
}

/// Reads a batch of games. None unless each of them replays, and is imported and finished.
pub(super) fn decode(mut input: &[u8]) -> Option<Vec<Candidate>> {
    let mut games = Vec::new();
    while let Ok(marks) = input.try_get_u8() {
        let mut ranks = Vec::new();
        for _ in 0..marks {
            let mark = input.try_get_u64_le().ok()?;
            let rank = input.try_get_u32_le().ok()?;
            ranks.push((mark, rank));
        }
        let count = varint::take(&mut input)?;
        let records =
            (0..count).map(|_| varint::take_sized(&mut input)).collect::<Option<Records>>()?;
        let game = repository::begin(GameId(0), &records).ok()?;
        if game.status() != Status::Finished || game.setup().origin.source() != Source::Imported {
            return None;
        }
        games.push(Candidate { records, ranks });
    }
    Some(games)
}
