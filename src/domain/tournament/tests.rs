//! Pairings against their rules.

use std::collections::HashSet;

use super::*;
use crate::domain::game::{GameId, Name, Variant};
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
    for player in 0..players {
        command(&mut tournament, player, TournamentCommand::Enter);
    }
    command(&mut tournament, 0, TournamentCommand::Start);
    tournament
}

/// Pairs a round, checks what holds in any format, and gives each game a result. False at the end.
fn play_round(
    tournament: &mut Tournament,
    results: &mut Results,
    mut score: impl FnMut([usize; 2]) -> Score,
) -> bool {
    let Some(Pairing { pairs, byes }) = next_round(tournament, results) else { return false };
    let mut everyone: Vec<usize> = pairs.iter().flatten().chain(&byes).copied().collect();
    everyone.sort_unstable();
    assert_eq!(everyone, present(tournament));
    let met = meetings(tournament);
    let games = (results.len() as u64..).map(GameId);
    let boards: Vec<_> =
        pairs.into_iter().zip(games).map(|(players, game)| Board { game, players }).collect();
    tournament.evolve(&TournamentEvent::Paired { at: 0, boards: boards.clone(), byes });
    for Board { game, players } in boards {
        assert!(!tournament.is_due(results, 0), "a round is paired before the last is over");
        assert!(!met.contains(&players), "a repeat");
        results.insert(game, (score(players), 0));
    }
    true
}

fn present(tournament: &Tournament) -> Vec<usize> {
    (0..tournament.entrants.len()).filter(|&it| !tournament.entrants[it].has_left).collect()
}

/// Each both ways round.
fn meetings(tournament: &Tournament) -> HashSet<[usize; 2]> {
    tournament.boards().flat_map(|it| [it.players, [it.players[1], it.players[0]]]).collect()
}

fn any_score(random: &mut fastrand::Rng) -> Score {
    Score::awarded([Some(Seat::First), Some(Seat::Second), None][random.usize(..3)])
}

/// Plays every round with random results.
fn play_out(tournament: &mut Tournament, seed: u64) -> Standings {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut results = Results::new();
    while play_round(tournament, &mut results, |_| any_score(&mut random)) {}
    Standings::of(tournament, &results)
}

/// Whether so many more rounds can be paired, found by trying every way. Those `waiting` are not yet
/// paired in the first of them, and `usize::MAX` stands for the bye.
fn can_play(
    all: &[usize],
    waiting: &[usize],
    met: &mut HashSet<[usize; 2]>,
    rounds: usize,
) -> bool {
    let Some((&top, others)) = waiting.split_first() else {
        return rounds == 1 || can_play(all, all, met, rounds - 1);
    };
    others.iter().any(|&rival| {
        let rest: Vec<usize> = others.iter().copied().filter(|&it| it != rival).collect();
        if rival == usize::MAX {
            return can_play(all, &rest, met, rounds);
        } else if !met.insert([top, rival]) {
            return false;
        }
        let is_possible = can_play(all, &rest, met, rounds);
        met.remove(&[top, rival]);
        is_possible
    })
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
        (2..=24).chain([100]).flat_map(|it| (0..200 / it).map(move |seed| (it, seed)))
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
fn a_swiss_of_six_plays_four_rounds_after_black_and_then_white_win_all() {
    let mut tournament = started(Format::Swiss, 6, None);
    let mut results = Results::new();
    for winner in [Seat::First, Seat::Second, Seat::First, Seat::Second] {
        assert!(play_round(&mut tournament, &mut results, |_| Score::awarded(Some(winner))));
    }
    assert!(!tournament.has_rounds_left());
}

#[test]
fn a_swiss_plays_every_number_of_rounds_that_its_field_allows() {
    for players in 2..=12_usize {
        let most = players.next_multiple_of(2) - 1;
        for (rounds, seed) in
            (most / 2..=most + 1).flat_map(|it| (0..6).map(move |seed| (it, seed)))
        {
            let mut tournament = started(Format::Swiss, players, Some(rounds as u8));
            let rows = play_out(&mut tournament, seed).rows;
            let case = format!("{players} players, {rounds} rounds, seed {seed}");
            assert_eq!(tournament.rounds.len(), rounds.min(most), "{case}");
            assert!(rows.iter().all(|row| row.byes <= 1), "{case}");
        }
    }
}

#[test]
fn a_large_swiss_can_go_on_until_all_have_met() {
    for players in [23, 30] {
        let mut tournament = started(Format::Swiss, players, Some(99));
        play_out(&mut tournament, 1);
        assert_eq!(tournament.boards().count(), players * (players - 1) / 2);
    }
}

#[test]
fn after_withdrawals_and_late_entries_a_swiss_plays_all_the_rounds_that_are_still_possible() {
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut results = Results::new();
        let players = random.usize(3..=7);
        let planned = random.usize(4..=6);
        let mut tournament = started(Format::Swiss, players, Some(planned as u8));
        for _ in 0..random.usize(1..=3) {
            play_round(&mut tournament, &mut results, |_| any_score(&mut random));
            let player = random.usize(..=players);
            let is_in = tournament.is_in(&name(player));
            let change = if is_in { TournamentCommand::Leave } else { TournamentCommand::Enter };
            command(&mut tournament, player, change);
        }
        let mut all = present(&tournament);
        let mut met = meetings(&tournament);
        let played = tournament.rounds.len();
        let has_two = all.len() >= 2;
        if all.len() % 2 == 1 {
            all.push(usize::MAX);
        }
        let possible = (1..=planned - played)
            .take_while(|&rounds| has_two && can_play(&all, &all, &mut met, rounds))
            .count();
        while play_round(&mut tournament, &mut results, |_| any_score(&mut random)) {}
        assert_eq!(tournament.rounds.len(), played + possible, "seed {seed}");
    }
}

