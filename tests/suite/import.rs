//! `kata import`, on packages as instructors have them.

use crate::desk::{Desk, MANIFEST, SOLVED, STUB, TEST};
use crate::support::{files_in, write};
use predicates::str::contains;

#[test]
fn each_test_is_a_point_and_what_is_left_out_is_named() {
    let more = "#[test]\nfn wrong() { assert_eq!(twice::twice(1), 3); }\n\
                mod big { #[test] #[ignore] fn ten() { assert_eq!(twice::twice(10), 20); } }\n";
    let desk = Desk::with(&[
        ("ex/tests/more.rs", more),
        ("ex/Cargo.toml", &format!("{MANIFEST}[dev-dependencies]\ntimer = {{ path = \"../timer\" }}\n")),
        ("timer/Cargo.toml", &MANIFEST.replace("twice", "timer")),
        ("timer/src/lib.rs", "pub fn start() {}"),
        ("solved.rs", &format!("{SOLVED}fn helper() {{}}\n#[test] fn own() {{ helper() }}")),
        ("ex/benches/speed.rs", "fn main() { timer::start() }"),
        ("ex/solution.rs", SOLVED),
    ]);
    let said = desk.import("ex --solution solved.rs");
    for words in
        ["2 checks in 1 part", "`more::wrong`, which the solution fails", "benches/speed.rs", "such as `own`"]
    {
        assert!(said.contains(words), "{said}");
    }
    assert_eq!(
        desk.read("checks/twice/kata.toml"),
        "format = 2\ntitle = \"twice\"\nfiles = [\"src/lib.rs\"]\nnear_miss = 0.6\n\n[limits]\ncall_milliseconds = 2000\n\n\
         [[part]]\nid = \"twice\"\npoints = 2\ntests = [\n    \"it::two\",\n    \"more::big::ten\",\n]\n"
    );
    assert!(!desk.files().iter().any(|file| file.ends_with("solution.rs") || file.contains("timer")));

    let before = files_in(desk.0.path());
    desk.run("import ex").assert().code(2).stderr(contains("is there already"));
    assert!(before == files_in(desk.0.path()));
}

#[test]
fn a_member_of_a_workspace_needs_nothing_outside_the_kata() {
    let workspace = "[workspace]\nmembers = [\"ex\"]\n[workspace.package]\nedition = \"2021\"\n\
                     [workspace.dependencies]\nold = { path = \"one\", package = \"base\" }\n";
    let manifest = "[package]\nname = \"twice\"\nedition.workspace = true\nautotests = false\n[lib]\npath = \"code/top.rs\"\n\
                    [[test]]\nname = \"all\"\npath = \"tests/root.rs\"\n[dependencies]\nold.workspace = true\n\
                    [dev-dependencies]\nfour = { path = \"../four\" }\n";
    let four = "use proc_macro::TokenStream;\n#[proc_macro] pub fn four(_: TokenStream) -> TokenStream { \"4\".parse().unwrap() }";
    let desk = Desk::of(&[
        ("Cargo.toml", workspace),
        ("one/Cargo.toml", &MANIFEST.replace("twice", "base")),
        ("one/src/lib.rs", "pub const TWO: u32 = 2;"),
        ("four/Cargo.toml", &(MANIFEST.replace("twice", "four") + "[lib]\nproc-macro = true\n")),
        ("four/src/lib.rs", four),
        ("ex/Cargo.toml", manifest),
        ("ex/code/top.rs", "mod inner;\npub use inner::twice;\n"),
        ("ex/code/inner.rs", STUB),
        ("ex/tests/root.rs", "mod it;"),
        ("ex/tests/it.rs", &TEST.replace('4', "four::four!()")),
        ("inner.rs", &SOLVED.replace("* 2", "* old::TWO")),
    ]);
    assert!(desk.import("ex --solution inner.rs").contains("1 check in"));
    assert!(desk.read("checks/twice/kata.toml").contains("\"all::it::two\""));
    assert!(desk.read("skeleton/twice/Cargo.toml").contains("edition = \"2021\""));
    assert!(desk.read("skeleton/twice/Cargo.lock").contains("base"));
}

