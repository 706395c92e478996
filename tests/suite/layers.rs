//! The layers of `src/`, and that no import runs upward.

use std::fs;
use std::path::{Path, PathBuf};

/// Each layer, and those that it may use besides its own folders. A file is in the last layer that holds it.
const LAYERS: &[(&str, &str)] = &[
    ("base", ""),
    ("algo", "base"),
    ("geometry", "base algo"),
    ("map", "base algo geometry"),
    ("answer", "base map"),
    ("distance", "base algo geometry map answer"),
    ("read", "base algo geometry map"),
    ("solve", "base map answer"),
    ("solve::question", "base map answer"),
    (
        "solve::staged",
        "base map solve::question solve::route solve::states",
    ),
    ("solve::findings", "base map answer"),
    ("solve::softlocks", "base map answer solve::findings"),
    (
        "solve::keys",
        "base algo map answer distance solve::question solve::findings solve::softlocks",
    ),
    (
        "solve::keys::graph",
        "base algo map distance solve::question",
    ),
    (
        "solve::fast",
        "base algo map answer solve::question solve::keys",
    ),
    (
        "solve::states",
        "base algo map answer solve::question solve::findings solve::softlocks solve::keys solve::fast",
    ),
    ("solve::flow", "base map answer distance"),
    ("solve::flow::question", "map answer"),
    (
        "solve::flow::model",
        "base algo geometry map answer distance solve::keys solve::flow::question",
    ),
    (
        "solve::flow::over_time",
        "base algo map answer solve::flow::model",
    ),
    (
        "solve::flow::schedule",
        "base algo geometry map answer distance solve::flow::model solve::flow::over_time",
    ),
    (
        "solve::flow::least_time",
        "base algo map answer distance solve::flow::question solve::flow::model solve::flow::over_time solve::flow::schedule",
    ),
    (
        "solve::flow::what_if",
        "base algo map answer solve::flow::question solve::flow::model solve::flow::over_time solve::flow::least_time",
    ),
    (
        "solve::flow::audit",
        "base algo geometry map answer solve::flow::model solve::flow::schedule solve::flow::least_time",
    ),
    (
        "solve::study",
        "base algo geometry map answer distance solve::flow",
    ),
    ("verify", "base geometry map answer"),
    ("render", "base algo geometry map answer distance"),
    ("ask", "base map answer solve render"),
    ("router", "base map answer solve render ask"),
    ("judge", "base map answer read solve ask"),
];

fn sources(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            sources(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
}

/// Each path within the crate that some code names, from the crate's root.
fn paths(module: &[&str], code: &str) -> Vec<String> {
    let code = code.split("#[cfg(test)]\nmod tests").next().unwrap();
    let lines = code.lines().map(|line| line.split("//").next().unwrap());
    let code = lines.collect::<String>().replace("pub(in crate::", "");
    let mut paths = Vec::new();
    for (start, _) in code
        .match_indices("crate::")
        .chain(code.match_indices("super::"))
    {
        if code[..start].ends_with("::") {
            continue;
        }
        let is_of_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        let (head, rest) = code[start..].split_at(code[start..].find(|c| !is_of_path(c)).unwrap());
        let group = rest
            .strip_prefix('{')
            .map_or("", |rest| rest.split('}').next().unwrap());
        for item in group
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty() || group.is_empty())
        {
            let mut path = module.to_vec();
            for part in head
                .split("::")
                .chain([item])
                .filter(|part| !part.is_empty())
            {
                match part {
                    "crate" => path.clear(),
                    "super" => _ = path.pop(),
                    _ => path.push(part),
                }
            }
            paths.push(path.join("::"));
        }
    }
    paths
}

fn is_in(path: &str, layer: &str) -> bool {
    path.strip_prefix(layer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// The paths that a module may not use.
fn faults(module: &[&str], code: &str) -> Vec<String> {
    let name = module.join("::");
    let mut paths = paths(module, code);
    // The workbench shows more of a reading than the public API tells.
    if is_in(&name, "cli::workbench") {
        paths.retain(|path| {
            ["algo", "distance", "solve"]
                .iter()
                .any(|layer| is_in(path, layer))
        });
        return paths;
    }
    if is_in(&name, "cli") {
        // It keeps to the public API: the names at the root, and those of four modules.
        let is_public = |path: &str| match path.split_once("::") {
            None => LAYERS.iter().all(|(layer, _)| *layer != path),
            Some((first, rest)) => {
                let is_item = !rest.contains("::") || rest.starts_with(char::is_uppercase);
                first.starts_with(char::is_uppercase)
                    || (["read", "render", "verify", "judge"].contains(&first) && is_item)
            }
        };
        paths.retain(|path| !is_in(path, "cli") && !is_public(path));
        return paths;
    }
    let (layer, below) = LAYERS
        .iter()
        .rfind(|(layer, _)| is_in(&name, layer))
        .unwrap_or_else(|| panic!("{name} is in no layer"));
    paths.retain(|path| {
        !below
            .split_whitespace()
            .chain([*layer])
            .any(|allowed| is_in(path, allowed))
    });
    paths
}

#[test]
fn no_import_runs_upward() {
    let mut files = Vec::new();
    sources(Path::new("src"), &mut files);
    let mut found = Vec::new();
    for file in files {
        let stem = file.with_extension("");
        let parts = stem.iter().skip(1).map(|part| part.to_str().unwrap());
        let module: Vec<&str> = parts.filter(|&part| part != "mod").collect();
        if !matches!(module[..], ["lib" | "main"]) {
            let faults = faults(&module, &fs::read_to_string(&file).unwrap());
            found.extend(
                faults
                    .iter()
                    .map(|path| format!("{} uses {path}", file.display())),
            );
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    for code in [
        "use crate::read::Reader;",
        "use crate::{Map, Route};",
        "use super::super::{base, solve};",
        "fn f() { crate::render::decimal(1.0); }",
    ] {
        assert!(!faults(&["map", "step"], code).is_empty(), "{code}");
    }
    assert!(
        faults(
            &["map", "step"],
            "use super::Map; use crate::base::{Error, List};"
        )
        .is_empty()
    );
    assert_eq!(
        faults(&["cli", "save"], "use crate::base::List;"),
        ["base::List"]
    );
}
