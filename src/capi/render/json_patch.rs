//! The three JSON Patch operations that a ClusterClass may use.

use json_patch::jsonptr::Pointer;

use crate::json::{Json, Path, Segment};

pub(super) enum PatchFault {
    Missing(Path),
    /// Holds a phrase.
    Other(String),
}

impl From<&str> for PatchFault {
    fn from(problem: &str) -> Self {
        Self::Other(problem.into())
    }
}

/// Applies one operation, and returns the path that it wrote. An entry that is added to a list or removed from it
/// moves the others, so that path is the list's.
pub(super) fn apply<'r>(
    document: &mut Json<'r>,
    operation: &str,
    path: &str,
    value: Json<'r>,
) -> Result<Path, PatchFault> {
    let pointer = Pointer::parse(path).map_err(|_| "its path is not a JSON pointer")?;
    let (parents, last) = pointer.split_back().ok_or("its path is empty")?;
    let (mut node, mut written) = (document, Path::default());
    for token in parents.tokens() {
        let key = token.decoded();
        let (segment, child) = match (node, key.parse()) {
            (Json::List(items), Ok(index)) => (Segment::Index(index), items.get_mut(index)),
            (Json::Map(members), _) => (Segment::Key(key.as_ref().into()), members.get_mut(&key)),
            _ => (Segment::Key(key.as_ref().into()), None),
        };
        written.0.push(segment);
        node = child.filter(|child| **child != Json::Null).ok_or_else(|| PatchFault::Missing(written.clone()))?;
    }
    let key = last.decoded();
    let missing = |written: &Path| PatchFault::Missing(written.join(&[Segment::Key(key.as_ref().into())]));
    match (node, operation) {
        (Json::Map(members), "add") => *members.entry(&key) = value,
        (Json::Map(members), "replace") => *members.get_mut(&key).ok_or_else(|| missing(&written))? = value,
        (Json::Map(members), "remove") => drop(members.remove(&key).ok_or_else(|| missing(&written))?),
        (Json::List(items), _) => {
            let index = if key == "-" { Some(items.len()) } else { key.parse().ok() };
            match (operation, index) {
                ("add", Some(index)) if index <= items.len() => items.insert(index, value),
                ("replace", Some(index)) if index < items.len() => items[index] = value,
                ("remove", Some(index)) if index < items.len() => drop(items.remove(index)),
                _ => return Err(missing(&written)),
            }
            return Ok(written);
        }
        (Json::Map(_), _) => return Err("its op is not add, replace or remove".into()),
        _ => return Err(PatchFault::Other(format!("{written} is neither an object nor a list"))),
    }
    written.0.push(Segment::Key(key.into()));
    Ok(written)
}

/// What an operation would write, for one that is not applied.
pub(super) fn target(path: &str) -> Path {
    let keys = Pointer::parse(path).into_iter().flat_map(Pointer::tokens).map(|token| token.decoded().into_owned());
    Path(
        keys.take_while(|key| key != "-" && key.parse::<usize>().is_err())
            .map(|key| Segment::Key(key.into()))
            .collect(),
    )
}
