//! Holds the code to the map at the top of `lib.rs`: no layer uses one that its row does not name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Test code may reach anywhere, to set a scene.
const ONLY_FOR_TESTS: [&str; 2] = ["test_support", "fuzzing"];
const KNOW_THE_SETTINGS: [&str; 3] = ["cli", "tui", "config"];

struct Layer {
    name: String,
    may_import: Vec<String>,
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// From the top down.
fn map() -> Vec<Layer> {
    let library = std::fs::read_to_string(source_folder().join("lib.rs")).unwrap();
    let row = Regex::new(r"(?m)^//! \| `(\w+)` +\|[^|]+\| (.+?) +\|$").unwrap();
    let rows: Vec<[&str; 2]> = row.captures_iter(&library).map(|found| found.extract().1).collect();

    let mut layers = Vec::new();
    for (place, [name, rule]) in rows.iter().enumerate() {
        let named: Vec<&str> = rule.split([',', ' ']).collect();
        // After "all below" come the exceptions. Nothing above is ever allowed, so there can be no circle.
        let is_allowed = |other: &&str| rule.starts_with("all below") != named.contains(other);
        let below = rows[place + 1..].iter().map(|[name, _]| *name);
        layers.push(Layer { name: (*name).into(), may_import: below.filter(is_allowed).map(String::from).collect() });
    }
    layers
}

/// A layer's files, each without its comments and its tests.
fn code_of(layer: &str) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(source_folder().join(layer)) {
        let path = entry.unwrap().path().strip_prefix(source_folder()).unwrap().to_owned();
        let is_test = path.with_extension("").iter().any(|part| part == "tests");
        if is_test || path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let text = std::fs::read_to_string(source_folder().join(&path)).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        files.push((path, code.join("\n")));
    }
    files
}

/// What the code of the file at `path` names at the crate's root. A group or a glob is given as its first sign.
fn roots_used(path: &Path, code: &str) -> BTreeSet<String> {
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let from_root = Regex::new(&format!(r"\b(?:crate::|(?:super::){{{depth}}})(\w+|[{{*])")).unwrap();
    from_root.captures_iter(code).map(|found| found[1].to_owned()).collect()
}

#[test]
fn no_layer_imports_against_the_map() {
    let mut faults = Vec::new();
    for layer in map() {
        for (path, code) in code_of(&layer.name) {
            let against = |used: &String| *used != layer.name && !layer.may_import.contains(used);
            let used = roots_used(&path, &code).into_iter().filter(against);
            faults.extend(used.map(|used| format!("{} uses {used}", path.display())));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_module_is_on_the_map() {
    let library = std::fs::read_to_string(source_folder().join("lib.rs")).unwrap();
    let module = Regex::new(r"(?m)^(?:pub )?mod (\w+)").unwrap();
    let declared = module.captures_iter(&library).map(|found| found[1].to_owned());
    let declared: BTreeSet<String> = declared.filter(|name| !ONLY_FOR_TESTS.contains(&name.as_str())).collect();
    assert_eq!(declared, map().into_iter().map(|layer| layer.name).collect());
}

#[test]
fn nothing_below_the_front_ends_sees_the_settings() {
    let settings = Regex::new(r"\bSettings\b").unwrap();
    for layer in map().iter().filter(|layer| !KNOW_THE_SETTINGS.contains(&layer.name.as_str())) {
        for (path, code) in code_of(&layer.name) {
            assert!(!settings.is_match(&code), "{}", path.display());
        }
    }
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let code = "use crate::check::Job; use super::super::cli; use super::text; use crate::{lab}; crate::tui::run();";
    assert_eq!(Vec::from_iter(roots_used("base/day/mod.rs".as_ref(), code)), ["check", "cli", "tui", "{"]);

    let layers = map();
    let row = |name: &str| &layers.iter().find(|layer| layer.name == name).unwrap().may_import;
    assert_eq!(row("llm"), &["models", "base"]);
    assert!(row("tui").contains(&"desk".into()) && !row("tui").contains(&"lab".into()));
    assert!(row("base").is_empty());
}
