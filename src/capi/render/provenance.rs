//! Which of the user's fields each field of a rendered object comes from.

use std::rc::Rc;

use super::scope::{BUILTIN, Scope};
use crate::capi::Reference;
use crate::engine::Field;
use crate::json::{Json, Path, Segment};

/// Marks that people and tools put on a Cluster for our sake or for a move. No patch is taken to read them.
const INERT_PREFIXES: [&str; 2] = ["infragate.io/", "clusterctl.cluster.x-k8s.io/"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputSource<'r> {
    Cluster,
    Class,
    Template(Reference<'r>),
}

/// A field of the user's that bears on a rendered one.
#[derive(Clone)]
pub struct Input<'r> {
    pub source: InputSource<'r>,
    pub path: Path,
    /// What it is, in terms that stay the same when list entries move.
    role: Path,
    value: Json<'r>,
}

/// One operation of a patch that selects the object.
pub(super) struct PatchWrite<'r> {
    /// In the template. An external patch has the root.
    pub target: Path,
    /// The operation, or the whole of an external patch.
    pub operation: Field<'r>,
    pub reads: Vec<Path>,
    pub condition: Option<(Field<'r>, Rc<[Path]>)>,
    /// It was applied, and left nothing of what was at its target.
    pub overwrites: bool,
    pub is_enabled: bool,
}

#[derive(Default)]
pub struct Provenance<'r> {
    pub(super) template: Option<(Reference<'r>, Field<'r>)>,
    /// Whether the object is made of its template's `spec.template`, and is not a copy of the whole.
    pub(super) is_unwrapped: bool,
    pub(super) scope: Option<Rc<Scope<'r>>>,
    pub(super) patches: Vec<PatchWrite<'r>>,
    /// What the controller sets whatever the patches say, by its path in the object.
    pub(super) settings: Vec<(Path, InputSource<'r>, Field<'r>)>,
}

impl<'r> Provenance<'r> {
    /// What supplies the value at `path`, the most direct input first.
    pub fn suppliers(&self, path: &Path) -> Vec<Input<'r>> {
        let mut inputs = self.inputs(path, |write| write.is_enabled, true);
        // A variable that is not set has no line to point at, while the patch that reads it has.
        inputs.sort_by_key(|input| input.source == InputSource::Cluster && input.value == Json::Null);
        inputs
    }

    /// The edits since `earlier` that bear on `path`: those of inputs that are new or changed, and those of inputs
    /// that are gone.
    pub fn edits(&self, earlier: &Self, path: &Path) -> (Vec<Input<'r>>, Vec<Input<'r>>) {
        let unmatched = |ours: &Self, theirs: &Self| {
            let (mut inputs, others) = (ours.inputs(path, |_| true, true), theirs.inputs(path, |_| true, false));
            inputs
                .retain(|input| !others.iter().any(|other| (&other.role, &other.value) == (&input.role, &input.value)));
            inputs
        };
        let (changed, mut gone) = (unmatched(self, earlier), unmatched(earlier, self));
        gone.retain(|input| changed.iter().all(|other| other.role != input.role));
        (changed, gone)
    }

    /// Notes that the map at `path` holds the members of these fields, among others.
    pub(super) fn note_merged(&mut self, path: &str, fields: [(InputSource<'r>, Field<'r>); 2]) {
        for (source, field) in fields {
            for (kind, marks) in field.members() {
                let each = marks.members().map(|(key, mark)| (kind, key, mark));
                self.settings.extend(each.map(|(kind, key, mark)| {
                    (Path::dotted(path).join(&[kind, key].map(|key| Segment::Key(key.into()))), source, mark)
                }));
            }
        }
    }

    /// Notes that the object comes from a template which is not at hand, and which the class names in `reference`.
    pub(super) fn note_unseen(&mut self, reference: Field<'r>) {
        self.settings.push((Path::default(), InputSource::Class, reference));
    }

    /// The paths in the object that a patch or a setting writes.
    pub fn written_paths(&self) -> impl Iterator<Item = Path> {
        let patched = self.patches.iter().filter(|write| write.is_enabled).map(|write| self.in_object(&write.target));
        patched.chain(self.settings.iter().map(|(path, ..)| path.clone()))
    }

    pub fn template(&self) -> Option<Reference<'r>> {
        self.template.map(|(reference, _)| reference)
    }

    pub(super) fn in_object(&self, in_template: &Path) -> Path {
        Path(in_template.0.iter().skip(if self.is_unwrapped { 2 } else { 0 }).cloned().collect())
    }

    pub fn in_template(&self, in_object: &Path) -> Path {
        if self.is_unwrapped { Path::dotted("spec.template").join(&in_object.0) } else { in_object.clone() }
    }

    /// With `stops_when_covered`, what a later write hides is left out.
    fn inputs(&self, path: &Path, counts: fn(&PatchWrite) -> bool, stops_when_covered: bool) -> Vec<Input<'r>> {
        let mut inputs = Vec::new();
        for (target, source, field) in self.settings.iter().filter(|(target, ..)| target.overlaps(path)) {
            inputs.push(Input::of(*source, *field, target.clone()));
            if stops_when_covered && path.0.starts_with(&target.0) && !target.is_root() {
                return inputs;
            }
        }
        let path = self.in_template(path);
        for write in self.patches.iter().rev().filter(|write| counts(write) && write.target.overlaps(&path)) {
            let role = |name| Path::dotted(name).join(&write.target.0);
            inputs.extend(self.variables(&write.reads));
            inputs.push(Input::of(InputSource::Class, value_of(write.operation), role("patch")));
            if let Some((condition, reads)) = &write.condition {
                inputs.extend(self.variables(reads));
                inputs.push(Input::of(InputSource::Class, *condition, role("condition")));
            }
            if stops_when_covered && write.overwrites && path.0.starts_with(&write.target.0) {
                return inputs;
            }
        }
        inputs.extend(self.template.map(|(reference, template)| {
            let value = template.json().and_then(|template| template.follow(&path.0)).cloned().unwrap_or_default();
            Input { source: InputSource::Template(reference), path, role: Path::dotted("template"), value }
        }));
        inputs
    }

    /// The user's own variables come before the builtins.
    fn variables(&self, reads: &[Path]) -> Vec<Input<'r>> {
        let Some(scope) = &self.scope else { return Vec::new() };
        let (builtins, own): (Vec<_>, Vec<_>) =
            reads.iter().flat_map(|path| spelt_out(scope, path)).partition(is_builtin);
        own.iter().map(|path| variable(scope, path)).chain(builtins.iter().map(|path| builtin(scope, path))).collect()
    }
}

