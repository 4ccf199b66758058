//! Who handed in a file, by the names of Canvas's and Moodle's downloads and by Gradescope's index.

use super::moment::Moment;
use super::people::Person;
use crate::error::{Error, Result};
use crate::read::{self, Entry};
use std::collections::BTreeMap;
use yaml_rust2::{Yaml, YamlLoader};

pub const GRADESCOPE_INDEX: &str = "submission_metadata.yml";
const LARGEST_INDEX: u64 = 256 << 20;

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `name[_LATE]_userid_attachmentid_filename`, or `[LATE_]anon_id_attachmentid_filename`.
pub fn canvas_name(file: &str) -> Option<(Person, String)> {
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
pub fn moodle_name(file: &str) -> Option<(Person, String)> {
    let (who, plugin) = file.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id)).unzip();
    let person =
        Person { name: name.unwrap_or(who).to_owned(), moodle: id.map(str::to_owned), ..Person::new(who) };
    Some((person, plugin.split_once('_').map_or(plugin, |(_, file)| file).to_owned()))
}

/// By the name of their folder.
pub fn gradescope_submitters(index: &Entry) -> Result<BTreeMap<String, Vec<Person>>> {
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
