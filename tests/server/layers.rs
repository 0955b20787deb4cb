//! Imports point one way, between the folders of `src` and within each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A module's path, and its code with no comments or tests.
type Modules = BTreeMap<Vec<String>, String>;

const LAST_PURE: &str = "protocol";
const IMPURE: [&str; 8] = [
    "tokio",
    "std::fs",
    "std::net",
    "std::thread",
    "SystemTime",
    "Instant::",
    "getrandom",
    "tracing",
];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn read_modules(folder: &Path, path: &[String], modules: &mut Modules) {
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if name == "mod" {
            path.to_vec()
        } else {
            [path, std::slice::from_ref(&name)].concat()
        };
        if ["lib", "main", "tests", "testing", "fake"].contains(&name.as_str()) {
            continue;
        } else if file.is_dir() {
            read_modules(&file, &own, modules);
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            modules.insert(own, code.collect::<Vec<_>>().join("\n"));
        }
    }
}

fn modules() -> Modules {
    let mut modules = Modules::new();
    read_modules(&source(), &[], &mut modules);
    assert!(modules.len() > 100);
    modules
}

/// The paths that a `use` tree or a plain path at the start of `text` names, and the rest of the text.
fn paths(text: &str) -> (Vec<Vec<String>>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut all = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (more, after) = paths(rest);
            all.extend(more);
            rest =
                after.trim_start_matches(|mark| mark != ',' && mark != '}').trim_start_matches(',');
        }
        return (all, &rest.trim_start()[1..]);
    }
    let (word, rest) =
        text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap());
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), paths);
    (tails.into_iter().map(|tail| [vec![word.to_owned()], tail].concat()).collect(), rest)
}

/// The file that defines what `path` names, as seen from `from`. It follows `pub use`.
fn resolve(modules: &Modules, from: &[String], path: &[String]) -> Vec<String> {
    let mut module = from.to_vec();
    for word in path {
        let child = [&module[..], std::slice::from_ref(word)].concat();
        match word.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if modules.contains_key(&child) => module = child,
            _ => {
                let exports =
                    modules.get(&module).into_iter().flat_map(|code| code.split(" use ").skip(1));
                let export = exports
                    .flat_map(|text| paths(text).0)
                    .find(|it| it.last() == Some(word) && it[0] != *word);
                return export.map_or(module.clone(), |export| resolve(modules, &module, &export));
            }
        }
    }
    module
}

fn imports(modules: &Modules, module: &[String]) -> BTreeSet<Vec<String>> {
    let code: Vec<&str> = modules[module]
        .split(';')
        .filter(|it| !it.contains("pub use ") && !it.contains(") use "))
        .collect();
    let code = code.join(";");
    let is_part = |mark: char| mark.is_alphanumeric() || mark == '_' || mark == ':';
    let starts =
        code.match_indices("::").map(|(end, _)| code[..end].trim_end_matches(is_part).len());
    let named = starts.flat_map(|start| paths(&code[start..]).0);
    named
        .map(|path| resolve(modules, module, &path))
        .filter(|it| !it.is_empty() && it != module)
        .collect()
}

/// The modules that a file declares, in its order.
fn layers(file: &str) -> Vec<String> {
    let text = fs::read_to_string(source().join(file)).unwrap();
    let names =
        text.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    names.map(|name| name.trim_end_matches(';').to_owned()).collect()
}

#[test]
fn a_folder_imports_only_from_those_above_it() {
    let modules = modules();
    let cluster = ["server", "cluster"].map(String::from);
    let router = ["server", "games", "router"].map(String::from);
    assert!(imports(&modules, &cluster).contains(&router[..]));
    for (parent, file) in
        [(&[][..], "lib.rs"), (&["domain"], "domain/mod.rs"), (&["server"], "server/mod.rs")]
    {
        let layers = layers(file);
        let rank = |module: &[String]| {
            let name = module.get(parent.len()).filter(|_| module[..parent.len()] == *parent)?;
            layers.iter().position(|layer| layer == name)
        };
        for module in modules.keys() {
            for imported in imports(&modules, module) {
                if let (Some(own), Some(other)) = (rank(module), rank(&imported)) {
                    assert!(other <= own, "{module:?} imports {imported:?}");
                }
            }
        }
    }
}

