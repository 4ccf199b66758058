//! Chooses the parts that may be near misses, and tries the cheap explanations before the search for an edit.

use super::edit_search::{self, Wanted, line_at};
use super::planted_bugs;
use super::trials::checks_to_pass;
use crate::course::{Kata, Subject};
use crate::error::Result;
use crate::judge::{Judge, Judged, Wording};
use crate::result::{Place, Standing};
use crate::score::{Bugs, Distance, Evidence, NearMisses, PartEvidence};
use crate::syntax::{self, Body, DefinitionIndex, span};
use ra_ap_syntax::SyntaxKind;

/// Whether [`search`] has a part to look at.
pub(crate) fn has_work(judge: &Judge, evidence: &Evidence) -> bool {
    evidence.parts.iter().any(|part| may_be_near(judge, part))
}

/// All the parts that need an edit share one search.
pub(crate) fn search<'a>(judge: &Judge, evidence: &Evidence<'a>) -> Result<NearMisses<'a>> {
    let mut found = NearMisses::default();
    let mut wanted = Vec::new();
    for part in evidence.parts.iter().filter(|part| may_be_near(judge, part)) {
        let Some(judged) = part.judged() else { continue };
        let mut edit = Wanted { judged, bodies: own_bodies(judge, judged), without_bugs: None };
        let distance = if part.part.bugs.is_empty() {
            nearly_right_output(judge, &edit)?
        } else {
            Some(Distance::Bugs(planted_bugs::count(judge, part, &mut edit, &mut found.is_cut_short)?))
        };
        let is_known = !matches!(distance, None | Some(Distance::Bugs(Bugs { is_exact: false, .. })));
        if judge.kata.near_miss.is_some() && !is_known {
            wanted.push(edit);
        }
        found.distances.extend(distance.map(|distance| (part.part.id.as_str(), distance)));
    }
    let mut edits = edit_search::run(judge, &wanted, &Vec::from_iter(evidence.judged()))?;
    for id in evidence.parts.iter().map(|it| it.part.id.as_str()) {
        let Some(place) = edits.places.remove(id) else { continue };
        if let Some(Distance::Bugs(bugs)) = found.distances.get_mut(id) {
            bugs.is_exact = true;
            bugs.other_error = place;
        } else {
            found.distances.insert(id, Distance::OneEdit(place));
        }
    }
    found.is_cut_short |= edits.is_cut_short;
    Ok(found)
}

/// Whether the part is written and runs, and fails in a way that a change to its code could fix.
fn may_be_near(judge: &Judge, evidence: &PartEvidence) -> bool {
    let Some(judged) = evidence.judged() else { return false };
    let has_distance = judge.kata.near_miss.is_some() || !judged.part.bugs.is_empty();
    let is_code = matches!(judged.part.subject, Subject::Function | Subject::AllCode);
    let is_out_of_reach = judged.findings().any(|(check, finding)| {
        finding.reached_todo() || finding.reached_broken_body() || check.is_about_style()
    });
    has_distance && is_code && evidence.standing(judge) == Standing::Fails && !is_out_of_reach
}

/// The part's function first, and then the student's own helpers. In a package, all of the student's functions.
fn own_bodies(judge: &Judge, Judged { part, .. }: &Judged) -> Vec<Body> {
    let mut sources = judge.built.draft.working.clone();
    sources.retain(|file, _| judge.submission.sources.contains_key(file));
    let index = DefinitionIndex::without_tests(&sources);
    let graded: Vec<String> = judge.kata.functions.iter().map(|function| function.name.clone()).collect();
    let own = index.definitions.iter().find(|it| it.name == part.id && syntax::is_free_function(&it.node));
    let definitions = match own {
        Some(own) if part.subject == Subject::Function => index.reached(own, &graded),
        _ => index.definitions.iter().collect(),
    };
    definitions.into_iter().filter_map(|found| Body::of(&found.file, &found.node)).collect()
}

/// The distance, if the part passes once small differences in its output are forgiven.
fn nearly_right_output<'a>(judge: &Judge, wanted: &Wanted) -> Result<Option<Distance<'a>>> {
    let Wanted { judged, bodies, .. } = wanted;
    let has_stopped = judged.findings().any(|(_, finding)| finding.stop.is_some());
    if has_stopped || bodies.iter().all(|body| is_as_handed_out(judge.kata, body)) {
        return Ok(None);
    }
    let Some(wording) = Wording::of(judged.part, &judge.answers) else { return Ok(None) };
    let forgiving = Judge { wording: Some(&wording), ..judge.clone() };
    for check in checks_to_pass(judged) {
        if !forgiving.rerun(judged, check, None)?.is_pass() {
            return Ok(None);
        }
    }
    Ok(wording.first_difference().map(|line| Distance::Wording(text_that_prints(judge, bodies, line))))
}

fn is_as_handed_out(kata: &Kata, body: &Body) -> bool {
    let skeleton = syntax::words(&syntax::parse(kata.text("skeleton", &body.file).unwrap_or_default()));
    let own = syntax::words(&syntax::parse(&body.text));
    skeleton.windows(own.len()).any(|stretch| stretch == own)
}

/// The string in the code that has the longest piece of a printed line, if no other has one as long.
fn text_that_prints(judge: &Judge, bodies: &[Body], line: &str) -> Option<Place> {
    let mut fits: Vec<(usize, Option<Place>)> = Vec::new();
    for body in bodies {
        let file = &judge.built.draft.working[&body.file];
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
