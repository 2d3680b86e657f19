//! Finds the credentials in users' text. Each search takes time in step with the text.
//!
//! A value is often shown because it is malformed, so no URL parser would find its password. In doubt, more is hidden.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

/// What is shown in place of a credential.
pub const MASK: &str = "***";

/// How the names of credentials end, in lower case and without separators.
const NAME_ENDINGS: [&str; 11] = [
    "accesskey",
    "apikey",
    "clientsecret",
    "keydata",
    "passphrase",
    "passwd",
    "password",
    "privatekey",
    "secretkey",
    "signature",
    "token",
];
const LONGEST_ENDING: usize = "clientsecret".len();

/// Hides passwords in URLs, private keys, and the values of `PASSWORD=…`, `"token":"…"` and the like.
pub fn redacted(text: &str) -> Cow<'_, str> {
    masked(text, false)
}

/// The same for text that may be YAML. A message cannot be treated so, since it puts a colon after a field's name.
pub fn redacted_yaml(text: &str) -> Cow<'_, str> {
    masked(text, true)
}

/// Whether a key or a variable of this name holds a credential.
pub fn names_a_credential(name: &str) -> bool {
    let letters = name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    let mut tail = [0; LONGEST_ENDING];
    tail.iter_mut().rev().zip(letters).for_each(|(place, letter)| *place = letter);
    // A field called `secret` or `credentials` only refers to one, while a variable holds it.
    NAME_ENDINGS.iter().any(|ending| tail.ends_with(ending.as_bytes()))
        || name == "sig"
        || ["SECRET", "CREDENTIALS"].iter().any(|ending| name.ends_with(ending))
}

fn masked(text: &str, is_yaml: bool) -> Cow<'_, str> {
    // Most texts are names, which have none of the characters that any search needs.
    if memchr3(b'=', b':', b' ', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut secrets = assigned_values(text, is_yaml);
    if text.contains("BEGIN ") {
        secrets.extend(private_keys(text));
    }
    if memchr(b'@', text.as_bytes()).is_some() {
        for line in text.lines() {
            secrets.extend(in_urls(line).chain(in_bare_addresses(line)));
        }
    }
    if secrets.is_empty() {
        return text.into();
    }
    let mut ranges: Vec<_> = secrets.into_iter().map(|secret| range_in(text, secret)).collect();
    ranges.sort_by_key(|range| range.start);
    let (mut shown, mut done) = (String::new(), 0);
    for range in ranges {
        if range.start > done {
            shown.extend([&text[done..range.start], MASK]);
        }
        done = done.max(range.end);
    }
    (shown + &text[done..]).into()
}

/// Where `part`, which is a slice of `text`, lies in it.
fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The password of `scheme://user:password@host`, and the token of `https://token@host`.
fn in_urls(line: &str) -> impl Iterator<Item = &str> {
    line.split("://").zip(line.split("://").skip(1)).filter_map(|(before, url)| {
        let end_of_user = url.find(|c: char| c.is_whitespace() || ":/?#\"[".contains(c)).unwrap_or(url.len());
        let (user, rest) = url.split_at(end_of_user);
        let is_http = before.ends_with("http") || before.ends_with("https");
        let token = || user.rsplit_once('@').map(|(token, _)| token).filter(|_| is_http);
        rest.strip_prefix(':').and_then(|rest| password(user, rest)).or_else(token)
    })
}

/// `rest` follows the first colon of a URL. A password may hold any character that should have been escaped.
fn password<'t>(user: &str, rest: &'t str) -> Option<&'t str> {
    let first = rest.find('@').filter(|at| !is_digest(&rest[at + 1..]))?;
    let is_port = match rest.trim_start_matches(|c: char| c.is_ascii_digit()).chars().next()? {
        '/' => user.contains('.') || user == "localhost",
        after_digits => after_digits.is_whitespace() || "\"',\\".contains(after_digits),
    };
    let is_port = is_port && rest.starts_with(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let last = first + rest[first..].split('"').next()?.rfind('@')?;
    (!is_port).then(|| &rest[..last])
}

/// The password of `user:password@host` with no scheme, or with a mistyped one. An account such as
/// `oidc:jane@example.com` looks the same, so the host must have a port or be an IP address, or the line speak of a proxy.
fn in_bare_addresses(line: &str) -> Vec<&str> {
    let is_about_proxy = line.to_ascii_lowercase().contains("proxy");
    let mut passwords = Vec::new();
    for string in line.split('"') {
        let mut start = None;
        for word in string.split_whitespace() {
            let (user, host) = word.rsplit_once('@').map_or((word, None), |(user, host)| (user, Some(host)));
            if word.contains("://") || word.starts_with("arn:") {
                start = None;
            } else if let Some((_, password)) = user.split_once(':').filter(|(_, password)| !password.is_empty()) {
                start = Some(range_in(string, password).start);
            }
            let Some(host) = host else { continue };
            let is_server = host.split(':').any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
            if let Some(start) = start.take().filter(|_| (is_server || is_about_proxy) && !is_digest(host)) {
                passwords.push(&string[start..range_in(string, user).end]);
            }
        }
    }
    passwords
}

