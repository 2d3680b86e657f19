use std::fs;

use serde_json::json;

use crate::support::{Ran, as_powershell_saves, run, run_with};

const TEMPLATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/arm/azuredeploy.json");

fn normalize(args: &[&str]) -> Ran {
    run(&[&["arm", "normalize", TEMPLATE], args].concat())
}

fn scale(format: &str, template: impl AsRef<[u8]>) -> Ran {
    run_with(&["arm", "normalize", "--for", "scale", "-o", format, "-"], template)
}

#[test]
fn the_result_is_a_template_with_nothing_more_to_strip() {
    let ran = normalize(&["--for", "scale"]);
    let pool = json!({
        "type": "Microsoft.Compute/virtualMachineScaleSets",
        "name": "[variables('webVMNamePrefix')]",
        "properties": {"overprovision": false},
    });
    assert_eq!((ran.code, &ran.json()["resources"], ran.stderr.as_str()), (0, &json!([pool]), ""));
    assert_eq!(scale("text", &ran.stdout).stdout, "Nothing to strip.\n");
}

#[test]
fn text_lists_what_is_dropped_and_changed() {
    let wanted = "\
dropped  Microsoft.Network/virtualNetworks  [variables('virtualNetworkName')]
changed  Microsoft.Compute/virtualMachines  [concat(variables('masterVMNamePrefix'), copyIndex())]
dropped  Microsoft.Compute/virtualMachineScaleSets  [variables('webVMNamePrefix')]
dropped  outputs
";
    assert_eq!(normalize(&["--for", "upgrade-control-plane", "-o", "text"]).stdout, wanted);
}

#[test]
fn a_refusal_exits_with_1_and_prints_no_template() {
    let ran = normalize(&["--for", "upgrade-vmas-pool", "--pool", "cache"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.contains(r#"no virtual machine of the pool "cache""#), "{}", ran.stderr);
}

#[test]
fn bad_usage_and_bad_input_exit_with_2() {
    normalize(&["--for", "shrink"]).assert_unusable("upgrade-vmss-pools");
    normalize(&["--for", "step:pools"]).assert_unusable("--pool: step:pools needs at least one pool");
    normalize(&["--for", "scale", "--pool", "web"]).assert_unusable("--pool: scale takes no pools");
    scale("json", "param location string").assert_unusable("az bicep build");
    scale("json", vec![b' '; (16 << 20) + 1]).assert_unusable("larger than the limit of 16 MiB");
}

#[test]
fn a_template_reads_the_same_however_it_was_saved() {
    let (template, clean) = (fs::read_to_string(TEMPLATE).unwrap(), normalize(&["--for", "scale"]));
    // PowerShell's ConvertTo-Json escapes every apostrophe.
    let escaped = template.replace('\'', "\\u0027");
    for saved in [format!("\u{feff}{template}").into_bytes(), as_powershell_saves(&escaped)] {
        assert_eq!(scale("json", saved).stdout, clean.stdout);
    }
}

#[test]
fn names_cannot_drive_the_terminal() {
    let name = "a\u{1b}[2J\u{9b}2J\u{202e}";
    let template = json!({"resources": [{"type": name, "name": name, "dependsOn": []}]}).to_string();
    let [text, json] = ["text", "json"].map(|format| scale(format, &template));
    assert_eq!(json.json()["resources"][0]["name"], name);
    for shown in [text.stdout, json.stdout] {
        assert!(shown.contains("2J") && !shown.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{shown:?}");
    }
}
