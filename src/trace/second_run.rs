//! Runs failing cases once more, to show a student what their code printed or what it did. No score depends on it.

use super::rerun::Rerun;
use super::traced::{Traced, TracedBuild};
use super::{Detail, Notes, PrintKind};
use crate::course::Part;
use crate::course::Subject;
use crate::course::package::PROGRAM;
use crate::error::Result;
use crate::judge::examination::{Examination, Examined};
use crate::judge::{Judge, Judged};
use crate::sandbox::Stop;
use crate::syntax::{self, DefinitionIndex};
use crate::text::shortened;
use crate::trace;
use std::collections::BTreeMap;

const LONGEST_PRINTED: usize = 1000;
/// Each run of an endless call may take its whole time limit, so only so many of them are made.
const MOST_SLOW_RERUNS: usize = 2;

/// A failing check whose prints are to be shown.
struct Wanted<'a> {
    part: &'a str,
    check: &'a str,
    rerun: Rerun<'a>,
}

impl<'a> Examination<'a> {
    /// Adds to each public failure what its call printed. Code with nothing more to show is not built again.
    pub fn add_prints(&self, examined: &mut Examined) -> Result<()> {
        self.with_judge(|judge| self.add_prints_with(judge, examined))
    }

    fn add_prints_with(&self, judge: Judge, examined: &mut Examined) -> Result<()> {
        let Examined { grade, judged, .. } = examined;
        let mut wanted = self.failures_with_prints(judged, judge)?;
        wanted.retain(|it| grade.part(it.part).is_some());
        let reruns: Vec<&Rerun> = wanted.iter().map(|it| &it.rerun).collect();
        let Some(traced) = self.build_again(&reruns, Detail::Prints, Vec::new())? else {
            return Ok(());
        };
        let mut slow_reruns = 0;
        for Wanted { part, check, rerun } in &wanted {
            let is_slow = rerun.finding.stop.as_ref().is_some_and(Stop::is_slow);
            if is_slow && slow_reruns == MOST_SLOW_RERUNS {
                continue;
            }
            slow_reruns += usize::from(is_slow);
            let notes = rerun.run(&traced)?.notes;
            let parts = grade.parts.iter_mut().filter(|it| it.id == *part);
            let shown = parts.flat_map(|it| &mut it.checks).find(|it| it.id == *check && !it.rule);
            if let Some(failure) = shown.and_then(|it| it.failure.as_mut()) {
                failure.printed = printed(rerun, &notes, failure.printed.take());
            }
        }
        Ok(())
    }

    fn failures_with_prints<'r>(
        &'r self,
        judged: &'r BTreeMap<&str, Judged>,
        judge: Judge<'r>,
    ) -> Result<Vec<Wanted<'r>>> {
        let mut wanted = Vec::new();
        for part in &self.key.kata.parts {
            for check in &part.checks {
                if let Some(rerun) = self.rerun(part, &check.id, judged, judge)?
                    && self.has_unseen_prints(part, &rerun)?
                {
                    wanted.push(Wanted { part: &part.id, check: &check.id, rerun });
                }
            }
        }
        Ok(wanted)
    }

    /// The case that the check's failure shows. `None` if there is none that a student may see.
    pub fn rerun<'r>(
        &'r self,
        part: &'r Part,
        check: &str,
        judged: &'r BTreeMap<&str, Judged>,
        judge: Judge<'r>,
    ) -> Result<Option<Rerun<'r>>> {
        let Some(own) = judged.get(part.id.as_str()) else { return Ok(None) };
        let plan = part;
        let mut checks = plan.checks.iter().zip(own.behaviour.findings());
        let Some((check_plan, Some(finding))) = checks.find(|(plan, _)| plan.id == check) else {
            return Ok(None);
        };
        let is_sound = |id: &&String| judged.get(id.as_str()).is_some_and(|it| it.behaviour.can_stand_in);
        let sound = part.helper_names().iter().filter(is_sound).cloned().collect();
        Ok(Rerun::of(judge, plan, sound, check_plan, finding, own.failed_cases.get(check).copied()))
    }

    /// `None` if there is nothing to run, or if the compiler refuses the build.
    pub fn build_again(
        &self,
        reruns: &[&Rerun],
        detail: Detail,
        untraced: Vec<String>,
    ) -> Result<Option<Traced>> {
        let executables: Vec<_> = reruns.iter().map(|rerun| rerun.program.executable.clone()).collect();
        if executables.is_empty() {
            return Ok(None);
        }
        let Examination { key, submission, built, .. } = *self;
        TracedBuild { builder: key.builder, kata: key.kata, submission, built, executables, detail, untraced }
            .run()
    }

    /// Whether the failing call may print something that its failure does not show yet.
    fn has_unseen_prints(&self, part: &Part, rerun: &Rerun) -> Result<bool> {
        let written = self.prints_within_reach(part, rerun, &self.submission.sources);
        if written.is_empty() {
            return Ok(false);
        }
        let graded = self.prints_within_reach(part, rerun, &self.built.draft.repaired);
        if written.len() > graded.len() || (!rerun.compares_output() && !rerun.has_kept_output()) {
            return Ok(true);
        }
        if !written.contains(&PrintKind::Debugging) {
            return Ok(false);
        }
        Ok(rerun.finding.stop.as_ref().is_some_and(Stop::is_slow) || rerun.writes_errors()?)
    }

    fn prints_within_reach(&self, part: &Part, rerun: &Rerun, sources: &syntax::Sources) -> Vec<PrintKind> {
        let kata = self.key.kata;
        let index = DefinitionIndex::without_tests(sources);
        let mut reached: Vec<_> = index.definitions.iter().collect();
        if part.subject == Subject::AllCode {
            let has_library = kata.root_file != PROGRAM;
            reached.retain(|it| it.file != PROGRAM || !has_library || rerun.is_whole_program());
        } else if let Some(function) = index.function(&part.file, &part.id) {
            reached = index.reached(function, &[]);
        }
        reached.iter().flat_map(|definition| trace::print_kinds(&definition.node)).collect()
    }
}

/// What to show of a call's prints. `first` is what the first run showed of its standard output.
fn printed(rerun: &Rerun, notes: &Notes, first: Option<String>) -> Option<String> {
    let debugging = notes.printed(&[PrintKind::Debugging]);
    let output = notes.printed(&[PrintKind::Output]);
    let is_complete = first.is_some() && rerun.is_whole_program() && rerun.has_kept_output();
    if is_complete || (debugging.is_empty() && (output.is_empty() || rerun.compares_output())) {
        return first;
    }
    if rerun.compares_output() {
        return Some(shortened(&debugging, LONGEST_PRINTED));
    }
    // The notes lack what a test printed, and what was written without a macro.
    if let Some(first) = first
        && rerun.has_kept_output()
        && first != shortened(&output, LONGEST_PRINTED)
    {
        return Some(shortened(&(debugging + &first), LONGEST_PRINTED));
    }
    Some(shortened(&notes.printed(&[PrintKind::Output, PrintKind::Debugging]), LONGEST_PRINTED))
}
