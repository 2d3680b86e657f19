//! For people: findings as a compiler shows errors.

use std::io::{self, Write};
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice, stream::RawStream};
use anstyle::AnsiColor;
use foldhash::HashMap;

use super::contents::ReviewReport;
use super::impact::{self, Group as ImpactGroup, ImpactReport};
use super::object::{ObjectResult, headline};
use crate::engine::{Finding, Severity};
use crate::impact::Action;
use crate::json::Path;
use crate::manifests::SourcePlace;
use crate::simulate::{FilledDefault, JudgedObject};
use crate::text::{counted, printable};

/// How many findings with one rule and one remedy are shown with their source, unless they are denials.
const SHOWN_IN_FULL: usize = 10;

pub struct TextStyle {
    renderer: Renderer,
    bold: anstyle::Style,
    dim: anstyle::Style,
}

impl TextStyle {
    /// Colour on a terminal, unless `NO_COLOR` or the like says otherwise.
    pub fn of(stream: &impl RawStream) -> Self {
        let plain = anstyle::Style::new();
        match AutoStream::choice(stream) {
            ColorChoice::Never => Self { renderer: Renderer::plain(), bold: plain, dim: plain },
            _ => Self { renderer: Renderer::styled(), bold: plain.bold(), dim: plain.dimmed() },
        }
    }

    fn of_action(&self, action: Action) -> anstyle::Style {
        let colour = match action {
            Action::Delete | Action::Replace => AnsiColor::Red,
            Action::Unknown | Action::Pending => AnsiColor::Yellow,
            Action::Scale | Action::Create | Action::Update => AnsiColor::Green,
        };
        if self.bold.is_plain() { self.bold } else { self.bold.fg_color(Some(colour.into())) }
    }

    fn write(&self, out: &mut impl Write, group: Group) -> io::Result<()> {
        writeln!(out, "{}\n", self.renderer.render(&[group]))
    }
}

/// Defaults come before the findings, so that those stay in view.
pub fn write(out: &mut impl Write, report: &ReviewReport, style: &TextStyle) -> io::Result<()> {
    report.impact.iter().try_for_each(|impact| write_impact(out, impact, style))?;
    write_defaults(out, report, style)?;
    write_preexisting(out, report)?;
    write_findings(out, report, style)?;
    report.summary.schema_note().iter().try_for_each(|note| writeln!(out, "{note}"))?;
    report.forbidden_impact().iter().try_for_each(|reason| writeln!(out, "{reason}"))?;
    writeln!(out, "{0}{1}{0:#}", style.bold, report.summary)
}

/// No line starts with a user's text, which could pass for a workflow command of GitHub Actions.
fn write_impact(out: &mut impl Write, report: &ImpactReport, style: &TextStyle) -> io::Result<()> {
    let TextStyle { bold, dim, .. } = style;
    writeln!(out, "{bold}{}{bold:#}\n", report.headline())?;
    for cluster in &report.clusters {
        writeln!(out, "{bold}cluster {}{bold:#}", cluster.name())?;
        // Groups that one edit hits alike share its lines.
        let told = |group: &ImpactGroup| {
            Vec::from_iter(group.causes.iter().map(|it| (printable(&it.message).into_owned(), impact::origin(it))))
        };
        for alike in cluster.groups.chunk_by(|a, b| told(a) == told(b)) {
            for group in alike {
                let (colour, machines) = (style.of_action(group.action), impact::machines(group));
                let colon = if machines.is_empty() { "" } else { ": " };
                writeln!(
                    out,
                    "  {colour}{:<8}{colour:#}{}{colon}{machines}",
                    group.action.name(),
                    impact::title(group)
                )?;
            }
            for (message, origin) in alike.iter().take(1).flat_map(|group| told(group)) {
                writeln!(out, "          - {message} {dim}({origin}){dim:#}")?;
            }
        }
        writeln!(out)?;
    }
    report.objects().try_for_each(|(verb, identity)| writeln!(out, "{verb} {identity}"))?;
    report.objects().take(1).try_for_each(|_| writeln!(out))
}

/// A fleet repeats a warning for each of its clusters, which must not bury the other findings.
pub fn write_findings(out: &mut impl Write, report: &ReviewReport, style: &TextStyle) -> io::Result<()> {
    let mut alike = HashMap::<_, Vec<_>>::default();
    let mut in_full = Vec::new();
    for judged in report.objects {
        for finding in &judged.verdict.findings {
            let group = alike.entry((finding.rule, finding.severity, &finding.remedy)).or_default();
            group.push((judged, finding));
            if finding.severity.refuses() || group.len() <= SHOWN_IN_FULL {
                in_full.push((judged, finding, group.len()));
            }
        }
    }
    for (judged, finding, number) in in_full {
        style.write(out, describe(judged, finding))?;
        if number == SHOWN_IN_FULL && !finding.severity.refuses() {
            write_repeats(out, &alike[&(finding.rule, finding.severity, &finding.remedy)][number..], style)?;
        }
    }
    Ok(())
}

