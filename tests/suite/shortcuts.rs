//! What makes a check quick does run, and changes no result. Parts share nothing, with any number of workers.

use crate::support::*;
use kata::internals::samples;
use kata::pipeline::{Grader, Options};

/// Lotto with a `generate_numbers` that needs a stand-in, and this statement before the draw of its caller.
fn with_stand_in(statement: &str) -> Handin {
    let handin = Handin::of("lotto").replacing("balls.sample(rng, num.unwrap_or(5))", "todo!()");
    let draw = "let mut numbers = generate_numbers(rng, limit, num);";
    replace_in(handin.path("extra.rs"), draw, &format!("{statement}\n{draw}"));
    handin
}

#[test]
fn a_stand_in_that_is_called_often_has_its_answers_read_ahead() {
    // This reference tells how often its process has called it, and answers are read ahead by a second process.
    let counting = "CALLS.fetch_add(1, Relaxed) + 1 + 0 * rand::Rng::next_u32(rng)";
    let reference = format!(
        "use std::sync::atomic::{{AtomicU32, Ordering::Relaxed}};
         static CALLS: AtomicU32 = AtomicU32::new(0);
         fn count(rng: &mut rand_pcg::Pcg64) -> u32 {{ {counting} }}
         fn tenth(rng: &mut rand_pcg::Pcg64) -> u32 {{ for _ in 1..10 {{ count(rng); }} count(rng) }}\n"
    );
    let course = Tiny::new(&reference, "count", &[("", "1")]);
    let check = Tiny::check("examples", &[("", "10")]);
    course.add_to_manifest(&format!("[[part]]\nid = 'tenth'\npoints = 1\nuses = ['count']\n{check}"));
    let student =
        reference.replace(counting, "todo!()").replace("} count(rng)", "} panic!(\"got {}\", count(rng))");
    // The first process has answered eight calls.
    let said = said(&course.grade(&student), "tenth");
    assert!(said.contains("got 2"), "{said}");
}

#[test]
fn an_answer_that_was_read_ahead_is_the_one_that_the_grader_gives() {
    // Of two calls with the same generator, the first takes the answer that was read ahead, and the second has to ask.
    let twice = "let same = || generate_numbers(&mut rng.clone(), limit, num); let first = same();
                 if num == Some(2) { assert_eq!(first, same()); }
                 return [generate_numbers(rng, limit, num), vec![rng.random_range(1..=super_limit)]].concat();";
    assert_eq!(lost(&with_stand_in(twice).grade()), ["generate_numbers"]);
}

#[test]
fn answers_that_were_read_ahead_count_as_calls() {
    let calls = |count: u32| {
        let once = format!(
            "if limit == Some(1) {{ for _ in 1..{count} / 5 {{ generate_numbers(rng, None, None); }} }}"
        );
        with_stand_in(&once).grade()
    };
    // That case is repeated 5 times, and the limit is 25,000.
    assert_eq!(lost(&calls(25_000)), ["generate_numbers"]);
    assert!(said(&calls(25_005), "generate_numbers_super").contains("again and again"));
}

#[test]
fn a_wrong_helper_gets_one_grade_with_any_number_of_workers() {
    let kata = kata::course::Course::shipped().kata("lotto").unwrap();
    let builder = builder();
    let grader = Grader::new(&builder, &kata);
    let mut wrong_helpers = samples(&kata).unwrap();
    wrong_helpers
        .retain(|it| ["wrong/count-ignored.rs", "wrong/order-matters.rs"].contains(&it.name.as_str()));
    assert_eq!(wrong_helpers.len(), 2);
    for sample in wrong_helpers {
        let submission = kata::internals::submission(sample.sources);
        let built = kata::internals::build(&grader, &submission).unwrap();
        // One worker judges the helpers first, and eight start every part at once.
        let [in_order, at_once] = [1, 8].map(|workers| {
            kata::internals::judge(&grader, &submission, &built, &Options { workers, ..Options::default() })
                .unwrap()
        });
        assert_eq!(lost(&in_order).len(), 1);
        assert_eq!(in_order.parts, at_once.parts);
    }
}

#[test]
fn a_part_sees_nothing_that_an_earlier_part_has_left() {
    let kata = kata::course::Course::shipped().kata("lotto").unwrap();
    let builder = builder();
    let grader = Grader::new(&builder, &kata);
    let only = vec!["lotto_prize".to_owned(), "generate_numbers".to_owned()];
    for state in [
        "{ use std::sync::atomic::*; static N: AtomicU32 = AtomicU32::new(0); N.fetch_add(1, Ordering::Relaxed) }",
        "std::collections::HashSet::from([1, 2, 3, 4, 5, 6, 7, 8])",
        "std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())",
    ] {
        let mut sources = kata::internals::reference(&kata).unwrap();
        let text = sources.get_mut("lotto.rs").unwrap();
        *text = text
            .replace("let mut matches = 0;", "state(); let mut matches = 0;")
            .replace("let balls =", "panic!(\"{:?}\", state()); let balls =");
        *text += &format!("fn state() -> impl std::fmt::Debug {{ {state} }}");
        let submission = kata::internals::submission(sources);
        let built = kata::internals::build(&grader, &submission).unwrap();
        let [alone, apart] = [1, 2].map(|workers| {
            let options = Options { workers, only: only.clone(), ..Options::default() };
            kata::internals::judge(&grader, &submission, &built, &options).unwrap()
        });
        assert!(said(&alone, "generate_numbers").contains("panics"), "{}", in_full(&alone));
        assert_eq!(alone.parts, apart.parts, "{state}");
    }
}

