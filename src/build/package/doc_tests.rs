//! Turns the examples of a library's documentation into code. Each line of an example keeps its number.

use crate::course::doc_examples::Example;
use crate::syntax;

pub(crate) const EXAMPLE_FAILED: &str = "the example returned an error";

/// Adds the example to a file of tests, as a `#[test]`. One that must not compile gets an empty one.
pub(crate) fn add_test(tests: &mut String, example: &Example) {
    *tests += &"\n".repeat(example.line.saturating_sub(tests.matches('\n').count() + 1));
    let attribute = if example.has("should_panic") { "#[should_panic] " } else { "" };
    let body = if example.must_not_compile() { String::new() } else { body(example) };
    *tests += &format!("{}#[test] {attribute}fn {}() {{ {body} }}", example.conditions, example.name);
}

/// The example as a program of its own.
pub(super) fn program(example: &Example, library: &str) -> String {
    format!("#![allow(unused)] {}fn main() {{ {} }}", import_of_macros(library), body(example))
}

pub(crate) fn import_of_macros(library: &str) -> String {
    format!("#[macro_use] extern crate {library};\n")
}

/// Its opening takes the line of the first fence, and its end takes that of the second.
fn body(example: &Example) -> String {
    // This is allowed only at the top of a crate, which has it already.
    let code = example.code.replace("#[macro_use] extern crate", "extern crate");
    let code = code.replace("#[macro_use]\nextern crate", "\nextern crate");
    let runs = !example.has("no_run");
    let (returns, ending) = if syntax::function(&syntax::parse(&code), "main").is_some() {
        ("-> impl ::std::process::Termination", "main()")
    } else if code.trim_end().ends_with("(())") {
        ("-> ::std::result::Result<(), impl ::std::fmt::Debug>", "")
    } else {
        ("", ";")
    };
    format!(
        "fn example() {returns} {{\n{code}\n{ending} }} if {runs} {{ \
         assert!(::std::process::Termination::report(example()) == ::std::process::ExitCode::SUCCESS, \
         {EXAMPLE_FAILED:?}); }}"
    )
}