#[test]
fn a_swiss_that_two_begin_has_its_rounds_for_those_who_enter_in_the_first() {
    for (asked, at_start, in_all) in [(Some(5), 5, 5), (None, 1, 4)] {
        let mut tournament = started(Format::Swiss, 2, asked);
        let mut results = Results::new();
        play_round(&mut tournament, &mut results, |_| Score::awarded(None));
        assert_eq!(tournament.rounds_in_all, Some(at_start));
        for player in 2..7 {
            command(&mut tournament, player, TournamentCommand::Enter);
        }
        while play_round(&mut tournament, &mut results, |_| Score::awarded(None)) {}
        assert_eq!(tournament.rounds.len(), in_all);
        let too_late = tournament.decide(&name(7), &TournamentCommand::Enter, 0);
        assert_eq!(too_late, Err(decide::TournamentRefusal::LastRoundBegun));
    }
}

/// The player who entered earlier wins 40 to 24.
fn by_entry([first, second]: [usize; 2]) -> Score {
    Score::parse(if first < second { "40-24" } else { "24-40" }).unwrap()
}

/// By entry.
fn quotients(tournament: &Tournament, results: &Results) -> Vec<u32> {
    let mut rows = Standings::of(tournament, results).rows;
    rows.sort_by_key(|row| row.player);
    rows.iter().map(|row| row.brightwell).collect()
}

#[test]
fn leaving_after_the_last_game_changes_no_brightwell_quotient() {
    let mut tournament = started(Format::RoundRobin, 4, None);
    let mut results = Results::new();
    while play_round(&mut tournament, &mut results, by_entry) {}
    let expected = [120 + 6 * 3, 104 + 6 * 4, 88 + 6 * 5, 72 + 6 * 6];
    for player in 0..4 {
        command(&mut tournament, player, TournamentCommand::Leave);
        assert_eq!(quotients(&tournament, &results), expected);
    }
}

#[test]
fn whoever_leaves_a_round_robin_with_only_a_bye_to_come_keeps_it() {
    let mut tournament = started(Format::RoundRobin, 3, None);
    let mut results = Results::new();
    for _ in 0..2 {
        play_round(&mut tournament, &mut results, by_entry);
    }
    command(&mut tournament, 2, TournamentCommand::Leave);
    assert_eq!(next_round(&tournament, &results).unwrap().byes, [2]);
}

#[test]
fn a_missed_round_and_a_game_against_one_who_withdrew_are_draws_against_oneself() {
    let mut tournament = started(Format::Swiss, 2, Some(2));
    let mut results = Results::new();
    play_round(&mut tournament, &mut results, by_entry);
    command(&mut tournament, 0, TournamentCommand::Leave);
    command(&mut tournament, 2, TournamentCommand::Enter);
    play_round(&mut tournament, &mut results, by_entry);
    // The first beat the second and left, and the second beat the third. So they have 1, 1 and 0 points.
    let expected = [(40 + 6) + (32 + 6), (32 + 6) + 40, 32 + (24 + 6)];
    assert_eq!(quotients(&tournament, &results), expected);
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
