//! `report.html`: one file, with no need of a network, in which all that a student wrote is text.

use super::similarity::Pair;
use crate::class::gradebook::book::Gradebook;
use crate::class::gradebook::handin_result::Graded;
use crate::class::gradebook::row::Row;
use crate::course::Kata;
use crate::course::package::{SOURCE_FOLDER, is_katas_own_file};
use crate::error::Result;
use crate::report::{self, terminal};
use crate::result::{PartStatus, Place, Standing};
use crate::syntax::Sources;
use crate::text::{printable, rounded};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const BINS: usize = 10;

/// What opens beside the table. It is drawn when asked for, so that a large class loads quickly.
#[derive(Serialize)]
struct View {
    title: String,
    panes: [Pane; 2],
}

#[derive(Serialize)]
struct Pane {
    title: String,
    text: String,
    files: Vec<Listing>,
}

#[derive(Serialize)]
struct Listing {
    name: String,
    code: String,
    marked: BTreeSet<usize>,
}

fn code_pane(title: &str, sources: &Sources, marked: impl Fn(&String) -> BTreeSet<usize>) -> Pane {
    let mut files: Vec<Listing> = sources
        .iter()
        .map(|(name, code)| Listing { name: name.clone(), code: printable(code), marked: marked(name) })
        .collect();
    // A package keeps the order of its tree.
    if !files.iter().all(|file| file.name.starts_with(SOURCE_FOLDER)) {
        files.sort_by_key(|file| (file.marked.is_empty(), std::cmp::Reverse(file.code.len())));
    }
    Pane { title: printable(title), text: String::new(), files }
}

/// The lines of one module that failures point at.
fn failing_lines_in_package(graded: &Graded, file: &str) -> BTreeSet<usize> {
    let failures = graded.grade.parts.iter().flat_map(|part| part.failed()).flat_map(|check| &check.failure);
    let places = failures.flat_map(|failure| failure.places());
    // A place has the path that was handed in. Only the code tells where a renamed or loose file belongs.
    let is_in_file = |place: &&Place| {
        if let Some(module) = graded.sources.keys().find(|module| place.file.ends_with(*module)) {
            return module == file;
        }
        let line = graded.sources[file].lines().nth(place.line.saturating_sub(1));
        !is_katas_own_file(&place.file) && line == Some(&place.code)
    };
    places.filter(is_in_file).map(|place| place.line).collect()
}

fn student_view(kata: &Kata, row: &Row, max: f64) -> View {
    let (graded, none) = (row.graded(), Sources::new());
    let marked = |file: &String| {
        if let Some(graded) = graded.filter(|_| kata.is_package()) {
            return failing_lines_in_package(graded, file);
        }
        let parts = graded.into_iter().flat_map(|graded| &graded.grade.parts);
        let own = parts.filter(|part| kata.part(&part.id).is_some_and(|it| kata.file_of(it) == file));
        let places = own.flat_map(|part| {
            part.failed()
                .flat_map(|check| &check.failure)
                .flat_map(|failure| &failure.remarks)
                .flat_map(|remark| &remark.place)
                .filter(|place| place.file == part.file)
        });
        places.map(|place| place.line).collect()
    };
    let report = graded.map_or(printable(&row.attention()), |graded| {
        terminal::plain(&graded.grade, &terminal::View { width: 72, ..terminal::View::full() })
    });
    let result = Pane {
        title: "Result".to_owned(),
        text: format!("{}\n{report}", row.verdict(max)),
        files: Vec::new(),
    };
    View {
        title: printable(format!("{} {}", row.person.id, row.person.name).trim()),
        panes: [result, code_pane("Code", graded.map_or(&none, |graded| &graded.sources), marked)],
    }
}

fn side_name(pair: &Pair, side: usize) -> String {
    let work = pair.sides[side].0;
    printable(&format!("{}{}", work.student, if work.is_earlier { " (earlier class)" } else { "" }))
}

fn pair_view(pair: &Pair) -> View {
    let pane = |side: usize| {
        let (work, lines) = &pair.sides[side];
        code_pane(&side_name(pair, side), work.sources, |file| lines.get(file).cloned().unwrap_or_default())
    };
    View {
        title: "Shared lines are marked. Similar code does not prove copying.".to_owned(),
        panes: [pane(0), pane(1)],
    }
}

