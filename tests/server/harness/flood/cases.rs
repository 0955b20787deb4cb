//! The floods. A command or an HTTP route that is not here fails a test.

use super::LargeData;
use crate::harness::{PASSWORD, random_game};

/// What each connection of a flood sends.
#[derive(Clone)]
pub enum Way {
    /// `first` once, and then `again` without end. In both, `NUMBER` is a new number each time.
    Lines {
        first: String,
        again: String,
    },
    /// Requests for this path, each sent without waiting for the last.
    Http {
        path: String,
    },
    /// This line, in messages of a WebSocket.
    WebSocket {
        line: String,
    },
    /// These bytes, to the screen over telnet.
    Screen {
        first: String,
        again: Vec<u8>,
    },
    /// These bytes from the start, whatever the server makes of them.
    Bytes(Vec<u8>),
    Ssh(SshRequest),
}

#[derive(Clone, Copy, Debug)]
pub enum SshRequest {
    /// A new connection as soon as the last has logged in.
    Handshake,
    Exec,
    Environment,
    Subsystem,
    Channel,
    Resize,
    Keys,
}

#[derive(Clone)]
pub struct Flood {
    pub name: String,
    pub way: Way,
    /// The error that the lines get even within the limits. Without one, they all succeed.
    pub refusal: Option<&'static str>,
}

impl Flood {
    fn new(name: &str, way: Way) -> Flood {
        Flood { name: name.to_owned(), way, refusal: None }
    }

    fn refused(self, code: &'static str) -> Flood {
        Flood { refusal: Some(code), ..self }
    }
}

/// A flood of lines. Its name is that of the command which it is about.
fn lines(name: &str, first: &str, again: &str) -> Flood {
    Flood::new(name, Way::Lines { first: first.to_owned(), again: again.to_owned() })
}

pub fn all(data: &LargeData) -> Vec<Flood> {
    let families = [
        starting_games(data),
        playing(data),
        studying(data),
        learning(),
        talking(data),
        the_club(data),
        http(data),
        terminals(data),
    ];
    families.concat()
}

fn starting_games(data: &LargeData) -> Vec<Flood> {
    let LargeData { finished_game, talkative_game, .. } = data;
    let own_key = "key rudeNUMBERrudeNUMBERrude";
    vec![
        lines("new", "", "new spot 50\nQ"),
        lines("new with a clock", "", "new othello vs bot 1 clock 1440+0\nQ"),
        lines("new slow game", "", "new othello vs anyone days 30\nQ"),
        lines("new against the bot", "", "new othello vs bot 5 as white\nQ"),
        lines("new challenge", "", "new othello vs entrant1\nQ"),
        lines("new misspelt challenge", "", "new othello vs entrantt1").refused("unknown-player"),
        lines("play", "", "play spot 7\nQ"),
        lines("join", "", &format!("join {talkative_game}")).refused("game-full"),
        lines("resume", "", &format!("resume {talkative_game} after 0")).refused("not-seated"),
        lines("resume with a guess", "", "resume 1 guessNUMBERguessguess").refused("bad-key"),
        lines("watch", "", &format!("watch {talkative_game} after 0\nQ")),
        lines("watch a player", "", "watch filler\nQ"),
        lines("game", &format!("watch {finished_game}"), &format!("game {finished_game}")),
        lines("Q", "", &format!("new othello {own_key}\nQ")),
        lines("rematch", "new othello vs bot 1\nresign", "rematch\nresign"),
        lines("cancel", "", "new othello vs anyone\ncancel"),
        lines("readmit", "new othello", "readmit").refused("not-allowed"),
    ]
}

fn playing(data: &LargeData) -> Vec<Flood> {
    let whole_game = random_game(1).concat();
    vec![
        lines("move", "new spot 50", "1 1 +\nundo"),
        lines("undo", "new othello", &format!("{whole_game}\nundo to 0")),
        lines("L", "new spot 50", "L"),
        lines("board", "new spot 50", &format!("board\nboard {} 0", data.talkative_game)),
        lines("log", "", &format!("log {}", data.talkative_game)),
        lines("draw", "new othello vs bot 1", "draw"),
        lines("accept", "name rude_guest", "accept").refused("no-game"),
        lines("decline", "name rude_guest", "decline").refused("no-game"),
        lines("withdraw", "new othello vs bot 1", "withdraw").refused("no-offer"),
        lines("resign", "", "new othello\nresign"),
        lines("claim", "new othello vs bot 1", "claim").refused("not-abandoned"),
    ]
}

