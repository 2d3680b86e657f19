//! The text form. Rows are made twice, to measure and to print, so that a long list costs no memory.

use std::io::{self, BufWriter, Write};

use super::Listing;
use crate::terraform::Change;
use crate::text;

/// The address is last: it is the one column that is long, or that holds wide characters.
const HEADINGS: [&str; 8] = ["ACTION", "PROVIDER", "KIND", "SCOPE", "CLUSTER", "POOL", "AUTOSCALING", "ADDRESS"];

pub fn write(out: impl Write, listing: &Listing, autoscaled_only: bool) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    match (listing.changes.as_slice(), autoscaled_only) {
        ([], true) => writeln!(out, "No autoscaled node pool is updated or destroyed.")?,
        ([], false) => writeln!(out, "No cluster or node pool changes.")?,
        (changes, _) => write_rows(&mut out, changes)?,
    }
    match (&listing.digest, listing.destructive) {
        (None, _) => writeln!(out, "\nNothing destructive.")?,
        (Some(digest), 1) => writeln!(out, "\n1 destructive change, digest {digest}")?,
        (Some(digest), count) => writeln!(out, "\n{count} destructive changes, digest {digest}")?,
    }
    out.flush()
}

fn write_rows(out: &mut impl Write, changes: &[&Change]) -> io::Result<()> {
    let rows = || [HEADINGS.map(String::from)].into_iter().chain(changes.iter().copied().map(row));
    let widths = rows().fold([0; HEADINGS.len()], |widths, row| {
        std::array::from_fn(|column| widths[column].max(row[column].chars().count()))
    });
    for [cells @ .., address] in rows() {
        for (cell, width) in cells.iter().zip(widths) {
            write!(out, "{cell:width$}  ")?;
        }
        writeln!(out, "{address}")?;
    }
    Ok(())
}

fn row(change: &Change) -> [String; HEADINGS.len()] {
    let whole = |text: &Option<Box<str>>| text::printable(text.as_deref().unwrap_or("-")).into_owned();
    let short = |text| text::shortened(&whole(text)).into_owned();
    [
        change.action.name().into(),
        change.provider.into(),
        change.kind.into(),
        short(&change.scope),
        short(&change.cluster),
        short(&change.pool),
        change.autoscaling.map_or("-".into(), |limits| format!("{}-{}", limits.min, limits.max)),
        match change.deposed {
            Some(_) => format!("{} (deposed {})", whole(&change.address), whole(&change.deposed)),
            None => whole(&change.address),
        },
    ]
}
