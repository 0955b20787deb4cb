//! The names of streams.

/// What a stream is about. The file format has room for eight kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreamKind(u8);

impl StreamKind {
    pub const GAME: StreamKind = StreamKind(0);
    /// The watchers' talk at the game of the same id.
    pub const TALK: StreamKind = StreamKind(1);
    pub const ACCOUNT: StreamKind = StreamKind(2);
    pub const TOURNAMENT: StreamKind = StreamKind(3);
    /// The servers' heartbeat, in one stream.
    pub const HEARTBEAT: StreamKind = StreamKind(4);
    /// The SSH host key, in one stream.
    pub const HOST_KEY: StreamKind = StreamKind(5);
    /// The lobby's chat, the moderators' measures, what people keep, and the revisions.
    pub const LOBBY: StreamKind = StreamKind(6);
}

/// A stream's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stream {
    pub kind: StreamKind,
    pub id: u64,
}

const KIND_BITS: u32 = 3;

impl Stream {
    /// Whether the id fits into `number`. A stream with a higher id can have no records.
    pub(super) fn is_nameable(self) -> bool {
        self.id <= u64::MAX >> KIND_BITS
    }

    /// The id and the kind in one number, as every store has them.
    pub(super) fn number(self) -> u64 {
        self.id << KIND_BITS | u64::from(self.kind.0)
    }

    pub(super) fn from_number(number: u64) -> Stream {
        Stream { kind: StreamKind((number % (1 << KIND_BITS)) as u8), id: number >> KIND_BITS }
    }
}

impl std::fmt::Display for Stream {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names =
            ["game", "talk at game", "account", "tournament", "heartbeat", "host key", "lobby"];
        write!(out, "{} {}", names.get(usize::from(self.kind.0)).unwrap_or(&"stream"), self.id)
    }
}
