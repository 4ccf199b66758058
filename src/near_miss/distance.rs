//! Chooses what may be a near miss, and tries the cheap explanations before the search for an edit.

use super::candidates::line_at;
use super::handed_out::HandedOut;
use super::wanted::{Ran, Wanted};
use super::{by_function, edit_search, planted_bugs};
use crate::course::Subject;
use crate::error::Result;
use crate::judge::{Finding, Judge, Judged, Reach, Wording};
use crate::result::{Place, Standing};
use crate::score::{Bugs, Distance, Evidence, Near, NearMisses, PartEvidence, Slip};
use crate::syntax::outline::Item;
use crate::syntax::{self, Body, DefinitionIndex, Outline, span};
use ra_ap_syntax::SyntaxKind;

/// Whether [`search`] has anything to look at.
pub(crate) fn has_work(judge: &Judge, evidence: &Evidence) -> bool {
    evidence.parts.iter().any(|part| may_be_near(judge, part))
        || shared_checks(judge, evidence).any(|it| may_be_repaired(&it))
}

/// All that needs an edit shares one search.
pub(crate) fn search<'a>(judge: &Judge, evidence: &Evidence<'a>) -> Result<NearMisses<'a>> {
    let mut found = NearMisses::default();
    let mut wanted = Vec::new();
    for part in evidence.parts.iter().filter(|part| may_be_near(judge, part)) {
        wanted.extend(look_at_function(judge, part, &mut found)?);
    }
    wanted.extend(look_at_package(judge, evidence, &mut found)?);

    let edits = edit_search::run(judge, &wanted)?;
    found.is_cut_short |= edits.is_cut_short;
    for repair in edits.repairs.into_iter().flatten() {
        for ran in &repair.checks {
            let part = ran.judged.part;
            if part.subject == Subject::AllCode {
                found.keep_nearest(ran.id(), &repair.near);
            } else if let Some(Distance::Bugs(bugs)) = found.of_parts.get_mut(&part.id) {
                bugs.is_exact = true;
                bugs.other_error.clone_from(&repair.near.place);
            } else {
                found.of_parts.insert(part.id.clone(), Distance::Near(repair.near.clone()));
            }
        }
    }
    Ok(found)
}

/// Whether the part is one function that is written and runs, and fails in a way that a change to its code could fix.
fn may_be_near(judge: &Judge, evidence: &PartEvidence) -> bool {
    let Some(judged) = evidence.judged().filter(|it| it.part.subject == Subject::Function) else {
        return false;
    };
    let has_distance = judge.kata.near_miss.is_some() || !judged.part.bugs.is_empty();
    has_distance
        && evidence.standing(judge) == Standing::Fails
        && !judged.findings().any(|(_, it)| is_out_of_reach(it))
}

fn is_out_of_reach(finding: &Finding) -> bool {
    finding.reached_todo() || finding.is_compile_error()
}

/// The checks of the parts that share all the code, as in a package.
fn shared_checks<'a>(judge: &Judge, evidence: &'a Evidence) -> impl Iterator<Item = Ran<'a>> {
    let has_credit = judge.kata.near_miss.is_some();
    evidence
        .judged()
        .filter(move |it| has_credit && it.part.subject == Subject::AllCode)
        .flat_map(Ran::all_of)
}

fn may_be_repaired(ran: &Ran) -> bool {
    !ran.verdict.is_pass() && ran.verdict.finding().is_none_or(|it| !is_out_of_reach(it) && !it.is_race)
}

/// Gives the search that the part still needs, if any.
fn look_at_function<'a, 'e>(
    judge: &Judge,
    evidence: &'e PartEvidence<'a>,
    found: &mut NearMisses<'a>,
) -> Result<Option<Wanted<'e>>> {
    let Some(judged) = evidence.judged() else { return Ok(None) };
    let (passing, failing) = Ran::all_of(judged).partition(|ran| ran.verdict.is_pass());
    let Some(mut wanted) = Wanted::new(judge, own_bodies(judge, judged), failing, passing) else {
        return Ok(None);
    };
    let id = judged.part.id.clone();
    if !judged.part.bugs.is_empty() {
        let bugs: Bugs = planted_bugs::count(judge, evidence, &mut wanted, &mut found.is_cut_short)?;
        let needs_edit = !bugs.is_exact && judge.kata.near_miss.is_some();
        found.of_parts.insert(id, Distance::Bugs(bugs));
        return Ok(needs_edit.then_some(wanted));
    }
    if let Some(near) = nearly_right_output(judge, &mut wanted)? {
        found.of_parts.insert(id, Distance::Near(near));
        return Ok(None);
    }
    Ok(Some(wanted))
}

