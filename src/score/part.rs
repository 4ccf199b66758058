//! Turns what is known of a part into its points, a line for each rule and check, and its hints.

use super::credit::Credits;
use super::distance::{Bugs, Distance, NearMisses};
use super::evidence::PartEvidence;
use crate::course::{Check, CheckId, KnownMistake, Part, Rule};
use crate::judge::{Blocker, Judge, Judged, PartRun, Verdict};
use crate::result::{
    CheckGrade, CheckStatus, Failure, Mistake, PartGrade, PartStatus, Place, Remark, RemarkKind, Standing,
};
use crate::rules;
use crate::text::{counted, rounded};

const READ_THE_ERROR: &str = "Read the code that it marks. What is the compiler missing there? Later errors often follow from the first.";
const ASK_CARGO: &str = "Run `cargo check` in the kata's folder for the compiler's whole message. The cause may be a line above the one that it marks.";

/// All that a part's grade is made from.
struct Scorer<'a> {
    judge: &'a Judge<'a>,
    part: &'a Part,
    evidence: &'a PartEvidence<'a>,
    distance: Option<&'a Distance<'a>>,
    near_misses: &'a NearMisses<'a>,
    credits: &'a Credits,
    suspected_helper: Option<&'a str>,
}

pub(super) fn grade(
    judge: &Judge,
    evidence: &PartEvidence,
    near_misses: &NearMisses,
    credits: &Credits,
) -> PartGrade {
    let part = evidence.part;
    let distance = near_misses.of_parts.get(&part.id);
    let suspected_helper = evidence.suspected_helper(judge.kata);
    let scorer = Scorer { judge, part, evidence, distance, near_misses, credits, suspected_helper };
    let standing = evidence.standing(judge);
    let (earned, checks) = match &evidence.run {
        PartRun::Manual => (0.0, Vec::new()),
        PartRun::Blocked(blocker) => {
            let mut failure = blocker.failure.clone();
            failure.help.extend(distance.and_then(|distance| distance.help(part)));
            (scorer.with_distance(0.0), blocked_lines(part, blocker, failure))
        }
        PartRun::Ran(judged) => (scorer.with_distance(scorer.by_checks(judged)), scorer.lines(judged)),
    };
    let share_kept = evidence.breaches.iter().map(|breach| breach.rule.keeps).fold(1.0, f64::min);
    let mistake = evidence.mistake.as_ref().filter(|_| suspected_helper.is_none());
    PartGrade {
        id: part.id.clone(),
        status: status(standing),
        standing,
        score: rounded(earned * share_kept),
        max: part.public_points(),
        extra: part.extra,
        file: judge.submission.name_of(&part.file).to_owned(),
        would_earn: (!evidence.breaches.is_empty()).then_some(rounded(earned)),
        mistake: mistake.map(|known| Mistake { id: known.id.clone(), message: known.mistake.clone() }),
        hints: scorer.hints(standing, &checks),
        checks,
    }
}

fn status(standing: Standing) -> PartStatus {
    match standing {
        Standing::Passes => PartStatus::Pass,
        Standing::HandedIn | Standing::NotHandedIn => PartStatus::Manual,
        _ => PartStatus::Fail,
    }
}

