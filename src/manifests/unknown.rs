//! Values that are filled in only on the way to the cluster: those that hold a variable, and those that SOPS encrypted.

use crate::json::{Json, Path, Segment};
use crate::text::has_byte;

/// No rule reads what is below these keys of an object.
const UNREAD: [&str; 5] = ["data", "stringData", "binaryData", "status", "sops"];
/// Below keys that end like this, `${NAME}` is the shell's.
const SCRIPTS: [&str; 7] = ["command", "commands", "content", "script", "userdata", "ignition", "json"];

pub struct UnknownValue {
    pub path: Path,
    /// The first variable in it. `None` if it is encrypted.
    pub variable: Option<String>,
}

/// The values and keys of an object that are not known.
pub fn unknown_values(object: &Json) -> Vec<UnknownValue> {
    let mut found = Vec::new();
    collect(object, &mut Vec::new(), &mut found);
    found
}

/// Whether a value is, or a message quotes, one that is not known.
pub fn is_unknown(text: &str) -> bool {
    // Every string is asked, and few are worth setting up the two searches for.
    has_bracket(text) && (is_encrypted(text) || variable_in(text).is_some())
}

/// A variable, a template's action and an encrypted value each have one.
pub(super) fn has_bracket(text: &str) -> bool {
    has_byte(text, |byte| matches!(byte, b'{' | b'['))
}

pub(super) fn is_encrypted(text: &str) -> bool {
    text.contains("ENC[AES256_GCM,")
}

/// The name in `${NAME}`, `${NAME:=default}` and the like. IAM's `${aws:username}` and the escaped `$${NAME}` are text.
pub(super) fn variable_in(text: &str) -> Option<&str> {
    text.match_indices('$').filter(|(at, _)| !text[..*at].ends_with('$')).find_map(|(at, _)| {
        let inside = text[at + 1..].strip_prefix('{')?;
        let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
        let is_expansion = match rest.strip_prefix(':') {
            Some(rest) => rest.starts_with(|c: char| c.is_ascii_digit() || "=-+?".contains(c)),
            None => rest.starts_with(['}', '=', '/', '#', '%', '^', ',']),
        };
        (is_expansion && name.starts_with(|c: char| !c.is_ascii_digit())).then_some(name)
    })
}

/// Whether two texts can be the same once their variables are filled in.
pub(super) fn may_be_equal(a: &str, b: &str) -> bool {
    fn known_ends(text: &str) -> Option<(&str, &str)> {
        variable_in(text)?;
        Some((text.split_once("${")?.0, text.rsplit_once('}')?.1))
    }
    match (known_ends(a), known_ends(b)) {
        (None, None) => a == b,
        (Some((start, end)), None) => b.starts_with(start) && b.ends_with(end),
        (None, Some(_)) => may_be_equal(b, a),
        (Some(a), Some(b)) => {
            (a.0.starts_with(b.0) || b.0.starts_with(a.0)) && (a.1.ends_with(b.1) || b.1.ends_with(a.1))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Step<'j> {
    Key(&'j str),
    Index(usize),
}

fn collect<'j>(value: &'j Json, trail: &mut Vec<Step<'j>>, found: &mut Vec<UnknownValue>) {
    match value {
        Json::String(text) => found.extend(unknown_at(text, trail)),
        Json::List(items) => {
            for (index, item) in items.iter().enumerate() {
                trail.push(Step::Index(index));
                collect(item, trail, found);
                trail.pop();
            }
        }
        Json::Map(members) => {
            let is_root = trail.is_empty();
            for (key, member) in members.iter().filter(|(key, _)| !is_root || !UNREAD.contains(key)) {
                trail.push(Step::Key(key));
                match unknown_at(key, trail) {
                    Some(unknown) => found.push(unknown),
                    None => collect(member, trail, found),
                }
                trail.pop();
            }
        }
        _ => {}
    }
}

fn unknown_at(text: &str, trail: &[Step]) -> Option<UnknownValue> {
    if !is_unknown(text) {
        return None;
    }
    let holds_scripts = |step: &Step| match step {
        Step::Key(key) => SCRIPTS.iter().any(|end| key.to_ascii_lowercase().ends_with(end)),
        Step::Index(_) => false,
    };
    let is_document = text.trim_end().contains('\n') || text.starts_with('{');
    let is_prose = trail.last() == Some(&Step::Key("description")) && trail.contains(&Step::Key("openAPIV3Schema"));
    if !is_encrypted(text) && (is_document || is_prose || trail.iter().any(holds_scripts)) {
        return None;
    }
    let segment = |step: &Step| match *step {
        Step::Key(key) => Segment::Key(key.into()),
        Step::Index(index) => Segment::Index(index),
    };
    Some(UnknownValue { path: Path(trail.iter().map(segment).collect()), variable: variable_in(text).map(Into::into) })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn variables_are_told_from_scripts_and_from_other_languages() {
        let object = json!({
            "metadata": {"name": "${cluster}-md-0", "labels": {"${key}": "a"}},
            "spec": {
                "preKubeadmCommands": ["echo ${HOME}"],
                "resources": ["${aws:username}", "${AWS::Region}", "$${escaped}", "${1}", "${size:=3}"],
                "schema": {"openAPIV3Schema": {"description": "Write ${name}."}},
                "token": "ENC[AES256_GCM,data:AAAA]",
            },
            "data": {"a": "${unread}"},
        });
        let found = unknown_values(&Json::from(&object));
        let found: Vec<_> = found.iter().map(|it| format!("{} {:?}", it.path, it.variable)).collect();
        let expected = [
            r#"metadata.labels[${key}] Some("key")"#,
            r#"metadata.name Some("cluster")"#,
            r#"spec.resources[4] Some("size")"#,
            "spec.token None",
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn names_may_be_equal_only_if_their_known_ends_agree() {
        assert!(may_be_equal("shop-md-0", "${name}-md-0") && may_be_equal("${a}-0", "shop-${b}"));
        assert!(!may_be_equal("${name}-md-0", "${name}-md-1") && !may_be_equal("${name}-values", "shop"));
    }
}
