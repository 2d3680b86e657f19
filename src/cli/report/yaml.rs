//! The objects as they would be stored.

use std::io::Write;

use anyhow::{Context, Result};

use super::Report;
use crate::rules::kinds::SECRET;

pub(super) fn write(out: &mut impl Write, report: &Report) -> Result<()> {
    for entry in report.entries {
        let Some(object) = &entry.object else { continue };
        if entry.identity.is_a(&SECRET) {
            // With its data blanked, applying it would destroy the real one.
            writeln!(out, "# {} is left out.", entry.identity)?;
            continue;
        }
        let cannot_write = || format!("cannot write {} as YAML", entry.identity);
        let value = serde_json::to_value(object).with_context(cannot_write)?;
        write!(out, "---\n{}", serde_saphyr::to_string(&value).with_context(cannot_write)?)?;
    }
    Ok(())
}
