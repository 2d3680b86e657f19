//! Keeps the values of `--var` and of Secrets out of reports. A report shows `${NAME}` in their place.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use ipnet::IpNet;

use crate::json::{Json, Map, Path, Segment};
use crate::simulate::{FilledDefault, Forecast, JudgedObject};
use crate::text::printable;

/// A value shorter than this is hidden only where it stands as a word, or no sentence could be read.
const WORD_BYTES: usize = 4;
/// A message cuts a long value short, so this much of its start is enough to tell it.
const TELLING_BYTES: usize = 24;

/// The name of each value that was substituted, with the longest value first.
#[derive(Default)]
pub(super) struct ConcealedValues(BTreeMap<(Reverse<usize>, String), String>);

impl ConcealedValues {
    pub fn add(&mut self, name: &str, value: &str) {
        // YAML drops the spaces and the quotes around it, and a message escapes it.
        let value = value.trim().trim_matches(['"', '\'']);
        // A message may also give an address range without its host bits, and only the minor of a version.
        let range = value.parse::<IpNet>().map(|range| range.trunc().to_string()).unwrap_or_default();
        let version = semver::Version::parse(value.trim_start_matches('v'));
        let minor = version.map(|it| format!("{}.{}", it.major, it.minor)).unwrap_or_default();
        for form in [value, &printable(value), &range, &minor].into_iter().filter(|form| !form.is_empty()) {
            self.0.insert((Reverse(form.len()), form.into()), name.into());
        }
    }

    pub fn hide(&self, text: &mut String) {
        if self.0.is_empty() {
            return;
        }
        let (mut shown, mut rest) = (String::new(), text.as_str());
        while let Some(next) = rest.chars().next() {
            let found = self.0.iter().find_map(|((_, value), name)| Some((name, matched(value, &shown, rest)?)));
            match found {
                Some((name, _)) => shown.extend(["${", name, "}"]),
                None => shown.push(next),
            }
            rest = &rest[found.map_or(next.len_utf8(), |(_, length)| length)..];
        }
        *text = shown;
    }

    pub fn hide_in_result(&self, judged: &mut JudgedObject) {
        if self.0.is_empty() {
            return;
        }
        self.hide(&mut judged.identity.to_mut().name);
        self.hide(&mut judged.identity.to_mut().namespace);
        for finding in &mut judged.verdict.findings {
            self.hide(&mut finding.problem);
            self.hide(&mut finding.remedy);
            self.hide_in_path(&mut finding.path);
        }
        for edit in judged.verdict.defaults.iter_mut().map(Rc::make_mut) {
            self.hide_in_path(&mut edit.path);
            if let Some(value) = edit.value() {
                let mut hidden = Json::from(&value);
                self.hide_in_value(&mut hidden);
                *edit = FilledDefault::new(edit.rule, std::mem::take(&mut edit.path), Some(&hidden));
            }
        }
        judged.object.iter_mut().for_each(|object| self.hide_in_value(Arc::make_mut(object)));
    }

    pub fn hide_in_forecast(&self, forecast: &mut Forecast) {
        for group in forecast.clusters.iter_mut().flatten() {
            [&mut group.namespace, &mut group.cluster, &mut group.name].into_iter().for_each(|it| self.hide(it));
            for cause in &mut group.causes {
                self.hide(&mut cause.message);
                self.hide(&mut cause.spot.name);
                self.hide_in_path(&mut cause.spot.path);
            }
        }
        for (_, identity) in &mut forecast.objects {
            self.hide(&mut identity.namespace);
            self.hide(&mut identity.name);
        }
    }

    /// Only a whole key is hidden, since field names such as `production` are no secret.
    fn name_of(&self, value: &str) -> Option<String> {
        self.0.get(&(Reverse(value.len()), value.into())).map(|name| format!("${{{name}}}"))
    }

    fn hide_in_path(&self, path: &mut Path) {
        for segment in &mut path.0 {
            if let Segment::Key(key) = segment
                && let Some(name) = self.name_of(key)
            {
                *key = name.into();
            }
        }
    }

    fn hide_in_value(&self, value: &mut Json) {
        match value {
            Json::String(text) | Json::Unparsed(text) => self.hide(text.to_mut()),
            Json::Number(number) => {
                *value = self.name_of(&number.to_string()).map_or(value.clone(), |it| Json::String(it.into()))
            }
            Json::List(items) => items.iter_mut().for_each(|item| self.hide_in_value(item)),
            Json::Map(members) => {
                let hidden = members.iter_mut().map(|(key, member)| {
                    self.hide_in_value(member);
                    (self.name_of(key).unwrap_or(key.into()).into(), std::mem::take(member))
                });
                *members = Map::new(hidden.collect());
            }
            Json::Null | Json::Bool(_) => {}
        }
    }
}

/// How much of the start of `rest` shows `value`.
fn matched(value: &str, before: &str, rest: &str) -> Option<usize> {
    let length = rest.floor_char_boundary(value.bytes().zip(rest.bytes()).take_while(|(a, b)| a == b).count());
    let is_word = || !before.ends_with(char::is_alphanumeric) && !rest[length..].starts_with(char::is_alphanumeric);
    (length >= TELLING_BYTES || length == value.len() && (length >= WORD_BYTES || is_word())).then_some(length)
}
