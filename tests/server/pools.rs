//! PostgreSQL behind a real PgBouncer.

use crate::harness::pgbouncer::PgBouncer;
use crate::harness::postgres::{Postgres, program, sql};
use crate::harness::*;

/// What the pool's sessions have been `SET` to, as `name=value`. It holds each session in a
/// transaction, so that the pool must give out the next one.
fn settings_left(postgres: &Postgres, pool: &PgBouncer) -> Vec<String> {
    let count = "SELECT count(*) FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";
    let sessions: usize = sql(&postgres.url(), count).parse().unwrap();
    assert!(sessions > 0);
    let look = format!(
        "BEGIN; SELECT name || '=' || setting FROM pg_settings
            WHERE source = 'session' AND name <> 'application_name';
        SELECT FROM pg_advisory_xact_lock_shared(7);
        DO $$ BEGIN
            WHILE (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 7) < {sessions}
                AND NOT (SELECT is_called FROM all_held) LOOP PERFORM pg_sleep(0.02); END LOOP;
            PERFORM nextval('all_held');
        END $$; COMMIT"
    );
    sql(&postgres.url(), "DROP SEQUENCE IF EXISTS all_held; CREATE SEQUENCE all_held");
    let start = |_| Program::start(program("psql").args([&pool.url, "-XAtq", "-c", &look]));
    let looking: Vec<Program> = (0..sessions).map(start).collect();
    let shown: String = looking.into_iter().map(Program::output).collect();
    shown.split_whitespace().map(String::from).collect()
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn a_pool_that_shares_sessions_is_named_at_the_start_and_left_as_it_was() {
    let postgres = Postgres::start();
    for settings in ["pool_mode = transaction", "pool_mode = transaction\nserver_round_robin = 1"] {
        let pool = PgBouncer::start(&postgres, "", settings);
        for command in [&["serve", "--listen", "127.0.0.1:0"][..], &["import", "-"], &["games"]] {
            let ran = run(&[command, &["--postgres", &pool.url]].concat(), b"");
            assert_eq!(ran.code, Some(1));
            assert!(ran.stderr.contains("pool_mode = session"), "{}", ran.stderr);
        }
        assert_eq!(settings_left(&postgres, &pool), [""; 0]);
    }
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn no_connection_leaves_a_setting_behind_that_weakens_a_commit() {
    let postgres = Postgres::start();
    // This pool keeps what a session was set to, and drops only its prepared statements.
    let pool = PgBouncer::start(&postgres, "", "server_reset_query = DEALLOCATE ALL");
    let mut servers = [(); 2].map(|()| Server::on_database(&pool.url, &["--http", "127.0.0.1:0"]));
    let mut ann = servers[0].member("ann");
    let mut bob = servers[1].member("bob");
    ann.play(&["new othello", "f5"]);
    ann.ok("tell bob hello");
    bob.notice("told");
    assert_eq!(servers[0].get("/readyz").0, 200);
    assert_eq!(run(&["import", "-", "--postgres", &pool.url], b"f5d6").code, Some(0));
    for server in &mut servers {
        server.stop();
    }
    let left = settings_left(&postgres, &pool);
    assert!(left.iter().any(|it| it.starts_with("idle_session_timeout=")), "{left:?}");
    assert!(!left.iter().any(|it| it.contains("commit=") || it.contains("messages=")), "{left:?}");
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn acknowledged_games_survive_a_crash_though_the_pool_hands_out_weakened_sessions() {
    let postgres = Postgres::start();
    // A commit that does not wait then stays in memory until the crash.
    sql(&postgres.url(), "ALTER SYSTEM SET wal_writer_delay = '10s'");
    sql(&postgres.url(), "SELECT pg_reload_conf()");
    let weakened = "connect_query='SET synchronous_commit = off'";
    let pool = PgBouncer::start(&postgres, weakened, "server_reset_query = DEALLOCATE ALL");
    assert_eq!(sql(&pool.url, "SHOW synchronous_commit"), "off");
    let servers = [(); 2].map(|()| Server::on_database(&pool.url, &[]));
    for game in 0..101 {
        servers[game % 2].client().ok("new othello");
    }
    postgres.stop("immediate");
    drop(servers);
    postgres.launch();
    assert_eq!(output(&["verify", "--postgres", &postgres.url()]), "ok: 101 games, 101 events\n");
}
