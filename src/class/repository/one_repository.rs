//! What one repository's history says of the work in it.

use super::git::{Git, GitResult, Repository, Tree};
use super::history::{Commit, History};
use crate::class::download::handin::Handin;
use crate::class::download::items::{Item, upload_of};
use crate::class::people::concern::Doubt;
use crate::class::people::person::DatedCommit;
use crate::course::Kata;
use crate::error::Result;
use crate::read::{Submission, submission_in};
use jiff::Timestamp;
use std::collections::BTreeSet;

/// How many other branches are looked into.
const MOST_BRANCHES: usize = 20;

/// What a run wants to know of one student's repository.
#[derive(Default)]
pub(super) struct Question {
    /// The student's own deadline. `None` if no time of hand-in is needed.
    pub due: Option<Timestamp>,
    pub at_deadline: bool,
    /// Whether the score depends on the time.
    pub is_time_graded: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    pub work: Work,
    /// The last one that changed the work.
    pub commit: Option<DatedCommit>,
    pub doubts: Vec<Doubt>,
    pub authors: BTreeSet<String>,
}

/// What is to be graded.
#[derive(Default)]
pub(super) enum Work {
    #[default]
    AsItIs,
    Earlier(Vec<Item>),
    NoneInTime,
}

pub(super) fn examine(git: &Git, handin: &Handin, kata: &Kata, question: &Question) -> Result<Findings> {
    let Some(repository) = Repository::of(git, handin)? else { return Ok(Findings::default()) };
    let examined = History::of(&repository).and_then(|history| {
        Examination { repository: &repository, history: &history, handin, kata, question }.run()
    });
    Ok(examined.unwrap_or_else(|why| {
        let doubt = if question.is_time_graded { Doubt::UnsureDate(why) } else { Doubt::HistoryNotRead(why) };
        Findings { doubts: vec![doubt], ..Findings::default() }
    }))
}

struct Examination<'a> {
    repository: &'a Repository,
    history: &'a History,
    handin: &'a Handin,
    kata: &'a Kata,
    question: &'a Question,
}

impl<'a> Examination<'a> {
    fn run(&self) -> GitResult<Findings> {
        let mut findings = Findings { authors: self.history.authors(), ..Findings::default() };
        let mut graded = self.history.head();
        if let Some(head) = graded {
            let tree = self.repository.tree(&head.id)?;
            findings.doubts.extend(self.missing_repositories(&tree));
            if let Some(due) = self.question.due {
                graded = self.date(head, &tree, due, &mut findings)?;
            }
        }
        findings.doubts.extend(self.other_branch(graded)?);
        Ok(findings)
    }

    /// Finds when the work came, or which came in time. Returns the commit that is graded.
    fn date(
        &self,
        head: &'a Commit,
        tree: &Tree,
        due: Timestamp,
        findings: &mut Findings,
    ) -> GitResult<Option<&'a Commit>> {
        let committed = self.work_in(tree);
        let mut last = self.last_change(head, committed.as_ref())?;
        if last.time > due
            && let Some(same) = self.same_work_in_time(head, committed.as_ref(), due)?
        {
            last = same;
        }
        let is_committed =
            committed.map(|it| it.sources) == self.handin.read(self.kata).ok().map(|it| it.sources);
        let is_cut_off = self.repository.is_shallow() && last.parents.is_empty() && last.time > due;
        let why_unsure = if is_cut_off {
            Some("the clone lacks the older commits".to_owned())
        } else if !is_committed {
            Some("the work has changes that are not committed".to_owned())
        } else {
            let rewritten = self.history.rewritten_after(head, due).filter(|_| last.time > due);
            self.history.impossible_date(head).or(rewritten)
        };
        let is_sure = why_unsure.is_none();
        findings.doubts.extend(why_unsure.filter(|_| self.question.is_time_graded).map(Doubt::UnsureDate));

        let mut graded = head;
        if self.question.at_deadline && is_sure && last.time > due {
            let Some(in_time) = self.history.last_before(head, due) else {
                findings.work = Work::NoneInTime;
                return Ok(None);
            };
            graded = in_time;
            let tree = self.repository.tree(&graded.id)?;
            last = self.last_change(graded, self.work_in(&tree).as_ref())?;
            findings.work = Work::Earlier(tree.items());
        }
        findings.commit = is_committed.then(|| DatedCommit { id: last.id.clone(), time: last.time });
        Ok(Some(graded))
    }

    /// The commit that had this very work at the deadline. Later ones may have moved a file, or undone their own changes.
    fn same_work_in_time(
        &self,
        head: &'a Commit,
        work: Option<&Submission>,
        due: Timestamp,
    ) -> GitResult<Option<&'a Commit>> {
        let (Some(work), Some(in_time)) = (work, self.history.last_before(head, due)) else {
            return Ok(None);
        };
        match self.work_in(&self.repository.tree(&in_time.id)?) {
            Some(earlier) if earlier.hash == work.hash => self.last_change(in_time, Some(&earlier)).map(Some),
            _ => Ok(None),
        }
    }

    fn work_in(&self, tree: &Tree) -> Option<Submission> {
        submission_in(&upload_of(&self.handin.label, &tree.items()).ok()?, self.kata).ok()
    }

    /// The last commit up to `end` that changed a file of the work.
    fn last_change(&self, end: &'a Commit, work: Option<&Submission>) -> GitResult<&'a Commit> {
        let Some(work) = work else { return Ok(end) };
        let mut arguments = vec!["rev-list", "--max-count=1", &end.id, "--"];
        arguments.extend(work.paths());
        Ok(self.history.commit(self.repository.text(&arguments)?.trim()).unwrap_or(end))
    }

    fn missing_repositories(&self, tree: &Tree) -> Vec<Doubt> {
        if tree.nested.is_empty() {
            return Vec::new();
        }
        let entries =
            upload_of(&self.handin.label, &self.handin.items).map(|it| it.entries).unwrap_or_default();
        let is_there =
            |path: &&String| entries.iter().any(|it| format!("/{}", it.path).contains(&format!("/{path}/")));
        tree.nested.iter().filter(|path| !is_there(path)).cloned().map(Doubt::NestedRepository).collect()
    }

    /// The latest branch with work that the graded commit's history never had.
    fn other_branch(&self, graded: Option<&Commit>) -> GitResult<Option<Doubt>> {
        let own: BTreeSet<&String> =
            graded.iter().flat_map(|it| self.history.up_to(it)).map(|it| &it.id).collect();
        let mut ends = self.history.ends(self.question.due.filter(|_| self.question.at_deadline));
        ends.retain(|end| !own.contains(&end.id));
        if ends.is_empty() {
            return Ok(None);
        }
        // A branch that was squashed or rebased has other commits, and the same files.
        let listed =
            graded.map(|it| self.repository.text(&["rev-list", "--objects", &it.id, "--"])).transpose()?;
        let known: BTreeSet<&str> =
            listed.iter().flat_map(|it| it.lines()).filter_map(|it| it.split(' ').next()).collect();
        for end in ends.into_iter().take(MOST_BRANCHES) {
            let tree = self.repository.tree(&end.id)?;
            let Some(work) = self.work_in(&tree).filter(|work| !work.is_untouched) else { continue };
            let is_known = |path: &str| tree.ids.get(path).is_some_and(|id| known.contains(id.as_str()));
            if !work.paths().filter(|path| tree.ids.contains_key(*path)).all(is_known) || known.is_empty() {
                return Ok(Some(Doubt::OtherBranch(end.shown())));
            }
        }
        Ok(None)
    }
}
