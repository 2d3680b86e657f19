//! Says in a few words how a field changes.

use std::collections::HashSet;

use crate::json::{Json, Path, Segment};
use crate::text;

pub(super) const FOREIGN: &str = "infragate lacks this provider's rules";

const MAX_SHOWN_BYTES: usize = 80;
/// Keys that mean little without that of their parent.
const VAGUE_KEYS: &[&str] = &["after", "content", "id", "key", "kind", "name", "size", "type", "value"];
/// What lies below these keys may be a credential in any form.
const PRIVATE_KEYS: &[&str] = &["content", "ignition", "passwd", "userData"];

/// Such as `instanceType changes from m6i.large to m7i.large`.
pub(super) fn change(path: &Path, objects: [Option<&Json>; 2]) -> String {
    let values = objects.map(|object| object?.follow(&path.0)?.present());
    // An argument or a file is known by its name, and not by its place in the list.
    let entry = match path.0.split_last() {
        Some((_, parent @ [.., Segment::Index(_)])) => objects.iter().flatten().find_map(|it| it.follow(parent)),
        _ => None,
    };
    let [old, new] = objects.map(|object| name_of(object?.follow(&path.0[..path.0.len().saturating_sub(1)])?));
    match entry.and_then(name_of).filter(|_| old == new) {
        Some(name) => phrase(&format!("{} of {}", last_key(path, 0), shown(name)), path, values),
        None => change_of_value(path, values),
    }
}

pub(super) fn change_of_value(path: &Path, values: [Option<&Json>; 2]) -> String {
    let (key, parent) = (last_key(path, 0), last_key(path, 1));
    let is_vague = VAGUE_KEYS.contains(&key) || ["additionalTags", "annotations", "labels"].contains(&parent);
    let subject = if is_vague && !parent.is_empty() { format!("{parent}.{key}") } else { key.into() };
    phrase(&shown(&subject), path, values)
}

fn phrase(subject: &str, path: &Path, values: [Option<&Json>; 2]) -> String {
    let is_private = |segment: &Segment| matches!(segment, Segment::Key(key) if PRIVATE_KEYS.contains(&key.as_str()));
    let is_hidden = path.0.iter().any(is_private) || subject.split([' ', '.']).any(text::names_a_credential);
    let show = |value: &Json| scalar(value).filter(|_| !is_hidden);
    match values {
        [Some(Json::List(old)), Some(Json::List(new))] => of_list(subject, old, new, is_hidden),
        [Some(old), Some(new)] => match show(old).zip(show(new)) {
            Some((old, new)) => format!("{subject} changes from {old} to {new}"),
            None => format!("{subject} changes"),
        },
        [None, Some(new)] => {
            show(new).map_or(format!("{subject} is added"), |new| format!("{subject} is set to {new}"))
        }
        [Some(_), None] => format!("{subject} is removed"),
        [None, None] => format!("{subject} changes"),
    }
}

fn of_list(subject: &str, old: &[Json], new: &[Json], is_hidden: bool) -> String {
    let only_in = |ours: &[Json], theirs: &[Json]| {
        let theirs: HashSet<_> = theirs.iter().collect();
        let unmatched: Vec<_> = ours.iter().filter(|entry| !theirs.contains(entry)).collect();
        let name = |entry| name_of(entry).map(shown).or_else(|| scalar(entry)).filter(|_| !is_hidden);
        match unmatched[..] {
            [] => None,
            [entry] => Some(name(entry).unwrap_or("an entry".into())),
            _ => Some(format!("{} entries", unmatched.len())),
        }
    };
    match (only_in(new, old), only_in(old, new)) {
        (Some(gained), None) => format!("{subject} gains {gained}"),
        (None, Some(lost)) => format!("{subject} loses {lost}"),
        (None, None) if old.len() == new.len() => format!("{subject} is reordered"),
        _ => format!("{subject} changes"),
    }
}

fn name_of<'j>(entry: &'j Json) -> Option<&'j str> {
    entry.text_at("name").or(entry.text_at("path"))
}

fn last_key(path: &Path, skipped: usize) -> &str {
    let mut keys = path.0.iter().rev().filter_map(|segment| match segment {
        Segment::Key(key) => Some(key.as_str()),
        Segment::Index(_) => None,
    });
    keys.nth(skipped).unwrap_or_default()
}

fn scalar(value: &Json) -> Option<String> {
    match value {
        Json::String(text) if text.len() > MAX_SHOWN_BYTES || text.contains('\n') => None,
        Json::String(text) if text::may_show_a_credential(text) => None,
        Json::String(text) if text.is_empty() || text.contains(' ') => Some(text::quoted(text)),
        Json::String(text) => Some(shown(text)),
        Json::Number(number) => Some(number.to_string()),
        Json::Bool(value) => Some(value.to_string()),
        _ => None,
    }
}

fn shown(text: &str) -> String {
    text::shown(text).into()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn told(old: Value, new: Value) -> Vec<String> {
        let (old, new) = (Json::from(&old), Json::from(&new));
        let paths = Json::differences(&old, &new, Path::default());
        paths.iter().map(|path| change(path, [Some(&old), Some(&new)])).collect()
    }

    #[test]
    fn an_entry_of_a_list_is_called_by_its_name() {
        let args = |value: &str| json!({"extraArgs": [{"name": "v", "value": value}]});
        assert_eq!(told(args("2"), args("4")), ["value of v changes from 2 to 4"]);
        assert_eq!(told(json!({"extraArgs": []}), args("4")), ["extraArgs gains v"]);
        assert_eq!(told(json!({"zones": ["a", "b"]}), json!({"zones": ["b", "a"]})), ["zones is reordered"]);
    }

    #[test]
    fn files_and_credentials_are_not_quoted() {
        let spec = |secret: &str| {
            json!({
                "extraArgs": [{"name": "oidc-client-secret", "value": secret}],
                "files": [{"path": "/etc/key", "content": secret}],
                "preKubeadmCommands": [format!("login --password={secret}")],
            })
        };
        let expected =
            ["value of oidc-client-secret changes", "content of /etc/key changes", "preKubeadmCommands changes"];
        assert_eq!(told(spec("hunter2"), spec("hunter3")), expected);
    }
}
