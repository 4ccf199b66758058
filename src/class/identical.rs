//! Lets hand-ins with the same code share one grading.
//!
//! The code is graded with a placeholder for each file's name. A student's grade is that result with their own
//! names, notes and digest put in, and so equals the grade that they would get alone.

use crate::error::{Error, Result};
use crate::read::Submission;
use crate::result::Grade;
use crate::text::digest;
use serde_json::Value;

/// A digest of all that grading looks at: the code, and which write-ups are there.
pub(super) fn work_key(submission: &Submission) -> String {
    let mut pieces = Vec::new();
    for (file, text) in &submission.sources {
        pieces.extend([file, text]);
    }
    pieces.extend(submission.documents.keys());
    digest(pieces)
}

/// Stands for a student's name of the file. No code has this text, since it is made from the code's digest.
fn placeholder(key: &str, file: &str) -> String {
    format!("<{}:{file}>", &key[..12])
}

/// The grade of some code, with nothing in it of the student who handed it in.
pub(super) struct SharedGrade {
    key: String,
    grade: Value,
}

impl SharedGrade {
    /// Calls `grade` with a copy of the submission that could be anybody's.
    pub(super) fn new(
        submission: &Submission,
        grade: impl FnOnce(&Submission) -> Result<Grade>,
    ) -> Result<SharedGrade> {
        let key = work_key(submission);
        let anonymous = Submission {
            sources: submission.sources.clone(),
            names: submission.names.keys().map(|file| (file.clone(), placeholder(&key, file))).collect(),
            documents: submission.documents.clone(),
            ..Submission::default()
        };
        let grade = serde_json::to_value(grade(&anonymous)?).map_err(|_| Error::bug())?;
        Ok(SharedGrade { key, grade })
    }

    /// The grade as this student's own. `None` if their work is not the same.
    pub(super) fn for_student(&self, submission: &Submission) -> Option<Grade> {
        if work_key(submission) != self.key {
            return None;
        }
        let mut value = self.grade.clone();
        for (file, name) in &submission.names {
            replace_in_strings(&mut value, &placeholder(&self.key, file), name);
        }
        let mut grade: Grade = serde_json::from_value(value).ok()?;
        grade.submission = submission.hash.clone();
        grade.notes = [submission.notes.clone(), grade.notes].concat();
        Some(grade)
    }
}

fn replace_in_strings(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) => *text = text.replace(old, new),
        Value::Array(items) => items.iter_mut().for_each(|item| replace_in_strings(item, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|field| replace_in_strings(field, old, new)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
