//! What a match says of the difference in strength.

use std::fmt;

/// So many standard deviations on either side hold 95% of a normal distribution.
const DEVIATIONS: f64 = 1.96;

/// The first player's share of the points in each pair of games. Two games from one opening are not
/// independent, so a pair is one sample.
pub struct Estimate<'a>(pub &'a [f64]);

fn elo(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

impl fmt::Display for Estimate<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.0.len() as f64;
        let mean = self.0.iter().sum::<f64>() / count;
        let variance =
            self.0.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = DEVIATIONS * (variance / count).sqrt();
        let least = mean - margin;
        let most = mean + margin;
        // If n pairs all go one way, fewer than this share of pairs would go another.
        let exceptions = 1.0 - 0.05_f64.powf(1.0 / count);
        match mean {
            _ if self.0.len() < 2 => write!(out, "too few games to tell"),
            0.0 | 1.0 if exceptions > 0.5 => write!(out, "too few games to tell"),
            1.0 => write!(out, "at least {:+.0}, with 95% confidence", elo(1.0 - exceptions)),
            0.0 => write!(out, "at most {:+.0}, with 95% confidence", elo(exceptions)),
            _ if margin == 0.0 => write!(out, "{:+.0}, and every pair ended alike", elo(mean)),
            _ if most >= 1.0 && least <= 0.0 => write!(out, "too few games to tell"),
            _ if most >= 1.0 => write!(
                out,
                "{:+.0}, and at least {:+.0}, with 95% confidence",
                elo(mean),
                elo(least)
            ),
            _ if least <= 0.0 => {
                write!(out, "{:+.0}, and at most {:+.0}, with 95% confidence", elo(mean), elo(most))
            }
            _ => write!(
                out,
                "{:+.0} +/- {:.0}, with 95% confidence",
                elo(mean),
                (elo(most) - elo(least)) / 2.0
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_quarters_of_the_points_are_191_and_a_sweep_has_only_a_bound() {
        let says = |shares: &[f64], times| Estimate(&shares.repeat(times)).to_string();
        // The mean's deviation is 0.25 / sqrt(49), so the share lies between 0.68 and 0.82.
        assert_eq!(says(&[0.5, 1.0], 25), "+191 +/- 66, with 95% confidence");
        assert_eq!(says(&[0.5, 0.0], 25), "-191 +/- 66, with 95% confidence");
        assert_eq!(says(&[1.0], 50), "at least +484, with 95% confidence");
        assert_eq!(says(&[1.0], 4), "too few games to tell");
    }
}
