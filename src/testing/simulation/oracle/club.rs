//! The promises about ratings, bans and tournaments.

use std::collections::BTreeSet;

use super::history::AccountRecord;
use super::time::{PROMPT_MS, TICK_MS};
use super::{History, commands, require};
use crate::domain::account::AccountEvent;
use crate::domain::game::{EventKind, Game, Millis, Name, Reason, Series};
use crate::domain::tournament::{Board, Score, Stage, Tournament, TournamentEvent};
use crate::rules::Seat;
use crate::testing::simulation::Checked;
use crate::testing::simulation::tally::{Seen, Tally};
use crate::testing::simulation::timeline::Moment;

fn name(game: &Game, seat: Seat) -> Option<&Name> {
    game.player(seat).map(|player| &player.name)
}

/// A rated game that its players ended has changed each of their accounts once. No other has any.
pub fn check_ratings(game: &Game, history: &History, tally: &mut Tally) -> Checked {
    let changes = history.accounts.iter().filter_map(|record| match record.event {
        AccountEvent::Rated { game: id, halves, .. } if id == game.id() => {
            Some((&record.name, halves))
        }
        _ => None,
    });
    let (mut changes, mut due) = (changes.collect::<Vec<_>>(), Vec::new());
    if let Some(outcome) = game.played_outcome().filter(|it| !it.reason.is_aborted()) {
        if !game.setup().conditions.is_rated {
            tally.note_if(game.setup().creator.name.is_account(), Seen::UnratedGame);
        } else if let Reason::Ruled { .. } = outcome.reason {
            tally.note(Seen::RuledRatedGame);
        } else if Seat::BOTH.iter().all(|&seat| game.has_moved(seat)) {
            tally.note(Seen::RatedGame);
            let halves = |seat| outcome.winner.map_or(1, |it| if it == seat { 2 } else { 0 });
            due.extend(Seat::BOTH.map(|seat| (name(game, seat).unwrap(), halves(seat))));
        }
    }
    for list in [&mut changes, &mut due] {
        list.sort_by_key(|(name, _)| name.as_str());
    }
    require(changes == due, || format!("it was rated as {changes:?}, and not {due:?}"))
}

/// A ban stops play at once, and all else when housekeeping ends the account's logins.
pub fn check_bans(history: &History, tally: &mut Tally) -> Checked {
    for (index, ban) in history.accounts.iter().enumerate() {
        tally.note_if(matches!(ban.event, AccountEvent::Unbanned { .. }), Seen::Unban);
        if !matches!(ban.event, AccountEvent::Banned { .. }) {
            continue;
        }
        tally.note(Seen::Ban);
        let banned = &ban.name;
        let lifting = history.accounts[index..]
            .iter()
            .find(|it| it.name == *banned && matches!(it.event, AccountEvent::Unbanned { .. }));
        let (since, until) =
            (ban.moment.latest, lifting.map_or(Millis::MAX, |it| it.moment.earliest));
        let check = |moment: Moment, grace, what: &str| {
            require(moment.earliest <= since + grace || moment.latest >= until, || {
                format!("{banned} was banned at {since}, and logged {what} at {moment:?}")
            })
        };
        for game in history.games.values() {
            let moments = &history.moments[&game.id()];
            for command in commands(game).filter(|it| name(game, it.seat) == Some(banned)) {
                check(moments[command.index], PROMPT_MS, &command.text)?;
            }
            for (event, &moment) in game.log().iter().zip(moments).take(2) {
                match &event.kind {
                    EventKind::Created(it) if it.creator.name == *banned => {}
                    EventKind::Started { joiner, .. } if joiner.name == *banned => {}
                    _ => continue,
                }
                check(moment, TICK_MS, "a seat")?;
            }
        }
        for (event, moment) in &history.tournament {
            if matches!(event, TournamentEvent::Entered { name, .. } if name == banned) {
                check(*moment, TICK_MS, "an entry")?;
            }
        }
    }
    Ok(())
}

