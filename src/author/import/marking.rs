//! An exercise whose package has only tests, and perhaps a `main`. The student's work is the crate that it depends on.

use super::folder::{self, CrateFiles};
use super::layout::{self, Layout, is_student_file};
use super::metadata::{CargoPackage, Dependency};
use crate::compiler::Builder;
use crate::course::hidden::cutting::without;
use crate::course::package::{LIBRARY, PROGRAM, SOURCE_FOLDER, TESTS_FOLDER, rust_files, test_functions};
use crate::error::{AtPath, Result};
use crate::files::Files;
use crate::syntax::{self, Outline};
use ra_ap_syntax::{AstNode, SyntaxKind, ast};
use std::path::Path;

/// The crate that the package tests, if it has no work of its own.
pub(super) fn tested_crate<'a>(package: &'a CargoPackage, files: &Files) -> Option<&'a Dependency> {
    let mut own = files.clone();
    own.retain(|name, _| is_student_file(name));
    let is_offered = |node: &ra_ap_syntax::SyntaxNode| {
        ast::AnyHasVisibility::cast(node.clone())
            .is_some_and(|it| ast::HasVisibility::visibility(&it).is_some())
            && node.kind() == SyntaxKind::FN
    };
    let library = package.library().map_or("", |library| &library.name);
    let mut tests = files.clone();
    tests.retain(|name, _| name.starts_with(TESTS_FOLDER));
    let is_used_by_tests = !library.is_empty() && folder::mentions(&tests, &[library]);
    let has_work = folder::mentions(&own, &["todo", "unimplemented"])
        || is_used_by_tests
        || Outline::of(&rust_files(&own))
            .items
            .iter()
            .any(|item| item.file == LIBRARY && is_offered(&item.node));
    if has_work || test_functions(&rust_files(files)).is_empty() {
        return None;
    }
    let mut by_path: Vec<&Dependency> =
        package.dependencies.iter().filter(|it| it.path.is_some() && !it.is_for("build")).collect();
    by_path.retain(|it| folder::mentions(files, &[&it.key().replace('-', "_")]));
    if by_path.len() > 1 {
        by_path.retain(|it| package.name.starts_with(&it.name));
    }
    by_path.pop().filter(|_| by_path.is_empty())
}

/// The tested crate as the exercise, with the tests of `marking` in its `tests/`. It is `None` for a procedural macro.
pub(super) fn joined(
    builder: &Builder,
    marking: &CargoPackage,
    of_marking: &Layout,
    tested: &Dependency,
) -> Result<Option<(CargoPackage, Layout)>> {
    let Some(path) = &tested.path else { return Ok(None) };
    let mut package = CargoPackage::read(builder, &dunce::canonicalize(path).reading(path)?)?;
    let Some(library) =
        package.library().filter(|library| !library.is("proc-macro")).map(|it| it.name.clone())
    else {
        return Ok(None);
    };
    // Its own tests and its own program are no part of what `marking` asks for.
    package.targets.retain(|target| !target.is("bin") && !target.is("test"));
    let mut layout = layout::of_package(&package, std::slice::from_ref(&marking.folder))?;
    layout.files.retain(|name, _| !name.starts_with(TESTS_FOLDER));
    let modules = syntax::modules(&rust_files(&layout.files), LIBRARY);
    layout
        .files
        .retain(|name, _| !is_student_file(name) || modules.iter().any(|it| it.file == *name && !it.is_test));
    for (name, text) in rust_files(&layout.files) {
        let tests = Vec::from_iter(
            syntax::parse(&text)
                .descendants()
                .filter(|it| ast::Item::can_cast(it.kind()) && syntax::is_test_code(it)),
        );
        layout.files.insert(name, without(&text, tests.iter()).into_bytes());
    }

    let mut tests = of_marking.files.clone();
    tests.retain(|name, _| !name.starts_with(SOURCE_FOLDER) && !name.starts_with("Cargo."));
    for (root, name) in [(LIBRARY, "lib"), (PROGRAM, "main")] {
        let Some(own) = CrateFiles::among(&of_marking.files, root) else { continue };
        if own.files.values().any(|text| syntax::has_word(&String::from_utf8_lossy(text), &["test"])) {
            let place = if own.files.len() == 1 {
                format!("{TESTS_FOLDER}{name}_tests.rs")
            } else {
                format!("{TESTS_FOLDER}{name}_tests/main.rs")
            };
            tests.extend(own.moved_to(&place));
        }
    }
    if tested.rename.is_some() {
        folder::rename_crate(&mut tests, &tested.key().replace('-', "_"), &library);
    }
    layout.files.extend(tests);
    layout.left_out.extend(of_marking.left_out.iter().cloned());

    package.dependencies.retain(|it| !it.is_for("dev"));
    for needed in marking.dependencies.iter().filter(|it| it.path != tested.path && !it.is_for("build")) {
        package.dependencies.push(Dependency {
            kind: Some("dev".to_owned()),
            optional: false,
            ..needed.clone()
        });
    }
    package.workspace.clone_from(&marking.workspace);
    Ok(Some((package, layout)))
}

/// Whether the solution is of the tested crate, or of a package that has it too. Otherwise the tests' own package is the work.
pub(super) fn is_solved_in(tested: &Dependency, solution: &Path) -> bool {
    let Some(library) =
        tested.path.as_ref().and_then(|path| std::fs::read_to_string(path.join(LIBRARY)).ok())
    else {
        return false;
    };
    let places = [solution.to_owned(), solution.join(LIBRARY), solution.join("lib.rs")];
    let solved = places.iter().find_map(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
    let outline = |text: String| Outline::of(&[(String::new(), text)].into());
    let (given, solved) = (outline(library), outline(solved));
    let has_its_items = given.items.iter().any(|item| !item.name.is_empty() && solved.has(&item.name));
    has_its_items || solved.functions().next().is_none()
}
