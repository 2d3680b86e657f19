//! KubeadmConfig and its template. A control plane's `kubeadmConfigSpec` gets the same rules.

use std::collections::HashSet;

use super::checks;
use crate::capi;
use crate::capi::layout::KubeadmConfig;
use crate::engine::{CREATE_UPDATE, Context, Field, Rule, Table};

pub const TABLE: Table = Table {
    kind: capi::KUBEADM_CONFIG,
    root: "spec",
    mutate: &[],
    validate: &[
        FILES.on(CREATE_UPDATE),
        USERS.on(CREATE_UPDATE),
        DISK_LAYOUT.on(CREATE_UPDATE),
        DISCOVERY.on(CREATE_UPDATE),
        FORMATS.on(CREATE_UPDATE),
        IGNITION.on(CREATE_UPDATE),
        IGNITION_GATE.on(CREATE_UPDATE),
    ],
};

pub const TEMPLATE_TABLE: Table = Table {
    kind: capi::KUBEADM_CONFIG_TEMPLATE,
    root: "spec.template.spec",
    mutate: &[],
    validate: &[
        TEMPLATE_METADATA.on(CREATE_UPDATE),
        FILES.on(CREATE_UPDATE),
        USERS.on(CREATE_UPDATE),
        DISK_LAYOUT.on(CREATE_UPDATE),
        DISCOVERY.on(CREATE_UPDATE),
        FORMATS.on(CREATE_UPDATE),
        IGNITION.on(CREATE_UPDATE),
        IGNITION_GATE.on(CREATE_UPDATE),
    ],
};

pub const TEMPLATE_METADATA: Rule = Rule::new(
    "capi.common.template-metadata",
    "The labels and annotations in a template's `spec.template.metadata` are valid in Kubernetes.",
    "The API server would refuse every object that is made from the template.",
    |cx| {
        checks::object_meta(cx.object().at("spec.template.metadata"));
        Ok(())
    },
);

pub const FILES: Rule = Rule::new(
    "capi.kubeadmconfig.files",
    "No two files have the same `path`, and none has both `content` and `contentFrom`.",
    "One of the two contents would be lost.",
    |cx| {
        let mut paths = HashSet::new();
        for file in config(cx).get("files").items() {
            check_one_source(file, "content", "contentFrom");
            let path = file.get("path");
            if !paths.insert(path.text()) {
                path.deny("is the path of an earlier file too", "Merge the two files, or move one.");
            }
        }
        Ok(())
    },
);

pub const USERS: Rule = Rule::new(
    "capi.kubeadmconfig.users",
    "No user has both `passwd` and `passwdFrom`.",
    "One of the two passwords would be ignored.",
    |cx| {
        config(cx).get("users").items().for_each(|user| check_one_source(user, "passwd", "passwdFrom"));
        Ok(())
    },
);

fn check_one_source(entry: Field, inline: &'static str, from_secret: &'static str) {
    let parts = ["name", "key"].map(|key| entry.get(from_secret).get("secret").get(key));
    if parts.iter().all(|part| part.is_unset()) {
        return;
    }
    if entry.get(inline).is_set() {
        entry.deny(format!("has both {inline} and {from_secret}"), "Remove one of them.");
    }
    for part in parts.into_iter().filter(|part| part.is_unset()) {
        part.deny("is required", "Name both the Secret and the key in it.");
    }
}

pub const DISK_LAYOUT: Rule = Rule::new(
    "capi.kubeadmconfig.disk-layout",
    "The percentages of a `diskLayout` add up to at most 100.",
    "The partitions would not fit on the disk.",
    |cx| {
        for layout in config(cx).at("diskSetup.partitions").items().map(|disk| disk.get("diskLayout")) {
            let total = layout.items().filter_map(|part| part.get("percentage").int()).fold(0, i64::saturating_add);
            if total > 100 {
                layout.deny(format!("adds up to {total}% of the disk"), "Make the partitions smaller.");
            }
        }
        Ok(())
    },
);

