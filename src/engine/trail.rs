//! The way that a rule took to a field: cheap to follow, and spelt out only for a finding or an edit.

use std::num::NonZeroU32;

use crate::json::{Json, Path, Segment, keys};

/// A place on a [`Trail`]. `None` is the root.
pub(super) type Mark = Option<NonZeroU32>;

/// Every step that one rule has taken through its documents. The budget keeps its numbers within 32 bits.
pub(super) struct Trail {
    steps: Vec<(Mark, Step)>,
    copied_keys: String,
}

#[derive(Clone, Copy)]
enum Step {
    Key(&'static str),
    /// Several keys at once.
    Dotted(&'static str),
    /// A key that may not last as long as the trail.
    CopiedKey {
        start: u32,
        end: u32,
    },
    Index(u32),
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
        self.push(from, Step::Key(key))
    }

    pub fn dotted(&mut self, from: Mark, path: &'static str) -> Mark {
        self.push(from, Step::Dotted(path))
    }

    pub fn copied_key(&mut self, from: Mark, key: &str) -> Mark {
        let start = self.copied_keys.len() as u32;
        self.copied_keys.push_str(key);
        self.push(from, Step::CopiedKey { start, end: self.copied_keys.len() as u32 })
    }

    pub fn index(&mut self, from: Mark, index: usize) -> Mark {
        self.push(from, Step::Index(index as u32))
    }

    fn push(&mut self, from: Mark, step: Step) -> Mark {
        self.steps.push((from, step));
        NonZeroU32::new(self.steps.len() as u32)
    }

    fn step_to(&self, mark: NonZeroU32) -> (Mark, Step) {
        self.steps[mark.get() as usize - 1]
    }

    fn text(&self, start: u32, end: u32) -> &str {
        &self.copied_keys[start as usize..end as usize]
    }

    pub fn path(&self, to: Mark) -> Path {
        let Some((parent, step)) = to.map(|mark| self.step_to(mark)) else { return Path::default() };
        let mut path = self.path(parent);
        match step {
            Step::Key(key) => path.0.push(Segment::Key(key.into())),
            Step::Dotted(dotted) => path.0.extend(keys(dotted).map(|key| Segment::Key(key.into()))),
            Step::CopiedKey { start, end } => path.0.push(Segment::Key(self.text(start, end).into())),
            Step::Index(index) => path.0.push(Segment::Index(index as usize)),
        }
        path
    }

    /// Takes the same steps through another document.
    pub fn retrace<'r>(&self, to: Mark, root: &'r Json<'r>) -> Option<&'r Json<'r>> {
        let Some((parent, step)) = to.map(|mark| self.step_to(mark)) else { return Some(root) };
        let parent = self.retrace(parent, root)?;
        match step {
            Step::Key(key) => parent.get(key),
            Step::Dotted(dotted) => parent.at(dotted),
            Step::CopiedKey { start, end } => parent.get(self.text(start, end)),
            Step::Index(index) => parent.as_list()?.get(index as usize)?.present(),
        }
    }
}
