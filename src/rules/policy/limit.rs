//! Holds a field to every policy that applies.

use super::origin;
use crate::config::policy::{Globs, Policy};
use crate::engine::{Context, Field, Outcome};
use crate::text;

pub fn policies<'r>(cx: &'r Context) -> impl Iterator<Item = &'r Policy> {
    cx.config.policy.iter().filter(|policy| policy.namespaces.allow(cx.namespace()))
}

/// Denies, or warns where the object's origin excuses it.
pub fn report(cx: &Context, policy: &Policy, field: Field, problem: String, remedy: &str) -> Outcome {
    let excuse = origin::excuse(cx)?;
    let sentences = [Some(remedy), excuse, policy.message.as_deref()].into_iter().flatten();
    // A message that was written as a YAML block has line breaks.
    let remedy = sentences.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    match excuse {
        Some(_) => field.warn(problem, remedy),
        None => field.deny(problem, remedy),
    };
    Ok(())
}

/// One of a policy's lists of allowed values.
pub struct Limit {
    pub noun: &'static str,
    pub globs: fn(&Policy) -> &Globs,
}

/// What it means for a field to be unset.
#[derive(Clone, Copy)]
pub enum Unset {
    Violates,
    Unused,
    /// The controller or AWS picks this value.
    Means(&'static str),
}

impl Limit {
    pub fn check(&self, cx: &Context, field: Field, unset: Unset) -> Outcome {
        let noun = self.noun;
        for policy in policies(cx) {
            let globs = (self.globs)(policy);
            let fault = match (field.non_empty(), unset) {
                (Some(value), _) if !globs.allow(value) => format!("{} is not allowed", text::quoted(value)),
                (None, Unset::Means(value)) if !globs.allow(value) => format!("is unset, which means {value}"),
                (None, Unset::Violates) if globs.is_limit() => "is unset".into(),
                _ => continue,
            };
            let problem = format!("{fault}: the policy limits {noun}s to {globs}");
            report(cx, policy, field, problem, &format!("Set an allowed {noun}."))?;
        }
        Ok(())
    }
}
