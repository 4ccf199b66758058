//! A small graded class and a person who marks it in `report.html`, for the tests of that page.

use crate::browser::Browser;
use crate::support::*;

pub const STUDENTS: [&str; 3] = ["s1", "s2", "s3"];
/// Those who never draw the highest number.
pub const GROUP: [&str; 2] = ["s1", "s2"];
/// The field of the part that the group fails.
pub const PART: &str = "generate_numbers";
/// Text of the line that has the group's mistake, or its right form.
pub const GROUP_LINE: &str = "let balls";

pub struct Marker {
    // First, so that the browser ends before its folder is removed.
    pub page: Browser,
    pub class: Class,
    /// The saved files that no run was given yet.
    pub new_files: Vec<String>,
    saves: usize,
}

/// The hand-ins of [`STUDENTS`], not graded yet.
fn small_class() -> Class {
    let class = Class::of(&[]);
    for id in STUDENTS {
        let range = if GROUP.contains(&id) { "1..limit" } else { "1..=limit" };
        let code = read(repo("solutions/lotto/lotto.rs")).replace("1..=limit", range);
        write(class.path(&format!("class/{id}/lotto.rs")), code);
        write(class.path(&format!("class/{id}/writeup.pdf")), id);
    }
    class
}

impl Marker {
    pub fn new() -> Marker {
        let class = small_class();
        stdout(&mut class.grade("lotto", &format!("{PART},writeup")), 0);
        let page = Browser::open(&class.path("out/report.html"), &class.path("browser"));
        Marker { page, class, new_files: Vec::new(), saves: 0 }
    }

    pub fn open(&mut self, student: &str) {
        self.page.click(&format!("#students [data-student='{student}'] button"));
    }

    /// Types over a field of the student's. An empty value clears it.
    pub fn mark(&mut self, student: &str, field: &str, value: &str) {
        self.open(student);
        self.page.fill(&format!("#marks [name='{field}']"), value);
        self.page.close_view();
    }

    /// Types over the comment on the first line that has this code.
    pub fn comment(&mut self, student: &str, code: &str, text: &str) {
        self.open(student);
        self.page.click_text(".code .line code", code);
        self.page.fill(".code textarea", text);
        self.page.close_view();
    }

    pub fn shown(&mut self, student: &str, field: &str) -> String {
        self.open(student);
        let value = self.page.value(&format!("#marks [name='{field}']"));
        self.page.close_view();
        value
    }

    /// The student's line comments in the page, from the top.
    pub fn shown_comments(&mut self, student: &str) -> Vec<String> {
        self.open(student);
        let comments = serde_json::from_value(self.page.eval("texts('.code .comment')")).unwrap();
        self.page.close_view();
        comments
    }

    pub fn unfold_group(&mut self) {
        if self.page.eval("one('#findings details').open") == false {
            self.page.click_text("#findings summary", "highest number");
        }
    }

    pub fn apply(&mut self, points: &str, comment: &str) {
        self.unfold_group();
        self.page.fill("#findings .apply input", points);
        self.page.fill("#findings .apply textarea", comment);
        self.page.click_text("#findings .apply button", "Apply to 2 students");
    }

    pub fn undo_group(&mut self) {
        self.unfold_group();
        self.page.click("#findings .undo");
    }

    pub fn bar(&mut self) -> String {
        self.page.text("#unsaved")
    }

    pub fn save(&mut self) {
        self.saves += 1;
        let name = format!("save-{}.json", self.saves);
        self.page.save_as(&self.class.path(&name));
        self.new_files.push(name);
    }

    /// Regrades with the new files. The page is not reloaded.
    pub fn regrade(&mut self) {
        let mut command = kata(&self.class.path(""));
        command.args(["regrade", "out"]);
        for file in self.new_files.drain(..) {
            command.args(["--marks", &file]);
        }
        stdout(&mut command, 0);
    }

    pub fn save_regrade_and_reload(&mut self) {
        self.save();
        self.regrade();
        self.page.reload();
    }

    /// A column of `grades.csv`.
    pub fn grades(&self, column: &str) -> Vec<String> {
        self.class.table("grades.csv", &[column])
    }

    pub fn feedback(&self, student: &str) -> String {
        read(self.class.path(&format!("out/students/{student}/feedback.txt")))
    }
}
