//! Prints the report of `review` or `audit` in the format that the user chose.

use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::exit::Exit;
use crate::report::text::TextStyle;
use crate::report::{ReviewReport, github, json, junit, markdown, policy_report, sarif, text, yaml};

#[derive(clap::Args)]
pub struct OutputFlags {
    /// The format of the report
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value = "text")]
    format: ReportFormat,

    /// Also fail on warnings, and on anything that could not be checked
    #[arg(long)]
    pub strict: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ReportFormat {
    /// Each finding with its line and its remedy, for people to read
    Text,
    /// Every object with its findings and defaults, for programs to read
    Json,
    /// The objects with their defaults filled in. Findings go to standard error
    Yaml,
    /// SARIF, for code scanning
    Sarif,
    /// JUnit XML, for GitLab and Jenkins
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// A comment for a pull request
    Markdown,
    /// Reports for Policy Reporter, to apply to the cluster. Only `audit` prints these
    #[value(name = "policyreport")]
    PolicyReport,
}

impl OutputFlags {
    pub fn shows_objects(&self) -> bool {
        matches!(self.format, ReportFormat::Yaml | ReportFormat::PolicyReport)
    }

    pub fn is_only_for_audits(&self) -> bool {
        self.format == ReportFormat::PolicyReport
    }

    pub(super) fn print(&self, report: &ReviewReport) -> Result<Exit> {
        let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        let mut err = BufWriter::new(io::stderr().lock());
        let on_stderr = TextStyle::of(&io::stderr());
        text::write_errors(&mut err, report, &on_stderr)?;
        err.flush()?;
        match self.format {
            ReportFormat::Text => text::write(&mut out, report, &TextStyle::of(&io::stdout()))?,
            ReportFormat::Json => json::write(&mut out, report)?,
            ReportFormat::Sarif => sarif::write(&mut out, report)?,
            ReportFormat::Junit => junit::write(&mut out, report, self.strict)?,
            ReportFormat::Github => github::write(&mut out, report)?,
            ReportFormat::Markdown => markdown::write(&mut out, report)?,
            ReportFormat::PolicyReport => policy_report::write(&mut out, report)?,
            ReportFormat::Yaml => {
                yaml::write(&mut out, report)?;
                text::write_findings(&mut err, report, &on_stderr)?;
            }
        }
        out.flush()?;
        err.flush()?;
        Ok(if !report.is_whole() {
            Exit::Unusable
        } else if report.fails(self.strict) {
            Exit::Finding
        } else {
            Exit::Fine
        })
    }
}
