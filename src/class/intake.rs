//! Sorts a folder, or a course platform's download, into one hand-in for each student.

use super::concern::Concern;
use super::people::Person;
use super::platforms::{GRADESCOPE_INDEX, canvas_name, gradescope_submitters, moodle_name};
use crate::course::{GIVEN, Kata};
use crate::error::{AtPath, Error, Result};
use crate::read::{self, Archive, Entry, Submission, Upload, is_litter};
use crate::text::digest;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MOST_ENTRIES: usize = 500_000;

#[derive(Clone)]
pub struct Handin {
    pub person: Person,
    /// The same for all members of a group.
    pub label: String,
    items: Vec<Item>,
}

/// A file or a folder at the top of the download.
#[derive(Clone)]
struct Item {
    name: String,
    content: Content,
}

#[derive(Clone)]
enum Content {
    File(Entry),
    Folder(PathBuf),
    ZippedFolder(Vec<Entry>),
    Link,
}

impl Item {
    fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder(_) | Content::ZippedFolder(_))
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        !self.is_folder() && extensions.iter().any(|extension| self.name.to_lowercase().ends_with(extension))
    }

    fn renamed(&self, name: &str) -> Item {
        Item { name: name.to_owned(), content: self.content.clone() }
    }
}

impl Handin {
    pub fn read(&self, kata: &Kata) -> Result<Submission> {
        let (mut entries, mut notes) = (Vec::new(), Vec::new());
        for item in &self.items {
            match &item.content {
                Content::File(entry) if entry.is_zip() && self.items.len() == 1 => {
                    entries.extend(entry.unzipped()?)
                }
                Content::File(entry) => entries.push(entry.renamed(&item.name)),
                Content::ZippedFolder(inside) => entries.extend(inside.iter().cloned()),
                Content::Folder(folder) => {
                    let upload = Upload::of_folder(&self.label, folder)?;
                    entries.extend(upload.entries);
                    notes.extend(upload.notes);
                }
                Content::Link => notes.push(format!("{} is a link, and was not followed.", item.name)),
            }
        }
        read::read(&Upload { notes, ..Upload::of(&self.label, entries) }, kata)
    }
}

fn items_on_disk(folder: &Path, except: Option<&Path>) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for found in std::fs::read_dir(folder).reading(folder)? {
        let found = found.reading(folder)?;
        let (name, path) = (found.file_name().to_string_lossy().into_owned(), found.path());
        let content = match found.file_type().reading(&path)? {
            _ if is_litter(&name) || except == Some(&path) => continue,
            kind if kind.is_dir() => Content::Folder(path),
            kind if kind.is_file() => Content::File(Entry::on_disk(name.clone(), &path)),
            _ => Content::Link,
        };
        items.push(Item { name, content });
    }
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}

fn items_among(entries: &[Entry]) -> Vec<Item> {
    let (mut items, mut folders) = (Vec::new(), BTreeMap::<&str, Vec<Entry>>::new());
    for entry in entries {
        match entry.path.split_once('/') {
            Some((folder, inside)) => folders.entry(folder).or_default().push(entry.renamed(inside)),
            None => items.push(Item { name: entry.path.clone(), content: Content::File(entry.clone()) }),
        }
    }
    items.extend(
        folders
            .into_iter()
            .map(|(name, inside)| Item { name: name.to_owned(), content: Content::ZippedFolder(inside) }),
    );
    items.retain(|item| !is_litter(&item.name));
    items.sort_by(|a, b| a.name.cmp(&b.name));
    items
}

/// Without a folder that only wraps the class, as zipping or unzipping adds.
fn unwrapped(items: Vec<Item>, kata: &Kata, out: Option<&Path>) -> Result<Vec<Item>> {
    let inside = match &items[..] {
        [Item { name, .. }] if moodle_name(name).is_some() => return Ok(items),
        [Item { content: Content::Folder(folder), .. }] => items_on_disk(folder, out)?,
        [Item { content: Content::ZippedFolder(entries), .. }] => items_among(entries),
        [Item { content: Content::File(zip), .. }] if zip.is_zip() => {
            items_among(&zip.unzipped().unwrap_or_default())
        }
        _ => return Ok(items),
    };
    let is_of_one_student = |item: &Item| {
        kata.student_files.contains(&item.name.to_lowercase()) || item.name == "src" || item.name == kata.id
    };
    let has_code = |item: &&Item| item.is_folder() || item.has_extension(&[".rs", ".zip", ".yml"]);
    let inside = if inside.len() == 1 && inside[0].is_folder() && !is_of_one_student(&inside[0]) {
        unwrapped(inside, kata, out)?
    } else {
        inside
    };
    let is_class = inside.iter().filter(has_code).count() > 1 && !inside.iter().any(is_of_one_student);
    Ok(if is_class { inside } else { items })
}

