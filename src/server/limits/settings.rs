//! The limits that an operator can set.

use std::time::Duration;

use ipnet::IpNet;

#[derive(Clone, Debug)]
pub struct Limits {
    pub connections: usize,
    pub connections_per_address: usize,
    pub commands_per_second: u32,
    pub new_games_per_second: u32,
    pub logged_bytes_per_day: u64,
    pub open_games_per_address: usize,
    pub games_per_connection: usize,
    pub file_bytes: u64,
    pub idle_after: Duration,
    /// These addresses have no budget to run out of.
    pub trusted: Vec<IpNet>,
}

#[cfg(test)]
impl Limits {
    /// Limits that no test meets by accident, for addresses that are not trusted.
    pub fn generous() -> Limits {
        Limits {
            connections: 1_000,
            connections_per_address: 1_000,
            commands_per_second: 100_000,
            new_games_per_second: 100_000,
            logged_bytes_per_day: 1 << 40,
            open_games_per_address: 100_000,
            games_per_connection: 10,
            file_bytes: 0,
            idle_after: Duration::from_secs(10_000_000),
            trusted: Vec::new(),
        }
    }
}
