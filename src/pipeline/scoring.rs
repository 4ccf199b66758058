//! Judges a built submission, applies the rules, and scores it by its checks.

use crate::build;
use crate::course::{DEFAULT_SEED, KnownMistake, Part, RuleKind};
use crate::error::Result;
use crate::judge::examination::{Examination, Examined};
use crate::judge::{self, Blocker, Judged};
use crate::rules::Inspector;
use crate::score::{self, Evidence, Ran};
use std::collections::{BTreeMap, BTreeSet};

impl<'a> Examination<'a> {
    pub fn run(&self, known_mistakes: impl Fn(&Part) -> Result<Vec<KnownMistake>>) -> Result<Examined<'a>> {
        let kata = self.key.kata;
        let selected = kata.select(&self.options.only)?;
        let mut blockers = self.blockers();
        let judged = self.judge(&selected, &blockers, self.options.seed)?;
        let at_default_seed = self.judge_failures_at_default_seed(&selected, &blockers, &judged)?;
        let inspector = self.inspector()?;

        let mut parts = Vec::new();
        let mut symptoms = BTreeMap::new();
        for part in &selected {
            let id = part.id.as_str();
            let evidence = match (blockers.remove(id), judged.get(id)) {
                (Some(blocker), _) => Evidence::Blocked(blocker),
                (None, None) => Evidence::Manual,
                (None, Some(_)) if part.is_withheld() => Evidence::Withheld,
                (None, Some(judged)) => Evidence::Ran(Ran {
                    judged,
                    at_default_seed: at_default_seed.get(id).unwrap_or(judged),
                    breaches: inspector.inspect(part),
                    source: self.built.draft.repaired.get(&part.file).map_or("", String::as_str),
                }),
            };
            let seen = evidence.symptoms(part);
            let known = if seen.is_empty() { Vec::new() } else { known_mistakes(part)? };
            parts.push(score::part(
                kata,
                part,
                self.submission,
                evidence,
                judge::recognise(&known, id, &seen),
            ));
            symptoms.insert(part.id.clone(), seen);
        }
        super::warnings::add(&mut parts, kata, self.submission, self.built)?;
        let ran: Vec<&Part> =
            selected.iter().copied().filter(|part| judged.contains_key(part.id.as_str())).collect();
        let mut deductions = self.built.draft.deductions(kata, self.submission, &ran);
        if let Some(price) = &kata.lint_price
            && let Some(built) = &self.built.package
        {
            deductions.extend(score::lint_deductions(price, built));
        }
        let notes = self.notes(&selected, &judged);
        let mut grade = score::total(
            kata,
            &self.key.revision,
            self.submission,
            self.options.seed,
            parts,
            deductions,
            notes,
        );
        grade.doubts = self.built.draft.doubts.clone();
        Ok(Examined { grade, judged, symptoms })
    }

    /// Mistakes are recorded at the default seed, so a failure at another is looked at again there.
    fn judge_failures_at_default_seed(
        &self,
        selected: &[&Part],
        blockers: &BTreeMap<&str, Blocker>,
        judged: &BTreeMap<&str, Judged>,
    ) -> Result<BTreeMap<&'a str, Judged>> {
        let mut failing = selected.to_vec();
        failing.retain(|part| judged.get(part.id.as_str()).is_some_and(|it| !it.behaviour.passes()));
        if self.options.seed == DEFAULT_SEED || self.key.kata.mistakes.is_empty() || failing.is_empty() {
            return Ok(BTreeMap::new());
        }
        self.judge(&failing, blockers, DEFAULT_SEED)
    }

    fn inspector(&self) -> Result<Inspector<'a>> {
        let kata = self.key.kata;
        let draft = &self.built.draft;
        let mut inspector = Inspector::new(kata, self.submission, &draft.repaired);
        if kata
            .parts
            .iter()
            .flat_map(|part| &part.rules)
            .any(|rule| matches!(rule.kind, RuleKind::Methods { .. }))
        {
            inspector.allow_own_methods(build::calls_to_own_methods(self.key.builder, kata, draft)?);
        }
        Ok(inspector)
    }

    fn notes(&self, selected: &[&Part], judged: &BTreeMap<&str, Judged>) -> Vec<String> {
        let draft = &self.built.draft;
        let reached: BTreeSet<usize> =
            judged.values().flat_map(|it| it.broken_bodies.iter().copied()).collect();
        let mut notes = self.submission.notes.clone();
        notes.extend(draft.notes.iter().chain(&draft.doubts).cloned());
        notes.extend(judge::notes_on_unused_code(self.key.kata, draft, &reached));
        for judged in selected.iter().filter_map(|part| judged.get(part.id.as_str())) {
            notes.extend(judged.notes.iter().cloned());
        }
        notes.extend(score::note_on_withheld_checks(selected));
        notes
    }
}
