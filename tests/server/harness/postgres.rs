//! A PostgreSQL of a test's own, on a free loopback port, which it may stop and start.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Debian keeps the server's programs off the PATH.
pub fn program(name: &str) -> Command {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let newest = versions.map(|version| version.path().join("bin").join(name)).max();
    Command::new(newest.unwrap_or(name.into()))
}

#[track_caller]
pub fn sql(url: &str, statement: &str) -> String {
    let ran =
        program("psql").args([url, "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", statement]).output();
    let ran = ran.expect("PostgreSQL is not installed");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap().trim().to_owned()
}

/// PostgreSQL and PgBouncer refuse to run as root.
pub fn as_unprivileged(command: &mut Command) {
    if rustix::process::geteuid().is_root() {
        let owner = Path::new("/var/lib/postgresql").metadata().unwrap();
        command.uid(owner.uid()).gid(owner.gid());
    }
}

pub struct Postgres {
    home: TempDir,
    pub port: u16,
}

impl Postgres {
    fn without_data() -> Postgres {
        let home = TempDir::new_in("/var/tmp").unwrap();
        std::fs::set_permissions(&home, std::fs::Permissions::from_mode(0o777)).unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        Postgres { home, port }
    }

    fn start_copy(&self, options: &[&str]) -> Postgres {
        let (copy, url) = (Postgres::without_data(), self.url());
        let arguments = [&["-d", &url, "--checkpoint=fast", "--no-sync"], options].concat();
        assert!(copy.run("pg_basebackup", &arguments));
        copy.launch();
        copy
    }

    /// A new cluster, on a base backup of this one.
    pub fn start_base_backup(&self) -> Postgres {
        self.start_copy(&[])
    }

    pub fn start_standby(&self) -> Postgres {
        self.start_copy(&["--write-recovery-conf"])
    }

    pub fn start() -> Postgres {
        let postgres = Postgres::without_data();
        postgres.run(
            "initdb",
            &["--username=postgres", "--auth=trust", "--data-checksums", "--no-sync"],
        );
        postgres.launch();
        postgres
    }

    pub fn folder(&self) -> PathBuf {
        self.home.path().join("data")
    }

    /// A file in its folder that only it can read.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder().join(name);
        std::fs::write(&path, text).unwrap();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o600)).unwrap();
        std::os::unix::fs::chown(path, Some(self.folder().metadata().unwrap().uid()), None)
            .unwrap();
    }

    fn run(&self, name: &str, arguments: &[&str]) -> bool {
        let mut command = program(name);
        as_unprivileged(&mut command);
        command.arg("-D").arg(self.folder()).args(arguments).current_dir(&self.home);
        command.stdout(Stdio::null()).status().expect("PostgreSQL is not installed").success()
    }

    pub fn launch(&self) {
        let options = format!("-p {} -h 127.0.0.1 -k '{}'", self.port, self.folder().display());
        assert!(self.run("pg_ctl", &["start", "--log=log", "-o", &options]));
    }

    /// `fast` is a clean stop, and `immediate` a crash.
    pub fn stop(&self, mode: &str) {
        assert!(self.run("pg_ctl", &["stop", "--mode", mode]));
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.port)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.run("pg_ctl", &["stop", "--mode", "immediate"]);
    }
}
