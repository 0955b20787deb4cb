//! CSV and its kin: one game a row, with the moves in one column.

mod column;
mod rows;

use super::fault::Unreadable;
use super::found::Found;
use super::line_reader::LineReader;
use super::movetext::{is_movetext, read_words};
use super::record::{GameRecord, known};
use super::results::{is_none, of_discs, of_winner, stated};
use super::transcript::shape;
use crate::domain::game::{Name, Verdict};
use crate::formats::Quoted;
use crate::formats::written_date::{DateColumn, WrittenDate};
use crate::rules::Seat;
use column::Column;
use rows::Rows;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A row that is longer has a quote that is never closed.
const MOST_ROW_BYTES: usize = 64 << 10;
/// So many rows may wait for a date that shows whether days or months come first.
const MOST_HELD_ROWS: usize = 20_000;

pub(super) struct Table {
    rows: Rows,
    delimiter: u8,
    /// Empty if there is none.
    header: Vec<String>,
    columns: Vec<Option<Column>>,
    moves_at: usize,
    /// The last row is held back, since the next line may show that it was broken in two. After a row
    /// whose date has several meanings, every row is held back.
    held: Vec<HeldRow>,
    dates: DateColumn,
}

struct HeldRow {
    record: GameRecord,
    /// The row's date, if it has several meanings.
    ambiguous_date: Option<String>,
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
        let delimiters = DELIMITERS.into_iter().filter(|&it| line.contains(char::from(it)));
        for delimiter in delimiters.clone() {
            for (index, header) in before.iter().enumerate().rev() {
                if let Some(table) =
                    Table::with_header(delimiter, header, &before[index + 1..], line)
                {
                    return Some((table, index + 1));
                }
            }
        }
        if shape::is_readable(line) || shape::has_name_after_tab(line) {
            return None;
        }
        for delimiter in delimiters {
            if let Some(cells) = Rows::new(delimiter).push(line)
                && let Some(table) = Table::new(delimiter, Vec::new(), &cells)
            {
                return Some((table, before.len()));
            }
        }
        None
    }

    /// The row that ends with `line` may have begun in the lines `between` it and the header.
    fn with_header(delimiter: u8, header: &str, between: &[String], line: &str) -> Option<Table> {
        let mut rows = Rows::new(delimiter);
        let header = rows.push(header)?;
        if !header.iter().any(|heading| Column::named(heading).is_some()) {
            return None;
        }
        for earlier in between {
            rows.push(earlier);
        }
        Table::new(delimiter, header, &rows.push(line)?)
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
        for (at, (&heading, cell)) in self.columns.iter().zip(cells).enumerate() {
            if heading == Some(column) && at != self.moves_at && !cell.is_empty() {
                return Some(cell);
            }
        }
        None
    }

    /// Adds the row's moves to the record, and gives the number of cells that they fill. Moves with
    /// commas and no quotes, or with a column each, fill the cells that follow their own.
    fn read_moves(&self, cells: &[String], record: &mut GameRecord) -> usize {
        let is_spilt = cells.len() > self.header.len() && !self.header.is_empty();
        let mut filled = 0;
        for (at, cell) in cells.iter().enumerate().skip(self.moves_at) {
            let has_heading = self.columns.get(at).is_some_and(Option::is_some);
            let goes_on = || (is_spilt || !has_heading) && plies_of(cell).has_moves();
            if at != self.moves_at && !goes_on() {
                break;
            }
            read_words(cell, record);
            filled += 1;
        }
        filled
    }

    fn game(&self, cells: &[String]) -> GameRecord {
        let mut record = GameRecord::default();
        let cell = |column| self.cell(cells, column);
        record.names = Seat::BOTH.map(|seat| cell(Column::Player(seat)).and_then(known));
        record.provenance.event = cell(Column::Event).and_then(known);
        record.add_round(cell(Column::Round).and_then(|it| known(without_point(it))));
        let filled = self.read_moves(cells, &mut record);
        if cells.len() > self.header.len() && self.moves_at + 1 < self.header.len() {
            record
                .refuse("the row has more cells than the header. Put a cell with commas in quotes");
        } else if !record.has_moves() {
            record.refuse(format_args!("column {} of the row has no moves", self.moves_at + 1));
        } else if filled > 1
            && let Some(next) = cells.get(self.moves_at + filled)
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
        let mut row = HeldRow { record: self.game(cells), ambiguous_date: None };
        let dated = self.columns.iter().zip(cells).filter(|(it, _)| **it == Some(Column::Date));
        for (_, text) in dated {
            let date = WrittenDate::parse(text);
            self.dates.learn(&date);
            if date.is_ambiguous() && row.ambiguous_date.is_none() {
                row.ambiguous_date = Some(text.clone());
            } else {
                row.record.add_date(text);
            }
        }
        let is_waiting = self.held.first().is_some_and(|first| first.ambiguous_date.is_some());
        if !is_waiting || self.held.len() == MOST_HELD_ROWS {
            self.release(found);
        }
        self.held.push(row);
    }

    fn release(&mut self, found: &mut Vec<Found>) {
        for HeldRow { mut record, ambiguous_date } in self.held.drain(..) {
            if let Some(date) = ambiguous_date {
                record.add_date_of(&date, &self.dates);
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
        let is_comment =
            self.rows.unfinished_bytes() == 0 && !line.contains(char::from(self.delimiter));
        if is_comment && line.starts_with(['#', '%']) {
            return;
        }
        let Some(cells) = self.rows.push(line) else {
            if self.rows.unfinished_bytes() > MOST_ROW_BYTES {
                self.finish(found);
            }
            return;
        };
        if cells == self.header {
            // Files that were joined have the header again, and each may write its dates its own way.
            self.release(found);
            self.dates = DateColumn::default();
            return;
        }
        if cells.iter().all(String::is_empty) {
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
        if self.rows.unfinished_bytes() > 0 {
            found
                .push(Found::refused("a quote is never closed, so the rows after it are not read"));
        }
        self.rows = Rows::new(self.delimiter);
    }
}
