//! YAML is read, and written, as the real kubectl reads it.

use std::process::Command;

use serde_json::Value;

use crate::rig::{Outcome, tool};

const PLAIN: &str = "yes Y yEs on oN No ~ null Null 010 08 09.5 0x10 0X1f -0x10 +0x10 0o17 0b101 -0b11 1_000 _1 1_ 0_7 0x_1 \
    1.30 1.0 1e3 1E+3 1e-2 1.e2 .5 -.5 +.5e1 ._5 .5_5 .5_ 1e999 1e21 9223372036854775807 -9223372036854775808 \
    012345670123 012345678901 000000000000 -0 +1 1:30 2024-01-02 2024-01-02T03:04:05Z 1.2.3 +inf -nan .e1 0x 0x1p2 = <<";

const OTHERS: &[&str] = &[
    "!!str 010",
    "!!int '010'",
    "!!float 1",
    "!!bool 'yes'",
    "!!binary aGk=",
    "!custom 12",
    "{y: 1, 010: 2, 1.50: 3, 'n': 4}",
    "{a: 1, a: 2}",
    "{a: 1, <<: {a: 2, b: 2}, b: 3}",
    "{<<: [&first {a: 1}, {a: 2, b: 2}], c: *first}",
    "{'<<': 1}",
    r#""a\tb\e[0m\u202e\u0085\u2028\x7f""#,
    r#""\n indented\ntrailing \n\n""#,
    r#""a\r\n---\nb""#,
    ">-\n  folded\n  text",
    "|\n  no final line break",
];

fn as_kubectl_reads(manifest: &str) -> Value {
    let mut kubectl = tool("kubectl");
    kubectl.args(["label", "--local", "--filename=-", "--output=json", "a=b"]).env("KUBECONFIG", "/nonexistent");
    Outcome::of(&mut kubectl, manifest).object()["values"].take()
}

#[test]
fn kubectl_reads_our_yaml_as_it_reads_the_original() {
    let plain = PLAIN.split_whitespace().flat_map(|text| [text.to_owned(), format!("'{text}'")]);
    let values: Vec<_> = plain.chain(OTHERS.iter().map(|text| (*text).to_owned())).collect();
    let manifest =
        format!("apiVersion: example.com/v1\nkind: A\nmetadata: {{name: a}}\nvalues:\n- {}", values.join("\n- "));
    let mut review = Command::new(env!("CARGO_BIN_EXE_infragate"));
    let ours = Outcome::of(review.args(["review", "--output=yaml", "-"]), &manifest).admitted().stdout;
    let (expected, actual) = (as_kubectl_reads(&manifest), as_kubectl_reads(&ours));
    assert_eq!(expected.as_array().unwrap().len(), values.len());
    for (index, written) in values.iter().enumerate() {
        assert_eq!(actual[index], expected[index], "{written}");
    }
}