#[test]
fn a_package_that_a_workspace_does_not_list_imports_with_no_solution() {
    let desk = Desk::with(&[("Cargo.toml", "[workspace]\n")]);
    assert!(desk.import("ex").contains("There is no solution"));
    assert!(desk.read("checks/twice/kata.toml").contains("\"it::two\""));
}

#[test]
fn exercisms_reference_and_handout_are_found_and_a_feature_that_it_passes_is_extra() {
    let bonus = "#[test] #[cfg(feature = \"zero\")] fn zero() { assert_eq!(twice::twice(0), 0); }\n\
                 #[test] #[cfg(feature = \"text\")] fn text() { assert_eq!(twice::twice(\"a\"), \"aa\"); }\n";
    let desk = Desk::with(&[
        ("ex/Cargo.toml", &format!("{MANIFEST}[features]\nzero = []\ntext = []\n")),
        ("ex/tests/it.rs", &format!("{TEST}{bonus}")),
        (
            "ex/.meta/config.json",
            r#"{"files": {"solution": ["src/lib.rs", "Cargo.toml"], "example": [".meta/example.rs"]}}"#,
        ),
        ("ex/.meta/example.rs", SOLVED),
        ("ex/.docs/instructions.md", "Double it.\n"),
    ]);
    assert!(desk.import("ex").contains("the tests of the feature `text`"));
    assert_eq!(desk.read("solutions/twice/src/lib.rs"), SOLVED);
    assert!(desk.read("skeleton/twice/README.md").contains("Double it."));
    assert!(desk.read("checks/twice/kata.toml").contains("extra = true\ntests = [\n    \"it::zero\",\n]"));
}

#[test]
fn tests_that_only_the_solution_has_are_hidden_and_fixtures_keep_their_bytes() {
    let secret = "#[test]\nfn file() { assert_eq!(twice::twice(std::fs::read(\"tests/n.json\").unwrap()[0].into()), 510); }";
    let desk = Desk::with(&[
        ("full/Cargo.toml", MANIFEST),
        ("full/src/lib.rs", SOLVED),
        ("full/tests/secret.rs", secret),
    ]);
    write(desk.0.path().join("ex/tests/n.json"), b"\xff\r\n");
    desk.import("ex --solution full");
    assert!(desk.read("checks/twice/kata.toml").contains("hidden_tests = [\n    \"secret::file\""));
}

#[test]
fn the_reference_gets_the_threads_and_the_memory_that_it_needs() {
    let solved = "pub fn twice(n: u32) -> u32 {\n\
                  std::thread::spawn(move || n * u32::from(vec![2u8; 100 << 20][7])).join().unwrap() }";
    let tests = format!("{TEST}#[test] fn broken() {{ missing() }}");
    let desk = Desk::with(&[("solved.rs", solved), ("ex/tests/it.rs", &tests)]);
    desk.import("ex --solution solved.rs");
    let settings = desk.read("checks/twice/kata.toml");
    assert!(
        settings.contains("threads = true") && settings.contains("memory_megabytes = 1024"),
        "{settings}"
    );
}

#[test]
fn one_file_with_no_tests_must_compile() {
    let desk = Desk::of(&[
        ("Cargo.toml", &format!("{MANIFEST}[dependencies]\nunused = {{ path = \"unused\" }}\n")),
        ("src/main.rs", "fn main() {}"),
        ("unused/Cargo.toml", &MANIFEST.replace("twice", "unused")),
        ("unused/src/lib.rs", ""),
        ("exercises/Let1.rs", "fn main() { x = 5; println!(\"{x}\"); }"),
        ("solved.rs", "fn main() { let x = 5; println!(\"{x}\"); }"),
    ]);
    assert!(
        desk.import("exercises/Let1.rs --solution solved.rs").contains("must print what the solution prints")
    );
    let settings = desk.read("checks/let1/kata.toml");
    assert!(
        settings.contains("kind = \"compiles\"") && settings.contains("output = \"\"\"\n5\n"),
        "{settings}"
    );
    assert_eq!(desk.read("skeleton/let1/Cargo.toml"), MANIFEST.replace("twice", "let1"));
}

