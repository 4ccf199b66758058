//! Reads an exercise and its solution, and makes of them the skeleton and the reference of a kata.

use super::added_tests::Added;
use super::folder::{self, CrateFiles};
use super::layout::{self, Layout, is_student_file};
use super::metadata::{CargoPackage, Dependency};
use super::runs::{self, Run};
use super::work::{self, Chosen};
use super::{Notes, Request, cargo_toml, marking, plain_id, solution, stubs, vendor};
use crate::build::package::starts_program;
use crate::compiler::Builder;
use crate::course::FOLDERS;
use crate::course::package::{CARGO_TOML, LIBRARY, PROGRAM, rust_files};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

const README: &str = "README.md";

/// An exercise in the form of a kata, but for its `kata.toml`.
#[derive(Clone)]
pub(super) struct Exercise {
    /// The name of its package, or of its only file.
    pub name: String,
    pub library_name: String,
    pub cargo_toml: DocumentMut,
    /// The features that it declares, and that are not on by default.
    pub optional_features: Vec<String>,
    pub has_doc_tests: bool,
    pub student_files: Vec<String>,
    /// All of the skeleton but `Cargo.toml`.
    pub skeleton: Files,
    /// The reference's files in `src/`. Empty if there is no reference.
    pub solution: Files,
    /// The tests and their files that only the solution had, and that students therefore never saw.
    pub hidden_files: Vec<String>,
    pub all_of_solution: Files,
    pub added: Added,
    /// The tests that no kata can run, each by its id and with the reason.
    pub cannot_run: Vec<(String, String)>,
    pub chosen: Chosen,
    pub runs: Vec<Run>,
    /// Its tests came from a package that depends on it.
    pub is_tested_from_outside: bool,
    /// For an exercise of one file, that file's path in its course.
    pub original_file: Option<String>,
    pub tests_to_finish: BTreeMap<String, Vec<String>>,
}

impl Exercise {
    pub fn read(builder: &Builder, request: &Request, notes: &mut Notes) -> Result<Exercise> {
        let given = package_or_file(request.exercise)?;
        let solution_path = request.solution.map(package_or_file).transpose()?;
        let mut skipped = not_of_the_exercise(request, solution_path.as_deref());
        let lone_program =
            ["main.rs", PROGRAM].map(|name| given.join(name)).into_iter().find(|it| it.is_file());
        let path = lone_program.filter(|_| !given.join(CARGO_TOML).exists()).unwrap_or(given.clone());
        let (mut package, mut layout) = if path.is_dir() {
            skipped.extend(vendor::folder_for(&path)?);
            read_package(builder, &path, &skipped)?
        } else {
            read_file(builder, &path)?
        };
        if path != given {
            layout.files.extend(
                folder::read(&given, &skipped)?.files.into_iter().filter(|(name, _)| !name.ends_with(".rs")),
            );
        }
        let tested = marking::tested_crate(&package, &layout.files)
            .filter(|_| path.is_dir() && request.work.is_empty());
        let tested =
            tested.filter(|it| solution_path.as_ref().is_none_or(|solved| marking::is_solved_in(it, solved)));
        let joined = tested.map(|it| marking::joined(builder, &package, &layout, it)).transpose()?.flatten();
        let is_tested_from_outside = joined.is_some();
        if let Some(joined) = joined {
            (package, layout) = joined;
            notes.remarks.push(format!(
                "The package has only tests, so the exercise is the crate that they test, `{}`.",
                package.name
            ));
        }
        let library_name = package.library().map_or(package.name.replace('-', "_"), |it| it.name.clone());
        notes.left_out.append(&mut layout.left_out);
        let mut skeleton = layout.files;
        let mut solution = match &solution_path {
            Some(solution_path) => solution::read(builder, solution_path, &skeleton, &library_name)?,
            None => solution::of_exercism(builder, &path)?,
        };

        if let Some(solved) = &solution.package {
            cargo_toml::add_those_of_solution(&mut package, solved, &skeleton, notes)?;
        }
        if path.is_file() {
            cargo_toml::keep_those_named(&mut package, [&skeleton, &solution.files]);
        }
        drop_unsupported_keys(&mut package, notes);
        let chosen = Chosen::of(request.work, &package.folder, &skeleton)?;
        let student_files = work::student_files(
            &skeleton,
            &solution.files,
            &library_name,
            &chosen,
            &solution::edited_files(&path)?,
        );
        if student_files.is_empty() {
            return Err(Error::Usage(format!(
                "no file of {} looks like a student's work; name it with --work",
                given.display()
            )));
        }
        let runs = runs::find(&skeleton, &solution.files, notes);
        // The other assignments' solutions stay out, and a hidden run has its text in kata.toml.
        let is_of_other_work = |name: &String| {
            is_student_file(name) && !chosen.is_all() && skeleton.contains_key(name) && !chosen.has(name)
        };
        solution
            .files
            .retain(|name, _| !is_of_other_work(name) && (runs.is_empty() || !runs::is_file_of_a_run(name)));
        let hidden_files = solution::add_missing_tests(&mut skeleton, &solution.files);
        cargo_toml::drop_those_of_unused_files(&mut package, &layout.unused, &skeleton);
        skeleton.extend(cargo_toml::path_crates(builder, &package)?);
        add_settings_of_linters(&path, &package.workspace, &mut skeleton)?;
        add_handout(&path, &mut skeleton, notes)?;
        let mut cargo_toml = cargo_toml::of_exercise(&package);
        if let Some(vendor) = vendor::folder_for(&path)? {
            skeleton.extend(vendor::take(&vendor, &package, &skeleton, &mut cargo_toml)?);
        }
        cargo_toml::pin_versions(builder, &package, &cargo_toml, &mut skeleton)?;

        let on = cargo_toml::default_features(&package.features);
        let mut solved = solution.files.clone();
        solved.retain(|name, _| {
            student_files.contains(name)
                || (is_student_file(name) && !skeleton.contains_key(name))
                || (is_student_file(name)
                    && chosen.is_all()
                    && student_files.iter().any(|it| is_student_file(it)))
        });
        Ok(Exercise {
            has_doc_tests: package.library().is_none_or(|library| library.doctest),
            optional_features: package.features.keys().filter(|it| !on.contains(it)).cloned().collect(),
            library_name,
            name: package.name,
            student_files,
            cargo_toml,
            skeleton,
            solution: solved,
            hidden_files,
            all_of_solution: solution.files,
            added: Added::default(),
            cannot_run: if chosen.is_all() { layout.cannot_run } else { Vec::new() },
            chosen,
            runs,
            is_tested_from_outside,
            original_file: original_path(&given),
            tests_to_finish: BTreeMap::new(),
        })
    }

