//! Prints figures as medians over the rounds, with their range.

fn spread(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    let median = values[values.len() / 2];
    let digits = if median < 100.0 { 2 } else { 0 };
    match values[..] {
        [low, .., high] => format!("{median:.digits$} ({low:.digits$} to {high:.digits$})"),
        _ => format!("{median:.digits$}"),
    }
}

pub fn figure(what: &str, values: Vec<f64>) {
    println!("  {what}: {}", spread(values));
}

/// The ratio is taken within each round, since the machine's own speed drifts between rounds.
pub fn versus(what: &str, ours: Vec<f64>, peer: &str, theirs: Vec<f64>) {
    let ratios = ours.iter().zip(&theirs).map(|(ours, theirs)| ours / theirs).collect();
    println!("  {what}: {}; {peer} {}; ratio {}", spread(ours), spread(theirs), spread(ratios));
}
