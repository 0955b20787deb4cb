//! One server on PostgreSQL: its schema, its URL, copies, and a database that fails.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::json;

use crate::harness::postgres::{Postgres, program, sql};
use crate::harness::relay::{Mischief, relay};
use crate::harness::*;

#[test]
fn a_url_that_is_wrong_is_named_without_its_password() {
    for (url, cause) in [
        ("postgres://ann:sesame@127.0.0.1:0/games", "the database games at 127.0.0.1:0: "),
        ("postgres://ann:se@same@127.0.0.1:0/games", "expected a URL"),
        ("postgres://ann:se?same@127.0.0.1:0/games", "expected a URL"),
        ("postgres://ann:sesame@127.0.0.1:0/games?colour=red", "there is no option \"colour\""),
        ("mysql://ann:sesame@127.0.0.1:0/games", "expected a URL"),
    ] {
        for arguments in
            [&["serve", "--postgres", url][..], &["games", "--postgres", url], &["copy", url, "x"]]
        {
            let ran = run(arguments, b"");
            assert_eq!(ran.code, Some(1));
            assert!(ran.stderr.contains(cause) && !ran.stderr.contains("same"), "{}", ran.stderr);
        }
        for misplaced in [&[url][..], &["games", url], &["log", url]] {
            let ran = run(misplaced, b"");
            assert!(ran.code == Some(2) && !ran.stderr.contains("same"), "{}", ran.stderr);
        }
    }
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn a_store_is_copied_both_ways_with_its_numbers_keys_and_accounts() {
    let mut original = Server::on_files();
    Pair::start(&original).play(&TO_A_PASS);
    original.member("ann").play(&["tournament new swiss othello", "new spot 3", "1 1 +"]);
    original.stop();
    let url = new_database();
    let back = original.scratch("back");
    assert!(run(&["games", "--postgres", &url], b"").stderr.contains("has no fliplog data"));
    assert!(
        output(&["copy", &original.data, &url])
            .starts_with("Copied 2 games and 13 events to the database")
    );
    assert!(run(&["copy", &original.data, &url], b"").stderr.contains("not empty"));
    output(&["copy", &url, &back]);
    let from_environment =
        Command::new(BINARY).arg("verify").env("FLIPLOG_POSTGRES", &url).output();
    assert_eq!(from_environment.unwrap().stdout, b"ok: 2 games, 13 events\n");

    let mut on_files = Server::on_copy_of(&back);
    on_files.launch();
    for server in [Server::on_database(&url, &[]), on_files] {
        let everything = ["export", "--all", "--format", "jsonl"];
        assert_eq!(server.output(&everything), original.output(&everything));
        Pair::resume(&server).white.ok("e3");
        let mut ann = server.client();
        ann.ok(&format!("login ann {PASSWORD}"));
        ann.ok("enter 1");
        ann.ok("resume 2");
        assert_eq!(ann.ok("new othello")["game"], 3);
    }
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn a_missing_row_is_named_and_salvaged_around_and_a_newer_schema_is_refused() {
    let url = new_database();
    let mut server = Server::on_database(&url, &[]);
    Pair::start(&server).play(&SHORTEST_GAME[..4]);
    server.client().ok("new spot 3");
    server.stop();
    sql(&url, "DELETE FROM fliplog.appends WHERE stream = 8 AND after = 3");
    assert_eq!(server.run(&["verify"]).stderr, "error: game 1, event 4: it is missing\n");
    assert!(server.run(&["log", "1"]).stderr.contains("game 1 has a row that is missing"));
    let Ran { code, stdout: report, .. } = server.run(&["salvage", &server.scratch("saved")]);
    assert_eq!(code, Some(1));
    assert!(report.contains("game 1: kept events 1 to 3, lost 4 to 6\nSaved 2 games"), "{report}");

    sql(&url, "UPDATE fliplog.meta SET version = 99");
    assert!(!server.try_launch() && server.diagnostics().contains("needs a newer release"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn while_the_database_is_away_clients_get_unavailable_and_no_clock_is_charged() {
    let postgres = Postgres::start();
    let server = Server::on_database(&postgres.url(), &["--http", "127.0.0.1:0"]);
    let mut pair = Pair::start_with(&server, "clock 0.1+0");
    pair.black.ok("f5");
    postgres.stop("fast");
    eventually("it is not ready", || server.get("/readyz").0 == 503);
    assert_eq!(server.get("/healthz").0, 200);
    for line in ["d6", "board", "new othello", "games", "register ann password"] {
        assert!(pair.white.refused(line, "unavailable")["retry_ms"].is_u64());
    }
    std::thread::sleep(std::time::Duration::from_secs(6));
    postgres.launch();
    eventually("service is back", || pair.white.ask("d6 @3")["error"] != "unavailable");
    assert_eq!(pair.black.event("outage")["seq"], 4);
    assert_has(&pair.black.ok("board"), json!({"moves": 2, "status": "playing"}));
    assert_eq!(server.get("/readyz").0, 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_whose_answer_is_lost_is_settled_and_a_lost_notification_only_delays() {
    let postgres = Postgres::start();
    let mischief = Arc::new(Mischief::default());
    let url = format!(
        "postgres://postgres@127.0.0.1:{}/postgres?sslmode=disable",
        relay(postgres.port, &mischief)
    );
    let servers = [Server::on_database(&url, &[]), Server::on_database(&url, &[])];
    let mut pair = Pair { black: servers[0].client(), white: servers[1].client() };
    pair.black.ok(&format!("new othello vs anyone key {BLACK_KEY}"));
    pair.white.ok("join 1");
    pair.black.notice("turn");
    pair.black.ok("who");

    mischief.drops_notifications.store(true, SeqCst);
    pair.black.ok("f5");
    assert_eq!(pair.white.event("moved")["move"], "f5");
    eventually("a notification was dropped", || mischief.dropped.load(SeqCst) > 0);

    mischief.cuts_a_commit.store(true, SeqCst);
    assert_eq!(pair.white.ok("d6"), json!({"ok": true, "game": 1, "seq": 4}));
    assert!(!mischief.cuts_a_commit.load(SeqCst));
    assert_eq!(tags(&pair.black.log(1)), ["created", "started", "moved", "moved"]);

    let mut returning = servers[1].client();
    returning.ok(&format!("resume 1 {BLACK_KEY}"));
    pair.black.notice("replaced");
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn tls_is_used_and_checked_as_the_url_asks_and_the_password_is_never_shown() {
    let postgres = Postgres::start();
    let tls = |url: &str| run(&["games", "--postgres", url], b"").stderr;
    assert!(tls(&format!("{}?sslmode=require", postgres.url())).contains("TLS"));
    let [certificate, key] = make_certificate(&postgres.folder());
    let [stranger, _] = make_certificate(postgres.folder().parent().unwrap());
    let owner = std::os::unix::fs::MetadataExt::uid(&postgres.folder().metadata().unwrap());
    std::os::unix::fs::chown(&key, Some(owner), None).unwrap();
    for statement in [
        format!("ALTER SYSTEM SET ssl_cert_file = '{certificate}'"),
        format!("ALTER SYSTEM SET ssl_key_file = '{key}'"),
        "ALTER SYSTEM SET ssl = on".to_owned(),
        "CREATE ROLE ann LOGIN PASSWORD 'open@sesame'".to_owned(),
        "CREATE DATABASE games OWNER ann".to_owned(),
    ] {
        sql(&postgres.url(), &statement);
    }
    std::fs::write(postgres.folder().join("pg_hba.conf"), "hostssl all all all scram-sha-256\n")
        .unwrap();
    postgres.stop("fast");
    postgres.launch();

    let url = format!("postgres://ann:open%40sesame@127.0.0.1:{}/games", postgres.port);
    let server =
        Server::on_database(&format!("{url}?sslmode=verify-full&sslrootcert={certificate}"), &[]);
    server.member("ann").ok("new othello");
    assert_eq!(tls(&format!("{url}?sslmode=require")), "");
    assert!(
        tls(&format!("{url}?sslmode=verify-full&sslrootcert={stranger}")).contains("certificate")
    );
    assert!(tls(&format!("{url}?sslmode=disable")).contains("no encryption"));
    assert!(["sesame", "argon2"].iter().all(|secret| !server.diagnostics().contains(secret)));
}

const WAITING: &str = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

/// Returns when new sessions have the setting, by when the others have been told.
fn set(postgres: &Postgres, name: &str, value: &str) {
    let url = postgres.url();
    sql(&url, &format!("ALTER SYSTEM SET {name} = '{value}'"));
    sql(&url, "SELECT pg_reload_conf()");
    eventually("it is reloaded", || sql(&url, &format!("SHOW {name}")) == value);
}

/// Returns when commits wait for a standby that is not there.
fn lose_standby(postgres: &Postgres) {
    set(postgres, "synchronous_standby_names", "missing");
    let mut commit = program("psql");
    commit.args([
        &postgres.url(),
        "-Xc",
        "SET synchronous_commit = on; SELECT pg_logical_emit_message(true, '', '')",
    ]);
    let end =
        format!("SELECT pg_terminate_backend(pid, 5000) {WAITING} AND application_name = 'psql'");
    eventually("a commit waits", || {
        let _waiting = Program::start(&mut commit);
        std::thread::sleep(std::time::Duration::from_millis(300));
        !sql(&postgres.url(), &end).is_empty()
    });
}

fn wait_for_an_append_to_wait(postgres: &Postgres) {
    let appends =
        format!("SELECT count(*) {WAITING} AND query LIKE '%INSERT INTO fliplog.appends%'");
    eventually("the move waits", || sql(&postgres.url(), &appends) != "0");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_waits_for_the_standby_whatever_synchronous_commit_is_or_becomes() {
    for (before, after) in [("local", "local"), ("off", "off"), ("on", "off")] {
        let postgres = Postgres::start();
        set(&postgres, "synchronous_commit", before);
        let server = Server::on_database(&postgres.url(), &[]);
        let mut pair = Pair::start(&server);
        set(&postgres, "synchronous_commit", after);
        lose_standby(&postgres);
        pair.black.send("f5");
        wait_for_an_append_to_wait(&postgres);
        set(&postgres, "synchronous_standby_names", "");
        assert_eq!(pair.black.reply(), Some(json!({"ok": true, "game": 1, "seq": 3})));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_whose_wait_for_the_standby_is_cut_short_is_not_acknowledged_even_to_a_retry() {
    for is_restart in [false, true] {
        let postgres = Postgres::start();
        set(&postgres, "client_min_messages", "error");
        let server = Server::on_database(&postgres.url(), &["--http", "127.0.0.1:0"]);
        let mut pair = Pair::start(&server);
        lose_standby(&postgres);
        pair.black.send("f5 @2");
        wait_for_an_append_to_wait(&postgres);
        if is_restart {
            postgres.stop("fast");
            postgres.launch();
        } else {
            sql(&postgres.url(), &format!("SELECT pg_cancel_backend(pid) {WAITING}"));
        }
        assert_eq!(pair.black.reply(), None);
        assert_eq!(server.get("/readyz").0, 503);
        let mut black = server.client();
        let resume = format!("resume 1 {BLACK_KEY}");
        black.refused(&resume, "unavailable");
        assert!(server.diagnostics().contains("a commit is in doubt"));
        for reader in [&["log", "1"][..], &["log", "--all"]] {
            let ran = server.run(reader);
            assert!(ran.stdout.is_empty() && ran.stderr.contains("standby"), "{}", ran.stderr);
        }

        set(&postgres, "synchronous_standby_names", "");
        eventually("service is back", || black.ask(&resume)["ok"] == true);
        assert_has(&black.ok("f5 @2"), json!({"duplicate": true, "original": 3}));
        assert!(server.output(&["log", "1"]).contains("f5"));
    }
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn an_import_that_stands_still_loses_its_lock_and_adds_nothing_twice_when_it_goes_on() {
    let url = new_database();
    let transcript = SHORTEST_GAME.concat();
    let import = ["import", "-", "--postgres", &url];
    let mut silent = Command::new(BINARY);
    let mut silent =
        silent.args(import).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let locks = "SELECT count(*) FROM pg_locks JOIN pg_database ON database = pg_database.oid
        WHERE locktype = 'advisory' AND objid = 2 AND datname = current_database()";
    eventually("it has the lock", || sql(&url, locks) == "1");
    // While it waits for input it sends the database nothing, like a machine that has died.
    let second = run(&import, transcript.as_bytes());
    silent.stdin.take().unwrap().write_all(transcript.as_bytes()).unwrap();
    let first = String::from_utf8(silent.wait_with_output().unwrap().stdout).unwrap();
    assert!(second.stderr.contains("another import"), "{}", second.stderr);
    assert!(second.stdout.starts_with("1 imported"), "{}", second.stdout);
    assert!(first.starts_with("0 imported, 1 already there"), "{first}");
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn a_server_stops_when_the_database_goes_back_in_time() {
    let url = new_database();
    let [first, second] = [(); 2].map(|()| Server::on_database(&url, &[]));
    let mut player = first.client();
    let mut watcher = second.client();
    player.ok("new othello");
    watcher.ok("watch 1");
    player.ok("f5");
    watcher.event("moved");
    sql(&url, "DELETE FROM fliplog.appends WHERE after > 0");
    for (mut client, server) in [(player, first), (watcher, second)] {
        assert_eq!(client.line(), None);
        eventually("it says why", || {
            server.diagnostics().contains("has lost what it had committed")
        });
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_is_shown_on_another_server_once_the_standby_has_it() {
    let primary = Postgres::start();
    let standby = primary.start_standby();
    set(&primary, "synchronous_standby_names", "*");
    let servers = [(); 2].map(|()| Server::on_database(&primary.url(), &[]));
    let mut player = servers[0].client();
    let mut watcher = servers[1].client();
    player.ok("new othello");
    watcher.ok("watch 1");
    player.ok("f5");
    assert_eq!(watcher.event("moved")["move"], "f5");

    standby.stop("fast");
    player.send("d6");
    wait_for_an_append_to_wait(&primary);
    sql(&primary.url(), &format!("SELECT pg_cancel_backend(pid) {WAITING}"));
    let rows = "SELECT count(*) FROM fliplog.appends WHERE stream = 8";
    eventually("PostgreSQL shows the move", || sql(&primary.url(), rows) == "3");
    servers[1].client().refused("log 1", "unavailable");
    standby.launch();
    watcher.events.clear();
    assert_eq!(watcher.event("moved")["move"], "d6");
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn a_publication_of_all_tables_stops_no_write() {
    let publish = "CREATE PUBLICATION everything FOR ALL TABLES";
    let dump = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0/postgres.sql");
    let [empty, used, of_version_1] = [(); 3].map(|()| new_database());
    Server::on_database(&used, &[]).stop();
    assert!(program("psql").args([&of_version_1, "-Xqf", dump]).output().unwrap().status.success());
    for url in [empty, used, of_version_1] {
        sql(&url, publish);
        let mut server = Server::on_database(&url, &["--http", "127.0.0.1:0"]);
        server.client().play(&["new othello", "f5"]);
        assert_eq!(server.get("/readyz").0, 200);
        server.stop();
    }
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn any_text_is_stored_and_crosses_servers_in_a_database_of_any_encoding() {
    let admin = new_database();
    let text = "it’s 😀 100%41";
    for encoding in ["latin1", "sql_ascii", "euc_jp"] {
        let url = format!("{admin}_{encoding}");
        let name = url.rsplit_once('/').unwrap().1;
        sql(
            &admin,
            &format!("CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0"),
        );
        let servers = [(); 2].map(|()| Server::on_database(&url, &[]));
        let mut ann = servers[0].member("ann");
        let mut bob = servers[1].member("bob");
        ann.play(&[&format!("tell bob {text}"), "new othello", &format!("say {text}")]);
        assert_eq!(bob.notice("told")["text"], text);
        assert_eq!(bob.log(1)[1]["text"], text);
    }
}

/// A program, with the file that takes its diagnostics.
fn start_logged(arguments: &[&str], file: &str) -> Program {
    let script = format!("exec \"$0\" \"$@\" 2>'{file}'");
    Program::start(Command::new("sh").args(["-c", &script, BINARY]).args(arguments))
}

fn wait_until_it_waits(file: &str, times: usize) {
    let said = || std::fs::read_to_string(file).unwrap_or_default();
    eventually("it waits", || said().matches("waiting for the database").count() >= times);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_starts_and_a_follower_wait_for_a_database_that_is_away() {
    let postgres = Postgres::start();
    let scratch = Server::unstarted();
    let url = postgres.url();
    let [of_server, of_log] = ["serve", "log"].map(|it| scratch.scratch(it));
    Server::on_database(&url, &[]).client().ok("new othello");
    postgres.stop("fast");
    assert_eq!(run(&["log", "--all", "--postgres", &url], b"").code, Some(1));
    let mut server =
        start_logged(&["serve", "--listen", "127.0.0.1:0", "--postgres", &url], &of_server);
    let mut log = start_logged(&["log", "--all", "--follow", "--postgres", &url], &of_log);
    wait_until_it_waits(&of_server, 1);
    wait_until_it_waits(&of_log, 1);
    postgres.launch();
    let announced = BufReader::new(server.take_stdout()).lines().next().unwrap().unwrap();
    let mut client = Client::json(open(announced.strip_prefix("listening on ").unwrap()));
    let mut printed = BufReader::new(log.take_stdout()).lines();
    assert_has(&json_lines(&printed.next().unwrap().unwrap())[0], json!({"game": 1, "seq": 1}));

    let waits = std::fs::read_to_string(&of_log).unwrap().matches("waiting for").count();
    postgres.stop("immediate");
    wait_until_it_waits(&of_log, waits + 1);
    postgres.launch();
    eventually("service is back", || client.ask("new spot 3")["ok"] == true);
    assert_has(
        &json_lines(&printed.next().unwrap().unwrap())[0],
        json!({"event": "created", "seq": 1}),
    );

    for (wrong, cause) in
        [(format!("{url}_gone"), "does not exist"), (format!("{url}?sslmode=require"), "TLS")]
    {
        let ran = run(&["serve", "--listen", "127.0.0.1:0", "--postgres", &wrong], b"");
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
