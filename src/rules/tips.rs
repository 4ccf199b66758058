//! Asks clippy for advice on a student's code. No grade depends on it.

use super::lints;
use crate::build::Inputs;
use crate::build::built::{Built, Style};
use crate::build::files::probe_source::ProbeSource;
use crate::build::warnings::WrittenFunction;
use crate::compiler::{Goal, Location, Outcome, Warning};
use crate::course::Kata;
use crate::error::Result;
use crate::explain::corrections;
use crate::explain::explainer::Explainer;
use crate::repair::draft::Draft;
use crate::result::Remark;
use crate::syntax::{self, Sources};
use ra_ap_syntax::AstNode;

/// What clippy writes where the student must choose a name.
const ITEM: &str = "<item>";

/// One piece of advice.
pub(crate) struct Tip {
    pub remark: Remark,
    /// The code as it would be if the student followed it, where clippy says so.
    pub followed: Option<Sources>,
}

/// The advice, in the order of the files. `None` if clippy can't read the code.
pub(crate) fn tips(inputs: Inputs, built: &Built) -> Result<Option<Vec<Tip>>> {
    let Some(package) = &built.package else { return tips_on_functions(inputs, built) };
    let Style::Warnings(remarks) = lints::clippy_advice(inputs, &package.settings)? else { return Ok(None) };
    Ok(Some(
        remarks
            .into_iter()
            .map(|remark| Tip { remark: with_item_explained(remark), followed: None })
            .collect(),
    ))
}

/// Clippy gets the probe, so that a function which does not compile keeps no advice from the others.
/// It counts only in the functions that are still the student's own text.
fn tips_on_functions(inputs: Inputs, built: &Built) -> Result<Option<Vec<Tip>>> {
    let Inputs { builder, kata, submission } = inputs;
    let source = ProbeSource::of_draft(kata, &built.draft, Goal::ErrorsOnly);
    let (folder, files) = (inputs.folder(None)?, source.code.texts());
    let job = inputs.job(&files, &source.root, Goal::ErrorsOnly, folder.path());
    let Outcome::Built(mut warnings) = builder.clippy_on_probe(&job)? else { return Ok(None) };
    warnings.sort_by_key(|it| (it.diagnostic.shown.file.clone(), it.diagnostic.shown.range.start));
    let explainer = Explainer { kata, submission, draft: &built.draft, code: &source.code };
    let mut tips: Vec<Tip> = warnings.iter().filter_map(|warning| tip(&explainer, warning)).collect();
    for tip in &mut tips {
        let needs_a_name = tip.remark.help.iter().any(|help| help.contains(ITEM));
        if let Some(followed) = &tip.followed
            && !needs_a_name
            && !compiles(inputs, built, followed)?
        {
            tip.remark.help.retain(|help| !help.contains("\n+ "));
        }
    }
    Ok(Some(tips))
}

/// Clippy's corrected line can be wrong, or need other changes with it.
fn compiles(inputs: Inputs, built: &Built, followed: &Sources) -> Result<bool> {
    let draft = Draft { working: followed.clone(), ..built.draft.clone() };
    let source = ProbeSource::of_draft(inputs.kata, &draft, Goal::ErrorsOnly);
    let (folder, files) = (inputs.folder(None)?, source.code.texts());
    let outcome =
        inputs.builder.compile(&inputs.job(&files, &source.root, Goal::ErrorsOnly, folder.path()))?;
    Ok(matches!(outcome, Outcome::Built(_)))
}

fn tip(explainer: &Explainer, warning: &Warning) -> Option<Tip> {
    let Explainer { kata, draft, code, .. } = *explainer;
    let location = code.written(&warning.diagnostic.shown)?;
    let function = WrittenFunction::at(explainer, &location)?;
    if !function.is_as_written() || is_in_given_signature(&function, &location, kata) {
        return None;
    }
    let mut followed = None;
    if let Some(best) = corrections::of(&warning.diagnostic, kata, draft, code).into_iter().next() {
        let mut sources = draft.working.clone();
        sources.insert(best.file, best.text.replace(ITEM, "item"));
        followed = Some(sources);
    }
    Some(Tip { remark: with_item_explained(explainer.lint(warning)), followed })
}

/// Clippy's `for <item> in &list` does not compile if `list` is a reference already, and `list.iter()` always does.
fn with_item_explained(mut remark: Remark) -> Remark {
    let Some(help) = remark.help.iter_mut().find(|help| help.contains(ITEM)) else { return remark };
    for (borrow, method) in [("&mut ", "iter_mut"), ("&", "iter")] {
        if let Some((before, rest)) = help.split_once(&format!("{ITEM} in {borrow}")) {
            let (list, after) = rest.split_at(rest.find([' ', '\n']).unwrap_or(rest.len()));
            *help = format!("{before}{ITEM} in {list}.{method}(){after}");
        }
    }
    remark.help.push(format!("choose a name for `{ITEM}`, and use it in the loop in place of the index"));
    remark
}

/// The kata chose the signature of a graded function, so advice on that is not for the student.
fn is_in_given_signature(function: &WrittenFunction, location: &Location, kata: &Kata) -> bool {
    let name = syntax::name_of(function.node.syntax()).unwrap_or_default();
    let Some(body) = function.node.body() else { return false };
    kata.function(&name).is_some() && location.range.start < syntax::span(body.syntax().text_range()).start
}
