//! JUnit XML, for GitLab and Jenkins: a test case for each object, and one for each error.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::Report;
use super::entry::{Entry, Outcome};
use crate::engine::Path;
use crate::manifests::{Place, Problem};
use crate::text::printable;

struct Case {
    name: String,
    file: Option<String>,
    /// The element that says how it went, and its message. `None` is a pass.
    mark: Option<(&'static str, String)>,
    details: Vec<String>,
}

pub(super) fn write(out: &mut impl Write, report: &Report, strict: bool) -> io::Result<()> {
    let count = |wanted| report.entries.iter().filter(|entry| mark(entry, strict) == Some(wanted)).count();
    let counts = [
        ("tests", report.entries.len() + report.problems.len()),
        ("failures", count("failure")),
        ("errors", report.problems.len()),
        ("skipped", count("skipped")),
    ]
    .map(|(key, count)| (key, count.to_string()));
    let attributes = || counts.iter().map(|(key, count)| (*key, count.as_str())).chain([("name", "infragate")]);

    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(attributes()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(attributes()).write_inner_content(|xml| {
            let mut cases = report.problems.iter().map(error).chain(report.entries.iter().map(|e| object(e, strict)));
            cases.try_for_each(|case| case.write(xml))
        });
        suite.map(drop)
    })?;
    writeln!(out)
}

fn mark(entry: &Entry, strict: bool) -> Option<&'static str> {
    match entry.outcome() {
        _ if entry.fails(strict) => Some("failure"),
        Outcome::Unchecked | Outcome::Skipped => Some("skipped"),
        Outcome::Allowed | Outcome::Unchanged | Outcome::Denied => None,
    }
}

fn object(entry: &Entry, strict: bool) -> Case {
    let mut rules: Vec<_> = entry.findings.iter().map(|finding| finding.rule).collect();
    rules.dedup();
    let message = if rules.is_empty() { "no rules".into() } else { rules.join(", ") };
    let details = entry.findings.iter().map(|finding| {
        format!("{}{} [{}]", at(entry.place(&finding.path).as_ref()), entry.describe(finding), finding.rule)
    });
    Case {
        name: entry.identity.to_string(),
        file: entry.place(&Path::default()).map(|place| place.file.name.clone()),
        mark: mark(entry, strict).map(|element| (element, message)),
        details: details.collect(),
    }
}

fn error(Problem { message, place }: &Problem) -> Case {
    let described = format!("{}{message}", at(place.as_ref()));
    let file = place.as_ref().map(|place| place.file.name.clone());
    Case { name: described.clone(), file, mark: Some(("error", message.clone())), details: vec![described] }
}

fn at(place: Option<&Place>) -> String {
    place.map(|place| format!("{}:{}: ", place.file.name, place.line())).unwrap_or_default()
}

impl Case {
    fn write(&self, xml: &mut Writer<impl Write>) -> io::Result<()> {
        let (name, file) = (legal(&self.name), self.file.as_deref().map(legal));
        let attributes = [("name", name.as_str()), ("classname", file.as_deref().unwrap_or("infragate"))];
        let case = xml.create_element("testcase").with_attributes(attributes);
        let case = case.with_attributes(file.as_deref().map(|file| ("file", file)));
        if self.mark.is_none() && self.details.is_empty() {
            return case.write_empty().map(drop);
        }
        let details = self.details.iter().map(|line| legal(line)).collect::<Vec<_>>().join("\n");
        let written = case.write_inner_content(|xml| {
            let element = match &self.mark {
                Some((name, message)) => xml.create_element(*name).with_attribute(("message", &*legal(message))),
                None => xml.create_element("system-out"),
            };
            element.write_text_content(BytesText::new(&details)).map(drop)
        });
        written.map(drop)
    }
}

/// XML has no way to write control characters, or these two.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
