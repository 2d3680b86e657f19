//! Keeps users' text as text wherever it is shown, and their credentials out of it.

mod credentials;

mod userinfo;

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use credentials::redacted;
pub use credentials::{MASK, may_show_a_credential, names_a_credential, redacted_yaml};

pub use userinfo::without_userinfo;

/// How much of a value a message shows. The longest tag value that is still a near miss fits.
const SHOWN_CHARS: usize = 300;
/// How much of a value is searched for a credential that starts in the part which is shown.
pub const SEARCHED_BYTES: usize = 4096;

/// Hides credentials, and escapes whatever could end a line, drive a terminal or reorder the text around it.
pub fn printable(text: &str) -> Cow<'_, str> {
    escaped(redacted(text))
}

fn escaped(text: Cow<'_, str>) -> Cow<'_, str> {
    if !has_byte(&text, |byte| !matches!(byte, b' '..=b'~')) || !text.contains(is_active) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) {
            let _ = write!(escaped, "{}", c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

/// Cuts text that is too long for a message. Credentials are hidden first, since half of one is not recognised.
pub fn shortened(text: &str) -> Cow<'_, str> {
    let (searched, rest) = text.split_at(text.floor_char_boundary(SEARCHED_BYTES));
    let shown = redacted(searched);
    match (shown.len() > SHOWN_CHARS).then(|| shown.char_indices().nth(SHOWN_CHARS)).flatten() {
        Some((end, _)) => format!("{}…", &shown[..end]).into(),
        None if !rest.is_empty() => format!("{shown}…").into(),
        None => shown,
    }
}

/// A user's value as messages show it: shortened and printable.
pub fn shown(text: &str) -> Cow<'_, str> {
    match shortened(text) {
        // It was searched whole, and has no credential.
        untouched @ Cow::Borrowed(_) => escaped(untouched),
        Cow::Owned(changed) => printable(&changed).into_owned().into(),
    }
}

/// The same in quotes.
pub fn quoted(text: &str) -> String {
    ["\"", &shown(text), "\""].concat()
}

/// Reads on after a match, which lets the compiler test many bytes at once.
pub fn has_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |found, byte| found | is_wanted(byte))
}

/// Such as `1 machine` or `3 machines`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints indented JSON in which whatever could drive a terminal is a `\u` escape.
pub fn write_json(out: impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut out = Escaping(io::BufWriter::new(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// serde_json escapes only the controls below the space, and never writes part of a character.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            if c > ' ' && is_active(c) { write!(self.0, "\\u{:04x}", u32::from(c))? } else { write!(self.0, "{c}")? }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_line_breaks_terminal_codes_and_direction_marks() {
        assert_eq!(printable("a\n\u{1b}[2J\u{202e}é"), r"a\n\u{1b}[2J\u{202e}é");
    }

    #[test]
    fn a_password_is_hidden_even_where_the_cut_falls_inside_it() {
        let url = format!("http://bob:{}@proxy", "hunter2".repeat(100));
        assert_eq!((&*printable(&url), &*shortened(&url)), ("http://bob:***@proxy", "http://bob:***@proxy"));
    }

    #[test]
    fn shortens_between_characters() {
        assert_eq!(quoted(&"é".repeat(400)), format!("\"{}…\"", "é".repeat(300)));
    }
}
