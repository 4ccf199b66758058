//! Writes a kata's worked examples as tests, for `cargo test`. They never go in a file that is graded.

use crate::course::{Check, Kata, Part};
use crate::syntax::{Signature, literal};
use crate::wire::Case;

fn path(kata: &Kata, file: &str, name: &str) -> String {
    if file == kata.root_file {
        format!("crate::{name}")
    } else {
        format!("crate::{}::{name}", file.trim_end_matches(".rs"))
    }
}

/// `None` for a case that needs the grader: one that is typed at, scripted, or can't be compared with `==`.
fn assertion(kata: &Kata, function: &Signature, check: &Check, case: &Case) -> Option<String> {
    let expected = literal::expression(case.returns.as_ref()?, Some(&function.returns));
    let is_plain = case.typed.is_empty() && case.scripts.is_empty() && check.stand_ins.is_empty();
    let is_comparable = kata.types.iter().all(|ty| {
        !function.returns.names().contains(&ty.name)
            || (ty.text.contains("PartialEq") && ty.text.contains("Debug"))
    });
    let call = path(kata, &function.file, &literal::call(function, &case.args));
    match function.returns.text.as_str() {
        _ if !is_plain || !is_comparable || function.params.iter().any(|param| param.is_changed()) => None,
        returns if check.tolerance == 0.0 => Some(format!(
            "        let expected: {returns} = {expected};\n        assert_eq!({call}, expected);\n"
        )),
        "f64" | "f32" => {
            Some(format!("        assert!(({call} - {expected}).abs() <= {:?});\n", check.tolerance))
        }
        _ => None,
    }
}

fn tests(kata: &Kata, part: &Part) -> String {
    let Some(function) = kata.function(&part.id).filter(|function| function.generics.is_empty()) else {
        return String::new();
    };
    let cases = part
        .checks
        .iter()
        .filter(|check| !check.hidden)
        .flat_map(|check| check.cases.written.iter().map(move |case| (check, case)));
    let generator = if function.takes_generator() {
        "        let mut rng = <rand_pcg::Pcg64 as rand::SeedableRng>::seed_from_u64(0);\n"
    } else {
        ""
    };
    let ignore = if part.extra { "    #[ignore = \"extra credit\"]\n" } else { "" };
    let assertions = cases.filter_map(|(check, case)| assertion(kata, function, check, case));
    assertions
        .zip(1..)
        .map(|(body, number): (String, u32)| {
            format!("\n    #[test]\n{ignore}    fn {}_{number}() {{\n{generator}{body}    }}\n", part.id)
        })
        .collect()
}

pub fn module(kata: &Kata) -> String {
    let tests: String = kata.parts.iter().map(|part| tests(kata, part)).collect();
    if tests.is_empty() {
        return tests;
    }
    let types: String =
        kata.types.iter().map(|ty| format!("    use {};\n", path(kata, &ty.file, &ty.name))).collect();
    format!(
        "\n// Worked examples, for `cargo test`. `kata check` tries much more.\n#[cfg(test)]\n#[allow(unused_imports)]\n\
         mod examples {{\n    use std::collections::*;\n{types}{tests}}}\n"
    )
}
