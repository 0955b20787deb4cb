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

    /// One rating period. Each game is the opponent's rating and deviation, and the half points won.
    pub fn after(mut self, games: &[(f64, f64, u8)]) -> Rating {
        let results = games.iter().map(|&(rating, deviation, halves)| {
            let won = usize::from(halves.min(2));
            self.tally[won] += 1;
            let opponent = Glicko2Rating { rating, deviation, ..Glicko2Rating::new() };
            (opponent, [Outcomes::LOSS, Outcomes::DRAW, Outcomes::WIN][won])
        });
        let results: Vec<_> = results.collect();
        let Rating { value: rating, deviation, volatility, .. } = self;
        let Glicko2Rating { rating: value, deviation, volatility } = glicko2_rating_period(
            &Glicko2Rating { rating, deviation, volatility },
            &results,
            &CONFIG,
        );
        Rating { value, deviation, volatility, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_example_of_glicko_2_comes_out() {
        let before =
            Rating { value: 1500.0, deviation: 200.0, volatility: 0.06, ..Rating::default() };
        let after = before.after(&[(1400.0, 30.0, 2), (1550.0, 100.0, 0), (1700.0, 300.0, 0)]);
        assert!((after.value - 1464.06).abs() <= 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() <= 0.02, "{after:?}");
        assert_eq!(after.tally, [2, 0, 1]);
    }

    #[test]
    fn a_rating_grows_less_certain_with_each_idle_week_and_never_beyond_a_new_one() {
        let (rating, week) = (Rating { deviation: 50.0, ..Rating::default() }, 7 * 86_400_000);
        assert_eq!(rating.at(week - 1).deviation, 50.0);
        assert!((rating.at(week).deviation - 51.07).abs() < 0.01);
        assert_eq!(rating.at(9_999 * week).deviation, 350.0);
    }
}
