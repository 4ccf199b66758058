//! Gives code that does not compile the credit of a near miss, if it passes with the compiler's own fix.

use super::grader::{Grader, evidence_of};
use crate::course::{Check, CheckId, Part, Subject};
use crate::error::Result;
use crate::judge::{Judge, Options, PartRun, Reach};
use crate::near_miss::{self, HandedOut};
use crate::read::Submission;
use crate::repair::draft::{Draft, Offer};
use crate::result::Standing;
use crate::score::{Distance, Evidence, Near, NearMisses, PartEvidence, Slip};
use crate::syntax::{Edits, Outline};
use std::collections::{BTreeMap, BTreeSet};

/// Each change that was made: the item with the error, and the new text. The same fix all over a function is one.
type Changes = BTreeSet<(String, Vec<String>)>;

impl<'a> Grader<'a> {
    pub(super) fn near_misses<'e>(
        &self,
        judge: &Judge<'e>,
        evidence: &Evidence<'e>,
    ) -> Result<NearMisses<'e>> {
        let mut found = near_miss::search(judge, evidence)?;
        if judge.kata.near_miss.is_none() || judge.built.draft.offers.is_empty() {
            return Ok(found);
        }
        let parts: Vec<&PartEvidence> = evidence.parts.iter().filter(|it| has_compile_error(it)).collect();
        let mut changes = Changes::new();
        let first = self.with_fixes(judge.submission, &judge.built.draft, &mut changes)?;
        let Some(mut fixed) = first.filter(|_| !parts.is_empty()) else { return Ok(found) };
        let options = Options {
            seed: judge.seed,
            workers: judge.workers,
            only: parts.iter().map(|it| it.part.id.clone()).collect(),
        };
        let mut built = self.build(&fixed, &options)?;
        // The compiler looks at borrows only once the types are right.
        if let Some(again) = self.with_fixes(&fixed, &built.draft, &mut changes)? {
            drop(built);
            fixed = again;
            built = self.build(&fixed, &options)?;
        }

        let after = Judge::new(&self.key, &fixed, &built, &options)?;
        let is_shared = parts.iter().any(|it| it.part.subject == Subject::AllCode);
        let mut wanted: Vec<&Part> = evidence.parts.iter().map(|it| it.part).collect();
        wanted.retain(|part| is_shared || options.only.contains(&part.id));
        let evidence_after = evidence_of(&after, &wanted)?;
        let near_after = near_miss::search(&after, &evidence_after)?;
        let credit = Credit { changes, reach: Reach::new(&fixed, &built), after: &after, near_after };
        for before in parts {
            if let Some(now) = evidence_after.parts.iter().find(|it| it.part.id == before.part.id) {
                credit.add(before, now, &mut found);
            }
        }
        Ok(found)
    }

    /// The work with the fixes that the compiler offers. An error that came with the skeleton is the task, and stays.
    fn with_fixes(
        &self,
        submission: &Submission,
        draft: &Draft,
        changes: &mut Changes,
    ) -> Result<Option<Submission>> {
        let starting_code = self.key.kata.starting_code();
        let skeleton = Outline::of(starting_code);
        let mut edits: BTreeMap<&String, Edits> = BTreeMap::new();
        let mut made = Vec::new();
        for Offer { error, error_at, edits: offered } in &draft.offers {
            let is_handed_out = draft.repaired.get(&error_at.file).is_some_and(|text| {
                HandedOut::around(&skeleton, text, error_at.range.start).has(&error_at.range)
            });
            if is_handed_out || (!starting_code.is_empty() && self.baseline()?.errors.contains(error)) {
                continue;
            }
            for (place, text) in offered {
                // Many errors may ask for one `use`.
                if !made.contains(&(&place.file, &place.range, text)) {
                    made.push((&place.file, &place.range, text));
                    edits
                        .entry(&place.file)
                        .or_default()
                        .replace(place.range.clone(), &text.replace('\n', " "));
                }
            }
            changes.insert((error.0.clone(), offered.iter().map(|(_, text)| text.clone()).collect()));
        }
        if edits.is_empty() {
            return Ok(None);
        }
        let mut sources = draft.repaired.clone();
        for (file, edits) in edits {
            sources.insert(file.clone(), edits.apply(&draft.repaired[file]));
        }
        let home = submission.home.as_ref().map(|home| home.join("fixed"));
        Ok(Some(Submission { sources, home, ..submission.clone() }))
    }
}

fn has_compile_error(evidence: &PartEvidence) -> bool {
    match &evidence.run {
        PartRun::Blocked(blocker) => {
            blocker.standing == Standing::DoesNotCompile && evidence.part.subject == Subject::Function
        }
        PartRun::Ran(judged) => {
            judged.findings().any(|(check, it)| check.runs_code() && it.is_compile_error())
        }
        PartRun::Manual => false,
    }
}

/// What the work does with the fixes.
struct Credit<'a> {
    changes: Changes,
    reach: Reach<'a>,
    after: &'a Judge<'a>,
    near_after: NearMisses<'a>,
}

impl Credit<'_> {
    fn add(&self, before: &PartEvidence, now: &PartEvidence, found: &mut NearMisses) {
        let (part, Some(judged)) = (before.part, now.judged()) else { return };
        if part.subject == Subject::Function {
            let further = match self.near_after.of_parts.get(&part.id) {
                _ if !now.breaches.is_empty() => return,
                Some(Distance::Near(near)) => near.changes,
                _ if judged.passes() => 0,
                _ => return,
            };
            let near = part.checks.first().and_then(|check| self.near(part, check, further));
            found.of_parts.extend(near.map(|near| (part.id.clone(), Distance::Near(near))));
            return;
        }
        let verdicts = before.judged().into_iter().flat_map(|it| &it.verdicts).zip(&judged.verdicts);
        for ((check, old), (_, new)) in verdicts.filter(|((check, _), _)| check.runs_code()) {
            let id = CheckId::of(part, check);
            let further =
                if new.is_pass() { Some(0) } else { self.near_after.of_checks.get(&id).map(|it| it.changes) };
            if old.finding().is_some_and(|finding| finding.is_compile_error())
                && let Some(near) = further.and_then(|further| self.near(part, check, further))
            {
                found.keep_nearest(id, &near);
            }
        }
    }

    /// `further` is the number of changes that the check needs after the fixes.
    fn near(&self, part: &Part, check: &Check, further: u32) -> Option<Near> {
        let functions = self.reach.functions(part, check);
        if functions.iter().any(|item| self.after.kata.facts().is_gutted(item)) {
            return None;
        }
        let is_reached =
            |name: &str| functions.iter().any(|item| item.name.rsplit("::").next() == Some(name));
        let texts: BTreeSet<_> =
            self.changes.iter().filter(|(item, _)| is_reached(item)).map(|(_, text)| text).collect();
        let changes = texts.len().max(1) as u32 + further;
        (changes <= Near::MOST_CHANGES).then_some(Near { changes, slip: Slip::CompileError, place: None })
    }
}
