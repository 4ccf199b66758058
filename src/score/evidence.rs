//! All that is known of a part when it is scored.

use crate::course::{Part, Symptom};
use crate::judge::{Blocker, Judged, Symptoms};
use crate::rules::Breach;
use crate::text::digest;

pub(crate) enum Evidence<'a> {
    /// A person marks it.
    Manual,
    /// It compiles, and this copy of the kata has none of its checks.
    Withheld,
    Blocked(Blocker),
    Ran(Ran<'a>),
}

/// A part whose checks were run.
pub(crate) struct Ran<'a> {
    pub judged: &'a Judged,
    pub at_default_seed: &'a Judged,
    /// One for each of the part's rules.
    pub breaches: Vec<Option<Breach>>,
    /// The file that it is in.
    pub source: &'a str,
}

impl Evidence<'_> {
    /// How the part fails, to be compared with the known mistakes. Code that does not compile is like none of them.
    pub fn symptoms(&self, part: &Part) -> Symptoms {
        let mut symptoms = Symptoms::new();
        let Evidence::Ran(ran) = self else { return symptoms };
        if !ran.judged.broken_bodies.is_empty() {
            return symptoms;
        }
        for (check, finding) in part.checks.iter().zip(ran.at_default_seed.behaviour.findings()) {
            if let Some(finding) = finding {
                symptoms.insert(check.id.clone(), finding.symptom.clone());
            }
        }
        for (rule, breach) in part.rules.iter().zip(&ran.breaches) {
            if let Some(breach) = breach {
                symptoms.insert(rule.id.clone(), Symptom::Answers(digest([&breach.nature])));
            }
        }
        symptoms
    }
}
