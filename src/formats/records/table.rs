//! CSV and its kin: one game a row, with the moves in one column.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::fault::Unreadable;
use super::line_reader::LineReader;
use super::movetext::{is_movetext, read_words};
use super::record::{Found, GameRecord, known};
use super::results::{is_none, of_discs, of_winner, stated};
use super::{Fault, transcript};
use crate::domain::game::{Name, Verdict};
use crate::formats::Quoted;
use crate::formats::lines::content;
use crate::formats::written_date::{DateColumn, WrittenDate};
use crate::rules::Seat;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A row that is longer has a quote that is never closed.
const MOST_ROW_BYTES: usize = 64 << 10;
/// So many rows may wait for a date that shows whether days or months come first.
const MOST_HELD_ROWS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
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
    fn named(heading: &str) -> Option<Column> {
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

/// Cuts lines into rows of cells. A cell in quotes may go over several lines.
struct Rows {
    parser: csv_core::Reader,
    cells: Vec<String>,
    cell: Vec<u8>,
    bytes: usize,
}

impl Rows {
    fn new(delimiter: u8) -> Rows {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Rows { parser, cells: Vec::new(), cell: Vec::new(), bytes: 0 }
    }

    /// The row that the line completes.
    fn push(&mut self, line: &str) -> Option<Vec<String>> {
        self.bytes += line.len() + 1;
        let (line, mut output) = (format!("{line}\n"), [0; 256]);
        let mut input = line.as_bytes();
        while !input.is_empty() {
            let (result, read, written) = self.parser.read_field(input, &mut output);
            input = &input[read..];
            self.cell.extend_from_slice(&output[..written]);
            if let ReadFieldResult::Field { record_end } = result {
                let cell = std::mem::take(&mut self.cell);
                self.cells.push(content(&String::from_utf8_lossy(&cell)).replace('\n', " "));
                if record_end {
                    self.bytes = 0;
                    return Some(std::mem::take(&mut self.cells));
                }
            }
        }
        None
    }
}

pub(super) struct Table {
    rows: Rows,
    delimiter: u8,
    /// Empty if there is none.
    header: Vec<String>,
    columns: Vec<Option<Column>>,
    moves_at: usize,
    /// The last row is held back, since the next line may show that it was broken in two. So are all
    /// from the first whose date has several meanings.
    held: Vec<HeldRow>,
    dates: DateColumn,
}

struct HeldRow {
    record: GameRecord,
    /// Empty unless it has several meanings.
    ambiguous_date: String,
}

/// The cell's moves and passes, if it has nothing else.
fn plies_of(cell: &str) -> GameRecord {
    let mut record = GameRecord::default();
    if cell.split_whitespace().all(is_movetext) {
        read_words(cell, &mut record);
    }
    record
}

fn count_moves(cell: &str) -> usize {
    plies_of(cell).trial().squares.count_ones() as usize
}

impl Table {
    /// The table that `line` is a row of, and how many of the lines `before` it are no rows.
    pub fn of_row(line: &str, before: &[String]) -> Option<(Table, usize)> {
        let mut delimiters = DELIMITERS.into_iter().filter(|&it| line.contains(char::from(it)));
        let with_header = delimiters.clone().find_map(|delimiter| {
            before.iter().enumerate().rev().find_map(|(index, header)| {
                let mut rows = Rows::new(delimiter);
                let header = rows.push(header)?;
                header.iter().find_map(|heading| Column::named(heading))?;
                // The row may have begun in an earlier line.
                before[index + 1..].iter().for_each(|earlier| _ = rows.push(earlier));
                Some((Table::new(delimiter, header, &rows.push(line)?)?, index + 1))
            })
        });
        if with_header.is_some()
            || transcript::is_readable(line)
            || transcript::has_name_after_tab(line)
        {
            return with_header;
        }
        let table =
            delimiters.find_map(|it| Table::new(it, Vec::new(), &Rows::new(it).push(line)?));
        Some((table?, before.len()))
    }

    fn new(delimiter: u8, header: Vec<String>, cells: &[String]) -> Option<Table> {
        let columns: Vec<_> = header.iter().map(|heading| Column::named(heading)).collect();
        let counts: Vec<usize> = cells.iter().map(|cell| count_moves(cell)).collect();
        let holds_moves = |&at: &usize| counts[at] > 0;
        let is_named = |&at: &usize| columns.get(at) == Some(&Some(Column::Moves));
        // A column of that name may hold their count.
        let is_no_count = |&at: &usize| cells[at].contains(char::is_alphabetic);
        let named = (0..cells.len()).filter(is_no_count).find(is_named);
        let named = named.filter(|_| counts.iter().any(|&count| count > 0));
        // A lone square may be one row of a game that has a row for each move.
        let longest = (0..cells.len()).filter(|&at| counts[at] > 1).max_by_key(|&at| counts[at]);
        let is_table = match header.len() {
            0 => cells.len() > 1 && (0..cells.len()).filter(holds_moves).count() == 1,
            headings => headings > 1 && cells.len() > 1,
        };
        let moves_at = named.or(longest).filter(|_| is_table)?;
        Some(Table {
            rows: Rows::new(delimiter),
            delimiter,
            header,
            columns,
            moves_at,
            held: Vec::new(),
            dates: DateColumn::default(),
        })
    }

    /// Whether the line heads a table of one column, whose rows are then plain transcripts.
    pub fn is_moves_heading(line: &str) -> bool {
        Column::named(line) == Some(Column::Moves)
    }

    /// The first cell of that column that is not empty.
    fn cell<'a>(&self, cells: &'a [String], column: Column) -> Option<&'a str> {
        let mut named = self.columns.iter().zip(cells).enumerate();
        named.find_map(|(at, (&it, cell))| {
            (it == Some(column) && at != self.moves_at && !cell.is_empty()).then_some(cell.as_str())
        })
    }

    fn game(&self, cells: &[String]) -> GameRecord {
        let (mut record, cell) = (GameRecord::default(), |column| self.cell(cells, column));
        record.names = Seat::BOTH.map(|seat| cell(Column::Player(seat)).and_then(known));
        record.provenance.event = cell(Column::Event).and_then(known);
        record.add_round(cell(Column::Round).and_then(|it| known(without_point(it))));
        // Moves with commas and no quotes, or with a column each, fill the cells that follow.
        let is_more = |&(at, cell): &(usize, &String)| {
            let is_other = self.columns.get(at).is_some_and(|it| it.is_some());
            let is_spilt = cells.len() > self.header.len() && !self.header.is_empty();
            at == self.moves_at || ((is_spilt || !is_other) && plies_of(cell).has_moves())
        };
        let moves = cells.iter().enumerate().skip(self.moves_at).take_while(is_more);
        let filled = moves.map(|(_, cell)| read_words(cell, &mut record)).count();
        if cells.len() > self.header.len() && self.moves_at + 1 < self.header.len() {
            record
                .refuse("the row has more cells than the header. Put a cell with commas in quotes");
        } else if !record.has_moves() {
            record.refuse(format_args!("column {} of the row has no moves", self.moves_at + 1));
        } else if let Some(next) = cells.get(self.moves_at + filled).filter(|_| filled > 1)
            && !next.is_empty()
            && self.columns.get(self.moves_at + filled).is_none_or(Option::is_none)
            && !record.trial().is_over
        {
            record.refuse_square(next);
        }
        match self.result(cells, &record.names) {
            Ok(result) => record.provenance.result = result.or(record.provenance.result),
            // Where the moves do not give the result, it would be lost.
            Err(text) if !record.trial().is_over => record.refuse(format_args!(
                "{} is no result. Write it as 33-31, 1-0, black, white or draw",
                Quoted(text)
            )),
            Err(text) => record.add_result(text, Err(Unreadable)),
        }
        record
    }

    /// The error is a cell that cannot be read.
    fn result<'a>(
        &self,
        cells: &'a [String],
        names: &[Option<Name>; 2],
    ) -> Result<Option<Verdict>, &'a str> {
        let cell = |column| self.cell(cells, column).filter(|it| !is_none(it));
        let discs = Seat::BOTH.map(|seat| cell(Column::Score(seat)));
        let by_result = cell(Column::Result).and_then(|it| winner(it, names));
        let read =
            of_discs(discs).ok().or(by_result).or_else(|| winner(cell(Column::Winner)?, names));
        match cell(Column::Result).or(cell(Column::Winner)).or(discs[0]).or(discs[1]) {
            Some(text) if read.is_none() => Err(text),
            _ => Ok(read),
        }
    }

    fn hold(&mut self, cells: &[String], found: &mut Vec<Found>) {
        let mut row = HeldRow { record: self.game(cells), ambiguous_date: String::new() };
        let dated = self.columns.iter().zip(cells).filter(|(it, _)| **it == Some(Column::Date));
        for (_, text) in dated {
            let date = WrittenDate::parse(text);
            self.dates.learn(&date);
            if date.is_ambiguous() && row.ambiguous_date.is_empty() {
                row.ambiguous_date.clone_from(text);
            } else {
                row.record.add_date(text);
            }
        }
        let is_waiting = self.held.first().is_some_and(|first| !first.ambiguous_date.is_empty());
        if !is_waiting || self.held.len() == MOST_HELD_ROWS {
            self.release(found);
        }
        self.held.push(row);
    }

    fn release(&mut self, found: &mut Vec<Found>) {
        for HeldRow { mut record, ambiguous_date } in self.held.drain(..) {
            if !ambiguous_date.is_empty() {
                record.add_date_of(&ambiguous_date, &self.dates);
            }
            found.push(record.found());
        }
    }
}

