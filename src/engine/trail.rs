//! The way that a rule took to a field: cheap to follow, and spelt out only for a finding or an edit.

use std::num::NonZeroU32;

use crate::json::{Json, Path, Segment, keys};

/// A place on a [`Trail`]. `None` is the root.
pub(super) type Mark = Option<NonZeroU32>;

/// Every step that one rule has taken through its documents. The budget keeps its numbers within 32 bits.
pub(super) struct Trail {
    steps: Vec<Step>,
    copied_keys: String,
}

/// A rule may take a million steps. Each variant holds the place that it leaves, since a pair would be a third larger.
#[derive(Clone, Copy)]
enum Step {
    Key(Mark, &'static str),
    /// Several keys at once.
    Dotted(Mark, &'static str),
    /// A key that may not last as long as the trail, by its start and end among the copied ones.
    CopiedKey(Mark, u32, u32),
    Index(Mark, u32),
}

impl Default for Trail {
    /// With room for a typical rule.
    fn default() -> Self {
        Self { steps: Vec::with_capacity(32), copied_keys: String::new() }
    }
}

impl Trail {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.copied_keys.clear();
    }

    pub fn key(&mut self, from: Mark, key: &'static str) -> Mark {
        self.push(Step::Key(from, key))
    }

    pub fn dotted(&mut self, from: Mark, path: &'static str) -> Mark {
        self.push(Step::Dotted(from, path))
    }

    pub fn copied_key(&mut self, from: Mark, key: &str) -> Mark {
        let start = self.copied_keys.len() as u32;
        self.copied_keys.push_str(key);
        self.push(Step::CopiedKey(from, start, self.copied_keys.len() as u32))
    }

    pub fn index(&mut self, from: Mark, index: usize) -> Mark {
        self.push(Step::Index(from, index as u32))
    }

    fn push(&mut self, step: Step) -> Mark {
        self.steps.push(step);
        NonZeroU32::new(self.steps.len() as u32)
    }

    /// `None` for the root.
    fn step_to(&self, mark: Mark) -> Option<Step> {
        Some(self.steps[mark?.get() as usize - 1])
    }

    fn text(&self, start: u32, end: u32) -> &str {
        &self.copied_keys[start as usize..end as usize]
    }

    pub fn path(&self, to: Mark) -> Path {
        let key = |key: &str| Segment::Key(key.into());
        match self.step_to(to) {
            None => Path::default(),
            Some(Step::Key(from, name)) => self.path_through(from, [key(name)]),
            Some(Step::Dotted(from, dotted)) => self.path_through(from, keys(dotted).map(key)),
            Some(Step::CopiedKey(from, start, end)) => self.path_through(from, [key(self.text(start, end))]),
            Some(Step::Index(from, index)) => self.path_through(from, [Segment::Index(index as usize)]),
        }
    }

    fn path_through(&self, parent: Mark, below: impl IntoIterator<Item = Segment>) -> Path {
        let mut path = self.path(parent);
        path.0.extend(below);
        path
    }

    /// Takes the same steps through another document.
    pub fn retrace<'r>(&self, to: Mark, root: &'r Json<'r>) -> Option<&'r Json<'r>> {
        let parent = |from| self.retrace(from, root);
        match self.step_to(to) {
            None => Some(root),
            Some(Step::Key(from, key)) => parent(from)?.get(key),
            Some(Step::Dotted(from, dotted)) => parent(from)?.at(dotted),
            Some(Step::CopiedKey(from, start, end)) => parent(from)?.get(self.text(start, end)),
            Some(Step::Index(from, index)) => parent(from)?.as_list()?.get(index as usize)?.present(),
        }
    }
}
