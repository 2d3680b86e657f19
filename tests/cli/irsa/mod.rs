//! `infragate irsa`. No test reaches AWS: `update` gets dummy credentials and an endpoint on loopback.

mod render;
#[cfg(feature = "aws")]
mod update;

use serde_json::{Value, json};

use crate::support::Ran;

const POLICY: &str = "arn:aws:iam::aws:policy/AmazonSNSFullAccess";

/// A ClusterConfig of the cluster `shop`.
fn config(accounts: impl IntoIterator<Item = Value>) -> Value {
    json!({
        "apiVersion": "eksctl.io/v1alpha5",
        "kind": "ClusterConfig",
        "metadata": {"name": "shop", "region": "eu-west-1"},
        "iam": {"withOIDC": true, "serviceAccounts": Value::from_iter(accounts)},
    })
}

/// An account in the namespace `web`.
fn account(name: &str) -> Value {
    json!({"metadata": {"namespace": "web", "name": name}, "attachPolicyARNs": [POLICY]})
}

fn stack_name(account: &str) -> String {
    format!("eksctl-shop-addon-iamserviceaccount-web-{account}")
}

fn patched(mut value: Value, patch: Value) -> Value {
    json_patch::merge(&mut value, &patch);
    value
}

/// Each account's status, followed by its reason if it has one.
fn verdicts(ran: &Ran) -> Vec<String> {
    let verdict = |account: &Value| {
        [&account["status"], &account["reason"]].map(Value::as_str).into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    ran.json()["accounts"].as_array().unwrap().iter().map(verdict).collect()
}
