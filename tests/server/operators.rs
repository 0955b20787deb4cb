//! What an operator's tools see: health, metrics, diagnostics, signals and the PROXY protocol.

use std::io::Write;
use std::net::TcpListener;
use std::process::{Command, Stdio};

use rustix::process::Signal;

use crate::harness::*;

#[test]
fn health_and_metrics_say_what_has_happened() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    let mut pair = Pair::start(&server);
    pair.play(&["f5", "d6"]);
    pair.black.refused("a1", "illegal-move");
    assert_eq!(
        [server.get("/healthz"), server.get("/readyz")],
        [(200, "ok\n".into()), (200, "ok\n".into())]
    );
    let (_, metrics) = server.get("/metrics");
    for line in [
        "fliplog_connections 2",
        "fliplog_games_total 1",
        "fliplog_moves_total 2",
        "fliplog_commit_seconds_count 4",
        "fliplog_batch_size_count 4",
        "fliplog_conflicts_total 0",
        "fliplog_refusals_total{error=\"illegal-move\"} 1",
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} in {metrics}");
    }
}

#[test]
fn by_flag_every_diagnostic_is_a_json_object() {
    let mut server = Server::alone(&["--log-format", "json"]);
    server.client().ok("new othello");
    server.stop();
    let lines = json_lines(&server.diagnostics());
    assert!(lines.iter().all(|line| line["level"].is_string() && line["message"].is_string()));
    assert!(lines.iter().any(|line| line["span"]["peer"] == "127.0.0.1"));
}

#[test]
fn a_server_says_what_it_found_or_that_it_made_an_empty_folder() {
    let mut server = Server::on_files();
    assert!(server.diagnostics().contains(&format!("new, empty data folder: {}\n", server.data)));
    server.crash_and_restart();
    assert!(server.diagnostics().contains("Found no games and no accounts in "));
    server.member("ann").play(&["new othello", "new spot 3"]);
    server.crash_and_restart();
    let said = server.diagnostics();
    assert!(said.contains(&format!("Found 2 games and 1 account in {}.\n", server.data)));
    assert_eq!(said.matches("new, empty").count(), 1);

    let above = server.scratch("");
    for command in [&["serve", "--listen", "127.0.0.1:0"][..], &["games"]] {
        let ran = run(&[command, &["--data", &above]].concat(), b"");
        assert!(ran.stderr.ends_with(&format!("but {} is\n", server.data)), "{}", ran.stderr);
    }
}

#[test]
fn sighup_closes_no_connection() {
    let mut server = Server::alone(&[]);
    let mut pair = Pair::start(&server);
    server.send(Signal::HUP);
    eventually("it answers the signal", || server.diagnostics().contains("SIGHUP"));
    pair.play(&["f5", "d6"]);
    server.stop();
}

#[test]
#[ignore = "needs openssl"]
fn sighup_brings_in_a_renewed_certificate_and_not_a_broken_one() {
    let folder = tempfile::tempdir().unwrap();
    let [certificate, key] = make_certificate(folder.path());
    let flags = ["--tls-listen", "127.0.0.1:0", "--tls-cert", &certificate, "--tls-key", &key];
    let mut server = Server::alone(&flags);
    let address = server.stdout_line().strip_prefix("tls on ").unwrap().to_owned();
    let shows_the_file = || {
        let mut client = Command::new("openssl");
        client.args(["s_client", "-verify_return_error", "-CAfile", &certificate]);
        client.args(["-connect", &address]).output().unwrap().status.success()
    };
    make_certificate(folder.path());
    assert!(!shows_the_file());
    server.send(Signal::HUP);
    eventually("it reloads", || server.diagnostics().contains("reloaded the certificate"));
    assert!(shows_the_file());

    std::fs::write(&key, "half written").unwrap();
    server.send(Signal::HUP);
    eventually("it refuses", || server.diagnostics().contains("the old certificate stays"));
    assert!(shows_the_file());
}

