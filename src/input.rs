//! Reads the files that users name, within a size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub const MIB: u64 = 1024 * 1024;

/// How messages name `path`.
pub fn name(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "standard input".into(),
        _ => path.display().to_string(),
    }
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", name(path)))?;
    Ok(Box::new(file))
}

/// Turns UTF-8, or UTF-16 with a byte order mark, into UTF-8 without one.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The text of a file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::with_capacity(path.metadata().map_or(0, |file| file.len().min(limit + 1)) as usize);
    decoded(open(path)?)
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() as u64 <= limit, "{} is larger than the limit of {} MiB", name(path), limit / MIB);
    String::from_utf8(bytes).with_context(|| format!("{} is not text: save it as UTF-8", name(path)))
}
