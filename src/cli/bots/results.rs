//! A match's results: a line for each game, and the crosstable as text, CSV or JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::elo::Estimate;
use super::player::colour;
use super::referee::PlayedGame;
use super::score::Total;
use crate::formats::csv_text;
use crate::rules::Seat;

pub struct Results {
    labels: Vec<String>,
    games: Vec<PlayedGame>,
}

/// One player's line of the crosstable.
struct Row {
    player: usize,
    place: usize,
    total: Total,
    forfeits: usize,
    /// The points against each row's player, where they have met.
    against: Vec<Option<f64>>,
}

fn points(total: &Total) -> f64 {
    total.halves() as f64 / 2.0
}

fn seat_of(game: &PlayedGame, player: usize) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|seat| game.fixture.players[seat.index()] == player)
}

/// Counts the game for that seat, and gives its result in words.
fn add(total: &mut Total, game: &PlayedGame, seat: Seat) -> String {
    let [own, other] = [seat, seat.other()].map(|seat| u64::from(game.score()[seat.index()]));
    total.add(own.cmp(&other), Some([own, other]))
}

impl Results {
    pub fn new(labels: Vec<String>) -> Results {
        Results { labels, games: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// Keeps the game, and tells it from the side of the player who was named first.
    pub fn add(&mut self, game: PlayedGame) -> String {
        let [black, white] = game.fixture.players;
        let seat = if black < white { Seat::First } else { Seat::Second };
        let label = |seat: Seat| &self.labels[game.fixture.players[seat.index()]];
        let mut line = format!(
            "game {}, opening {}: {} as {} {}",
            game.game,
            game.fixture.opening,
            label(seat),
            colour(seat),
            add(&mut Total::default(), &game, seat)
        );
        if self.labels.len() > 2 {
            line += &format!(", against {}", label(seat.other()));
        }
        if let Some(forfeit) = &game.forfeit {
            line += &format!(" ({} forfeits: {})", label(forfeit.loser), forfeit.cause);
        }
        self.games.push(game);
        line
    }

    /// The player's games, all or against one opponent.
    fn total(&self, player: usize, opponent: Option<usize>) -> Total {
        let mut total = Total::default();
        for game in &self.games {
            if let Some(seat) = seat_of(game, player)
                && opponent.is_none_or(|opponent| seat_of(game, opponent) == Some(seat.other()))
            {
                add(&mut total, game, seat);
            }
        }
        total
    }

    /// From the best, by points and then by discs.
    fn rows(&self) -> Vec<Row> {
        let rank = |total: &Total| std::cmp::Reverse((total.halves(), total.discs[0]));
        let mut totals: Vec<_> =
            (0..self.labels.len()).map(|it| (it, self.total(it, None))).collect();
        totals.sort_by_key(|(_, total)| rank(total));
        let row = |(player, total): &(usize, Total)| {
            let against = totals.iter().map(|&(opponent, _)| self.total(*player, Some(opponent)));
            let is_forfeit = |game: &&PlayedGame| {
                game.forfeit.as_ref().is_some_and(|it| seat_of(game, *player) == Some(it.loser))
            };
            Row {
                player: *player,
                place: 1 + totals.iter().filter(|(_, other)| rank(other) < rank(total)).count(),
                total: total.clone(),
                forfeits: self.games.iter().filter(is_forfeit).count(),
                against: against.map(|it| (it.played() > 0).then(|| points(&it))).collect(),
            }
        };
        totals.iter().map(row).collect()
    }

    /// For two players: the first's share of the points in each opening that has had both its games.
    fn shares(&self) -> Vec<f64> {
        let mut by_opening: BTreeMap<u16, Total> = BTreeMap::new();
        for game in &self.games {
            if let Some(seat) = seat_of(game, 0) {
                add(by_opening.entry(game.fixture.opening).or_default(), game, seat);
            }
        }
        by_opening.values().filter(|it| it.played() == 2).map(|it| points(it) / 2.0).collect()
    }

    /// For two players the score and the Elo difference, and for more the crosstable.
    pub fn text(&self) -> String {
        if let [first, second] = &self.labels[..] {
            let (total, shares) = (self.total(0, None), self.shares());
            return format!(
                "{first} against {second}: {total}\nElo difference: {}\n",
                Estimate(&shares)
            );
        }
        let rows = self.rows();
        let width = self.labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).max(6);
        let mut out = format!("\nNo. {:width$} Points  Won Drawn Lost  Discs Forfeits", "Player");
        out.extend((1..=rows.len()).map(|number| format!("{number:>7}")));
        for (row, number) in rows.iter().zip(1..) {
            let Total { won, drawn, lost, discs: [discs, _], .. } = row.total;
            out += &format!(
                "\n{number:3} {:width$} {:6} {won:4} {drawn:5} {lost:4} {discs:6} {:8}",
                self.labels[row.player],
                points(&row.total),
                row.forfeits
            );
            let cell = |points: &Option<f64>| points.map_or("-".to_owned(), |it| it.to_string());
            out.extend(row.against.iter().map(|points| format!("{:>7}", cell(points))));
        }
        out + "\n"
    }

    pub fn csv(&self) -> String {
        let rows = self.rows();
        let mut out = "Place,Player,Points,Games,Won,Drawn,Lost,Discs,Forfeits".to_owned();
        out.extend(rows.iter().map(|row| format!(",{}", csv_text(&self.labels[row.player]))));
        for row in &rows {
            let Total { won, drawn, lost, discs: [discs, _], .. } = row.total;
            out += &format!(
                "\n{},{},{},{},{won},{drawn},{lost},{discs},{}",
                row.place,
                csv_text(&self.labels[row.player]),
                points(&row.total),
                row.total.played(),
                row.forfeits
            );
            let cell = |points: &Option<f64>| points.map(|it| it.to_string()).unwrap_or_default();
            out.extend(row.against.iter().map(|points| format!(",{}", cell(points))));
        }
        out + "\n"
    }

    pub fn json(&self) -> Value {
        let row = |row: Row| {
            let Total { won, drawn, lost, discs: [discs, _], .. } = row.total;
            json!({
                "place": row.place, "player": self.labels[row.player], "points": points(&row.total),
                "won": won, "drawn": drawn, "lost": lost, "discs": discs, "forfeits": row.forfeits,
                "against": row.against,
            })
        };
        let mut games: Vec<&PlayedGame> = self.games.iter().collect();
        games.sort_by_key(|game| game.fixture.number);
        json!({
            "standings": self.rows().into_iter().map(row).collect::<Vec<_>>(),
            "games": games.into_iter().map(|game| self.game_json(game)).collect::<Vec<_>>(),
        })
    }

    fn game_json(&self, game: &PlayedGame) -> Value {
        let [black, white] = game.fixture.players.map(|player| &self.labels[player]);
        let [black_discs, white_discs] = game.score();
        let moves: String =
            game.line.moves().iter().map(|(_, played)| played.to_string()).collect();
        let forfeit = game.forfeit.as_ref();
        json!({
            "game": game.game, "opening": game.fixture.opening,
            "players": {"black": black, "white": white},
            "score": {"black": black_discs, "white": white_discs},
            "transcript": moves,
            "forfeit": forfeit.map(|it| json!({"seat": colour(it.loser), "cause": it.cause})),
        })
    }
}
