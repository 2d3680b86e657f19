//! The object as mutators leave it.

use super::config::Mode;
use super::edit::{Applied, Edit};
use crate::json::Json;

pub(super) struct Draft<'r, 'j> {
    original: &'r Json<'j>,
    edited: Option<Json<'j>>,
    /// The object as it would be if rules in `warn` mode were enforced. Only those rules see it,
    /// so that they say what enforcing would do, and not what a default that was withheld causes.
    preview: Option<Json<'j>>,
}

impl<'r, 'j> Draft<'r, 'j> {
    pub fn new(original: &'r Json<'j>) -> Self {
        Self { original, edited: None, preview: None }
    }

    pub fn start_over(&mut self) {
        *self = Self::new(self.original);
    }

    pub fn seen_in(&self, mode: Mode) -> &Json<'j> {
        let preview = self.preview.as_ref().filter(|_| mode == Mode::Warn);
        preview.or(self.edited.as_ref()).unwrap_or(self.original)
    }

    /// The object, as long as no rule has edited it.
    pub fn untouched(&self) -> Option<&'r Json<'j>> {
        (self.edited.is_none() && self.preview.is_none()).then_some(self.original)
    }

    pub fn apply(&mut self, edit: &Edit) -> Option<Applied> {
        if let Some(preview) = &mut self.preview {
            edit.apply(preview);
        }
        edit.apply(self.edited.get_or_insert_with(|| self.original.clone()))
    }

    pub fn apply_to_preview(&mut self, edit: &Edit) {
        edit.apply(self.preview.get_or_insert_with(|| self.edited.as_ref().unwrap_or(self.original).clone()));
    }

    /// `None` if there has been no edit.
    pub fn into_edited(self) -> Option<Json<'j>> {
        self.edited
    }
}
