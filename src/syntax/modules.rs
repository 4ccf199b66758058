//! Follows a crate's `mod` lines from its root file, as the compiler does.

use super::tree::{Sources, attributes, has_word, is_test_code, name_of, parse, parses, words};
use ra_ap_syntax::{AstNode, SyntaxNode, ast};

/// One module of a crate. It may have a file of its own, or be written inside another's.
pub(crate) struct Module {
    /// The names that lead to it. The crate's root has none.
    pub path: Vec<String>,
    pub file: String,
    /// Where the files of its own modules are, with a `/` at the end.
    pub folder: String,
    /// The node whose children are its items.
    pub items: SyntaxNode,
    /// It, or a module around it, is marked as test code.
    pub is_test: bool,
}

/// The modules that the root file leads to, the root first. One whose file is missing is left out.
pub(crate) fn modules(sources: &Sources, root: &str) -> Vec<Module> {
    let Some(text) = sources.get(root) else { return Vec::new() };
    let (file, folder) = (root.to_owned(), folder_of(root).to_owned());
    let mut found = vec![Module { path: Vec::new(), file, folder, items: parse(text), is_test: false }];
    let mut next = 0;
    while next < found.len() {
        for declaration in found[next].items.children().filter_map(ast::Module::cast) {
            let Some(module) = child(&found[next], &declaration, sources) else { continue };
            // `#[path]` can lead in a circle.
            if module.is_inline() || !found.iter().any(|known| known.file == module.file) {
                found.push(module);
            }
        }
        next += 1;
    }
    found
}

/// The path up to and with its last `/`.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The last name of a path.
pub(crate) fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The name of the module that is in this file or folder.
pub(crate) fn module_name(path: &str) -> &str {
    file_name(path.trim_end_matches("/mod.rs").trim_end_matches(".rs"))
}

/// The path without the `.` and `..` inside it.
pub(crate) fn resolved(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/').filter(|name| *name != ".") {
        if name == ".." && names.last().is_some_and(|last| *last != "..") {
            names.pop();
        } else {
            names.push(name);
        }
    }
    names.join("/")
}

impl Module {
    /// Whether it is written between braces, in another module's file.
    pub fn is_inline(&self) -> bool {
        self.items.parent().is_some()
    }
}

fn child(parent: &Module, declaration: &ast::Module, sources: &Sources) -> Option<Module> {
    let name = name_of(declaration.syntax())?;
    let mut folder = format!("{}{}/", parent.folder, name.trim_start_matches("r#"));
    let path = [&parent.path[..], &[name]].concat();
    let is_test = parent.is_test || is_test_code(declaration.syntax());
    if let Some(list) = declaration.item_list() {
        let (file, items) = (parent.file.clone(), list.syntax().clone());
        return Some(Module { path, file, folder, items, is_test });
    }
    let file =
        places(parent, declaration).iter().map(|it| resolved(it)).find(|file| sources.contains_key(file))?;
    if path_attribute(declaration).is_some() {
        folder = folder_of(&file).to_owned();
    }
    Some(Module { path, items: parse(&sources[&file]), file, folder, is_test })
}

/// The paths that the file of a `mod` line may have.
fn places(parent: &Module, declaration: &ast::Module) -> Vec<String> {
    if let Some(written) = path_attribute(declaration) {
        let start = if parent.is_inline() { &parent.folder } else { folder_of(&parent.file) };
        return vec![format!("{start}{}", written.trim_start_matches("./"))];
    }
    name_of(declaration.syntax()).map_or(Vec::new(), |name| usual_places(&parent.folder, &name))
}

fn usual_places(folder: &str, name: &str) -> Vec<String> {
    let name = name.trim_start_matches("r#");
    vec![format!("{folder}{name}.rs"), format!("{folder}{name}/mod.rs")]
}

/// For each `mod` line that the root file leads to, the paths that its file may have.
pub(crate) fn module_places(sources: &Sources, root: &str) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    for module in modules(sources, root) {
        let declarations = module.items.children().filter_map(ast::Module::cast);
        all.extend(declarations.filter(|it| it.item_list().is_none()).map(|it| places(&module, &it)));
    }
    all
}

/// The same for one file, from its words alone. This finds the `mod` lines that a macro or a syntax error hides.
pub(crate) fn module_places_by_words(file: &str, text: &str) -> Vec<Vec<String>> {
    let folder = match file_name(file) {
        "lib.rs" | "main.rs" | "mod.rs" => folder_of(file).to_owned(),
        _ => format!("{}/", file.trim_end_matches(".rs")),
    };
    let mut all_words = Vec::new();
    if parses(text) {
        all_words = words(&parse(text));
    } else {
        // A string that is never closed makes one token of the rest of the file.
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            all_words.extend(line.replace(';', " ; ").split_whitespace().map(str::to_owned));
        }
    }
    let lines = all_words.windows(3).filter(|three| three[0] == "mod" && three[2] == ";");
    lines.map(|three| usual_places(&folder, &three[1])).collect()
}

/// Whether a macro chooses the name of a module, or a `cfg_attr` its file.
pub(crate) fn has_computed_module(text: &str) -> bool {
    let code = words(&parse(text)).concat();
    code.contains("mod$") || (code.contains("#[cfg_attr(") && code.contains(",path=\""))
}

/// Whether it may have the compiler read code from a file that is not among the modules.
pub(crate) fn may_include_code(text: &str) -> bool {
    has_word(text, &["include"])
        || (text.contains("path") && words(&parse(text)).concat().contains("#[path=\"../"))
}

fn path_attribute(declaration: &ast::Module) -> Option<String> {
    attributes(declaration.syntax())
        .find_map(|(_, text)| Some(text.strip_prefix("#[path=\"")?.strip_suffix("\"]")?.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_place_a_module_is_followed() {
        let files = [
            (
                "src/lib.rs",
                "mod a; mod b { mod c; } mod gone; #[cfg(test)] mod t; #[path = \"lib.rs\"] mod me;",
            ),
            ("src/a.rs", "mod d; #[path = \"odd.rs\"] mod e;"),
            ("src/a/d/mod.rs", ""),
            ("src/b/c.rs", ""),
            ("src/odd.rs", ""),
            ("src/t.rs", ""),
            ("src/unused.rs", ""),
        ];
        let sources = Sources::from(files.map(|(name, text)| (name.to_owned(), text.to_owned())));
        let found = modules(&sources, "src/lib.rs");
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| format!(
                "{} {} {}",
                it.path.join("::"),
                it.file,
                it.is_test
            ))),
            [
                " src/lib.rs false",
                "a src/a.rs false",
                "b src/lib.rs false",
                "t src/t.rs true",
                "a::d src/a/d/mod.rs false",
                "a::e src/odd.rs false",
                "b::c src/b/c.rs false"
            ]
        );
    }
}
