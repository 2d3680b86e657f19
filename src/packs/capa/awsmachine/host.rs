//! Machines on Dedicated Hosts.

use crate::engine::{Field, Rule};

const DYNAMIC: &str = "dynamicHostAllocation";

pub const EXCLUSIVE: Rule = Rule::new(
    "capa.awsmachine.host-exclusive",
    "`hostID` and `dynamicHostAllocation` cannot both be set.",
    "One names an existing Dedicated Host and the other asks CAPA to allocate a new one, but an instance runs on only \
     one host.",
    |cx| {
        if let [Some(id), Some(dynamic)] = sources(cx.spec()) {
            id.deny(format!("cannot be set together with {DYNAMIC}"), "Remove one of the two.");
            dynamic.deny("cannot be set together with hostID", "Remove one of the two.").decided_by(&[id]);
        }
        Ok(())
    },
);

pub const TENANCY: Rule = Rule::new(
    "capa.awsmachine.host-tenancy",
    "`hostID` and `dynamicHostAllocation` need `tenancy: host`.",
    "An instance runs on a Dedicated Host only if its tenancy is `host`.",
    |cx| {
        for source in sources(cx.spec()).into_iter().flatten() {
            require_host(source, cx.spec(), "tenancy");
        }
        Ok(())
    },
);

pub const AFFINITY: Rule = Rule::new(
    "capa.awsmachine.host-affinity",
    "`hostAffinity: host` needs `tenancy: host`. An existing object that already breaks this rule can still be \
     updated.",
    "The affinity ties an instance to its Dedicated Host, and it has one only if its tenancy is `host`.",
    |cx| {
        // `host` was once the CRD's default, so many stored machines have it without the tenancy.
        let (spec, old) = (cx.spec(), cx.spec().old());
        let is_inherited = is_host(old, "hostAffinity") && !is_host(old, "tenancy");
        if is_host(spec, "hostAffinity") && !is_inherited {
            require_host(spec.get("hostAffinity"), spec, "tenancy");
        }
        Ok(())
    },
);

pub const DYNAMIC_AFFINITY: Rule = Rule::new(
    "capa.awsmachine.dynamic-host-affinity",
    "`dynamicHostAllocation` needs `hostAffinity: host`.",
    "Without the affinity, a restarted instance can move to another host, and the one allocated for it stays allocated \
     but unused.",
    |cx| {
        if let Some(dynamic) = cx.spec().get(DYNAMIC).present() {
            require_host(dynamic, cx.spec(), "hostAffinity");
        }
        Ok(())
    },
);

pub const REQUIRED: Rule = Rule::new(
    "capa.awsmachinetemplate.host-required",
    "`hostAffinity: host` needs a `hostID` or `dynamicHostAllocation`.",
    "CAPA's own webhook requires a template to say which Dedicated Host its machines are tied to. It gives no further \
     reason.",
    |cx| {
        let spec = cx.spec();
        if is_host(spec, "hostAffinity") && matches!(sources(spec), [None, None]) {
            spec.get("hostID").deny(
                "is required for hostAffinity host",
                format!("Name the host, add {DYNAMIC}, or use hostAffinity default."),
            );
        }
        Ok(())
    },
);

/// The two ways to get a host, each if it is used.
fn sources(spec: Field<'_>) -> [Option<Field<'_>>; 2] {
    [Some(spec.get("hostID")).filter(|id| id.is_set()), spec.get(DYNAMIC).present()]
}

fn is_host(spec: Field, key: &'static str) -> bool {
    spec.get(key).text() == "host"
}

fn require_host(dependent: Field, spec: Field, key: &'static str) {
    if !is_host(spec, key) {
        let problem = format!("needs {key} host, but {key} is {}", spec.get(key));
        dependent.deny(problem, format!("Set {key} to host, or remove this."));
    }
}
