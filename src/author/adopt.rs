//! Makes a difference that `kata compare` has found an ordinary hidden check of the kata.

use crate::calls::{ADOPTED_TESTS, Difference};
use crate::compiler::Builder;
use crate::course::{Course, Kata, MANIFEST, Part};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::judge::{Options, Reach};
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::syntax;
use crate::text::joined;
use std::cmp::Reverse;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, value};

pub(crate) struct Adoption {
    pub part: String,
    /// The files that change, in the order in which to write them. After any of them, the kata still loads.
    pub files: Vec<(String, String)>,
}

/// It is an error unless the reference passes the new check.
pub(crate) fn adopt(builder: &Builder, kata: &Kata, difference: &Difference) -> Result<Adoption> {
    let part = part_of(builder, kata, &difference.function)?;
    let path = kata.path("checks", MANIFEST);
    let cannot_edit =
        || Error::Usage(format!("can't add to the part `{}` in {path}; write it as a [[part]]", part.id));
    let mut manifest: DocumentMut =
        kata.text("checks", MANIFEST).and_then(|it| it.parse().ok()).ok_or_else(cannot_edit)?;
    let number = kata.parts.iter().position(|it| it.id == part.id).ok_or_else(Error::bug)?;
    let entry = manifest["part"].get_mut(number).and_then(Item::as_table_like_mut).ok_or_else(cannot_edit)?;
    let mut files = Vec::new();
    if let Some(package) = kata.package() {
        let name = format!("{}_{}", syntax::last_name(&difference.function).to_lowercase(), difference.id);
        let id = format!("{}::{name}", syntax::file_name(ADOPTED_TESTS).trim_end_matches(".rs"));
        let list = entry.entry("hidden_tests").or_insert(value(Array::new()));
        list.as_array_mut().ok_or_else(cannot_edit)?.push(id);
        files.push((
            kata.path("skeleton", ADOPTED_TESTS),
            with_test(kata, &package.crate_name, &name, difference),
        ));
    } else {
        add_example(entry, difference).ok_or_else(cannot_edit)?;
    }
    files.push((path, manifest.to_string()));
    require_reference_passes(builder, kata, &files, difference)?;
    Ok(Adoption { part: part.id.clone(), files })
}

/// The part that is named after the function, or else the one whose checks are most about it.
fn part_of<'a>(builder: &Builder, kata: &'a Kata, function: &str) -> Result<&'a Part> {
    if let Some(part) = kata.part(syntax::last_name(function)).filter(|part| !part.is_manual()) {
        return Ok(part);
    }
    let (grader, options) = (Grader::new(builder, kata), Options::default());
    let reference = Submission::of(kata.required_reference()?.clone());
    let built = grader.build(&reference, &options)?;
    let reach = Reach::new(&reference, &built);
    let rank = |part: &&Part| {
        let reaches = |check| reach.functions(part, check).iter().any(|it| it.name == function);
        let count = part.checks.iter().filter(|check| reaches(check)).count();
        let has_tests = part.checks.iter().any(|check| check.runs_code());
        Reverse((count > 0, has_tests, !part.extra, count * 100 / part.checks.len().max(1), count))
    };
    kata.parts.iter().filter(|part| !part.is_manual()).min_by_key(rank).ok_or_else(Error::bug)
}

fn with_test(kata: &Kata, library: &str, name: &str, difference: &Difference) -> String {
    let start = format!(
        "//! The tests that `kata compare --adopt` has added. You may edit them.\n\nuse {library}::*;\n"
    );
    let text = kata.text("skeleton", ADOPTED_TESTS).unwrap_or(&start);
    if syntax::function(&syntax::parse(text), name).is_some() {
        return text.to_owned();
    }
    format!("{text}\n#[test]\nfn {name}() {{\n    {}\n}}\n", joined(&difference.test, "\n    "))
}

fn add_example(part: &mut dyn TableLike, difference: &Difference) -> Option<()> {
    let (args, returns) = &difference.example;
    let example = InlineTable::from_iter([("args", args.as_str()), ("returns", returns.as_str())]);
    let mut check = Table::new();
    check["id"] = value(&difference.id);
    check["title"] = value("is right in a case that is easy to miss");
    check["kind"] = value("examples");
    check["hidden"] = value(true);
    check["examples"] = value(Array::from_iter([example]));
    if let Some(tolerance) = difference.tolerance {
        check["tolerance"] = value(tolerance);
    }
    match part.get_mut("check")? {
        Item::ArrayOfTables(checks) => checks.push(check),
        other => other.as_array_mut()?.push(check.into_inline_table()),
    }
    Some(())
}

fn require_reference_passes(
    builder: &Builder,
    kata: &Kata,
    files: &[(String, String)],
    difference: &Difference,
) -> Result<()> {
    let mut all: Files = kata.files.clone();
    all.extend(files.iter().map(|(path, text)| (path.clone(), text.clone().into_bytes())));
    let changed = Course::of(all).kata(&kata.id)?;
    let reference = Submission::of(changed.required_reference()?.clone());
    let grade = Grader::new(builder, &changed).run_checks(&reference, &Options::default())?.grade;
    let Some(failed) = grade.parts.iter().flat_map(|part| part.failed()).next() else { return Ok(()) };
    Err(Error::Usage(format!(
        "{} is not adopted, because the reference would fail `{}`: {}\nIf the reference has changed, run `kata compare` \
         again. Or write the test yourself, from this:\n  {}",
        difference.id,
        failed.id,
        failed.message,
        joined(&difference.test, "\n  ")
    )))
}