fn look_at_package<'e>(
    judge: &Judge,
    evidence: &'e Evidence,
    found: &mut NearMisses,
) -> Result<Vec<Wanted<'e>>> {
    let reach = Reach::new(judge.submission, judge.built);
    let mut failing = Vec::new();
    for ran in shared_checks(judge, evidence).filter(may_be_repaired) {
        let mut near = None;
        if ran.check.calls().is_some() || matches!(ran.check.action, crate::course::Action::Program(_)) {
            let bodies = editable(judge, reach.functions(ran.judged.part, ran.check));
            if let Some(mut alone) = Wanted::new(judge, bodies, vec![ran], Vec::new()) {
                near = nearly_right_output(judge, &mut alone)?;
            }
        }
        match near {
            Some(near) => found.keep_nearest(ran.id(), &near),
            None => failing.push(ran),
        }
    }
    let passing = shared_checks(judge, evidence).filter(|ran| ran.verdict.is_pass()).collect();
    Ok(by_function::wanted(judge, failing, passing))
}

/// The part's function first, and then the student's own helpers.
fn own_bodies(judge: &Judge, Judged { part, .. }: &Judged) -> Vec<Body> {
    let index = DefinitionIndex::without_tests(&judge.built.draft.working);
    let graded: Vec<String> = judge.kata.functions.iter().map(|function| function.name.clone()).collect();
    let own = index.definitions.iter().find(|it| it.name == part.id && syntax::is_free_function(&it.node));
    let reached = own.map(|own| index.reached(own, &graded)).unwrap_or_default();
    editable(judge, reached.into_iter().map(Item::of).collect())
}

/// A constant is no near miss, though another constant may pass.
fn editable(judge: &Judge, functions: Vec<Item>) -> Vec<Body> {
    let with_work = functions.into_iter().filter(|item| !judge.kata.facts().is_gutted(item));
    with_work.filter_map(|item| Body::of(&item.file, &item.node)).collect()
}

/// Gives the distance, if the checks pass once small differences in the output are forgiven.
/// If more than that is wrong, it has the search for an edit forgive them too.
fn nearly_right_output(judge: &Judge, wanted: &mut Wanted) -> Result<Option<Near>> {
    let is_slow = wanted.failing.iter().filter_map(|ran| ran.verdict.finding()).any(Finding::is_slow);
    let Some(wording) = Wording::of(wanted.first_case.of.judged.part, &judge.answers).filter(|_| !is_slow)
    else {
        return Ok(None);
    };
    let skeleton = Outline::of(judge.kata.starting_code());
    let is_handed_out = |body: &Body| {
        HandedOut::around(&skeleton, &judge.built.draft.repaired[&body.file], body.offset)
            .has_all(&body.range())
    };
    if wanted.bodies.iter().all(is_handed_out) {
        return Ok(None);
    }
    let forgiving = Judge { wording: Some(&wording), ..judge.clone() };
    let mut other_failure = None;
    for ran in wanted.checks() {
        if let Some(finding) = forgiving.rerun(ran.judged, ran.check, None)?.finding() {
            other_failure = Some(ran.case_of(Some(finding)));
            break;
        }
    }
    let Some(line) = wording.first_difference() else { return Ok(None) };
    let Some(case) = other_failure else {
        return Ok(Some(Near {
            changes: 1,
            slip: Slip::Wording,
            place: text_that_prints(judge, &wanted.bodies, line),
        }));
    };
    wanted.first_case = case;
    wanted.wording = Some(wording);
    Ok(None)
}

/// The string in the code that has the longest piece of a printed line, if no other has one as long.
fn text_that_prints(judge: &Judge, bodies: &[Body], line: &str) -> Option<Place> {
    let mut fits: Vec<(usize, Option<Place>)> = Vec::new();
    for body in bodies {
        let file = &judge.built.draft.repaired[&body.file];
        let strings =
            syntax::tokens(&syntax::parse(&body.text)).filter(|token| token.kind() == SyntaxKind::STRING);
        for string in strings {
            let pieces = string.text().trim_matches('"').split("\\n").flat_map(|text| text.split(['{', '}']));
            let shared = pieces.filter(|piece| line.contains(piece)).map(|piece| piece.trim().len()).sum();
            let offset = body.offset + span(string.text_range()).start;
            fits.push((shared, line_at(judge, &body.file, file, offset)));
        }
    }
    fits.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
    match &fits[..] {
        [(0, _), ..] | [] => None,
        [(best, _), (second, _), ..] if best == second => None,
        [(_, place), ..] => place.clone(),
    }
}
