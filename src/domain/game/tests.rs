//! `decide` and `evolve`, as given, when, then; and that replay always equals live play.

use proptest::prelude::*;

use super::*;
use crate::rules::{Move, Position, Seat, othello, spot};
use crate::testing::seeded;

const ID: GameId = GameId(7);
const BLACK: Sides = Sides::One(Seat::First);
const WHITE: Sides = Sides::One(Seat::Second);
const STANDARD: Start = Start::Othello(othello::Position::START);
const NO_CAP: Seq = Seq::MAX;

fn player() -> Player {
    Player { name: Name::guest(), key: Key::new("0123456789abcdef").map(|key| key.hash(ID)) }
}

fn given(start: Start, is_solo: bool) -> Game {
    let seat = (!is_solo).then_some(Seat::First);
    let setup = Setup::plain(start, player(), seat, Origin::Played);
    let mut game = replay(ID, create(setup, &[], 100)).unwrap();
    if !is_solo {
        run(&mut game, &Command::Join(player()), 100, NO_CAP).unwrap();
    }
    game
}

fn run(
    game: &mut Game,
    command: &Command,
    now: Millis,
    cap: Seq,
) -> Result<Vec<EventKind>, Refusal> {
    let Decision::Log(events) =
        decide(game, command, &Context { max_events: cap, ..Context::at(now) })?
    else {
        panic!("a duplicate")
    };
    for event in &events {
        evolve(game, event.clone()).unwrap();
    }
    Ok(events.into_iter().map(|event| event.kind).collect())
}

fn when(game: &mut Game, by: Sides, action: Action) -> Result<Vec<EventKind>, Refusal> {
    run(game, &Command::Act { by, action, seen: None }, 100, NO_CAP)
}

fn play(text: &str) -> Action {
    Action::Move(text.parse().unwrap())
}

fn moved(seat: Seat, text: &str) -> EventKind {
    EventKind::Moved { seat, played: text.parse().unwrap(), spent: None }
}

/// Black can play c1 and c3 in turn, and White never has a move.
fn white_always_blocked() -> Start {
    let cells = format!("{:-<16}{:-<48}", "BW", "BW");
    Start::Othello(othello::Position::from_cells(&cells, Seat::First).unwrap())
}

#[test]
fn a_solo_pass_is_logged_with_the_next_move() {
    let mut game = given(white_always_blocked(), true);
    assert_eq!(when(&mut game, Sides::Both, play("c1")), Ok(vec![moved(Seat::First, "c1")]));
    assert_eq!(game.view().turn, Some(Seat::Second));
    let kinds = when(&mut game, Sides::Both, play("c3")).unwrap();
    assert_eq!(kinds[..2], [EventKind::Passed { seat: Seat::Second }, moved(Seat::First, "c3")]);
    assert_eq!(game.view().outcome.unwrap().score(), Some([64, 0]));
}

#[test]
fn a_two_player_pass_is_logged_at_once() {
    let mut game = given(white_always_blocked(), false);
    let kinds = when(&mut game, BLACK, play("c1")).unwrap();
    assert_eq!(kinds, [moved(Seat::First, "c1"), EventKind::Passed { seat: Seat::Second }]);
    assert_eq!(when(&mut game, WHITE, play("c3")), Err(Refusal::NotYourTurn));
}

#[test]
fn an_offer_lapses_when_its_maker_moves() {
    let mut game = given(STANDARD, false);
    when(&mut game, BLACK, Action::Draw).unwrap();
    let offer = Offer { seat: Seat::First, terms: Terms::Draw };
    assert_eq!(when(&mut game, WHITE, Action::Draw), Err(Refusal::OfferOpen(offer)));
    let kinds = when(&mut game, BLACK, play("f5")).unwrap();
    assert_eq!(kinds, [EventKind::Withdrawn { offer, lapsed: true }, moved(Seat::First, "f5")]);
    assert_eq!(when(&mut game, WHITE, Action::Accept), Err(Refusal::NoOffer));
}

#[test]
fn only_a_solo_game_can_be_undone_once_finished() {
    let mut solo = given(STANDARD, true);
    when(&mut solo, Sides::Both, Action::Resign).unwrap();
    when(&mut solo, Sides::Both, Action::Undo { to: None }).unwrap();
    assert_eq!(solo.status(), Status::Playing);

    let mut pair = given(STANDARD, false);
    when(&mut pair, BLACK, play("f5")).unwrap();
    when(&mut pair, BLACK, Action::Resign).unwrap();
    assert_eq!(when(&mut pair, BLACK, Action::Undo { to: None }), Err(Refusal::GameOver));
}