    /// Makes the exercise's own code the solution, and stubs of it the skeleton. Other assignments become stubs too,
    /// but for the files that the work `needs`. It returns those.
    pub fn take_as_solution(&mut self, needs: &BTreeSet<String>) -> Vec<String> {
        // Beside a library, a program only shows how to use it.
        let is_example = |file: &String| {
            file == PROGRAM
                && self.skeleton.contains_key(LIBRARY)
                && self.runs.is_empty()
                && !self.has_tests_of_program()
        };
        let work = Vec::from_iter(self.student_files.iter().filter(|file| !is_example(file)).cloned());
        self.solution = work.iter().map(|file| (file.clone(), self.skeleton[file].clone())).collect();
        let is_other_work =
            |file: &&String| !self.chosen.is_all() && is_student_file(file) && !self.chosen.has(file);
        let (needed, others): (Vec<String>, Vec<String>) =
            self.skeleton.keys().filter(is_other_work).cloned().partition(|file| needs.contains(file));
        self.skeleton.extend(stubs::skeleton_of(&self.skeleton, &[work, others].concat()));
        needed
    }

    fn has_tests_of_program(&self) -> bool {
        let has_own_tests =
            |file: &String, text: &String| file == PROGRAM && crate::syntax::has_word(text, &["test"]);
        rust_files(&self.skeleton)
            .iter()
            .any(|(file, text)| starts_program(text) || has_own_tests(file, text))
    }
}

/// The path of one Rust file from the nearest `Cargo.toml` above it. `None` if only its folder gives it a name.
fn original_path(file: &Path) -> Option<String> {
    let top = file.ancestors().find(|folder| folder.join(CARGO_TOML).is_file()).or(file.parent())?;
    let path = files::slashed(file.strip_prefix(top).ok().filter(|_| file.is_file())?);
    Some(path).filter(|path| ![LIBRARY, PROGRAM, "lib.rs", "main.rs"].contains(&path.as_str()))
}

/// The full path of the folder or the Rust file that the user means.
fn package_or_file(given: &Path) -> Result<PathBuf> {
    let mut path = dunce::canonicalize(given).reading(given)?;
    if path.ends_with(CARGO_TOML) {
        path.pop();
    }
    if path.is_dir() || path.extension().is_some_and(|extension| extension == "rs") {
        return Ok(path);
    }
    Err(Error::Usage(format!(
        "{} is neither a folder nor a Rust file; name the folder that has the exercise's Cargo.toml",
        given.display()
    )))
}

