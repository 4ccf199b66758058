//! The loop that builds as much of a draft as will compile. It charges each error to a piece of the code, and takes that out.

use super::isolate::{self, Attempt};
use super::warnings;
use crate::compiler::generated::{Generated, Origin, Owner};
use crate::compiler::{Breakdown, BuildDir, CompileLimits, Diagnostic, Location, Outcome};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::explain::explainer::Explainer;
use crate::explain::{corrections, foreign_text};
use crate::read::Submission;
use crate::repair::compiler_repairs::Mend;
use crate::repair::draft::{Draft, Offer};
use crate::repair::unit::Unit;
use crate::result::Remark;
use crate::syntax;
use ra_ap_syntax::AstNode;
use std::path::Path;
use std::time::Duration;

/// Each round repairs or takes out at least one thing. Real work needs a few, so after this many a file goes whole.
const MOST_ROUNDS_FOR_A_FILE: usize = 30;
const MOST_ROUNDS: usize = 40;
const MOST_ERRORS_A_ROUND: usize = 100;
const TOO_MANY_ERRORS: &str = "the file has too many errors to tell which functions are sound";

/// What one run of the compiler may use for a student's code.
pub(super) fn compile_limits(kata: &Kata) -> CompileLimits {
    CompileLimits {
        cpu: Duration::from_secs(kata.limits.compile_seconds.into()),
        memory_bytes: u64::from(kata.limits.compile_megabytes) << 20,
    }
}

pub(super) struct Recovery<'a> {
    pub kata: &'a Kata,
    pub submission: &'a Submission,
    pub folder: &'a Path,
    /// Builds a draft in `folder`, within those limits.
    pub attempt: &'a dyn Fn(&Draft, CompileLimits) -> Result<Attempt>,
}

impl Recovery<'_> {
    /// Changes the draft until it builds. Returns the compiler's warnings about the student's functions.
    pub fn run(&self, draft: &mut Draft) -> Result<Vec<Remark>> {
        let limits = compile_limits(self.kata);
        for round in 0..=MOST_ROUNDS {
            if round == MOST_ROUNDS {
                isolate::require_sound_machine(self.attempt, limits)?;
                draft.reject_all(self.submission, TOO_MANY_ERRORS);
            }
            let Attempt { code, outcome } = (self.attempt)(draft, limits)?;
            let is_dealt_with = match outcome {
                Outcome::Built(found) => {
                    foreign_text::name_causes(draft, self.submission);
                    let explainer =
                        Explainer { kata: self.kata, submission: self.submission, draft, code: &code };
                    return Ok(warnings::of_student(&explainer, &found));
                }
                Outcome::Rejected(errors) if round >= MOST_ROUNDS_FOR_A_FILE => {
                    for error in errors {
                        draft.reject_file(self.submission, &error.blamed.file, TOO_MANY_ERRORS);
                    }
                    true
                }
                Outcome::Rejected(mut errors) => {
                    errors.truncate(MOST_ERRORS_A_ROUND);
                    self.repair_or_reject(draft, &code, &errors)
                }
                // The compiler's own cache may be the cause, so it goes before anyone is blamed.
                Outcome::Broke { cause, .. } => {
                    let had_cache = self.discard_incremental_cache();
                    had_cache && cause == Breakdown::NoProgram
                }
            };
            if !is_dealt_with {
                isolate::reject_culprits(draft, self.submission, self.attempt, limits)?;
            }
        }
        Err(Error::Fault(
            "the compiler gives different results for the same code; run the check again".to_owned(),
        ))
    }

    /// False if nothing could be done about the errors.
    fn repair_or_reject(&self, draft: &mut Draft, code: &Generated, errors: &[Diagnostic]) -> bool {
        let mends = errors.iter().filter_map(|error| Mend::of(error, code, &draft.working)).collect();
        if draft.mend(self.kata, self.submission, mends) {
            return true;
        }
        reject(draft, self.kata, self.submission, code, errors)
    }

    /// False if there was none.
    fn discard_incremental_cache(&self) -> bool {
        std::fs::remove_dir_all(self.folder.join(BuildDir::INCREMENTAL)).is_ok()
    }
}

