//! A follower's cursor, when the log has been put back to an earlier state and has grown again.

use crate::harness::postgres::{Postgres, program, sql};
use crate::harness::*;

const RELEASE_0_1_0: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0");

fn last_cursor(server: &Server) -> String {
    let lines = json_lines(&server.output(&["log", "--all", "--cursors"]));
    lines.last().unwrap()["cursor"].as_str().unwrap().to_owned()
}

fn open_games(server: &Server, count: usize) {
    for _ in 0..count {
        server.client().ok("new othello");
    }
}

fn events_after(server: &Server, cursor: &str) -> usize {
    server.output(&["log", "--all", "--after", cursor]).lines().count()
}

#[track_caller]
fn assert_is_refused(server: &Server, cursor: &str) {
    server.client().refused(&format!("follow after {cursor}"), "bad-argument");
    let ran = server.run(&["log", "--all", "--follow", "--after", cursor]);
    assert!(ran.code == Some(1) && ran.stderr.contains("no cursor of this log"), "{}", ran.stderr);
}

fn load_dump(url: &str, file: &str) {
    let loaded = program("psql").args([url, "-Xq", "-v", "ON_ERROR_STOP=1", "-f", file]).output();
    assert!(loaded.unwrap().status.success());
}

#[test]
fn a_cursor_from_beyond_a_copy_of_a_folders_files_is_refused() {
    let mut original = Server::on_files();
    open_games(&original, 2);
    let early = last_cursor(&original);
    original.stop();
    let mut restored = Server::on_copy_of(&original.data);
    // Both go on with batches of the same sizes, and with a seal at the same place.
    for server in [&mut original, &mut restored] {
        server.launch();
        open_games(server, 3);
        server.stop();
        server.launch();
    }
    let late = last_cursor(&original);
    assert_is_refused(&restored, &late);
    open_games(&restored, 4);
    assert_is_refused(&restored, &late);
    assert_eq!(events_after(&restored, &early), 7);
}

#[test]
fn every_cursor_is_refused_after_restore_copy_and_salvage() {
    let mut original = Server::on_files();
    open_games(&original, 1);
    let cursor = last_cursor(&original);
    original.stop();
    let [mut restored, mut copied, mut salvaged] = [(); 3].map(|()| Server::unstarted());
    original.output(&["backup", &original.scratch("backup")]);
    restored.output(&["restore", &original.scratch("backup")]);
    output(&["copy", &original.data, &copied.data]);
    original.output(&["salvage", &salvaged.data]);
    for server in [&mut restored, &mut copied, &mut salvaged] {
        server.launch();
        assert_is_refused(server, &cursor);
    }
}

/// A transaction's id is given out again after a restore, but seldom to the same kind of work. This
/// gives the next append the id of the last one that was lost.
fn reuse_the_last_id(original: &str, restored: &str) {
    let last = "SELECT max(tx) FROM fliplog.appends";
    let reuse =
        format!("UPDATE fliplog.appends SET tx = {} WHERE tx = ({last})", sql(original, last));
    sql(restored, &reuse);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_cursor_from_beyond_a_base_backup_or_a_dump_is_refused() {
    let postgres = Postgres::start();
    let original = Server::on_database(&postgres.url(), &[]);
    open_games(&original, 2);
    let early = last_cursor(&original);
    let (from_base_backup, from_dump) = (postgres.start_base_backup(), Postgres::start());
    let dump = original.scratch("dump.sql");
    assert!(program("pg_dump").args([&postgres.url(), "-f", &dump]).status().unwrap().success());
    load_dump(&from_dump.url(), &dump);
    open_games(&original, 20);
    let late = last_cursor(&original);

    for cluster in [from_base_backup, from_dump] {
        let mut restored = Server::on_database(&cluster.url(), &[]);
        open_games(&restored, 1);
        restored.stop();
        reuse_the_last_id(&postgres.url(), &cluster.url());
        restored.launch();
        open_games(&restored, 59);
        assert_is_refused(&restored, &late);
        assert_eq!(events_after(&restored, &early), 60);
    }
}

#[test]
fn a_cursor_that_0_1_0_gave_for_a_folder_still_holds() {
    let mut server = Server::on_copy_of(format!("{RELEASE_0_1_0}/data"));
    let before = server.output(&["log", "--all"]).lines().count();
    server.launch();
    open_games(&server, 1);
    server.stop();
    let all = server.output(&["log", "--all"]).lines().count();
    assert_eq!(events_after(&server, "c01f2808080c0850a0098d85b71"), all - before);
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn a_database_of_0_1_0_is_migrated_only_by_a_writer_and_its_cursors_still_hold() {
    let url = new_database();
    load_dump(&url, &format!("{RELEASE_0_1_0}/postgres.sql"));
    let reader = run(&["games", "--postgres", &url], b"");
    assert!(reader.code == Some(1) && reader.stderr.contains("to migrate it"), "{}", reader.stderr);
    assert_eq!(sql(&url, "SELECT version FROM fliplog.meta"), "1");
    // The feed has the events of the games, which are the streams of kind 0.
    let stored = "SELECT sum(count) FROM fliplog.appends WHERE stream % 8 = 0";
    let before: usize = sql(&url, stored).parse().unwrap();
    let mut server = Server::on_database(&url, &[]);
    assert_eq!(sql(&url, "SELECT version FROM fliplog.meta"), "2");
    open_games(&server, 1);
    server.stop();
    let all = server.output(&["log", "--all"]).lines().count();
    assert_eq!(events_after(&server, "c008c06000d83a0c5"), all - before);
}
