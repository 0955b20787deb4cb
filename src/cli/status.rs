//! `fliplog status`.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{DecimalBytes, HumanDuration};

use super::backup::LastBackup;
use super::data::{Data, Place};
use crate::domain::game::Name;
use crate::protocol::text::sentences::{self, count};
use crate::runtime::clock::calendar;
use crate::server::presence::{Attendance, Presence};
use crate::server::projections::{Archive, Follower, Label, Overview};
use crate::store::Store;
use crate::store::postgres::PostgresStore;
use crate::store::repository::from_json;
use crate::transport::ControlClient;

const MOST_NAMED: usize = 50;

/// Show the version, the store's size, who is on, and the last backup
///
/// It works with the server running or not.
#[derive(clap::Args)]
pub struct Status {
    #[command(flatten)]
    data: Data,
}

impl Status {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let place = self.data.place()?;
        let store = place.read().await?;
        let (bytes, attendance) = match &place {
            Place::Folder(folder) => (size_of_folder(folder)?, at_folder(folder).await?),
            Place::Database(address) => {
                (PostgresStore::existing(address).await?.size().await?, at_database(&store).await?)
            }
        };
        let overview = Follower::<Overview>::open(&*store).await?;
        let games = Follower::<Archive>::open(&*store).await?.games.len();
        let [playing, waiting] =
            [Label::Playing, Label::Waiting].map(|label| overview.open.numbers(label).count());
        let accounts = &overview.club.accounts;
        let closed = accounts.values().filter(|account| account.is_closed).count();

        writeln!(out, "Version   fliplog {}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "Store     {place}, {}", DecimalBytes(bytes))?;
        writeln!(out, "Games     {games}, with {playing} in play and {waiting} waiting")?;
        writeln!(out, "Accounts  {}, and {closed} closed", accounts.len() - closed)?;
        match attendance {
            Some(Attendance { connections, names }) => {
                writeln!(out, "Server    running, with {}", count(connections, "connection"))?;
                writeln!(out, "On now    {}", listed(&names))?;
            }
            None => writeln!(out, "Server    not running")?,
        }
        match LastBackup::of(&*store).await {
            Some(LastBackup { at, place }) => {
                let age = HumanDuration(Duration::from_millis(calendar().saturating_sub(at)));
                writeln!(out, "Backup    {} UTC, {age} ago, to {place}", sentences::time(at))?;
            }
            None => writeln!(out, "Backup    none that this store knows of")?,
        }
        Ok(overview.check_whole()?)
    }
}

fn listed(names: &[Name]) -> String {
    let shown: Vec<String> = names.iter().take(MOST_NAMED).map(Name::marked).collect();
    match names.len() {
        0 => "nobody who has a name".to_owned(),
        1..=MOST_NAMED => shown.join(", "),
        all => format!("{}, and {} more", shown.join(", "), all - MOST_NAMED),
    }
}

/// A running server may delete a file meanwhile, which then does not count.
fn size_of_folder(folder: &Path) -> io::Result<u64> {
    let sizes = folder.read_dir()?.filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()));
    Ok(sizes.sum())
}

/// None if no server runs.
async fn at_folder(folder: &Path) -> anyhow::Result<Option<Attendance>> {
    use io::ErrorKind::{ConnectionRefused, NotFound};
    match ControlClient::connect(folder).await {
        Ok(mut server) => Ok(Some(server.attendance().await?)),
        Err(error) if matches!(error.kind(), NotFound | ConnectionRefused) => Ok(None),
        Err(error) => anyhow::bail!("the server cannot be asked who is on: {error}"),
    }
}

/// It looks as a further server would, but shows the others nothing.
async fn at_database(store: &Arc<dyn Store>) -> anyhow::Result<Option<Attendance>> {
    let Some(peers) = store.peers() else { return Ok(None) };
    let snapshots = peers.exchange(Vec::new()).await?;
    store.close().await?;
    let snapshots: Vec<_> = snapshots.iter().filter_map(|it| from_json(it).ok()).collect();
    if snapshots.is_empty() {
        return Ok(None);
    }
    let presence = Presence::new(Arc::clone(store));
    presence.adopt(snapshots);
    Ok(Some(presence.attendance()))
}