fn write_repeats(
    out: &mut impl Write,
    repeats: &[(&JudgedObject, &Finding)],
    TextStyle { bold, .. }: &TextStyle,
) -> io::Result<()> {
    let Some((_, first)) = repeats.first() else { return Ok(()) };
    writeln!(out, "{bold}{} like the one above [{}]:{bold:#}", counted(repeats.len(), "more finding"), first.rule)?;
    for (judged, finding) in repeats {
        // Without the dash, a file's name could pass for a workflow command of GitHub Actions.
        write!(out, "- ")?;
        if let Some(place) = judged.place_of(finding) {
            write!(out, "{}:{}:{}: ", printable(&place.file.name), place.line(), place.column())?;
        }
        writeln!(out, "{}: {}", judged.subject(), headline(finding))?;
    }
    writeln!(out)
}

pub(super) fn write_preexisting(out: &mut impl Write, report: &ReviewReport) -> io::Result<()> {
    if report.preexisting.is_empty() {
        return Ok(());
    }
    writeln!(out, "These problems were there before the change, and do not fail it:")?;
    for problem in report.preexisting {
        let place = problem.place.as_ref().map(|place| format!("{}:{}: ", place.file.name, place.line()));
        // Without the dash, a file's name could pass for a workflow command of GitHub Actions.
        writeln!(out, "- {}{}", printable(&place.unwrap_or_default()), printable(&problem.message))?;
    }
    writeln!(out)
}

pub fn write_errors(out: &mut impl Write, report: &ReviewReport, style: &TextStyle) -> io::Result<()> {
    report.errors.iter().try_for_each(|problem| {
        let group = Group::with_title(Level::ERROR.primary_title(printable(&problem.message)));
        style.write(out, locate(group, problem.place.as_ref(), None))
    })
}

/// A stored object's missing defaults are among its findings.
fn write_defaults(out: &mut impl Write, report: &ReviewReport, style: &TextStyle) -> io::Result<()> {
    let TextStyle { bold, dim, .. } = style;
    let describe = |it: &FilledDefault| format!("  {} {} {dim}[{}]{dim:#}\n", it.path, it.action(), it.rule);
    // Most defaults are shared by many objects, and each line must be searched for credentials.
    let mut lines = HashMap::default();
    let shows_defaults =
        |judged: &&JudgedObject| !judged.verdict.defaults.is_empty() && judged.outcome() != ObjectResult::Denied;
    for judged in report.objects.iter().filter(shows_defaults) {
        let Some(place) = judged.place(&Path::default()) else { continue };
        let (file, line) = (printable(&place.file.name), place.line());
        writeln!(out, "{bold}defaults for {}{bold:#} ({file}:{line})", judged.identity)?;
        for default in &judged.verdict.defaults {
            out.write_all(lines.entry(Rc::as_ptr(default)).or_insert_with(|| describe(default)).as_bytes())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn describe<'a>(judged: &JudgedObject, finding: &'a Finding) -> Group<'a> {
    let level = match finding.severity {
        Severity::Warning => Level::WARNING,
        Severity::Unchecked => Level::INFO.with_name("not checked"),
        Severity::Denial | Severity::Unavailable | Severity::Crash => Level::ERROR,
    };
    let group = Group::with_title(level.primary_title(headline(finding).to_string()).id(finding.rule));
    let help = (!finding.remedy.is_empty()).then(|| Level::HELP.message(&finding.remedy));
    locate(group, judged.place_of(finding).as_ref(), Some(judged.subject().to_string())).elements(help)
}

fn locate<'a>(group: Group<'a>, place: Option<&SourcePlace>, subject: Option<String>) -> Group<'a> {
    let Some(place) = place else { return group.elements(subject.map(Origin::path)) };
    let file = printable(&place.file.name).into_owned();
    let origin = Origin::path(file.clone()).line(place.line()).char_column(place.column());
    let Some((line, span)) = place.excerpt() else {
        return group.element(origin).elements(subject.map(|subject| Level::NOTE.message(subject)));
    };
    let line = line.replace('\t', " ");
    let [before, marked, after] = [&line[..span.start], &line[span.clone()], &line[span.end..]].map(printable);
    // A snippet works out the column by itself, which goes wrong once the line is cut or escaped.
    if before.chars().count() + 1 != place.column() {
        let notes = subject.into_iter().chain([format!("{marked}{after}")]);
        return group.element(origin).elements(notes.map(|note| Level::NOTE.message(note)));
    }
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len()).label(subject);
    group.element(
        Snippet::source(format!("{before}{marked}{after}")).path(file).line_start(place.line()).annotation(mark),
    )
}
