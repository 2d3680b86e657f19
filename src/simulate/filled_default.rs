//! A default that an object has been given, as reports tell of it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use compact_str::CompactString;
use foldhash::HashSet;
use serde::Serialize;
use serde_json::Value;

use crate::engine::Edit;
use crate::json::Path;

/// An [`Edit`] whose value is kept as text. A review holds every default until it ends, and a tree takes several times
/// the memory.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FilledDefault {
    pub rule: &'static str,
    pub path: Path,
    /// `None` if the field was removed.
    json: Option<CompactString>,
}

impl FilledDefault {
    pub fn new(rule: &'static str, path: Path, value: Option<&impl Serialize>) -> Self {
        Self {
            rule,
            path,
            json: value.and_then(|value| serde_json::to_string(value).ok()).map(|json| json.as_str().into()),
        }
    }

    pub fn value(&self) -> Option<Value> {
        self.json.as_ref()?.parse().ok()
    }

    /// See [`Edit::action`].
    pub fn action(&self) -> String {
        Edit::action_of(self.json.as_deref())
    }

    pub fn to_edit(&self) -> Edit {
        Edit { rule: self.rule, path: self.path.clone(), value: self.value().map(Cow::Owned) }
    }
}

impl From<Edit> for FilledDefault {
    fn from(edit: Edit) -> Self {
        Self::new(edit.rule, edit.path, edit.value.as_ref())
    }
}

/// Objects of one kind get mostly the same defaults, so each is kept once.
#[derive(Default)]
pub(super) struct SharedDefaults(RefCell<HashSet<Rc<FilledDefault>>>);

impl SharedDefaults {
    pub fn share(&self, defaults: &mut [Rc<FilledDefault>]) {
        let mut known = self.0.borrow_mut();
        for default in defaults {
            match known.get(default) {
                Some(same) => default.clone_from(same),
                None => _ = known.insert(default.clone()),
            }
        }
    }
}
