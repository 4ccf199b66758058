//! Whose each clone of GitHub Classroom or Classroom 50 is. Its name is the assignment's, and then a login or `group-N`.

use super::handin::Handin;
use super::items::Item;
use super::platforms::is_number;
use super::teams;
use crate::class::people::concern::Doubt;
use crate::class::people::person::{Ignored, Person};
use crate::class::people::roster::Roster;
use crate::course::Kata;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// Classroom 50 writes this beside the clones.
pub(super) const SCORES: &str = "scores.csv";
/// Classroom 50 keeps this in the classroom's own repository.
pub(super) const TEAMS: &str = "teams.json";
const GROUP: &str = "group-";

/// A row of [`SCORES`].
#[derive(Deserialize)]
struct Score {
    username: String,
    /// It leads into the repository for which the student has the score, which may be a teammate's.
    #[serde(default)]
    review_url: String,
}

#[derive(Default, Deserialize)]
struct TeamsFile {
    assignments: BTreeMap<String, AssignmentTeams>,
}

#[derive(Deserialize)]
struct AssignmentTeams {
    teams: Vec<Team>,
}

#[derive(Deserialize)]
struct Team {
    /// It ends in the team's number.
    slug: String,
    members: Vec<String>,
}

/// What is known of a download's clones.
#[derive(Default)]
pub(super) struct Classroom {
    /// In lower case, as GitHub ignores that. Staff have theirs too.
    logins: BTreeSet<String>,
    staff: BTreeSet<String>,
    scores: Vec<Score>,
    teams: TeamsFile,
}

impl Classroom {
    /// `items` are those at the top of the download.
    pub fn new(items: &[Item], roster: Option<&Roster>) -> Classroom {
        let text_of = |name: &str| items.iter().find(|item| item.name == name)?.text();
        let table = text_of(SCORES).unwrap_or_default();
        let scores: Vec<Score> = csv::Reader::from_reader(table.as_bytes()).deserialize().flatten().collect();
        let teams: TeamsFile =
            text_of(TEAMS).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        let mut logins = roster.map(|roster| roster.logins.clone()).unwrap_or_default();
        logins.extend(scores.iter().map(|score| score.username.to_lowercase()));
        let staff = roster.map(|roster| roster.staff.clone()).unwrap_or_default();
        Classroom { logins, staff, scores, teams }
    }

    /// Gives each clone the login of its student, so that their id is the same all term.
    pub fn name_clones(&self, handins: Vec<Handin>, kata: &Kata, ignored: &mut Vec<Ignored>) -> Vec<Handin> {
        let (mut clones, mut others): (Vec<Handin>, Vec<Handin>) = handins.into_iter().partition(is_folder);
        let names: Vec<String> = clones.iter().map(|clone| clone.label.to_lowercase()).collect();
        let prefix = self.prefix_of(&names);
        if prefix.is_empty() && !names.iter().any(|name| self.logins.contains(name)) {
            guess_logins(&mut clones);
            return [others, clones].concat();
        }
        let mut by_login = BTreeMap::<String, Vec<Handin>>::new();
        for (mut clone, name) in clones.into_iter().zip(names) {
            let Some(rest) = name.strip_prefix(&prefix) else {
                others.push(clone);
                continue;
            };
            let login = self.first_repository_of(rest).unwrap_or(rest);
            if self.staff.contains(login) {
                ignored.push(Ignored::new(&clone.label, "the roster has this person as staff"));
                continue;
            }
            if login != rest {
                clone.person.doubt(Doubt::SecondRepository(clone.label.clone()));
            }
            if !prefix.is_empty() || login != rest {
                let keys = vec![login.to_owned(), clone.person.id.clone()];
                clone.person = Person { id: Person::new(login).id, keys, ..clone.person };
            }
            by_login.entry(login.to_owned()).or_default().push(clone);
        }
        let owners: BTreeSet<String> = by_login.keys().cloned().collect();
        for (login, all) in by_login {
            for mut clone in one_of(all, kata, ignored) {
                let mut members = self.members_of(&clone.label, &login);
                members.retain(|member| *member == login || !owners.contains(member));
                if is_group(&login) && !self.logins.contains(&login) {
                    clone.person.is_team = members.is_empty();
                } else {
                    members.remove(&login);
                    others.push(clone.clone());
                }
                others
                    .extend(members.iter().map(|member| teams::for_member(&clone, Person::with_key(member))));
                others.extend(Some(clone).filter(|clone| clone.person.is_team));
            }
        }
        others
    }

    /// What most names start with, and after which most are a login or a group. It is empty if they are logins already.
    fn prefix_of(&self, names: &[String]) -> String {
        let mut counts = BTreeMap::<&str, usize>::new();
        for name in names {
            let starts = [0].into_iter().chain(name.match_indices('-').map(|(at, _)| at + 1));
            for (prefix, rest) in starts.map(|at| name.split_at(at)) {
                let is_known = self.logins.contains(rest) || self.first_repository_of(rest).is_some();
                if is_known || (is_group(rest) && !prefix.is_empty()) {
                    *counts.entry(prefix).or_default() += 1;
                }
            }
        }
        counts.retain(|prefix, _| {
            2 * names.iter().filter(|name| name.starts_with(prefix)).count() > names.len()
        });
        let best = counts.into_iter().max_by_key(|(prefix, count)| (*count, std::cmp::Reverse(prefix.len())));
        best.map(|(prefix, _)| prefix.to_owned()).unwrap_or_default()
    }