/// What follows the `@` of an image reference.
fn is_digest(text: &str) -> bool {
    text.starts_with("sha256:") || text.starts_with("sha512:")
}

fn private_keys(text: &str) -> impl Iterator<Item = &str> {
    let parts = || text.split("-----");
    let is_header = |part: &str| part.starts_with("BEGIN ") && part.contains("PRIVATE KEY");
    parts().zip(parts().skip(1)).filter(move |(before, _)| is_header(before)).map(|(_, key)| key)
}

fn assigned_values(text: &str, is_yaml: bool) -> Vec<&str> {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let (mut values, mut rest) = (Vec::new(), text);
    while let Some(at) = memchr2(b'=', b':', rest.as_bytes()) {
        let (before, is_variable, after) = (&rest[..at], rest[at..].starts_with('='), &rest[at + 1..]);
        rest = after;
        let mut words = before.trim_end_matches(' ').trim_end_matches(QUOTES).rsplit(|c| !is_in_name(c));
        if !words.next().is_some_and(names_a_credential) {
            continue;
        }
        let spaced = after.trim_start_matches(' ');
        let value = spaced.trim_start_matches(QUOTES);
        let is_quoted = value.len() < spaced.len();
        let end = match (is_variable, is_quoted) {
            (_, true) if is_variable || is_yaml || before.ends_with(QUOTES) => closing_quote(spaced, value),
            (true, _) => value.find(|c: char| c.is_whitespace() || "&\"".contains(c)),
            (false, false) if is_yaml && after.starts_with(' ') => value.find('\n'),
            _ => continue,
        };
        let (value, after) = value.split_at(end.unwrap_or(value.len()));
        rest = after;
        if !matches!(value.trim_end(), "" | "true" | "false") && !value.starts_with("${") {
            values.push(value);
        }
    }
    values
}

/// Where `value` ends. `quoted` is the same text with the quote that opens it.
fn closing_quote(quoted: &str, value: &str) -> Option<usize> {
    let quote = &quoted[..quoted.len() - value.len()];
    if quote.ends_with("\"\"") || quote.ends_with("''") {
        return Some(0);
    }
    value.match_indices(quote).map(|(at, _)| at).find(|at| !value[..*at].ends_with('\\'))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Whether a line of YAML may show a credential, or name one whose value is beside it.
pub fn may_show_a_credential(line: &str) -> bool {
    redacted_yaml(line) != line || line.split(|c| !is_in_name(c)).any(names_a_credential)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn hides_the_credential_and_keeps_the_rest() {
        for (text, shown) in [
            ("http://bob:hunter2@proxy:3128/a", "http://bob:***@proxy:3128/a"),
            ("http://bob:hunter 2#/?%@x@proxy", "http://bob:***@proxy"),
            ("http://bob:12/hunter@proxy", "http://bob:***@proxy"),
            (r#"http://bob@corp.example:"hunter2@proxy"#, "http://bob@corp.example:***@proxy"),
            ("https://hunter2@example.com:443/repo", "https://***@example.com:443/repo"),
            (r#"{"a":"s3://u:hunter2@h","b":"x@y"}"#, r#"{"a":"s3://u:***@h","b":"x@y"}"#),
            ("bob:hunter 2@cache:3128", "bob:***@cache:3128"),
            ("httpProxy: http//bob:hunter2@cache", "httpProxy: http//bob:***@cache"),
            ("https://a/b?X-Amz-Signature=hunter2&c=d", "https://a/b?X-Amz-Signature=***&c=d"),
            ("export AWS_SECRET_ACCESS_KEY='hunter 2' A=b", "export AWS_SECRET_ACCESS_KEY='***' A=b"),
            (r#"{"password":"hunter\"2","token":"","a":"b"}"#, r#"{"password":"***","token":"","a":"b"}"#),
            ("-----BEGIN EC PRIVATE KEY-----\nhunter2\n-----END", "-----BEGIN EC PRIVATE KEY-----***-----END"),
        ] {
            assert_eq!((&*redacted(text), &*redacted(shown)), (shown, shown));
        }
        assert_eq!(redacted_yaml("a: b\ntoken: hunter 2\nc: d"), "a: b\ntoken: ***\nc: d");
    }

    #[test]
    fn leaves_what_only_looks_like_a_credential() {
        for text in [
            "ssh://git@example.com:22/repo",
            "oci://registry:5000/image:v1@sha256:0123 image:v1@sha256:0123",
            "https://registry.example.com:8443/@scope/package",
            r#""http://proxy:3128" is not "jane@example.com""#,
            "arn:aws:iam::123456789012:user/jane@1.example oidc:jane@example.com",
            r#"spec.token: must be set, and the tag "token": too"#,
            "--automount-token=false TOKEN=${TOKEN} dataSecretName=a",
        ] {
            assert_eq!(redacted(text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_can_be_searched(text in r#"(://|[:@/="'\\ \né1a]|token|proxy|-----|BEGIN PRIVATE KEY){0,20}"#) {
            let shown = redacted_yaml(&text);
            prop_assert!(shown == text || shown.contains(MASK));
        }
    }
}
