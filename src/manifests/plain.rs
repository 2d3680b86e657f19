//! YAML files that are no manifests, such as a kustomization.

use serde_json::{Value, json};

use super::documents::DocumentFault;
use super::{documents, template, yaml};

/// The documents of `text` that are not empty, read as kubectl reads them. An error quotes none of it.
pub fn parse_documents(text: &str) -> Result<Vec<Value>, String> {
    let describe = |fault: DocumentFault| format!("line {}: {}", fault.spot.line, fault.message);
    let mut values = Vec::new();
    for document in documents::split(text) {
        let roots = yaml::parse(document).map_err(|fault| describe(template::blame(fault, document)))?;
        values.extend(roots.iter().map(|root| json!(root.to_json())).filter(|value| !value.is_null()));
    }
    Ok(values)
}
