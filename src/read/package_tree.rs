//! Collects a package's modules from one folder of an upload, by following the `mod` lines.
//!
//! A course platform may have put all the files side by side. Each is then placed by its name.

use super::candidates::{
    self, Fit, MOST_INSPECTED, Source, fit_by_name, is_untouched, named_after, text_within,
};
use super::doubt::ReadDoubt;
use super::encoding::Decoded;
use super::refusal::{ReadError, ReadResult, SizeLimits};
use super::upload::Entry;
use crate::course::package::{LIBRARY, PROGRAM, SOURCE_FOLDER, rust_files};
use crate::course::{Kata, handout};
use crate::syntax::{self, Sources, file_name, folder_of};
use ra_ap_syntax::SyntaxKind;
use std::collections::BTreeSet;

/// The words that come before the name of an item.
const ITEM_WORDS: [&str; 6] = ["fn", "struct", "enum", "trait", "type", "macro_rules"];

/// The kata's Rust files, as students got them.
pub(super) struct Skeleton<'a> {
    pub kata: &'a Kata,
    files: Sources,
    limits: SizeLimits,
}

impl Skeleton<'_> {
    pub fn of(kata: &Kata) -> Skeleton<'_> {
        Skeleton { kata, files: rust_files(&handout::skeleton_files(kata)), limits: SizeLimits::of(kata) }
    }

    fn text(&self, file: &str) -> Option<&str> {
        self.files.get(file).map(String::as_str)
    }

    /// Whether the file is the kata's and not the student's, so that the kata's copy always counts.
    fn is_given(&self, file: &str) -> bool {
        self.files.contains_key(file) && !self.kata.is_student_file(file)
    }

    /// The names of the items in one file. Tests in `src/` are left out, since a student may remove them.
    pub fn names_in(&self, file: &str) -> BTreeSet<String> {
        let mut text = self.text(file).unwrap_or_default().to_owned();
        if file.starts_with(SOURCE_FOLDER) {
            for test in syntax::parse(&text).children().filter(syntax::is_test_code) {
                syntax::blank(&mut text, syntax::span(test.text_range()));
            }
        }
        defined_names(&text)
    }

    /// Whether the text is one of the kata's files, as it was handed out.
    pub fn has_copy_of(&self, text: &str) -> bool {
        self.files.values().any(|own| is_untouched(text, Some(own)))
    }

    /// The names of the items in all of the student's files.
    pub fn student_names(&self) -> BTreeSet<String> {
        self.kata.student_files.iter().flat_map(|file| self.names_in(file)).collect()
    }

    /// Whether the text is more like another of the kata's files with this name, such as its tests.
    fn is_more_like_a_namesake(&self, text: &str, name: &str, place: &str) -> bool {
        let names = defined_names(text);
        let shared_with = |file: &str| self.names_in(file).intersection(&names).count();
        let mut namesakes = self.files.keys().filter(|file| fit_by_name(name, file_name(file)).is_some());
        namesakes.any(|file| shared_with(file) > shared_with(place) && has_half(&names, &self.names_in(file)))
    }
}

/// The names of the items that a text defines. `main` tells nothing, and is left out.
pub(super) fn defined_names(text: &str) -> BTreeSet<String> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let words: Vec<&str> = code.flat_map(crate::syntax::split_into_words).collect();
    let definitions = words.windows(2).filter(|pair| ITEM_WORDS.contains(&pair[0]) && pair[1] != "main");
    definitions.map(|pair| pair[1].to_owned()).collect()
}

/// Whether at least half of the wanted names are defined.
pub(super) fn has_half(defined: &BTreeSet<String>, wanted: &BTreeSet<String>) -> bool {
    !wanted.is_empty() && 2 * wanted.intersection(defined).count() >= wanted.len()
}

