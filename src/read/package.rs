//! Decides which folder of an upload holds the work on a kata that is a package.
//!
//! An untouched skeleton never wins over work. Other work that differs is named as a rival.

use super::candidates::{
    Fit, MOST_INSPECTED, MOST_RIVALS, Unread, Work, fit_by_name, is_editors_backup, may_be_code, text_of,
};
use super::doubt::ReadDoubt;
use super::package_tree::{Skeleton, Tree, defined_names, has_half};
use super::refusal::{ReadError, ReadResult};
use super::upload::{Entry, Upload};
use crate::course::Kata;
use crate::course::package::{CARGO_TOML, SOURCE_FOLDER};
use crate::syntax::file_name;
use crate::syntax::folder_of;
use crate::text::joined;
use std::collections::BTreeSet;
use std::path::Path;

/// The folders in which Cargo finds code that is not the package's library or program.
const OTHER_TARGETS: [&str; 3] = ["tests", "examples", "benches"];

/// What a folder's package is called.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    AfterTheKata,
    Unknown,
    AfterSomethingElse,
}

/// The modules in one folder, as a possible answer.
struct CandidateFolder {
    tree: Tree,
    rank: Rank,
    /// It has none of the kata's items, and has others or another package's name.
    is_other_assignment: bool,
}

/// Orders the candidates. The least wins, and an earlier field counts before a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Its name and its code are both another package's, as in a work folder with many katas.
    is_other_package: bool,
    is_untouched: bool,
    lacks_the_katas_items: bool,
    naming: Naming,
    is_in_archive: bool,
    files_not_handed_in: usize,
    depth: usize,
}

/// Finds the student's modules, by their paths in the package.
pub(super) fn work(
    upload: &Upload,
    entries: &[Entry],
    kata: &Kata,
    unread: &mut Vec<Unread>,
) -> ReadResult<Work> {
    let skeleton = Skeleton::of(kata);
    let entries = &without_the_katas_crates(entries, kata);
    let mut folders = Vec::new();
    for folder in source_folders(entries, &skeleton) {
        folders.push((naming(upload, entries, kata, &folder), folder));
    }
    folders.sort();

    let mut candidates = Vec::new();
    let mut refused = Vec::new();
    for (naming, folder) in folders.into_iter().take(MOST_INSPECTED) {
        match Tree::in_folder(entries, &skeleton, &folder) {
            Ok(Some(tree)) => candidates.push(candidate(upload, &skeleton, tree, naming)),
            Ok(None) => {}
            Err(ReadError::Refused(why)) => refused.push((naming, Unread { path: folder, why })),
            Err(fault) => return Err(fault),
        }
    }
    if let Some((_, first)) = refused.first().filter(|_| !candidates.iter().any(CandidateFolder::is_work)) {
        return Err(ReadError::Refused(first.why.clone()));
    }
    let originals = at_original_path(entries, kata);
    if !originals.is_empty() {
        // The rest of the course's repository is no rival.
        candidates
            .retain(|found| found.rank.naming == Naming::AfterTheKata || !found.rank.lacks_the_katas_items);
    }
    for entry in &originals {
        let tree = Tree::from_root(entries, &skeleton, entry)?;
        candidates.extend(tree.map(|tree| candidate(upload, &skeleton, tree, Naming::AfterTheKata)));
    }
    if originals.is_empty()
        && kata.is_student_file(&kata.root_file)
        && kata.is_in_code_folder(&kata.root_file)
        && !candidates.iter().any(CandidateFolder::is_work)
    {
        for tree in roots_by_contents(entries, &skeleton, &candidates)? {
            let naming = naming(upload, entries, kata, &tree.folder);
            candidates.push(candidate(upload, &skeleton, tree, naming));
        }
    }
    refused.retain(|(naming, _)| *naming != Naming::AfterSomethingElse);
    unread.extend(refused.into_iter().map(|(_, folder)| folder));
    let mut work = best_of(candidates)?;
    super::beside_tests::add(&mut work, entries, kata)?;
    Ok(work)
}

/// For a kata that was made of one file of a course: the files with its name whose paths are most like its own.
fn at_original_path<'a>(entries: &'a [Entry], kata: &Kata) -> Vec<&'a Entry> {
    let Some(original) = kata.package().and_then(|package| package.original_file.as_ref()) else {
        return Vec::new();
    };
    let likeness =
        |entry: &Entry| entry.path.rsplit('/').zip(original.rsplit('/')).take_while(|(a, b)| a == b).count();
    let best = entries.iter().map(likeness).max().unwrap_or(0);
    entries.iter().filter(|entry| best > 0 && likeness(entry) == best).take(MOST_INSPECTED).collect()
}

