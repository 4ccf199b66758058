//! Finds how far each failing part is from right: a small difference in its output, one small edit, or some planted bugs.

use super::candidates::Wanted;
use super::edit_search::Search;
use super::planted_bugs;
use super::trials::RanPart;
use crate::course::{Kata, Subject};
use crate::error::Result;
use crate::judge::examination::{Examination, Examined};
use crate::judge::{self, Judge, Retry};
use crate::result::{Grade, PartGrade, Place, Standing};
use crate::score::{self, Bugs, Distance};
use crate::syntax::{self, Body, DefinitionIndex, span};
use ra_ap_syntax::SyntaxKind;

/// The grade, with the points and the advice that near misses earn. `before_search` is given the grade by the checks.
pub(crate) fn grade(
    examination: Examination,
    examined: Examined,
    before_search: &dyn Fn(&Grade),
) -> Result<Grade> {
    let Examined { mut grade, judged, .. } = examined;
    let kata = examination.key.kata;
    let ran: Vec<RanPart> = kata.parts.iter().filter_map(|part| RanPart::of(part, &judged)).collect();
    let is_wanted = |part: &&RanPart| {
        let has_distance = kata.near_miss.is_some() || !part.plan.bugs.is_empty();
        has_distance && grade.part(part.id()).is_some_and(|own| may_be_near(part, own))
    };
    let failing: Vec<&RanPart> = ran.iter().filter(is_wanted).collect();
    if failing.is_empty() {
        return Ok(grade);
    }
    before_search(&grade);
    let distances = distances(examination, &grade, &failing, &ran)?;
    for (part, distance) in failing.iter().zip(distances) {
        if let Some(distance) = distance {
            score::apply_distance(&mut grade, part.plan, &distance, kata.near_miss);
        }
    }
    Ok(grade)
}

/// Whether the part is written and runs, and fails in a way that a change to its code could fix.
fn may_be_near(part: &RanPart, grade: &PartGrade) -> bool {
    let is_out_of_reach =
        part.plan.checks.iter().zip(part.judged.behaviour.findings()).any(|(check, finding)| {
            finding.is_some_and(|it| it.reached_todo() || it.reached_broken_body() || judge::is_lint(check))
        });
    let is_code = matches!(part.plan.subject, Subject::Function | Subject::AllCode);
    is_code && grade.standing == Standing::Fails && !part.judged.behaviour.passes() && !is_out_of_reach
}

/// One for each failing part. All that need an edit share one search.
fn distances<'a>(
    examination: Examination,
    grade: &Grade,
    failing: &[&RanPart<'a>],
    ran: &[RanPart],
) -> Result<Vec<Option<Distance<'a>>>> {
    let has_share = examination.key.kata.near_miss.is_some();
    let mut distances = Vec::new();
    let mut wanted = Vec::new();
    for part in failing {
        let mut search = Wanted { part, bodies: own_bodies(examination, part), without_bugs: None };
        let distance = if part.plan.bugs.is_empty() {
            nearly_right_output(examination, &search)?
        } else {
            Some(Distance::Bugs(planted_bugs::count(examination, grade, part, &mut search)?))
        };
        let is_known = !matches!(distance, None | Some(Distance::Bugs(Bugs { is_exact: false, .. })));
        if has_share && !is_known {
            wanted.push(search);
        }
        distances.push(distance);
    }
    let found = Search { examination, wanted: &wanted, ran }.run()?;
    for (part, distance) in failing.iter().zip(&mut distances) {
        let Some(place) = found.get(part.id()) else { continue };
        match distance {
            Some(Distance::Bugs(bugs)) => {
                bugs.is_exact = true;
                bugs.other_error = place.clone();
            }
            _ => *distance = Some(Distance::OneEdit(place.clone())),
        }
    }
    Ok(distances)
}

/// The part's function first, and then the student's own helpers. In a package, all of the student's functions.
fn own_bodies(examination: Examination, part: &RanPart) -> Vec<Body> {
    let kata = examination.key.kata;
    let mut sources = examination.built.draft.working.clone();
    sources.retain(|file, _| examination.submission.sources.contains_key(file));
    let index = DefinitionIndex::without_tests(&sources);
    let graded: Vec<String> = kata.functions.iter().map(|function| function.name.clone()).collect();
    let own = index.definitions.iter().find(|it| it.name == part.id() && syntax::is_free_function(&it.node));
    let definitions = match own {
        Some(own) if part.plan.subject == Subject::Function => index.reached(own, &graded),
        _ => index.definitions.iter().collect(),
    };
    definitions.into_iter().filter_map(|found| Body::of(&found.file, &found.node)).collect()
}

/// The distance, if the part passes once small differences in its output are forgiven.
fn nearly_right_output<'a>(examination: Examination, wanted: &Wanted) -> Result<Option<Distance<'a>>> {
    let Wanted { part, bodies, .. } = wanted;
    if bodies.iter().all(|body| is_as_handed_out(examination.key.kata, body)) {
        return Ok(None);
    }
    let has_stopped = part.judged.behaviour.findings().flatten().any(|finding| finding.stop.is_some());
    examination.with_judge(|judge| {
        let Some(wording) = judge.wording(part.plan).filter(|_| !has_stopped) else { return Ok(None) };
        let judge = Judge { wording: Some(&wording), ..judge };
        for check in Retry::all(part.plan, part.judged) {
            if !judge.retry(part.plan, &part.sound, check)?.is_pass() {
                return Ok(None);
            }
        }
        let Some(line) = wording.first_difference() else { return Ok(None) };
        Ok(Some(Distance::Wording(text_that_prints(examination, bodies, line))))
    })
}

fn is_as_handed_out(kata: &Kata, body: &Body) -> bool {
    let skeleton = syntax::words(&syntax::parse(kata.text("skeleton", &body.file).unwrap_or_default()));
    let own = syntax::words(&syntax::parse(&body.text));
    skeleton.windows(own.len()).any(|stretch| stretch == own)
}

/// The string in the code that has the longest piece of a printed line, if no other has one as long.
fn text_that_prints(examination: Examination, bodies: &[Body], line: &str) -> Option<Place> {
    let mut fits: Vec<(usize, Option<Place>)> = Vec::new();
    for body in bodies {
        let strings =
            syntax::tokens(&syntax::parse(&body.text)).filter(|token| token.kind() == SyntaxKind::STRING);
        for string in strings {
            let pieces = string.text().trim_matches('"').split("\\n").flat_map(|text| text.split(['{', '}']));
            let shared = pieces.filter(|piece| line.contains(piece)).map(|piece| piece.trim().len()).sum();
            let file = &examination.built.draft.working[&body.file];
            fits.push((
                shared,
                examination.line_at(&body.file, file, body.offset + span(string.text_range()).start),
            ));
        }
    }
    fits.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
    match &fits[..] {
        [(0, _), ..] | [] => None,
        [(best, _), (second, _), ..] if best == second => None,
        [(_, place), ..] => place.clone(),
    }
}
