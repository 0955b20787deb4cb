//! Dates as people and spreadsheets write them, and which of their meanings a column allows.

use unicode_normalization::UnicodeNormalization;

use crate::domain::game::Date;

/// In English, French, German, Dutch, Italian and Spanish. Three letters of a name are enough.
const MONTHS: [&str; 12] = [
    "january janvier januar januari gennaio enero",
    "february février fevrier februar februari febbraio febrero",
    "march mars märz mrz maart mrt marzo",
    "april avril aprile abril",
    "may mai mei maggio mayo",
    "june juin juni giugno junio",
    "july juillet juli luglio julio",
    "august août aout augustus agosto",
    "september septembre settembre septiembre",
    "october octobre oktober ottobre octubre",
    "november novembre noviembre",
    "december décembre decembre dezember dicembre diciembre",
];
/// The number that spreadsheets give to 1 January 1970.
const SERIAL_OF_1970: f64 = 25_569.0;
const SECONDS_A_DAY: f64 = 86_400.0;

/// One value for each order of three numbers: day first, month first and year first.
type ByOrder<T> = [T; 3];

/// A date whose meaning may depend on the order of its numbers, as that of `03/11/2021` does.
#[derive(Clone, Copy, Default)]
pub struct WrittenDate {
    /// All are the same if the order does not matter.
    meanings: ByOrder<Option<Date>>,
    /// Those who write dots put the day first, unless their other dates show otherwise.
    has_dots: bool,
    /// How many numbers above zero and names of months it has besides its time. Other words count as one.
    parts: usize,
}

/// The orders that the dates of a column have ruled out.
#[derive(Default)]
pub struct DateColumn {
    ruled_out_with_dots: ByOrder<bool>,
    ruled_out_without_dots: ByOrder<bool>,
}

#[derive(Clone, Copy)]
enum Token {
    Number {
        value: u16,
        digits: usize,
    },
    Month(u16),
    /// Any other word of several letters, a number that is too large, or `?`.
    Other,
}

impl Date {
    /// As much of a date as is certain without knowing any other.
    pub fn parse(text: &str) -> Option<Date> {
        WrittenDate::parse(text).meaning(&DateColumn::default())
    }

    /// Only `1985`, `1985-10` or `1985-10-29`, so that a slip is not taken for a wider span.
    pub fn parse_exact(text: &str) -> Option<Date> {
        Date::parse(text).filter(|date| date.to_string() == text)
    }
}

impl DateColumn {
    pub fn learn(&mut self, date: &WrittenDate) {
        if date.meanings.iter().any(Option::is_some) {
            let ruled_out = if date.has_dots {
                &mut self.ruled_out_with_dots
            } else {
                &mut self.ruled_out_without_dots
            };
            for (is_ruled_out, meaning) in ruled_out.iter_mut().zip(date.meanings) {
                *is_ruled_out |= meaning.is_none();
            }
        }
    }
}

impl WrittenDate {
    pub fn parse(text: &str) -> WrittenDate {
        let text = text.trim().nfkc().collect::<String>().to_lowercase();
        if let Some(date) = from_count(&text) {
            return WrittenDate { meanings: [Some(date); 3], has_dots: false, parts: 1 };
        }
        let (calendar, time) = split_time(&text);
        let tokens = tokens(&calendar);
        let is_part =
            |token: &&Token| matches!(token, Token::Number { value: 1.., .. } | Token::Month(_));
        let mut parts = tokens.iter().filter(is_part).count();
        let mut meanings = match from_year_down(&tokens, &time) {
            Some(date) => [Some(date); 3],
            None => in_each_order(&tokens, &time),
        };
        if meanings == [None; 3] {
            let year = tokens.iter().find_map(|token| match *token {
                Token::Number { value, digits: 4 } => Date::from_parts(&[value]),
                _ => None,
            });
            meanings = [year; 3];
        }
        let has_words = tokens.iter().any(|it| matches!(it, Token::Other)) && !text.contains('?');
        if has_words || (parts == 0 && text.contains(|it: char| it.is_alphanumeric() && it != '0'))
        {
            parts += 1;
        }
        WrittenDate { meanings, has_dots: calendar.contains('.'), parts }
    }

