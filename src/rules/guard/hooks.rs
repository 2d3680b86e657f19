//! When the API server calls us, and what it does if we are down.
//!
//! Every entry runs all of the pack's rules, so the conditions exclude one another. Those that
//! fail closed match only what is about to be refused: an outage blocks nothing else.

use crate::engine::Hook;

/// CEL: the stored object is protected.
macro_rules! protected {
    () => {
        "(oldObject.metadata.?labels[?'infragate.io/protect'].orValue('') == 'true' || \
         oldObject.metadata.?annotations[?'infragate.io/protect'].orValue('') == 'true' || \
         oldObject.metadata.?labels[?'giantswarm.io/prevent-deletion'].hasValue())"
    };
}

/// CEL: `clusterctl move` has not marked the object.
macro_rules! staying {
    ($object:literal) => {
        concat!("!", $object, ".metadata.?annotations[?'clusterctl.cluster.x-k8s.io/delete-for-move'].hasValue()")
    };
}

pub const PROTECTED: Hook = Hook {
    name: "protected",
    fails_open: false,
    condition: Some(concat!(protected!(), " && ", staying!("oldObject"))),
};

pub const PARTS: Hook = Hook {
    name: "parts",
    fails_open: true,
    condition: Some(concat!("!", protected!(), " && ", staying!("oldObject"))),
};

pub const NAMESPACES: Hook = Hook { name: "namespaces", fails_open: true, condition: None };

pub const WORKERS: Hook = Hook {
    name: "workers",
    fails_open: false,
    condition: Some(concat!(
        protected!(),
        " && ",
        staying!("object"),
        " && ['machineDeployments', 'machinePools'].exists(pools, \
         oldObject.?spec.?topology.?workers[?pools].orValue([]).exists(old, \
         !object.?spec.?topology.?workers[?pools].orValue([]).exists(kept, kept.name == old.name)))"
    )),
};
