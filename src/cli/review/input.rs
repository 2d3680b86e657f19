//! The manifests that the command line names, each in its namespace.

use super::known::Known;
use super::recorded::Recorded;
use crate::manifests::{self, Manifest, Problem, SourceFile};
use crate::text;

#[derive(Clone, Copy)]
pub(super) enum Namespace<'a> {
    /// As with kubectl's `--namespace`, an object that names another one is an error.
    Required(&'a str),
    Fallback(&'a str),
}

pub(super) struct Input<'a> {
    pub new: Vec<Manifest<'a>>,
    pub recorded: Vec<Recorded<'a>>,
    pub old: Vec<Manifest<'a>>,
    pub others: Vec<Manifest<'a>>,
    pub problems: Vec<Problem<'a>>,
}

impl<'a> Input<'a> {
    pub fn read(
        [new, old, others]: &'a [Vec<SourceFile>; 3],
        known: &Known,
        namespace: Namespace,
        mut problems: Vec<Problem<'a>>,
    ) -> Self {
        let mut read = |files, namespace| {
            let mut manifests = manifests::read(files, &mut problems);
            manifests.retain_mut(|manifest| prepare(manifest, known, namespace).map_err(|p| problems.push(p)).is_ok());
            manifests
        };
        let (Namespace::Required(fallback) | Namespace::Fallback(fallback)) = namespace;
        let fallback = Namespace::Fallback(fallback);
        let (mut new, old, others) = (read(new, namespace), read(old, fallback), read(others, fallback));
        let reviews = new.extract_if(.., |manifest| Recorded::is_one(manifest));
        let recorded =
            reviews.filter_map(|review| Recorded::read(&review).map_err(|p| problems.push(p)).ok()).collect();
        Self { new, recorded, old, others, problems }
    }
}

/// Objects that no rule reads are left as they are.
fn prepare<'a>(manifest: &mut Manifest<'a>, known: &Known, namespace: Namespace) -> Result<(), Problem<'a>> {
    let Some(kind) = known.kind(&manifest.identity) else { return check_spelling(manifest, known) };
    let unrendered = || known.holds_no_scripts(&manifest.identity).then(|| manifest.unrendered_variable())?;
    if let Some(problem) = manifest.bad_metadata().or_else(unrendered) {
        return Err(problem);
    }
    match (manifest.identity.namespace.as_str(), namespace) {
        _ if !kind.namespaced => manifest.identity.namespace.clear(),
        ("", Namespace::Required(name) | Namespace::Fallback(name)) => manifest.identity.namespace = name.into(),
        (own, Namespace::Required(name)) if own != name => {
            let message =
                format!("the namespace {} does not match --namespace {}", text::quoted(own), text::quoted(name));
            return Err(manifest.problem("metadata.namespace", message));
        }
        _ => {}
    }
    Ok(())
}

/// A misspelt kind would otherwise pass as one that has no rules.
fn check_spelling<'a>(manifest: &Manifest<'a>, known: &Known) -> Result<(), Problem<'a>> {
    let kind = &manifest.identity.kind;
    let remedy = match known.misspelt(&manifest.identity) {
        Some(correct) => format!("write {correct}"),
        None if kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => return Ok(()),
        None => "a kind has only ASCII letters, digits and hyphens".into(),
    };
    Err(manifest.problem("kind", format!("there is no kind {}: {remedy}", text::quoted(kind))))
}
