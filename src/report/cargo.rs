//! Cargo's JSON messages, which an editor underlines: one for each failing part, and one for each deduction.

use super::terminal;
use crate::course::Kata;
use crate::course::package::is_katas_own_file;
use crate::read::Submission;
use crate::result::{Failure, Grade, PartGrade, Place, Standing};
use crate::syntax::outline::Item;
use crate::syntax::{self, Outline, last_name};
use serde::Serialize;
use serde_json::{Value, json};
use std::path::Path;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Warning,
    Error,
}

/// Words a grade for the editor in which its files are open.
pub(crate) struct ForEditor<'a> {
    pub kata: &'a Kata,
    pub submission: &'a Submission,
    /// The absolute path that the submission's files are named from.
    pub folder: &'a Path,
}

impl ForEditor<'_> {
    /// The messages. `has_error` tells whether cargo has given an error for a file and a line already.
    pub fn messages(&self, grade: &Grade, has_error: impl Fn(&Path, usize) -> bool) -> Vec<Value> {
        let outline = Outline::of(&self.submission.sources);
        let is_known = |place: &Place| has_error(&self.folder.join(&place.file), place.line);
        let mut compile_errors = Vec::new();
        let mut messages = Vec::new();
        for part in grade.parts.iter().filter(|part| !part.is_untried_extra()) {
            let Some(check) = part.next_check() else { continue };
            let failure = check.failure.as_ref();
            let own_place = failure.and_then(|it| it.places().find(|place| !self.is_katas(place))).cloned();
            let place = own_place
                .or_else(|| self.function_of(part, failure, &outline))
                .unwrap_or_else(|| start_of(&part.file));
            let mut number = None;
            if let Some(failure) = failure.filter(|it| it.is_compile_error()) {
                if failure.place().is_some_and(is_known) || compile_errors.contains(&place) {
                    continue;
                }
                compile_errors.push(place.clone());
                number = failure.remarks.first().and_then(|error| error.number());
            }
            let level = if part.extra || part.standing == Standing::NotStarted {
                Level::Warning
            } else {
                Level::Error
            };
            let text = format!("{}: {}", part.id, failure.map_or(check.message.clone(), Failure::summary));
            messages.push(self.message(level, &place, &text, number, &terminal::plain_failure(part, check)));
        }
        for deduction in &grade.deductions {
            let place = deduction.place.clone().unwrap_or_else(|| self.start());
            let text = format!("-{}: {}", deduction.points, deduction.message);
            messages.push(self.message(Level::Warning, &place, &text, None, &text));
        }
        if messages.is_empty()
            && compile_errors.is_empty()
            && !grade.is_complete()
            && !grade.has_compile_error
        {
            let text = format!("{}\n{}", terminal::headline(grade), grade.notes.join("\n"));
            messages.push(self.message(Level::Warning, &self.start(), &text, None, &text));
        }
        messages
    }

    /// The message for work that can't be graded at all.
    pub fn refusal(&self, why: &str) -> Value {
        self.message(Level::Error, &self.start(), why, None, why)
    }

    fn start(&self) -> Place {
        start_of(self.submission.name_of(&self.kata.root_file))
    }

    fn is_katas(&self, place: &Place) -> bool {
        is_katas_own_file(&place.file) && !self.submission.sources.contains_key(&place.file)
    }

    /// The name of the function that the part is about, or else of the last one in the failing call, or else of a type.
    fn function_of(&self, part: &PartGrade, failure: Option<&Failure>, outline: &Outline) -> Option<Place> {
        let call = failure.and_then(|failure| failure.call.as_deref()).unwrap_or_default();
        // Several types may have a method of one name, and their trait declares it too.
        let function = |name: &str| {
            let written =
                outline.functions().filter(|(item, it)| it.body().is_some() && last_name(&item.name) == name);
            let owner = |item: &Item| item.name.split("::").next().unwrap_or_default().to_owned();
            written
                .map(|(item, _)| item)
                .min_by_key(|item| (!call.starts_with(&owner(item)), owner(item) != part.id))
        };
        let called =
            call.rsplit('(').skip(1).find_map(|before| function(syntax::split_into_words(before).last()?));
        let item = function(&part.id).or(called).or(outline.named(&part.id).next()).or(function("main"))?;
        let text = &self.submission.sources[&item.file];
        self.submission.place_at(
            &item.file,
            text,
            syntax::start_of(&item.node),
            last_name(&item.name).chars().count(),
        )
    }

    fn message(
        &self,
        level: Level,
        place: &Place,
        text: &str,
        number: Option<&str>,
        rendered: &str,
    ) -> Value {
        let Place { line, column, width, code, .. } = place;
        let path = self.folder.join(&place.file);
        let saved = std::fs::read_to_string(&path).unwrap_or_default();
        let offset = |column: usize| syntax::offset_of(&saved, *line, column).unwrap_or(0);
        let span = json!({
            "file_name": path, "byte_start": offset(*column), "byte_end": offset(column + width),
            "line_start": line, "line_end": line, "column_start": column, "column_end": column + width,
            "is_primary": true, "text": [{"text": code, "highlight_start": column, "highlight_end": column + width}],
            "label": null, "suggested_replacement": null, "suggestion_applicability": null, "expansion": null,
        });
        json!({
            "reason": "compiler-message",
            "package_id": format!("path+file://{}#0.0.0", self.folder.display()),
            "manifest_path": self.folder.join("Cargo.toml"),
            "target": {
                "kind": ["lib"], "crate_types": ["lib"], "name": self.kata.id, "src_path": self.folder.join(&self.kata.root_file),
                "edition": self.kata.package().map_or("2024", |package| &package.edition),
                "doc": false, "doctest": false, "test": true,
            },
            "message": {
                "$message_type": "diagnostic", "message": text, "level": level, "spans": [span], "children": [],
                "code": number.map(|number| json!({"code": number, "explanation": null})), "rendered": rendered,
            },
        })
    }
}

fn start_of(file: &str) -> Place {
    Place { file: file.to_owned(), line: 1, column: 1, width: 1, code: String::new() }
}
