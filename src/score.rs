//! Turns what is known of a part into its points, its checks' lines and its hints.

use crate::course::{Kata, KnownMistake, Part, Symptom};
use crate::judge::{Behaviour, Blocker, Symptoms, Verdict};
use crate::read::Submission;
use crate::result::{CheckGrade, CheckStatus, Failure, Mistake, PartGrade, PartStatus, Standing};
use crate::rules::{self, Breach};
use crate::run::Stop;
use crate::text::{counted, digest, rounded};

const COMPILE_HINTS: [&str; 2] = [
    "Read the first error, and the code that it marks. What is the compiler missing there? Later errors often follow from the first.",
    "Run `cargo check` in the kata's folder for the compiler's whole message. The cause may be a line above the one that it marks.",
];

const SEVERAL_FAULTS: &str = "Several faults are left, so mending one may not change this result yet.";

pub enum Evidence<'a> {
    Manual,
    /// It compiles, and this copy of the kata has none of its checks.
    Withheld,
    Blocked(Blocker),
    Ran {
        behaviour: &'a Behaviour,
        at_default_seed: &'a Behaviour,
        /// One for each of the part's rules.
        breaches: Vec<Option<Breach>>,
        source: &'a str,
    },
}

impl Evidence<'_> {
    pub fn symptoms(&self, kata: &Kata, part: &Part) -> Symptoms {
        let Evidence::Ran { at_default_seed, breaches, .. } = self else { return Symptoms::new() };
        let failed = part
            .checks
            .iter()
            .zip(at_default_seed.findings())
            .filter_map(|(check, found)| Some((check.id.clone(), found?.symptom.clone())));
        let broken = kata.rules_of(part).zip(breaches).filter_map(|(rule, breach)| {
            Some((rule.id.clone(), Symptom::Answers(digest([&breach.as_ref()?.nature]))))
        });
        failed.chain(broken).collect()
    }
}

/// The rules and then the checks, none of them run yet. Their number is the same in every result.
fn blank_lines(kata: &Kata, part: &Part) -> Vec<CheckGrade> {
    let rules =
        kata.rules_of(part).map(|rule| CheckGrade { rule: true, ..blank_line(&rule.id, rules::title(rule)) });
    let checks = part
        .checks
        .iter()
        .map(|check| CheckGrade { hidden: check.hidden, ..blank_line(&check.id, check.title.clone()) });
    rules.chain(checks).collect()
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

impl CheckGrade {
    fn fail(&mut self, failure: Failure) {
        (self.status, self.message, self.failure) = (CheckStatus::Fail, failure.summary(), Some(failure));
    }

    fn skip(&mut self, why: &str) {
        (self.status, self.message) = (CheckStatus::Skip, why.to_owned());
    }
}

pub fn part(
    kata: &Kata,
    part: &Part,
    submission: &Submission,
    evidence: Evidence,
    mistake: Option<&KnownMistake>,
) -> PartGrade {
    let file = kata.file_of(part);
    // A hint about a mistake that only hidden checks show would give those checks away.
    let is_public = |id: &String| part.checks.iter().all(|check| check.id != *id || !check.hidden);
    let hinted = mistake.filter(|known| known.symptoms.keys().any(is_public));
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
        checks: blank_lines(kata, part),
        hints: hinted
            .iter()
            .map(|known| known.hint.clone())
            .chain(part.hints.iter().skip(hinted.iter().len()).cloned())
            .collect(),
    };
    match evidence {
        Evidence::Manual => {
            grade.status = PartStatus::Manual;
            grade.standing = if submission.documents.contains_key(file) {
                Standing::HandedIn
            } else {
                Standing::NotHandedIn
            };
        }
        Evidence::Withheld => {
            grade.status = PartStatus::Manual;
            grade.standing = Standing::HandedIn;
        }
        Evidence::Blocked(Blocker { standing, failure }) => {
            if part.is_withheld() {
                grade.checks.insert(0, blank_line("compiles", "is written and compiles".to_owned()));
            }
            grade.standing = standing;
            if standing == Standing::DoesNotCompile {
                grade.hints = COMPILE_HINTS.map(str::to_owned).to_vec();
            }
            grade.checks.iter_mut().for_each(|line| line.skip(&format!("Not run: {}.", standing.words())));
            if let Some(line) = grade.checks.iter_mut().min_by_key(|line| (line.hidden, line.rule)) {
                line.fail(failure);
            }
        }
        Evidence::Ran { behaviour, breaches, source, .. } => {
            mark(&mut grade, kata, part, behaviour, breaches);
            doubt_unchecked_helpers(&mut grade, kata, part);
            let faults = rules::remaining_faults(part, source);
            if grade.would_earn.is_some() {
                let broken = grade.failed().filter(|line| line.rule).map(|rule| rule.message.clone());
                grade.hints = hinted.iter().map(|known| known.hint.clone()).chain(broken).collect();
            } else if let Some(fault) = faults.first().filter(|_| !behaviour.passes()) {
                grade.hints = fault.hints.clone();
                for failure in grade
                    .checks
                    .iter_mut()
                    .filter_map(|line| line.failure.as_mut())
                    .filter(|_| faults.len() > 1)
                {
                    failure.help.push(SEVERAL_FAULTS.to_owned());
                }
            }
        }
    }
    grade
}

