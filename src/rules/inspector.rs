//! Finds a part's code, holds it against a rule, and words the result as a failure.

use super::kinds;
use super::method_calls::OwnCalls;
use super::part_code::{Offence, PartCode, tokens_of};
use crate::course::{Kata, Part, Rule};
use crate::read::Submission;
use crate::result::{Failure, Remark};
use crate::syntax::{self, Definition, DefinitionIndex, Sources};

/// The most places that one failure shows.
const MOST_PLACES: usize = 3;

/// A rule that a part breaks.
pub struct Breach<'a> {
    pub rule: &'a Rule,
    pub failure: Failure,
    /// What was done, without where: the same for all who break the rule in this way.
    pub nature: String,
}

/// Checks the rules on one submission.
pub struct Inspector<'a> {
    kata: &'a Kata,
    submission: &'a Submission,
    sources: &'a Sources,
    index: DefinitionIndex,
    own_calls: OwnCalls,
}

impl<'a> Inspector<'a> {
    pub fn new(kata: &'a Kata, submission: &'a Submission, sources: &'a Sources) -> Inspector<'a> {
        let index = DefinitionIndex::without_tests(sources);
        Inspector { kata, submission, sources, index, own_calls: OwnCalls::new() }
    }

    /// Frees these calls from the rules on methods.
    pub(crate) fn allow_own_methods(&mut self, calls: OwnCalls) {
        self.own_calls = calls;
    }

    /// The rules that the part breaks, with the kata's own advice.
    ///
    /// A function may be defined twice under `#[cfg]`, and then both must keep the rule.
    pub(crate) fn inspect<'p>(&self, part: &'p Part) -> Vec<Breach<'p>> {
        let rules = &part.rules;
        if rules.is_empty() {
            return Vec::new();
        }
        let file = part.file.as_str();
        let functions = self.index.definitions.iter().filter(|found| {
            found.file == file && found.name == part.id && syntax::is_free_function(&found.node)
        });
        let codes: Vec<PartCode> = functions.map(|function| self.code_of(function, part)).collect();
        rules.iter().filter_map(|rule| codes.iter().find_map(|code| self.breach_by(code, rule))).collect()
    }

    fn code_of<'s>(&'s self, function: &'s Definition, part: &Part) -> PartCode<'s> {
        let reached = self.index.reached(function, &part.helper_names());
        let tokens = tokens_of(&reached);
        PartCode {
            kata: self.kata,
            index: &self.index,
            function,
            reached,
            tokens,
            own_calls: &self.own_calls,
        }
    }

    fn breach_by<'p>(&self, code: &PartCode, rule: &'p Rule) -> Option<Breach<'p>> {
        let offences = kinds::offences(&rule.kind, code);
        let nature = offences.first()?.tag.clone();
        let mut failure =
            Failure::new(format!("Your code breaks the rule \"{}\".", kinds::title(&rule.kind)));
        failure.help.extend(self.help(rule));
        failure.remarks = self.remarks(&offences);
        Some(Breach { rule, failure, nature })
    }

    /// The advice for the kind of rule, and then the kata's own.
    fn help(&self, rule: &Rule) -> Option<String> {
        let general = kinds::help(&rule.kind).unwrap_or_default();
        let from_kata = rule.help.as_deref().unwrap_or_default();
        let help = format!("{general} {from_kata}").trim().to_owned();
        if help.is_empty() {
            return None;
        }
        Some(help)
    }

    /// A remark for each of the first few offences, with no repeats.
    fn remarks(&self, offences: &[Offence]) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for Offence { at, remark, .. } in offences {
            let offset = at.token.text_range().start().into();
            let width = at.token.text().chars().count();
            let place = self.submission.place_at(at.file, &self.sources[at.file], offset, width);
            let remark = Remark::at(place, remark);
            if !remarks.contains(&remark) {
                remarks.push(remark);
            }
            if remarks.len() == MOST_PLACES {
                break;
            }
        }
        remarks
    }
}
