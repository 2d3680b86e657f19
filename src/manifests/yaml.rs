//! Parses one YAML document.

use granit_parser::{ErrorKind, Marker, Options, Parser, ScanError, Span};

use super::builder::{NodeBuilder, too_deep};
use super::documents::{DocumentFault, YamlDocument};
use super::node::{Node, Spot};

/// The document's root. Text with unusual separators can hold several.
pub(super) fn parse(document: YamlDocument<'_>) -> Result<Vec<Node<'_>>, DocumentFault> {
    // kubectl ends the last line before it parses.
    parse_roots(document, granit_parser::options! { emit_comments: false }, usize::MAX)
}

/// The first root as go-yaml reads bare text: it stops there, and adds no line feed to a block scalar at the end.
pub(super) fn parse_first(document: YamlDocument<'_>) -> Result<Option<Node<'_>>, DocumentFault> {
    let options = granit_parser::options! { emit_comments: false, block_scalar_eof_without_line_feed: true };
    Ok(parse_roots(document, options, 1)?.pop())
}

fn parse_roots(document: YamlDocument<'_>, options: Options, most: usize) -> Result<Vec<Node<'_>>, DocumentFault> {
    let mut parser = Parser::new_from_str_with_options(document.text, options);
    let mut builder = NodeBuilder::new(document.text.len());
    while builder.roots.len() < most {
        match parser.next_event() {
            Some(Ok((event, span))) => builder.take(event, spot_of(&span, document))?,
            Some(Err(error)) => return Err(syntax_fault(&error, document)),
            None => break,
        }
    }
    Ok(builder.roots)
}

fn syntax_fault(error: &ScanError, document: YamlDocument) -> DocumentFault {
    let message = match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(),
        _ => format!("invalid YAML: {}", error.info()),
    };
    DocumentFault::new(spot_of(&Span::empty(*error.marker()), document), message)
}

fn spot_of(span: &Span, YamlDocument { start, line, text }: YamlDocument) -> Spot {
    let offset = |marker: Marker| (start + text.floor_char_boundary(marker.byte_offset().unwrap_or(0))) as u32;
    Spot {
        start: offset(span.start),
        end: offset(span.end),
        line: (line + span.start.line() - 1) as u32,
        column: span.start.col() as u32 + 1,
    }
}
