//! Who is who: a name is only shown, and messages, seats, mutes and measures go to a person.

use serde_json::{Value, json};

use crate::harness::*;

/// The handle by which the speaker of a line can be named.
fn handle_of(line: &Value) -> String {
    format!("{}#{}", line["name"].as_str().unwrap(), line["tag"].as_str().unwrap())
}

/// Everything that `listener` is told before a message that a newcomer sends them now.
fn told_so_far(server: &Server, listener: &mut Client, handle: &str) -> Vec<Value> {
    server.guest("last").ok(&format!("tell {handle} That is all"));
    let told = std::iter::repeat_with(|| listener.notice("told")["text"].clone());
    told.take_while(|text| text != "That is all").collect()
}

#[test]
fn a_message_reaches_one_of_two_guests_with_the_same_name() {
    let server = Server::alone(&[]);
    let mut first_bob = server.guest("bob");
    let mut second_bob = server.guest("bob");
    let mut ann = server.guest("ann");
    ann.ok("tell bob To the one who has had the name longest");
    second_bob.ok("tell ann It is me");
    let second = handle_of(&ann.notice("told"));
    ann.ok("tell bob To the one who spoke last");
    ann.ok(&format!("tell {second} By the tag"));
    assert_eq!(
        told_so_far(&server, &mut first_bob, "bob"),
        ["To the one who has had the name longest"]
    );
    assert_eq!(
        told_so_far(&server, &mut second_bob, &second),
        ["To the one who spoke last", "By the tag"]
    );
}

#[test]
fn a_ban_of_a_shared_name_asks_which_guest_is_meant() {
    let server = Server::start();
    let mut moderator = server.moderator();
    let mut innocent = server.guest("bob");
    let mut pest = server.guest("bob");
    pest.ok("chat Something rude");
    let pest_handle = handle_of(&moderator.ok("chat")["chat"][0]);
    let refusal = moderator.refused("moderate ban bob", "bad-argument");
    assert!(
        refusal["message"].as_str().unwrap().contains(&pest_handle[.."bob#3f2a9c".len()]),
        "{refusal}"
    );
    moderator.ok(&format!("moderate ban {pest_handle}"));
    assert_eq!(pest.notice("kicked")["banned"], true);
    innocent.ok("chat I am still here");
}

#[test]
fn many_connections_of_a_program_may_share_one_guest_name() {
    let server = Server::start();
    let mut workers: Vec<Client> = (0..4).map(|_| server.guest("mybot")).collect();
    let seats: Vec<Value> =
        workers.iter_mut().map(|worker| worker.ok("play othello")["seat"].clone()).collect();
    assert_eq!(seats, ["black", "white", "black", "white"]);
    let game = server.guest("ann").ok("new othello vs mybot")["game"].clone();
    workers[3].ok(&format!("join {game}"));
}

#[test]
fn a_mute_holds_on_every_connection_and_under_every_name() {
    let mut server = Server::start();
    let mut at_desk = server.member("ann");
    let mut on_phone = server.logged_in("ann");
    let mut troll = server.guest("troll");
    let token = troll.ok("token")["token"].as_str().unwrap().to_owned();
    at_desk.ok("mute troll");
    assert_eq!(on_phone.ok("mute")["muted"], json!(["troll"]));
    troll.ok("tell ann Boo");
    troll.ok("name angel");
    troll.ok("tell ann Boo again");
    assert_eq!(told_so_far(&server, &mut on_phone, "ann"), [""; 0]);
    assert_eq!(at_desk.notice("told")["name"], "last");

    server.crash_and_restart();
    let mut ann = server.logged_in("ann");
    let mut troll = server.guest("demon");
    troll.ok(&format!("relogin guest {token}"));
    troll.ok("tell ann Boo once more");
    assert_eq!(told_so_far(&server, &mut ann, "ann"), [""; 0]);
    ann.ok("unmute troll");
    troll.ok("tell ann Sorry");
    assert_eq!(ann.notice("told")["text"], "Sorry");
}

#[test]
fn play_pairs_nobody_with_one_whom_they_muted_or_with_themselves() {
    let server = Server::start();
    let mut ann = server.member("ann");
    let mut bob = server.guest("bob");
    ann.ok("mute bob");
    assert_eq!(bob.ok("play othello")["seat"], "black");
    assert_eq!(ann.ok("play othello")["seat"], "black");
    assert_eq!(ann.ok("play spot 5")["seat"], "player1");
    assert_eq!(bob.ok("play spot 5")["seat"], "player1");

    assert_eq!(ann.ok("play spot 6")["seat"], "player1");
    assert_eq!(server.logged_in("ann").ok("play spot 6")["seat"], "player1");
    let token = bob.ok("token")["token"].as_str().unwrap().to_owned();
    let mut second_tab = server.client();
    second_tab.ok(&format!("relogin guest {token}"));
    assert_eq!(bob.ok("play spot 7")["seat"], "player1");
    assert_eq!(second_tab.ok("play spot 7")["seat"], "player1");
    assert_eq!(server.client().ok("play spot 7")["seat"], "player2");
}

