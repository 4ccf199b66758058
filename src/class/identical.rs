//! Lets identical hand-ins share one grading.
//!
//! Messages quote the names of the files with code, so those must be the same too. All else that differs between
//! students has a field of its own in a grade: the digest, the notes and doubts of the read stage, and the write-ups' names.

use crate::course::Kata;
use crate::error::Result;
use crate::read::Submission;
use crate::result::Grade;
use crate::text::digest;

/// A digest of all that grading looks at: the code, its files' names, what it includes, and which write-ups are there.
pub(super) fn work_key(submission: &Submission) -> String {
    let mut pieces = Vec::new();
    for (file, text) in &submission.sources {
        pieces.extend([file, submission.name_of(file), text]);
    }
    pieces.extend(submission.documents.keys().map(String::as_str));
    let included = submission.included.iter().flat_map(|(file, bytes)| [file.as_bytes(), bytes]);
    digest(pieces.into_iter().map(str::as_bytes).chain(included))
}

/// The latest grade, and the key of the work that it is for.
#[derive(Default)]
pub(super) struct SharedGrade(Option<(String, Grade)>);

impl SharedGrade {
    /// The grade that the student would get alone. `grade` is called unless the latest work was the same.
    pub(super) fn for_student(
        &mut self,
        kata: &Kata,
        submission: &Submission,
        grade: impl FnOnce(&Submission) -> Result<Grade>,
    ) -> Result<Grade> {
        let key = work_key(submission);
        let mut own = match self.0.take() {
            Some((latest, shared)) if latest == key => shared,
            _ => grade(&Submission { notes: Vec::new(), doubts: Vec::new(), ..submission.clone() })?,
        };
        self.0 = Some((key, own.clone()));
        own.submission = submission.hash.clone();
        own.notes = [submission.notes.clone(), own.notes].concat();
        own.doubts.splice(0..0, submission.doubts.iter().map(ToString::to_string));
        for graded in &mut own.parts {
            if let Some(part) = kata.part(&graded.id).filter(|part| part.document().is_some()) {
                graded.file = submission.name_of(part.file.as_str()).to_owned();
            }
        }
        Ok(own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_code_under_the_same_names_is_graded_once() {
        let kata = crate::course::Course::shipped().kata("lotto").unwrap();
        let empty = r#"{"format":1,"kata":"","seed":0,"score":0,"max":0,"submission":"","revision":"","grader":"",
            "parts":[],"deductions":[],"notes":[]}"#;
        let mut shared = SharedGrade::default();
        let mut graded = Vec::new();
        for (id, name, code) in
            [("s1", "a.rs", "1"), ("s2", "a.rs", "1"), ("s3", "b.rs", "1"), ("s4", "b.rs", "2")]
        {
            let mut submission = Submission::of([("lotto.rs".to_owned(), code.to_owned())].into());
            submission.names.insert("lotto.rs".to_owned(), name.to_owned());
            submission.hash = id.to_owned();
            let grade = shared.for_student(&kata, &submission, |_| {
                graded.push(id);
                Ok(serde_json::from_str(empty).unwrap())
            });
            assert_eq!(grade.unwrap().submission, id);
        }
        assert_eq!(graded, ["s1", "s3", "s4"]);
    }
}
