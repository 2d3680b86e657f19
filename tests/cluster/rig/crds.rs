//! Which CRDs a test gets.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;
use walkdir::WalkDir;

use super::project;

pub type ByName = BTreeMap<String, Value>;

pub fn own() -> ByName {
    let core = project("tests/crds/core.yaml");
    let mut crds = read(&core, |_| true);
    crds.extend(read(&project("tests/crds"), |file| file != core));
    crds
}

pub fn chosen() -> ByName {
    let mut crds = own();
    if let Some(folder) = env::var_os("INFRAGATE_CRDS") {
        let real = read(folder.as_ref(), |_| true);
        assert!(!real.is_empty(), "INFRAGATE_CRDS names a folder with no CRD");
        crds.extend(real);
    }
    crds
}

fn read(path: &Path, wanted: impl Fn(&Path) -> bool) -> ByName {
    let files = WalkDir::new(path).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "yaml") && wanted(file));
    let documents = files.flat_map(|file| {
        let text = fs::read_to_string(&file).unwrap();
        serde_saphyr::from_multiple::<Value>(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
    });
    documents.map(|crd| (crd["metadata"]["name"].as_str().unwrap().to_owned(), crd)).collect()
}