pub fn check_tournament(history: &History, tally: &mut Tally) -> Checked {
    let Some(((first, _), rest)) = history.tournament.split_first() else { return Ok(()) };
    let mut tournament = Tournament::begin(1, first).unwrap();
    for (event, moment) in rest {
        match event {
            TournamentEvent::Paired { boards, byes, .. } => {
                tally.note(Seen::Round);
                tally.note_if(!byes.is_empty(), Seen::Bye);
                check_round(&tournament, boards, byes, history)?;
                let is_over = |board: &Board| {
                    let mut log = history.games[&board.game].log().iter();
                    let end = log.position(|it| matches!(it.kind, EventKind::Finished(..)));
                    end.is_some_and(|end| {
                        history.moments[&board.game][end].earliest <= moment.latest
                    })
                };
                require(tournament.boards().all(is_over), || "two rounds overlap".into())?;
            }
            TournamentEvent::Left { name, removed: true, .. } => {
                let is_ban = |it: &AccountRecord| {
                    it.name == *name && matches!(it.event, AccountEvent::Banned { .. })
                };
                if !history.accounts.iter().any(is_ban) {
                    tally.note(Seen::NoShowRemoved);
                    require(has_missed_round(&tournament, name, history), || {
                        format!("{name} was removed, and had missed no game")
                    })?;
                }
            }
            TournamentEvent::Corrected { .. } => tally.note(Seen::Ruling),
            TournamentEvent::Finished { .. } => tally.note(Seen::TournamentFinished),
            _ => {}
        }
        tournament.evolve(event);
    }
    for (game, (score, _)) in &tournament.corrections {
        let outcome = history.games[game].outcome();
        let is_corrected = outcome.is_some_and(|it| matches!(it.reason, Reason::Corrected { .. }));
        tally.note_if(is_corrected, Seen::Correction);
        require(outcome.is_some_and(|it| Score::of(&it).halves == score.halves), || {
            format!("game {game} counts as {score:?}, and its log says {outcome:?}")
        })?;
    }
    let games = history.games.values().filter(|game| game.setup().conditions.series.is_some());
    require(games.count() == tournament.boards().count(), || "a game is in no round".into())?;
    require(tournament.stage != Stage::Playing, || "the tournament never ended".into())
}

/// Everyone who is in has one game or a bye, and each game was stored with its round.
fn check_round(
    before: &Tournament,
    boards: &[Board],
    byes: &[usize],
    history: &History,
) -> Checked {
    let round = before.rounds.len() as u8 + 1;
    require(before.has_rounds_left(), || format!("round {round} is one too many"))?;
    let mut placed: Vec<_> =
        boards.iter().flat_map(|it| &it.players).chain(byes).copied().collect();
    placed.sort_unstable();
    let has_met_all = |player| {
        let games = before.boards().filter(|board| board.players.contains(&player));
        games.count() + 1 == before.entrants.len()
    };
    let keeps_bye = |player| has_met_all(player) && byes.contains(&player);
    let present =
        (0..before.entrants.len()).filter(|&it| !before.entrants[it].has_left || keeps_bye(it));
    require(present.eq(placed), || format!("round {round} has {boards:?}, and byes {byes:?}"))?;
    for &Board { game, players } in boards {
        let is_stored = history.games.get(&game).is_some_and(|game| {
            game.setup().conditions.series == Some(Series::Round { tournament: before.id, round })
                && Seat::BOTH.map(|seat| name(game, seat))
                    == players.map(|player| Some(&before.entrants[player].name))
        });
        require(is_stored, || format!("game {game} is not that of round {round}"))?;
        let has_met = before.boards().any(|it| BTreeSet::from(it.players) == players.into());
        require(!has_met, || format!("{players:?} meet again in round {round}"))?;
    }
    Ok(())
}

/// Whether the player's game of the latest round ended with no move of theirs.
fn has_missed_round(tournament: &Tournament, player: &Name, history: &History) -> bool {
    tournament.rounds.last().into_iter().flat_map(|round| &round.boards).any(|board| {
        let game = &history.games[&board.game];
        let seat = Seat::BOTH.into_iter().find(|&seat| name(game, seat) == Some(player));
        seat.is_some_and(|seat| game.line().moves().iter().all(|&(mover, _)| mover != seat))
    })
}
