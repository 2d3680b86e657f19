//! The JSON tree that rules read, which borrows its text from the request, with its parser and its paths.

mod build;
mod difference;
mod document;
mod keys;
mod path;
mod scanner;
#[cfg(test)]
pub mod testing;
mod tree;

pub use document::{Document, MAX_VALUES, MAX_VALUES_IN_REVIEW};
pub use keys::{is_same_key, key_order, keys, split_at_list, value_in};
pub use path::{Path, Segment};
pub use tree::{Json, Map};
