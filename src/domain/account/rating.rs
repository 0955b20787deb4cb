//! Glicko-2. Each game is a rating period of its own, and so is each idle week.

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use crate::domain::game::Millis;

const CONFIG: Glicko2Config = Glicko2Config { tau: 0.5, convergence_tolerance: 0.000_001 };
const WEEK: Millis = 7 * 24 * 3_600_000;
const FIRST_DEVIATION: f64 = 350.0;
const PROVISIONAL_DEVIATION: f64 = 110.0;
/// Rating points in one unit of Glicko-2's own scale.
const SCALE: f64 = 173.7178;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub value: f64,
    pub deviation: f64,
    pub volatility: f64,
    /// Losses, draws and wins.
    pub tally: [u32; 3],
    pub last_played: Millis,
}

/// One game, as the rating of one of its players takes it in.
#[derive(Clone, Copy, Debug)]
pub struct RatedGame {
    pub opponent_rating: f64,
    pub opponent_deviation: f64,
    /// The half points won: 0 for a loss, 1 for a draw and 2 for a win.
    pub halves: u8,
}

impl Default for Rating {
    fn default() -> Rating {
        Rating {
            value: 1500.0,
            deviation: FIRST_DEVIATION,
            volatility: 0.06,
            tally: [0; 3],
            last_played: 0,
        }
    }
}

impl Rating {
    pub fn games(&self) -> u32 {
        self.tally.iter().sum()
    }

    pub fn rounded(&self) -> i32 {
        self.value.round() as i32
    }

    pub fn is_provisional(&self) -> bool {
        self.deviation > PROVISIONAL_DEVIATION
    }

    /// The same rating, less certain for each whole week without a game.
    pub fn at(mut self, now: Millis) -> Rating {
        let weeks = (now.saturating_sub(self.last_played) / WEEK) as f64;
        let growth = self.volatility * SCALE * weeks.sqrt();
        self.deviation = self.deviation.hypot(growth).min(FIRST_DEVIATION);
        self
    }

    /// The rating after one rating period with these games.
    pub fn after(mut self, games: &[RatedGame]) -> Rating {
        let mut results = Vec::new();
        for game in games {
            let won = usize::from(game.halves.min(2));
            self.tally[won] += 1;
            let opponent = Glicko2Rating {
                rating: game.opponent_rating,
                deviation: game.opponent_deviation,
                ..Glicko2Rating::new()
            };
            results.push((opponent, [Outcomes::LOSS, Outcomes::DRAW, Outcomes::WIN][won]));
        }
        let before = Glicko2Rating {
            rating: self.value,
            deviation: self.deviation,
            volatility: self.volatility,
        };
        let after = glicko2_rating_period(&before, &results, &CONFIG);
        Rating {
            value: after.rating,
            deviation: after.deviation,
            volatility: after.volatility,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_example_of_glicko_2_comes_out() {
        let before =
            Rating { value: 1500.0, deviation: 200.0, volatility: 0.06, ..Rating::default() };
        let after = before.after(&[
            RatedGame { opponent_rating: 1400.0, opponent_deviation: 30.0, halves: 2 },
            RatedGame { opponent_rating: 1550.0, opponent_deviation: 100.0, halves: 0 },
            RatedGame { opponent_rating: 1700.0, opponent_deviation: 300.0, halves: 0 },
        ]);
        assert!((after.value - 1464.06).abs() <= 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() <= 0.02, "{after:?}");
        assert_eq!(after.tally, [2, 0, 1]);
    }

    #[test]
    fn a_rating_grows_less_certain_with_each_idle_week_and_never_beyond_a_new_one() {
        let rating = Rating { deviation: 50.0, ..Rating::default() };
        let week = 7 * 86_400_000;
        assert_eq!(rating.at(week - 1).deviation, 50.0);
        assert!((rating.at(week).deviation - 51.07).abs() < 0.01);
        assert_eq!(rating.at(9_999 * week).deviation, 350.0);
    }
}
