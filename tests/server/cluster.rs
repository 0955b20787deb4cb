//! Several servers on one database. The other topics also run on two servers, where `.ci/run` asks.

use std::collections::BTreeMap;
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::postgres::Postgres;
use crate::harness::*;

/// A player of one seat, who moves, offers and accepts undos, and turns to any server that answers.
struct Racer {
    game: u64,
    key: &'static str,
    random: fastrand::Rng,
    seen: Vec<Value>,
    /// Each move with the event that it was acknowledged as.
    acknowledged: Vec<(u64, String)>,
    /// The command that has had no final answer, and whether an attempt got no reply.
    unsettled: Option<(String, bool)>,
}

impl Racer {
    fn ask(&mut self, client: &mut Client, line: &str) -> Option<Value> {
        client.send(line);
        let reply = client.reply();
        self.seen.append(&mut client.events);
        reply
    }

    fn race(&mut self, address: &str, progress: &AtomicU64, is_over: &AtomicBool) -> Option<()> {
        let socket = TcpStream::connect(address).ok()?;
        socket.set_read_timeout(Some(PATIENCE)).ok()?;
        let mut client = Client::raw(socket);
        client.line()?;
        self.ask(&mut client, "style json")?;
        let resume = format!("resume {} {} after {}", self.game, self.key, self.seen.len());
        let resumed = self.ask(&mut client, &resume)?;
        assert!(resumed["ok"] == true || resumed["error"] == "unavailable", "{resumed}");
        (resumed["ok"] == true).then_some(())?;
        while !is_over.load(SeqCst) || self.unsettled.is_some() {
            let (line, was_in_doubt) = match self.unsettled.take() {
                Some(retry) => retry,
                None => (self.choose(&mut client)?, false),
            };
            self.unsettled = Some((line.clone(), true));
            let reply = self.ask(&mut client, &line)?;
            if ["unavailable", "not-seated"].iter().any(|&code| reply["error"] == code) {
                self.unsettled = was_in_doubt.then_some((line, true));
                return None;
            }
            self.unsettled = None;
            if reply["ok"] == true && line.as_bytes()[1].is_ascii_digit() {
                let own = self.seen.iter().rfind(|it| {
                    it["event"] == "moved" && it["seq"].as_u64() <= reply["seq"].as_u64()
                });
                let seq = reply["original"].as_u64().or_else(|| own?["seq"].as_u64()).unwrap();
                self.acknowledged.push((seq, line[..2].to_owned()));
                progress.fetch_add(1, SeqCst);
            }
        }
        self.ask(&mut client, "board").filter(|board| board["ok"] == true).map(drop)
    }