/// The solution and the course, either of which may be inside the exercise's folder.
fn not_of_the_exercise(request: &Request, solution: Option<&Path>) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(solution.map(Path::to_owned));
    if let Ok(course) = dunce::canonicalize(request.course) {
        paths.extend(FOLDERS.map(|top| course.join(top)));
    }
    paths
}

fn read_package(builder: &Builder, folder: &Path, skipped: &[PathBuf]) -> Result<(CargoPackage, Layout)> {
    if !folder.join(CARGO_TOML).is_file() {
        return Err(Error::Usage(format!(
            "{} has no Cargo.toml; name the folder of one Cargo package, or one Rust file",
            folder.display()
        )));
    }
    let package = CargoPackage::read(builder, folder)?;
    let layout = layout::of_package(&package, skipped)?;
    Ok((package, layout))
}

/// The file's name, or its folder's if the file is only called `main.rs` or `lib.rs`.
fn name_of_crate(root: &Path) -> String {
    let mut names = root.ancestors().filter_map(Path::file_stem).map(|name| name.to_string_lossy());
    names.find(|name| !["main", "lib", "src"].contains(&name.as_ref())).unwrap_or_default().into_owned()
}

/// An exercise that is one crate. The package around it, if there is one, gives its edition and its dependencies.
fn read_file(builder: &Builder, file: &Path) -> Result<(CargoPackage, Layout)> {
    let mut layout = layout::of_file(file)?;
    let mut package = CargoPackage {
        name: plain_id(&name_of_crate(file)),
        version: "0.1.0".to_owned(),
        edition: "2024".to_owned(),
        ..CargoPackage::default()
    };
    let above = file.ancestors().find(|folder| folder.join(CARGO_TOML).is_file());
    let Some(above) = above.filter(|folder| !CargoPackage::is_only_a_workspace(folder)) else {
        return Ok((package, layout));
    };

    let around = CargoPackage::read(builder, above)?;
    if around.targets_of("bin").any(|program| program.src_path == file) && !layout.files.contains_key(PROGRAM)
    {
        // Writing `main` is part of the exercise.
        layout.files = CrateFiles::read(file)?.moved_to(PROGRAM);
    }
    let used_library = around.library().filter(|library| {
        library.src_path != file
            && layout.files.contains_key(PROGRAM)
            && folder::mentions(&layout.files, &[&library.name])
    });
    package.dependencies = around.dependencies.clone();
    package.dependencies.retain(|dependency| !dependency.is_for("build"));
    if used_library.is_some() {
        package.dependencies.push(Dependency::by_path(&around));
    }
    package.edition = around.edition;
    package.workspace = around.workspace;
    Ok((package, layout))
}

fn drop_unsupported_keys(package: &mut CargoPackage, notes: &mut Notes) {
    if package.written.contains_key("patch") {
        notes.left_out.push("[patch] in Cargo.toml: name the patched crate by its path instead".to_owned());
    }
    if package.edition == "2015" {
        package.edition = "2018".to_owned();
        notes
            .remarks
            .push("The edition was 2015. It is now 2018, the oldest that a kata can have.".to_owned());
    }
}

/// Rustfmt and clippy each take the nearest file of settings, hidden or not, in the package or above it.
fn add_settings_of_linters(exercise: &Path, workspace: &Path, skeleton: &mut Files) -> Result<()> {
    for name in ["rustfmt.toml", "clippy.toml"] {
        let folders =
            exercise.ancestors().take_while(|it| workspace.is_absolute() && it.starts_with(workspace));
        let mut paths = folders.flat_map(|folder| [folder.join(format!(".{name}")), folder.join(name)]);
        if let Some(path) = paths.find(|path| path.is_file()) {
            skeleton.insert(name.to_owned(), files::read(&path)?);
        }
    }
    Ok(())
}

/// Gives a skeleton that has no `README.md` the handout from elsewhere, if there is one.
fn add_handout(exercise: &Path, skeleton: &mut Files, notes: &mut Notes) -> Result<()> {
    if skeleton.contains_key(README) {
        return Ok(());
    }
    let beside = exercise.with_file_name(README);
    if exercise.is_file() && beside.is_file() {
        skeleton.insert(README.to_owned(), files::read(&beside)?);
    } else if let Some(handout) = solution::handout(exercise)? {
        skeleton.insert(README.to_owned(), handout);
    } else {
        notes.remarks.push(format!("The exercise has no {README}. Add one to the skeleton, as the handout."));
    }
    Ok(())
}
