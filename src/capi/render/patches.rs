//! Applies a class's patches to the copy of one template.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::json_patch::{self, PatchFault};
use super::object::{Doubt, Part, RenderedObject};
use super::provenance::PatchWrite;
use super::scope::Scope;
use crate::capi::templates::{PatchTemplate, TemplateFailure};
use crate::capi::topology::{Patch, PatchSelector, Role};
use crate::engine::{Field, Reader};
use crate::json::{Json, Path, Segment};
use crate::text;

/// For the sources of the parsed templates that a thread keeps.
const MAX_CACHED_BYTES: usize = 256 << 10;
const BYTES_PER_STEP: usize = 32;

type Parsed = Result<Rc<PatchTemplate>, TemplateFailure>;

thread_local! {
    /// So that a class's templates are parsed once for all of its Clusters.
    static PARSED: RefCell<(HashMap<String, Parsed>, usize)> = RefCell::default();
}

/// The field of the class at which a patch fails, and a phrase that says why.
pub(super) struct PatchFailure<'r>(pub Field<'r>, pub String);

/// `copy.object` is the template. `scope` is what it may read.
pub(super) struct Patching<'p, 'r> {
    pub reader: Reader<'r>,
    pub scope: &'p Scope<'r>,
    pub copy: &'p mut RenderedObject<'r>,
}

