//! Traces the failing call that a report shows.

use super::failures;
use super::grader::{Grader, checks_and_rules};
use crate::build::Built;
use crate::course::Part;
use crate::course::Subject;
use crate::error::Result;
use crate::judge::{Finding, Judge, Options};
use crate::read::Submission;
use crate::result::{CheckGrade, Grade, PartGrade, Standing};
use crate::sandbox::Stop;
use crate::score;
use crate::syntax::DefinitionIndex;
use crate::trace::{Detail, Rerun, Rows, Traced, TracedCall};
use crate::wire::Halt;

const NO_CALL: &str = "its failure does not come from a call of your code. The report says what to fix.";

/// A trace, or the words that say why there is none.
pub(crate) enum Trace {
    Call(Box<TracedCall>),
    Nothing(String),
}

/// Which of a test's calls a trace shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Calls {
    WithoutSetup,
    All,
}

impl Grader<'_> {
    /// Traces the part that the report would name next, of those in `options`. A hidden check is never traced.
    pub(crate) fn trace(&self, submission: &Submission, options: &Options, calls: Calls) -> Result<Trace> {
        let built = self.build(submission, options)?;
        let judge = Judge::new(&self.key, submission, &built, options)?;
        let mut evidence = checks_and_rules(&judge, options)?;
        failures::read_source(&judge, &mut evidence);
        let mut grade = score::by_checks(&judge, &evidence).redacted();
        // A report shows a broken rule first, but the code may fail a call too.
        for part in grade.parts.iter_mut().filter(|part| part.standing == Standing::Fails) {
            part.checks.retain(|check| !check.rule);
        }
        let (part, check) = match shown_failure(&grade, options) {
            Ok(shown) => shown,
            Err(why) => return Ok(Trace::Nothing(why)),
        };
        let nothing = |why: &str| Ok(Trace::Nothing(format!("There is no trace of `{}`: {why}", part.id)));

        let judged = evidence.judged().find(|judged| judged.part.id == part.id);
        let Some(rerun) = judged.and_then(|judged| Rerun::of(&judge, judged, &check.id)) else {
            return nothing(NO_CALL);
        };
        let detail = if never_ends(rerun.finding) { Detail::FirstSteps } else { Detail::Steps };
        let untraced = untraced(rerun.part, &built);
        let Some(traced) = Traced::build(&judge, &[&rerun], detail, untraced)? else {
            return nothing(
                "this code can't be traced. Use `dbg!` to see a value; the report shows what it prints.",
            );
        };
        let seen = rerun.run(&traced)?;
        let mut rows = Rows::of(seen.notes, &traced.sites);
        let earlier_calls =
            if rerun.is_test() && calls == Calls::WithoutSetup { rows.leave_out_setup() } else { 0 };
        if rows.rows.is_empty() {
            return nothing(
                "the check runs no line of your code that can be traced. Threads, `async fn` and `const fn` can't.",
            );
        }
        let failure = rerun.finding.shown().clone();
        let panic = failure.remarks.first().filter(|_| seen.has_panicked).cloned();
        Ok(Trace::Call(Box::new(TracedCall {
            part: part.id.clone(),
            check: check.title.clone(),
            failure,
            earlier_calls,
            panic,
            rows,
            submission: submission.clone(),
        })))
    }
}

/// The functions to leave out of a part's trace: those that are graded by themselves, and all that only they use.
fn untraced(part: &Part, built: &Built) -> Vec<String> {
    let index = DefinitionIndex::without_tests(&built.draft.repaired);
    let function = index.function(&part.file, &part.id).filter(|_| part.subject != Subject::AllCode);
    let Some(function) = function else { return Vec::new() };
    let reached = index.reached(function, &part.helper_names());
    // An operator may call a method without naming it.
    let functions = index.definitions.iter().filter(|definition| !definition.is_method());
    let others = functions.filter(|other| reached.iter().all(|used| used.name != other.name));
    others.map(|other| other.name.clone()).collect()
}

/// The failure that a report of this grade shows, or why it shows none that could be traced.
fn shown_failure<'a>(
    grade: &'a Grade,
    options: &Options,
) -> std::result::Result<(&'a PartGrade, &'a CheckGrade), String> {
    let is_asked_for = !options.only.is_empty();
    let part = grade.next_part().filter(|part| is_asked_for || !part.is_untried_extra());
    let Some(part) = part else {
        return Err("No check fails, so there is nothing to trace.".to_owned());
    };
    let why = match (part.standing, part.next_check()) {
        (Standing::NotStarted | Standing::Missing, _) => "you have not written it yet.",
        (Standing::DoesNotCompile, _) => "it does not compile. Fix the error in the report first.",
        (Standing::WorksButBreaksRule | Standing::Waits, _) | (_, None) => NO_CALL,
        (_, Some(check)) if check.hidden => {
            "only hidden checks fail, and only the instructor sees their details."
        }
        (_, Some(check)) => return Ok((part, check)),
    };
    Err(format!("There is no trace of `{}`: {why}", part.id))
}

fn never_ends(finding: &Finding) -> bool {
    // The stop is that of the check's last case, which may not be the one that is shown.
    if finding.failure.got.is_some() {
        return false;
    }
    match &finding.stop {
        Some(Stop::Crashed | Stop::Halted(Halt::TooManyCalls { .. })) => true,
        Some(stop) => stop.is_slow(),
        None => false,
    }
}