    /// It moves whether or not it is its turn, and goes back before the game can end.
    fn choose(&mut self, client: &mut Client) -> Option<String> {
        let (board, listed) = (self.ask(client, "board")?, self.ask(client, "L")?);
        let seen = board["seq"].as_u64()?;
        let command = match (self.random.u8(..10), board["moves"].as_u64()?) {
            (0..3, _) if board["offer"].is_object() => "accept",
            (3, _) if board["offer"].is_object() => "withdraw",
            (4, _) => "undo",
            (_, 7..) => "undo to 0",
            _ => self.random.choice(listed["legal"].as_array()?)?.as_str()?,
        };
        Some(format!("{command} @{seen}"))
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn games_stay_whole_while_servers_are_killed_and_the_database_restarts() {
    let postgres = Postgres::start();
    let url = postgres.url();
    let mut servers: Vec<Server> = std::thread::scope(|scope| {
        let starting: Vec<_> = (0..3)
            .map(|_| {
                scope.spawn(|| Server::on_database(&url, &["--max-events-per-game", "1000000"]))
            })
            .collect();
        starting.into_iter().map(|server| server.join().unwrap()).collect()
    });
    let addresses: Vec<String> = servers.iter().map(|server| server.address.clone()).collect();
    let mut racers = Vec::new();
    for game in 1..=5 {
        servers[0].client().ok(&format!("new othello vs anyone key {BLACK_KEY}"));
        servers[1].client().ok(&format!("join {game} key {WHITE_KEY}"));
        for key in [BLACK_KEY, WHITE_KEY] {
            let random = fastrand::Rng::with_seed(racers.len() as u64);

            racers.push(Racer {
                game,
                key,
                random,
                seen: Vec::new(),
                acknowledged: Vec::new(),
                unsettled: None,
            });
        }
    }

    let (progress, is_over, began) =
        (AtomicU64::new(0), AtomicBool::new(false), std::time::Instant::now());
    std::thread::scope(|scope| {
        for racer in &mut racers {
            scope.spawn(|| {
                while began.elapsed() < 3 * PATIENCE {
                    let address = &addresses[racer.random.usize(..3)];
                    if racer.race(address, &progress, &is_over).is_some() {
                        return;
                    }
                    std::thread::sleep(Duration::from_millis(20));
                }
                panic!("a player never got its last answer");
            });
        }
        for fault in 0..14 {
            let before = progress.load(SeqCst);
            eventually("moves are made", || progress.load(SeqCst) > before + 40);
            match fault {
                3 | 7 | 11 => {
                    postgres.stop(if fault == 7 { "fast" } else { "immediate" });
                    postgres.launch();
                }
                13 => is_over.store(true, SeqCst),
                _ => servers[fault % 3].crash_and_restart_in_place(),
            }
        }
    });

    servers[0].output(&["verify"]);
    let mut reader = servers[2].client();
    let logs: BTreeMap<u64, Vec<Value>> = (1..=5).map(|game| (game, reader.log(game))).collect();
    for racer in &racers {
        let (log, seat) = (&logs[&racer.game], &racer.key[..5]);
        assert_eq!(racer.seen, log[..racer.seen.len()], "a player saw another history");
        let own = log.iter().filter(|event| event["event"] == "moved" && event["seat"] == seat);
        let logged: Vec<_> = own
            .map(|it| (it["seq"].as_u64().unwrap(), it["move"].as_str().unwrap().to_owned()))
            .collect();
        assert_eq!(
            racer.acknowledged, logged,
            "the moves that were acknowledged, and those logged"
        );
    }
    let count = |tag| logs.values().flatten().filter(|event| event["event"] == tag).count();
    println!("{} moves and {} undos", count("moved"), count("undone"));
    assert!(count("undone") > 20);
}

fn three_servers() -> [Server; 3] {
    let url = new_database();
    [(); 3].map(|()| Server::on_database(&url, &[]))
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn when_a_server_dies_another_moves_the_bot_once_and_calls_the_flag_with_no_outage() {
    let [mut dying, second, third] = three_servers();
    let mut client = dying.client();
    client.ok("new othello vs bot 5");
    client.ok("f5");
    client.notices.clear();
    let played = client.notice("turn")["legal"][0].clone();
    client.ok("new othello vs anyone clock 0.08");
    let mut white = second.client();
    white.ok("join 2");
    let mut watchers = [second.client(), third.client()];
    for watcher in &mut watchers {
        watcher.ok("watch 1");
    }
    client.ok(&format!("1: {}", played.as_str().unwrap()));
    dying.kill();

    assert_has(&white.event("finished"), json!({"reason": "time", "winner": "white"}));
    assert_eq!(tags(&white.log(2)), ["created", "started", "finished"]);
    for watcher in &mut watchers {
        eventually("the bot has moved", || watcher.ok("board")["turn"] == "black");
        assert_eq!(watcher.ok("board")["moves"], 4);
        assert_eq!(tags(&watcher.events), ["moved", "moved"]);
    }
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn a_seat_is_taken_over_from_another_server_and_its_loss_is_noticed() {
    let [first, mut second, third] = three_servers();
    let (mut old, mut new, mut white) = (first.guest("ann"), second.client(), third.guest("bob"));
    old.ok(&format!("new othello vs anyone key {BLACK_KEY}"));
    white.ok("join 1");
    new.ok(&format!("resume 1 {BLACK_KEY} after 2"));
    old.notice("replaced");
    old.refused("1: f5", "not-seated");
    new.ok("f5");
    white.notice("turn");
    eventually("all three are counted", || white.ok("who")["connections"] == 3);
    second.kill();
    white.notice("left");
    old.ok(&format!("resume 1 {BLACK_KEY}"));
    white.notice("returned");
}
