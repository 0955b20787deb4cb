//! The flags of `fliplog serve` that set its limits.

use std::net::IpAddr;
use std::time::Duration;

use clap::value_parser;
use ipnet::IpNet;

use crate::server::games::GameLimits;
use crate::server::limits::Limits;

/// For the log's files, the listeners and the runtime.
const RESERVED_DESCRIPTORS: u64 = 48;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Addresses that the per-address and per-second limits do not apply to, and that may name the
    /// visitor of an HTTP request as its proxy, or "none". May be repeated, and replaces the default
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = network)]
    #[arg(default_values = ["127.0.0.0/8", "::1/128"])]
    trust: Vec<Option<IpNet>>,
    /// Connections in all. Fewer are taken if the system allows fewer open files
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = positive())]
    max_connections: u32,
    /// Connections from one address
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = positive())]
    max_connections_per_address: u32,
    /// Commands a second from one address, with bursts of ten times as many
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = positive())]
    max_commands_per_second: u32,
    /// New games a second from one address, with bursts of ten times as many
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = positive())]
    max_new_games_per_second: u32,
    /// Bytes that one address may add to the log in a day, a twenty-fourth of them at once
    #[arg(long, value_name = "BYTES", default_value_t = 250_000_000, value_parser = value_parser!(u64).range(1..))]
    max_logged_bytes_per_day: u64,
    /// Two-player games that one address has opened, and that wait or are in play
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = positive())]
    max_open_games_per_address: u32,
    /// Unfinished games that one connection plays or watches
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = positive())]
    max_games_per_connection: u32,
    /// Events in a game, after which undos, offers and chat are refused
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = positive())]
    max_events_per_game: u32,
    /// Size of a UVa file that is piped to the server
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20)]
    max_file_bytes: u64,
    /// Close a connection that is silent this long, unless it is at an unfinished game
    #[arg(long, value_name = "SECONDS", default_value_t = 3_600, value_parser = positive())]
    idle_timeout: u32,
    /// Drop a client that takes none of its output for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = positive())]
    stall_timeout: u32,
    /// Cancel a game that nobody has joined for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 86_400, value_parser = positive())]
    expire_after: u32,
    /// Let a game be claimed when the player to move has been gone for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = positive())]
    abandon_after: u32,
}

fn positive() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..)
}

fn network(text: &str) -> Result<Option<IpNet>, &'static str> {
    if text == "none" {
        return Ok(None);
    }
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map(Some).or(Err("expected a network such as 10.0.0.0/8, an address, or none"))
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}

impl LimitFlags {
    /// `descriptors` is how many files the process may have open.
    pub fn for_connections(&self, descriptors: u64) -> Limits {
        let room = descriptors.saturating_sub(RESERVED_DESCRIPTORS).max(descriptors / 2);
        Limits {
            connections: room.min(self.max_connections.into()) as usize,
            connections_per_address: self.max_connections_per_address as usize,
            commands_per_second: self.max_commands_per_second,
            new_games_per_second: self.max_new_games_per_second,
            logged_bytes_per_day: self.max_logged_bytes_per_day,
            open_games_per_address: self.max_open_games_per_address as usize,
            games_per_connection: self.max_games_per_connection as usize,
            file_bytes: self.max_file_bytes,
            idle_after: seconds(self.idle_timeout),
            trusted: self.trust.iter().flatten().copied().collect(),
        }
    }

    pub fn for_games(&self) -> GameLimits {
        GameLimits {
            max_events: self.max_events_per_game.into(),
            expire_after_ms: u64::from(self.expire_after) * 1_000,
            abandon_after_ms: u64::from(self.abandon_after) * 1_000,
        }
    }

    pub fn stall_limit(&self) -> Duration {
        seconds(self.stall_timeout)
    }
}
