//! Puts a package's files where a kata expects them: `src/lib.rs`, `src/main.rs` and `tests/`.

use super::folder::{self, CrateFiles};
use super::metadata::{CargoPackage, MetadataTarget};
use crate::course::backups::has_backup_name;
use crate::course::package::{LIBRARY, PROGRAM, SOURCE_FOLDER, rust_files, test_crates};
use crate::error::{Error, Result};
use crate::files::{Files, slashed};
use crate::text::joined;
use std::path::{Path, PathBuf};

/// Top folders and files that students must not get, or that a kata has no use for, and why.
const NOT_TAKEN: [(&str, &str); 5] = [
    ("benches", "a kata runs no benchmarks"),
    ("examples", "a kata runs no example programs"),
    ("solution", "it looks like a solution; pass it with --solution"),
    ("solutions", "it looks like a solution; pass it with --solution"),
    ("rust-toolchain", "the grader uses the default toolchain"),
];

/// A package's files, in their usual places.
#[derive(Default)]
pub(super) struct Layout {
    pub files: Files,
    /// What is not among them, and why.
    pub left_out: Vec<String>,
    /// The benchmarks, examples and other files that were not taken.
    pub unused: Files,
    /// The tests among those, each by its name and with the reason.
    pub cannot_run: Vec<(String, String)>,
}

/// `skipped` are paths that are no part of the package, though they may be inside its folder.
pub(super) fn of_package(package: &CargoPackage, skipped: &[PathBuf]) -> Result<Layout> {
    if package.library().is_some_and(|library| library.is("proc-macro")) {
        return Err(Error::Usage(format!(
            "{} is a procedural macro, which would run a student's code inside the compiler; a kata can't \
             grade that, so use `macro_rules!` or grade it with `cargo test`",
            package.name
        )));
    }
    let found = folder::read(&package.folder, skipped)?;
    let mut layout = Layout { files: found.files, ..Layout::default() };
    for inner in found.inner_packages {
        let path = package.folder.join(&inner);
        if !package.dependencies.iter().any(|dependency| dependency.path.as_ref() == Some(&path)) {
            layout.left_out.push(format!("{inner}: it is another package"));
        }
    }
    layout.leave_out_unused(package)?;

    let mut moved = Files::new();
    for (target, place) in [(package.library(), LIBRARY), (program(package)?, PROGRAM)] {
        match target {
            Some(target) if target.src_path == package.folder.join(place) => {}
            Some(target) => moved.extend(layout.take_crate(package, target)?.moved_to(place)),
            None => drop(layout.files.remove(place)),
        }
    }
    moved.extend(layout.take_tests_out_of_place(package)?);
    layout.files.extend(moved);
    Ok(layout)
}

/// A crate that is known by its root file alone. It is a program if it has a `main`.
pub(super) fn of_file(root: &Path) -> Result<Layout> {
    let own = CrateFiles::read(root)?;
    let tree = crate::syntax::parse(&String::from_utf8_lossy(&own.files[&own.root]));
    let place = if crate::syntax::function(&tree, "main").is_some() { PROGRAM } else { LIBRARY };
    Ok(Layout { files: own.moved_to(place), ..Layout::default() })
}

/// The one program that the kata keeps: the only one, the default one, or `src/main.rs`.
pub(super) fn program(package: &CargoPackage) -> Result<Option<&MetadataTarget>> {
    let programs: Vec<&MetadataTarget> = package.targets_of("bin").collect();
    let default = programs.iter().find(|program| package.default_run.as_ref() == Some(&program.name));
    let usual = programs.iter().find(|program| program.src_path == package.folder.join(PROGRAM));
    match (default.or(usual), &programs[..]) {
        (Some(program), _) | (None, [program]) => Ok(Some(program)),
        _ if package.library().is_some() => Ok(None),
        (None, []) if package.targets_of("test").next().is_some() => Ok(None),
        (None, []) => Err(Error::Usage(format!(
            "{} has no code for a student to write; create {LIBRARY} or {PROGRAM}",
            package.folder.display()
        ))),
        (None, [first, ..]) => Err(Error::Usage(format!(
            "{} has {} programs, and a kata has one; import each by its file, such as {}",
            package.folder.display(),
            programs.len(),
            first.src_path.display()
        ))),
    }
}

