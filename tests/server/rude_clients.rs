//! Clients that flood or do not read cost the server no memory, and the others nothing.

use std::io::Write;

use crate::harness::*;

/// Far below what is sent, and above what the allocator may keep for its own reasons.
const FLAT_KB: u64 = 8_000;

#[test]
#[ignore = "takes long"]
fn heavy_a_hundred_megabytes_with_no_newline_leave_memory_flat() {
    let server = Server::start();
    let (mut pair, mut rude) = (Pair::start(&server), server.client());
    let before = server.resident_kb();
    let mut moves = random_game(2).into_iter();
    for _ in 0..50 {
        rude.socket().write_all(&vec![b'x'; 2_000_000]).unwrap();
        pair.play(&[moves.next().unwrap()]);
    }
    assert_eq!(rude.reply().unwrap()["error"], "line-too-long");
    assert!(server.resident_kb() < before + FLAT_KB);
    rude.ok("\nping");
}

#[test]
fn a_client_that_pipelines_without_reading_is_slowed_and_then_dropped() {
    let server = Server::with(&["--stall-timeout", "2"]);
    let (mut pair, mut rude) = (Pair::start(&server), server.client());
    rude.ok("new spot 50");
    rude.play(&["1 1 +", "undo"].repeat(500));
    let (before, mut most) = (server.resident_kb(), 0);
    std::thread::scope(|scope| {
        let flood = scope.spawn(|| {
            let lines = "L\nlog\nboard\nhelp\n1 1 +\nundo\n".repeat(10_000);
            (0..400).try_for_each(|_| rude.socket().write_all(lines.as_bytes()))
        });
        for played in random_game(3) {
            pair.play(&[played]);
            most = most.max(server.resident_kb());
        }
        assert!(flood.join().unwrap().is_err(), "the server took all that was sent");
    });
    assert!(most.max(server.resident_kb()) < before + FLAT_KB);
    eventually("it said why", || server.diagnostics().contains("it stopped reading"));
}

#[test]
#[ignore = "takes long"]
fn heavy_a_player_who_stops_reading_holds_up_nobody_and_resumes_with_all_that_was_missed() {
    let server = Server::alone(&["--stall-timeout", "1", "--max-events-per-game", "1000000"]);
    let Pair { mut black, mut white } = Pair::start(&server);
    // Each line of chat waits for a commit of its own, so long ones fill the buffers soonest.
    let chat = format!("say {}", "x".repeat(500));
    let mut seq = 0;
    eventually("the silent player was dropped", || {
        seq = black.play(&[&chat; 100]);
        server.diagnostics().contains("dropped, because")
    });

    while white.read().is_some() {}
    let seen = white.events.last().unwrap()["seq"].as_u64().unwrap();
    assert!(seen < seq);
    let mut back = server.client();
    assert_eq!(back.ok(&format!("resume 1 {WHITE_KEY} after {seen}"))["seq"], seq);
    assert!([white.events, back.events].concat() == black.events[1..]);
}