    /// The login in a name such as `LOGIN-1`, which a student gets by accepting the assignment again.
    fn first_repository_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        without_number(name).filter(|login| self.logins.contains(*login) && !self.logins.contains(name))
    }

    /// The logins of those who share the clone. `owner` is what follows the assignment in its name.
    fn members_of(&self, clone: &str, owner: &str) -> BTreeSet<String> {
        let clone = clone.to_lowercase();
        let credited =
            self.scores.iter().filter(|it| it.review_url.to_lowercase().contains(&format!("/{clone}/")));
        let mut members: Vec<&String> = credited.map(|score| &score.username).collect();
        let of_clone =
            self.teams.assignments.iter().filter(|(slug, _)| clone.ends_with(&format!("-{slug}-{owner}")));
        if let Some((_, assignment)) = of_clone.max_by_key(|(slug, _)| slug.len()) {
            let is_it = |team: &&Team| team.slug.rsplit('-').next() == owner.strip_prefix(GROUP);
            members.extend(assignment.teams.iter().filter(is_it).flat_map(|team| &team.members));
        }
        members.into_iter().map(|login| login.to_lowercase()).filter(|it| !self.staff.contains(it)).collect()
    }
}

fn is_folder(handin: &Handin) -> bool {
    handin.items.iter().any(Item::is_folder)
}

fn is_group(name: &str) -> bool {
    name.strip_prefix(GROUP).is_some_and(is_number)
}

fn without_number(name: &str) -> Option<&str> {
    name.rsplit_once('-').filter(|(_, number)| number.len() == 1 && is_number(number)).map(|(start, _)| start)
}

/// Of one student's repositories, the last one that has work. A second one with no work causes no doubt.
fn one_of(mut clones: Vec<Handin>, kata: &Kata, ignored: &mut Vec<Ignored>) -> Vec<Handin> {
    // Without a second repository, these are folders whose names differ only in letter case.
    if clones.len() == 1 || clones.iter().all(|clone| clone.person.concerns.is_empty()) {
        return clones;
    }
    let has_work = |clone: &Handin| clone.read(kata).is_ok_and(|work| !work.is_untouched);
    let graded = clones.remove(clones.iter().rposition(has_work).unwrap_or(0));
    for other in clones {
        ignored.push(Ignored::new(&other.label, "another repository of this student was graded"));
    }
    vec![graded]
}

/// With no list of logins, each repository keeps its name as its id. What is left of that name without the assignment's
/// is likely the login, and so joins the weeks of a term.
fn guess_logins(clones: &mut [Handin]) {
    let is_repository =
        |clone: &&Handin| clone.items.iter().flat_map(Item::files).any(|item| item.name == ".git");
    let repositories: Vec<String> =
        clones.iter().filter(is_repository).map(|clone| clone.label.clone()).collect();
    let prefix = likely_assignment(&Vec::from_iter(repositories.iter().map(|name| name.to_lowercase())));
    for Handin { person, label, .. } in clones {
        if let Some(prefix) = &prefix
            && let Some(login) = label.to_lowercase().strip_prefix(prefix).filter(|it| !is_number(it))
        {
            person.keys.push(login.to_owned());
        }
        let is_pair = |first: &str, second: &str| without_number(second) == Some(first);
        if let Some(other) = repositories.iter().find(|other| is_pair(label, other) || is_pair(other, label))
        {
            person.doubt(Doubt::SecondRepository(other.clone()));
        }
    }
}

/// The longest start that three in four of the names share.
fn likely_assignment(names: &[String]) -> Option<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in names {
        for (at, _) in name.match_indices('-') {
            *counts.entry(&name[..=at]).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count > 1 && 4 * *count >= 3 * names.len());
    let (start, count) = counts.into_iter().max_by_key(|(start, _)| start.len())?;
    // So few logins may share their first word by chance, and an assignment's name mostly ends in a number.
    if count < 4
        && let Some(digit) = start.rfind(|c: char| c.is_ascii_digit())
    {
        return Some(start[..=digit + start[digit..].find('-')?].to_owned());
    }
    Some(start.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_clone_or_a_shared_first_name_does_not_change_the_assignment() {
        let of = |names: &str| likely_assignment(&Vec::from_iter(names.split(' ').map(str::to_owned)));
        assert_eq!(of("lab-1-ann-lee lab-1-ann-kim").unwrap(), "lab-1-");
        assert_eq!(of("hw1-dice-a hw1-dice-b hw1-dice-c hw1-dice-d template").unwrap(), "hw1-dice-");
        assert_eq!(of("lab-1-amy"), None);
    }
}