/// The student's modules, as one folder has them.
pub(super) struct Tree {
    /// The folder of the upload that stands for `src/`.
    pub folder: String,
    pub sources: Vec<Source>,
    /// The files that are in `sources` as the skeleton has them: those not handed in, and the kata's own.
    pub from_skeleton: Vec<String>,
    pub notes: Vec<String>,
    pub doubts: Vec<ReadDoubt>,
}

impl Tree {
    /// The modules in this folder. `None` if there are none.
    pub fn in_folder(entries: &[Entry], skeleton: &Skeleton, folder: &str) -> ReadResult<Option<Tree>> {
        Collector::new(entries, skeleton, folder).collect()
    }

    /// The modules that this file leads to, as the kata's root file.
    pub fn from_root(entries: &[Entry], skeleton: &Skeleton, root: &Entry) -> ReadResult<Option<Tree>> {
        let mut collector = Collector::new(entries, skeleton, root.folder());
        let file = skeleton.kata.root_file.clone();
        collector.tried.insert(file.clone());
        collector.add(Source {
            file,
            path: root.path.clone(),
            decoded: text_within(root, skeleton.limits)?,
            rivals: Vec::new(),
        })?;
        collector.collect()
    }

    pub fn handed_in(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| !self.from_skeleton.contains(&source.file))
    }

    /// The path by which messages name the whole tree.
    pub fn first_path(&self) -> &str {
        self.handed_in().next().map_or(&self.folder, |source| &source.path)
    }

    pub fn is_untouched(&self, skeleton: &Skeleton) -> bool {
        self.handed_in().all(|source| is_untouched(&source.decoded.text, skeleton.text(&source.file)))
    }

    /// Whether each file of the other tree is in this one too.
    pub fn includes(&self, other: &Tree) -> bool {
        other.handed_in().all(|theirs| {
            self.sources.iter().any(|own| {
                let is_copy =
                    own.file == theirs.file && own.decoded.text.trim() == theirs.decoded.text.trim();
                is_copy || (own.path == theirs.path && self.folder != other.folder)
            })
        })
    }
}

type Candidate = candidates::Candidate<Rank>;

/// Orders the candidates for one module. The least wins, and an earlier field counts before a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_untouched: bool,
    is_out_of_place: bool,
    fit: Fit,
}

/// A tree while it grows.
struct Collector<'a> {
    skeleton: &'a Skeleton<'a>,
    /// The files in the tree's folder and below it.
    entries: Vec<&'a Entry>,
    tree: Tree,
    /// The text of each module so far.
    texts: Sources,
    /// The paths in the package that have been looked for.
    tried: BTreeSet<String>,
    /// The names of the files that modules are known to have. `day2.rs` may be a module, and no copy of `day.rs`.
    module_names: BTreeSet<String>,
}

