//! Breaks lines so that they fit a terminal.

const COLUMNS: usize = 80;
/// The rest of a broken line is set in, so that users' text cannot pass for a line of the server's.
const INDENT: &str = "  ";

/// Appends `text`, with each line that is too long broken after a sentence, or else at a blank.
pub fn wrap(text: &str, out: &mut Vec<u8>) {
    for mut line in text.split_inclusive('\n') {
        // Boards in colour are narrower than they seem, and UVa's list of moves is exact.
        let is_fixed = line.len() <= COLUMNS || line.starts_with('(') || line.contains('\x1b');
        let mut room = COLUMNS;
        while !is_fixed && let Some((end, last)) = line.trim_end().char_indices().nth(room) {
            let fits = &line[..end + last.len_utf8()];
            let is_late = |place: &usize| *place > fits.len() / 5;
            let after_sentence = fits.rfind(". ").map(|place| place + 1).filter(is_late);
            let cut = after_sentence.or(fits.rfind(' ').filter(is_late)).unwrap_or(end);
            out.extend_from_slice(format!("{}\n{INDENT}", line[..cut].trim_end()).as_bytes());
            line = line[cut..].trim_start();
            room = COLUMNS - INDENT.len();
        }
        out.extend_from_slice(line.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_is_too_long_and_no_letter_is_lost() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let marks = ['a', 'b', 'é', '字', '.', if random.bool() { ' ' } else { 'c' }];
            let text: String = (0..random.usize(..400)).map(|_| marks[random.usize(..6)]).collect();
            let mut out = Vec::new();
            wrap(&text, &mut out);
            let out = String::from_utf8(out).unwrap();
            assert!(out.lines().all(|line| line.trim_end().chars().count() <= COLUMNS), "{out}");
            assert!(out.lines().skip(1).all(|line| line.starts_with(INDENT)));
            assert_eq!(out.replace([' ', '\n'], ""), text.replace(' ', ""));
        }
    }
}
