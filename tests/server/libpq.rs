//! Reaching PostgreSQL as psql does. Each case is tried with both, which must agree.

use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use socket2::{Domain, Socket, Type};

use crate::harness::postgres::{Postgres, program, sql};
use crate::harness::*;

/// A database that has the schema and the user ann, and a home folder for its clients.
struct Site {
    postgres: Postgres,
    home: tempfile::TempDir,
}

impl Site {
    fn new() -> Site {
        let postgres = Postgres::start();
        Server::on_database(&postgres.url(), &[]).stop();
        sql(&postgres.url(), "CREATE ROLE ann SUPERUSER LOGIN PASSWORD 'open@sesame'");
        Site { postgres, home: tempfile::tempdir().unwrap() }
    }

    /// Only its owner can read it.
    fn write(&self, name: &str, text: &str) {
        let path = self.home.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, self.fill_in(text)).unwrap();
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o600)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.home.path().join(name)).unwrap()
    }

    fn fill_in(&self, text: &str) -> String {
        text.replace("$HERE", "ann@localhost:$PORT/postgres")
            .replace("$BY_IP", "ann@127.0.0.1:$PORT/postgres")
            .replace("$PORT", &self.postgres.port.to_string())
            .replace("$SOCKETS", &self.postgres.folder().display().to_string())
    }

    fn openssl(&self, arguments: &str) {
        let ran =
            Command::new("openssl").args(arguments.split(' ')).current_dir(&self.home).output();
        let ran = ran.expect("openssl is not installed");
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }

    /// The first way in PostgreSQL's manual, which marks it as an authority.
    fn self_sign(&self, name: &str, subject: &str, options: &str) {
        self.openssl(&format!("req -new -x509 -nodes -text -out {name}.crt -keyout {name}.key -subj /CN={subject}{options}"));
    }

    /// The manual's other way. With no extensions, OpenSSL before 3.2 makes version 1.
    fn issue(&self, name: &str, subject: &str, issuer: &str, extensions: &str, options: &str) {
        self.write("extensions", extensions);
        let extensions = if extensions.is_empty() { "" } else { " -extfile extensions" };
        self.openssl(&format!(
            "req -new -nodes -out {name}.csr -keyout {name}.key -subj /CN={subject}"
        ));
        self.openssl(&format!(
            "x509 -req -in {name}.csr -text -CA {issuer}.crt -CAkey {issuer}.key -CAcreateserial -out {name}.crt{extensions}{options}"
        ));
    }

    /// Restarts it with this chain of certificates, if any, and these rules in pg_hba.conf.
    fn serve(&self, chain: &[&str], rules: &str) {
        let folder = self.postgres.folder();
        let mut settings = String::new();
        if let Some(own) = chain.first() {
            let all: String = chain.iter().map(|name| self.read(&format!("{name}.crt"))).collect();
            let key = self.read(&format!("{own}.key"));
            let root = self.read("root.crt");
            for (name, text) in [("server.crt", all), ("server.key", key), ("root.crt", root)] {
                self.postgres.write(name, &text);
            }
            settings += "ssl = on\nssl_ca_file = 'root.crt'\n";
        }
        std::fs::write(folder.join("postgresql.auto.conf"), settings).unwrap();
        std::fs::write(folder.join("pg_hba.conf"), rules).unwrap();
        self.postgres.stop("fast");
        self.postgres.launch();
    }

    /// A case is variables and then a URL without its scheme. It gives the error, if there is one.
    fn attempt(&self, mut command: Command, case: &str) -> Option<String> {
        let case = self.fill_in(case);
        let (variables, url) = case.rsplit_once(' ').unwrap_or(("", &case));
        command.env_clear().env("HOME", self.home.path()).current_dir(&self.home);
        command.envs(variables.split(' ').filter_map(|variable| variable.split_once('=')));
        let ran = command.arg(format!("postgres://{url}")).output().unwrap();
        (!ran.status.success()).then(|| String::from_utf8(ran.stderr).unwrap())
    }

    fn fliplog(&self, case: &str) -> Option<String> {
        let mut fliplog = Command::new(BINARY);
        fliplog.args(["games", "--postgres"]);
        self.attempt(fliplog, case)
    }

    fn psql(&self, case: &str) -> Option<String> {
        let mut psql = program("psql");
        psql.args(["-Xw", "-c", "SELECT", "-d"]);
        self.attempt(psql, case)
    }

    #[track_caller]
    fn connects(&self, case: &str) {
        assert_eq!((self.psql(case), self.fliplog(case)), (None, None), "{case}");
    }

    #[track_caller]
    fn refuses(&self, case: &str, cause: &str) {
        assert!(self.psql(case).is_some(), "psql connects with {case}");
        let error = self.fliplog(case).expect(case);
        assert!(error.contains(cause) && !error.contains("sesame"), "{case}: {error}");
    }
}