#[test]
fn a_guests_token_brings_back_their_games_until_they_register() {
    let mut server = Server::start();
    let mut ann = server.guest("ann");
    let relogin = format!("relogin guest {}", ann.ok("token")["token"].as_str().unwrap());
    let game = ann.ok("new othello vs bot 1")["game"].clone();
    let resume = format!("resume {game}");
    server.crash_and_restart();

    server.guest("ann").refused(&resume, "not-seated");
    let mut ann = server.client();
    assert_has(&ann.ok(&relogin), json!({"name": "ann", "on_move": [game]}));
    assert_eq!(ann.ok(&format!("register ann {PASSWORD}"))["on_move"], json!([game]));
    server.logged_in("ann").ok(&resume);
    let mut finder = server.client();
    assert_has(&finder.ok(&relogin), json!({"name": "guest", "games": []}));
    finder.refused(&resume, "not-seated");
}

#[test]
fn a_further_key_is_useless_to_its_maker_and_ends_when_the_seats_own_player_returns() {
    let server = Server::alone(&[]);
    let mut black = server.client();
    let mut white = server.client();
    let invitation = black.ok("new othello vs anyone private")["invite"].clone();
    white.ok(&format!("join 1 invite {} key {WHITE_KEY}", invitation.as_str().unwrap()));
    black.ok("f5");
    drop(white);
    black.notice("left");
    let resume = format!("resume 1 {}", black.ok("readmit")["key"].as_str().unwrap());
    black.refused(&resume, "not-allowed");

    let mut white = server.client();
    white.ok(&format!("resume 1 {WHITE_KEY}"));
    assert_eq!(white.event("reclaimed")["seat"], "white");
    server.client().refused(&resume, "bad-key");
}

#[test]
fn a_game_that_was_ended_with_a_further_key_is_on_the_agenda_of_the_seats_own_player() {
    let server = Server::alone(&[]);
    let mut black = server.client();
    let mut white = server.client();
    let relogin = format!("relogin guest {}", white.ok("token")["token"].as_str().unwrap());
    let invitation = black.ok("new othello vs anyone private")["invite"].clone();
    white.ok(&format!("join 1 invite {}", invitation.as_str().unwrap()));
    black.ok("f5");
    drop(white);
    black.notice("left");
    let resume = format!("resume 1 {}", black.ok("readmit")["key"].as_str().unwrap());
    server.client().play(&[&resume, "resign"]);
    assert_has(&server.client().ok(&relogin)["agenda"][0], json!({"kind": "result", "game": 1}));
}

#[test]
fn a_player_whose_seat_is_on_another_connection_cannot_speak_in_public_by_mistake() {
    let server = Server::start();
    let mut first_tab = server.member("ann");
    let invitation = first_tab.ok("new othello vs anyone private")["invite"].clone();
    server.client().ok(&format!("join 1 invite {}", invitation.as_str().unwrap()));
    let mut second_tab = server.logged_in("ann");
    second_tab.ok("resume 1");
    first_tab.notice("replaced");
    first_tab.ok("watch 1");
    first_tab.refused("say A secret", "not-seated");
    assert_eq!(server.client().ok("talk 1")["talk"], json!([]));
}

#[test]
fn a_silenced_guest_cannot_send_words_as_the_name_on_a_challenge() {
    let server = Server::start();
    let mut pest = server.guest("pest");
    server.moderator().ok("moderate silence pest");
    pest.ok("name you_are_a_fool");
    pest.refused("new othello vs mod", "not-allowed");
    pest.ok("new othello vs bot 1");
}

#[test]
fn a_challenge_to_a_misspelt_or_banned_name_is_refused() {
    let server = Server::start();
    let _here = (server.member("bob"), server.guest("carol"));
    server.member("pest");
    server.moderator().ok("moderate ban pest");
    let mut ann = server.guest("ann");
    for (typed, meant) in [("bobb", "bob*"), ("Carlo", "carol")] {
        let refusal = ann.refused(&format!("new othello vs {typed}"), "unknown-player");
        let question = format!("Did you mean {meant}?");
        assert!(refusal["message"].as_str().unwrap().ends_with(&question), "{refusal}");
    }
    ann.refused("new othello vs pest", "not-allowed");
    assert_eq!(ann.ok("games mine")["games"], json!([]));
}

