//! The rules on DELETE.

use super::clusters::{self, CLUSTERS};
use super::hooks;
use super::kubectl::Target;
use super::protection::{Protected, admit_if_moved};
use crate::config::Mode;
use crate::engine::Rule;
use crate::rules::ALLOW_DESTROY;

/// The value of `infragate.io/allow-destroy` that releases one part.
const ON_DELETION: &str = "on-deletion";

pub const PROTECTED: Rule = Rule::new(
    "guard.delete.protected",
    "A Cluster or part cannot be deleted while it has the label or annotation `infragate.io/protect: \"true\"`, \
     or the label `giantswarm.io/prevent-deletion`.",
    |cx| {
        admit_if_moved(cx)?;
        if let Some(protected) = Protected::of(cx.object(), Target::under_review(cx)) {
            cx.object().deny(protected.to_string(), protected.how_to_lift());
        }
        Ok(())
    },
)
.registered_as(&hooks::PROTECTED);

pub const PART: Rule = Rule::new(
    "guard.delete.part",
    "A part of a protected Cluster cannot be deleted, unless the Cluster is being deleted, the part is annotated \
     `infragate.io/allow-destroy: on-deletion`, or the user is in `guard.controllers`.",
    |cx| {
        admit_if_moved(cx)?;
        let is_released = cx.annotation(ALLOW_DESTROY).text() == ON_DELETION;
        if is_released || cx.config.guard.controllers.contains(&cx.user().username) {
            return Ok(());
        }
        let part = Target::under_review(cx);
        for cluster in clusters::relying_on_part(cx)?.into_iter().filter_map(Protected::cluster) {
            let release = part.annotate(ALLOW_DESTROY, ON_DELETION);
            cx.object().deny(
                format!("{cluster}, and {part} is part of it"),
                format!("To delete this part alone, first run `{release}`. {}", cluster.how_to_lift()),
            );
        }
        Ok(())
    },
)
.looks_up(const { &[&CLUSTERS] })
.registered_as(&hooks::PARTS);

pub const ORDER: Rule = Rule::new(
    "guard.delete.order",
    "An infrastructure cluster or control plane is not deleted before its Cluster, since deletion in that order \
     gets stuck.",
    |cx| {
        admit_if_moved(cx)?;
        for cluster in clusters::relying_on_part(cx)?.into_iter().map(Target::cluster) {
            cx.object().deny(
                format!("{cluster} still needs {}, and deletion in this order gets stuck", Target::under_review(cx)),
                format!("To remove the whole cluster, run `{}` instead.", cluster.command("delete", &[])),
            );
        }
        Ok(())
    },
)
.by_default(Mode::Warn)
.looks_up(const { &[&CLUSTERS] })
.registered_as(&hooks::PARTS);

pub const NAMESPACE: Rule =
    Rule::new("guard.delete.namespace", "A Namespace cannot be deleted while it holds a protected Cluster.", |cx| {
        admit_if_moved(cx)?;
        for cluster in clusters::within(cx, cx.name())?.into_iter().filter_map(Protected::cluster) {
            cx.object().deny(format!("{cluster}, and would be deleted with this Namespace"), cluster.how_to_lift());
        }
        Ok(())
    })
    .looks_up(const { &[&CLUSTERS] })
    .registered_as(&hooks::NAMESPACES);
