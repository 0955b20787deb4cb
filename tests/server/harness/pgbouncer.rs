//! A PgBouncer of a test's own, on a free loopback port, in front of that test's PostgreSQL.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use super::postgres::{Postgres, as_unprivileged};
use super::{Program, eventually};

pub struct PgBouncer {
    _program: Program,
    pub url: String,
}

impl PgBouncer {
    /// `of_database` ends the database's line, and `settings` are lines of its own section.
    pub fn start(postgres: &Postgres, of_database: &str, settings: &str) -> PgBouncer {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (name, upstream) = (format!("pgbouncer-{port}.ini"), postgres.port);
        let text = format!(
            "[databases]\npostgres = host=127.0.0.1 port={upstream} user=postgres {of_database}\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = any\ndefault_pool_size = 40\n{settings}\n"
        );
        postgres.write(&name, &text);
        let mut command = Command::new("/usr/sbin/pgbouncer");
        as_unprivileged(&mut command);
        let _program = Program::start(command.arg(postgres.folder().join(name)));
        eventually("PgBouncer listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        PgBouncer { _program, url: format!("postgres://postgres@127.0.0.1:{port}/postgres") }
    }
}
