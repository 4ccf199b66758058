//! Random sequences of a marker's actions in a real browser, held against a plain model of what they should do.

use super::marker::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::collections::BTreeMap;

const SEEDS: u64 = 3;
const ACTIONS: usize = 60;
/// Each field, and what may be typed in it. There are few values, so that old ones come back.
const FIELDS: [(&str, [&str; 2]); 5] = [
    ("writeup", ["1", "2.5"]),
    (PART, ["15", "20"]),
    ("adjust", ["-1", "-2"]),
    ("override", ["0", "EX"]),
    ("comment", ["Well done.", "Too terse."]),
];
/// Text of the lines that get comments, from the top.
const LINES: [&str; 2] = ["fn generate_numbers", GROUP_LINE];
const PERSONAL_COMMENTS: [&str; 2] = ["Why this?", "Ask me."];
const GROUP_COMMENTS: [&str; 2] = ["See the range.", "One is missing."];

/// A student, and a field or one of [`LINES`].
type Place = (&'static str, &'static str);
/// No value is empty.
type Values = BTreeMap<Place, String>;

struct Step {
    /// What each place had before the step, and after it.
    changes: BTreeMap<Place, (String, String)>,
    /// The comment of a group's step, which may be empty.
    group_comment: Option<&'static str>,
}

#[derive(Default)]
struct Model {
    shown: Values,
    /// What was shown at the last Save.
    saved: Values,
    /// Those that were not undone.
    steps: Vec<Step>,
}

fn value_at(values: &Values, place: Place) -> String {
    values.get(&place).cloned().unwrap_or_default()
}

impl Model {
    fn set(&mut self, place: Place, value: String) {
        self.shown.insert(place, value);
        self.shown.retain(|_, value| !value.is_empty());
    }

    fn step(&mut self, values: Vec<(Place, String)>, group_comment: Option<&'static str>) {
        let mut changes = BTreeMap::new();
        for (place, value) in values {
            let before = value_at(&self.shown, place);
            if before != value {
                changes.insert(place, (before, value.clone()));
                self.set(place, value);
            }
        }
        if !changes.is_empty() {
            self.steps.push(Step { changes, group_comment });
        }
    }

    fn apply(&mut self, points: &str, comment: &'static str) {
        let earlier: Vec<&str> = self.steps.iter().rev().filter_map(|step| step.group_comment).collect();
        let mut values = Vec::new();
        for student in GROUP {
            if !points.is_empty() {
                values.push(((student, PART), points.to_owned()));
            }
            if !comment.is_empty() {
                let old = value_at(&self.shown, (student, GROUP_LINE));
                let mut lines: Vec<&str> = old.lines().collect();
                let mut replaceable = earlier.iter().chain([&comment]);
                match replaceable.find_map(|text| lines.iter().position(|line| line == text)) {
                    Some(at) => lines[at] = comment,
                    None => lines.push(comment),
                }
                values.push(((student, GROUP_LINE), lines.join("\n")));
            }
        }
        self.step(values, Some(comment));
    }

    /// What undoing a step would put back.
    fn values_before(&self, at: usize) -> Vec<(Place, String)> {
        let mut values = Vec::new();
        for (place, (before, after)) in &self.steps[at].changes {
            let is_changed_later = self.steps[at + 1..].iter().any(|step| step.changes.contains_key(place));
            if !is_changed_later && value_at(&self.shown, *place) == *after {
                values.push((*place, before.clone()));
            }
        }
        values
    }

    fn undo(&mut self, at: usize) {
        for (place, value) in self.values_before(at) {
            self.set(place, value);
        }
        self.steps.remove(at);
    }
}

struct Trial {
    marker: Marker,
    model: Model,
    rng: Pcg64,
    /// The grader's own score for [`PART`], for each student.
    automatic: Vec<f64>,
}

impl Trial {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn enter(&mut self, (student, place): Place, value: &str) {
        println!("{student}, {place}: {value:?}");
        if LINES.contains(&place) {
            self.marker.comment(student, place, value);
        } else {
            self.marker.mark(student, place, value);
        }
        self.model.step(vec![((student, place), value.to_owned())], None);
    }