impl<'r> Input<'r> {
    fn of(source: InputSource<'r>, field: Field<'r>, role: Path) -> Self {
        Self { source, path: field.path(), role, value: field.json().cloned().unwrap_or_default() }
    }
}

fn value_of(operation: Field<'_>) -> Field<'_> {
    let sources = ["value", "valueFrom.variable", "valueFrom.template"];
    sources.into_iter().find_map(|path| operation.at(path).present()).unwrap_or(operation)
}

fn is_builtin(path: &Path) -> bool {
    matches!(path.0.first(), Some(Segment::Key(name)) if name == BUILTIN)
}

/// A read of everything, or of a whole group of builtins, stands for a read of each of its parts.
fn spelt_out(scope: &Scope, path: &Path) -> Vec<Path> {
    let child = |key: &str| path.join(&[Segment::Key(key.into())]);
    let children: Vec<_> = match path.0.len() {
        0 => scope.variables.keys().copied().chain([BUILTIN]).map(child).collect(),
        1 | 2 if is_builtin(path) => {
            scope.values.follow(&path.0).into_iter().flat_map(Json::members).map(|(key, _)| child(key)).collect()
        }
        _ => return vec![path.clone()],
    };
    children.iter().flat_map(|child| spelt_out(scope, child)).collect()
}

fn variable<'r>(scope: &Scope<'r>, read: &Path) -> Input<'r> {
    let (role, below) = (Path::dotted("variable").join(&read.0), read.0.get(1..).unwrap_or_default());
    let variable = read.keys().next().and_then(|name| match name {
        Segment::Key(name) => scope.variables.get(name.as_str()),
        Segment::Index(_) => None,
    });
    let value = variable.and_then(|variable| variable.value.follow(below)).cloned().unwrap_or_default();
    let given = variable.and_then(|variable| variable.given);
    let is_written = given.and_then(Field::json).is_some_and(|given| given.follow(below).is_some());
    let (source, path) = match (given, variable.and_then(|variable| variable.definition)) {
        (_, Some(definition)) if !is_written && value != Json::Null => {
            (InputSource::Class, definition.default_at(below))
        }
        (Some(given), _) => (InputSource::Cluster, given.path().join(below)),
        _ => (InputSource::Cluster, Path::dotted("spec.topology.variables")),
    };
    Input { source, path, role, value }
}

fn builtin<'r>(scope: &Scope<'r>, read: &Path) -> Input<'r> {
    let key = |depth| match read.0.get(depth) {
        Some(Segment::Key(key)) => key.as_str(),
        _ => "",
    };
    let topology = scope.cluster.at("spec.topology");
    let group = scope.group.map_or(topology, |group| group.field);
    let field = match (key(1), key(2), key(3)) {
        (_, "version", _) | (_, "topology", "version") => topology.get("version"),
        ("cluster", "topology", _) => topology,
        ("cluster", "network", _) => scope.cluster.at("spec.clusterNetwork"),
        ("cluster", "metadata", _) => scope.cluster.get("metadata"),
        ("cluster", name, _) => scope.cluster.get("metadata").member(name),
        (_, name @ ("replicas" | "class" | "metadata"), _) => group.member(name),
        _ => group,
    };
    let mut value = scope.values.follow(&read.0).cloned().unwrap_or_default();
    if (key(2), key(3)) == ("metadata", "") {
        let marks = value.members().flat_map(|(kind, marks)| marks.members().map(move |mark| (kind, mark)));
        let heeded = marks.filter(|(_, (key, _))| !INERT_PREFIXES.iter().any(|prefix| key.starts_with(prefix)));
        value = Json::object(heeded.map(|(kind, (key, value))| (format!("{kind} {key}"), value.clone())));
    }
    Input { source: InputSource::Cluster, path: field.path(), role: read.clone(), value }
}
