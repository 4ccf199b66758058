//! The commands around grading, on a kata that is a Cargo package.

use crate::package_handins::{add_bank, coin, jar, lib, solved};
use crate::support::*;
use assert_cmd::Command;
use predicates::str::contains;
use std::path::PathBuf;
use tempfile::TempDir;

const DRIVERS: &str = "\
pub fn twice(cents: u32) -> u32 {
    piggy_bank::doubled(cents)
}

pub fn secret_driver(cents: u32) -> u32 {
    piggy_bank::doubled(cents) + 1
}
";
const DRIVER_PARTS: &str = "
[[part]]
id = 'twice'
points = 1
[[part.check]]
id = 'open'
title = 'doubles'
kind = 'examples'
examples = [{ args = '2', returns = '4' }]

[[part]]
id = 'secret_driver'
points = 1
[[part.check]]
id = 'closed'
title = 'doubles'
kind = 'examples'
hidden = true
examples = [{ args = '4321', returns = '8643' }]
";

const STYLE_PART: &str = "[[part]]\nid = 'style'\npoints = 1\n[[part.check]]\nid = 'layout'\ntitle = 'is tidy'\nkind = 'rustfmt'\n";

/// A folder with the kata `bank` in `course/`.
struct Bank(TempDir);

impl Bank {
    fn new() -> Bank {
        let bank = Bank(TempDir::new().unwrap());
        add_bank(&bank.path("course"));
        bank
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn run(&self, args: &[&str]) -> Command {
        let mut command = kata(self.0.path());
        command.args(args).args(["--course", "course"]);
        command
    }

    fn solve_in(&self, folder: &str) {
        for (path, text) in solved(folder) {
            write(self.path(&path), text);
        }
    }

    fn add_to_manifest(&self, text: &str) {
        let manifest = self.path("course/checks/bank/kata.toml");
        write(&manifest, read(&manifest) + text);
    }

    fn without_reference(self) -> Bank {
        std::fs::remove_dir_all(self.path("course/solutions")).unwrap();
        self
    }

    /// The files in the folder that give away something hidden or solved.
    fn leaks(&self, folder: &str) -> Vec<String> {
        let secrets = ["secret_inside", "secret_dime", "fn secret_driver", "4321", "cents * 2", "Coin(10)"];
        let mut files = files_in(&self.path(folder));
        files.retain(|name, bytes| {
            let text = String::from_utf8_lossy(bytes);
            !name.starts_with(".kata/grader") && secrets.iter().any(|secret| text.contains(secret))
        });
        files.into_keys().collect()
    }
}

fn wrong(part: &str, code: &str) -> String {
    format!(
        "//! part = \"{part}\"\n//! mistake = \"The {part} is off.\"\n//! hint = \"Look again.\"\n\n{code}"
    )
}

#[test]
fn verify_grades_samples_that_replace_a_method_or_a_file_and_records_their_mistakes() {
    let bank = Bank::new();
    let forgets = "impl Jar { pub fn add(&mut self, cents: u32) { self.cents = cents; } }";
    write(bank.path("course/solutions/bank/wrong/forgets.rs"), wrong("jar", forgets));
    write(
        bank.path("course/solutions/bank/wrong/nickel/src/coin.rs"),
        wrong("coin", &coin().replace("10", "5")),
    );
    write(
        bank.path("course/solutions/bank/right/adds.rs"),
        "pub fn doubled(cents: u32) -> u32 { cents + cents }",
    );
    bank.run(&["verify", "--record"]).assert().success().stdout(contains("1 right and 2 wrong solutions"));

    bank.solve_in("ann/");
    replace_in(bank.path("ann/src/jar/mod.rs"), "+=", "=");
    let grade = graded(&mut bank.run(&["check", "ann"]));
    assert_eq!(grade.part("jar").unwrap().mistake.as_ref().unwrap().id, "forgets");

    replace_in(bank.path("course/solutions/bank/wrong/forgets.rs"), "cents = cents", "cents += cents");
    bank.run(&["verify"]).assert().code(1).stdout(contains("no check of `jar` catches it"));
}

#[test]
fn verify_without_a_reference_says_so_and_still_finds_the_authors_errors() {
    let bank = Bank::new().without_reference();
    bank.run(&["verify"]).assert().success().stdout(contains("There is no reference"));
    bank.run(&["verify", "--mutants"])
        .assert()
        .code(2)
        .stderr(contains("put a reference solution in solutions/bank/src/"));

    let manifest = bank.path("course/checks/bank/kata.toml");
    replace_in(&manifest, "jar::adds_up", "jar::adds_upp");
    let advice = "there is no test `jar::adds_upp`; did you mean `jar::adds_up`?";
    bank.run(&["verify"]).assert().code(1).stdout(contains(advice));

    replace_in(&manifest, "adds_upp", "adds_up");
    bank.solve_in("course/skeleton/bank/");
    bank.run(&["verify"])
        .assert()
        .code(1)
        .stdout(contains("no check of bank can tell right work from wrong"));
}

#[test]
fn mutants_change_methods_and_no_test_and_style_catches_none() {
    let bank = Bank::new();
    // Without its statement, `clear` is laid out as rustfmt would not have it.
    bank.add_to_manifest(STYLE_PART);
    let untested = "\nimpl Jar {\n    pub fn clear(&mut self) {\n        *self = Jar::default();\n    }\n}\n";
    write(bank.path("course/solutions/bank/src/jar/mod.rs"), jar() + untested);
    let said = stdout(&mut bank.run(&["verify", "--mutants"]), 1);
    assert!(said.contains("a mutant of `clear` keeps full marks"), "{said}");
    assert!(said.contains("of 10 mutants, 9 caught"), "{said}");
}

#[test]
fn both_exports_install_the_linter_that_the_kata_needs() {
    let bank = Bank::new();
    bank.add_to_manifest(STYLE_PART);
    bank.run(&["export", "student", "--out", "out"]).assert().success();
    let workflow = read(bank.path("out/.github/workflows/check.yml"));
    assert!(workflow.contains("\n      - run: rustup component add rustfmt\n"), "{workflow}");
    let kata = kata::course::Course::open(&bank.path("course")).unwrap().kata("bank").unwrap();
    let setup = kata::internals::gradescope_autograder(&kata, &[], 0).unwrap().remove("setup.sh").unwrap();
    assert!(
        String::from_utf8(setup).unwrap().contains("\ncargo fmt --version || rustup component add rustfmt\n")
    );
}

#[test]
fn a_student_goes_from_init_to_pack() {
    let bank = Bank::new();
    bank.run(&["init"]).assert().success();
    assert_eq!(bank.leaks("work"), [""; 0]);
    bank.run(&["list"]).assert().success().stdout(contains("not started"));
    bank.run(&["hint", "jar"])
        .assert()
        .success()
        .stdout(contains("`jar` has no hints. Start with `jar::adds_up`"));

    write(
        bank.path("work/bank/src/lib.rs"),
        "pub mod coin;\npub mod jar;\nmod maths;\npub use maths::doubled;\n",
    );
    write(bank.path("work/bank/src/maths.rs"), "pub fn doubled(cents: u32) -> u32 { cents << 1 }\n");
    write(bank.path("work/bank/src/jar/mod.rs"), jar());
    std::fs::remove_file(bank.path("work/bank/src/coin.rs")).unwrap();
    write(bank.path("work/bank/src/coin/mod.rs"), coin());
    bank.run(&["init"]).assert().success().stdout(contains("Nothing was changed"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["test", "--offline", "--test", "jar"])
        .current_dir(bank.path("work/bank"))
        .env_remove("CARGO_TARGET_DIR");
    cargo.assert().success().stdout(contains("2 passed"));

    let holds = "Cargo.toml, src/coin/mod.rs, src/jar/mod.rs, src/lib.rs, src/maths.rs.";
    let said = stdout(&mut bank.run(&["pack"]), 0);
    assert!(kata::internals::joined(said.split_whitespace(), " ").contains(holds), "{said}");
    assert_full(&graded(&mut bank.run(&["check", "work/bank.zip"])));

    bank.run(&["reset"]).assert().success();
    assert_eq!(bank.leaks("work/bank/src"), [""; 0]);
    assert!(!bank.path("work/bank/src/coin/mod.rs").exists());
    assert_eq!(read(bank.path("work/.kata/backups/bank-1/src/coin/mod.rs")), coin());
}

#[test]
fn a_class_is_graded_in_any_layout_and_a_hand_written_equality_is_held() {
    let bank = Bank::new();
    bank.solve_in("class/s1/week 1/");
    for (name, text) in [("lib.rs", lib()), ("coin.rs", coin()), ("mod.rs", jar().replace("+=", "="))] {
        write(bank.path("class/s2").join(name), text);
    }
    bank.solve_in("class/s3/");
    let equal = "impl PartialEq for Coin { fn eq(&self, _: &Coin) -> bool { true } }";
    write(bank.path("class/s3/src/coin.rs"), coin().replace(", PartialEq", "").replace("10", "1") + equal);
    write(bank.path("class/s4.rs"), lib());
    let sandbox = (!cfg!(target_os = "linux")).then_some("--no-sandbox");
    bank.run(&["grade", "class", "--kata", "bank", "--out", "out"]).args(sandbox).assert().success();
    bank.run(&["grade", "class/s3", "--kata", "bank", "--out", "none"])
        .args(sandbox)
        .assert()
        .code(2)
        .stderr(contains("one submission"));

    let class = Class { folder: bank.0 };
    let rows = class.table("grades.csv", &["student", "score", "status"]);
    assert_eq!(rows, ["s1|10|final", "s2|6|final", "s3|10|waits for marks", "s4|4|final"]);
    let attention = class.table("grades.csv", &["attention"]);
    let leads = attention.iter().map(|cell| cell.contains("src/coin.rs:7: `Coin::eq` ignores what"));
    assert_eq!(Vec::from_iter(leads), [false, false, true, false]);
    let page = read(class.path("out/report.html"));
    assert!(page.contains(r#""name":"src/jar/mod.rs""#) && page.contains(r#""pairs":[]"#));
}

#[test]
fn a_library_that_a_student_adds_to_a_program_is_built() {
    let bank = Bank::new();
    let manifest = "format = 2\ntitle = 'One'\nfiles = ['src/main.rs']\n[[part]]\nid = 'one'\npoints = 1\ntests = ['is_one']\n";
    write(bank.path("course/checks/one/kata.toml"), manifest);
    write(bank.path("course/skeleton/one/Cargo.toml"), "[package]\nname = 'one'\nedition = '2021'\n");
    let program =
        "fn one() -> u8 { todo!() }\nfn main() {}\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n";
    write(bank.path("course/skeleton/one/src/main.rs"), program);
    write(bank.path("one/src/main.rs"), program.replace("todo!()", "one::ONE"));
    write(bank.path("one/src/lib.rs"), "pub const ONE: u8 = 1;\n");
    assert_full(&graded(&mut bank.run(&["check", "one"])));
}

#[test]
fn github_annotates_only_files_that_the_repository_has() {
    let bank = Bank::new();
    bank.solve_in("ann/");
    replace_in(bank.path("ann/src/lib.rs"), "cents * 2", "cents");
    replace_in(bank.path("ann/src/jar/mod.rs"), "+=", "=");
    let log = stdout(&mut bank.run(&["check", "ann", "--format", "github"]), 1);
    assert!(log.contains("::error file=ann/src/lib.rs,title=doubling"), "{log}");
    assert!(log.contains("::error file=ann/tests/jar.rs,line=13,"), "{log}");
}

#[test]
fn a_students_copy_holds_no_secret_and_grades_the_public_checks_alike() {
    for bank in [Bank::new(), Bank::new().without_reference()] {
        bank.add_to_manifest(DRIVER_PARTS);
        write(bank.path("course/checks/bank/drivers.rs"), DRIVERS);
        bank.run(&["export", "student", "--out", "out"]).assert().success();
        assert_eq!(bank.leaks("out"), [""; 0]);
        let copy = read(bank.path("out/.kata/course/checks/bank/kata.toml"));
        assert!(!copy.contains("hidden"), "{copy}");
        assert_eq!(copy.matches("withheld_weight = 1.0").count(), 3);

        bank.solve_in("out/bank/");
        replace_in(bank.path("out/bank/src/jar/mod.rs"), "+=", "=");
        let public = |grade: kata::result::Grade| -> Vec<_> {
            let checks = grade.parts.into_iter().flat_map(|part| part.checks).filter(|check| !check.hidden);
            checks.map(|check| (check.id, check.status, check.message)).collect()
        };
        let students = graded(kata(&bank.path("out")).arg("check"));
        assert_eq!(students.score, 2.0 + 1.0);
        assert_eq!(public(students), public(graded(&mut bank.run(&["check", "out/bank"]))));
        kata(&bank.path("out")).args(["verify", "--course", ".kata/course"]).assert().code(2);
    }
}

/// The scripts need root, as they have on the platform. The grader is put in place, so `setup.sh` need not build it.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root"]
fn gradescopes_setup_builds_the_katas_crates_ahead() {
    use std::os::unix::fs::PermissionsExt;
    for bank in [Bank::new(), Bank::new().without_reference()] {
        std::fs::set_permissions(bank.path(""), PermissionsExt::from_mode(0o755)).unwrap();
        let manifest = bank.path("course/skeleton/bank/Cargo.toml");
        write(&manifest, read(&manifest) + "[dependencies]\nitoa = \"1\"\n");
        bank.run(&["export", "gradescope"]).assert().success();
        let zip = std::fs::File::open(bank.path("autograder.zip")).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(bank.path("source")).unwrap();
        std::fs::create_dir_all(bank.path("home/bin")).unwrap();
        std::fs::copy(KATA, bank.path("home/bin/kata")).unwrap();
        let script = |name: &str| {
            let mut command = Command::new(bank.path("source").join(name));
            command.env("KATA_HOME", bank.path("home")).env("KATA_AUTOGRADER", bank.path(""));
            command.env("CARGO_NET_OFFLINE", "true");
            command
        };
        script("setup.sh").assert().success();

        bank.solve_in("submission/");
        replace_in(
            bank.path("submission/src/coin.rs"),
            "10",
            "itoa::Buffer::new().format(10).parse().unwrap()",
        );
        // With an empty home, cargo has no crate to build from.
        script("run_autograder").env("CARGO_HOME", bank.path("empty")).assert().success();
        let results: serde_json::Value =
            serde_json::from_str(&read(bank.path("results/results.json"))).unwrap();
        assert_eq!(results["score"], 10.0);
    }
}