/// The crates that come with the kata are never the work: where the skeleton has them, or by their names elsewhere.
fn without_the_katas_crates(entries: &[Entry], kata: &Kata) -> Vec<Entry> {
    let own_name = kata.text("skeleton", CARGO_TOML).and_then(package_name);
    let mut entries = entries.to_vec();
    for (manifest, _) in kata.folder("skeleton").filter(|(name, _)| name.ends_with("/Cargo.toml")) {
        let name =
            kata.text("skeleton", manifest).and_then(package_name).filter(|it| Some(it) != own_name.as_ref());
        let is_its_manifest = |entry: &&Entry| {
            entry.name() == CARGO_TOML
                && name.is_some()
                && text_of(entry).is_ok_and(|it| package_name(&it.text) == name)
        };
        let copies: Vec<String> = entries
            .iter()
            .filter(is_its_manifest)
            .map(|it| format!("{}{SOURCE_FOLDER}", it.folder()))
            .collect();
        let in_place = format!("/{}", folder_of(manifest));
        entries.retain(|entry| {
            !format!("/{}", entry.path).contains(&in_place)
                && !copies.iter().any(|it| entry.path.starts_with(it))
        });
    }
    entries
}

impl CandidateFolder {
    fn is_work(&self) -> bool {
        !self.rank.is_other_package && !self.rank.is_untouched
    }
}

fn candidate(upload: &Upload, skeleton: &Skeleton, tree: Tree, naming: Naming) -> CandidateFolder {
    let defined: BTreeSet<String> = tree.handed_in().flat_map(|it| defined_names(&it.decoded.text)).collect();
    let wanted = skeleton.student_names();
    let has_the_katas_items = has_half(&defined, &wanted);
    let rank = Rank {
        is_other_package: naming == Naming::AfterSomethingElse && !has_the_katas_items,
        is_untouched: tree.is_untouched(skeleton),
        lacks_the_katas_items: !has_the_katas_items,
        naming,
        is_in_archive: upload.entries.iter().all(|loose| loose.path != tree.first_path()),
        files_not_handed_in: tree.from_skeleton.len(),
        depth: package_folder(&tree.folder).matches('/').count(),
    };
    let has_other_items = !defined.is_empty() && !wanted.is_empty();
    let is_other_assignment = !rank.is_untouched
        && defined.is_disjoint(&wanted)
        && (has_other_items || naming == Naming::AfterSomethingElse);
    CandidateFolder { tree, rank, is_other_assignment }
}

/// The work of the best candidate. It is an error if another that differs is just as good.
fn best_of(mut others: Vec<CandidateFolder>) -> ReadResult<Work> {
    if others.is_empty() {
        return Ok(Work::default());
    }
    others.sort_by_key(|found| found.rank);
    let best = others.remove(0);
    others.retain(|other| !best.tree.includes(&other.tree));
    if best.is_work() {
        others.retain(|other| !other.rank.is_other_package);
    }
    let graded = best.tree.first_path().to_owned();
    if !best.rank.is_untouched
        && let Some(equal) = others.iter().find(|other| other.rank == best.rank)
    {
        return Err(ReadError::Refused(format!(
            "{graded} and {} could both be the work, and they differ; keep only the one to grade",
            equal.tree.first_path()
        )));
    }
    let fit = if best.rank.naming == Naming::AfterTheKata {
        Fit::ExactName
    } else if best.rank.lacks_the_katas_items {
        Fit::Contents
    } else {
        Fit::AlteredName
    };
    let mut doubts = best.tree.doubts;
    doubts.extend(best.is_other_assignment.then(|| ReadDoubt::OtherAssignment { graded: graded.clone() }));
    let mut work = Work { sources: best.tree.sources, notes: best.tree.notes, fit: Some(fit), doubts };
    others.truncate(MOST_RIVALS);
    if !others.is_empty() {
        let paths = joined(others.iter().map(|other| other.tree.first_path()), " or ");
        work.notes.push(format!("{graded} was graded, and not {paths}, which differs."));
    }
    others.retain(|other| !other.rank.is_untouched);
    if let Some(first) = work.sources.iter_mut().find(|source| source.path == graded) {
        first.rivals.extend(others.iter().map(|other| other.tree.first_path().to_owned()));
    }
    Ok(work)
}