fn studying(data: &LargeData) -> Vec<Flood> {
    let LargeData { finished_game, talkative_game, .. } = data;
    let replay = format!("replay {finished_game}");
    let new_finished_game = "new spot 9\n1 1 +\nresign";
    vec![
        lines("replay", "", &format!("replay {talkative_game} all")),
        lines("next", &replay, "next 60\nback 60"),
        lines("back", &format!("replay {talkative_game}"), "back\nnext"),
        lines("goto", &replay, "goto end\ngoto start"),
        lines("steps", &format!("replay {talkative_game}"), "steps"),
        lines("steps of a whole game", &replay, "steps"),
        lines("auto", &replay, "auto 1000"),
        lines("pause", &replay, "pause"),
        lines("fork", "", &format!("fork {finished_game} 50\nQ")),
        lines("hint", "new spot 50", "hint"),
        lines("review", "", &format!("{new_finished_game}\nreview")),
        lines("review later, of a pasted game", "", "review spot 9 1 1 + 2 3 + later"),
        lines("analyse", "", &format!("analyse {finished_game} 20\nnext 5\nback 10")),
        lines("analyse a large board", "analyse spot 50", "1 1 +\nback"),
        lines("replay a pasted game", "", "replay f5d6c3d3c4f4c5b3c2e6\nlog 0"),
        lines("follow", "", "follow"),
        lines("export", "", &format!("export {talkative_game} jsonl")),
        lines("export by a filter", "", "export pgn player filler finished 2"),
        lines("explore", "", "explore f5 player filler"),
        lines("games", "", "games player filler opening f5d6 totals"),
        lines("games on a far page", "", "games 400"),
    ]
}

fn learning() -> Vec<Flood> {
    vec![
        lines("rules", "", "rules spot"),
        lines("learn", "", "learn 8\nhint\na5"),
        lines(
            "learn as ever new guests",
            "",
            "relogin guest tokenNUMBERtokentokentoken\nlearn 1\nf5",
        ),
        lines("puzzle", "", "puzzle\nhint"),
        lines("puzzle of the hardest", "", "puzzle 1000\nhint"),
        lines("progress", "relogin guest tokenNUMBERtokentokentoken", "progress"),
    ]
}

fn talking(data: &LargeData) -> Vec<Flood> {
    let longest = "😀".repeat(500);
    let watch = format!("watch {}", data.talkative_game);
    vec![
        lines("say", "new othello", &format!("say {longest}")),
        lines("say as a watcher", &watch, &format!("say {longest}")),
        lines("tell", "name rude_guest", &format!("tell rude_guest {longest}")),
        lines("talk", &watch, "talk"),
        lines("chat", "name rude_guest", &format!("chat {longest}\nchat")),
        lines("mute", "", "mute pestNUMBER"),
        lines("unmute", "", "mute pest\nunmute pest"),
        lines("name", "", "name rudeNUMBER"),
        lines("who", "name rudeNUMBER", "who"),
        lines("agenda", "name rude_guest", "agenda clear"),
        lines("lobby", "name rudeNUMBER", "lobby"),
        lines("color", "", "color on"),
        lines("style", "", "style json"),
        lines("motd", "", "motd"),
        lines("ping", "", "ping"),
        lines("help", "", "help"),
        lines("quit", "", "quit"),
        lines("no command", "", &"x".repeat(900)).refused("unknown-command"),
    ]
}

