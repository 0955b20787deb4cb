//! Text in an HTML document.

/// Makes the text safe in an element, and in an attribute that has double quotes.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
