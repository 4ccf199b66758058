//! Runs failing cases once more, to show a student what their code printed. No score depends on it.

use super::prints::{PrintKind, print_kinds};
use super::rerun::Rerun;
use super::traced::Traced;
use super::{Detail, Notes};
use crate::course::Subject;
use crate::course::package::PROGRAM;
use crate::error::Result;
use crate::judge::Judge;
use crate::syntax::{DefinitionIndex, Sources};
use crate::text::shortened;

const LONGEST_PRINTED: usize = 1000;
/// Each run of an endless call may take its whole time limit, so only so many of them are made.
const MOST_SLOW_RERUNS: usize = 2;

/// What each call printed. Code with nothing more to show than its failures have is not built again.
pub(crate) fn unseen_prints<'r, 'a>(
    judge: &Judge,
    all: &'r [Rerun<'a>],
) -> Result<Vec<(&'r Rerun<'a>, String)>> {
    let mut reruns = Vec::new();
    for rerun in all {
        if may_have_unseen_prints(judge, rerun)? {
            reruns.push(rerun);
        }
    }
    let mut prints = Vec::new();
    let Some(traced) = Traced::build(judge, &reruns, Detail::Prints, Vec::new())? else { return Ok(prints) };
    let mut slow_reruns = 0;
    for rerun in reruns {
        if rerun.finding.is_slow() && slow_reruns == MOST_SLOW_RERUNS {
            continue;
        }
        slow_reruns += usize::from(rerun.finding.is_slow());
        if let Some(text) = printed(rerun, &rerun.run(&traced)?.notes) {
            prints.push((rerun, shortened(&text, LONGEST_PRINTED)));
        }
    }
    Ok(prints)
}

fn may_have_unseen_prints(judge: &Judge, rerun: &Rerun) -> Result<bool> {
    let written = prints_within_reach(judge, rerun, &judge.submission.sources);
    if written.is_empty() {
        return Ok(false);
    }
    let graded = prints_within_reach(judge, rerun, &judge.built.draft.repaired);
    if written.len() > graded.len() || (!rerun.compares_output() && !rerun.has_kept_output()) {
        return Ok(true);
    }
    if !written.contains(&PrintKind::Debugging) {
        return Ok(false);
    }
    Ok(rerun.finding.is_slow() || !rerun.error_output()?.is_empty())
}

fn prints_within_reach(judge: &Judge, rerun: &Rerun, sources: &Sources) -> Vec<PrintKind> {
    let index = DefinitionIndex::without_tests(sources);
    let mut reached: Vec<_> = index.definitions.iter().collect();
    if rerun.part.subject == Subject::AllCode {
        let has_library = judge.kata.root_file != PROGRAM;
        reached.retain(|it| it.file != PROGRAM || !has_library || rerun.is_whole_program());
    } else if let Some(function) = index.function(&rerun.part.file, &rerun.part.id) {
        reached = index.reached(function, &[]);
    }
    reached.iter().flat_map(|definition| print_kinds(&definition.node)).collect()
}

/// What to show of a call's prints. `None` if its failure shows all of them already.
fn printed(rerun: &Rerun, notes: &Notes) -> Option<String> {
    let shown = &rerun.finding.failure.printed;
    let debugging = notes.printed(&[PrintKind::Debugging]);
    let output = notes.printed(&[PrintKind::Output]);
    let is_complete = rerun.is_whole_program() && rerun.has_kept_output();
    if is_complete || (debugging.is_empty() && (output.is_empty() || rerun.compares_output())) {
        return None;
    }
    if rerun.compares_output() {
        return Some(debugging);
    }
    // The notes lack what a test printed, and what was written without a macro.
    if let Some(shown) = shown
        && rerun.has_kept_output()
        && *shown != shortened(&output, LONGEST_PRINTED)
    {
        return Some(debugging + shown);
    }
    Some(notes.printed(&[PrintKind::Output, PrintKind::Debugging]))
}
