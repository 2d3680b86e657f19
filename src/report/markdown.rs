//! A comment for a pull request: a headline, a table by cluster, the refusals, and everything else folded.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::contents::ReviewReport;
use super::impact::{self, ClusterImpact, Group, ImpactReport};
use super::object::headline;
use crate::engine::Finding;
use crate::impact::Cause;
use crate::manifests::{InputError, SourcePlace};
use crate::simulate::{JudgedObject, UserField};
use crate::text::{counted, printable, shortened};

/// GitHub takes 65,536 characters. The eight parts of a comment stay below that together.
const BYTES_PER_PART: usize = 7500;
/// So that the table can be taken in at a glance.
const ROWS_IN_SIGHT: usize = 15;

pub fn write(out: &mut impl Write, report: &ReviewReport) -> io::Result<()> {
    let summary = escaped(&report.summary.to_string());
    match &report.impact {
        Some(impact) => writeln!(out, "### {}\n\n{summary}", escaped(&impact.headline()))?,
        None => writeln!(out, "### {summary}")?,
    }
    report.forbidden_impact().iter().try_for_each(|reason| writeln!(out, "\n**{reason}**"))?;
    report.impact.iter().try_for_each(|impact| write_table(out, impact))?;
    let findings = |refuses| {
        let all = report.objects.iter().flat_map(|judged| judged.verdict.findings.iter().map(move |it| (judged, it)));
        Vec::from_iter(all.filter(|(_, finding)| finding.severity.refuses() == refuses))
    };
    write_list(out, Heading::Open("Input that could not be read"), report.errors, error)?;
    write_list(out, Heading::Open("Refused"), &findings(true), finding)?;
    write_list(out, Heading::Folded("Warnings, and what was not checked"), &findings(false), finding)?;
    write_list(out, Heading::Folded("Problems that were there before"), report.preexisting, error)?;
    if let Some(impact) = &report.impact {
        write_list(out, Heading::Folded("Causes, by cluster"), &impact.clusters, causes)?;
        let object = |(verb, identity): &(&str, _)| format!("- {verb} {}", code(&format!("{identity}")));
        write_list(out, Heading::Folded("Objects"), &Vec::from_iter(impact.objects()), object)?;
    }
    report.summary.schema_note().iter().try_for_each(|note| writeln!(out, "\n{note}"))
}

fn write_table(out: &mut impl Write, impact: &ImpactReport) -> io::Result<()> {
    const HEADER: &str = "\n| Cluster | What happens | Why |\n| --- | --- | --- |";
    let row = |cluster: &ClusterImpact| {
        let why = Vec::from_iter(cluster.groups.chunk_by(|one, next| one.action == next.action).filter_map(reason));
        format!("| {} | {} | {} |", code(&cluster.name()), escaped(&cluster.headline()), why.join("<br>"))
    };
    let (in_sight, others) = impact.clusters.split_at(impact.clusters.len().min(ROWS_IN_SIGHT));
    if !in_sight.is_empty() {
        writeln!(out, "{HEADER}")?;
        write_what_fits(out, in_sight, row)?;
    }
    if !others.is_empty() {
        writeln!(out, "\n<details><summary>{}</summary>\n{HEADER}", counted(others.len(), "more cluster"))?;
        write_what_fits(out, others, row)?;
        writeln!(out, "\n</details>")?;
    }
    Ok(())
}

/// Why the largest of the groups that share an action has it.
fn reason(groups: &[&Group]) -> Option<String> {
    let largest = groups.iter().min_by_key(|group| Reverse(group.before))?;
    let first = largest.causes.first()?;
    let alike = groups.iter().filter(|group| group.causes.first().is_some_and(|it| it.message == first.message));
    let others = Some(alike.count() - 1).filter(|count| *count > 0).map(|count| format!(" and {count} more"));
    let (action, title) = (largest.action.name(), escaped(&impact::title(largest)));
    Some(format!("**{action}** {title}{}: {}", others.unwrap_or_default(), cause(first)))
}

fn cause(cause: &Cause<UserField>) -> String {
    format!("{} ({})", escaped(&shortened(&cause.message)), code(&impact::origin(cause)))
}

enum Heading {
    Open(&'static str),
    Folded(&'static str),
}

fn write_list<T>(out: &mut impl Write, heading: Heading, items: &[T], show: impl Fn(&T) -> String) -> io::Result<()> {
    match heading {
        _ if items.is_empty() => Ok(()),
        Heading::Open(title) => {
            writeln!(out, "\n**{title}**\n")?;
            write_what_fits(out, items, show)
        }
        Heading::Folded(title) => {
            writeln!(out, "\n<details><summary>{title} ({})</summary>\n", items.len())?;
            write_what_fits(out, items, show)?;
            writeln!(out, "\n</details>")
        }
    }
}

fn write_what_fits<T>(out: &mut impl Write, items: &[T], show: impl Fn(&T) -> String) -> io::Result<()> {
    let mut room = BYTES_PER_PART;
    for (position, text) in items.iter().map(show).enumerate() {
        let Some(left) = room.checked_sub(text.len() + 1) else {
            return writeln!(out, "\n{} more did not fit. The text and JSON reports have all.", items.len() - position);
        };
        room = left;
        writeln!(out, "{text}")?;
    }
    Ok(())
}

fn causes(cluster: &ClusterImpact) -> String {
    let mut text = format!("- {}", code(&cluster.name()));
    for group in cluster.groups.iter().take(ROWS_IN_SIGHT) {
        let machines = Some(impact::machines(group)).filter(|it| !it.is_empty()).map(|it| format!(": {it}"));
        let (action, title) = (group.action.name(), escaped(&impact::title(group)));
        text += &format!("\n  - **{action}** {title}{}", machines.unwrap_or_default());
        text.extend(group.causes.iter().map(|it| format!("\n    - {}", cause(it))));
    }
    let left_out = cluster.groups.len().saturating_sub(ROWS_IN_SIGHT);
    if left_out > 0 { format!("{text}\n  - and {}", counted(left_out, "more pool")) } else { text }
}

fn finding((judged, finding): &(&JudgedObject, &Finding)) -> String {
    let [subject, problem] =
        [judged.subject().to_string(), headline(finding).to_string()].map(|text| escaped(&shortened(&text)));
    let remedy = escaped(&shortened(&finding.remedy));
    format!("- {}{subject}: {problem}. {remedy} {}", at(judged.place_of(finding).as_ref()), code(finding.rule))
}

fn error(error: &InputError) -> String {
    format!("- {}{}", at(error.place.as_ref()), escaped(&shortened(&error.message)))
}

fn at(place: Option<&SourcePlace>) -> String {
    place.map(|place| format!("{} ", code(&format!("{}:{}", place.file.name, place.line())))).unwrap_or_default()
}

/// Nothing in a `code` element becomes a mention or a link, but Markdown is still read there.
fn code(text: &str) -> String {
    format!("<code>{}</code>", with_entities(text))
}

/// A word joiner, which is not seen, keeps GitHub from making a mention, a reference, an emoji or a link.
fn escaped(text: &str) -> String {
    const JOINER: &str = "&#8288;";
    let mut text = with_entities(text);
    for trigger in ["@", "&#35;", "www", "GH-"] {
        text = text.replace(trigger, &format!("{trigger}{JOINER}"));
    }
    text.replace(':', &format!(":{JOINER}")).replace(&format!(":{JOINER} "), ": ")
}

fn with_entities(text: &str) -> String {
    let escape = |c: char| if "\\`*_[]<>|&~#$".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() };
    printable(text).chars().map(escape).collect()
}
