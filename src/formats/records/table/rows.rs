//! Lines of CSV into rows of cells.

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::formats::lines::content;

/// A cell in quotes may go over several lines.
pub struct Rows {
    parser: csv_core::Reader,
    cells: Vec<String>,
    cell: Vec<u8>,
    bytes: usize,
}

impl Rows {
    pub fn new(delimiter: u8) -> Rows {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Rows { parser, cells: Vec::new(), cell: Vec::new(), bytes: 0 }
    }

    /// How much has been read of a row that has not ended.
    pub fn unfinished_bytes(&self) -> usize {
        self.bytes
    }

    /// The row that the line completes.
    pub fn push(&mut self, line: &str) -> Option<Vec<String>> {
        self.bytes += line.len() + 1;
        let line = format!("{line}\n");
        let mut output = [0; 256];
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