#[test]
fn a_banned_account_cannot_speak_as_a_guest_or_register_again() {
    let server = Server::alone(&["--trust", "none"]);
    let mut moderator = server.moderator();
    let mut pest = server.member("pest");
    moderator.ok("moderate ban pest");
    pest.notice("logged-out");
    let mut pest = server.guest("angel");
    for line in ["chat Hello", "tell mod Hello", &format!("register angel {PASSWORD}")] {
        pest.refused(line, "not-allowed");
    }
    moderator.ok("moderate unban pest");
    pest.ok("chat Hello");
}

#[test]
fn a_guests_ban_lets_in_the_members_at_that_address_and_can_be_lifted() {
    let server = Server::alone(&["--trust", "none", "--http", "127.0.0.1:0"]);
    server.member("ann");
    let mut moderator = server.moderator();
    let mut pest = server.guest("pest");
    moderator.ok("moderate ban pest");
    pest.notice("kicked");

    assert_eq!(server.get("/").0, 200);
    let mut guest = server.client();
    let refusal = guest.refused("new othello", "banned");
    assert!(refusal["message"].as_str().unwrap().contains("login NAME PASSWORD"));
    server.logged_in("ann").ok("chat Members get in");
    moderator.ok("moderate unban pest");
    guest.ok("new othello");
}

#[test]
fn a_pest_with_no_name_or_who_has_left_is_reached_from_a_line_of_chat() {
    let server = Server::start();
    let mut moderator = server.moderator();
    let mut ann = server.guest("ann");
    let mut pest = server.client();
    let relogin = format!("relogin guest {}", pest.ok("token")["token"].as_str().unwrap());
    let game = ann.ok("new othello")["game"].clone();
    ann.ok("resign");
    pest.play(&[&format!("watch {game}"), "say Something rude"]);
    pest.ok("quit");
    let handle = handle_of(&ann.notice("talk"));
    assert!(handle.starts_with("guest#"), "{handle}");

    ann.ok(&format!("mute {handle}"));
    assert_eq!(ann.ok("talk")["talk"], json!([]));
    moderator.ok(&format!("talk {game}"));
    moderator.ok(&format!("moderate silence {handle}"));
    let mut pest = server.client();
    pest.ok(&relogin);
    pest.refused("tell ann Boo", "not-allowed");
    moderator.ok(&format!("moderate ban {handle}"));
    pest.notice("kicked");
    let mut pest = server.client();
    pest.ok(&relogin);
    pest.refused("games", "banned");
    server.client().ok("tell ann Other guests are not concerned");
}

/// The position's board and its side to move, as `new othello from` takes them.
fn position_of(reply: &Value) -> String {
    let rows = reply["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
    let side = if reply["turn"] == "black" { "B" } else { "W" };
    format!("{} {side}", rows.collect::<String>())
}

fn start_rated_game(server: &Server, terms: &str) -> Pair {
    let mut black = server.member("ann");
    let mut white = server.member("bob");
    black.ok(&format!("new othello vs bob rated {terms}"));
    white.ok("join 1");
    // Another server may not have heard yet that the host is here, and then the clocks wait.
    black.ok("resume 1");
    let mut pair = Pair { black, white };
    pair.play(&["f5", "d6", "c3", "d3"]);
    pair
}

#[test]
fn a_player_in_a_rated_game_gets_no_engine_on_any_connection() {
    let server = Server::start();
    let mut pair = start_rated_game(&server, "clock 60+0");
    let position = position_of(&pair.black.ok("board"));
    let finished = server.client().ok("new othello")["game"].clone();
    let mut ann = server.logged_in("ann");
    ann.play(&["new spot 3", "1 1 +", "resign", "new othello"]);
    for line in [
        &format!("new othello from {position} vs bot 5 as white"),
        "new othello vs bot 5",
        "hint",
        "explore f5",
        "games opening f5d6",
        &format!("fork {finished} vs bot 5"),
        &format!("review {}", finished.as_u64().unwrap() + 1),
    ] {
        let refusal = ann.refused(line, "not-allowed");
        assert!(refusal["message"].as_str().unwrap().contains("rated game 1"), "{line}: {refusal}");
    }
    pair.black.ok("resign");
    ann.ok("hint");
}

#[test]
fn a_player_in_a_slow_rated_game_gets_no_engine_for_its_position_or_a_mirror_image() {
    let server = Server::start();
    let mut ann = start_rated_game(&server, "days 3").black;
    let position = position_of(&ann.ok("board"));
    ann.refused(&format!("new othello from {position} vs bot 5 as white"), "not-allowed");
    let swapped = position.replace('B', "x").replace('W', "B").replace('x', "W");
    ann.ok(&format!("new othello from {swapped}"));
    ann.refused("hint", "not-allowed");
    for moves in ["f5d6c3d3", "e6f4c3c4", "f5d6c3d3c4"] {
        ann.play(&["new othello", moves]);
        ann.refused("hint", "not-allowed");
        ann.refused("explore", "not-allowed");
    }
    ann.play(&["new othello", "f5f6"]);
    ann.ok("hint");
}
