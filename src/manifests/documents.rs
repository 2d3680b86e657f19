//! Cuts a file into documents before parsing, as kubectl does, so that a broken one spoils no other.

use memchr::{memchr_iter, memmem};
use serde::de::IgnoredAny;

use super::node::Spot;

const SEPARATOR: &str = "---";

#[derive(Clone, Copy)]
pub(super) struct YamlDocument<'a> {
    pub text: &'a str,
    /// Where the text starts in its file: the byte, and the line.
    pub start: usize,
    pub line: usize,
}

pub(super) struct DocumentFault {
    pub spot: Spot,
    pub message: String,
}

impl DocumentFault {
    pub fn new(spot: Spot, message: impl Into<String>) -> Self {
        Self { spot, message: message.into() }
    }
}

pub(super) fn split(file: &str) -> impl Iterator<Item = YamlDocument<'_>> {
    let ends = json_ends(file).unwrap_or_else(|| yaml_ends(file));
    let (mut next_start, mut next_line) = (0, 1);
    ends.into_iter().map(move |end| {
        // Files that were joined with `cat` keep their byte order marks.
        let text = file[next_start..end].trim_start_matches('\u{feff}');
        let document = YamlDocument { text, start: end - text.len(), line: next_line };
        next_line += memchr_iter(b'\n', text.as_bytes()).count();
        next_start = end;
        document
    })
}

/// JSON objects follow one another with no separator.
fn json_ends(file: &str) -> Option<Vec<usize>> {
    if !file.trim_start().starts_with('{') {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(file).into_iter::<IgnoredAny>();
    std::iter::from_fn(|| stream.next().map(|value| value.ok().map(|_| stream.byte_offset()))).collect()
}

/// A separator stays with the document that it opens, and so do the directives above it.
fn yaml_ends(file: &str) -> Vec<usize> {
    let start_of_separator = |at: usize| {
        let (above, rest) = (file[..at].trim_end_matches('\u{feff}'), &file[at + SEPARATOR.len()..]);
        let line_above = if above.is_empty() { "" } else { above.strip_suffix('\n')?.rsplit('\n').next()? };
        let follows_directive = line_above.starts_with("%YAML ") || line_above.starts_with("%TAG ");
        (rest.chars().next().is_none_or(char::is_whitespace) && !follows_directive).then_some(above.len())
    };
    memmem::find_iter(file.as_bytes(), SEPARATOR).filter_map(start_of_separator).chain([file.len()]).collect()
}
