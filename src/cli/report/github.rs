//! Workflow commands, which GitHub Actions turns into annotations on a pull request.

use std::io::{self, Write};

use super::Report;
use crate::engine::Severity;
use crate::manifests::Place;
use crate::text::printable;

pub(super) fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for problem in report.problems {
        annotate(out, "error", "infragate", problem.place.as_ref(), &problem.message)?;
    }
    for entry in report.entries {
        for finding in &entry.findings {
            let level = match finding.severity {
                Severity::Warning => "warning",
                Severity::Unchecked => "notice",
                Severity::Denial | Severity::Unavailable | Severity::Crash => "error",
            };
            annotate(out, level, finding.rule, entry.place(&finding.path).as_ref(), &entry.describe(finding))?;
        }
    }
    writeln!(out, "{}", report.summary)
}

fn annotate(out: &mut impl Write, level: &str, title: &str, place: Option<&Place>, message: &str) -> io::Result<()> {
    write!(out, "::{level} ")?;
    if let Some(place) = place {
        let file = escape(&place.file.name).replace(':', "%3A").replace(',', "%2C");
        write!(out, "file={file},line={},col={},", place.line(), place.column())?;
    }
    writeln!(out, "title={title}::{}", escape(message))
}

fn escape(text: &str) -> String {
    printable(text).replace('%', "%25")
}
