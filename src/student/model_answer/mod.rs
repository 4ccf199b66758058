//! The code that `kata solution` shows for a finished part: the reference's, and that of the other right solutions.
//!
//! No code is given out that is also in the answer to an unfinished part.

mod solution;
#[cfg(test)]
mod tests;

use crate::course::samples::variations;
use crate::course::{Kata, Part, RuleKind, Subject};
use crate::error::Result;
use crate::syntax::{self, Definition, mentions_name, span};
use crate::text::joined;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use solution::Solution;

/// What a student may see of the solutions to one part.
pub(crate) struct ModelAnswer {
    /// The reference's code. It is empty if all of it has to wait.
    pub code: String,
    /// The unfinished parts because of which some or all of the code is left out.
    pub waits_for: Vec<String>,
    pub other_ways: Vec<OtherWay>,
}

/// A solution from `right/`.
pub(crate) struct OtherWay {
    /// What its first line says of it, if anything.
    pub about: Option<String>,
    /// Only what differs from the reference.
    pub code: String,
}

/// The model answer of a finished part, for a student who has yet to finish the `unfinished` ones.
pub(crate) fn model_answer(kata: &Kata, part: &Part, unfinished: &[&Part]) -> Result<ModelAnswer> {
    let same_task: Vec<&Part> =
        unfinished.iter().copied().filter(|other| also_answers(part, other)).collect();
    if !same_task.is_empty() {
        return Ok(ModelAnswer { code: String::new(), waits_for: ids(&same_task), other_ways: Vec::new() });
    }

    let sources = kata.required_reference()?;
    let skeleton = Solution::new(kata, kata.skeleton.clone());
    let reference = Solution::new(kata, sources.clone());
    let mut model = visible_code(&reference, part, unfinished, &skeleton);
    // The student has the skeleton's code already.
    model.code.retain(|item| item.name == part.id || !skeleton.has(item));

    let mut other_ways = Vec::new();
    for (name, variation) in variations(kata).into_iter().filter(|(name, _)| name.starts_with("right/")) {
        let other = Solution::new(kata, variation.applied_to(sources, kata));
        let mut code = visible_code(&other, part, unfinished, &skeleton).code;
        let gives_away = |later: &&Part| {
            changes(&other, &reference, later) || (calls(&model.code, later) && !calls(&code, later))
        };
        // A solution that no longer calls a part's function does that function's work itself.
        if unfinished.iter().any(gives_away) {
            continue;
        }
        code.retain(|item| !reference.has(item));
        if !code.is_empty() {
            let about = kata.text("solutions", &name).and_then(about);
            other_ways.push(OtherWay { about, code: text(&code, &other, &reference) });
        }
    }
    let code = text(&model.code, &reference, &skeleton);
    Ok(ModelAnswer { code, waits_for: ids(&model.waits_for), other_ways })
}

/// Whether the part's answer would tell the `other` part's: it tests that function, or is another way to write it.
fn also_answers(part: &Part, other: &Part) -> bool {
    if let Subject::Tests { of } = &part.subject {
        return *of == other.id;
    }
    part.rules.iter().any(|rule| match &rule.kind {
        RuleKind::AnotherWay { functions, .. } => functions.contains(&other.id),
        _ => false,
    })
}

/// A part's code in one solution, without what it shares with unfinished parts.
struct VisibleCode<'a> {
    code: Vec<&'a Definition>,
    /// The unfinished parts that it shares some code with.
    waits_for: Vec<&'a Part>,
}

fn visible_code<'a>(
    solution: &'a Solution,
    part: &Part,
    unfinished: &[&'a Part],
    skeleton: &Solution,
) -> VisibleCode<'a> {
    let mut visible = VisibleCode { code: solution.code_of(part), waits_for: Vec::new() };
    let mut secret = Vec::new();
    for other in unfinished {
        let mut shared = solution.code_of(other);
        shared.retain(|item| visible.code.contains(item) && !skeleton.has(item));
        if !shared.is_empty() {
            visible.waits_for.push(other);
        }
        secret.extend(shared);
    }
    visible.code.retain(|item| !secret.contains(item));
    visible
}

