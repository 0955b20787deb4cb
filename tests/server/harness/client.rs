//! A connection that keeps what it is told.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::{BLACK_KEY, Server, WHITE_KEY};

pub struct Client {
    reader: BufReader<TcpStream>,
    pub events: Vec<Value>,
    pub notices: Vec<Value>,
}

impl Client {
    /// Nothing is read or sent yet.
    pub fn raw(socket: TcpStream) -> Client {
        Client { reader: BufReader::new(socket), events: Vec::new(), notices: Vec::new() }
    }

    pub fn text(socket: TcpStream) -> Client {
        let mut client = Client::raw(socket);
        let greeting = client.line().unwrap();
        assert!(greeting.starts_with("fliplog 1 "), "{greeting}");
        client
    }

    pub fn json(socket: TcpStream) -> Client {
        let mut client = Client::text(socket);
        client.ok("style json");
        client
    }

    pub fn socket(&self) -> &TcpStream {
        self.reader.get_ref()
    }

    /// A closed connection shows at the next read.
    pub fn send(&mut self, line: &str) {
        let _ = self.socket().write_all(format!("{line}\n").as_bytes());
    }

    /// None once the server has closed the connection.
    pub fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        if let Err(error) = self.reader.read_line(&mut line) {
            assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset, "{error}");
        }
        line.ends_with('\n').then(|| line.trim_end_matches(['\r', '\n']).to_owned())
    }

    /// Reads one object, and keeps it if it is no reply.
    pub fn read(&mut self) -> Option<Value> {
        let line = self.line()?;
        let value: Value = serde_json::from_str(&line).expect(&line);
        match ["ok", "event", "notice"].map(|key| value.get(key).is_some()) {
            [true, false, false] => {}
            [false, true, false] => self.events.push(value.clone()),
            [false, false, true] => self.notices.push(value.clone()),
            _ => panic!("not exactly one of ok, event and notice: {line}"),
        }
        Some(value)
    }

    /// Takes the first such notice that has not been taken, and waits for one if need be.
    #[track_caller]
    pub fn notice(&mut self, name: &str) -> Value {
        loop {
            match self.notices.iter().position(|notice| notice["notice"] == name) {
                Some(place) => return self.notices.remove(place),
                None => drop(self.read().expect("the connection closed")),
            }
        }
    }

    /// The first such event, which it waits for if need be.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            match self.events.iter().find(|event| event["event"] == name) {
                Some(event) => return event.clone(),
                None => drop(self.read().expect("the connection closed")),
            }
        }
    }

    pub fn reply(&mut self) -> Option<Value> {
        std::iter::from_fn(|| self.read()).find(|value| value.get("ok").is_some())
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> Value {
        self.send(line);
        self.reply().expect("the connection closed")
    }

    #[track_caller]
    pub fn ok(&mut self, line: &str) -> Value {
        let reply = self.ask(line);
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }

    #[track_caller]
    pub fn refused(&mut self, line: &str, code: &str) -> Value {
        let reply = self.ask(line);
        assert_eq!(reply["error"], code, "{line}: {reply}");
        reply
    }

    /// Gives the last reply's `seq`.
    #[track_caller]
    pub fn play(&mut self, lines: &[impl AsRef<str>]) -> u64 {
        for line in lines {
            self.send(line.as_ref());
        }
        let replies: Vec<Value> = lines.iter().map(|_| self.reply().unwrap()).collect();
        for reply in &replies {
            assert_eq!(reply["ok"], true, "{reply}");
        }
        replies.last().unwrap()["seq"].as_u64().unwrap()
    }

    #[track_caller]
    pub fn log(&mut self, game: u64) -> Vec<Value> {
        self.ok(&format!("log {game}"))["events"].as_array().unwrap().clone()
    }

    /// All the text that a line brings, in `style text`.
    pub fn say(&mut self, line: &str) -> String {
        self.send(&format!("{line}\nping"));
        let lines = std::iter::from_fn(|| self.line()).take_while(|line| line != "pong");
        lines.map(|line| line + "\n").collect()
    }
}

/// Both players of game 1, a game of Othello that has started.
pub struct Pair {
    pub black: Client,
    pub white: Client,
}

impl Pair {
    pub fn start(server: &Server) -> Pair {
        Pair::start_with(server, "")
    }

    pub fn start_with(server: &Server, options: &str) -> Pair {
        let (mut black, mut white) = (server.client(), server.client());
        assert_eq!(
            black.ok(&format!("new othello vs anyone key {BLACK_KEY} {options}"))["game"],
            1
        );
        white.ok(&format!("join 1 key {WHITE_KEY}"));
        Pair { black, white }
    }

    pub fn resume(server: &Server) -> Pair {
        let (mut black, mut white) = (server.client(), server.client());
        black.ok(&format!("resume 1 {BLACK_KEY}"));
        white.ok(&format!("resume 1 {WHITE_KEY}"));
        Pair { black, white }
    }

    /// Each move is made by whoever is to move. Gives the last reply's `seq`.
    #[track_caller]
    pub fn play(&mut self, moves: &[impl AsRef<str>]) -> u64 {
        let mut seq = 0;
        for played in moves {
            let is_blacks_turn = self.black.ok("board")["turn"] == "black";
            let mover = if is_blacks_turn { &mut self.black } else { &mut self.white };
            seq = mover.play(&[played]);
        }
        seq
    }
}
