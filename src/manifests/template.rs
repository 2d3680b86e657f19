//! Tells a template that was not rendered from a manifest.

use super::documents::{DocumentFault, YamlDocument};
use super::node::{Node, Spot};
use super::source::InputError;
use super::unknown::{has_bracket, is_encrypted, variable_in};

pub(super) const UNRENDERED: &str = "this is an unrendered template: review what it renders";
pub(super) const YTT_ANNOTATION: &str = "#@";
const ENCRYPTED: &str = "the kind or the name of this object is encrypted";
const VARIABLE_KIND: &str = "the kind or the API version of this object is a variable";

/// Why a document that is not at fault still cannot be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Unreadable {
    Template,
    Encrypted,
    VariableKind,
}

impl Unreadable {
    pub fn of(error: &InputError) -> Option<Self> {
        match error.message.as_str() {
            UNRENDERED => Some(Self::Template),
            ENCRYPTED => Some(Self::Encrypted),
            VARIABLE_KIND => Some(Self::VariableKind),
            _ => None,
        }
    }
}

/// What hides which object this is. A variable in its name does not, since it is the same on both sides of a change.
pub(super) fn in_identity(object: &Node) -> Option<DocumentFault> {
    let metadata = |key| object.get("metadata")?.get(key);
    let parts = [object.get("apiVersion"), object.get("kind"), metadata("name"), metadata("namespace")];
    parts.into_iter().enumerate().find_map(|(position, node)| {
        let message = match node?.as_str().filter(|text| has_bracket(text))? {
            text if text.contains("{{") => UNRENDERED,
            text if is_encrypted(text) => ENCRYPTED,
            text if position < 2 && variable_in(text).is_some() => VARIABLE_KIND,
            _ => return None,
        };
        Some(DocumentFault::new(node?.spot, message))
    })
}

pub(super) fn has_sops_metadata(object: &Node) -> bool {
    object.get("sops").is_some_and(|sops| sops.get("mac").is_some())
}

pub(super) fn is_helm_value(text: &str) -> bool {
    text.starts_with("{{") && text.contains(".Values.")
}

/// Such a file opens with lines like `#@ load(…)`. An indented one may be only the content of a block scalar.
pub fn is_ytt_template(text: &str) -> bool {
    const OPENING_BYTES: usize = 4096;
    text[..text.floor_char_boundary(OPENING_BYTES)].lines().any(|line| line.starts_with(YTT_ANNOTATION))
}

/// The parser may trip some lines below the template action that it could not read.
pub(super) fn blame(fault: DocumentFault, document: YamlDocument) -> DocumentFault {
    let mut start = document.start;
    for (line, text) in (document.line as u32..=fault.spot.line).zip(document.text.split_inclusive('\n')) {
        let is_action = |at: &usize| {
            let before = text[..*at].trim_end();
            before.is_empty() || line == fault.spot.line || before.ends_with([':', '-']) && !before.contains('#')
        };
        if let Some(at) = text.find("{{").filter(is_action).filter(|_| !fault.message.contains("limit")) {
            // Above the fault, braces may as well be the content of a block scalar.
            if line == fault.spot.line || !opens_block_scalar(&document.text[..start - document.start]) {
                let (start, column) = ((start + at) as u32, text[..at].chars().count() as u32 + 1);
                return DocumentFault::new(Spot { start, end: start + 2, line, column }, UNRENDERED);
            }
            break;
        }
        start += text.len();
    }
    match no_break_space_hint(document.text) {
        Some(hint) => DocumentFault::new(fault.spot, format!("{}; {hint}", fault.message)),
        None => fault,
    }
}

/// What is pasted from a web page can look right and still not be YAML.
pub fn no_break_space_hint(text: &str) -> Option<&'static str> {
    let is_misplaced =
        |line: &str| line.contains(":\u{a0}") || line.trim_start_matches([' ', '-']).starts_with('\u{a0}');
    text.lines().any(is_misplaced).then_some("replace the no-break spaces (U+00A0) with ordinary ones")
}

fn opens_block_scalar(text: &str) -> bool {
    text.lines().any(|line| line.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>']))
}
