//! Writes a kata's worked examples as tests, for `cargo test`. They never go in a file that is graded.

use crate::course::{Calls, Kata, Part};
use crate::syntax::{Signature, literal};
use crate::wire::Case;

/// The path by which a test names an item of this file.
fn path(kata: &Kata, file: &str, name: &str) -> String {
    if file == kata.root_file {
        return format!("crate::{name}");
    }
    format!("crate::{}::{name}", file.trim_end_matches(".rs"))
}

/// Whether `assert_eq!` can compare and show what the function returns.
fn is_comparable(kata: &Kata, function: &Signature) -> bool {
    let names = function.returns.names();
    let mut returned = kata.types.iter().filter(|ty| names.contains(&ty.name));
    returned.all(|ty| ty.text.contains("PartialEq") && ty.text.contains("Debug"))
}

/// The lines that test one case. `None` if it needs the grader: it is typed at, scripted, or can't be compared.
fn assertion(kata: &Kata, calls: &Calls, case: &Case) -> Option<String> {
    let (function, names) = (&calls.function.signature, &kata.names);
    let needs_grader = !case.typed.is_empty() || !case.scripts.is_empty() || !calls.stand_ins.is_empty();
    let changes_argument = function.params.iter().any(|param| param.is_changed());
    if needs_grader || changes_argument {
        return None;
    }
    let call = path(kata, &function.file, &names.call(function, &case.args));
    if let Some(words) = case.expected_panic() {
        return Some(panic_assertion(&call, words));
    }
    if !is_comparable(kata, function) {
        return None;
    }
    let expected =
        literal::expression(&names.result(function, case.returns.as_ref()?), Some(&function.returns));
    let returns = &function.returns.text;
    if calls.tolerance == 0.0 {
        return Some(format!(
            "        let expected: {returns} = {expected};\n        assert_eq!({call}, expected);\n"
        ));
    }
    if returns == "f64" || returns == "f32" {
        return Some(format!("        assert!(({call} - {expected}).abs() <= {:?});\n", calls.tolerance));
    }
    None
}

/// The lines that test a call which must panic. With `#[should_panic]`, a `todo!()` would pass.
fn panic_assertion(call: &str, words: &str) -> String {
    let mut lines = vec![
        format!("let call = std::panic::AssertUnwindSafe(|| {call});"),
        r#"let panic = std::panic::catch_unwind(call).err().expect("it should panic");"#.to_owned(),
        "let text = panic.downcast_ref::<String>().map(String::as_str);".to_owned(),
        r#"let message = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("");"#.to_owned(),
        r#"assert!(!message.starts_with("not yet implemented"), "it reaches a `todo!()`");"#.to_owned(),
    ];
    if !words.is_empty() {
        lines.push(format!("assert!(message.contains({words:?}));"));
    }
    lines.iter().map(|line| format!("        {line}\n")).collect()
}

/// A `#[test]` for each public example of the part.
fn tests(kata: &Kata, part: &Part) -> String {
    let Some(function) = kata.function(&part.id) else { return String::new() };
    if !function.generics.is_empty() {
        return String::new();
    }
    let generator = if function.takes_generator() {
        "        let mut rng = <rand_pcg::Pcg64 as rand::SeedableRng>::seed_from_u64(0);\n"
    } else {
        ""
    };
    let ignore = if part.extra { "    #[ignore = \"extra credit\"]\n" } else { "" };
    let mut tests = String::new();
    let mut number = 0;
    for (_, calls) in part.calls().filter(|(check, _)| !check.hidden) {
        for case in &calls.examples {
            let Some(body) = assertion(kata, calls, case) else { continue };
            number += 1;
            tests += &format!(
                "\n    #[test]\n{ignore}    fn {}_{number}() {{\n{generator}{body}    }}\n",
                part.id
            );
        }
    }
    tests
}

/// The source of `mod examples`, or nothing if no example can be a test.
pub fn module(kata: &Kata) -> String {
    let tests: String = kata.parts.iter().map(|part| tests(kata, part)).collect();
    if tests.is_empty() {
        return tests;
    }
    let types: String =
        kata.types.iter().map(|ty| format!("    use {};\n", path(kata, &ty.file, &ty.name))).collect();
    let constants = if kata.names.is_empty() { "" } else { "    use super::*;\n" };
    format!(
        "\n// Worked examples, for `cargo test`. `kata check` tries much more.\n#[cfg(test)]\n#[allow(unused_imports)]\n\
         mod examples {{\n    use std::collections::*;\n{constants}{types}{tests}}}\n"
    )
}