    /// Whether other dates of its column could change its meaning.
    pub fn is_ambiguous(&self) -> bool {
        let mut meanings = self.meanings.iter().flatten();
        meanings.next().is_some_and(|first| meanings.any(|other| other != first))
    }

    /// Where several meanings remain, the year that they share.
    pub fn meaning(&self, column: &DateColumn) -> Option<Date> {
        let ruled_out =
            if self.has_dots { column.ruled_out_with_dots } else { column.ruled_out_without_dots };
        let mut meanings: Vec<Date> =
            (0..3).filter(|&order| !ruled_out[order]).filter_map(|it| self.meanings[it]).collect();
        if meanings.is_empty() {
            // The column's dates contradict each other, so each stands alone.
            meanings.extend(self.meanings.iter().flatten());
        }
        let first = *meanings.first()?;
        if self.has_dots || meanings.iter().all(|&other| other == first) {
            Some(first)
        } else if meanings.iter().all(|other| other.year == first.year) {
            Date::from_parts(&[first.year])
        } else {
            None
        }
    }

    /// Whether the text says more of the day than `kept` does.
    pub fn says_more_than(&self, kept: Option<Date>) -> bool {
        match kept.map(Date::calendar) {
            None => self.parts > 0,
            Some((_, None, _)) => self.parts > 1,
            Some((_, Some(_), None)) => self.parts > 2,
            Some((_, Some(_), Some(_))) => false,
        }
    }
}

/// A lone number: a spreadsheet's count of days, `20240305`, or Unix seconds or milliseconds.
fn from_count(text: &str) -> Option<Date> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let count: u64 = whole.parse().ok()?;
    match whole.len() {
        5 => {
            let days = format!("{whole}.{fraction}0").parse::<f64>().ok()? - SERIAL_OF_1970;
            if days < 0.0 {
                return None;
            }
            let seconds = (days * SECONDS_A_DAY).round();
            let date = Date::of(seconds as u64 * 1_000)?;
            Some(Date { time: date.time.filter(|&time| time != [0; 3]), ..date })
        }
        8 => whole_date([count / 10_000, count / 100 % 100, count % 100].map(|it| it as u16), &[]),
        9..=11 => Date::of(count * 1_000),
        13 => Date::of(count),
        _ => None,
    }
}

/// The text without its time, and that time's hour, minute and second if it has them.
fn split_time(text: &str) -> (String, Vec<u16>) {
    let is_of_time = |mark: char| mark.is_ascii_digit() || mark == ':';
    let Some(colon) = text.find(':') else { return (text.to_owned(), Vec::new()) };
    let before = text[..colon].trim_end_matches(is_of_time);
    let after = text[colon..].trim_start_matches(is_of_time);
    let numbers = text[before.len()..text.len() - after.len()].split(':');
    let mut time: Vec<u16> = numbers.map_while(|number| number.parse().ok()).collect();
    let Some(hour @ 0..=24) = time.first_mut() else { return (text.to_owned(), Vec::new()) };
    let words = after.replace('.', "");
    for word in words.split(|mark: char| !mark.is_alphabetic()) {
        match (word, *hour) {
            ("am", 12) => *hour = 0,
            ("pm", 1..=11) => *hour += 12,
            _ => {}
        }
    }
    // C's `ctime` puts the year last.
    let year = after.rsplit_once(' ').map(|(_, last)| last);
    let year = year.filter(|it| it.len() == 4 && it.bytes().all(|byte| byte.is_ascii_digit()));
    (format!("{before} {}", year.unwrap_or_default()), time)
}

