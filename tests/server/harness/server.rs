//! A server process on a free loopback port, with a store of its own.
//!
//! That is a data folder, unless `FLIPLOG_TEST_STORE` is `postgres`, or `cluster`: two servers on one
//! database, which take a test's connections in turn.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{BINARY, Client, PASSWORD, Ran};

pub struct Server {
    home: TempDir,
    pub data: String,
    database: Option<String>,
    twin: Option<Box<Server>>,
    connections: AtomicUsize,
    pub address: String,
    pub http: String,
    pub ssh_port: String,
    flags: Vec<String>,
    /// Shell commands that run first, such as `ulimit`.
    pub prelude: String,
    process: Option<(Child, BufReader<ChildStdout>)>,
}

impl Server {
    pub fn start() -> Server {
        Server::with(&[])
    }

    pub fn with(flags: &[&str]) -> Server {
        let mut server = Server::alone(flags);
        if std::env::var("FLIPLOG_TEST_STORE").is_ok_and(|store| store == "cluster") {
            server.twin =
                server.database.as_ref().map(|url| Box::new(Server::on_database(url, flags)));
        }
        server
    }

    /// For a test of one process's own state.
    pub fn alone(flags: &[&str]) -> Server {
        match std::env::var_os("FLIPLOG_TEST_STORE") {
            Some(_) => Server::on_database(&super::new_database(), flags),
            None => Server::under("", flags),
        }
    }

    pub fn on_files() -> Server {
        Server::under("", &[])
    }

    pub fn on_database(url: &str, flags: &[&str]) -> Server {
        let mut server = Server::unstarted();
        server.flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        server.database = Some(url.to_owned());
        server.launch();
        server
    }

    /// The flag that names its store.
    pub fn store(&self) -> [&str; 2] {
        self.database.as_ref().map_or(["--data", &self.data], |url| ["--postgres", url])
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        super::get(&self.http, path)
    }

    pub fn metric(&self, name: &str) -> u64 {
        super::metric_in(&self.get("/metrics").1, name)
    }

    pub fn under(prelude: &str, flags: &[&str]) -> Server {
        let mut server = Server::unstarted();
        server.flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        server.prelude = prelude.to_owned();
        server.launch();
        server
    }