/// The path in the package of a file. `None` if it is outside.
fn inside(package: &CargoPackage, path: &Path) -> Option<String> {
    path.strip_prefix(&package.folder).ok().map(slashed)
}

impl Layout {
    fn leave_out_unused(&mut self, package: &CargoPackage) -> Result<()> {
        for (top, why) in NOT_TAKEN {
            let is_it = |name: &str| name.split(['/', '.']).next() == Some(top);
            let names: Vec<String> = self.files.keys().filter(|name| is_it(name)).cloned().collect();
            // `examples/` may hold the data that tests read.
            for name in &names {
                if top != "examples" || name.ends_with(".rs") {
                    self.unused.extend(self.files.remove_entry(name));
                }
            }
            let gone = joined(names.iter().filter(|name| !self.files.contains_key(*name)), ", ");
            if !gone.is_empty() {
                self.left_out.push(format!("{gone}: {why}"));
            }
        }
        let kept_program = program(package)?.map(|program| &program.src_path);
        for target in &package.targets {
            let why = if target.is("bin") && Some(&target.src_path) != kept_program {
                "a kata has one program"
            } else if target.is("test") && package.has_own_harness(target) {
                "only a #[test] can be a check, and no file with `harness = false`"
            } else {
                continue;
            };
            let name = inside(package, &target.src_path).unwrap_or(target.name.clone());
            let text = String::from_utf8_lossy(&self.files.remove(&name).unwrap_or_default()).into_owned();
            if target.is("test")
                || crate::syntax::parse(&text).descendants().any(|it| crate::syntax::is_test_code(&it))
            {
                self.cannot_run.push((target.name.clone(), format!("it is in {name}, and {why}")));
            }
            self.left_out.push(format!("{name}: {why}"));
        }
        // The program that is kept is read again from its own place.
        self.files.retain(|name, _| !name.starts_with(&format!("{SOURCE_FOLDER}bin/")));
        Ok(())
    }

    /// Takes out the root file of a target, and those of its modules that can't stay where they are.
    fn take_crate(&mut self, package: &CargoPackage, target: &MetadataTarget) -> Result<CrateFiles> {
        let own = CrateFiles::read(&target.src_path)?;
        for name in own.files.keys() {
            let Some(old) = inside(package, &target.src_path.with_file_name(name)) else { continue };
            // Other tests may share a helper in a folder of `tests/`.
            if *name == own.root || !old.starts_with("tests/") {
                self.files.remove(&old);
            }
        }
        Ok(own)
    }

    /// Leaves in `tests/` just the crates that cargo builds. Returns the files of those that need a new place.
    fn take_tests_out_of_place(&mut self, package: &CargoPackage) -> Result<Files> {
        let tests: Vec<&MetadataTarget> =
            package.targets_of("test").filter(|test| !package.has_own_harness(test)).collect();
        let mut usual_roots = test_crates(&rust_files(&self.files));
        usual_roots.retain(|it| !it.is_inside);
        let usual_roots: Vec<PathBuf> = usual_roots.iter().map(|it| package.folder.join(&it.root)).collect();
        // With `autotests = false`, a file in `tests/` may be a module of another, or unused.
        let mut false_roots = usual_roots.clone();
        false_roots.retain(|root| !tests.iter().any(|test| test.src_path == *root));

        let mut moved = Files::new();
        for test in tests {
            if !usual_roots.contains(&test.src_path) || !false_roots.is_empty() {
                let place = format!("tests/{}/main.rs", test.name);
                moved.extend(self.take_crate(package, test)?.moved_to(&place));
                require_features(test, moved.get_mut(&place));
            } else {
                require_features(
                    test,
                    inside(package, &test.src_path).and_then(|it| self.files.get_mut(&it)),
                );
            }
        }
        for name in false_roots.iter().filter_map(|root| inside(package, root)) {
            self.files.remove(&name);
        }
        Ok(moved)
    }
}

/// A kata's `Cargo.toml` lists no tests, so the file itself says which features it needs.
fn require_features(test: &MetadataTarget, file: Option<&mut Vec<u8>>) {
    let Some(file) = file else { return };
    for feature in &test.required_features {
        file.splice(0..0, format!("#![cfg(feature = {feature:?})] ").into_bytes());
    }
}

pub(super) fn is_student_file(name: &str) -> bool {
    name.starts_with(SOURCE_FOLDER) && name.ends_with(".rs") && !has_backup_name(name)
}
