//! Pairings against their rules.

use std::collections::HashSet;

use super::*;
use crate::game::{GameId, Name, Variant};
use crate::rules::Seat;

fn name(number: usize) -> Name {
    Name::new(&format!("p{number}")).unwrap().registered()
}

fn command(tournament: &mut Tournament, by: usize, command: TournamentCommand) {
    let event = tournament.decide(&name(by), &command, 0).unwrap().unwrap();
    tournament.evolve(&event);
}

fn started(format: Format, players: usize, rounds: Option<u8>) -> Tournament {
    let plan = Plan {
        format,
        rounds,
        variant: Variant::Othello,
        clock: None,
        is_rated: false,
        break_ms: 0,
        name: None,
        starts_at: None,
        tie_break: TieBreak::Discs,
        has_opening: false,
    };
    let opened = TournamentEvent::Opened { at: 0, organiser: name(0), plan };
    let mut tournament = Tournament::begin(1, &opened).unwrap();
    (0..players).for_each(|player| command(&mut tournament, player, TournamentCommand::Enter));
    command(&mut tournament, 0, TournamentCommand::Start);
    tournament
}

/// Plays every round with random results, and checks what holds in any format.
fn play_out(tournament: &mut Tournament, seed: u64) -> Standings {
    let (mut random, mut results) = (fastrand::Rng::with_seed(seed), Results::new());
    let mut met = HashSet::new();
    while let Some(Pairing { pairs, byes }) = next_round(tournament, &results) {
        let mut everyone: Vec<usize> = pairs.iter().flatten().chain(&byes).copied().collect();
        everyone.sort_unstable();
        let present = tournament.entrants.iter().enumerate().filter(|(_, it)| !it.has_left);
        assert_eq!(everyone, present.map(|(place, _)| place).collect::<Vec<_>>());
        let games = (results.len() as u64..).map(GameId);
        let boards: Vec<_> =
            pairs.into_iter().zip(games).map(|(players, game)| Board { game, players }).collect();
        tournament.evolve(&TournamentEvent::Paired { at: 0, boards: boards.clone(), byes });
        for Board { game, players: [first, second] } in boards {
            assert!(!tournament.is_due(&results, 0), "a round is paired before the last is over");
            assert!(met.insert((first.min(second), first.max(second))), "a repeat");
            let winner = [Some(Seat::First), Some(Seat::Second), None][random.usize(..3)];
            results.insert(game, (Score::awarded(winner), 0));
        }
    }
    Standings::of(tournament, &results)
}

/// The most by which anybody's games in one seat outnumber those in the other.
fn worst_imbalance(tournament: &Tournament) -> usize {
    let games =
        |player, seat: usize| tournament.boards().filter(|it| it.players[seat] == player).count();
    (0..tournament.entrants.len()).map(|it| games(it, 0).abs_diff(games(it, 1))).max().unwrap()
}

#[test]
fn in_a_round_robin_all_meet_once_with_balanced_colours() {
    for players in 2..=15 {
        let mut tournament = started(Format::RoundRobin, players, None);
        let rows = play_out(&mut tournament, 1).rows;
        assert!(
            rows.iter()
                .all(|it| (it.games as usize, it.byes as usize) == (players - 1, players % 2))
        );
        assert!(worst_imbalance(&tournament) <= 1, "{players} players");
    }
}

#[test]
fn a_swiss_has_no_repeats_one_bye_at_most_and_balanced_colours() {
    for (players, seed) in
        (7..=24).chain([100]).flat_map(|it| (0..200 / it).map(move |seed| (it, seed)))
    {
        let mut tournament = started(Format::Swiss, players, None);
        let rows = play_out(&mut tournament, seed as u64).rows;
        assert_eq!(Some(tournament.rounds.len() as u8), tournament.rounds_in_all);
        assert!(rows.iter().all(|row| row.byes <= 1), "{players} players, seed {seed}");
        assert!(worst_imbalance(&tournament) <= 2, "{players} players, seed {seed}");
        assert!(rows.is_sorted_by_key(|row| std::cmp::Reverse((row.halves, row.discs))));
    }
}

#[test]
fn a_swiss_with_as_many_rounds_as_opponents_ends_rather_than_repeats() {
    for (players, seed) in (2..=10).flat_map(|players| (0..10).map(move |seed| (players, seed))) {
        let mut tournament = started(Format::Swiss, players, Some(99));
        play_out(&mut tournament, seed);
        assert!(tournament.rounds.len() >= players / 2);
    }
}

#[test]
fn whoever_would_meet_a_player_who_left_has_a_bye() {
    let mut tournament = started(Format::RoundRobin, 4, None);
    command(&mut tournament, 3, TournamentCommand::Leave);
    let rows = play_out(&mut tournament, 1).rows;
    assert!(
        rows.iter().all(|it| (it.games, it.byes) == if it.player == 3 { (0, 0) } else { (2, 1) })
    );
}
