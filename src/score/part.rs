//! Turns what is known of a part into its points, a line for each rule and check, and its hints.

use super::distance::{Bugs, Distance};
use super::evidence::PartEvidence;
use crate::course::{Check, KnownMistake, Part, Rule};
use crate::judge::{Blocker, Judge, Judged, PartRun, Verdict};
use crate::result::{
    CheckGrade, CheckStatus, Failure, Mistake, PartGrade, PartStatus, Place, Remark, RemarkKind, Standing,
};
use crate::rules;
use crate::text::{counted, rounded};

const COMPILE_HINTS: [&str; 2] = [
    "Read the first error, and the code that it marks. What is the compiler missing there? Later errors often follow from the first.",
    "Run `cargo check` in the kata's folder for the compiler's whole message. The cause may be a line above the one that it marks.",
];

/// All that a part's grade is made from.
struct Scorer<'a> {
    judge: &'a Judge<'a>,
    part: &'a Part,
    evidence: &'a PartEvidence<'a>,
    distance: Option<&'a Distance<'a>>,
    suspected_helper: Option<&'a str>,
}

pub(super) fn grade(judge: &Judge, evidence: &PartEvidence, distance: Option<&Distance>) -> PartGrade {
    let part = evidence.part;
    let suspected_helper = evidence.suspected_helper(judge.kata);
    let scorer = Scorer { judge, part, evidence, distance, suspected_helper };
    let standing = evidence.standing(judge);
    let (earned, checks) = match &evidence.run {
        PartRun::Manual => (0.0, Vec::new()),
        PartRun::Blocked(blocker) => (0.0, blocked_lines(part, blocker)),
        PartRun::Ran(judged) => (scorer.earned(judged), scorer.lines(judged)),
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

fn points_by_checks(judged: &Judged) -> f64 {
    let passed = judged.verdicts.iter().filter(|(_, verdict)| verdict.is_pass());
    rounded(judged.part.points_for(passed.map(|(check, _)| check.weight).sum()))
}

impl Scorer<'_> {
    /// The points, before the broken rules take their share.
    fn earned(&self, judged: &Judged) -> f64 {
        let by_checks = points_by_checks(judged);
        match (self.distance, self.judge.kata.near_miss) {
            (Some(distance), Some(share)) => distance.points(self.part, by_checks, share),
            _ => by_checks,
        }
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
            let points = counted(points_by_checks(judged), "point");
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
            Verdict::Passed { picture } => return CheckGrade { chart: picture.clone(), ..line },
            Verdict::Skipped { why } => return skipped(line, why.clone()),
            Verdict::Failed(finding) => finding,
        };
        let mut failure = finding.failure.clone();
        let mut message = failure.summary();
        failure.remarks.extend(finding.warnings.clone());
        if let Some(helper) = self.suspected_helper {
            let help = format!("The bug may be in `{helper}`, which only the instructor's checks can grade.");
            failure.help.insert(0, help);
        }
        if let Some(distance) = self.distance {
            failure.help.extend(distance.help(self.part));
            // A student reads the message, so it is made before the line is added.
            message = failure.summary();
            if let Some(place) = distance.place() {
                let remark = Remark::at(Some(place.clone()), "one small change on this line is needed");
                failure.remarks.push(Remark { kind: RemarkKind::NearMiss, ..remark });
            }
        }
        let chart = finding.chart.clone();
        CheckGrade { status: CheckStatus::Fail, message, failure: Some(failure), chart, ..line }
    }

    /// From the one that gives least away.
    fn hints(&self, standing: Standing, lines: &[CheckGrade]) -> Vec<String> {
        if standing == Standing::DoesNotCompile {
            return COMPILE_HINTS.map(str::to_owned).to_vec();
        }
        let mut hints = self.general_hints(lines);
        // A hint about a failure that only hidden checks show would give those checks away.
        let fails_in_public = lines.iter().any(|it| it.status == CheckStatus::Fail && !it.hidden && !it.rule);
        let Some(distance) = self.distance.filter(|_| fails_in_public) else { return hints };
        if let Distance::Bugs(Bugs { behind_failure: Some(bug), .. }) = distance {
            return if self.evidence.breaches.is_empty() { bug.hints.clone() } else { hints };
        }
        if let Some(Place { file, line, .. }) = distance.place() {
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

/// A hint about a mistake that only hidden checks show would give those checks away.
fn shows_in_public(mistake: &KnownMistake, part: &Part) -> bool {
    let is_hidden = |id: &String| part.checks.iter().any(|check| check.id == *id && check.hidden);
    !mistake.symptoms.keys().all(is_hidden)
}

/// The first public check carries the failure, and the rest are not run.
fn blocked_lines(part: &Part, blocker: &Blocker) -> Vec<CheckGrade> {
    let mut blank: Vec<CheckGrade> = part.rules.iter().map(blank_rule_line).collect();
    blank.extend(part.checks.iter().map(blank_check_line));
    if part.is_withheld() {
        blank.push(blank_line("compiles", "is written and compiles".to_owned()));
    }
    let why = format!("Not run: {}.", blocker.standing.words());
    let mut lines: Vec<CheckGrade> = blank.into_iter().map(|line| skipped(line, why.clone())).collect();
    if let Some(line) = lines.iter_mut().min_by_key(|line| (line.hidden, line.rule)) {
        fail(line, blocker.failure.clone());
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
