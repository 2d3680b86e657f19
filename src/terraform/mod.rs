//! What a Terraform or OpenTofu plan does to clusters and node pools.

mod action;
mod attributes;
mod change;
mod error;
mod meter;
mod scan;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub use action::Action;
pub use change::Change;
pub use error::Unreadable;

use crate::input::{self, MIB};

/// The largest plan, unpacked.
pub const MAX_BYTES: u64 = 128 * MIB;
/// The most memory that the list of changes may take: room for some 200,000 of them.
const MAX_LISTED_BYTES: u64 = 64 * MIB;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Whether changes to AKS clusters carry their kubeconfig. When skipped, it is never even parsed.
#[derive(Clone, Copy, PartialEq)]
pub enum Kubeconfigs {
    Skip,
    Read,
}

pub struct Plan {
    /// In the plan's order.
    pub changes: Vec<Change>,
}

impl Plan {
    /// Reads the output of `show -json`, plain or gzipped, holding one resource's change at a time.
    pub fn read(source: impl Read, kubeconfigs: Kubeconfigs) -> Result<Self, Unreadable> {
        let (is_packed, source) = starts_with(source, GZIP_MAGIC)?;
        let source: Box<dyn Read> = if is_packed { Box::new(MultiGzDecoder::new(source)) } else { Box::new(source) };
        let mut list = List::default();
        let outline = scan::scan(input::decoded(source), kubeconfigs, |entry| list.add(entry, kubeconfigs))?;
        check_outline(&outline)?;
        list.fault.map_or(Ok(Self { changes: list.changes }), Err)
    }

    pub fn destructive(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.destructive)
    }

    /// A name for what the plan destroys, if it destroys anything.
    pub fn digest(&self) -> Option<String> {
        let mut lines: Vec<_> = self.destructive().map(|change| change.summary() + "\n").collect();
        lines.sort_unstable();
        let hash = lines.iter().fold(Sha256::new(), Digest::chain_update).finalize();
        (!lines.is_empty()).then(|| hex(&hash[..6]))
    }
}

/// Looks for a magic number without consuming it.
pub fn starts_with<R: Read>(mut source: R, magic: &[u8]) -> io::Result<(bool, impl Read + use<R>)> {
    let mut start = Vec::new();
    source.by_ref().take(magic.len() as u64).read_to_end(&mut start)?;
    Ok((start == magic, io::Cursor::new(start).chain(source)))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Default)]
struct List {
    changes: Vec<Change>,
    bytes: u64,
    /// It waits for the end of the input, where a newer `format_version` may explain it.
    fault: Option<Unreadable>,
}

impl List {
    fn add(&mut self, entry: &Value, kubeconfigs: Kubeconfigs) {
        if self.fault.is_some() {
            return;
        }
        match Change::of(entry, kubeconfigs) {
            Ok(None) => {}
            Ok(Some(change)) => {
                self.bytes += change.size() as u64;
                self.fault = (self.bytes > MAX_LISTED_BYTES).then_some(Unreadable::TooManyChanges);
                self.changes.push(change);
            }
            Err(fault) => self.fault = Some(fault),
        }
    }
}

/// Tells a complete plan from the other JSON that Terraform writes.
fn check_outline(outline: &Value) -> Result<(), Unreadable> {
    let has = |key| !outline[key].is_null();
    let major = outline["format_version"].as_str().and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    let has_changes = has("planned_values") || has("resource_changes");
    match major {
        Some(major @ 2..) => Err(Unreadable::NewerFormat(major)),
        Some(_) if outline["errored"] == true => Err(Unreadable::Errored),
        Some(_) if !has_changes => Err(Unreadable::State),
        Some(_) if has("resource_changes") && !outline["resource_changes"].is_array() => Err(Unreadable::NotAPlan),
        Some(_) => Ok(()),
        None if has("@level") => Err(Unreadable::Log),
        None if has("encrypted_data") => Err(Unreadable::Encrypted),
        None if has("lineage") => Err(Unreadable::State),
        None => Err(Unreadable::NotAPlan),
    }
}