impl<'r> Patching<'_, 'r> {
    pub fn apply(&mut self, patch: Patch<'r>) -> Result<(), PatchFailure<'r>> {
        let name = || text::quoted(patch.field.get("name").text());
        let definitions = patch.field.get("definitions");
        if definitions.is_unset() {
            if patch.external().get(patch.extension_keys()[0]).is_unset() {
                let problem =
                    format!("the patch {} has neither definitions nor an extension that makes patches", name());
                return Err(PatchFailure(patch.field, problem));
            }
            let reason = format!("the patch {} is external, so only its extension knows what it does", name());
            self.give_up(patch.external(), Doubt::Unpatched(reason));
            return Ok(());
        }
        let selected: Vec<_> =
            definitions.items().filter(|it| self.is_selected_by(PatchSelector(it.get("selector")))).collect();
        if selected.is_empty() {
            return Ok(());
        }
        let operations = selected.into_iter().flat_map(|definition| definition.get("jsonPatches").items());
        let condition = patch.field.get("enabledIf");
        let (is_enabled, reads) = match condition.non_empty().map(|source| self.evaluate_condition(source)) {
            None => (true, None),
            Some((Ok(is_enabled), reads)) => (is_enabled, Some(reads)),
            Some((Err(failure), reads)) => (self.tolerate(condition, failure, name()).map(|()| false)?, Some(reads)),
        };
        let condition = reads.map(|reads| (condition, Rc::<[Path]>::from(reads)));
        for operation in operations {
            let (written, reads) = self.run(operation, is_enabled);
            let written = written.or_else(|failure| self.tolerate(operation, failure, name()).map(|()| None))?;
            let pointer = operation.get("path").text();
            let overwrites = written.as_ref().is_some_and(|written| written.0.len() == pointer.matches('/').count());
            let target = written.unwrap_or_else(|| json_patch::target(pointer));
            let condition = condition.clone();
            let deciding = reads.iter().filter(|_| is_enabled).chain(condition.iter().flat_map(|(_, reads)| &**reads));
            if let Some(stand_in) = deciding.into_iter().find_map(|read| self.scope.stand_in(&read.0)) {
                let reason = format!("the patch {} reads {stand_in}, which only the cluster knows", name());
                self.copy.doubts.push(Doubt::StandIn(self.copy.provenance.in_object(&target), reason));
            }
            self.copy.provenance.patches.push(PatchWrite {
                target,
                operation,
                reads,
                condition,
                overwrites,
                is_enabled,
            });
        }
        Ok(())
    }

    /// Notes that `field` may do anything to the object, with any variable.
    pub fn give_up(&mut self, field: Field<'r>, doubt: Doubt) {
        self.copy.doubts.push(doubt);
        self.copy.provenance.patches.push(PatchWrite {
            target: Path::default(),
            operation: field,
            reads: vec![Path::default()],
            condition: None,
            overwrites: false,
            is_enabled: true,
        });
    }

    /// Once one patch is missing from the object, a failure of a later one proves nothing.
    fn tolerate(&mut self, field: Field<'r>, failure: TemplateFailure, patch: String) -> Result<(), PatchFailure<'r>> {
        match failure {
            TemplateFailure::Invalid(_) if self.copy.obscurity().is_some() => {}
            TemplateFailure::Invalid(cause) => {
                return Err(PatchFailure(
                    field,
                    format!("the patch {patch} fails on the {}: {cause}", self.copy.kind()),
                ));
            }
            TemplateFailure::Unsupported(cause) => {
                self.copy.doubts.push(Doubt::Unpatched(format!("infragate cannot run the patch {patch}: {cause}")));
            }
        }
        Ok(())
    }

    fn is_selected_by(&self, selector: PatchSelector<'r>) -> bool {
        let is_of_type = |key| selector.0.get(key).str() == self.copy.object.text_at(key);
        let is_in_place = || match (self.copy.slot.role, self.scope.group) {
            _ if self.copy.slot.part == Part::InfrastructureCluster => selector.infrastructure_cluster().is_true(),
            (Role::ControlPlane, _) | (_, None) => selector.control_plane().is_true(),
            (_, Some(pool)) => selector.worker_patterns().any(|pattern| PatchSelector::names_class(pattern, pool)),
        };
        is_of_type("kind") && is_of_type("apiVersion") && is_in_place()
    }

    fn evaluate_condition(&self, source: &str) -> (Result<bool, TemplateFailure>, Vec<Path>) {
        let template = parse(source);
        let spend = |steps| self.reader.spend_steps(steps);
        (template.clone().and_then(|it| it.is_true(self.scope.template_data(), &spend)), reads_of(&template))
    }

    /// Returns the path that the operation wrote, and the variables that it reads.
    fn run(&mut self, operation: Field<'r>, is_enabled: bool) -> (Result<Option<Path>, TemplateFailure>, Vec<Path>) {
        let [op, path] = ["op", "path"].map(|key| operation.get(key).text());
        let value_from = |key| operation.get("valueFrom").get(key).non_empty().filter(|_| op != "remove");
        let (variable, template) = (value_from("variable").map(variable_path), value_from("template").map(parse));
        let reads = variable.iter().cloned().chain(template.iter().flat_map(reads_of)).collect();
        if !is_enabled {
            return (Ok(None), reads);
        }
        let value = match (variable, template) {
            (Some(path), _) => self.scope.values.follow(&path.0).cloned().ok_or_else(|| {
                TemplateFailure::Invalid(format!("the variable {} is not set", text::quoted(&path.to_string())))
            }),
            (_, Some(template)) => {
                template.and_then(|it| it.value(self.scope.template_data(), &|steps| self.reader.spend_steps(steps)))
            }
            _ => Ok(operation.get("value").json().cloned().unwrap_or_default()),
        };
        let written = value.and_then(|value: Json<'r>| {
            self.reader.spend_steps(value.memory() / BYTES_PER_STEP);
            json_patch::apply(&mut self.copy.object, op, path, value).map_err(|fault| self.describe(fault))
        });
        (written.map(Some), reads)
    }

    fn describe(&self, fault: PatchFault) -> TemplateFailure {
        let written = self.copy.provenance.template.and_then(|(_, template)| template.json());
        TemplateFailure::Invalid(match fault {
            PatchFault::Missing(path) if written.and_then(|it| it.follow(&path.0)).is_some_and(Json::is_zero) => {
                format!("the template has no {path}, since Cluster API drops empty fields when it converts a template")
            }
            PatchFault::Missing(path) => format!("the template has no {path}"),
            PatchFault::Other(problem) => problem,
        })
    }
}

fn parse(source: &str) -> Parsed {
    PARSED.with_borrow_mut(|(parsed, bytes)| {
        if let Some(known) = parsed.get(source) {
            return known.clone();
        }
        if *bytes > MAX_CACHED_BYTES {
            (*parsed, *bytes) = Default::default();
        }
        *bytes += source.len();
        parsed.entry(source.into()).or_insert(PatchTemplate::parse(source).map(Rc::new)).clone()
    })
}

fn reads_of(template: &Parsed) -> Vec<Path> {
    let path = |keys: &Vec<String>| Path(keys.iter().map(|key| Segment::Key(key.into())).collect());
    template.as_ref().map_or_else(|_| vec![Path::default()], |template| template.reads().iter().map(path).collect())
}

/// Such as `network.subnets[0].id`.
fn variable_path(text: &str) -> Path {
    let mut path = Path::default();
    for part in text.split('.') {
        let indexed = part.strip_suffix(']').and_then(|part| part.split_once('['));
        match indexed.and_then(|(key, index)| Some((key, index.parse().ok()?))) {
            Some((key, index)) => path.0.extend([Segment::Key(key.into()), Segment::Index(index)]),
            None => path.0.push(Segment::Key(part.into())),
        }
    }
    path
}
