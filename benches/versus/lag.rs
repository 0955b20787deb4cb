//! What a slow network costs a player who answers at once.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::bot::Client;
use crate::peer::{Kind, Peer, folder};
use crate::report;

fn pass_on(mut from: TcpStream, mut to: TcpStream, delay: Duration) {
    let (sender, receiver) = mpsc::channel();
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut bytes = [0; 4_096];
        while let Ok(length @ 1..) = from.read(&mut bytes) {
            let _ = sender.send((Instant::now() + delay, bytes[..length].to_vec()));
        }
    });
    thread::spawn(move || {
        for (due, bytes) in receiver {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let _ = to.write_all(&bytes);
        }
    });
}

/// A connection through a relay that adds so much to each round trip.
fn connect(server: SocketAddr, lag: Duration) -> TcpStream {
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(relay.local_addr().unwrap()).unwrap();
    let (near, far) = (relay.accept().unwrap().0, TcpStream::connect(server).unwrap());
    pass_on(near.try_clone().unwrap(), far.try_clone().unwrap(), lag / 2);
    pass_on(far, near, lag / 2);
    client.set_nodelay(true).unwrap();
    client
}

/// The milliseconds that each of its moves is charged, in a game against the bot.
fn play(peer: &Peer, lag_ms: u64) -> Vec<f64> {
    let stream = connect(peer.http.unwrap(), Duration::from_millis(lag_ms));
    let (mut socket, _) = tungstenite::client("ws://localhost/ws", stream).unwrap();
    socket.send("style json\nnew othello vs bot 1 clock 5+0".into()).unwrap();
    let game = loop {
        let news: Value =
            serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap_or_default();
        if news["notice"] == "turn" {
            socket.send(news["legal"][0].as_str().unwrap().into()).unwrap();
        } else if news["event"] == "finished" {
            break news["game"].clone();
        }
    };
    let log = Client::connect(peer).ask(&format!("log {game}"));
    let own = log["events"].as_array().unwrap().iter().filter(|event| event["seat"] == "black");
    own.filter_map(|event| event["spent_ms"].as_f64()).collect()
}

pub fn charged() {
    let data = folder();
    let peer = Peer::start(Kind::Fliplog, data.path(), &["--http", "127.0.0.1:0"]);
    for lag in [0, 200, 600] {
        let charges: Vec<f64> = (0..3).flat_map(|_| play(&peer, lag)).collect();
        let mean = charges.iter().sum::<f64>() / charges.len() as f64;
        report::figure(&format!("ms charged a move, with {lag} ms added"), charges);
        report::figure("their mean", vec![mean]);
    }
}
