//! The commits of all of a repository's branches, with their dates.

use super::git::{GitResult, Repository};
use jiff::{SignedDuration, Timestamp};
use std::collections::{BTreeMap, BTreeSet};

/// How far two computers' clocks may be apart.
const CLOCKS_APART: SignedDuration = SignedDuration::from_mins(15);

pub(super) struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    /// When it was committed.
    pub time: Timestamp,
    written: Timestamp,
    address: String,
    /// The branches that end in it, with `HEAD` if it is checked out.
    names: Vec<String>,
}

impl Commit {
    fn of(line: &str) -> Option<Commit> {
        let [id, parents, time, written, names, address] = line.splitn(6, '\t').collect::<Vec<&str>>()[..]
        else {
            return None;
        };
        let time_of =
            |text: &str| text.parse().ok().and_then(|it| Timestamp::from_second(it).ok()).unwrap_or_default();
        Some(Commit {
            id: id.to_owned(),
            parents: parents.split_whitespace().map(str::to_owned).collect(),
            time: time_of(time),
            written: time_of(written),
            address: address.to_lowercase(),
            names: names
                .split([',', ' '])
                .filter(|name| !["", "->"].contains(name))
                .map(str::to_owned)
                .collect(),
        })
    }

    /// What to call it for a person.
    pub fn shown(&self) -> String {
        match self.names.iter().find(|name| !name.ends_with("HEAD") && *name != "tag:") {
            Some(branch) => format!("the branch {branch} ({:.7})", self.id),
            None => format!("commit {:.7}", self.id),
        }
    }
}

/// By their ids.
pub(super) struct History(BTreeMap<String, Commit>);

impl History {
    pub fn of(repository: &Repository) -> GitResult<History> {
        let format = "--format=%H%x09%P%x09%ct%x09%at%x09%D%x09%ae";
        let listed = repository.text(&[
            "rev-list",
            "--ignore-missing",
            format,
            "--branches",
            "--remotes",
            "--tags",
            "HEAD",
            "--",
        ])?;
        Ok(History(listed.lines().filter_map(Commit::of).map(|commit| (commit.id.clone(), commit)).collect()))
    }

    pub fn commit(&self, id: &str) -> Option<&Commit> {
        self.0.get(id)
    }

    /// `None` if the branch that is checked out has no commit.
    pub fn head(&self) -> Option<&Commit> {
        self.0.values().find(|commit| commit.names.iter().any(|name| name == "HEAD"))
    }

    /// The commit, and all that it builds on.
    pub fn up_to<'a>(&'a self, last: &'a Commit) -> Vec<&'a Commit> {
        let (mut all, mut seen) = (vec![last], BTreeSet::new());
        let mut next = 0;
        while let Some(commit) = all.get(next).copied() {
            all.extend(commit.parents.iter().filter(|id| seen.insert(*id)).filter_map(|id| self.commit(id)));
            next += 1;
        }
        all
    }

    /// The last commit of this one's history up to that time.
    pub fn last_before<'a>(&'a self, last: &'a Commit, time: Timestamp) -> Option<&'a Commit> {
        let mut in_time = self.up_to(last);
        in_time.retain(|commit| commit.time <= time);
        tips(in_time).into_iter().max_by_key(|commit| commit.time)
    }

    /// The commits in which a branch ended at that time, or ends now. The latest come first.
    pub fn ends(&self, time: Option<Timestamp>) -> Vec<&Commit> {
        let mut ends = tips(self.0.values().filter(|it| time.is_none_or(|time| it.time <= time)).collect());
        ends.sort_by_key(|commit| std::cmp::Reverse(commit.time));
        ends
    }

    /// The first of this commit's history whose date can't be true, with the reason.
    pub fn impossible_date(&self, last: &Commit) -> Option<String> {
        let now = Timestamp::now();
        self.up_to(last).into_iter().find_map(|commit| {
            let is_after_it = |time: Timestamp| time.duration_since(commit.time) > CLOCKS_APART;
            let mut parents = commit.parents.iter().filter_map(|id| self.commit(id));
            let why = if commit.time.duration_since(now) > CLOCKS_APART {
                "is dated in the future"
            } else if parents.any(|parent| is_after_it(parent.time)) {
                "is dated before the commit that it follows"
            } else if is_after_it(commit.written) {
                "is dated before it was written"
            } else {
                return None;
            };
            Some(format!("commit {:.7} {why}", commit.id))
        })
    }

    /// A commit of this one's history that was written in time and committed too late, as after a rebase.
    pub fn rewritten_after(&self, last: &Commit, due: Timestamp) -> Option<String> {
        let commit =
            self.up_to(last).into_iter().find(|commit| commit.written <= due && due < commit.time)?;
        Some(format!(
            "commit {:.7} was written before the deadline, and rebased or amended after it",
            commit.id
        ))
    }

    /// The address of each author, or their login if they use the address that GitHub gives them.
    pub fn authors(&self) -> BTreeSet<String> {
        let known_as = |commit: &Commit| match commit.address.strip_suffix("@users.noreply.github.com") {
            Some(user) => user.rsplit('+').next().unwrap_or(user).to_owned(),
            None => commit.address.clone(),
        };
        self.0.values().map(known_as).collect()
    }
}

/// Those of the commits that none of the others builds on.
fn tips(mut commits: Vec<&Commit>) -> Vec<&Commit> {
    let built_on: BTreeSet<&String> = commits.iter().flat_map(|commit| &commit.parents).collect();
    commits.retain(|commit| !built_on.contains(&commit.id));
    commits
}
