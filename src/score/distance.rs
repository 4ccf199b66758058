//! Gives a failing part its points and its advice by how far it is from right, and not by the checks that it passes.

use crate::course::{Part, PlantedBug};
use crate::result::{CheckStatus, Grade, PartGrade, Place, Remark, RemarkKind};
use crate::text::{counted, rounded};

/// How far a failing part is from right.
pub(crate) enum Distance<'a> {
    /// One small edit here makes it pass.
    OneEdit(Option<Place>),
    /// Its output is right but for its wording, which may come from this place.
    Wording(Option<Place>),
    Bugs(Bugs<'a>),
}

/// What is left of a part's planted bugs.
pub(crate) struct Bugs<'a> {
    pub left: usize,
    /// Otherwise the code has other bugs too, and at least that many are left.
    pub is_exact: bool,
    /// The planted bug that causes the failure which the report shows.
    pub behind_failure: Option<&'a PlantedBug>,
    /// The line of a small error that is not one of the planted bugs.
    pub other_error: Option<Place>,
}

/// `share` is what a near miss keeps. Without one, only the advice changes.
pub(crate) fn apply(grade: &mut Grade, part: &Part, distance: &Distance, share: Option<f64>) {
    let Some(own) = grade.parts.iter_mut().find(|own| own.id == part.id) else { return };
    if let Some(share) = share {
        set_points(own, part, distance, share);
    }
    advise(own, part, distance);
    grade.score = super::total::score(&grade.parts, &grade.deductions);
}

fn set_points(grade: &mut PartGrade, part: &Part, distance: &Distance, share: f64) {
    let by_checks = grade.would_earn.unwrap_or(grade.score);
    let near_miss = grade.max * share;
    let earned = match distance {
        Distance::OneEdit(_) | Distance::Wording(_) => by_checks.max(near_miss),
        Distance::Bugs(bugs) => {
            // Buggy code passes some checks by luck, so only the count can make every fix raise the score.
            let fixed = part.bugs.len().saturating_sub(bugs.left);
            let by_count = near_miss * fixed as f64 / (part.bugs.len() - 1).max(1) as f64;
            if bugs.is_exact { by_count } else { by_count.min(by_checks) }
        }
    };
    let is_broken = |id: &String| grade.failed().any(|line| line.rule && line.id == *id);
    let kept =
        part.rules.iter().filter(|rule| is_broken(&rule.id)).map(|rule| rule.keeps).fold(1.0, f64::min);
    grade.score = rounded(earned * kept);
    if grade.would_earn.is_some() {
        grade.would_earn = Some(rounded(earned));
    }
}

fn advise(grade: &mut PartGrade, part: &Part, distance: &Distance) {
    let (help, place) = match distance {
        Distance::OneEdit(place) => {
            (Some("Your code is one small change away from passing.".to_owned()), place)
        }
        Distance::Wording(place) => (Some(NEARLY_RIGHT_OUTPUT.to_owned()), place),
        Distance::Bugs(bugs) => (count_in_words(bugs, part.bugs.len()), &bugs.other_error),
    };
    for line in grade.checks.iter_mut().filter(|line| !line.rule && line.status == CheckStatus::Fail) {
        let Some(failure) = &mut line.failure else { continue };
        failure.help.extend(help.clone());
        line.message = failure.summary();
        if place.is_some() {
            let remark = Remark::at(place.clone(), "one small change on this line is needed");
            failure.remarks.push(Remark { kind: RemarkKind::NearMiss, ..remark });
        }
    }
    // A hint about a failure that only hidden checks show would give those checks away.
    if grade.failed().all(|line| line.hidden || line.rule) {
        return;
    }
    if let Distance::Bugs(Bugs { behind_failure: Some(bug), .. }) = distance {
        if grade.would_earn.is_none() {
            grade.hints = bug.hints.clone();
        }
    } else if let Some(Place { file, line, .. }) = place {
        grade.hints.push(format!("The small change that you need is on line {line} of {file}."));
    }
}

const NEARLY_RIGHT_OUTPUT: &str =
    "Your code is one small change away. Check the capital letters, spaces, punctuation and spelling.";

fn count_in_words(bugs: &Bugs, planted: usize) -> Option<String> {
    let left = bugs.left;
    if left > planted || (!bugs.is_exact && left == 1) {
        return None;
    }
    let of = counted(planted, "bug");
    Some(match (left, bugs.is_exact) {
        (1, _) => format!("1 of {of} is left. Your code is one small change away from passing."),
        (_, true) => format!("{left} of {of} are left. Each one that you fix counts."),
        (_, false) => format!("At least {left} of {of} are left."),
    })
}
