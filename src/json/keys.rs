//! Splits and compares keys. They are so short that a call of `memchr` or `memcmp` would cost more than the work.

use std::borrow::Cow;
use std::cmp::Ordering;

/// The keys of a dotted path.
pub fn keys(path: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let path = rest?;
        let dot = path.bytes().position(|byte| byte == b'.');
        rest = dot.map(|dot| &path[dot + 1..]);
        Some(dot.map_or(path, |dot| &path[..dot]))
    })
}

/// Splits `list.*.key` into the list that it passes through, if any, and the path from each entry.
pub fn split_at_list(path: &str) -> (Option<&str>, &str) {
    match path.split_once('*') {
        Some((list, rest)) => (Some(list.trim_end_matches('.')), rest.trim_start_matches('.')),
        None => (None, path),
    }
}

/// The order of strings.
pub fn key_order(a: &str, b: &str) -> Ordering {
    a.bytes().cmp(b.bytes())
}

/// The value of `key` among members that are sorted by key.
#[inline]
pub fn value_in<'m, T>(members: &'m [(Cow<str>, T)], key: &str) -> Option<&'m T> {
    /// Up to this size a scan, which mostly compares lengths, beats a binary search.
    const SCANNED: usize = 16;
    if members.len() > SCANNED {
        return Some(&members[search(members, key).ok()?].1);
    }
    members.iter().find(|member| is_same_key(&member.0, key)).map(|member| &member.1)
}

/// Where `key` stands among members that are sorted by key, or where it belongs.
pub fn search<T>(members: &[(Cow<str>, T)], key: &str) -> Result<usize, usize> {
    members.binary_search_by(|member| key_order(&member.0, key))
}

#[inline]
pub fn is_same_key(a: &str, b: &str) -> bool {
    fn have_same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    match a.len() {
        length if length != b.len() => false,
        2..4 => have_same_ends::<2>(a, b),
        4..8 => have_same_ends::<4>(a, b),
        8..=16 => have_same_ends::<8>(a, b),
        17..=32 => have_same_ends::<16>(a, b),
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_split_at_every_dot() {
        for path in ["", "a", "a.b", ".é..b."] {
            assert!(keys(path).eq(path.split('.')), "{path}");
        }
    }

    #[test]
    fn keys_of_any_length_differ_by_any_one_byte() {
        for length in 0..40 {
            let key = "a".repeat(length);
            assert!(is_same_key(&key, &key) && !is_same_key(&key, &"a".repeat(length + 1)));
            for at in 0..length {
                assert!(!is_same_key(&key, &format!("{}b{}", &key[..at], &key[at + 1..])), "{at} of {length}");
            }
        }
    }
}
