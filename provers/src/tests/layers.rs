//! Imports run one way, and no match over statements or systems has a catch-all arm.

use std::collections::HashMap;
use std::path::Path;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

/// Each source file's top module and its code, without comments and tests.
fn sources() -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(SOURCES)
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "rs"));
    let source = |path: &Path| {
        let relative = path
            .strip_prefix(SOURCES)
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        let text = std::fs::read_to_string(path).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines();
        let code: Vec<_> = code.filter(|line| !line.trim().starts_with("//")).collect();
        (relative, code.join("\n"))
    };
    let all = files.map(|entry| source(entry.path()));
    all.filter(|(path, _)| !path.contains("tests") && path != "lib.rs")
        .collect()
}

#[test]
fn a_module_imports_only_from_those_that_lib_rs_lists_before_it() {
    let root = std::fs::read_to_string(format!("{SOURCES}/lib.rs")).unwrap();
    let modules = root
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let mut layers: HashMap<&str, usize> = modules.zip(0..).collect();
    for export in root.split("\npub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap());
        let layer = layers[names.next().unwrap()];
        names.for_each(|name| _ = layers.entry(name).or_insert(layer));
    }
    let mut checked = 0;
    for (path, code) in sources() {
        let own = layers[words(&path).next().unwrap()];
        for import in code.split("crate::").skip(1) {
            let names: Vec<&str> = match import.strip_prefix('{') {
                Some(list) => words(list.split('}').next().unwrap()).collect(),
                None => words(import).take(1).collect(),
            };
            for name in names {
                assert!(
                    layers[name] <= own,
                    "{path} imports {name}, which is above it"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn no_match_over_statements_or_systems_has_a_catch_all_arm() {
    for (path, code) in sources() {
        let lines: Vec<&str> = code.lines().collect();
        let indent = |line: &str| line.len() - line.trim_start().len();
        for (at, line) in lines.iter().enumerate() {
            if line.trim_start().starts_with("_ =>") {
                let arms = lines[..at]
                    .iter()
                    .rev()
                    .take_while(|arm| indent(arm) >= indent(line));
                for arm in arms.filter(|arm| indent(arm) == indent(line)) {
                    let pattern = arm.split("=>").next().unwrap();
                    let closed = ["StatementKind::", "Claim::", "System::", "Edge::"];
                    assert!(
                        !closed.iter().any(|name| pattern.contains(name)),
                        "{path}: {arm}"
                    );
                }
            }
        }
    }
}
