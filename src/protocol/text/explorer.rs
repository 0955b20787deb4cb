//! What `explore` found, as tables that say whose moves and which games they count.

use super::{listing, sentences};
use crate::domain::game::Source;
use crate::protocol::{Exploration, Filter, PositionStats, Tally};
use crate::rules::{Kind, Seat};

pub fn exploration(Exploration { stats, page, filter, is_own, by_seat }: &Exploration) -> String {
    if stats.tally.games == 0 {
        let games = if *is_own || *filter != Filter::default() {
            "game that matches"
        } else {
            "logged game"
        };
        return format!("This position is in no {games}.\n");
    }
    let mut out = format!(
        "This position is in {}, turned and mirrored ones included.\n{}\n",
        sentences::count(stats.tally.games as usize, "game"),
        about_bot(filter)
    );
    let mover = stats.position.turn();
    let tables = match by_seat {
        Some(both) => Vec::from([mover, mover.other()].map(|it| (Some(it), &both[it.index()]))),
        None => vec![(filter.seat, stats)],
    };
    for (seat, stats) in tables.into_iter().filter(|(_, stats)| stats.tally.games > 0) {
        if let Some(player) = &filter.player
            && let Some(seat) = seat
        {
            let whose = if seat == mover { "own" } else { "opponents'" };
            out +=
                &format!("{player} as {}, and their {whose} moves:\n", seat.title(Kind::Othello));
        } else if *is_own {
            let mover = mover.title(Kind::Othello);
            out += &format!(
                "{mover}'s moves in your games, whether you or your opponent had {mover}:\n"
            );
        }
        out += &table(stats);
    }
    out + &listing::page(page)
}

fn about_bot(filter: &Filter) -> &'static str {
    let may_have_bot = filter.source.is_none_or(|source| source == Source::Played)
        && filter.event.is_none()
        && filter.tournament.is_none();
    match filter.has_bot {
        Some(true) => "Only games against the bot are counted.\n",
        Some(false) => "Games against the bot are left out.\n",
        None if may_have_bot => {
            "Any games against the bot are counted too. A filter leaves them out: nobots\n"
        }
        None => "",
    }
}

fn table(stats: &PositionStats) -> String {
    let mover = stats.position.turn();
    let row = |label: &str, tally: Tally| {
        let [black, white] = Seat::BOTH.map(|seat| tally.wins[seat.index()]);
        let score = tally.score(mover).map_or("-".to_owned(), |score| format!("{score:.1}%"));
        format!("{label:5} {:8} {black:10} {white:10} {:8} {score:>12}\n", tally.games, tally.draws)
    };
    let mut out = format!(
        "Move     Games  Black won  White won    Drawn  {} score\n",
        mover.title(Kind::Othello)
    );
    for choice in &stats.choices {
        let row = row(&choice.squares[0].to_string(), choice.tally);
        out += &match stats.opening_name(choice) {
            Some(name) => format!("{}  {name}\n", row.trim_end()),
            None => row,
        };
    }
    out + &row("all", stats.tally) + "\n"
}