/// Marks and single letters, such as the `T` before a time or `年` after a year, only part them.
fn tokens(text: &str) -> Vec<Token> {
    let marks: Vec<char> = text.chars().collect();
    let runs = marks.chunk_by(|&one, &next| MarkKind::of(one) == MarkKind::of(next));
    runs.filter_map(token).collect()
}

#[derive(PartialEq, Eq)]
enum MarkKind {
    Digit,
    Letter,
    QuestionMark,
    Separator,
}

impl MarkKind {
    fn of(mark: char) -> MarkKind {
        match mark {
            '0'..='9' => MarkKind::Digit,
            '?' => MarkKind::QuestionMark,
            _ if mark.is_alphabetic() => MarkKind::Letter,
            _ => MarkKind::Separator,
        }
    }
}

/// `run` is marks of one kind.
fn token(run: &[char]) -> Option<Token> {
    let word = String::from_iter(run);
    match MarkKind::of(*run.first()?) {
        MarkKind::Digit if run.len() > 4 => Some(Token::Other),
        MarkKind::Digit => Some(Token::Number { value: word.parse().ok()?, digits: run.len() }),
        MarkKind::Letter if run.len() > 1 => Some(month(&word).map_or(Token::Other, Token::Month)),
        MarkKind::QuestionMark => Some(Token::Other),
        MarkKind::Letter | MarkKind::Separator => None,
    }
}

fn month(word: &str) -> Option<u16> {
    let is_named = |names: &str| names.split(' ').any(|name| name.starts_with(word));
    let mut months = MONTHS.into_iter().zip(1..).filter(|(names, _)| is_named(names));
    let (_, month) = months.next()?;
    (word.chars().count() >= 3 && months.next().is_none()).then_some(month)
}

/// A date that begins with its year keeps all that follows, up to the first unknown part.
fn from_year_down(tokens: &[Token], time: &[u16]) -> Option<Date> {
    let value = |token: &Token| match *token {
        Token::Number { value, .. } | Token::Month(value) => Some(value),
        Token::Other => None,
    };
    let mut parts: Vec<u16> = tokens.iter().map_while(value).collect();
    if parts.len() >= 3 && !time.is_empty() {
        parts.splice(3.., time.iter().copied());
    }
    Date::from_parts(&parts)
}

fn in_each_order(tokens: &[Token], time: &[u16]) -> ByOrder<Option<Date>> {
    use Token::{Month, Number, Other};
    let known: Vec<Token> = tokens.iter().copied().filter(|it| !matches!(it, Other)).collect();
    match known[..] {
        [Number { value: day, .. }, Month(month), year]
        | [Month(month), Number { value: day, .. }, year] => {
            [full_year(year).and_then(|year| whole_date([year, month, day], time)); 3]
        }
        [Month(month) | Number { value: month, .. }, Number { value: year, digits: 4 }]
            if known.len() == tokens.len() =>
        {
            [Date::from_parts(&[year, month]); 3]
        }
        [
            head @ Number { value: first, .. },
            Number { value: second, .. },
            last @ Number { value: third, .. },
            ..,
        ] => [
            full_year(last).and_then(|year| whole_date([year, second, first], time)),
            full_year(last).and_then(|year| whole_date([year, first, second], time)),
            full_year(head).and_then(|year| whole_date([year, second, third], time)),
        ],
        _ => [None; 3],
    }
}

/// Two digits stand for 1969 to 2068, as in POSIX.
fn full_year(token: Token) -> Option<u16> {
    match token {
        Token::Number { value, digits: 4 } => Some(value),
        Token::Number { value: value @ 69.., digits: 2 } => Some(1_900 + value),
        Token::Number { value, digits: 2 } => Some(2_000 + value),
        _ => None,
    }
}

/// None unless the calendar has that day.
fn whole_date(calendar: [u16; 3], time: &[u16]) -> Option<Date> {
    Date::from_parts(&[&calendar, time].concat()).filter(|date| date.day > 0)
}
