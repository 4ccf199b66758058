//! What a release wrote still opens whole. Never write `tests/released/0.1.0.zip` again: add one for a new release.
//!
//! It holds the `course` of `kata new vowels`, a student's export as the `work` folder, a `class` of two, and their
//! `results`. The work and the student `s2` have the course's recorded mistake.

use crate::support::*;
use kata::result::Grade;
use tempfile::TempDir;

const MISTAKE: &str = "In your code: Capital vowels are not counted.";
const COMMENT: &str = "Capitals were not in the lecture.";

pub fn unpacked() -> TempDir {
    let folder = TempDir::new().unwrap();
    let zip = std::fs::File::open(repo("tests/released/0.1.0.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(folder.path()).unwrap();
    folder
}

#[test]
fn a_released_course_grades_as_it_did_and_names_its_mistake() {
    let folder = unpacked();
    let before = files_in(&folder.path().join("course"));
    let check = |student: &str| graded(kata(folder.path()).args(["check", student, "--course", "course"]));
    assert_eq!(check("class/s1").score, 10.0);
    let wrong = check("class/s2");
    assert_eq!(wrong.score, 3.0);
    assert!(in_full(&wrong).contains(MISTAKE), "{}", in_full(&wrong));
    assert_eq!(files_in(&folder.path().join("course")), before);
}

#[test]
fn a_released_work_folder_keeps_its_code_its_progress_and_its_hints() {
    let folder = unpacked();
    let work = folder.path().join("work");
    let code = read(work.join("vowels/vowels.rs"));
    assert!(stdout(kata(&work).arg("list"), 0).contains("1.5 of 10"));
    let grade = graded(kata(&work).arg("check"));
    assert_eq!(grade.score, 1.5);
    assert!(in_full(&grade).contains(MISTAKE), "{}", in_full(&grade));
    assert!(stdout(kata(&work).arg("hint"), 0).contains("Hint 2 of 3"));
    assert_eq!(read(work.join("vowels/vowels.rs")), code);
    write(work.join("vowels/vowels.rs"), read(folder.path().join("class/s1/vowels.rs")));
    assert_eq!(graded(kata(&work).arg("check")).score, 10.0);
}

#[test]
fn released_results_keep_their_marks_with_or_without_the_sheet() {
    for has_sheet in [true, false] {
        let class = Class { folder: unpacked() };
        std::fs::rename(class.path("results"), class.path("out")).unwrap();
        let stored: Grade = serde_json::from_str(&read(class.path("out/students/s2/result.json"))).unwrap();
        assert_eq!(stored.score, 3.0);
        if !has_sheet {
            std::fs::remove_file(class.path("out/marks.csv")).unwrap();
        }
        let mut grade = class.grading(&["class", "--course", "course", "--kata", "vowels", "--out", "out"]);
        assert!(grade.output().unwrap().status.success());
        assert_eq!(
            class.table("grades.csv", &["student", "score", "automatic", "status", "comment"]),
            ["s1|10|10|final|".to_owned(), format!("s2|8|3|final|{COMMENT}")]
        );
        assert!(read(class.path("out/students/s2/feedback.txt")).contains(COMMENT));
    }
}