#[test]
#[ignore = "needs util-linux's script"]
fn a_server_whose_terminal_is_closed_stops_cleanly() {
    let folder = Server::unstarted();
    let screen = folder.scratch("screen");
    let serve = format!("exec {BINARY} serve --listen 127.0.0.1:0 --data {}", folder.data);
    let terminal = Program::start(
        Command::new("script").args(["-qfc", &serve, &screen]).stdin(Stdio::piped()),
    );
    let address = || {
        let shown = std::fs::read_to_string(&screen).ok()?;
        Some(shown.split_once("listening on ")?.1.split_once('\r')?.0.to_owned())
    };
    eventually("it listens", || address().is_some());
    let mut client = Client::json(open(&address().unwrap()));
    client.ok("new othello");
    drop(terminal);
    client.notice("shutdown");
    drop(client);
    let mark = format!("{}/end-mark", folder.data);
    eventually("the log is sealed", || std::fs::read(&mark).unwrap().ends_with(&[1]));
}

const ONE_EACH: [&str; 5] =
    ["--proxy-protocol", "--max-connections-per-address", "1", "--http", "127.0.0.1:0"];

#[test]
fn behind_a_balancer_the_limits_see_the_real_address() {
    let server = Server::alone(&ONE_EACH);
    let connect = |header: &[u8]| {
        let mut socket = server.socket();
        socket.write_all(&[header, b"ping\n"].concat()).unwrap();
        let mut client = Client::raw(socket);
        (client.line().unwrap(), client)
    };
    let binary = |last| {
        [&b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c"[..], &[192, 0, 2, last, 127, 0, 0, 1, 0, 1, 0, 2]]
            .concat()
    };
    let (greeting, mut first) = connect(b"PROXY TCP4 192.0.2.1 127.0.0.1 1000 2220\r\n");
    assert!(greeting.starts_with("fliplog 1 ") && first.line().unwrap() == "pong");
    assert!(connect(&binary(1)).0.contains("your address has too many"));
    assert!(connect(&binary(2)).0.starts_with("fliplog 1 "));
    assert!(connect(b"PROXY UNKNOWN\r\n").0.starts_with("fliplog 1 "));
    assert!(connect(b"").0.contains("PROXY header"));
    assert_eq!(server.get("/healthz").0, 200);
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES and haproxy"]
fn the_haproxy_set_up_in_the_docs_moves_players_to_the_server_that_is_left() {
    let page = include_str!("../../docs/cluster.md");
    let mut config =
        page.split_once("```haproxy\n").unwrap().1.split_once("```").unwrap().0.to_owned();
    let url = new_database();
    let mut servers = [(); 2].map(|()| Server::on_database(&url, &ONE_EACH));
    let free = || TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let (front, web) = (free(), free());
    config = config
        .replace("bind :2220", &format!("bind {front}"))
        .replace("bind :80\n", &format!("bind {web}\n"));
    for (server, host) in servers.iter().zip(["10.0.0.1", "10.0.0.2"]) {
        let port = server.http.split_once(':').unwrap().1;
        config = config.replace(
            &format!("{host}:2220 check port 8080"),
            &format!("{} check port {port}", server.address),
        );
        config = config.replace(&format!("{host}:8080"), &server.http);
    }
    assert!(!config.contains("10.0.0."), "{config}");
    let path = servers[0].scratch("haproxy.cfg");
    std::fs::write(&path, config).unwrap();
    let _haproxy = Program::start(
        Command::new("/usr/sbin/haproxy").args(["-db", "-f", &path]).stdin(Stdio::null()),
    );

    let connect = || Client::json(open(&front));
    eventually("it listens", || std::net::TcpStream::connect(&front).is_ok());
    let mut pair = Pair { black: connect(), white: connect() };
    pair.black.ok(&format!("new othello vs anyone key {BLACK_KEY}"));
    pair.white.ok(&format!("join 1 key {WHITE_KEY}"));
    pair.play(&["f5", "d6"]);
    assert!(
        servers.iter().all(|server| server.get("/metrics").1.contains("fliplog_moves_total 1\n"))
    );
    assert_eq!((get(&web, "/healthz").0, get(&web, "/metrics").0), (200, 403));
    servers[0].kill();
    let mut black = connect();
    black.play(&[&format!("resume 1 {BLACK_KEY}"), "c3"]);
}
