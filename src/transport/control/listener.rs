//! The server's end of the control socket.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::Context;
use serde::Serialize;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::wire::{NAME, Request, Socket, VERSION, at_socket, decode, framed, receive, send};
use crate::runtime::blocking;
use crate::server::commands::Services;
use crate::server::games::import::Importer;
use crate::server::games::retract::retract_live;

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
        let importing = Arc::new(Mutex::new(()));
        let mut clients = JoinSet::new();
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
            Request::Order(order) => {
                let done = services.operator.carry_out(order).await;
                if let Ok(done) = &done {
                    tracing::info!("by the operator: {done}");
                }
                answer(&mut stream, done.map_err(|why| why.to_string())).await?;
            }
            Request::Attendance => answer(&mut stream, Ok(services.presence.attendance())).await?,
            Request::Retract(games) => {
                answer(&mut stream, Ok(retract_live(&services.games, &games).await)).await?;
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
    let store = &*services.store;
    let mut kept = None;
    loop {
        let message = receive(&mut stream).await?;
        let importer = kept.take();
        let is_last = message.is_empty();
        let add = async {
            let mut importer = match importer {
                Some(importer) => importer,
                None => Importer::open(store, || ()).await?,
            };
            if is_last {
                // So that the first search and the next start are quick.
                let (finished, ..) = tokio::join!(
                    importer.finish(store),
                    services.overview.checkpoint(),
                    services.archive.checkpoint(),
                    services.positions.checkpoint()
                );
                finished?;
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

async fn answer(stream: &mut Socket, reply: Result<impl Serialize, String>) -> io::Result<()> {
    send(stream, serde_json::to_vec(&reply)?).await
}