/// Errors of one rank can cause those of a later one, so only the first rank that occurs is believed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Syntax,
    /// A function or a type is not as the kata declares it.
    Signature,
    Item,
    Body,
}

struct Charge {
    rank: Rank,
    unit: Unit,
    remark: Remark,
    offer: Option<Offer>,
}

/// All that is needed to find what an error is about.
struct Blame<'a> {
    kata: &'a Kata,
    submission: &'a Submission,
    draft: &'a Draft,
    code: &'a Generated,
}

/// False if no error could be charged to anything.
pub(super) fn reject(
    draft: &mut Draft,
    kata: &Kata,
    submission: &Submission,
    code: &Generated,
    errors: &[Diagnostic],
) -> bool {
    let blame = Blame { kata, submission, draft, code };
    let mut charges: Vec<Charge> = errors.iter().filter_map(|error| blame.charge(error)).collect();
    let Some(first) = charges.iter().map(|charge| charge.rank).min() else { return false };
    if !draft.lacks_an_item() {
        draft.own_errors.extend(charges.iter().filter_map(|charge| charge.remark.place.clone()));
    }
    charges.retain(|charge| charge.rank == first);
    let before = (draft.working.clone(), draft.rejected.len());
    for charge in charges {
        draft.offers.extend(charge.offer);
        draft.reject(charge.unit, charge.remark);
    }
    draft.working != before.0 || draft.rejected.len() != before.1
}

impl Blame<'_> {
    fn charge(&self, error: &Diagnostic) -> Option<Charge> {
        match self.code.origin(&error.blamed) {
            Origin::Written(location) => self.charge_written(error, &location),
            Origin::Glue(Some(Owner::Function(name))) => self.charge_signature(&name),
            Origin::Glue(Some(Owner::Type(name))) => self.charge_type(&name),
            Origin::Glue(_) => None,
        }
    }

    /// A function loses its body first, and goes whole only if the error stays.
    fn charge_written(&self, error: &Diagnostic, location: &Location) -> Option<Charge> {
        let root = syntax::parse(self.draft.working.get(&location.file)?);
        let whole = Unit::at(&location.file, &root, location.range.start)?;
        let unit = match whole.body(&root) {
            Some(body) if !self.draft.has_replaced(&body) => body,
            _ => whole,
        };
        let rank = if error.code.is_none() {
            Rank::Syntax
        } else if unit.is_body() {
            Rank::Body
        } else {
            Rank::Item
        };
        let Blame { kata, submission, draft, code } = *self;
        let offer = corrections::of(error, kata, draft, code).into_iter().next().map(|correction| Offer {
            error: (unit.name.clone().unwrap_or_default(), error.code.clone().unwrap_or_default()),
            error_at: location.clone(),
            edits: correction.edits,
        });
        Some(Charge { rank, unit, remark: Explainer { kata, submission, draft, code }.error(error), offer })
    }

    fn charge_signature(&self, name: &str) -> Option<Charge> {
        let function = self.kata.function(name)?;
        let root = syntax::parse(self.draft.working.get(&function.file)?);
        let start = syntax::start_of(syntax::function(&root, name)?.syntax());
        let message = format!("`{name}` must keep the signature that the skeleton gave it");
        let mut charge = self.charge_declaration(&function.file, start, name, &message)?;
        charge.remark.help.push(format!("it is `{function}`"));
        Some(charge)
    }

    fn charge_type(&self, name: &str) -> Option<Charge> {
        let file = &self.kata.types.iter().find(|definition| definition.name == name)?.file;
        let root = syntax::parse(self.draft.working.get(file)?);
        let item = root.children().find(|item| syntax::name_of(item).as_deref() == Some(name))?;
        let message = format!("`{name}` is not as the skeleton gave it, so the kata's own is used");
        self.charge_declaration(file, syntax::start_of(&item), name, &message)
    }

    fn charge_declaration(&self, file: &str, start: usize, name: &str, message: &str) -> Option<Charge> {
        let text = self.draft.working.get(file)?;
        let unit = Unit::at(file, &syntax::parse(text), start)?;
        let remark = Remark::at(self.submission.place_at(file, text, start, name.len()), message);
        Some(Charge { rank: Rank::Signature, unit, remark, offer: None })
    }
}