#[test]
fn memory_that_one_part_has_leaked_does_not_fail_the_next() {
    let code = "fn one() -> u32 { 1 }\nfn two() -> u32 { 2 }\n";
    let course = Tiny::new(code, "one", &[("", "1")]);
    course.add_to_manifest(&format!(
        "[[part]]\nid = 'two'\npoints = 1\n{}",
        Tiny::check("examples", &[("", "2")])
    ));
    let kata = kata::course::Course::open(&course.path("")).unwrap().kata("tiny").unwrap();
    let builder = builder();
    // Each takes more than half of the limit.
    let leaking = code.replace("{ ", "{ vec![0_u8; 150 << 20].leak(); ");
    let submission = kata::internals::submission([("tiny.rs".to_owned(), leaking)].into());
    let options = Options { workers: 1, ..Options::default() };
    assert_full(&Grader::new(&builder, &kata).grade(&submission, &options).unwrap());
}

/// The names in a program or a library of the compiled copies of a generic function. Each ends in a hash, which
/// tells the crate that has compiled it.
#[cfg(target_os = "linux")]
fn instances_of(function: &str, file: &std::path::Path) -> std::collections::BTreeSet<String> {
    let symbols = stdout(assert_cmd::Command::new("nm").args(["--defined-only", "-j"]).arg(file), 0);
    symbols.lines().filter(|symbol| symbol.contains(function)).map(str::to_owned).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn a_probe_takes_usual_generic_code_from_the_libraries() {
    let code = "fn one(rng: &mut rand_pcg::Pcg64) -> u32 {
        let list: Vec<NUMBER> = vec![rand::RngExt::random_range(rng, 1..2)];
        u32::from(list.binary_search(&1).is_ok())
    }";
    let course = Tiny::new(&code.replace("NUMBER", "u32"), "one", &[("", "1")]);
    let kata = kata::course::Course::open(&course.path("")).unwrap().kata("tiny").unwrap();
    let builder = builder();
    let libraries = std::path::Path::new(CACHE).join(kata::internals::libraries_entry(&builder));
    for (number, is_usual) in [("u32", true), ("i8", false)] {
        let sources = [("tiny.rs".to_owned(), code.replace("NUMBER", number))];
        let submission = kata::internals::submission(sources.into());
        let built = kata::internals::build(&Grader::new(&builder, &kata), &submission).unwrap();
        for (function, library) in [("random_range", "libkata.rlib"), ("13binary_search", "libkata_std.rlib")]
        {
            let used = instances_of(function, kata::internals::executable(&built));
            assert!(!used.is_empty(), "{function}");
            assert_eq!(
                used.is_subset(&instances_of(function, &libraries.join(library))),
                is_usual,
                "{used:?}"
            );
        }
    }
}

/// Cargo only warns of a profile for a crate that is not there, as after a dependency has changed its name.
#[test]
fn each_crate_that_a_profile_optimises_is_built() {
    let manifest: toml::Table = read(repo("Cargo.toml")).parse().unwrap();
    let lock = read(repo("Cargo.lock"));
    for profile in ["dev", "release"] {
        let settings = manifest["profile"][profile]["package"].as_table().unwrap();
        let crates = Vec::from_iter(settings.iter().filter(|(name, _)| *name != "*"));
        assert!(!crates.is_empty());
        for (name, setting) in crates {
            assert!(setting["opt-level"].as_integer() > Some(0), "{name}");
            assert!(lock.contains(&format!("name = \"{name}\"")), "{name}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_katas_own_code_is_compiled_once_for_the_same_files_and_a_students_each_time() {
    use crate::imported::{Imported, LIB, RIGHT};
    use std::os::unix::fs::MetadataExt;
    let test = "#[test] fn two() { assert_eq!(ex::f(2).to_string(), include_str!(\"four.txt\")); }";
    let imported =
        Imported::with_solution("", &[("tests/t.rs", test), ("tests/four.txt", "4")], &[(LIB, RIGHT)]);
    let course = imported.folder.path().join("course");
    let builder = builder();
    // The builds are kept, so that no file gets the number of an earlier one.
    let mut builds = Vec::new();
    let mut tests_built_from = |code: &str| {
        let kata = kata::course::Course::open(&course).unwrap().kata("ex").unwrap();
        let submission = kata::internals::submission([(LIB.to_owned(), code.to_owned())].into());
        builds.push(kata::internals::build(&Grader::new(&builder, &kata), &submission).unwrap());
        let tests = kata::internals::executable(builds.last().unwrap()).with_file_name("tests_t_rs");
        tests.metadata().unwrap().ino()
    };
    let first = tests_built_from(RIGHT);
    assert_eq!(tests_built_from(RIGHT), first);
    let students = RIGHT.replace("n * 2", "n + n");
    assert_ne!(tests_built_from(&students), tests_built_from(&students));
    write(course.join("skeleton/ex/tests/four.txt"), "5");
    assert_ne!(tests_built_from(RIGHT), first);
}