impl Scorer<'_> {
    fn by_checks(&self, judged: &Judged) -> f64 {
        let mut weight = 0.0;
        for (check, verdict) in &judged.verdicts {
            let by_verdict = if verdict.is_pass() { 1.0 } else { 0.0 };
            weight +=
                check.weight * self.credits.get(self.part, check).map_or(by_verdict, |credit| credit.share);
        }
        rounded(self.part.points_for(weight))
    }

    /// The points, before the broken rules take their share.
    fn with_distance(&self, by_checks: f64) -> f64 {
        match (self.distance, self.judge.kata.near_miss) {
            (Some(distance), Some(share)) => distance.points(self.part, by_checks, share),
            _ => by_checks,
        }
    }

    /// What the search has found for a check, as help for the student, and the line that must change.
    fn near_miss(&self, check: &Check) -> Option<(Option<String>, Option<&Place>)> {
        if let Some(near) = self.near_misses.of_checks.get(&CheckId::of(self.part, check)) {
            return Some((Some(near.help().to_owned()), near.place.as_ref()));
        }
        self.distance.map(|distance| (distance.help(self.part), distance.place()))
    }

    /// The rules and then the checks.
    fn lines(&self, judged: &Judged) -> Vec<CheckGrade> {
        let rules = self.part.rules.iter().map(|rule| self.line_of_rule(rule, judged));
        let checks = judged.verdicts.iter().map(|(check, verdict)| self.line_of_check(check, verdict));
        rules.chain(checks).collect()
    }

    fn line_of_rule(&self, rule: &Rule, judged: &Judged) -> CheckGrade {
        let mut line = blank_rule_line(rule);
        let Some(breach) = self.evidence.breaches.iter().find(|breach| breach.rule.id == rule.id) else {
            return line;
        };
        let mut failure = breach.failure.clone();
        if judged.passes() {
            let points = counted(self.by_checks(judged), "point");
            failure.reason += &format!(" Your code works, and would earn {points} if it followed the rules.");
        } else {
            failure.reason += " It also fails some checks.";
        }
        fail(&mut line, failure);
        line
    }

    fn line_of_check(&self, check: &Check, verdict: &Verdict) -> CheckGrade {
        let line = blank_check_line(check);
        let finding = match verdict {
            Verdict::Passed { picture } => {
                let unearned = self.credits.get(self.part, check).and_then(|credit| credit.unearned.as_ref());
                let message =
                    unearned.map(|why| format!("It passes, but {}", why.words())).unwrap_or_default();
                return CheckGrade { chart: picture.clone(), message, ..line };
            }
            Verdict::Skipped { why } => return skipped(line, why.clone()),
            Verdict::Failed(finding) => finding,
        };
        let mut failure = finding.shown().clone();
        let mut message = failure.summary();
        failure.remarks.extend(finding.warnings.clone());
        if let Some(helper) = self.suspected_helper {
            let help = format!("The bug may be in `{helper}`, which only the instructor's checks can grade.");
            failure.help.insert(0, help);
        }
        if let Some((help, place)) = self.near_miss(check) {
            failure.help.extend(help);
            // A student reads the message, so it is made before the line is added.
            message = failure.summary();
            if let Some(place) = place {
                let remark = Remark::at(Some(place.clone()), "one small change on this line is needed");
                failure.remarks.push(Remark { kind: RemarkKind::NearMiss, ..remark });
            }
        }
        let chart = finding.chart.clone();
        CheckGrade { status: CheckStatus::Fail, message, failure: Some(failure), chart, ..line }
    }

    /// From the one that gives least away.
    fn hints(&self, standing: Standing, lines: &[CheckGrade]) -> Vec<String> {
        let mut public = lines.iter().filter(|line| !line.hidden).flat_map(|line| &line.failure);
        if let Some(failure) = public.find(|failure| failure.is_compile_error()) {
            return compile_hints(failure);
        }
        if standing == Standing::DoesNotCompile {
            return vec![ASK_CARGO.to_owned()];
        }
        let mut hints = self.general_hints(lines);
        // A hint about a failure that only hidden checks show would give those checks away.
        let fails = |check: &&Check| {
            lines.iter().any(|it| it.id == check.id && it.status == CheckStatus::Fail && !it.rule)
        };
        let public_failures: Vec<&Check> =
            self.part.checks.iter().filter(|check| !check.hidden).filter(fails).collect();
        if let Some(Distance::Bugs(Bugs { behind_failure: Some(bug), .. })) = self.distance
            && !public_failures.is_empty()
        {
            return if self.evidence.breaches.is_empty() { bug.hints.clone() } else { hints };
        }
        if let Some(Place { file, line, .. }) =
            public_failures.iter().find_map(|check| self.near_miss(check)?.1)
        {
            hints.push(format!("The small change that you need is on line {line} of {file}."));
        }
        hints
    }

    /// The hints that need no search.
    fn general_hints(&self, lines: &[CheckGrade]) -> Vec<String> {
        let mut hints = Vec::new();
        if let Some(mistake) = self.evidence.mistake.as_ref().filter(|it| shows_in_public(it, self.part)) {
            hints.push(mistake.hint.clone());
        }
        if !self.evidence.breaches.is_empty() {
            let broken = lines.iter().filter(|line| line.rule && line.status == CheckStatus::Fail);
            hints.extend(broken.map(|rule| rule.message.clone()));
            return hints;
        }
        if self.evidence.judged().is_some_and(|judged| !judged.passes())
            && let Some(source) = self.judge.built.draft.repaired.get(&self.part.file)
            && let Some(bug) = rules::remaining_faults(self.part, source).first()
        {
            return bug.hints.clone();
        }
        // A mistake's hint takes the place of the part's first.
        let replaced = hints.len();
        hints.extend(self.part.hints.iter().skip(replaced).cloned());
        hints
    }
}

fn compile_hints(failure: &Failure) -> Vec<String> {
    let error = failure.remarks.first().map(Remark::summary).unwrap_or_default();
    let advice = failure.help.first().map_or(READ_THE_ERROR, String::as_str);
    vec![format!("Start with the compiler's first error, {error}. {advice}"), ASK_CARGO.to_owned()]
}

/// A hint about a mistake that only hidden checks show would give those checks away.
fn shows_in_public(mistake: &KnownMistake, part: &Part) -> bool {
    let is_hidden = |id: &String| part.checks.iter().any(|check| check.id == *id && check.hidden);
    !mistake.symptoms.keys().all(is_hidden)
}

/// The first public check carries the failure, and the rest are not run.
fn blocked_lines(part: &Part, blocker: &Blocker, failure: Failure) -> Vec<CheckGrade> {
    let mut blank: Vec<CheckGrade> = part.rules.iter().map(blank_rule_line).collect();
    blank.extend(part.checks.iter().map(blank_check_line));
    if part.is_withheld() {
        blank.push(blank_line("compiles", "is written and compiles".to_owned()));
    }
    let why = format!("Not run: {}.", blocker.standing.words());
    let mut lines: Vec<CheckGrade> = blank.into_iter().map(|line| skipped(line, why.clone())).collect();
    if let Some(line) = lines.iter_mut().min_by_key(|line| (line.hidden, line.rule)) {
        fail(line, failure);
    }
    lines
}

fn blank_rule_line(rule: &Rule) -> CheckGrade {
    CheckGrade { rule: true, ..blank_line(&rule.id, rules::title(&rule.kind)) }
}

fn blank_check_line(check: &Check) -> CheckGrade {
    CheckGrade { hidden: check.hidden, ..blank_line(&check.id, check.title.clone()) }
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

fn skipped(line: CheckGrade, why: String) -> CheckGrade {
    CheckGrade { status: CheckStatus::Skip, message: why, ..line }
}
