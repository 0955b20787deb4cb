//! What a table's columns hold, by their headings.

use crate::rules::Seat;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Moves,
    Player(Seat),
    Event,
    Round,
    Date,
    Result,
    Winner,
    Score(Seat),
}

impl Column {
    pub fn named(heading: &str) -> Option<Column> {
        let name: String = heading.chars().filter(char::is_ascii_alphanumeric).collect();
        Some(match name.to_ascii_lowercase().as_str() {
            "moves" | "gamemoves" | "movelist" | "transcript" | "sequence" => Column::Moves,
            "black" | "blackplayer" | "playerblack" | "blackname" => Column::Player(Seat::First),
            "white" | "whiteplayer" | "playerwhite" | "whitename" => Column::Player(Seat::Second),
            "event" | "tournament" | "name" | "opening" => Column::Event,
            "round" => Column::Round,
            "date" | "year" | "datetime" | "gamedate" | "dateplayed" | "playedon" | "playedat" => {
                Column::Date
            }
            "result" | "score" => Column::Result,
            "winner" => Column::Winner,
            "blackscore" | "blackdiscs" | "blackdisks" => Column::Score(Seat::First),
            "whitescore" | "whitediscs" | "whitedisks" => Column::Score(Seat::Second),
            _ => return None,
        })
    }
}
