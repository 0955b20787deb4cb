//! Text in a cell of CSV that is written.

/// Quotes a text, and guards the first characters that a spreadsheet would take for a formula.
pub fn csv_text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
