//! Who may call the cluster: aws-auth mappings and EKS access entries.

use crate::engine::{Field, Rule, Shape};
use crate::packs::capa::common::deny_removal;

const MODE: &str = "accessConfig.authenticationMode";

pub const IAM_MAPPINGS: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.iam-mappings",
    "Each mapping in `iamAuthenticatorConfig` must have a `username`, `groups`, and the ARN of an IAM role or user.",
    "CAPA writes the mappings to the cluster's `aws-auth` ConfigMap, and refuses to write an incomplete one.",
    |cx| {
        let config = cx.spec().get("iamAuthenticatorConfig");
        config.get("mapRoles").items().for_each(|mapping| check_mapping(mapping, "rolearn", "role/"));
        config.get("mapUsers").items().for_each(|mapping| check_mapping(mapping, "userarn", "user/"));
        Ok(())
    },
);

fn check_mapping(mapping: Field, arn_key: &'static str, resource_type: &str) {
    let [arn, username, groups] = [arn_key, "username", "groups"].map(|key| mapping.get(key));
    let resource = arn.text().strip_prefix("arn:").and_then(|rest| rest.splitn(5, ':').nth(4));
    if !resource.is_some_and(|resource| resource.contains(resource_type)) {
        arn.deny(
            format!("is not the ARN of an IAM {}", resource_type.trim_end_matches('/')),
            format!("Write it as arn:aws:iam::ACCOUNT:{resource_type}NAME."),
        );
    }
    if username.text().trim().is_empty() {
        username.deny("is required", "Set the user name to use in Kubernetes.").decided_by(&[arn]);
    }
    if groups.is_unset() {
        groups.deny("is required", "List at least one Kubernetes group.").decided_by(&[arn]);
    }
}

pub const CREATOR_ADMIN: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.creator-admin",
    "`accessConfig.bootstrapClusterCreatorAdminPermissions` cannot be false if the authentication mode is \
     `config_map`.",
    "In that mode, access is granted only from inside the cluster, so nobody could get into a new cluster to grant it.",
    |cx| {
        let is_admin = cx.spec().at("accessConfig.bootstrapClusterCreatorAdminPermissions");
        if is_admin.bool() == Some(false) && cx.spec().at(MODE).text() == "config_map" {
            is_admin.deny(
                "cannot be false while authenticationMode is config_map",
                "Remove it, or use the mode api or api_and_config_map.",
            );
        }
        Ok(())
    },
);

pub const CONFIG: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.access-config",
    "`accessConfig` cannot be removed. Its `authenticationMode` can change only in the order `config_map`, \
     `api_and_config_map`, `api`.",
    "EKS cannot go back to an earlier authentication mode.",
    |cx| {
        let (config, mode) = (cx.spec().get("accessConfig"), cx.spec().at(MODE));
        deny_removal(config, "Restore it, with the cluster's current authenticationMode.");
        if config.is_present()
            && matches!((mode.old().text(), mode.text()), ("api", _) | ("api_and_config_map", "config_map"))
        {
            mode.deny_changes(&Shape::Scalar, "Restore it: EKS cannot go back to an earlier mode.");
        }
        Ok(())
    },
);

pub const ENTRIES_MODE: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.access-entries-mode",
    "`accessEntries` need the authentication mode `api` or `api_and_config_map`.",
    "EKS has no access entries in the mode `config_map`, so they would grant nothing.",
    |cx| {
        let (entries, mode) = (cx.spec().get("accessEntries"), cx.spec().at(MODE));
        if entries.is_set() && !matches!(mode.text(), "api" | "api_and_config_map") {
            entries.deny(format!("do not work while {MODE} is {mode}"), "Use the mode api or api_and_config_map.");
        }
        Ok(())
    },
);

pub const ENTRIES_EC2: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.access-entries-ec2",
    "An access entry of type `ec2_linux` or `ec2_windows` cannot have `kubernetesGroups` or `accessPolicies`.",
    "These entries are for nodes. EKS gives them their permissions itself, and refuses any others.",
    |cx| {
        let is_for_nodes = |entry: &Field| matches!(entry.get("type").text(), "ec2_linux" | "ec2_windows");
        for entry in cx.spec().get("accessEntries").items().filter(is_for_nodes) {
            for grant in [entry.get("kubernetesGroups"), entry.get("accessPolicies")] {
                if grant.is_set() {
                    let problem = format!("cannot be set for type {}", entry.get("type"));
                    grant
                        .deny(problem, "Remove it, or use type standard.")
                        .decided_by(&[entry.get("principalARN"), grant]);
                }
            }
        }
        Ok(())
    },
);

pub const ENTRIES_SCOPE: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.access-entries-scope",
    "An access scope of type `namespace` must list `namespaces`.",
    "The policy would apply to no namespace.",
    |cx| {
        for entry in cx.spec().get("accessEntries").items() {
            for policy in entry.get("accessPolicies").items() {
                let (kind, namespaces) = (policy.at("accessScope.type"), policy.at("accessScope.namespaces"));
                if kind.text() == "namespace" && namespaces.is_unset() {
                    namespaces
                        .deny("is required for type namespace", "List at least one, or use type cluster.")
                        .decided_by(&[entry.get("principalARN"), policy.get("policyARN")]);
                }
            }
        }
        Ok(())
    },
);