/// `out` is left out, should it be inside the class's folder.
pub fn handins(path: &Path, kata: &Kata, out: &Path) -> Result<Vec<Handin>> {
    let (shown, out) = (path.display(), dunce::canonicalize(out).ok());
    let mut items = match path.metadata().reading(path)? {
        found if found.is_dir() => items_on_disk(&dunce::canonicalize(path).reading(path)?, out.as_deref())?,
        found if found.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) => {
            items_among(&Entry::all_in(&Archive::open(path, MOST_ENTRIES)?))
        }
        _ => {
            return Err(Error::Usage(format!(
                "{shown} is neither a folder nor a zip; give the class's download"
            )));
        }
    };
    items.retain(|item| {
        !item.has_extension(&[".csv", ".tsv", ".xlsx", ".ods", ".md"])
            || canvas_name(&item.name).is_some()
            || moodle_name(&item.name).is_some()
    });
    let items = unwrapped(items, kata, out.as_deref())?;
    let mut code =
        items.iter().filter(|item| item.is_folder() || item.has_extension(&[".rs", ".zip"])).peekable();
    if code.peek().is_some() && code.all(|item| kata.student_files.contains(&item.name) || item.name == GIVEN)
    {
        return Err(Error::Usage(format!(
            "{shown} is one submission, not a class; grade it with `kata check`"
        )));
    }
    let handins = match items.iter().find(|item| item.name == GRADESCOPE_INDEX) {
        Some(Item { content: Content::File(index), .. }) => from_gradescope(index, &items)?,
        _ => by_names(&items),
    };
    if handins.is_empty() {
        return Err(Error::Usage(format!("{shown} is empty; give a folder with one entry a student")));
    }
    Ok(with_distinct_ids(handins))
}

fn by_names(items: &[Item]) -> Vec<Handin> {
    let from_canvas: Vec<Person> = items
        .iter()
        .filter(|item| !item.is_folder())
        .filter_map(|item| Some(canvas_name(&item.name)?.0))
        .collect();
    // In names such as `one_2026_03_work.zip`, the number is everyone's.
    let mut names = BTreeMap::new();
    let has_one_name_an_id =
        from_canvas.iter().all(|person| *names.entry(&person.canvas).or_insert(&person.name) == &person.name);
    let is_canvas = 2 * from_canvas.len() > items.len() && has_one_name_an_id;
    let stem = |item: &Item| -> String {
        let name = item.name.strip_suffix(".txt").filter(|name| name.ends_with(".rs")).unwrap_or(&item.name);
        name.rsplit_once('.').filter(|_| !item.is_folder()).map_or(name, |(stem, _)| stem).to_owned()
    };
    let is_work = |item: &&Item| item.is_folder() || item.has_extension(&[".rs", ".txt", ".zip"]);
    let mut works = BTreeMap::<String, usize>::new();
    items.iter().filter(is_work).for_each(|item| *works.entry(stem(item)).or_default() += 1);
    let mut handins = BTreeMap::<String, Handin>::new();
    for (at, item) in items.iter().enumerate() {
        let from_platform = moodle_name(&item.name)
            .or_else(|| canvas_name(&item.name).filter(|_| is_canvas && !item.is_folder()));
        let (owner, person, file) = match from_platform {
            Some((person, file)) => {
                (format!("{} {:?} {:?}", person.id, person.canvas, person.moodle), person, file)
            }
            // Two works of one name may differ, so each has a row. A write-up goes with the one work of its name.
            None if works.get(&stem(item)) > Some(&1) => (
                format!("/{at}"),
                Person { concerns: vec![(Concern::Namesake, String::new())], ..Person::new(&item.name) },
                item.name.clone(),
            ),
            None => (stem(item), Person::new(&stem(item)), item.name.clone()),
        };
        let label = person.id.clone();
        handins
            .entry(owner)
            .or_insert(Handin { person, label, items: Vec::new() })
            .items
            .push(item.renamed(&file));
    }
    handins.into_values().collect()
}

fn from_gradescope(index: &Entry, items: &[Item]) -> Result<Vec<Handin>> {
    let mut submitters = gradescope_submitters(index)?;
    let handins = items.iter().filter(|item| item.name != GRADESCOPE_INDEX).flat_map(|item| {
        let mut people = submitters.remove(&item.name).unwrap_or_default();
        people.retain(|person| !person.id.is_empty());
        people.extend(people.is_empty().then(|| Person::new(&item.name)));
        people.into_iter().map(|person| Handin {
            person,
            label: item.name.clone(),
            items: vec![item.clone()],
        })
    });
    Ok(handins.collect())
}

/// Namesakes are told apart by who they are and not by their order, so that no mark passes from one to another.
fn with_distinct_ids(mut handins: Vec<Handin>) -> Vec<Handin> {
    let mut holders = BTreeMap::<String, usize>::new();
    handins.iter().for_each(|handin| *holders.entry(handin.person.id.to_lowercase()).or_default() += 1);
    for Handin { person, items, .. } in
        handins.iter_mut().filter(|handin| holders[&handin.person.id.to_lowercase()] > 1)
    {
        let who = if person.name.is_empty() { &items[0].name } else { &person.name };
        person.id += &format!("~{}", &digest(person.keys.iter().chain([who]))[..4]);
        person.concerns = vec![(Concern::Namesake, String::new())];
    }
    handins.sort_by(|a, b| (&a.person.id, &a.label).cmp(&(&b.person.id, &b.label)));
    let mut taken = std::collections::BTreeSet::new();
    for handin in &mut handins {
        handin.person.make_id_distinct(&mut taken);
    }
    handins
}
