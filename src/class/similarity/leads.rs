//! Leads: things in a class's work that a person may want to look at. None of them changes a score or a status.

use super::groups::{Group, Likeness};
use crate::class::gradebook::Gradebook;
use crate::class::gradebook::leads::Lead;
use crate::result::{CheckGrade, CheckStatus, Grade};
use crate::text::{counted, shortened};

/// How many members of a group a line names. The page names them all.
const MOST_NAMED: usize = 5;
const LONGEST_NAMES: usize = 100;
pub(crate) const ONLY_PUBLIC_CHECKS: &str = "passes every public check and fails every hidden one";

/// The leads as the summary lists them.
#[derive(Default)]
pub(crate) struct LeadSummary {
    /// A line for each group.
    pub(crate) groups: Vec<String>,
    /// A line for each student with the lead [`ONLY_PUBLIC_CHECKS`].
    pub(crate) only_public_checks: Vec<String>,
}

/// Names and small repairs are left out when code is compared, but they can change a score. Then it is not the same code.
fn check_sameness(book: &Gradebook, groups: &mut [Group]) {
    let score_of = |id: &String| book.rows[id].graded().map(|graded| graded.grade.score);
    for group in groups.iter_mut().filter(|group| group.likeness == Likeness::Same) {
        if group.students.windows(2).any(|two| score_of(&two[0]) != score_of(&two[1])) {
            group.likeness = Likeness::NearlySame;
        }
    }
}

/// Adds each student's leads to their row.
pub(crate) fn add_leads(book: &mut Gradebook, groups: &mut [Group]) -> LeadSummary {
    check_sameness(book, groups);
    let graded = book.rows.values().filter(|row| row.graded().is_some()).count();
    let mut summary = LeadSummary::default();
    for (group, number) in groups.iter().zip(1..) {
        let line = describe(group, number);
        // What most of the class shares is no reason to look at one student.
        let size = group.students.len();
        let is_most_of_class = group.earlier.is_empty() && size > 2 && 2 * size > graded;
        let in_short = (!is_most_of_class).then(|| format!("in group {number} ({})", group.likeness.words()));
        for student in &group.students {
            if let Some(row) = book.rows.get_mut(student) {
                row.leads.push(Lead::InGroup { in_full: format!("in {line}"), in_short: in_short.clone() });
            }
        }
        summary.groups.push(line);
    }
    for row in book.rows.values_mut() {
        let Some(graded) = row.graded() else { continue };
        let parts = parts_passing_only_public_checks(&graded.grade).join(", ");
        if !parts.is_empty() {
            row.leads.push(Lead::Note(format!("{ONLY_PUBLIC_CHECKS}: {parts}")));
            summary.only_public_checks.push(format!("{}  {parts}", row.person.id));
        }
    }
    summary
}

/// The group in one line, which is short however large the group is.
fn describe(group: &Group, number: usize) -> String {
    let mut who = format!("{} ({})", counted(group.students.len(), "student"), first_names(&group.students));
    if !group.earlier.is_empty() {
        who += &format!(" and {} of an earlier class ({})", group.earlier.len(), first_names(&group.earlier));
    }
    format!("group {number}: {who} have {}", group.likeness.words())
}

fn first_names(ids: &[String]) -> String {
    let named = shortened(&ids[..ids.len().min(MOST_NAMED)].join(", "), LONGEST_NAMES);
    if ids.len() > MOST_NAMED {
        return format!("{named} and {} more", ids.len() - MOST_NAMED);
    }
    named
}

/// The parts whose code may only know the public answers.
fn parts_passing_only_public_checks(grade: &Grade) -> Vec<&str> {
    // A kata may keep its hidden checks in parts of their own.
    let is_true_of_all = passes_only_public(grade.required().flat_map(|part| &part.checks));
    let mut ids = Vec::new();
    for part in &grade.parts {
        let fails_hidden = part.failed().any(|check| check.hidden);
        if fails_hidden && (is_true_of_all || passes_only_public(part.checks.iter())) {
            ids.push(part.id.as_str());
        }
    }
    ids
}

fn passes_only_public<'a>(checks: impl Iterator<Item = &'a CheckGrade>) -> bool {
    let (hidden, public): (Vec<_>, Vec<_>) =
        checks.filter(|check| !check.rule).partition(|check| check.hidden);
    !public.is_empty()
        && public.iter().all(|check| check.status == CheckStatus::Pass)
        && hidden.iter().all(|check| check.status != CheckStatus::Pass)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_of_a_large_group_is_short() {
        let students = (0..3000).map(|number| format!("s{number}")).collect();
        let group =
            Group { likeness: Likeness::Same, students, earlier: vec!["old".to_owned()], pairs: Vec::new() };
        assert_eq!(
            describe(&group, 2),
            "group 2: 3000 students (s0, s1, s2, s3, s4 and 2995 more) and 1 of an earlier class (old) have the same code"
        );
    }
}