fn the_club(data: &LargeData) -> Vec<Flood> {
    let LargeData { tournament, token, .. } = data;
    let log_in = format!("relogin rude {token}");
    let register = format!("register rudeNUMBER {PASSWORD}");
    vec![
        lines("register", "", &format!("{register}\nlogout")),
        lines("unregister", "", &format!("{register}\nunregister {PASSWORD}")),
        lines("erase", "", &format!("{register}\nerase {PASSWORD}")),
        lines("login to no account", "", "login nobodyNUMBER any password").refused("bad-login"),
        lines("login", "", "login entrant1 not the password").refused("bad-login"),
        lines("password", &log_in, "password another one").refused("not-allowed"),
        lines("logout", "", "logout").refused("not-logged-in"),
        lines("relogin", "", "relogin guest tokenNUMBERtokentokentoken"),
        lines("token", "", "token"),
        lines("sshkey", &log_in, "sshkey"),
        lines("moderate", &log_in, "moderate ban entrant1").refused("not-allowed"),
        lines("top", "", "top"),
        lines("profile", "", "profile entrant1"),
        lines("tournament", &log_in, &format!("tournament leave {tournament}"))
            .refused("not-allowed"),
        lines("enter", &log_in, &format!("enter {tournament}")).refused("not-allowed"),
        lines("tournaments", "", "tournaments"),
        lines("standings", "", &format!("standings {tournament}")),
        lines("standings as a crosstable", "", &format!("standings {tournament} crosstable")),
    ]
}

fn http(data: &LargeData) -> Vec<Flood> {
    let LargeData { finished_game, talkative_game, tournament, .. } = data;
    let paths = [
        "/",
        "/healthz",
        "/readyz",
        "/metrics",
        "/analysis",
        "/search",
        "/learn",
        "/learn/othello/1",
        "/learn/spot/1",
        "/puzzles",
        "/progress",
        &format!("/games/{finished_game}"),
        "/players/entrant1",
        &format!("/tournaments/{tournament}/crosstable"),
        &format!("/tournaments/{tournament}/crosstable.csv"),
        "/page/js/search.js",
        "/ws",
        "/nowhere",
    ];
    let mut floods =
        Vec::from(paths.map(|path| Flood::new(path, Way::Http { path: path.to_owned() })));
    floods
        .push(Flood::new("a WebSocket", Way::WebSocket { line: format!("log {talkative_game}") }));
    floods
}

fn terminals(data: &LargeData) -> Vec<Flood> {
    let screen = |name, first: &str, again: &[u8]| {
        Flood::new(name, Way::Screen { first: first.to_owned(), again: again.to_vec() })
    };
    let paste = format!("\x1b[200~{}\x1b[201~\x15", "a pasted line\r".repeat(200));
    let largest_and_least_size =
        b"\xff\xfa\x1f\x7f\x00\x7f\x00\xff\xf0\xff\xfa\x1f\x00\x28\x00\x10\xff\xf0";
    let log = format!("log {}\r\n", data.talkative_game);
    let mut floods = vec![
        screen("letters", "", b"abcdefghijklmnopqrstuvwxyz"),
        screen("arrow keys", "new spot 50", b"\x1b[B\x1b[C\x1b[A\x1b[D"),
        screen("pastes", "", paste.as_bytes()),
        screen("resizes", "new spot 50", largest_and_least_size),
        screen("redraws", "new spot 50", b"\x0c"),
        screen("commands on the screen", "", log.as_bytes()),
        Flood::new("screen", Way::Bytes(b"screen\n".to_vec())),
        Flood::new("a line with no end", Way::Bytes(b"x".to_vec())),
        Flood::new("blank lines", Way::Bytes(b"\n".to_vec())),
        Flood::new("telnet options", Way::Bytes(b"\xff\xfd\x63\xff\xfb\x63".to_vec())),
    ];
    for request in [
        SshRequest::Handshake,
        SshRequest::Exec,
        SshRequest::Environment,
        SshRequest::Subsystem,
        SshRequest::Channel,
        SshRequest::Resize,
        SshRequest::Keys,
    ] {
        floods.push(Flood::new(&format!("SSH {request:?}"), Way::Ssh(request)));
    }
    // A file is slowed and not refused, so its games are still being logged after its flood.
    floods.push(Flood::new("a UVa file", Way::Bytes(b"2\n1 1 +\n2 2 +\n1 2 +\n2 1 +\n".to_vec())));
    floods
}
