//! Imports run one way, between the crate's layers and between its files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each may import only those before it.
const LAYERS: &str =
    "lanes workers time random pose error values modules compile loading play cpu instance draw gpu manager formulas";

/// The names along a path, such as `["cpu", "pool"]` for a module.
type Names = Vec<String>;

#[derive(Default)]
struct Source {
    imports: Vec<Names>,
    exports: Vec<Names>,
}

fn in_path(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == ':'
}

/// The paths that a `use` tree names, and the text after it.
fn expand<'a>(text: &'a str, prefix: &[String], paths: &mut Vec<Names>) -> &'a str {
    let text = text.trim_start();
    let end = text.find(|letter| !in_path(letter) && letter != '*').unwrap_or(text.len());
    let names = text[..end].split("::").filter(|name| !name.is_empty() && *name != "self").map(str::to_owned);
    let path: Names = prefix.iter().cloned().chain(names).collect();
    let Some(mut rest) = text[end..].strip_prefix('{') else {
        paths.push(path);
        return text[end..].trim_start_matches(|letter| !",};".contains(letter));
    };
    while !rest.trim_start().starts_with('}') {
        rest = expand(rest, &path, paths).trim_start().trim_start_matches(',');
    }
    &rest.trim_start()[1..]
}

impl Source {
    /// Reads the `use` lines, and the paths that are written out in place. Unit tests come last in a file, and are left out.
    fn read(text: &str) -> Self {
        let shipped = text.split("#[cfg(test)]\nmod tests").next().unwrap_or(text);
        let code = shipped.lines().map(|line| line.split("//").next().unwrap_or(line)).collect::<Vec<_>>().join("\n");
        let (mut source, mut body, mut rest) = (Self::default(), String::new(), code.as_str());
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            rest = match line.split_once("use ").map(|(before, _)| (before.trim(), &rest[before.len() + 4..])) {
                Some(("", tree)) => expand(tree, &[], &mut source.imports),
                Some(("pub" | "pub(crate)" | "pub(super)", tree)) => expand(tree, &[], &mut source.exports),
                _ => {
                    body.extend([line, "\n"]);
                    after
                }
            };
        }
        for word in body.split(|letter| !in_path(letter)).filter(|word| !word.is_empty()) {
            let path: Names = word.trim_end_matches(':').split("::").map(str::to_owned).collect();
            // A name that it passes on is an import as well, if it uses that name itself.
            source.imports.extend(source.exports.iter().find(|export| export.last() == path.first()).cloned());
            source.imports.extend((path.len() > 1).then_some(path));
        }
        source
    }
}

struct Crate(BTreeMap<Names, Source>);

impl Crate {
    fn add(&mut self, folder: &Path, module: &[String]) {
        for path in folder.read_dir().expect("it is a folder").map(|entry| entry.expect("it is there").path()) {
            let name = path.file_stem().expect("it has a name").to_string_lossy().into_owned();
            let own = if name == "mod" || name == "lib" { module.to_vec() } else { [module, &[name]].concat() };
            if path.is_dir() {
                self.add(&path, &own);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                self.0.insert(own, Source::read(&std::fs::read_to_string(path).expect("it is text")));
            }
        }
    }

    /// The modules that define what `path` names, as it is written in the module `from`. There are none for another crate's.
    fn resolve(&self, from: &[String], path: &[String]) -> Vec<Names> {
        let mut module = from.to_vec();
        for (place, name) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                _ if self.0.contains_key(&child) => module = child,
                _ if place == 0 => return Vec::new(),
                _ => {
                    let exports = &self.0[&module].exports;
                    let named = |other: &&Names| other.last() == Some(name) && name != "*";
                    let all = exports.iter().filter(|other| name == "*" && other.last() != Some(name));
                    let passed_on = exports.iter().filter(named).chain(all);
                    let mut found: Vec<_> = passed_on.flat_map(|other| self.resolve(&module, other)).collect();
                    found.extend((name == "*" || !exports.iter().any(|other| named(&other))).then_some(module));
                    return found;
                }
            }
        }
        vec![module]
    }

    /// The other modules that each module imports from.
    fn graph(&self) -> BTreeMap<Names, BTreeSet<Names>> {
        let imports = |(module, source): (&Names, &Source)| {
            let targets = source.imports.iter().flat_map(|path| self.resolve(module, path));
            (module.clone(), targets.filter(|target| target != module).collect())
        };
        self.0.iter().map(imports).collect()
    }
}

fn graph() -> BTreeMap<Names, BTreeSet<Names>> {
    let mut all = Crate(BTreeMap::new());
    all.add(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    all.graph()
}

/// The imports that lie on a cycle, or between two.
fn cycles(mut graph: BTreeMap<Names, BTreeSet<Names>>) -> Vec<String> {
    let is_end = |graph: &BTreeMap<Names, BTreeSet<Names>>, module: &Names| {
        !graph[module].iter().any(|target| graph.contains_key(target))
            || !graph.values().any(|all| all.contains(module))
    };
    while let Some(end) = graph.keys().find(|module| is_end(&graph, module)).cloned() {
        graph.remove(&end);
    }
    let edges = graph.iter().flat_map(|(module, targets)| targets.iter().map(move |target| (module, target)));
    edges
        .filter(|(_, to)| graph.contains_key(*to))
        .map(|(from, to)| format!("{} -> {}", from.join("::"), to.join("::")))
        .collect()
}

#[test]
fn each_layer_imports_only_those_before_it() {
    let rank = |module: &Names| {
        let layer = module.first()?;
        Some(LAYERS.split(' ').position(|known| known == layer).expect("every layer is listed"))
    };
    let graph = graph();
    assert!(graph.values().flatten().count() > 200, "the imports were not read");
    let edges = graph.iter().flat_map(|(module, targets)| targets.iter().map(move |target| (module, target)));
    let backwards: Vec<_> = edges.filter(|(from, to)| rank(to) > rank(from) && !from.is_empty()).collect();
    assert!(backwards.is_empty(), "{backwards:?}");
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let cycles = cycles(graph());
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn a_cycle_through_a_re_export_or_a_path_in_place_is_found() {
    let sources = [
        ("", "mod a;\nmod b;\npub use b::{\n    Other as Renamed,\n    Thing,\n};"),
        ("a", "use std::fmt;\nuse crate::{Thing};"),
        ("b", "// use crate::c::Nothing;\nfn call() { super::a::function(); }"),
        ("c", "use crate::a::*;"),
    ];
    let module = |name: &str| Vec::from_iter((!name.is_empty()).then(|| name.to_owned()));
    let all = Crate(sources.map(|(name, text)| (module(name), Source::read(text))).into());
    assert_eq!(cycles(all.graph()), ["a -> b", "b -> a"]);
}
