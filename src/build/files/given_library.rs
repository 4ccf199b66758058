//! A kata's `given.rs` as a library. It is compiled once, and not again with each submission.
//!
//! The file stays in the probe, so that names and messages are as in the student's own build. Only the bodies of its
//! functions are replaced, each by a call to its copy in the library.

use crate::compiler::generated::Generated;
use crate::compiler::{self, Builder, GIVEN_CRATE, Goal, Job, Outcome};
use crate::course::{GIVEN, Kata};
use crate::error::{AtPath, Result};
use crate::syntax::{self, Sources, span};
use crate::text::digest;
use ra_ap_syntax::ast::{self, HasGenericParams, HasName};
use ra_ap_syntax::{AstNode, SyntaxKind};
use std::ops::Range;
use std::path::PathBuf;

/// Code with one of these words may mean something else in the library than in the probe.
const DEPEND_ON_THE_CRATE: [&str; 5] = ["static", "cfg", "cfg_attr", "crate", "module_path"];

pub(crate) struct GivenLibrary {
    pub file: PathBuf,
    forwards: Vec<Forward>,
}

/// The inside of a function's body, and the call that takes its place.
struct Forward {
    body: Range<usize>,
    call: String,
}

impl GivenLibrary {
    /// `None` if the kata has no function that a copy could stand for, or if the file needs the student's code.
    pub fn of(builder: &Builder, kata: &Kata) -> Result<Option<GivenLibrary>> {
        let text = kata.trusted(GIVEN).unwrap_or_default();
        let kata_functions = Vec::from_iter(kata.functions.iter().map(|function| function.name.as_str()));
        let forwards = forwards(text, &kata_functions);
        if forwards.is_empty() {
            return Ok(None);
        }
        let name = format!("lib{GIVEN_CRATE}.rlib");
        let key = format!("given-{}", digest([text, &builder.identity(), compiler::RECIPE]));
        let entry = builder.cache.entry(&key, |entry| {
            let scratch = builder.cache.scratch()?;
            let (folder, files) = (scratch.path(), &Sources::from([(GIVEN.to_owned(), text.to_owned())]));
            let cpu = compiler::TRUSTED_CPU;
            let job = Job { files, root: GIVEN, goal: Goal::Library, folder, user: None, cpu };
            match builder.compile_given(&job, &name)? {
                // The entry stays empty, so that this is not tried again with each submission.
                Outcome::Rejected(_) => return Ok(()),
                outcome => compiler::require_built(outcome)?,
            }
            compiler::with_retries(|| std::fs::rename(folder.join(&name), entry.join(&name))).writing(entry)
        })?;
        let file = entry.join(name);
        Ok(file.exists().then_some(GivenLibrary { file, forwards }))
    }

    /// Makes the probe's given functions call the library.
    pub fn add_to(&self, code: &mut Generated) {
        for Forward { body, call } in &self.forwards {
            code.blank(GIVEN, body.clone());
            code.insert(GIVEN, body.start, call);
        }
    }
}

/// Empty if the library could behave in another way than the file does in a probe. Its types would not be the
/// probe's, and its own calls to the kata's functions would not reach their stand-ins.
fn forwards(text: &str, kata_functions: &[&str]) -> Vec<Forward> {
    let root = syntax::parse(text);
    let items = Vec::from_iter(root.children().filter(|item| !syntax::is_test_code(item)));
    let can_be_copied =
        |kind| matches!(kind, SyntaxKind::ATTR | SyntaxKind::USE | SyntaxKind::CONST | SyntaxKind::FN);
    if !items.iter().all(|item| can_be_copied(item.kind())) {
        return Vec::new();
    }
    let words = Vec::from_iter(items.iter().flat_map(syntax::words));
    let is_called = |name: &&str| words.windows(2).any(|pair| pair[0] != "fn" && pair[1] == *name);
    if words.iter().any(|word| DEPEND_ON_THE_CRATE.contains(&word.as_str()))
        || kata_functions.iter().any(is_called)
    {
        return Vec::new();
    }
    items.into_iter().filter_map(ast::Fn::cast).filter_map(|function| forward(&function)).collect()
}

/// `None` for a function that is not a plain `pub fn` with plain parameters.
fn forward(function: &ast::Fn) -> Option<Forward> {
    let is_plain =
        syntax::words(function.syntax()).first_chunk::<2>().is_some_and(|start| start == &["pub", "fn"])
            && function.generic_param_list().is_none()
            && function.syntax().descendants().all(|node| node.kind() != SyntaxKind::IMPL_TRAIT_TYPE);
    if !is_plain {
        return None;
    }
    let mut arguments = Vec::new();
    for param in function.param_list()?.params() {
        let ast::Pat::IdentPat(pattern) = param.pat()? else { return None };
        if pattern.ref_token().is_some() {
            return None;
        }
        arguments.push(pattern.name()?.to_string());
    }
    let braces = span(function.body()?.syntax().text_range());
    let call = format!("::{GIVEN_CRATE}::{}({})", function.name()?, arguments.join(", "));
    Some(Forward { body: braces.start + 1..braces.end - 1, call })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls(text: &str) -> Vec<String> {
        forwards(text, &["roll"]).into_iter().map(|forward| forward.call).collect()
    }

    #[test]
    fn only_a_plain_public_function_is_forwarded() {
        let others = "fn private() {} pub(super) fn near() {} pub const fn early() {} pub fn any<T>(_a: T) {}
            #[track_caller] pub fn placed() {} pub fn pair((a, b): (u8, u8)) {} pub fn lent(ref a: u8) {}
            pub fn hidden() -> impl Copy {}";
        let plain = "use a::b; const N: u8 = 1; /// Adds.\npub fn add(a: u8, mut b: u8) -> u8 { a + b }";
        assert_eq!(calls(&format!("{plain} {others}")), ["::__given::add(a, b)"]);
    }

    #[test]
    fn a_file_that_could_behave_in_another_way_is_left_alone() {
        for item in [
            "pub struct A;",
            "static N: u8 = 1;",
            "fn f() { thread_local!(static N: u8 = 1); }",
            "mod m {}",
            "const T: bool = cfg!(test);",
            "use crate::N;",
            "fn twice() { roll(); }",
        ] {
            assert_eq!(calls(&format!("pub fn roll() {{}} {item}")), [""; 0], "{item}");
        }
    }
}
