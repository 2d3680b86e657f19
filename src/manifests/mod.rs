//! Turns files into objects as kubectl does, and remembers where each value is written.

mod builder;
mod documents;
mod identity;
mod manifest;
mod node;
mod plain;
mod provenance;
mod pruning;
mod reader;
mod scalar;
mod secrets;
#[cfg(feature = "schemas")]
mod skim;
mod source;
mod template;
#[cfg(test)]
mod tests;
mod unknown;
mod value;
mod yaml;

pub use identity::{CRD, Identity, is_stored, kind_of};
pub use manifest::{Manifest, field};
pub use plain::parse_documents;
pub use provenance::Provenance;
pub use reader::read;
pub use secrets::{embeds_a_secret, is_confidential};
#[cfg(feature = "schemas")]
pub use skim::{SkimmedDocument, skim};
pub use source::{InputError, SourceFile, SourcePlace, has_manifest_extension, load};
pub use template::{Unreadable, is_ytt_template, no_break_space_hint};
pub use unknown::{UnknownValue, is_unknown, unknown_values};
pub use value::{ValueFault, read_value};