fn mark(
    grade: &mut PartGrade,
    kata: &Kata,
    part: &Part,
    behaviour: &Behaviour,
    breaches: Vec<Option<Breach>>,
) {
    let (rule_lines, check_lines) = grade.checks.split_at_mut(breaches.len());
    let mut weight = 0.0;
    for ((line, check), verdict) in check_lines.iter_mut().zip(&part.checks).zip(&behaviour.verdicts) {
        match verdict {
            Verdict::Passed { picture } => (weight, line.chart) = (weight + check.weight, picture.clone()),
            Verdict::Skipped { why } => line.skip(why),
            Verdict::Failed(finding) => {
                line.fail(finding.failure.clone());
                line.chart = finding.chart.clone();
            }
        }
    }
    let earned = rounded(part.points_for(weight));
    let works = match behaviour.passes() {
        true => format!("Apart from the rules it works, and would earn {}.", counted(earned, "point")),
        false => "It also fails some checks.".to_owned(),
    };
    let mut kept: f64 = 1.0;
    for ((line, rule), breach) in rule_lines.iter_mut().zip(kata.rules_of(part)).zip(breaches) {
        if let Some(mut breach) = breach {
            breach.failure.reason += &format!(" {works}");
            line.fail(breach.failure);
            (kept, grade.would_earn) = (kept.min(rule.keeps), Some(earned));
        }
    }
    grade.score = rounded(earned * kept);
    let mut findings = behaviour.findings().flatten();
    (grade.status, grade.standing) = match (behaviour.passes(), grade.would_earn) {
        (true, None) => (PartStatus::Pass, Standing::Passes),
        (true, Some(_)) => (PartStatus::Fail, Standing::WorksButBreaksRule),
        (false, None) if findings.all(|found| matches!(found.stop, Some(Stop::NoStandIn { .. }))) => {
            (PartStatus::Fail, Standing::Waits)
        }
        (false, _) => (PartStatus::Fail, Standing::Fails),
    };
}

/// A part that fails is not blamed while it calls a function that this copy of the kata can't check.
fn doubt_unchecked_helpers(grade: &mut PartGrade, kata: &Kata, part: &Part) {
    let unchecked = part.uses.iter().find(|used| kata.part(used).is_some_and(Part::is_withheld));
    let Some(helper) = unchecked else { return };
    if grade.standing != Standing::Fails || grade.would_earn.is_some() {
        return;
    }
    grade.standing = Standing::Waits;
    grade.mistake = None;
    for failure in grade.checks.iter_mut().filter_map(|line| line.failure.as_mut()) {
        failure.help.insert(
            0,
            format!("The bug may be in `{helper}`, which only the instructor's checks can grade."),
        );
    }
}

pub fn withheld_note(parts: &[&Part]) -> Vec<String> {
    let withheld = rounded(parts.iter().map(|part| part.points - part.public_points()).sum());
    let note =
        format!("This copy lacks the hidden checks, which are worth {} more.", counted(withheld, "point"));
    Vec::from_iter(parts.iter().any(|part| part.withheld_weight > 0.0).then_some(note))
}
