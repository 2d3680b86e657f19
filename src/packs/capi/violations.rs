//! Reports what a variable's schema has against a value.

use crate::engine::Field;
use crate::json::Segment;
use crate::schema::{Violation, Weight};
use crate::text::names_a_credential;

/// Cluster API checks a variable anew on every write, so an unchanged value has no excuse.
pub fn refuses(violation: &Violation) -> bool {
    matches!(violation.weight, Weight::Refusal | Weight::Ratcheted)
}

/// `value` is where the violation's path starts.
pub fn report(variable: &str, value: Field, violation: Violation) {
    let mut is_secret = names_a_credential(variable);
    let field = violation.path.0.iter().fold(value, |field, segment| match segment {
        Segment::Key(key) => {
            is_secret |= names_a_credential(key);
            field.member(key)
        }
        Segment::Index(index) => field.items().nth(*index).unwrap_or(field),
    });
    let finding = match violation.weight {
        Weight::Unchecked => return field.leave_unchecked(violation.problem, violation.remedy),
        _ if refuses(&violation) => field.deny(violation.problem, violation.remedy),
        _ => field.warn(violation.problem, violation.remedy),
    };
    if is_secret {
        finding.hide_value();
    }
}