fn percent(count: usize, of: usize) -> usize {
    (100 * count + of / 2) / of.max(1)
}

fn histogram(scores: &[f64], max: f64) -> Vec<Value> {
    let mut counts = [0; BINS];
    scores.iter().for_each(|score| {
        counts[((score / max.max(f64::EPSILON) * BINS as f64) as usize).min(BINS - 1)] += 1
    });
    let tallest = counts.into_iter().max().unwrap_or(0);
    let bar = |(count, bin): (usize, usize)| json!({"from": rounded(max * bin as f64 / BINS as f64).to_string(), "count": count, "height": percent(count, tallest)});
    counts.into_iter().zip(0..).map(bar).collect()
}

fn mistakes(rows: &[&Row]) -> Vec<Value> {
    let mut makers = BTreeMap::<(&str, &str), Vec<usize>>::new();
    for (at, row) in rows.iter().enumerate() {
        for part in row.graded().into_iter().flat_map(|graded| &graded.grade.parts) {
            part.mistake
                .iter()
                .for_each(|mistake| makers.entry((&part.id, &mistake.message)).or_default().push(at));
        }
    }
    let mut makers = Vec::from_iter(makers);
    makers.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
    makers
        .into_iter()
        .map(|((part, message), students)| json!({"part": part, "message": message, "students": students}))
        .collect()
}

pub fn page(kata: &Kata, book: &Gradebook, pairs: &[Pair]) -> Result<String> {
    let rows = book.by_id();
    let grades: Vec<_> = rows.iter().filter_map(|row| Some(&row.graded()?.grade)).collect();
    let mut scores: Vec<f64> = rows.iter().filter_map(|row| row.score()).collect();
    scores.sort_by(f64::total_cmp);
    let median =
        scores.get(scores.len() / 2).map(|upper| rounded((upper + scores[(scores.len() - 1) / 2]) / 2.0));
    let shown = |score: Option<f64>| score.map_or(String::new(), |score| score.to_string());
    let parts = book.parts.iter().map(|part| {
        let own = || grades.iter().filter_map(|grade| grade.part(&part.id));
        let passing = own().filter(|own| own.status == PartStatus::Pass || own.standing == Standing::HandedIn).count();
        json!({"id": part.id, "manual": part.is_manual(), "extra": part.extra, "percent": percent(passing, grades.len())})
    });
    let students = rows.iter().map(|row| {
        let cells = book.parts.iter().map(|part| json!({"text": shown(row.part_score(&part.id)), "short": !part.extra && row.part_score(&part.id).is_some_and(|score| score < part.public_points())}));
        json!({"id": printable(&row.person.id), "name": printable(&row.person.name), "score": shown(row.score()), "parts": Vec::from_iter(cells), "attention": printable(&row.attention())})
    });
    let leads = pairs.iter().map(|pair| json!({"a": side_name(pair, 0), "b": side_name(pair, 1), "percent": (pair.share * 100.0).round() as u32, "runs": pair.shared_runs}));
    // Inside a script element, a `<` could end it.
    let as_data = |view: View| serde_json::to_string(&view).unwrap_or_default().replace('<', "\\u003c");
    let views = rows
        .iter()
        .map(|row| student_view(kata, row, book.max))
        .chain(pairs.iter().map(pair_view))
        .map(as_data);
    let facts = json!({
        "title": kata.title, "max": book.max.to_string(), "graded": grades.len(), "median": shown(median),
        "unmarked": rows.iter().filter(|row| row.is_unmarked()).count(),
        "histogram": histogram(&scores, book.max), "parts": Vec::from_iter(parts), "mistakes": mistakes(&rows),
        "students": Vec::from_iter(students), "pairs": Vec::from_iter(leads),
        "style": include_str!("../../../templates/report.css"), "script": include_str!("../../../templates/report.js"),
    });
    let mut page = report::render("report.html", include_str!("../../../templates/report.html"), &facts)?;
    views.for_each(|view| {
        page.extend(["<script type=\"application/json\" class=\"view\">", &view, "</script>\n"])
    });
    Ok(page + "</body>\n</html>\n")
}
