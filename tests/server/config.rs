//! Options from a file, and metrics on a port of their own.

use crate::harness::*;

#[test]
fn options_come_from_a_file_and_a_flag_wins() {
    let server = Server::unstarted();
    let file = server.scratch("fliplog.toml");
    let options = "\u{feff}# Our club\r\nlisten = \"no such place\"\r\ntrust = [\"10.0.0.0/8\", \"::1\"]\r\n\
        max_connections_per_address = 1\r\n";
    std::fs::write(&file, options).unwrap();
    let mut server = server.flagged(&["--config", &file]);
    server.launch();
    let _first = server.client();
    assert!(Client::raw(server.socket()).line().unwrap().contains("too many connections"));
}

#[test]
fn an_empty_list_of_trusted_addresses_trusts_nobody() {
    let server = Server::unstarted();
    let file = server.scratch("fliplog.toml");
    std::fs::write(&file, "trust = []\nmax-connections-per-address = 1\n").unwrap();
    let mut server = server.flagged(&["--config", &file]);
    server.launch();
    let _first = server.client();
    assert!(Client::raw(server.socket()).line().unwrap().contains("too many connections"));
}

#[test]
fn a_wrong_file_is_refused_with_its_cause_and_no_secret() {
    let server = Server::unstarted();
    let file = server.scratch("fliplog.toml");
    for (options, cause) in [
        ("lisen = \"127.0.0.1:0\"", "\"lisen\" is no option"),
        ("\npostgres = postgres://ann:sesame@localhost", "line 2"),
        ("idle-timeout = \"long\"", "--idle-timeout"),
        ("[serve]\nthreads = 1", "\"serve\" is no option"),
        ("http = []", "http cannot be an empty list"),
        ("idle-timeout = 1.5", "idle-timeout cannot be"),
    ] {
        std::fs::write(&file, options).unwrap();
        let ran = server.run(&["serve", "--listen", "127.0.0.1:0", "--config", &file]);
        assert!(ran.code != Some(0) && ran.stderr.contains(cause), "{options}: {}", ran.stderr);
        assert!(!ran.stderr.contains("sesame"));
    }
}

#[test]
fn metrics_can_stay_off_the_public_port() {
    let mut server = Server::alone(&["--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]);
    let private = server.stdout_line().strip_prefix("metrics on ").unwrap().to_owned();
    let paths = ["/metrics", "/healthz", "/", "/ws"];
    assert_eq!(paths.map(|path| get(&private, path).0), [200, 200, 404, 404]);
    assert_eq!(paths.map(|path| server.get(path).0)[..3], [404, 200, 200]);
}

#[test]
fn every_subcommand_takes_the_store_from_the_file_unless_a_flag_names_one() {
    let (server, other) = (Server::on_files(), Server::on_files());
    drop((server.member("ann"), other.member("bob")));
    let file = server.scratch("fliplog.toml");
    std::fs::write(
        &file,
        format!("listen = \"none\"\nname = \"Club\"\ndata = \"{}\"\n", server.data),
    )
    .unwrap();
    assert!(output(&["account", "list", "--config", &file]).starts_with("ann"));
    assert!(output(&["--config", &file, "status"]).contains(&server.data));
    assert!(
        output(&["account", "--config", &file, "list", "--data", &other.data]).starts_with("bob")
    );
    output(&["backup", "--config", &file, "--", &server.scratch("backup")]);
    assert!(output(&["completions", "bash", "--config", &file]).contains("announce"));
    let mut by_variable = std::process::Command::new(BINARY);
    let listed = by_variable.args(["account", "list"]).env("FLIPLOG_CONFIG", &file).output();
    assert!(listed.unwrap().stdout.starts_with(b"ann"));

    std::fs::write(&file, "dta = \"x\"\n").unwrap();
    assert!(run(&["games", "--config", &file], b"").stderr.contains("\"dta\" is no option"));
}
