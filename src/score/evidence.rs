//! All that the checks and the rules have shown of a submission.

use crate::course::{Kata, KnownMistake, Part, Subject, Symptom};
use crate::judge::{Finding, Judge, Judged, PartRun};
use crate::result::Standing;
use crate::rules::Breach;
use crate::sandbox::Stop;
use crate::text::digest;
use std::collections::BTreeMap;

/// By the id of each check or rule that fails.
pub(crate) type Symptoms = BTreeMap<String, Symptom>;

pub(crate) struct Evidence<'a> {
    pub parts: Vec<PartEvidence<'a>>,
    pub notes: Vec<String>,
    /// Each way in which the work may have changed what its tests mean.
    pub changed_tests: Vec<String>,
}

pub(crate) struct PartEvidence<'a> {
    pub part: &'a Part,
    pub run: PartRun<'a>,
    /// The rules that it breaks.
    pub breaches: Vec<Breach<'a>>,
    /// The known mistake that it fails just like.
    pub mistake: Option<KnownMistake>,
}

impl<'a> Evidence<'a> {
    /// The parts whose checks were run.
    pub fn judged(&self) -> impl Iterator<Item = &Judged<'a>> {
        self.parts.iter().filter_map(PartEvidence::judged)
    }
}

impl<'a> PartEvidence<'a> {
    pub fn judged(&self) -> Option<&Judged<'a>> {
        if let PartRun::Ran(judged) = &self.run { Some(judged) } else { None }
    }

    /// How the part fails, to be compared with the known mistakes. Code that does not compile is like none of them.
    ///
    /// Mistakes are recorded at the default seed. If the part was judged at another, give it `at_default_seed` too.
    pub fn symptoms(&self, at_default_seed: Option<&Judged>) -> Symptoms {
        let mut symptoms = Symptoms::new();
        let Some(judged) = self.judged().filter(|judged| judged.broken_bodies.is_empty()) else {
            return symptoms;
        };
        for (check, finding) in at_default_seed.unwrap_or(judged).findings() {
            symptoms.insert(check.id.clone(), finding.symptom.clone());
        }
        for breach in &self.breaches {
            symptoms.insert(breach.rule.id.clone(), Symptom::Answers(digest([&breach.nature])));
        }
        symptoms
    }

    pub fn standing(&self, judge: &Judge) -> Standing {
        match &self.run {
            PartRun::Manual if self.part.subject == Subject::MarkedCode => Standing::HandedIn,
            PartRun::Manual if judge.submission.documents.contains_key(&self.part.file) => Standing::HandedIn,
            PartRun::Manual => Standing::NotHandedIn,
            PartRun::Blocked(blocker) => blocker.standing,
            PartRun::Ran(_) if self.part.is_withheld() => Standing::HandedIn,
            PartRun::Ran(_) if self.suspected_helper(judge.kata).is_some() => Standing::Waits,
            PartRun::Ran(judged) => self.standing_by_checks(judged),
        }
    }

    /// A part that fails is not blamed while it calls a function that this copy of the kata can't check.
    pub fn suspected_helper(&self, kata: &Kata) -> Option<&'a str> {
        if self.standing_by_checks(self.judged()?) != Standing::Fails || !self.breaches.is_empty() {
            return None;
        }
        let mut helpers = self.part.helpers.iter().map(|helper| helper.function.name());
        helpers.find(|name| kata.part(name).is_some_and(Part::is_withheld))
    }

    fn standing_by_checks(&self, judged: &Judged) -> Standing {
        if judged.passes() {
            return if self.breaches.is_empty() { Standing::Passes } else { Standing::WorksButBreaksRule };
        }
        if self.part.subject == Subject::AllCode {
            return standing_of_tests(judged);
        }
        if !judged.broken_bodies.is_empty() {
            return Standing::DoesNotCompile;
        }
        let only_waits = judged.findings().all(|(_, it)| matches!(it.stop, Some(Stop::NoStandIn { .. })));
        if only_waits && self.breaches.is_empty() { Standing::Waits } else { Standing::Fails }
    }
}

/// The tests of one part may be about different code, so only what is true of all of them is said of the part.
fn standing_of_tests(judged: &Judged) -> Standing {
    let all = |holds: fn(&Finding) -> bool| {
        judged.verdicts.iter().all(|(_, verdict)| verdict.finding().is_some_and(holds))
    };
    if all(Finding::reached_todo) {
        Standing::NotStarted
    } else if all(Finding::reached_broken_body) {
        Standing::DoesNotCompile
    } else {
        Standing::Fails
    }
}
