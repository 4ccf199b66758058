//! Sorts a folder, or a course platform's download, into one hand-in for each student.

use super::concern::Concern;
use super::moment::Moment;
use super::people::Person;
use crate::course::{GIVEN, Kata};
use crate::error::{AtPath, Error, Result};
use crate::read::{self, Archive, Entry, Submission, Upload, is_litter};
use crate::text::digest;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use yaml_rust2::{Yaml, YamlLoader};

const MOST_ENTRIES: usize = 500_000;
const GRADESCOPE_INDEX: &str = "submission_metadata.yml";
const LARGEST_INDEX: u64 = 256 << 20;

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

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `name[_LATE]_userid_attachmentid_filename`, or `[LATE_]anon_id_attachmentid_filename`.
fn canvas_name(file: &str) -> Option<(Person, String)> {
    let words: Vec<&str> = file.split('_').collect();
    let is_late = |word: &&str| word.eq_ignore_ascii_case("late");
    let user = (1..words.len().saturating_sub(1)).find(|at| {
        let has_file = is_number(words[at + 1]) && at + 2 < words.len();
        (is_number(words[*at]) || words[at - 1] == "anon")
            && (has_file || matches!(words[at + 1..], ["text.html" | "link.html"]))
    })?;
    // A group may be called `group_2`, and no student has so short an id.
    let ends_name = words[user].len() <= 2
        && words.len() > user + 3
        && words[user..user + 3].iter().all(|word| is_number(word));
    let user = user + usize::from(ends_name);
    let name: Vec<&str> = words[..user].iter().copied().filter(|word| user == 1 || !is_late(word)).collect();
    let person = Person {
        canvas: is_number(words[user]).then(|| words[user].to_owned()).filter(|_| name != ["anon"]),
        is_marked_late: Some(name.len() < user),
        name: name.join("_"),
        ..Person::new(&format!("{}_{}", name.join("_"), words[user]))
    };
    Some((person, words[(user + 2).min(words.len() - 1)..].join("_")))
}

/// `Full Name_participantid_assignsubmission_plugin[_filename]`.
fn moodle_name(file: &str) -> Option<(Person, String)> {
    let (who, plugin) = file.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unzip();
    let person =
        Person { name: name.unwrap_or(who).to_owned(), moodle: id.map(str::to_owned), ..Person::new(who) };
    Some((person, plugin.split_once('_').map_or(plugin, |(_, file)| file).to_owned()))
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
    let text = read::decode(&index.bytes(LARGEST_INDEX)?).text;
    let damaged = |why: yaml_rust2::ScanError| {
        Error::Usage(format!("{GRADESCOPE_INDEX} is damaged ({why}); export the submissions again"))
    };
    // The index also holds every earlier result, which would not fit in memory as a tree. One entry at a time does.
    let mut starts: Vec<usize> = text.match_indices("\nsubmission_").map(|(at, _)| at + 1).collect();
    starts.splice(0..0, [0]);
    starts.push(text.len());
    let mut submitters = BTreeMap::<String, Vec<Person>>::new();
    for range in starts.windows(2) {
        for document in YamlLoader::load_from_str(&text[range[0]..range[1]]).map_err(damaged)? {
            for (folder, facts) in document.as_hash().into_iter().flatten() {
                let people = facts[":submitters"].as_vec().into_iter().flatten();
                submitters.insert(
                    scalar(folder),
                    people.map(|who| submitter(who, &facts[":created_at"])).collect(),
                );
            }
        }
    }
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

fn scalar(value: &Yaml) -> String {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        _ => String::new(),
    }
}

fn submitter(who: &Yaml, created: &Yaml) -> Person {
    let mut keys = [":sid", ":email"].map(|key| scalar(&who[key])).to_vec();
    keys.retain(|key| !key.is_empty());
    let name = scalar(&who[":name"]);
    let person = Person::new(keys.first().unwrap_or(&name));
    Person { name, keys, submitted: Moment::parse(&scalar(created)).ok(), ..person }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canvas_names_come_apart() {
        for (file, id, is_late, name) in [
            ("onestudent_LATE_4711_90210_lib-2.rs", "onestudent_4711", true, "lib-2.rs"),
            ("två_student_12_34_my_1_2_game.rs", "två_student_12", false, "my_1_2_game.rs"),
            ("group_2_18_109_a.rs", "group_2_18", false, "a.rs"),
            ("onestudent_4711_90210_123_a.rs", "onestudent_4711", false, "123_a.rs"),
            ("late_12_34_a.rs", "late_12", false, "a.rs"),
            ("LATE_anon_x7Kp_34_a.rs", "anon_x7Kp", true, "a.rs"),
            ("onestudent_4711_text.html", "onestudent_4711", false, "text.html"),
        ] {
            let (person, rest) = canvas_name(file).unwrap();
            assert_eq!((&*person.id, person.is_marked_late, &*rest), (id, Some(is_late), name));
        }
        assert!(canvas_name("student_01.rs").is_none());
    }
}
