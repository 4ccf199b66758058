//! The two forms of a kata: the keys that each supports, and what both must do alike.

use crate::support::*;
use predicates::str::contains;

const DOUBLE: &str = "pub fn double(n: i32) -> i32 { n * 2 }\n";
const DRIVEN: &str = "[[part]]\nid = 'twice'\npoints = 4\n";

/// A package with a library, a module and a program, whose driver `twice` calls `double`. Its manifest has 3 lines.
fn package() -> Tiny {
    let course = Tiny::new(DOUBLE, "double", &[("2", "4")]);
    for folder in ["skeleton/tiny", "solutions/tiny", "work"] {
        let file = |name: &str| course.path(&format!("{folder}/{name}"));
        write(file("Cargo.toml"), "[package]\nname = 'tiny'\nedition = '2021'\n");
        write(file("src/lib.rs"), "mod sums;\npub use sums::double;\n");
        write(file("src/sums.rs"), DOUBLE);
        write(file("src/main.rs"), "fn main() { println!(\"{}\", tiny::double(2)); }\n");
    }
    write(course.path("checks/tiny/drivers.rs"), "pub fn twice(n: i32) -> i32 { tiny::double(n) }\n");
    let files = "files = ['src/lib.rs', 'src/sums.rs', 'src/main.rs']";
    write(course.path("checks/tiny/kata.toml"), format!("format = 2\ntitle = 'Tiny'\n{files}\n"));
    course
}

#[test]
fn a_key_of_the_other_form_is_refused_at_its_line() {
    let check = Tiny::check("examples", &[("2", "4")]);
    for (manifest, words) in [
        (
            format!("{DRIVEN}[[part.fault]]\ncode = '+'\nhints = []\n{check}"),
            "kata.toml:7: `fault` works only in",
        ),
        (
            format!("{DRIVEN}{}", check.replace("args", "typed = ['1'], args")),
            "kata.toml:11: `typed` works only in",
        ),
        (format!("{DRIVEN}uses = ['twice']\n{check}"), "kata.toml:7: `uses` works only in"),
    ] {
        let course = package();
        course.add_to_manifest(&manifest);
        course.run(&["verify"]).assert().code(3).stderr(contains(words));
    }
    for (more, words) in [
        ("[package]\nthreads = true\n", "kata.toml:12: `package` needs a kata that is a Cargo package"),
        (
            "[[part.check]]\nid = 'a'\ntitle = 'a'\nkind = 'compiles'\n",
            "kata.toml:15: `kind = compiles` needs",
        ),
    ] {
        let course = Tiny::new(DOUBLE, "double", &[("2", "4")]);
        course.add_to_manifest(more);
        course.run(&["verify"]).assert().code(3).stderr(contains(words));
    }
}

#[test]
fn repairs_in_a_package_keep_its_main_and_cost_in_any_module() {
    let course = package();
    let program =
        "[[part.check]]\nid = 'prints'\ntitle = 'prints'\nkind = 'program'\nrun = [{ output = \"4\\n\" }]\n";
    let examples = Tiny::check("examples", &[("2", "4")]);
    course.add_to_manifest(&format!("[repairs]\npoints = 1\nmost = 5\n{DRIVEN}{examples}{program}"));
    let grade = || graded(&mut course.run(&["check", "work", "--kata", "tiny"]));
    assert_full(&grade());
    replace_in(course.path("work/src/sums.rs"), "n * 2", "let twice = n * 2\ntwice");
    let repaired = grade();
    assert_eq!((lost(&repaired).len(), repaired.score), (0, 3.0));
}

#[test]
fn the_revision_changes_with_the_skeleton_and_not_with_the_handout() {
    let course = Tiny::new(DOUBLE, "double", &[("2", "4")]);
    let first = course.grade(DOUBLE).revision;
    write(course.path("skeleton/tiny/README.md"), "# Tiny\n");
    assert_eq!(course.grade(DOUBLE).revision, first);
    write(course.path("skeleton/tiny/tiny.rs"), DOUBLE.replace('*', "+"));
    assert_ne!(course.grade(DOUBLE).revision, first);
}

#[test]
fn a_lost_brace_in_single_files_costs_one_method_and_not_its_impl() {
    let course = Tiny::new(DOUBLE, "double", &[("2", "4")]);
    let code = "struct Sums;

impl Sums {
    fn unused(n: i32) -> i32 {
        if n > 0 {
            return 1;
        0
    }

    fn twice(n: i32) -> i32 {
        n * 2
    }
}

pub fn double(n: i32) -> i32 {
    Sums::twice(n)
}
";
    assert_eq!(course.grade(code).score, 1.0);
}

#[test]
fn what_only_a_call_can_have_is_refused_elsewhere() {
    let program = "[[part.check]]\nid = 'a'\ntitle = 'a'\nkind = 'program'\nrun = [{ output = \"4\\n\" }]\n";
    for key in ["silent = true", "tolerance = 0.5"] {
        let course = package();
        course.add_to_manifest(&format!("{DRIVEN}{program}{key}\n"));
        course.run(&["verify"]).assert().code(3).stderr(contains("calls no function"));
    }
    let course = package();
    let check = "[[part.check]]\nid = 'a'\ntitle = 'a'\nkind = 'reference'\ncases = 'typed'\n";
    course.add_to_manifest(&format!("{DRIVEN}{check}"));
    let hook = "use kata::wire::Case; pub fn typed() -> Vec<Case> { vec![Case::new((3,)).typing([\"1\"])] }";
    write(course.path("checks/tiny/checks.rs"), hook);
    course.run(&["verify"]).assert().code(3).stderr(contains("can't be given typed input"));
}
