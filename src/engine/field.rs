//! The cursor through which rules read, default and refuse.

use std::borrow::Cow;
use std::fmt;

use serde_json::Value;

use super::finding::Severity;
use super::notes::Recorder;
use super::trail::{Mark, Trail};
use crate::json::{Json, Path, Segment, keys};
use crate::text;

/// A place in an object, whether or not anything is there.
///
/// Reading never fails. Null counts as absent. A value of the wrong type reads as absent too, and
/// the engine then reports its type in place of what the rule concluded about it.
#[derive(Clone, Copy)]
pub struct Field<'r> {
    pub(super) recorder: &'r Recorder<'r>,
    pub(super) value: Option<&'r Json<'r>>,
    pub(super) mark: Mark,
    /// Old and looked-up objects are not the requester's to correct.
    pub(super) under_review: bool,
}

/// Moving.
impl<'r> Field<'r> {
    /// The member `key`, which may hold dots.
    pub fn get(self, key: &'static str) -> Self {
        self.step(key, self.value_of(key), Trail::key)
    }

    /// The same for a key that comes from the input or the settings.
    pub fn member(self, key: &str) -> Self {
        self.step(key, self.value_of(key), Trail::copied_key)
    }

    #[inline]
    fn value_of(self, key: &str) -> Option<&'r Json<'r>> {
        self.read("an object", Json::as_map)?.get(key)?.present()
    }

    #[inline]
    fn step<'k>(
        self,
        key: &'k str,
        value: Option<&'r Json<'r>>,
        note: impl Fn(&mut Trail, Mark, &'k str) -> Mark,
    ) -> Self {
        self.recorder.budget.spend_on_text(key.len());
        Self { value, mark: note(&mut self.recorder.notes.borrow_mut().trail, self.mark, key), ..self }
    }

    /// The field at a dotted path.
    pub fn at(self, path: &'static str) -> Self {
        let (mut value, mut rest, mut steps) = (self.value, keys(path), 0usize);
        while let Some(parent) = value
            && let Some(key) = rest.next()
        {
            // Only single steps can name the field that has the wrong type.
            let Json::Map(members) = parent else { return keys(path).fold(self, Self::get) };
            value = members.get(key).and_then(Json::present);
            steps += 1;
        }
        self.recorder.budget.spend_steps(steps.saturating_sub(1));
        self.step(path, value, Trail::dotted)
    }

    /// The same, where the value is known already.
    pub(super) fn at_known(self, path: &'static str, value: &'r Json<'r>) -> Self {
        self.step(path, Some(value), Trail::dotted)
    }

    pub fn follow(self, path: &Path) -> Self {
        path.0.iter().fold(self, |field, segment| match segment {
            Segment::Key(key) => field.member(key),
            Segment::Index(index) => field.items().nth(*index).unwrap_or(field),
        })
    }

    pub fn label(self, key: &str) -> Self {
        self.at("metadata.labels").member(key)
    }

    pub fn annotation(self, key: &str) -> Self {
        self.at("metadata.annotations").member(key)
    }

    /// The entries of a list; none if it is absent.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        let items = self.read("a list", Json::as_list).unwrap_or_default();
        items.iter().enumerate().map(move |(index, item)| {
            self.recorder.budget.spend_steps(1);
            let mark = self.recorder.notes.borrow_mut().trail.index(self.mark, index);
            Self { value: item.present(), mark, ..self }
        })
    }

    /// The members of a map, by key; none if it is absent.
    pub fn members(self) -> impl Iterator<Item = (&'r str, Self)> {
        let map = self.read("an object", Json::as_map);
        map.into_iter()
            .flat_map(|map| map.iter())
            .map(move |(key, value)| (key, self.step(key, value.present(), Trail::copied_key)))
    }

    /// The same place in the old object. On CREATE it is absent.
    pub fn old(self) -> Self {
        let trail = &self.recorder.notes.borrow().trail;
        let value = self.recorder.old.and_then(|old| trail.retrace(self.mark, old));
        Self { value, under_review: false, ..self }
    }

    /// Whether the field is in the request's own object, and not in the old one or in one that was looked up.
    pub fn is_under_review(self) -> bool {
        self.under_review
    }

    pub fn path(self) -> Path {
        self.recorder.notes.borrow().trail.path(self.mark)
    }
}