    /// One that is not running yet, on a copy of `folder`.
    pub fn on_copy_of(folder: impl AsRef<Path>) -> Server {
        let server = Server::unstarted();
        fs::create_dir(&server.data).unwrap();
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), Path::new(&server.data).join(entry.file_name())).unwrap();
        }
        server
    }

    pub fn flagged(mut self, flags: &[&str]) -> Server {
        self.flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        self
    }

    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// One that is not running yet, and whose data folder does not exist.
    pub fn unstarted() -> Server {
        let home = TempDir::new().unwrap();
        let data = home.path().join("data").display().to_string();
        Server {
            home,
            data,
            database: None,
            twin: None,
            connections: AtomicUsize::new(0),
            address: String::new(),
            http: String::new(),
            ssh_port: String::new(),
            flags: Vec::new(),
            prelude: String::new(),
            process: None,
        }
    }

    /// A path beside the data folder that nothing uses yet.
    pub fn scratch(&self, name: &str) -> String {
        self.home.path().join(name).display().to_string()
    }

    #[track_caller]
    pub fn launch(&mut self) {
        assert!(self.try_launch(), "the server did not start: {}", self.diagnostics());
    }

    pub fn try_launch(&mut self) -> bool {
        self.try_launch_on("127.0.0.1:0")
    }

    fn try_launch_on(&mut self, address: &str) -> bool {
        let stderr =
            File::options().append(true).create(true).open(self.scratch("stderr")).unwrap();
        let mut child = Command::new("sh")
            .args(["-c", &format!("{}\nexec \"$0\" \"$@\"", self.prelude), BINARY])
            .args(["serve", "--listen", address])
            .args(self.store())
            .args(&self.flags)
            .env("RUST_LOG", "trace")
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        self.process = Some((child, stdout));
        match self.stdout_line().strip_prefix("listening on ") {
            Some(address) => self.address = address.to_owned(),
            None => self.kill(),
        }
        if self.process.is_some() && self.flags.iter().any(|flag| flag == "--http") {
            self.http = self.stdout_line().strip_prefix("http on ").unwrap().to_owned();
        }
        if self.process.is_some() && self.flags.iter().any(|flag| flag == "--ssh") {
            self.ssh_port =
                self.stdout_line().strip_prefix("ssh on 127.0.0.1:").unwrap().to_owned();
        }
        if let Some(twin) = &mut self.twin
            && !twin.is_running()
        {
            twin.launch();
        }
        self.process.is_some()
    }

    pub fn stdout_line(&mut self) -> String {
        let mut line = String::new();
        self.process.as_mut().unwrap().1.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process.as_ref().unwrap().0)
    }

    /// Gives the exit code.
    pub fn signal(&mut self, signal: Signal) -> Option<i32> {
        if let Some(twin) = &mut self.twin
            && twin.is_running()
        {
            twin.signal(signal);
        }
        kill_process(self.pid(), signal).unwrap();
        self.process.take().unwrap().0.wait().unwrap().code()
    }

    /// For a signal that does not end it.
    pub fn send(&self, signal: Signal) {
        if let Some(twin) = &self.twin {
            twin.send(signal);
        }
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn kill(&mut self) {
        self.signal(Signal::KILL);
    }

    #[track_caller]
    pub fn stop(&mut self) {
        assert_eq!(self.signal(Signal::TERM), Some(0), "{}", self.diagnostics());
    }

    /// `kill -9`, and a new start on the same folder.
    #[track_caller]
    pub fn crash_and_restart(&mut self) {
        self.kill();
        self.launch();
    }

    /// The same on the same port, for clients that come back by themselves.
    pub fn crash_and_restart_in_place(&mut self) {
        self.kill();
        let address = self.address.clone();
        super::eventually("the port is free again", || self.try_launch_on(&address));
    }

    /// All that it has written to stderr, at the most talkative level.
    pub fn diagnostics(&self) -> String {
        fs::read_to_string(self.scratch("stderr")).unwrap()
    }

    pub fn resident_kb(&self) -> u64 {
        let pid = self.pid().as_raw_nonzero().to_string();
        let size = if let Ok(status) = fs::read_to_string(format!("/proc/{pid}/status")) {
            status.split("VmRSS:").nth(1).unwrap().to_owned()
        } else {
            let listed = Command::new("ps").args(["-o", "rss=", "-p", &pid]).output().unwrap();
            String::from_utf8(listed.stdout).unwrap()
        };
        size.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// The processor time of its first thread, which with `--threads 1` serves all connections and
    /// games. It needs Linux.
    pub fn microseconds_on_main_thread(&self) -> u64 {
        let pid = self.pid().as_raw_nonzero();
        let times = fs::read_to_string(format!("/proc/{pid}/schedstat")).unwrap();
        times.split(' ').next().unwrap().parse::<u64>().unwrap() / 1_000
    }

    /// All that it has read from files and sockets. It needs Linux.
    pub fn bytes_read(&self) -> u64 {
        let counts = fs::read_to_string(format!("/proc/{}/io", self.pid().as_raw_nonzero()));
        counts.unwrap().lines().find_map(|line| line.strip_prefix("rchar: ")?.parse().ok()).unwrap()
    }

    /// A subcommand on its store.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        super::run(&[arguments, &self.store()].concat(), b"")
    }

    #[track_caller]
    pub fn output(&self, arguments: &[&str]) -> String {
        super::output(&[arguments, &self.store()].concat())
    }

    pub fn socket(&self) -> TcpStream {
        match &self.twin {
            Some(twin) if self.connections.fetch_add(1, Ordering::Relaxed) % 2 == 1 => {
                twin.socket()
            }
            _ => super::open(&self.address),
        }
    }

    /// OpenSSH's client, which reads none of the user's files and asks no question.
    pub fn ssh(&self, user: &str, options: &[&str]) -> Command {
        let mut command = Command::new("ssh");
        command.args(["-F", "/dev/null", "-p", &self.ssh_port]).args(options);
        for option in [
            "IdentityAgent=none",
            "IdentitiesOnly=yes",
            "IdentityFile=none",
            "LogLevel=ERROR",
            "StrictHostKeyChecking=accept-new",
            "HostKeyAlias=fliplog",
            &format!("UserKnownHostsFile={}", self.scratch("known_hosts")),
        ] {
            command.args(["-o", option]);
        }
        command.arg(format!("{user}@127.0.0.1"));
        command
    }

    /// The latest that it has announced.
    pub fn host_key(&self) -> String {
        let diagnostics = self.diagnostics();
        diagnostics.rsplit_once("Its host key is ").unwrap().1.lines().next().unwrap().to_owned()
    }

    /// Starts it again under faketime. The file "offset" in `scratch` moves its wall clock.
    pub fn restart_with_wall_clock(&mut self, offset: &str) {
        let file = self.scratch("offset");
        fs::write(&file, offset).unwrap();
        self.prelude = format!(
            "library=$(faketime -m -f +0 printenv LD_PRELOAD) || exit
            export LD_PRELOAD=$library FAKETIME_TIMESTAMP_FILE={file}
            export FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1"
        );
        self.crash_and_restart();
    }

    /// A client in `style json`.
    pub fn client(&self) -> Client {
        Client::json(self.socket())
    }

    pub fn guest(&self, name: &str) -> Client {
        let mut client = self.client();
        client.ok(&format!("name {name}"));
        client
    }

    /// The account `mod`, which the operator has appointed.
    pub fn moderator(&self) -> Client {
        let mut client = self.member("mod");
        client.refused("moderate", "not-allowed");
        self.output(&["account", "appoint", "mod"]);
        super::eventually("the appointment is known", || client.ask("moderate")["ok"] == true);
        client
    }

    /// Another connection of a member.
    pub fn logged_in(&self, name: &str) -> Client {
        let mut client = self.client();
        client.ok(&format!("login {name} {PASSWORD}"));
        client
    }

    /// A client that has registered `name`.
    pub fn member(&self, name: &str) -> Client {
        let mut client = self.client();
        client.ok(&format!("register {name} {PASSWORD}"));
        client
    }

    /// Does what `nc -N` does, and gives all that follows the greeting.
    pub fn pipe(&self, input: impl AsRef<[u8]>) -> Vec<u8> {
        let (socket, input) = (self.socket(), input.as_ref());
        let mut received = Vec::new();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                (&socket).write_all(input).and_then(|()| socket.shutdown(Shutdown::Write))
            });
            (&socket).read_to_end(&mut received).unwrap();
        });
        let end = received.iter().position(|&byte| byte == b'\n').unwrap();
        assert!(received.starts_with(b"fliplog 1 ") && received[end - 1] == b'\r');
        received.split_off(end + 1)
    }

    pub fn pipe_text(&self, input: impl AsRef<[u8]>) -> String {
        String::from_utf8(self.pipe(input)).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.process.is_some() {
            self.kill();
        }
    }
}
