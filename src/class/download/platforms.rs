//! Who handed in a file, by the names in Moodle's download and by Gradescope's index.

use crate::class::people::person::Person;
use crate::class::sheet::moment::Moment;
use crate::error::{Error, Result};
use crate::read::Entry;
use std::collections::BTreeMap;
use yaml_rust2::{Yaml, YamlLoader};

pub const GRADESCOPE_INDEX: &str = "submission_metadata.yml";
const LARGEST_INDEX: u64 = 256 << 20;

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What the name of a file in Moodle's download says.
pub(super) struct MoodleName {
    pub(super) person: Person,
    /// The name that the student gave the file.
    pub(super) file: String,
}

/// Takes apart `Full Name_participantid_assignsubmission_plugin[_filename]`.
pub(super) fn moodle_name(name: &str) -> Option<MoodleName> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let mut person = Person { name: who.to_owned(), ..Person::new(who) };
    if let Some((full_name, id)) = who.rsplit_once('_')
        && is_number(id)
    {
        person.name = full_name.to_owned();
        person.moodle = Some(id.to_owned());
    }
    let file = match rest.split_once('_') {
        Some((_plugin, file)) => file,
        None => rest,
    };
    Some(MoodleName { person, file: file.to_owned() })
}

/// The people in Gradescope's index, by the name of their folder.
pub fn gradescope_submitters(index: &Entry) -> Result<BTreeMap<String, Vec<Person>>> {
    let bytes = index.bytes(LARGEST_INDEX)?;
    // Gradescope writes UTF-8, so there is nothing to guess.
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    let damaged = |why: yaml_rust2::ScanError| {
        Error::Usage(format!("{GRADESCOPE_INDEX} is damaged ({why}); export the submissions again"))
    };
    // The index also holds every earlier result, which would not fit in memory as a tree. One entry at a time does.
    let mut starts = vec![0];
    starts.extend(text.match_indices("\nsubmission_").map(|(at, _)| at + 1));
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
    Ok(submitters)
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