/// Reading.
impl<'r> Field<'r> {
    /// There and not null. `""`, `0`, `false`, `[]` and `{}` are all present.
    pub fn is_present(self) -> bool {
        self.value.is_some()
    }

    pub fn is_absent(self) -> bool {
        self.value.is_none()
    }

    /// Present and not `""`, `0`, `false`, `[]` or `{}`.
    pub fn is_set(self) -> bool {
        self.value.is_some_and(|value| !value.is_zero())
    }

    pub fn is_unset(self) -> bool {
        !self.is_set()
    }

    /// The field, if it is present.
    pub fn present(self) -> Option<Self> {
        self.is_present().then_some(self)
    }

    /// The whole value, for code that walks it without a cursor. It is paid for by its size.
    pub fn json(self) -> Option<&'r Json<'r>> {
        self.value.inspect(|value| self.recorder.budget.spend_on_text(value.memory()))
    }

    pub fn str(self) -> Option<&'r str> {
        self.read("a string", Json::as_str).inspect(|text| self.recorder.budget.spend_on_text(text.len()))
    }

    /// The string, or `""` if it is absent.
    pub fn text(self) -> &'r str {
        self.str().unwrap_or_default()
    }

    /// The string, unless it is absent or empty.
    pub fn non_empty(self) -> Option<&'r str> {
        self.str().filter(|text| !text.is_empty())
    }

    pub fn int(self) -> Option<i64> {
        self.read("an integer", |value| match value {
            Json::Number(number) => number.as_i64(),
            _ => None,
        })
    }

    pub fn bool(self) -> Option<bool> {
        self.read("true or false", |value| match value {
            Json::Bool(value) => Some(*value),
            _ => None,
        })
    }

    pub fn is_true(self) -> bool {
        self.bool() == Some(true)
    }

    fn read<T>(self, expected: &str, cast: impl FnOnce(&'r Json<'r>) -> Option<T>) -> Option<T> {
        let read = cast(self.value?);
        if read.is_none() && self.under_review {
            self.report_wrong_type(expected);
        }
        read
    }

    #[cold]
    fn report_wrong_type(self, expected: &str) {
        let found = match self.value {
            Some(Json::List(_)) => "a list".into(),
            Some(Json::Map(_)) => "an object".into(),
            Some(Json::String(string)) => format!("the string {}", text::quoted(string)),
            _ => self.to_string(),
        };
        let (problem, remedy) = (format!("must be {expected}, not {found}"), "Correct the type of the value.");
        let finding = self.recorder.finding(self.path(), self.value, Severity::Denial, &problem, remedy);
        self.recorder.notes.borrow_mut().type_errors.push(finding);
    }
}

/// Editing. Edits take effect when the rule returns, so later rules see them.
impl Field<'_> {
    /// Sets the field, creating missing parents. Setting what is there already does nothing.
    pub fn set(self, value: impl Into<Value>) {
        let value = value.into();
        if self.value.is_none_or(|present| *present != Json::from(&value)) {
            self.edit(Some(Cow::Owned(value)));
        }
    }

    /// Sets an absent field. All objects that get the constant share its text.
    pub fn default_to_constant(self, constant: &'static Value) {
        if self.is_absent() {
            self.edit(Some(Cow::Borrowed(constant)));
        }
    }

    /// Sets a string that is absent or empty.
    pub fn default_to(self, text: &str) {
        if self.non_empty().is_none() {
            self.set(text);
        }
    }

    pub fn remove(self) {
        if self.is_present() {
            self.edit(None);
        }
    }

    fn edit(self, value: Option<Cow<'static, Value>>) {
        debug_assert!(self.under_review, "only the object under review can be edited");
        self.recorder.edit(self.path(), value);
    }
}

/// The value as a message shows it: a string in quotes, compact JSON, or `unset`.
impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.value {
            None => f.write_str("unset"),
            Some(Json::String(string)) => f.write_str(&text::quoted(string)),
            Some(other) => {
                let json = serde_json::to_string(other).unwrap_or_else(|_| "malformed JSON".into());
                self.recorder.budget.spend_on_text(json.len());
                f.write_str(&text::shown(&json))
            }
        }
    }
}
