//! The shape of the grader's own source.

use crate::support::*;
use std::collections::{BTreeMap, BTreeSet};

/// A module's path, such as `["build", "glue"]`.
type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// A path that a module names.
struct Mention {
    path: Vec<String>,
    /// The name under which a `pub use` offers it to other modules.
    offered_as: Option<String>,
}

/// The code of each file of `src/`, without its comments and its tests.
fn modules() -> BTreeMap<Module, String> {
    let mut modules = BTreeMap::new();
    for (path, bytes) in files_in(&repo("src")) {
        let text = String::from_utf8(bytes).unwrap();
        let mut root = kata::internals::parse(&text).children().collect::<Vec<_>>();
        root.retain(|item| !kata::internals::is_test_code(item));
        let words: Vec<String> = root.iter().flat_map(kata::internals::words).collect();
        let steps = path.trim_end_matches(".rs").split('/').filter(|step| *step != "mod");
        modules.insert(steps.map(str::to_owned).collect(), words.join(" ").replace(": :", "::"));
    }
    modules.retain(|module: &Module, _| !["lib", "main"].contains(&module[0].as_str()));
    modules
}

fn is_name(word: &str) -> bool {
    word.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Reads `a :: b`, or `a :: { b , c :: d }`, from `words[*at]` on.
fn read_path(
    words: &[&str],
    at: &mut usize,
    mut path: Vec<String>,
    is_offered: bool,
    found: &mut Vec<Mention>,
) {
    while is_name(words[*at]) {
        path.push(words[*at].to_owned());
        *at += 1;
        if words[*at] != "::" {
            let name = if words[*at] == "as" { words[*at + 1] } else { words[*at - 1] };
            *at += if words[*at] == "as" { 2 } else { 0 };
            found.push(Mention { path, offered_as: is_offered.then(|| name.to_owned()) });
            return;
        }
        *at += 1;
    }
    if words[*at] != "{" {
        found.push(Mention { path, offered_as: None });
        return;
    }
    while words[*at] != "}" {
        *at += 1;
        if words[*at] != "}" {
            read_path(words, at, path.clone(), is_offered, found);
        }
    }
    *at += 1;
}

/// Every path in the module that starts at `crate`, `super` or one of its own children, made whole.
fn mentions(module: &Module, all: &BTreeMap<Module, String>) -> Vec<Mention> {
    let words: Vec<&str> = all[module].split(' ').chain([";", ";"]).collect();
    let is_start = |word: &str| {
        ["crate", "super"].contains(&word) || all.contains_key(&[&module[..], &[word.to_owned()]].concat())
    };
    let mut found = Vec::new();
    let mut at = 0;
    while at + 2 < words.len() {
        let opens_path = words[at + 1] == "::" && (at == 0 || words[at - 1] != "::");
        if !opens_path || !is_start(words[at]) {
            at += 1;
            continue;
        }
        let is_offered = at >= 2 && words[at - 1] == "use" && ["pub", ")"].contains(&words[at - 2]);
        read_path(&words, &mut at, module.clone(), is_offered, &mut found);
    }
    for mention in &mut found {
        for step in std::mem::take(&mut mention.path) {
            match step.as_str() {
                "crate" => mention.path.clear(),
                "super" => drop(mention.path.pop()),
                "self" => {}
                _ => mention.path.push(step),
            }
        }
    }
    found
}

/// The module that defines what the path names, however it is passed on by `pub use`.
fn home(path: &[String], mentions: &BTreeMap<Module, Vec<Mention>>) -> Option<Module> {
    let length = (1..=path.len()).rev().find(|length| mentions.contains_key(&path[..*length]))?;
    let module = &path[..length];
    let offer = mentions[module]
        .iter()
        .find(|it| it.offered_as.is_some() && it.offered_as.as_ref() == path.get(length));
    match offer {
        Some(offer) => home(&offer.path, mentions),
        None => Some(module.to_vec()),
    }
}

/// Which modules each one needs. A module that only passes a name on does not count as needed.
fn imports() -> Graph {
    let modules = modules();
    let all: BTreeMap<Module, Vec<Mention>> =
        modules.keys().map(|module| (module.clone(), mentions(module, &modules))).collect();
    let mut graph = Graph::new();
    for (module, own) in &all {
        let mut needed = BTreeSet::new();
        for mention in own {
            let path: Vec<String> = mention.path.clone();
            if !modules.contains_key(&path) {
                needed.extend(home(&path, &all));
                continue;
            }
            // After `use crate::syntax;`, the code goes on to name `syntax::parse`.
            let prefix = format!(" {} :: ", path[path.len() - 1]);
            for rest in modules[module].split(&prefix).skip(1) {
                let item = rest.split(' ').next().unwrap().to_owned();
                if is_name(&item) {
                    needed.extend(home(&[&path[..], &[item]].concat(), &all));
                }
            }
        }
        needed.remove(module);
        graph.insert(module.clone(), needed);
    }
    graph
}

/// The same graph, with each module in the place of its folder of this depth.
/// Files of one folder may import each other, so below the top only folders are kept.
fn by_folder(graph: &Graph, depth: usize) -> Graph {
    let folder = |module: &Module| module[..depth.min(module.len())].to_vec();
    let mut folders = Graph::new();
    for (module, needed) in graph {
        let others = needed.iter().map(folder).filter(|other| *other != folder(module));
        folders.entry(folder(module)).or_default().extend(others);
    }
    let is_kept =
        |node: &Module| depth == 1 || graph.keys().any(|it| it.len() > depth && it[..depth] == node[..]);
    folders.retain(|node, _| is_kept(node));
    folders.values_mut().for_each(|needed| needed.retain(is_kept));
    folders
}

/// The module itself, and all that it needs, directly or not.
fn reached_from<'a>(start: &'a Module, graph: &'a Graph) -> BTreeSet<&'a Module> {
    let mut seen = BTreeSet::from([start]);
    let mut open = vec![start];
    while let Some(module) = open.pop() {
        open.extend(graph[module].iter().filter(|next| seen.insert(next)));
    }
    seen
}

/// Each import that is part of a circle.
fn circles(graph: &Graph) -> Vec<String> {
    let reached: BTreeMap<&Module, BTreeSet<&Module>> =
        graph.keys().map(|module| (module, reached_from(module, graph))).collect();
    let imports = graph.iter().flat_map(|(module, needed)| needed.iter().map(move |other| (module, other)));
    let circular = imports.filter(|(module, other)| reached[other].contains(module));
    circular.map(|(module, other)| format!("{} -> {}", module.join("::"), other.join("::"))).collect()
}

#[test]
fn no_two_folders_import_each_other() {
    let mut graph = imports();
    let module = |path: &str| Vec::from_iter(path.split("::").map(str::to_owned));
    assert!(graph[&module("cli::check")].contains(&module("error")));
    let found: BTreeSet<String> = (1..=3).flat_map(|depth| circles(&by_folder(&graph, depth))).collect();
    assert!(found.is_empty(), "these imports make circles:\n{}", kata::internals::joined(found, "\n"));
    graph.get_mut(&module("error")).unwrap().insert(module("cli::check"));
    assert!(circles(&by_folder(&graph, 1)).contains(&"error -> cli".to_owned()));
}