/// Some programs write every number of a column as `3.0` if one of its cells is empty.
fn without_point(number: &str) -> &str {
    number.strip_suffix(".0").unwrap_or(number)
}

/// A result, a player's name, or as the eOthello data set has it: 1, -1 or 0.
fn winner(text: &str, names: &[Option<Name>; 2]) -> Option<Verdict> {
    let lower = text.to_lowercase().replace('−', "-");
    let is_called = |seat: &Seat| {
        names[seat.index()].as_ref().is_some_and(|it| it.as_str().to_lowercase() == lower)
    };
    let winner = match without_point(&lower) {
        "1" | "+1" => Some(Seat::First),
        "-1" => Some(Seat::Second),
        "0" => None,
        _ if let Ok(verdict) = stated(text) => return verdict,
        _ => Some(Seat::BOTH.into_iter().find(is_called)?),
    };
    Some(of_winner(winner))
}

impl LineReader for Table {
    fn takes_raw_lines(&self) -> bool {
        true
    }

    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        let is_comment = self.rows.bytes == 0 && !line.contains(char::from(self.delimiter));
        if is_comment && line.starts_with(['#', '%']) {
            return;
        }
        let Some(cells) = self.rows.push(line) else {
            if self.rows.bytes > MOST_ROW_BYTES {
                self.finish(found);
            }
            return;
        };
        if cells == self.header {
            // Files that were joined have the header again, and each may write its dates its own way.
            self.release(found);
            self.dates = DateColumn::default();
            return;
        } else if cells.iter().all(String::is_empty) {
            return;
        }
        let is_fragment = cells.len() < self.header.len().max(self.moves_at + 1)
            && cells.first().is_some_and(|cell| count_moves(cell) > 0);
        match self.held.last_mut() {
            Some(last) if is_fragment && self.moves_at > 0 => {
                last.record.refuse("its row is broken into several lines. Join them");
            }
            _ => self.hold(&cells, found),
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        self.release(found);
        if std::mem::replace(&mut self.rows, Rows::new(self.delimiter)).bytes > 0 {
            let cause = "a quote is never closed, so the rows after it are not read";
            found.push(Found(Err(Fault::new(cause))));
        }
    }
}