/// Each folder that could be the package's `src/`, since it has a file that is named after one of the student's.
fn source_folders(entries: &[Entry], skeleton: &Skeleton) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    for entry in entries.iter().filter(|entry| may_be_code(entry.name())) {
        for file in skeleton.kata.student_files.iter().filter(|file| file.starts_with(SOURCE_FOLDER)) {
            if fit_by_name(entry.name(), file_name(file)).is_none() {
                continue;
            }
            let inner = folder_of(file).strip_prefix(SOURCE_FOLDER).unwrap_or_default();
            let folder = without_last_folders(entry.folder(), inner).unwrap_or(entry.folder());
            folders.insert(folder.to_owned());
        }
    }
    let real: Vec<String> = folders.iter().filter(|folder| is_src(folder)).cloned().collect();
    folders.retain(|folder| !is_inside_a_package(folder, &real));
    folders
}

/// Whether the folder holds modules or tests of a package. `real` are the upload's `src/` folders.
fn is_inside_a_package(folder: &str, real: &[String]) -> bool {
    if is_src(folder) {
        // Only a test's data can be a whole package inside another.
        let is_test_data = |src: &String| folder.starts_with(&format!("{}tests/", package_folder(src)));
        return real.iter().any(is_test_data);
    }
    folder.to_ascii_lowercase().split('/').any(|name| name == "src" || OTHER_TARGETS.contains(&name))
}

/// `folder` without the folders at its end, in any letter case. `None` if it does not end with them.
fn without_last_folders<'a>(folder: &'a str, end: &str) -> Option<&'a str> {
    let (start, own_end) = folder.split_at_checked(folder.len().checked_sub(end.len())?)?;
    (own_end.eq_ignore_ascii_case(end) && (start.is_empty() || start.ends_with('/'))).then_some(start)
}

fn is_src(folder: &str) -> bool {
    without_last_folders(folder, SOURCE_FOLDER).is_some()
}

/// The folder in which the `Cargo.toml` of these sources would be.
fn package_folder(source_folder: &str) -> &str {
    without_last_folders(source_folder, SOURCE_FOLDER).unwrap_or(source_folder)
}

fn naming(upload: &Upload, entries: &[Entry], kata: &Kata, source_folder: &str) -> Naming {
    let folder = package_folder(source_folder);
    let manifest = entries.iter().find(|entry| entry.path.strip_prefix(folder) == Some(CARGO_TOML));
    let name = manifest.and_then(|entry| package_name(&text_of(entry).ok()?.text));
    if name.is_some() && name == kata.text("skeleton", CARGO_TOML).and_then(package_name) {
        return Naming::AfterTheKata;
    }
    let uploaded = upload.home.as_deref().unwrap_or(Path::new(&upload.label));
    let whole_path = uploaded.join(folder);
    let own_folder = whole_path.ancestors().find(|it| !it.ends_with("src") && !is_rust_file(it));
    if own_folder.and_then(Path::file_stem).is_some_and(|stem| *stem == *kata.id) {
        return Naming::AfterTheKata;
    }
    if name.is_some() { Naming::AfterSomethingElse } else { Naming::Unknown }
}

fn is_rust_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

fn package_name(manifest: &str) -> Option<String> {
    let manifest: toml::Table = manifest.parse().ok()?;
    Some(manifest.get("package")?.get("name")?.as_str()?.to_owned())
}

/// The files of any name that define the items of the kata's root file, each with the modules beside it.
fn roots_by_contents(
    entries: &[Entry],
    skeleton: &Skeleton,
    known: &[CandidateFolder],
) -> ReadResult<Vec<Tree>> {
    let wanted = skeleton.names_in(&skeleton.kata.root_file);
    let is_only_file = entries.len() == 1;
    let is_free = |entry: &&Entry| {
        let is_taken = known.iter().any(|it| it.tree.handed_in().any(|source| source.path == entry.path));
        let is_old_copy = !known.is_empty() && is_editors_backup(&entry.path);
        !is_taken && !is_old_copy && !entry.folder().split('/').any(|name| OTHER_TARGETS.contains(&name))
    };
    let may_be_work = |entry: &&Entry| is_only_file || may_be_code(entry.name());
    let mut trees = Vec::new();
    for entry in entries.iter().filter(may_be_work).filter(is_free).take(MOST_INSPECTED) {
        let text = match text_of(entry) {
            Ok(decoded) => decoded.text,
            Err(ReadError::Refused(_)) if !is_only_file || !may_be_code(entry.name()) => continue,
            Err(error) => return Err(error),
        };
        // A skeleton may define nothing, and then a lone Rust file is the only clue.
        let is_lone_answer = is_only_file && wanted.is_empty() && may_be_code(entry.name());
        let is_handout = !is_only_file && skeleton.has_copy_of(&text);
        if is_lone_answer || (has_half(&defined_names(&text), &wanted) && !is_handout) {
            trees.extend(Tree::from_root(entries, skeleton, entry)?);
        }
    }
    Ok(trees)
}
