//! Turns what is known of a part into its points, its standing and a line for each check.

use super::evidence::{Evidence, Ran};
use super::hints;
use crate::course::Subject;
use crate::course::{Kata, KnownMistake, Part};
use crate::judge::{Behaviour, Blocker, Finding, Judged, Verdict};
use crate::read::Submission;
use crate::result::{CheckGrade, CheckStatus, Failure, Mistake, PartGrade, PartStatus, Standing};
use crate::rules::{self, Breach};
use crate::sandbox::Stop;
use crate::text::{counted, rounded};

pub(crate) fn part(
    kata: &Kata,
    part: &Part,
    submission: &Submission,
    evidence: Evidence,
    mistake: Option<&KnownMistake>,
) -> PartGrade {
    let file = part.file.as_str();
    let mut grade = PartGrade {
        id: part.id.clone(),
        status: PartStatus::Fail,
        standing: Standing::Fails,
        score: 0.0,
        max: part.public_points(),
        extra: part.extra,
        file: submission.name_of(file).to_owned(),
        would_earn: None,
        mistake: mistake.map(|known| Mistake { id: known.id.clone(), message: known.mistake.clone() }),
        checks: blank_lines(part),
        hints: Vec::new(),
    };
    let mut planted = Vec::new();
    match evidence {
        Evidence::Manual if !submission.documents.contains_key(file) => {
            grade.standing = Standing::NotHandedIn
        }
        Evidence::Manual | Evidence::Withheld => grade.standing = Standing::HandedIn,
        Evidence::Blocked(blocker) => block(&mut grade, part, blocker),
        Evidence::Ran(ran) => {
            if !ran.judged.behaviour.passes() {
                planted = rules::remaining_faults(part, ran.source);
            }
            mark(&mut grade, kata, part, ran);
        }
    }
    grade.status = status(grade.standing);
    grade.hints = hints::hints(&grade, part, mistake, &planted);
    grade
}

fn status(standing: Standing) -> PartStatus {
    match standing {
        Standing::Passes => PartStatus::Pass,
        Standing::HandedIn | Standing::NotHandedIn => PartStatus::Manual,
        _ => PartStatus::Fail,
    }
}

/// The rules and then the checks, none of them run yet. Their number is the same in every result.
fn blank_lines(part: &Part) -> Vec<CheckGrade> {
    let mut lines = Vec::new();
    for rule in &part.rules {
        lines.push(CheckGrade { rule: true, ..blank_line(&rule.id, rules::title(&rule.kind)) });
    }
    for check in &part.checks {
        lines.push(CheckGrade { hidden: check.hidden, ..blank_line(&check.id, check.title.clone()) });
    }
    lines
}

fn blank_line(id: &str, title: String) -> CheckGrade {
    CheckGrade {
        id: id.to_owned(),
        title,
        status: CheckStatus::Pass,
        message: String::new(),
        rule: false,
        hidden: false,
        failure: None,
        chart: None,
    }
}

fn fail(line: &mut CheckGrade, failure: Failure) {
    line.status = CheckStatus::Fail;
    line.message = failure.summary();
    line.failure = Some(failure);
}

fn skip(line: &mut CheckGrade, why: &str) {
    line.status = CheckStatus::Skip;
    line.message = why.to_owned();
}

fn failures(grade: &mut PartGrade) -> impl Iterator<Item = &mut Failure> {
    grade.checks.iter_mut().filter_map(|line| line.failure.as_mut())
}

/// The first public check carries the failure, and the rest are not run.
fn block(grade: &mut PartGrade, part: &Part, Blocker { standing, failure }: Blocker) {
    grade.standing = standing;
    if part.is_withheld() {
        grade.checks.push(blank_line("compiles", "is written and compiles".to_owned()));
    }
    for line in &mut grade.checks {
        skip(line, &format!("Not run: {}.", standing.words()));
    }
    if let Some(line) = grade.checks.iter_mut().min_by_key(|line| (line.hidden, line.rule)) {
        fail(line, failure);
    }
}

fn mark(grade: &mut PartGrade, kata: &Kata, part: &Part, ran: Ran) {
    let (rule_lines, check_lines) = grade.checks.split_at_mut(ran.breaches.len());
    let earned = mark_checks(check_lines, part, &ran.judged.behaviour.verdicts);
    let works = if ran.judged.behaviour.passes() {
        format!("Your code works, and would earn {} if it followed the rules.", counted(earned, "point"))
    } else {
        "It also fails some checks.".to_owned()
    };
    let mut share_kept: f64 = 1.0;
    for ((line, rule), breach) in rule_lines.iter_mut().zip(part.rules.iter()).zip(ran.breaches) {
        let Some(Breach { mut failure, .. }) = breach else { continue };
        failure.reason += &format!(" {works}");
        fail(line, failure);
        share_kept = share_kept.min(rule.keeps);
        grade.would_earn = Some(earned);
    }
    grade.score = rounded(earned * share_kept);
    grade.standing = if part.subject == Subject::AllCode {
        standing_in_package(&ran.judged.behaviour)
    } else {
        standing(ran.judged, grade.would_earn.is_some())
    };
    doubt_unchecked_helpers(grade, kata, part);
}

/// Fills in the checks' lines, and returns the points that they earn.
fn mark_checks(lines: &mut [CheckGrade], part: &Part, verdicts: &[Verdict]) -> f64 {
    let mut weight = 0.0;
    for ((line, check), verdict) in lines.iter_mut().zip(&part.checks).zip(verdicts) {
        match verdict {
            Verdict::Passed { picture } => {
                weight += check.weight;
                line.chart = picture.clone();
            }
            Verdict::Skipped { why } => skip(line, why),
            Verdict::Failed(finding) => {
                fail(line, finding.failure.clone());
                line.chart = finding.chart.clone();
            }
        }
    }
    rounded(part.points_for(weight))
}

fn standing(judged: &Judged, breaks_rule: bool) -> Standing {
    if judged.behaviour.passes() {
        return if breaks_rule { Standing::WorksButBreaksRule } else { Standing::Passes };
    }
    if !judged.broken_bodies.is_empty() {
        return Standing::DoesNotCompile;
    }
    let mut findings = judged.behaviour.findings().flatten();
    let only_waits = findings.all(|finding| matches!(finding.stop, Some(Stop::NoStandIn { .. })));
    if only_waits && !breaks_rule { Standing::Waits } else { Standing::Fails }
}

/// The tests of one part may be about different code, so only what is true of all of them is said of the part.
fn standing_in_package(behaviour: &Behaviour) -> Standing {
    let all = |holds: fn(&Finding) -> bool| behaviour.findings().all(|finding| finding.is_some_and(holds));
    if behaviour.passes() {
        Standing::Passes
    } else if all(Finding::reached_todo) {
        Standing::NotStarted
    } else if all(Finding::reached_broken_body) {
        Standing::DoesNotCompile
    } else {
        Standing::Fails
    }
}

/// A part that fails is not blamed while it calls a function that this copy of the kata can't check.
fn doubt_unchecked_helpers(grade: &mut PartGrade, kata: &Kata, part: &Part) {
    let unchecked =
        part.helper_names().into_iter().find(|used| kata.part(used).is_some_and(Part::is_withheld));
    let Some(helper) = unchecked else { return };
    if grade.standing != Standing::Fails || grade.would_earn.is_some() {
        return;
    }
    grade.standing = Standing::Waits;
    grade.mistake = None;
    for failure in failures(grade) {
        failure.help.insert(
            0,
            format!("The bug may be in `{helper}`, which only the instructor's checks can grade."),
        );
    }
}
