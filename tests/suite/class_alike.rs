//! `kata grade` on work that is identical, or nearly so.

use crate::support::*;

#[test]
fn identical_work_gets_the_results_that_each_would_get_alone() {
    let class = Class::of(&[]);
    let solution = read(repo("solutions/lotto/lotto.rs"));
    let code = solution.replace("let mut matches = 0;", "let mut matches = 0").replace("10_000", "true");
    write(class.path("class/s1/lotto.rs"), &code);
    write(class.path("class/s1/writeup.pdf"), "%PDF-1.4 one");
    write(class.path("class/s2/mine/Lotto (1).rs"), &code);
    write(class.path("class/s2/mine/report.pdf"), "%PDF-1.4 two");
    write(class.path("class/s3/lotto.rs"), &code);
    class.grading(&["class", "--kata", "lotto", "--out", "out"]).output().unwrap();
    for id in ["s1", "s2", "s3"] {
        let check = ["check", id, "--kata", "lotto", "--format", "json"];
        let alone = stdout(kata(&class.path("class")).args(check), 1);
        assert_eq!(read(class.path(&format!("out/students/{id}/result.json"))), alone);
    }
    assert!(read(class.path("out/students/s2/feedback.txt")).contains("mine/Lotto (1).rs:"));
    assert_eq!(read(class.path("out/students/s1/writeup.pdf")), "%PDF-1.4 one");
    assert_eq!(read(class.path("out/students/s2/writeup.pdf")), "%PDF-1.4 two");
}