    /// Does the action, and says whether it was possible.
    fn act(&mut self, action: &str) -> bool {
        match action {
            "mark" => {
                let (student, (field, values)) = (self.pick(&STUDENTS), self.pick(&FIELDS));
                let value = self.pick(&values);
                self.enter((student, field), value);
            }
            "comment" => {
                let (student, line) = (self.pick(&STUDENTS), self.pick(&LINES));
                let text = self.pick(&PERSONAL_COMMENTS);
                self.enter((student, line), text);
            }
            "clear" => {
                let places: Vec<Place> = self.model.shown.keys().copied().collect();
                if places.is_empty() {
                    return false;
                }
                let place = self.pick(&places);
                self.enter(place, "");
            }
            "apply" => {
                let comment = self.pick(&["", GROUP_COMMENTS[0], GROUP_COMMENTS[1]]);
                let points = if comment.is_empty() { "15" } else { self.pick(&["", "15", "20"]) };
                self.marker.apply(points, comment);
                self.model.apply(points, comment);
            }
            "undo" => {
                let mut steps = 0..self.model.steps.len();
                let Some(at) = steps.rfind(|at| !self.model.values_before(*at).is_empty()) else {
                    return false;
                };
                self.marker.page.click("#undo");
                self.model.undo(at);
            }
            "undo group" => {
                let last = self.model.steps.iter().rposition(|step| step.group_comment.is_some());
                let Some(at) = last else { return false };
                self.marker.undo_group();
                self.model.undo(at);
            }
            "save" => {
                if self.marker.page.eval("one('#save').disabled") == true {
                    return false;
                }
                self.marker.save();
                self.model.saved = self.model.shown.clone();
            }
            "reload" => self.marker.page.reload(),
            "regrade" => self.regrade(),
            _ => unreachable!("{action}"),
        }
        true
    }

    /// With all new files in either order, or with only the latest.
    fn regrade(&mut self) {
        match self.rng.random_range(0..3) {
            0 => self.marker.new_files.reverse(),
            1 => self.marker.new_files = Vec::from_iter(self.marker.new_files.pop()),
            _ => {}
        }
        self.marker.regrade();
        for at in 0..STUDENTS.len() {
            self.assert_grader_has_what_was_saved(at);
        }
    }

    fn assert_grader_has_what_was_saved(&self, at: usize) {
        let student = STUDENTS[at];
        let saved = |place| value_at(&self.model.saved, (student, place));
        let points = |field| saved(field).parse::<f64>().ok();
        let sum = points(PART).unwrap_or(self.automatic[at])
            + points("writeup").unwrap_or(0.0)
            + points("adjust").unwrap_or(0.0);
        let score = self.marker.grades("score")[at].parse::<f64>().ok();
        if saved("override") == "EX" {
            assert_eq!((score, self.marker.grades("status")[at].as_str()), (None, "excused"));
        } else {
            assert_eq!(score, Some(points("override").unwrap_or(sum.max(0.0))), "{student}");
        }
        assert_eq!(self.marker.grades("comment")[at], saved("comment"), "{student}");

        let feedback = self.marker.feedback(student);
        let texts = [PERSONAL_COMMENTS, GROUP_COMMENTS].concat();
        let given: Vec<&str> = feedback.lines().map(str::trim).filter(|line| texts.contains(line)).collect();
        let comments = LINES.map(saved);
        assert_eq!(given, Vec::from_iter(comments.iter().flat_map(|text| text.lines())), "{feedback}");
        assert!(feedback.contains(&saved("comment")), "{feedback}");
    }

    fn assert_page_shows_the_model(&mut self) {
        for student in STUDENTS {
            let expected = |place| value_at(&self.model.shown, (student, place));
            self.marker.open(student);
            for (field, _) in FIELDS {
                let shown = self.marker.page.value(&format!("#marks [name='{field}']"));
                assert_eq!(shown, expected(field), "{student}, {field}");
            }
            let comments = Vec::from_iter(LINES.map(expected).into_iter().filter(|text| !text.is_empty()));
            assert_eq!(self.marker.page.eval("texts('.code .comment')"), serde_json::json!(comments));
            self.marker.page.close_view();
        }
    }

    fn assert_bar_tells_what_is_saved(&mut self) {
        let bar = self.marker.bar();
        assert_eq!(bar.contains("not saved"), self.model.shown != self.model.saved, "{bar}");
        assert_eq!(self.marker.page.eval("one('#held').hidden"), true);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn what_the_page_shows_as_saved_is_what_the_grades_and_the_feedback_get() {
    let actions = [
        "mark",
        "mark",
        "comment",
        "clear",
        "apply",
        "undo",
        "undo group",
        "save",
        "save",
        "reload",
        "regrade",
    ];
    let mut done = Vec::new();
    for seed in 0..SEEDS {
        let marker = Marker::new();
        let automatic = marker.grades(PART).iter().map(|score| score.parse().unwrap()).collect();
        let mut trial = Trial { marker, model: Model::default(), rng: Pcg64::seed_from_u64(seed), automatic };
        let mut chosen: Vec<&str> = (0..ACTIONS).map(|_| trial.pick(&actions)).collect();
        chosen.extend(["save", "regrade", "reload"]);
        for action in chosen {
            println!("seed {seed}: {action}");
            if trial.act(action) {
                done.push(action);
            }
            trial.assert_bar_tells_what_is_saved();
            if ["apply", "undo", "undo group", "reload"].contains(&action) {
                trial.assert_page_shows_the_model();
            }
        }
        assert_eq!(trial.marker.bar(), "No changes to save");
    }
    assert!(actions.iter().all(|action| done.contains(action)), "{done:?}");
}
