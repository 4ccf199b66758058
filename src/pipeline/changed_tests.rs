//! Finds work that passes a package's tests by changing what they mean, or by listing their inputs.
//!
//! It takes no points, since only a person can tell such work from an unusual solution. What the reference does too is no doubt.

use super::grader::{Grader, evidence_of};
use crate::calls::Recorded;
use crate::course::{Check, Part};
use crate::error::Result;
use crate::judge::key::is_instructors_copy;
use crate::judge::{Judge, Options, Reach};
use crate::read::Submission;
use crate::rules::given_code::{self, Change};
use crate::rules::lookups;
use crate::score::{Credits, Evidence};
use crate::syntax::outline::Item;
use crate::syntax::{self, Edits, Outline};
use std::collections::BTreeMap;

impl Grader<'_> {
    /// Each doubt, with its line.
    pub(super) fn changed_tests(
        &self,
        judge: &Judge,
        evidence: &Evidence,
        credits: &Credits,
    ) -> Result<Vec<String>> {
        let kata = judge.kata;
        // A student's copy can't know what the reference does.
        if kata.package().is_none() || !is_instructors_copy(kata) {
            return Ok(Vec::new());
        }
        let mut passing: Vec<(&Part, &Check)> = Vec::new();
        for judged in evidence.judged() {
            let checks =
                judged.verdicts.iter().filter(|(check, verdict)| check.runs_code() && verdict.is_pass());
            passing.extend(
                checks
                    .filter(|(check, _)| credits.counts(judged.part, check))
                    .map(|(check, _)| (judged.part, *check)),
            );
        }
        if passing.is_empty() {
            return Ok(Vec::new());
        }
        let own = Outline::of(&judge.built.draft.repaired);
        let reference = kata.reference.as_ref().map(Outline::of);
        let reach = Reach::new(judge.submission, judge.built);
        let reaches = |part: &Part, check: &Check, item: &Item| {
            reach.functions(part, check).iter().any(|it| it.name == item.name)
        };

        let mut doubts = Vec::new();
        for item in given_code::blind_comparisons(&own, reference.as_ref()) {
            if passing.iter().any(|(part, check)| reaches(part, check, item)) {
                doubts.push(at(
                    judge,
                    item,
                    &format!(
                        "`{}` ignores what it is compared with, and the tests compare with it.",
                        item.name
                    ),
                ));
            }
        }
        for item in own.items.iter().filter(|item| lookups::is_lookup(item, &own)) {
            let Some(reference) = &reference else { break };
            let all = kata.parts.iter().flat_map(|part| part.checks.iter().map(move |check| (part, check)));
            let checks: Vec<_> = all.filter(|(part, check)| reaches(part, check, item)).collect();
            let tests: Vec<_> =
                checks.iter().flat_map(|(part, check)| reach.test_code(part, check)).collect();
            if checks.iter().all(|(_, check)| !check.hidden)
                && lookups::lists_only_inputs_of(item, &own, &tests, reference)
                && !works_for_other_input(judge, item)?
            {
                doubts.push(at(
                    judge,
                    item,
                    &format!(
                        "`{}` only lists the inputs of the tests. It must work for others too.",
                        item.name
                    ),
                ));
            }
        }

        let mut changes = given_code::changes(&own, &Outline::of(&kata.skeleton), reference.as_ref());
        changes.retain(|change| {
            let uses_it = |(part, check): &(&Part, &Check)| match &change.used_as {
                Some(name) => {
                    reach.test_code(part, check).iter().any(|test| syntax::mentions_name(test, name))
                }
                None => reaches(part, check, &change.item),
            };
            passing.iter().any(uses_it)
        });
        if doubts.is_empty() && !changes.is_empty() && self.fails_without(judge, &changes, &passing)? {
            doubts.extend(changes.iter().map(|change| at(judge, &change.item, &change.reason)));
        }
        Ok(doubts)
    }

    /// Whether one of the checks fails once the skeleton's code is put back. Code that no longer compiles then shows nothing.
    fn fails_without(&self, judge: &Judge, changes: &[Change], passing: &[(&Part, &Check)]) -> Result<bool> {
        let mut edits: BTreeMap<&String, Edits> = BTreeMap::new();
        for (file, range, text) in changes.iter().flat_map(|change| &change.undone_by) {
            edits.entry(file).or_default().replace(range.clone(), text);
        }
        let mut sources = judge.built.draft.repaired.clone();
        for (file, edits) in edits {
            sources.insert(file.clone(), edits.apply(&judge.built.draft.repaired[file]));
        }
        let restored = Submission { sources, home: None, ..judge.submission.clone() };
        let options = Options { seed: judge.seed, workers: judge.workers, only: Vec::new() };
        let built = self.build(&restored, &options)?;
        let judge = Judge::new(&self.key, &restored, &built, &options)?;
        let mut parts: Vec<&Part> = passing.iter().map(|(part, _)| *part).collect();
        parts.dedup_by_key(|part| &part.id);
        let evidence = evidence_of(&judge, &parts)?;
        let has_passed = |check: &Check| passing.iter().any(|(_, own)| std::ptr::eq(*own, check));
        Ok(evidence
            .judged()
            .flat_map(|it| it.findings())
            .any(|(check, it)| has_passed(check) && !it.is_compile_error()))
    }
}

/// A table may list all the input that there is, as one of the months does. Between its ends, generated calls can tell.
fn works_for_other_input(judge: &Judge, table: &Item) -> Result<bool> {
    let recorded = Recorded::of(judge.key)?;
    let Some(witness) = recorded.witness(judge, judge.built, syntax::last_name(&table.name))? else {
        return Ok(false);
    };
    witness.agrees(judge.permissions.clone(), lookups::range_of_inputs(table))
}

fn at(judge: &Judge, item: &Item, reason: &str) -> String {
    let line = syntax::line_of(&judge.built.draft.repaired[&item.file], syntax::start_of(&item.node));
    format!("{}:{line}: {reason}", judge.submission.name_of(&item.file))
}
