//! Tells the objects and documents whose content must not be shown.

use crate::text;

/// Whether an object is a Secret however its kind is spelt, a kubeconfig, or an AdmissionReview, which may hold
/// either. `has` says whether the object has a field at its top level.
pub fn is_confidential(kind: &str, has: impl Fn(&str) -> bool) -> bool {
    let letters = || kind.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
    let is = |name: &str| letters().eq(name.bytes());
    if is("config") {
        return has("users");
    }
    ["secret", "secrets", "secretlist", "admissionreview"].into_iter().any(is)
        || !is("configmap") && (has("data") || has("stringData"))
}

/// Whether text that was not parsed has the manifest of a Secret in it.
pub fn embeds_a_secret(text: &str) -> bool {
    if !text.contains("data") && !text.contains("stringData") {
        return false;
    }
    let bare = text.to_ascii_lowercase().replace([' ', '"', '\'', '\\'], "");
    bare.contains("kind:secret") && bare.match_indices("data:").any(|(at, _)| !bare[..at].ends_with("meta"))
}

/// Whether the lines of a document that could not be read may be shown. It may be any file that was given by mistake,
/// so it must look like a manifest, and have no sign of a Secret, a kubeconfig or a credential.
pub(super) fn is_showable(document: &str) -> bool {
    let bare = document.to_ascii_lowercase().replace(['"', '\''], "");
    let has_data = bare.match_indices("data:").any(|(at, _)| !bare[..at].ends_with("meta"));
    ["apiversion:", "kind:"].iter().all(|key| bare.contains(key))
        && !["secret", "users:"].iter().any(|word| bare.contains(word))
        && !has_data
        && text::redacted_yaml(document) == document
}
