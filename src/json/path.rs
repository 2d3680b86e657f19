//! Where a value is in a document.

use std::fmt;

use compact_str::CompactString;

use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Segment {
    Key(CompactString),
    Index(usize),
}

/// Shown as Kubernetes shows it: `spec.subnets[1].id`, `metadata.labels[example.com/team]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub Vec<Segment>);

impl Path {
    pub fn dotted(path: &str) -> Self {
        Self(path.split_terminator('.').map(|key| Segment::Key(key.into())).collect())
    }

    pub fn join(&self, below: &[Segment]) -> Self {
        Self([&self.0, below].concat())
    }

    /// Whether one of the two is the other, or lies inside it.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours == theirs)
    }

    /// About how much memory its segments take.
    pub fn bytes(&self) -> usize {
        let key_bytes = |segment: &Segment| if let Segment::Key(key) = segment { key.len() } else { 0 };
        self.0.iter().map(|segment| size_of::<usize>() + key_bytes(segment)).sum()
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys alone, for telling that a list entry has only moved.
    pub fn keys(&self) -> impl Iterator<Item = &Segment> {
        self.0.iter().filter(|segment| matches!(segment, Segment::Key(_)))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Key(key) if !is_identifier(key) => {
                    write!(f, "[{}]", text::shown(key))?;
                }
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => f.write_str(".").and_then(|()| f.write_str(key))?,
            }
        }
        Ok(())
    }
}

fn is_identifier(key: &str) -> bool {
    (1..=63).contains(&key.len()) && !text::has_byte(key, |byte| !byte.is_ascii_alphanumeric() && byte != b'_')
}