/// Whether the solution answers the part with other code than the reference does.
fn changes(solution: &Solution, reference: &Solution, part: &Part) -> bool {
    solution.code_of(part).iter().any(|item| !reference.has(item))
}

/// Whether the code names the part's function.
fn calls(code: &[&Definition], part: &Part) -> bool {
    code.iter().any(|item| mentions_name(&item.node, &part.id))
}

/// The `//! about = ".."` that opens a file of `right/`.
fn about(text: &str) -> Option<String> {
    let header = joined(text.lines().map_while(|line| line.strip_prefix("//!")), "\n");
    let keys: toml::Table = header.parse().ok()?;
    Some(keys.get("about")?.as_str()?.to_owned())
}

fn ids(parts: &[&Part]) -> Vec<String> {
    parts.iter().map(|part| part.id.clone()).collect()
}

/// The items, which are in the order of their files, with the `use` lines that they need and `known` lacks.
fn text(items: &[&Definition], solution: &Solution, known: &Solution) -> String {
    let mut pieces = Vec::new();
    for of_file in items.chunk_by(|a, b| a.file == b.file) {
        let file = &of_file[0].file;
        let source = &solution.sources[file];
        let mut own = new_imports(of_file, solution, known);
        for neighbours in of_file.chunk_by(|a, b| a.node.parent() == b.node.parent()) {
            own.extend(neighbours_text(neighbours, source));
        }
        pieces.push(format!("// {file}\n{}", own.join("\n\n")));
    }
    pieces.join("\n\n")
}

/// The text of items that have one parent. Methods are put inside their `impl`.
fn neighbours_text(items: &[&Definition], source: &str) -> Vec<String> {
    let items: Vec<_> = items.iter().filter(|item| item.node.kind() != SyntaxKind::USE_TREE).collect();
    let texts: Vec<String> = items.iter().map(|item| unindented(&item.node, source)).collect();
    let Some(block) = items.first().and_then(|item| item.node.ancestors().skip(1).find_map(ast::Impl::cast))
    else {
        return texts;
    };
    let pieces = block.syntax().children_with_tokens();
    let header = joined(pieces.filter(|piece| piece.kind() != SyntaxKind::ASSOC_ITEM_LIST), "");
    vec![format!("{header}{{\n{}\n}}", textwrap::indent(&texts.join("\n\n"), "    "))]
}

/// The node's text, moved to the left edge.
fn unindented(node: &SyntaxNode, source: &str) -> String {
    let before = &source[..span(node.text_range()).start];
    let line_so_far = before.rsplit('\n').next().unwrap_or_default();
    let indent = line_so_far.len() - line_so_far.trim_start().len();
    textwrap::dedent(&format!("{}{node}", &line_so_far[..indent]))
}

/// The `use` lines that these items of one file may need, unless `known` has them too.
fn new_imports(items: &[&Definition], solution: &Solution, known: &Solution) -> Vec<String> {
    let file = &items[0].file;
    let old = imports(known, file);
    let mut lines = Vec::new();
    for import in imports(solution, file) {
        let is_new = old.iter().all(|old| syntax::words(old) != syntax::words(&import));
        let names = imported_names(&import);
        let uses_it = |item: &Definition| names.iter().any(|name| mentions_name(&item.node, name));
        // A trait is imported for its methods, and then no code names it.
        let may_be_a_trait = !solution.items().iter().any(uses_it);
        if is_new && (may_be_a_trait || items.iter().any(|item| uses_it(item))) {
            lines.push(import.to_string());
        }
    }
    lines
}

fn imports(solution: &Solution, file: &str) -> Vec<SyntaxNode> {
    let Some(text) = solution.sources.get(file) else { return Vec::new() };
    syntax::parse(text).children().filter(|item| item.kind() == SyntaxKind::USE).collect()
}

/// The `b` and the `d` of `use a::{b, c::d};`.
fn imported_names(import: &SyntaxNode) -> Vec<String> {
    syntax::import_leaves(import).filter_map(|tree| syntax::words(tree.syntax()).pop()).collect()
}