impl<'a> Collector<'a> {
    fn new(entries: &'a [Entry], skeleton: &'a Skeleton, folder: &str) -> Collector<'a> {
        let tree = Tree {
            folder: folder.to_owned(),
            sources: Vec::new(),
            from_skeleton: Vec::new(),
            notes: Vec::new(),
            doubts: Vec::new(),
        };
        Collector {
            skeleton,
            entries: entries.iter().filter(|entry| entry.path.starts_with(folder)).collect(),
            tree,
            texts: Sources::new(),
            tried: BTreeSet::new(),
            module_names: skeleton.files.keys().map(|file| file_name(file).to_owned()).collect(),
        }
    }

    fn collect(mut self) -> ReadResult<Option<Tree>> {
        // A program that the student adds to a library is for trying things out, and no check runs it.
        let has_program = self.skeleton.text(PROGRAM).is_some();
        let roots = if has_program { &[LIBRARY, PROGRAM][..] } else { &[LIBRARY] };
        self.look_for(roots.iter().map(|root| vec![root.to_string()]).collect())?;
        loop {
            let declared = roots.iter().flat_map(|root| syntax::module_places(&self.texts, root)).collect();
            if self.look_for(declared)? {
                continue;
            }
            let hidden =
                self.texts.iter().flat_map(|(file, text)| syntax::module_places_by_words(file, text));
            if !self.look_for(hidden.collect())? && !self.look_for(self.possible_modules())? {
                break;
            }
        }
        if self.tree.handed_in().next().is_none() {
            return Ok(None);
        }
        self.note_unused_files();
        let given = self.tree.from_skeleton.iter().filter(|file| self.skeleton.is_given(file));
        self.tree.doubts = given.filter_map(|file| self.own_code_in(file)).collect();
        Ok(Some(self.tree))
    }

    /// Every Rust file in the folder, if only the compiler can tell which of them are modules.
    fn possible_modules(&self) -> Vec<Vec<String>> {
        if !self.texts.values().any(|text| syntax::has_computed_module(text)) {
            return Vec::new();
        }
        let names = self.entries.iter().filter_map(|entry| entry.path.strip_prefix(&self.tree.folder));
        let files = names.filter(|name| name.ends_with(".rs")).map(|name| format!("{SOURCE_FOLDER}{name}"));
        files.filter(|file| file != PROGRAM).map(|file| vec![file]).collect()
    }

    /// Takes a file for each module, given as the paths that its file may have. Returns whether any was new.
    fn look_for(&mut self, mut modules: Vec<Vec<String>>) -> ReadResult<bool> {
        let count = self.texts.len();
        // `#[path]` can lead out of `src/`.
        let is_in_src = |place: &String| place.split('/').all(|name| !matches!(name, "" | "." | ".."));
        modules.retain(|places| places.iter().all(is_in_src));
        self.module_names.extend(modules.iter().flatten().map(|place| file_name(place).to_owned()));
        for places in modules {
            if places.iter().all(|place| !self.tried.contains(place)) {
                self.tried.extend(places.iter().cloned());
                self.take(&places)?;
            }
        }
        Ok(self.texts.len() > count)
    }

    fn take(&mut self, places: &[String]) -> ReadResult<()> {
        let in_skeleton = places.iter().find_map(|place| Some((place, self.skeleton.text(place)?)));
        if let Some((file, text)) = in_skeleton
            && self.skeleton.is_given(file)
        {
            return self.add_from_skeleton(file, text);
        }
        let candidates = self.candidates(places, in_skeleton.map(|(file, _)| file))?;
        let mut notes = Vec::new();
        let best =
            candidates::best_of(candidates, |rank| rank.is_untouched, |file| self.path_of(file), &mut notes)?;
        self.tree.notes.extend(notes);
        if let Some(best) = best {
            return self.add(best.source);
        }
        let Some((file, text)) = in_skeleton else { return Ok(()) };
        self.tree.notes.push(format!("{file} was not handed in, so the skeleton's was used."));
        self.add_from_skeleton(file, text)
    }

    fn add_from_skeleton(&mut self, file: &str, text: &str) -> ReadResult<()> {
        self.tree.from_skeleton.push(file.to_owned());
        let decoded = Decoded { text: text.to_owned(), saved_as: None, other_encoding: None };
        self.add(Source { file: file.to_owned(), path: file.to_owned(), decoded, rivals: Vec::new() })
    }

    fn add(&mut self, source: Source) -> ReadResult<()> {
        self.skeleton.limits.require_of_file(&source.path, &source.decoded.text)?;
        self.texts.insert(source.file.clone(), source.decoded.text.clone());
        self.tree.sources.push(source);
        self.skeleton.limits.require_of_modules(self.tree.first_path(), &self.texts)
    }

    /// Where a file of the package would be in the upload.
    fn path_of(&self, file: &str) -> String {
        format!("{}{}", self.tree.folder, file.strip_prefix(SOURCE_FOLDER).unwrap_or(file))
    }

    fn is_taken(&self, entry: &Entry) -> bool {
        self.tree.handed_in().any(|source| source.path == entry.path)
    }

    /// The files that could be at one of the places. `usual` is the place at which the skeleton has the module.
    fn candidates(&self, places: &[String], usual: Option<&String>) -> ReadResult<Vec<Candidate>> {
        let may_be_flat = !file_name(self.tree.folder.trim_end_matches('/')).eq_ignore_ascii_case("src");
        let skeleton_text = usual.and_then(|file| self.skeleton.text(file));
        let mut found = Vec::new();
        for place in places {
            let (path, name) = (self.path_of(place), file_name(place));
            for entry in &self.entries {
                let is_out_of_place = !entry.folder().eq_ignore_ascii_case(folder_of(&path));
                let is_loose = may_be_flat && entry.folder() == self.tree.folder;
                if (is_out_of_place && !is_loose) || found.len() == MOST_INSPECTED {
                    continue;
                }
                let Some(fit) = fit_by_name(entry.name(), name) else { continue };
                let owner = named_after(entry.name(), self.module_names.iter().map(String::as_str));
                if owner != Some(name) || self.is_taken(entry) {
                    continue;
                }
                let decoded = match text_within(entry, self.skeleton.limits) {
                    Err(ReadError::Refused(_)) if entry.path != path && self.has(&path) => continue,
                    other => other?,
                };
                let like = usual.unwrap_or(place);
                if is_loose && self.skeleton.is_more_like_a_namesake(&decoded.text, entry.name(), like) {
                    continue;
                }
                let rank =
                    Rank { is_untouched: is_untouched(&decoded.text, skeleton_text), is_out_of_place, fit };
                let source =
                    Source { file: place.clone(), path: entry.path.clone(), decoded, rivals: Vec::new() };
                found.push(Candidate { source, rank });
            }
        }
        // A loose `mod.rs` could be any module's, so it is the last resort.
        let is_loose_mod = |it: &Candidate| it.rank.is_out_of_place && it.source.file.ends_with("/mod.rs");
        if !found.iter().all(is_loose_mod) {
            found.retain(|it| !is_loose_mod(it) || Some(&it.source.file) == usual);
        }
        Ok(found)
    }

    /// What the work uses of the student's changes to a given file, such as last week's answer.
    fn own_code_in(&self, file: &str) -> Option<ReadDoubt> {
        let is_used =
            |name: &str| self.tree.handed_in().any(|it| syntax::has_word(&it.decoded.text, &[name]));
        if file != LIBRARY && !is_used(syntax::module_name(file)) {
            return None;
        }
        let entry =
            self.entries.iter().find(|entry| entry.path == self.path_of(file) && !self.is_taken(entry))?;
        let own = text_within(entry, self.skeleton.limits).ok()?.text;
        self.skeleton.limits.require_of_file(file, &own).ok()?;
        let items = |text: &str| syntax::parse(text).children().filter(|it| !syntax::is_test_code(it));
        let given: Vec<Vec<String>> = items(self.skeleton.text(file)?).map(|it| syntax::words(&it)).collect();
        let changed = items(&own).filter(|item| !given.contains(&syntax::words(item)));
        let mut names = changed.flat_map(|item| {
            let methods = item
                .descendants()
                .filter(|it| it.kind() == SyntaxKind::FN)
                .filter_map(|it| syntax::name_of(&it));
            syntax::name_of(&item).into_iter().chain(methods)
        });
        Some(ReadDoubt::InGivenFile { name: names.find(|name| is_used(name))?, file: file.to_owned() })
    }

    fn has(&self, path: &str) -> bool {
        self.entries.iter().any(|entry| entry.path == path)
    }

    /// Says which of the kata's files were handed in, though no `mod` line leads to them.
    fn note_unused_files(&mut self) {
        for file in self.skeleton.kata.student_files.iter().filter(|file| file.starts_with(SOURCE_FOLDER)) {
            let path = self.path_of(file);
            if !self.tried.contains(file) && self.has(&path) {
                self.tree.notes.push(format!("{path} was not graded, because no `mod` line leads to it."));
            }
        }
    }
}
