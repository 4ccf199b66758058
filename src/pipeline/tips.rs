//! Chooses clippy's advice for the parts that pass.

use super::grader::{Graded, Grader, by_checks_alone};
use crate::build::Built;
use crate::compiler::Tool;
use crate::course::Part;
use crate::error::Result;
use crate::judge::reach::{Reach, TestedCode};
use crate::judge::{Judge, Options};
use crate::read::Submission;
use crate::result::{PartStatus, Place, Remark};
use crate::rules::{Inspector, Tip, tips};

/// What clippy has for a student.
pub(crate) enum Advice {
    /// No part that was asked about passes.
    TooEarly,
    /// Clippy can't read the code.
    Unreadable,
    Tips {
        /// The parts that were looked at.
        parts: Vec<String>,
        remarks: Vec<Remark>,
        /// Whether errors in the files may have kept some of their code from clippy.
        is_partial: bool,
    },
}

impl Grader<'_> {
    /// Grades the submission, and gives the advice for the part `asked_about`, or else for all that pass.
    pub(crate) fn advice(&self, submission: &Submission, asked_about: Option<&str>) -> Result<Advice> {
        let kata = self.key.kata;
        let builder = self.key.builder;
        builder.tool(Tool::Clippy)?;
        let options = Options::default();
        let built = self.build(submission, &options)?;
        let Graded { grade, .. } =
            by_checks_alone(&Judge::new(&self.key, submission, &built, &options)?, &options)?;

        let mut wanted: Vec<&Part> = Vec::new();
        let mut failing: Vec<&Part> = Vec::new();
        for part in &grade.parts {
            let Some(planned) = kata.part(&part.id) else { continue };
            match part.status {
                PartStatus::Pass if asked_about.is_none_or(|id| id == part.id) => wanted.push(planned),
                PartStatus::Fail => failing.push(planned),
                PartStatus::Pass | PartStatus::Manual => {}
            }
        }
        if wanted.is_empty() {
            return Ok(Advice::TooEarly);
        }
        let Some(tips) = tips(self.key.inputs(submission), &built)? else {
            return Ok(Advice::Unreadable);
        };

        let finder = Reach::new(submission, &built);
        let mut wanted_code = code_of(&wanted, &finder);
        if failing.is_empty() && asked_about.is_none() {
            wanted_code.push(TestedCode::All);
        }
        let failing_code = code_of(&failing, &finder);
        let mut remarks = Vec::new();
        for tip in tips {
            let Some(place) = &tip.remark.place else { continue };
            if is_wanted(place, &wanted_code, &failing_code)
                && !self.breaks_a_rule(&tip, submission, &built)?
            {
                remarks.push(tip.remark);
            }
        }
        let parts = wanted.iter().map(|planned| planned.id.clone()).collect();
        let has_lost_an_item = built.draft.rejected.iter().any(|it| !it.unit.is_body() && !it.unit.is_test);
        Ok(Advice::Tips { parts, remarks, is_partial: has_lost_an_item || !built.draft.repairs.is_empty() })
    }

    /// Whether the code would break more of the kata's rules if the student followed the tip.
    fn breaks_a_rule(&self, tip: &Tip, submission: &Submission, built: &Built) -> Result<bool> {
        let Some(followed) = &tip.followed else { return Ok(false) };
        let kata = self.key.kata;
        let count = |sources| {
            let mut inspector = Inspector::new(kata, submission, sources);
            inspector.follow_tests(built);
            kata.parts.iter().flat_map(|part| inspector.inspect(part)).count()
        };
        Ok(count(followed) > count(&built.draft.working))
    }
}

/// The code that the parts' public checks run.
fn code_of(parts: &[&Part], finder: &Reach) -> Vec<TestedCode> {
    let mut code = Vec::new();
    for planned in parts {
        let public = planned.checks.iter().filter(|check| !check.hidden);
        code.extend(public.map(|check| finder.tested_by(check, planned)));
    }
    code
}

/// A check of a whole program may run any code, so its pass vouches only for code that no failing part runs.
fn is_wanted(place: &Place, wanted: &[TestedCode], failing: &[TestedCode]) -> bool {
    let fails = failing.iter().any(|code| code.contains(place));
    wanted.iter().any(|code| match code {
        TestedCode::Functions(_) => code.contains(place),
        TestedCode::All => !fails,
    })
}
