//! The crate's modules import one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Graph = BTreeMap<String, BTreeSet<String>>;

/// The first name of each path in a `use` tree such as `a::b` or `{a::{b, c}, d}`.
fn first_names(tree: &str) -> Vec<String> {
    let word = |text: &str| text.trim().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect();
    let Some(list) = tree.strip_prefix('{') else { return vec![word(tree)] };
    let (mut names, mut depth) = (vec![word(list)], 0);
    for (place, letter) in list.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => names.push(word(&list[place + 1..])),
            _ => {}
        }
    }
    names
}

/// The names that a file takes from the crate's root, in `use` lines or anywhere else. It is `depth` modules deep.
fn names_from_root(source: &str, depth: usize) -> Vec<String> {
    let shipped = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let code: Vec<_> = shipped.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join(" ").replace(&"super::".repeat(depth), "crate::");
    code.split("crate::").skip(1).flat_map(first_names).collect()
}

fn read_module(path: &Path, depth: usize, names: &mut BTreeSet<String>) {
    if path.is_dir() {
        for entry in path.read_dir().expect("the folder lists").flatten() {
            read_module(&entry.path(), depth + usize::from(entry.file_name() != "mod.rs"), names);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        names.extend(names_from_root(&std::fs::read_to_string(path).expect("the file reads"), depth));
    }
}

/// Each top-level module, and the others that it imports.
fn imports() -> Graph {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = std::fs::read_to_string(source.join("lib.rs")).expect("the file reads");
    let exports = root.split("pub use ").skip(1).filter_map(|line| line.split_once("::"));
    let homes: BTreeMap<String, &str> =
        exports.flat_map(|(home, tree)| first_names(tree).into_iter().map(move |name| (name, home))).collect();
    let mut graph = Graph::new();
    for path in source
        .read_dir()
        .expect("the folder lists")
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| !path.ends_with("lib.rs"))
    {
        let (module, mut names) =
            (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), BTreeSet::new());
        read_module(&path, 1, &mut names);
        let used = names.into_iter().map(|name| homes.get(&name).map_or(name, |&home| home.to_owned()));
        graph.insert(module.clone(), used.filter(|name| *name != module).collect());
    }
    graph
}

/// What is left when the modules that are on no cycle are taken away.
fn cycles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.values_mut().for_each(|used| used.retain(|name| before.contains_key(name)));
        graph.retain(|module, used| !used.is_empty() && before.values().any(|other| other.contains(module)));
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn no_module_imports_one_that_imports_it() {
    let graph = imports();
    assert!(graph["viewport"].contains("preview") && graph["window"].contains("app"), "{graph:#?}");
    assert_eq!(cycles(graph), Graph::new());
}

#[test]
fn a_cycle_would_be_found() {
    let mut graph = imports();
    let added = names_from_root("use super::super::{\n    icons::{self, ADD},\n    viewport,\n};", 2);
    graph.get_mut("preview").unwrap().extend(added);
    assert!(["preview", "viewport"].iter().all(|module| cycles(graph.clone()).contains_key(*module)));
}