#[test]
fn no_files_import_each_other_even_by_way_of_others() {
    let modules = modules();
    let graph: BTreeMap<_, _> = modules.keys().map(|it| (it, imports(&modules, it))).collect();
    let reaches = |from: &Vec<String>, to: &Vec<String>| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(module) = next.pop() {
            next.extend(graph[module].iter().filter(|&imported| seen.insert(imported)));
        }
        seen.contains(to)
    };
    let edges = graph.iter().flat_map(|(&module, all)| all.iter().map(move |it| (module, it)));
    let in_circles = edges.filter(|(module, imported)| reaches(imported, module));
    let named: Vec<_> =
        in_circles.map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/"))).collect();
    assert!(named.is_empty(), "{named:#?}");
}

#[test]
fn the_core_has_no_io_clock_or_entropy_and_neither_has_a_live_game_or_a_screen() {
    let layers = layers("lib.rs");
    let pure = &layers[..=layers.iter().position(|layer| layer == LAST_PURE).unwrap()];
    for (module, code) in modules() {
        if pure.contains(&module[0])
            || module[0] == "screen"
            || module.starts_with(&["server", "games", "live"].map(String::from))
        {
            let found =
                IMPURE.iter().chain(&["runtime::", "async "]).find(|word| code.contains(*word));
            assert_eq!(found, None, "{module:?}");
        }
    }
}

/// The words by which code asks the rules about a position.
const USES_OF_THE_RULES: [&str; 6] =
    ["rules::Line", "position.legal(", ").legal(", ".play(", "must_pass", "decide"];

/// The public functions of a module that use the rules in their own bodies.
fn functions_that_use_the_rules(code: &str) -> impl Iterator<Item = &str> {
    let functions = code.split("fn ").zip(code.split("fn ").skip(1));
    let public = functions.filter(|(before, _)| before.ends_with("pub ")).map(|(_, it)| it);
    let users = public.filter(|body| USES_OF_THE_RULES.iter().any(|word| body.contains(word)));
    users.filter_map(|body| body.split(['(', '<']).next())
}

#[test]
fn the_screen_reaches_the_server_only_as_a_client_and_has_no_rules_of_its_own() {
    let modules = modules();
    let is_json = |module: &[String]| module.iter().any(|part| part == "json");
    let is_shared = |module: &[String]| {
        module[0] == "protocol" && !is_json(module) || module == ["domain", "game", "view"]
    };
    let shared = modules.iter().filter(|(module, _)| is_shared(module));
    let askers: Vec<&str> =
        shared.flat_map(|(_, code)| functions_that_use_the_rules(code)).collect();
    let mut called = BTreeSet::new();
    for (module, code) in modules.iter().filter(|(module, _)| module[0] == "screen") {
        for imported in imports(&modules, module) {
            let allowed = ["screen", "protocol", "domain", "rules", "formats"];
            let data = ["server/connection/link", "engine/review", "engine/values"];
            let is_data = data.contains(&&*imported.join("/"));
            let is_allowed = allowed.contains(&&*imported[0]) || is_data;
            assert!(is_allowed, "{module:?} imports {imported:?}");
        }
        assert_eq!(USES_OF_THE_RULES.iter().find(|word| code.contains(*word)), None, "{module:?}");
        called.extend(askers.iter().copied().filter(|name| code.contains(&format!("{name}("))));
    }
    // The screen marks who is to move and where by the same two questions as a board in text does.
    assert_eq!(Vec::from_iter(called), ["mover", "playable"]);
}