const TRUST: &str = "host all all all trust\nlocal all all trust\n";
const HOST: &str = "basicConstraints=CA:FALSE";
const ONLY_TLS: &str = "hostssl all all all trust\n";

#[test]
#[ignore = "needs PostgreSQL"]
fn a_host_that_accepts_and_never_answers_is_passed_over() {
    let site = Site::new();
    let frozen = TcpListener::bind("127.0.0.1:0").unwrap();
    let frozen = frozen.local_addr().unwrap();
    site.connects(&format!("ann@{frozen},127.0.0.1:$PORT/postgres?connect_timeout=2"));
    // A socket that is bound and does not listen refuses connections, and keeps its port from others.
    let bound = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    bound.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let closed = bound.local_addr().unwrap().as_socket().unwrap();
    site.refuses(
        &format!("ann@{frozen},{closed}/postgres?connect_timeout=2"),
        &format!("{frozen}: it does not answer; {closed}: "),
    );
    let url = site.fill_in(&format!("postgres://ann@{frozen},127.0.0.1:$PORT/postgres"));
    Pair::start(&Server::on_database(&url, &[])).play(&SHORTEST_GAME);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn variables_and_files_fill_in_what_the_url_leaves_out() {
    let site = Site::new();
    site.serve(&[], "host all all all scram-sha-256\nlocal all all trust\n");
    let password = "PGPASSWORD=open@sesame";
    site.connects(&format!(
        "{password} PGHOST=127.0.0.1 PGPORT=$PORT PGUSER=ann PGDATABASE=postgres "
    ));
    site.connects(&format!("{password} PGPORT=$PORT ann@127.0.0.1/postgres"));
    site.connects(&format!("{password} ann@:$PORT/postgres?hostaddr=127.0.0.1"));
    site.connects("ann@/postgres?host=$SOCKETS&port=$PORT&sslmode=require");
    site.refuses("$BY_IP", "password missing");

    site.write(".pgpass", "# ours\n*:*:*:bob:wrong\n127.0.0.1:$PORT:*:ann:open@sesame\n");
    site.connects("$BY_IP");
    site.refuses("PGPASSWORD=wrong $BY_IP", "password authentication failed");
    site.refuses("PGPASSFILE=none $BY_IP", "password missing");
    site.write(
        ".pg_service.conf",
        "[other]\nport=1\n[games]\nhost=127.0.0.1\nport=$PORT\nuser=ann\n",
    );
    site.connects("PGSERVICE=games PGUSER=bob /postgres");
    site.refuses("$BY_IP?service=none", "service");

    site.refuses("PGSSLMODE=verify-full $BY_IP", "does not support TLS");
    site.refuses("PGSSLMODE=require $BY_IP", "does not support TLS");
    site.refuses("PGREQUIRESSL=1 $BY_IP", "does not support TLS");
    site.refuses("PGCHANNELBINDING=require $BY_IP", "channel binding");
    site.refuses("PGSSLMODE=always $BY_IP", "PGSSLMODE");
    site.connects("PGSSLMODE=verify-full $BY_IP?sslmode=disable&sslrootcert=none");
    site.connects("$BY_IP?sslmode=allow");
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn certificates_are_checked_as_psql_does() {
    let site = Site::new();
    let full = "sslmode=verify-full&sslrootcert";
    let authority = "basicConstraints=CA:TRUE";
    site.self_sign("root", "root", "");
    site.self_sign("namesake", "root", "");
    site.self_sign("own", "localhost", "");
    site.issue("direct", "localhost", "root", HOST, "");
    site.issue("middle", "middle", "root", authority, "");
    site.issue("indirect", "localhost", "middle", HOST, "");
    for (chain, root) in
        [(&["own"][..], "own"), (&["direct"], "root"), (&["indirect", "middle"], "root")]
    {
        site.serve(chain, ONLY_TLS);
        site.connects("$HERE");
        site.connects("$HERE?sslmode=require&ssl_max_protocol_version=TLSv1.2");
        site.connects(&format!("$HERE?{full}={root}.crt"));
        site.connects(&format!("$BY_IP?sslmode=verify-ca&sslrootcert={root}.crt"));
        site.connects(&format!("$HERE?hostaddr=127.0.0.1&{full}={root}.crt"));
        site.refuses(&format!("$BY_IP?{full}={root}.crt"), "is for [\"localhost\"], not 127.0.0.1");
        site.refuses(&format!("$HERE?{full}=namesake.crt"), "was not issued by a root");
        site.refuses("$HERE?sslmode=require&sslrootcert=namesake.crt", "was not issued by a root");
        site.refuses("$HERE?sslmode=verify-ca", "a root that this system trusts");
    }
    site.write(".postgresql/root.crt", &site.read("root.crt"));
    site.connects("PGSSLMODE=verify-full $HERE");

    site.issue("expired", "localhost", "root", "", " -days -1");
    site.issue("no-authority", "other", "root", "basicConstraints=CA:FALSE", "");
    site.issue("under-no-authority", "localhost", "no-authority", HOST, "");
    site.issue("version-1", "localhost", "root", "", "");
    site.issue("under-version-1", "localhost", "version-1", HOST, "");
    site.issue("lapsed", "lapsed", "root", authority, " -days -1");
    site.issue("under-lapsed", "localhost", "lapsed", HOST, "");
    site.issue("for-clients", "localhost", "root", "extendedKeyUsage=clientAuth", "");
    site.issue("elsewhere", "localhost", "root", "subjectAltName=DNS:db.example", "");
    let constraint = format!("{authority}\nnameConstraints=permitted;DNS:example");
    site.issue("constrained", "constrained", "root", &constraint, "");
    site.issue("outside", "db.test", "constrained", "basicConstraints=CA:FALSE", "");
    for (chain, host, cause) in [
        (&["expired"][..], "localhost", "has expired"),
        (&["under-no-authority", "no-authority"], "localhost", "was not issued"),
        (&["under-version-1", "version-1"], "localhost", "was not issued"),
        (&["under-lapsed", "lapsed"], "localhost", "intermediate has expired"),
        (&["for-clients"], "localhost", "certificate"),
        (&["elsewhere"], "localhost", "is for [\"db.example\"]"),
        (&["outside", "constrained"], "db.test", "not db.test"),
    ] {
        site.serve(chain, ONLY_TLS);
        site.refuses(
            &format!("ann@{host}:$PORT/postgres?hostaddr=127.0.0.1&sslmode=verify-full"),
            cause,
        );
    }
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn each_mode_and_a_client_certificate_get_in_where_they_do_with_psql() {
    let site = Site::new();
    site.self_sign("root", "root", "");
    site.issue("server", "localhost", "root", "", "");
    site.issue("ann", "ann", "root", "", "");
    site.serve(&["server"], ONLY_TLS);
    site.connects("$BY_IP?sslmode=allow");
    site.connects("ann@:$PORT/postgres?hostaddr=127.0.0.1");
    site.refuses("$BY_IP?sslmode=disable", "no encryption");

    site.serve(&["server"], "hostnossl all all all trust\n");
    site.connects("$BY_IP");
    site.connects("$BY_IP?sslmode=disable&sslrootcert=root.crt");
    site.refuses("$BY_IP?sslmode=require", "SSL encryption");

    site.serve(&["server"], "hostssl all all all cert\n");
    site.connects("$BY_IP?sslcert=ann.crt&sslkey=ann.key");
    site.connects("PGSSLCERT=ann.crt PGSSLKEY=ann.key $BY_IP?ssl_max_protocol_version=TLSv1.2");
    site.refuses("$BY_IP", "requires a valid client certificate");
    site.refuses("$BY_IP?sslcert=ann.crt", "needs sslkey");
    site.refuses("$BY_IP?sslcert=ann.crt&sslkey=server.key", "not the key of sslcert");
    for kind in ["crt", "key"] {
        site.write(&format!(".postgresql/postgresql.{kind}"), &site.read(&format!("ann.{kind}")));
    }
    site.connects("$BY_IP");

    // Here fliplog is the stricter: psql would go on in the clear.
    site.serve(&[], TRUST);
    assert!(site.fliplog("$HERE?sslrootcert=root.crt").unwrap().contains("does not support TLS"));
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn the_login_is_bound_to_the_certificate_whatever_its_hash() {
    let site = Site::new();
    let curve = " -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    for key in ["", curve] {
        for hash in ["sha256", "sha384", "sha512"] {
            site.self_sign("root", "localhost", &format!("{key} -{hash}"));
            site.serve(&["root"], "hostssl all all all scram-sha-256\n");
            site.connects("PGPASSWORD=open@sesame $BY_IP?channel_binding=require");
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn a_certificate_in_the_root_file_vouches_for_another_only_if_psql_lets_it() {
    let site = Site::new();
    let authority = "basicConstraints=CA:TRUE";
    site.self_sign("root", "root", "");
    site.write("extensions", authority);
    site.openssl("req -new -nodes -out old.csr -keyout old.key -subj /CN=old");
    site.openssl(
        "x509 -req -in old.csr -signkey old.key -days -1 -extfile extensions -out old.crt",
    );
    site.write("extensions", HOST);
    site.openssl("req -new -nodes -out plain.csr -keyout plain.key -subj /CN=plain");
    site.openssl("x509 -req -in plain.csr -signkey plain.key -extfile extensions -out plain.crt");
    site.issue("middle", "middle", "root", authority, "");
    site.issue("lapsed", "lapsed", "root", authority, " -days -1");
    site.issue("under-old", "under-old", "old", authority, "");
    site.issue("no-authority", "no-authority", "root", HOST, "");
    let case = "$HERE?sslmode=verify-full&sslrootcert=roots.crt";
    // The first in each file issues the host's certificate.
    for (file, cause) in [
        (&["middle", "old", "root"][..], None),
        (&["middle"], Some("was not issued by a root")),
        (&["old"], Some("\"old\" has expired")),
        (&["under-old", "old"], Some("\"old\" has expired")),
        (&["lapsed", "root"], Some("intermediate has expired")),
        (&["plain"], Some("reissue it with CA:TRUE")),
        (&["no-authority", "root"], Some("intermediates with CA:TRUE")),
    ] {
        site.issue("host", "localhost", file[0], "subjectAltName=DNS:localhost", "");
        site.serve(&["host"], TRUST);
        let roots = String::from_iter(file.iter().map(|name| site.read(&format!("{name}.crt"))));
        site.write("roots.crt", &roots);
        match cause {
            Some(cause) => site.refuses(case, cause),
            None => site.connects(case),
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn a_certificate_that_rustls_cannot_chain_must_be_reissued_or_pinned() {
    let site = Site::new();
    site.self_sign("root", "root", "");
    site.issue("host", "localhost", "root", "basicConstraints=CA:TRUE", "");
    site.serve(&["host"], ONLY_TLS);
    let error = site.fliplog("$HERE?sslmode=verify-full&sslrootcert=root.crt").unwrap();
    assert!(error.contains("Reissue it as X.509 version 3 with CA:FALSE"), "{error}");
    assert_eq!(site.fliplog("$HERE?sslmode=verify-full&sslrootcert=host.crt"), None);

    // With no extensions it is of version 1, unless OpenSSL is 3.2 or later.
    site.issue("host", "localhost", "root", "", "");
    site.serve(&["host"], ONLY_TLS);
    assert_eq!(site.fliplog("$HERE?sslmode=verify-full&sslrootcert=host.crt"), None);
    site.connects("$HERE?sslmode=require&ssl_max_protocol_version=TLSv1.2");
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn a_handshake_that_fails_never_leads_to_clear_text() {
    let site = Site::new();
    for key in ["ec -pkeyopt ec_paramgen_curve:P-521", "rsa-pss"] {
        site.self_sign("root", "localhost", &format!(" -newkey {key}"));
        site.serve(&["root"], TRUST);
        for case in ["$HERE", "$HERE?sslmode=prefer&ssl_max_protocol_version=TLSv1.2"] {
            let error = site.fliplog(case).expect(case);
            assert!(error.contains("P-521 or RSA-PSS"), "{key}, {case}: {error}");
        }
        site.connects("$HERE?sslmode=disable");
    }
    site.self_sign("root", "localhost", "");
    site.serve(&["root"], TRUST);
    site.self_sign("stranger", "stranger", "");
    site.write(".postgresql/root.crt", &site.read("stranger.crt"));
    assert!(site.fliplog("$HERE").unwrap().contains("was not issued by a root"));
}
