//! Measures that reach beyond one line: all of a person's words, names, tournaments and open games.

use serde_json::json;

use crate::harness::*;

const HIDDEN: &str = "(hidden by a moderator)";

#[test]
fn a_ban_can_hide_all_that_was_written_and_closes_what_was_left_open() {
    let mut server = Server::start();
    let (mut moderator, mut ann, mut pest) =
        (server.moderator(), server.member("ann"), server.member("pest"));
    ann.ok("new othello vs pest");
    pest.play(&["join 1", "say Rude"]);
    ann.ok("say Polite");
    pest.ok("new othello vs ann");
    pest.ok("chat Rude");
    pest.ok("tournament new swiss othello name Rude");
    pest.ok("tournament announce 1 Rude");

    assert_eq!(moderator.ok("moderate ban pest hide")["measures"][0]["hides"], true);
    ann.notice("words-hidden");
    ann.notice("challenge-ended");
    eventually("the tournament is cancelled", || ann.ok("standings 1")["status"] == "cancelled");
    assert_eq!(ann.ok("board 1")["status"], "playing");
    moderator.ok("moderate unban pest");
    server.logged_in("pest").ok("chat Sorry");

    server.crash_and_restart();
    let mut reader = server.client();
    let said = reader.log(1).into_iter().filter_map(|event| event.get("text").cloned());
    assert_eq!(Vec::from_iter(said), [HIDDEN, "Polite"]);
    let chat = reader.ok("chat")["chat"].clone();
    assert_eq!([&chat[0]["text"], &chat[1]["text"]], [HIDDEN, "Sorry"]);
    assert!(!reader.ok("standings 1").to_string().contains("Rude"));
    assert!(!server.output(&["log", "1"]).contains("Rude"));
}

#[test]
fn a_hidden_name_is_gone_from_old_games_and_cannot_be_taken_again() {
    let server = Server::start();
    let (mut moderator, mut guest, mut member) =
        (server.moderator(), server.guest("rude_guest"), server.member("rude_member"));
    for client in [&mut guest, &mut member] {
        client.ok("new othello vs anyone");
        client.ok("chat Hello");
    }
    moderator.ok("moderate hide name rude_guest");
    moderator.ok("moderate hide name rude_member");
    assert_eq!(guest.notice("renamed")["name"], "guest");
    assert_eq!(member.notice("renamed")["name"], "member-2");
    eventually("no reply has either name", || {
        let lines = ["games", "chat", "who", "moderate", "board 1", "log 2"];
        lines.iter().all(|line| !moderator.ok(line).to_string().contains("rude"))
    });
    guest.refused("name RUDE_guest", "not-allowed");
    guest.refused(&format!("register rude_guest {PASSWORD}"), "not-allowed");
    guest.ok("name polite");
    guest.ok("1: resign");
    moderator.refused("moderate hide name member-2", "not-allowed");
}

#[test]
fn a_moderator_hides_or_cancels_a_tournament_and_cancels_only_a_game_that_waits() {
    let server = Server::start();
    let (mut moderator, mut ann) = (server.moderator(), server.member("ann"));
    ann.ok("tournament new swiss othello name Rude");
    ann.ok("tournament announce 1 Rude");
    ann.refused("moderate hide tournament 1", "not-allowed");
    moderator.refused("moderate hide tournament 2", "unknown-tournament");
    moderator.ok("moderate hide tournament 1");
    let shown = ann.ok("standings 1");
    assert_eq!(
        (shown["name"].as_str(), &shown["announcements"][0]["text"]),
        (None, &json!(HIDDEN))
    );
    assert_eq!(ann.ok("tournament edit 1 name Polite")["name"], "Polite");
    moderator.ok("moderate cancel tournament 1");
    assert_eq!(ann.notice("tournament-over")["cancelled"], true);

    ann.ok("new othello vs anyone");
    ann.ok("new othello");
    moderator.ok("moderate cancel game 1");
    assert_eq!(ann.ok("board 1")["status"], "finished");
    moderator.refused("moderate cancel game 2", "not-allowed");
    moderator.refused("moderate cancel game 3", "unknown-game");
}

#[test]
fn an_announcement_reaches_all_once_but_spares_a_connection_that_has_yet_to_speak() {
    let mut server = Server::start();
    let (mut moderator, mut nameless) = (server.moderator(), server.client());
    let mut silent = Client::text(server.socket());
    nameless.ok("mute mod");
    moderator.ok("moderate announce Round 2 is at eight @1");
    let expected = json!({"name": "mod", "identity": "account", "text": "Round 2 is at eight @1"});
    assert_has(&nameless.notice("announcement"), expected);
    server.output(&["announce", "Back", "in five"]);
    assert_has(
        &nameless.notice("announcement"),
        json!({"name": "operator", "text": "Back in five"}),
    );
    assert!(nameless.notices.is_empty());
    silent.ok("style json");

    server.crash_and_restart();
    let mut late = server.client();
    server.output(&["announce", "Here again"]);
    assert_eq!(late.notice("announcement")["text"], "Here again");
}
