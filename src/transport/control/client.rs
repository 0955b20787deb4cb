//! A subcommand's end of the control socket.

use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use tokio::net::UnixStream;

use super::wire::{Request, Socket, VERSION, at_socket, encode, framed, receive, send};
use crate::server::club::Order;
use crate::server::games::import::Candidate;
use crate::server::games::retract::Retraction;
use crate::server::presence::Attendance;

fn server_stopped(_: io::Error) -> io::Error {
    io::Error::other("the server stopped. Run the command again")
}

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

    /// Gives the sentence that says what was done.
    pub async fn order(&mut self, order: Order) -> io::Result<String> {
        self.request(Request::Order(order)).await
    }

    pub async fn attendance(&mut self) -> io::Result<Attendance> {
        self.request(Request::Attendance).await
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

    /// Imports a batch of games, and gives the numbers of those that were new.
    pub async fn add(&mut self, games: &[Candidate]) -> io::Result<Vec<u64>> {
        self.ask(encode(games)).await
    }

    pub async fn finish(mut self) -> io::Result<()> {
        self.ask::<Vec<u64>>(Vec::new()).await.map(drop)
    }
}