pub const DISCOVERY: Rule = Rule::new(
    "capi.kubeadmconfig.discovery",
    "The user of a discovery kubeconfig does not have both `authProvider` and `exec`.",
    "A kubeconfig can authenticate in only one of these ways.",
    |cx| {
        let user = config(cx).at("joinConfiguration.discovery.file.kubeConfig.user");
        if has_content(user.get("authProvider")) && has_content(user.get("exec")) {
            user.deny("has both authProvider and exec", "Remove one of them.");
        }
        Ok(())
    },
);

pub const FORMATS: Rule = Rule::new(
    "capi.kubeadmconfig.formats",
    "A bootstrap token has kubeadm's form. In v1beta1, each timeout is a duration such as `10m`.",
    "The schema takes any text there, but Cluster API cannot read the object.",
    |cx| {
        let config = KubeadmConfig::of(cx.object());
        config.timeouts().for_each(checks::duration);
        for token in config.bootstrap_tokens().map(|entry| entry.get("token")) {
            if token.str().is_some_and(|text| !is_bootstrap_token(text)) {
                let remedy = "Write 6 lower-case letters or digits, a dot, and 16 more.";
                token.deny("is not a bootstrap token", remedy).hide_value();
            }
        }
        Ok(())
    },
);

fn is_bootstrap_token(text: &str) -> bool {
    let is_part = |part: &str, length| {
        part.len() == length && part.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    text.split_once('.').is_some_and(|(id, secret)| is_part(id, 6) && is_part(secret, 16))
}

pub const IGNITION: Rule = Rule::new(
    "capi.kubeadmconfig.ignition",
    "`ignition` needs the `format` `ignition`. That format excludes `bootCommands`, gzipped files, inactive users, \
     partition tables other than `gpt`, and a filesystem's `partition` and `replaceFS`.",
    "Only cloud-init can carry these out.",
    |cx| {
        let config = config(cx);
        if config.get("format").text() == "ignition" {
            for field in only_for_cloud_init(config) {
                field.deny("cannot be used with the format ignition", "Remove it, or use the format cloud-config.");
            }
        } else if has_ignition_settings(config) {
            config.get("format").deny("must be ignition when ignition is set", "Set it, or remove ignition.");
        }
        Ok(())
    },
);

fn only_for_cloud_init(config: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    let each = move |list, key| config.at(list).items().map(move |entry| entry.get(key));
    let encodings = each("files", "encoding").filter(|encoding| matches!(encoding.text(), "gzip" | "gzip+base64"));
    let tables = each("diskSetup.partitions", "tableType").filter(|table| table.text() != "gpt");
    let filesystems = each("diskSetup.filesystems", "partition").chain(each("diskSetup.filesystems", "replaceFS"));
    let others = each("users", "inactive").chain([config.get("bootCommands")]);
    encodings.chain(tables).chain(filesystems).chain(others).filter(|field| field.is_set())
}

pub const IGNITION_GATE: Rule = Rule::new(
    "capi.kubeadmconfig.ignition-gate",
    "Reports the `format` `ignition` as not checked. Turn it off if your Cluster API has the feature gate \
     `KubeadmBootstrapFormatIgnition`.",
    "Cluster API refuses the format without that gate, and manifests do not show whether it is on.",
    |cx| {
        let format = config(cx).get("format");
        if format.text() == "ignition" {
            checks::needs_gate(format, "KubeadmBootstrapFormatIgnition");
        }
        Ok(())
    },
);

fn has_ignition_settings(config: Field) -> bool {
    has_content(config.at("ignition.containerLinuxConfig"))
}

/// Whether a member of the object is set. Cluster API cannot tell any other object from an absent one.
pub fn has_content(object: Field) -> bool {
    object.members().any(|(_, member)| member.is_set())
}

fn config<'r>(cx: &'r Context) -> Field<'r> {
    KubeadmConfig::of(cx.object()).spec
}
