//! What `serve` says that it found, so that a mistyped folder cannot pass for the right one.

use std::path::Path;
use std::sync::Arc;

use super::diagnostics::say;
use crate::protocol::text::sentences::count;
use crate::server::commands::Services;
use crate::store::StreamKind;
use crate::store::file::FileStore;

fn found(games: usize, accounts: usize, place: impl std::fmt::Display) -> String {
    match (games, accounts) {
        (0, 0) => format!("Found no games and no accounts in {place}, which is empty."),
        _ => {
            format!("Found {} and {} in {place}.", count(games, "game"), count(accounts, "account"))
        }
    }
}

pub fn of_folder(store: &FileStore, path: &Path) {
    // A relative path hides a wrong working directory.
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let path = path.display();
    if store.is_new() {
        return say(format_args!("Made a new, empty data folder: {path}"));
    }
    say(found(store.count(StreamKind::GAME), store.count(StreamKind::ACCOUNT), &path));
    if store.is_unused_backup() {
        tracing::warn!(
            "{path} is a backup, and this server adds to it. `fliplog restore` makes a copy to \
             serve instead, of the backup as it was taken"
        );
    }
}

/// It waits for the projections, which may have to be rebuilt.
pub async fn of_database(services: Arc<Services>, place: String) {
    if let (Ok(archive), Ok(overview)) =
        (services.archive.latest().await, services.overview.latest().await)
    {
        say(found(archive.games.len(), overview.club.accounts.len(), place));
    }
}