#[test]
fn the_cap_on_events_refuses_undos_and_offers_but_no_move_or_result() {
    let mut game = given(STANDARD, false);
    let mut capped = |by, action| run(&mut game, &Command::Act { by, action, seen: None }, 100, 2);
    assert!(capped(BLACK, play("f5")).is_ok());
    assert_eq!(capped(BLACK, Action::Undo { to: None }), Err(Refusal::TooManyEvents));
    assert_eq!(capped(BLACK, Action::Draw), Err(Refusal::TooManyEvents));
    assert!(capped(BLACK, Action::Resign).is_ok());
}

#[test]
fn evolve_refuses_what_decide_could_not_have_made() {
    let won = Outcome { winner: Some(Seat::First), reason: Reason::NoMoves, discs: Some([2, 2]) };
    for (kind, why) in [
        (moved(Seat::Second, "f4"), "it is not that seat's turn"),
        (moved(Seat::First, "a1"), "the move is illegal"),
        (EventKind::Passed { seat: Seat::First }, "a side passes that has a move"),
        (EventKind::Undone { to: 0 }, "that undo was not offered"),
        (EventKind::finished(won), "the result is not earned"),
    ] {
        let result = evolve(&mut given(STANDARD, false), Event { at: 100, kind });
        assert_eq!(result, Err(BrokenHistory { game: ID, seq: 3, why }));
    }
}

#[test]
fn an_unknown_tag_is_blamed_on_a_newer_release() {
    assert_eq!(codec::decode(&[0xfe, 0, 0, 0, 0, 0, 0]), Err(codec::BadRecord::Newer));
}

fn starts() -> impl Strategy<Value = Start> {
    let set_up = |cells: String| othello::Position::from_cells(&cells, Seat::Second).unwrap();
    prop_oneof![
        Just(STANDARD),
        "(-|B|B|B|W|W){64}".prop_map(set_up).prop_map(Start::Othello),
        (2..5u64).prop_map(|side| Start::Spot(spot::Size::new(side).unwrap())),
    ]
}

fn legal_moves(view: &View) -> Vec<Move> {
    match &view.position {
        Position::Othello(now) if now.must_pass() => {
            now.pass().legal().map(Move::Othello).collect()
        }
        Position::Othello(now) => now.legal().map(Move::Othello).collect(),
        Position::Spot(pattern) => pattern.legal().map(Move::Spot).collect(),
    }
}