#[test]
fn a_program_keeps_its_name_and_each_other_one_imports_by_its_file() {
    let program = "fn main() {}\n#[test] fn fails() { todo!() }";
    let desk = Desk::with(&[
        ("ex/Cargo.toml", &format!("{MANIFEST}default-run = \"first\"")),
        ("ex/src/bin/first.rs", program),
        ("ex/src/bin/second/main.rs", program),
    ]);
    desk.refuses("ex", 2, "--skip 'second'");
    assert!(desk.import("ex --skip second").contains("src/bin/second/main.rs: a kata has one program"));
    assert!(desk.read("skeleton/twice/Cargo.toml").contains("name = \"first\"\npath = \"src/main.rs\""));
    desk.import("ex/src/bin/second/main.rs");
    assert_eq!(desk.read("skeleton/second/src/main.rs"), program);
}

#[test]
fn a_refusal_names_the_cause_and_writes_nothing() {
    Desk::with(&[]).refuses("ex/src", 2, "has no Cargo.toml");
    Desk::with(&[]).refuses("ex --id Two", 2, "--id");
    Desk::with(&[("Cargo.toml", "[workspace]\nmembers = [\"ex\"]")]).refuses(".", 2, "one at a time");
    Desk::with(&[("ex/Cargo.toml", "[package")]).refuses("ex", 2, "cargo can't read");
    Desk::with(&[("ex/Cargo.toml", &format!("{MANIFEST}[lib]\nproc-macro = true"))]).refuses(
        "ex",
        2,
        "procedural macro",
    );
    Desk::with(&[("solved.rs", &SOLVED.replace('2', "x"))]).refuses(
        "ex --solution solved.rs",
        2,
        "can't be built",
    );
    Desk::with(&[("solved.rs", STUB)]).refuses("ex --solution solved.rs", 2, "the solution fails 1 test");
}

#[test]
fn a_crate_that_cannot_be_fetched_or_built_is_an_error() {
    let desk = Desk::with(&[("ex/Cargo.toml", &format!("{MANIFEST}[dependencies]\nrand = \"=99.0.0\""))]);
    desk.run("import ex")
        .env("CARGO_NET_OFFLINE", "true")
        .assert()
        .code(3)
        .stderr(contains("can't fetch the crates"));
    let desk = Desk::with(&[
        ("ex/Cargo.toml", &format!("{MANIFEST}[dependencies]\nbroken = {{ path = \"broken\" }}")),
        ("ex/broken/Cargo.toml", &MANIFEST.replace("twice", "broken")),
        ("ex/broken/src/lib.rs", "pub const N: u8 = missing;"),
    ]);
    desk.refuses("ex", 3, "can't build the crates");
}

#[test]
fn the_tests_that_a_solution_adds_are_hidden_unless_they_need_its_own_code() {
    let inside = "#[cfg(test)]\nmod tests {\n    use super::{twice, double};\n    const BIG: u32 = 4242;\n\
                  #[test] fn big() { assert_eq!(twice(BIG), 8484); }\n    #[test] fn own() { assert_eq!(double(1), 2); }\n}\n";
    let documented = "/// ```\n/// assert_eq!(twice::twice(777), 1554);\n/// ```\n";
    let desk = Desk::with(&[
        ("solved/src/lib.rs", &format!("{documented}{SOLVED}fn double(n: u32) -> u32 {{ n + n }}\n{inside}")),
        (
            "solved/tests/it.rs",
            &format!(
                "{TEST}#[test]\nfn more() {{ assert_eq!(twice::twice(555), 1110); }}\n\
                                         #[test]\nfn wrong() {{ assert_eq!(twice::twice(999), 0); }}\n"
            ),
        ),
    ]);
    let said = desk.import("ex --solution solved");
    assert!(said.contains("4 checks") && said.contains("such as `tests::own`"), "{said}");
    let manifest = desk.read("checks/twice/kata.toml");
    for id in ["tests_hidden::big", "it_hidden::more", "doc_hidden::twice"] {
        assert!(manifest.split_once("hidden_tests").unwrap().1.contains(id), "{manifest}");
    }
    desk.run("export student --out handout").assert().success();
    for (name, bytes) in
        files_in(&desk.0.path().join("handout")).iter().filter(|(name, _)| name.contains("twice"))
    {
        let text = String::from_utf8_lossy(bytes);
        assert!(
            !["4242", "twice(777", "twice(555", "twice(999", "double"].iter().any(|it| text.contains(it)),
            "{name}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_test_that_passes_only_under_cargo_must_be_skipped_and_fails_verify() {
    let starts = "#[test]\nfn starts() { twice::twice(1); std::process::Command::new(\"/bin/true\").status().unwrap(); }\n";
    let desk = Desk::with(&[("ex/tests/tools.rs", starts)]);
    desk.refuses(
        "ex --solution solved.rs",
        2,
        "`tools::starts`: the solution passes it there, and fails it here",
    );
    desk.refuses("ex --solution solved.rs --skip tools --skip nothing", 2, "there is no such test");
    assert!(
        desk.import("ex --solution solved.rs --skip tools::starts").contains("`tools::starts`, by --skip")
    );

    let manifest =
        desk.read("checks/twice/kata.toml").replace("\"it::two\",", "\"it::two\", \"tools::starts\",");
    write(desk.0.path().join("course/checks/twice/kata.toml"), manifest);
    desk.run("verify").assert().code(1).stdout(contains("`tools::starts` passes there, and fails here"));
}

#[test]
fn an_exercise_whose_task_is_to_add_a_crate_is_refused() {
    let code = "pub fn twice(n: u32) -> u32 { n * base::TWO }\n";
    let desk = Desk::with(&[
        ("ex/src/lib.rs", code),
        ("solved/src/lib.rs", code),
        ("solved/Cargo.toml", &format!("{MANIFEST}[dependencies]\nbase = {{ path = \"../base\" }}\n")),
        ("base/Cargo.toml", &MANIFEST.replace("twice", "base")),
        ("base/src/lib.rs", "pub const TWO: u32 = 2;"),
    ]);
    desk.refuses("ex --solution solved", 2, "can't ask a student to add a crate");
}

#[test]
fn vendored_crates_come_along() {
    let vendored = |name: &str, more: &str| MANIFEST.replace("twice", name) + more;
    let no_sums = "{\"files\": {}, \"package\": null}";
    let desk = Desk::with(&[
        ("ex/Cargo.toml", &format!("{MANIFEST}[dependencies]\nmade-up-outer = \"0.1\"\n")),
        (
            "ex/.cargo/config.toml",
            "[source.crates-io]\nreplace-with = 'kept'\n[source.kept]\ndirectory = 'vendor'\n",
        ),
        (
            "ex/vendor/outer/Cargo.toml",
            &vendored("made-up-outer", "[dependencies]\nmade-up-inner = \"0.1\"\n"),
        ),
        ("ex/vendor/outer/.cargo-checksum.json", no_sums),
        ("ex/vendor/outer/src/lib.rs", "pub use made_up_inner::TWO;"),
        ("ex/vendor/inner/Cargo.toml", &vendored("made-up-inner", "")),
        ("ex/vendor/inner/.cargo-checksum.json", no_sums),
        ("ex/vendor/inner/src/lib.rs", "pub const TWO: u32 = 2;"),
        ("solved.rs", &SOLVED.replace("* 2", "* made_up_outer::TWO")),
    ]);
    assert!(desk.import("ex --solution solved.rs").contains("1 check in"));
}

#[test]
fn a_hidden_test_needs_nothing_that_only_this_solution_has() {
    let inside = "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn set() { assert_eq!(BTreeSet::from([twice(4)]).pop_last(), Some(8)); }\n}\n";
    let solved = format!(
        "use std::collections::BTreeSet;\n{SOLVED}pub fn helper() -> BTreeSet<u8> {{ [1].into() }}\n{inside}"
    );
    let extra = "use twice::{helper, twice};\n#[test]\nfn own() { helper(); }\n#[test]\nfn five() { assert_eq!(twice(5), 10); }\n";
    let desk = Desk::with(&[
        ("sol/src/lib.rs", &solved),
        ("sol/tests/extra.rs", extra),
        ("work/src/lib.rs", SOLVED),
    ]);
    desk.import("ex --solution sol");
    let manifest = desk.read("checks/twice/kata.toml");
    assert!(
        manifest.contains("::set") && manifest.contains("extra::five") && !manifest.contains("own"),
        "{manifest}"
    );
    desk.run("check work --kata twice").assert().success();
}