fn choose(view: &View, kind: u8, pick: usize) -> Action {
    let legal = legal_moves(view);
    match kind {
        0..=3 => Action::Undo { to: None },
        4 => Action::Undo { to: Some((pick % (view.moves + 2)) as u64) },
        5..=9 => Action::Accept,
        10 => Action::Decline,
        11 => Action::Withdraw,
        12 if pick.is_multiple_of(4) => [Action::Draw, Action::Resign][pick / 4 % 2].clone(),
        _ => legal.get(pick % legal.len().max(1)).map_or(Action::Decline, |&it| Action::Move(it)),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn replay_equals_live_state_and_every_retry_is_a_duplicate(
        start in starts(),
        is_solo: bool,
        steps in prop::collection::vec((0..50u8, 0..1000usize, 0..2usize, 0..1000u64), 0..200),
    ) {
        let mut game = given(start, is_solo);
        let mut standing = Vec::new();
        let mut done = Vec::new();
        for (kind, pick, side, now) in steps {
            let by = if is_solo { Sides::Both } else { [BLACK, WHITE][side] };
            let seen = game.seq();
            let command = Command::Act { by, action: choose(&game.view(), kind, pick), seen: Some(seen) };
            let Ok(kinds) = run(&mut game, &command, now, NO_CAP) else { continue };
            done.push((command, seen + 1..=game.seq()));
            for kind in kinds {
                match kind {
                    EventKind::Moved { played, .. } => standing.push(played),
                    EventKind::Undone { to } => standing.truncate(to.into()),
                    _ => {}
                }
            }
        }

        let stored = game.log().iter().map(|event| {
            let mut bytes = Vec::new();
            codec::encode(event, &mut bytes);
            codec::decode(&bytes).unwrap()
        });
        prop_assert_eq!(&replay(ID, stored).unwrap(), &game);

        let mut without_undos = start.line();
        for played in standing {
            without_undos.play(played).unwrap();
        }
        prop_assert_eq!(&without_undos, &game.line);

        let summary = Summary::of(&game).unwrap();
        prop_assert_eq!((summary.status(), summary.outcome), (game.status(), game.view().outcome));

        for (command, made) in done {
            let again = decide(&game, &command, &Context::at(0));
            prop_assert!(matches!(again, Ok(Decision::Duplicate(seq)) if made.contains(&seq)));
        }
    }
}

#[test]
fn each_player_has_three_offers_in_a_position_but_a_log_with_more_replays() {
    let mut game = given(STANDARD, false);
    when(&mut game, BLACK, play("f5")).unwrap();
    let undo = Action::Undo { to: None };
    for (offer, by, end) in [
        (Action::Draw, BLACK, Action::Withdraw),
        (undo.clone(), WHITE, Action::Decline),
        (Action::Draw, WHITE, Action::Decline),
    ] {
        when(&mut game, BLACK, offer).unwrap();
        when(&mut game, by, end).unwrap();
    }
    for offer in [Action::Draw, undo] {
        assert_eq!(when(&mut game, BLACK, offer), Err(Refusal::TooManyOffers));
    }
    let once_more = game.log()[3..5].iter().cloned();
    assert_eq!(replay(ID, game.log().iter().cloned().chain(once_more)).unwrap().seq(), 11);

    when(&mut game, WHITE, Action::Draw).unwrap();
    when(&mut game, WHITE, play("d6")).unwrap();
    when(&mut game, BLACK, Action::Draw).unwrap();
}

#[test]
fn the_moves_of_an_opening_are_given_until_they_are_taken_back() {
    let conditions = Conditions { has_opening: true, ..Conditions::default() };
    let setup = Setup { conditions, ..Setup::plain(STANDARD, player(), None, Origin::Played) };
    let dealt = crate::engine::openings::moves(crate::engine::openings::pick(0)).unwrap();
    let mut game = replay(ID, create(setup, &dealt, 100)).unwrap();
    assert_eq!(game.given_moves(), dealt.len());
    when(&mut game, Sides::Both, Action::Undo { to: Some(2) }).unwrap();
    when(&mut game, Sides::Both, Action::Move(dealt[2])).unwrap();
    assert_eq!(game.given_moves(), 2);
}

fn timed() -> Game {
    let conditions = Conditions { clock: TimeControl::parse("1+2"), ..Conditions::default() };
    let setup =
        Setup { conditions, ..Setup::plain(STANDARD, player(), Some(Seat::First), Origin::Played) };
    let mut game = replay(ID, create(setup, &[], 0)).unwrap();
    run(&mut game, &Command::Join(player()), 5_000, NO_CAP).unwrap();
    game
}

fn at(game: &mut Game, now: Millis, by: Sides, action: Action) -> Result<Vec<EventKind>, Refusal> {
    run(game, &Command::Act { by, action, seen: None }, now, NO_CAP)
}

#[test]
fn a_move_is_charged_its_time_and_an_undo_gives_each_side_what_it_had() {
    let mut game = timed();
    at(&mut game, 15_000, BLACK, play("f5")).unwrap();
    at(&mut game, 16_000, WHITE, play("d6")).unwrap();
    at(&mut game, 46_000, BLACK, play("c3")).unwrap();
    assert_eq!(game.view_at(47_500).clocks, Some([24_000, 59_500]));
    at(&mut game, 50_000, BLACK, Action::Undo { to: None }).unwrap();
    at(&mut game, 55_000, WHITE, Action::Accept).unwrap();
    assert_eq!((game.view().clocks, game.deadline()), (Some([52_000, 61_000]), Some(107_000)));
}

#[test]
fn an_outage_is_logged_before_a_flag_is_called() {
    let mut game = timed();
    let mut check =
        |downtime, now| run(&mut game, &Command::CheckClock { downtime }, now, NO_CAP).unwrap();
    assert_eq!(check(90_000, 100_000), [EventKind::Outage { millis: 90_000 }]);
    assert_eq!(check(0, 154_999), []);
    assert_eq!(at(&mut game, 155_000, BLACK, play("f5")), Err(Refusal::GameOver));
    run(&mut game, &Command::CheckClock { downtime: 0 }, 155_000, NO_CAP).unwrap();
    let view = game.view_at(999_000);
    assert_eq!((view.outcome.unwrap().reason, view.clocks), (Reason::Time, Some([0, 60_000])));
}

#[test]
fn a_clock_is_minutes_and_seconds_and_prints_as_it_is_typed() {
    for text in ["5+3", "0.5+0", "0.01+0.5", "1440+3600"] {
        assert_eq!(TimeControl::parse(text).unwrap().to_string(), text);
    }
    for text in ["0+1", "1441", "5+3601", "-1", "1e1", "inf", "5+", "+", "."] {
        assert_eq!(TimeControl::parse(text), None, "{text}");
    }
}
