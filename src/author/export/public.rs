//! A kata as students may have it. It is built from what is known to be public, not by taking out what is secret.

use crate::calls::Recorded;
use crate::compiler::Builder;
use crate::course::package::DRIVERS;
use crate::course::{
    CHECKS, Check, Comparison, Course, Kata, MANIFEST, Mistakes, Part, ReferenceFacts, handout,
};
use crate::error::{Error, Result};
use crate::files::{Files, under};
use crate::judge::key::is_instructors_copy;
use crate::judge::{ANSWERS_FILE, Options};
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::result::{PartGrade, PartStatus};
use crate::syntax::{self, mentions_name};
use crate::text::joined;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use std::collections::BTreeSet;
use toml_edit::{DocumentMut, Item, Table};

/// The student's copy of a kata.
pub(super) fn copy(builder: &Builder, kata: &Kata) -> Result<Kata> {
    require_solutions(kata)?;
    let grader = Grader::new(builder, kata);
    require_unsolved_skeleton(&grader, kata)?;
    let id = &kata.id;
    let mut files = under(&format!("checks/{id}"), checks_folder(&grader, kata)?);
    files.extend(under(&format!("snapshots/{id}"), snapshots_folder(kata)));
    files.extend(under(&format!("skeleton/{id}"), handout::skeleton_files(kata)));
    Course::of(files).kata(id)
}

/// Refuses to export from a copy that is itself a student's.
pub(super) fn require_solutions(kata: &Kata) -> Result<()> {
    if !is_instructors_copy(kata) {
        return Err(Error::Usage(format!(
            "this copy of {} has no solutions; export from the instructor's course, with --course",
            kata.id
        )));
    }
    Ok(())
}

fn require_unsolved_skeleton(grader: &Grader, kata: &Kata) -> Result<()> {
    let grade = grader.grade(&Submission::of(kata.skeleton.clone()), &Options::default())?;
    // A package's stubs may pass a whole part, but a function that passes is solved.
    let counts = |part: &&PartGrade| grade.passes_all() || kata.function_parts().any(|own| own.id == part.id);
    if let Some(solved) = grade.parts.iter().filter(counts).find(|part| part.status == PartStatus::Pass) {
        let path = kata.path("skeleton", &solved.file);
        return Err(Error::Usage(format!(
            "{path} has `{}` solved; put the stub back before you hand it out",
            solved.id
        )));
    }
    Ok(())
}

fn checks_folder(grader: &Grader, kata: &Kata) -> Result<Files> {
    let manifest = manifest(kata)?;
    let mut files = Files::new();
    files.insert(MANIFEST.to_owned(), manifest.to_string().into());
    files.insert(ANSWERS_FILE.to_owned(), grader.key.public_answers()?);
    files.insert(Mistakes::FILE.to_owned(), mistakes(grader, kata)?.to_json().into());
    if kata.reference.is_some() {
        let facts = kata.facts().public_json(kata, grader.fixed_warnings()?.clone());
        files.insert(ReferenceFacts::FILE.to_owned(), facts.into());
        files.insert(Recorded::FILE.to_owned(), Recorded::bytes(&grader.key)?);
    }
    if let Some(code) = kata.text("checks", CHECKS) {
        files.insert(CHECKS.to_owned(), checks_code(kata, code).into());
    }
    if let Some(drivers) = kata.split.public_drivers.clone() {
        files.insert(DRIVERS.to_owned(), drivers.into());
    }
    let Some(rules) = manifest.get("rule").and_then(Item::as_array_of_tables) else { return Ok(files) };
    for rule in rules {
        if let Some(name) = rule.get("original").and_then(Item::as_str)
            && let Some(code) = kata.text("checks", name)
        {
            files.insert(name.to_owned(), code.into());
        }
    }
    Ok(files)
}

fn snapshots_folder(kata: &Kata) -> Files {
    let mut files = Files::new();
    for calls in public_checks(kata).filter_map(|check| check.calls()) {
        let Comparison::Dialogue { snapshot } = &calls.comparison else { continue };
        let name = format!("{snapshot}.snap");
        if let Some(text) = kata.text("snapshots", &name) {
            files.insert(name, text.into());
        }
    }
    files
}

/// `kata.toml` without comments, and with the weight of each part's hidden checks in their place.
fn manifest(kata: &Kata) -> Result<DocumentMut> {
    let Some(mut manifest) = kata.text("checks", MANIFEST).and_then(without_comments) else {
        return Err(Error::Fault(format!("can't read {}", kata.path("checks", MANIFEST))));
    };
    if let Some(package) = manifest.get_mut("package").and_then(Item::as_table_like_mut) {
        package.remove("hidden_files");
        package.remove("public_files");
    }
    if let Some(entries) = manifest.get_mut("part").and_then(Item::as_array_of_tables_mut) {
        for (entry, part) in entries.iter_mut().zip(&kata.parts) {
            withhold_hidden_checks(entry, part);
        }
    }
    Ok(manifest)
}

/// A document made from the values alone. A comment may give an answer away, and none can get through this.
/// Each list of tables comes out as `[[..]]`, however the author wrote it.
fn without_comments(text: &str) -> Option<DocumentMut> {
    let values: toml::Table = text.parse().ok()?;
    values.to_string().parse().ok()
}

fn withhold_hidden_checks(entry: &mut Table, part: &Part) {
    let weight: f64 = part.checks.iter().filter(|check| check.is_withheld()).map(|check| check.weight).sum();
    entry.remove("hidden_tests");
    if let Some(checks) = entry.get_mut("check").and_then(Item::as_array_of_tables_mut) {
        let is_withheld = |id: &str| part.checks.iter().any(|check| check.id == id && check.is_withheld());
        checks.retain(|check| !check.get("id").and_then(Item::as_str).is_some_and(is_withheld));
    }
    if weight > 0.0 {
        entry["withheld_weight"] = toml_edit::value(weight);
    }
}

/// The known mistakes that a public check shows, each with its public symptoms only.
fn mistakes(grader: &Grader, kata: &Kata) -> Result<Mistakes> {
    let mut mistakes = Vec::new();
    for part in &kata.parts {
        mistakes.extend(grader.known_mistakes(part)?);
    }
    for known in &mut mistakes {
        let Some(part) = kata.part(&known.part) else { continue };
        for check in part.checks.iter().filter(|check| check.hidden) {
            known.symptoms.remove(&check.id);
        }
    }
    mistakes.retain(|known| !known.symptoms.is_empty());
    Ok(Mistakes { format: Mistakes::FORMAT, mistakes })
}

/// The checks that are not hidden, of every part.
fn public_checks(kata: &Kata) -> impl Iterator<Item = &Check> {
    kata.checks().filter(|check| !check.hidden)
}

/// The public share of `code`. The cases are recorded, so each function that made them becomes an empty one.
fn checks_code(kata: &Kata, code: &str) -> String {
    let kept = needed_items(kata, code);
    let mut text = joined(&kept, "\n\n") + "\n";
    let generators: BTreeSet<&str> =
        public_checks(kata).filter_map(|check| Some(check.calls()?.generator.as_ref()?.name())).collect();
    for name in generators {
        let is_kept = kept.iter().any(|item| syntax::name_of(item).as_deref() == Some(name));
        if !is_kept {
            text += &format!("\n/// Its cases are in {ANSWERS_FILE}.\npub fn {name}() {{}}\n");
        }
    }
    text
}

/// The names of the functions that the grader calls when it judges the public checks.
fn judging_hooks(kata: &Kata) -> Vec<&String> {
    let accepts = kata.parts.iter().flat_map(|part| &part.accepts);
    accepts
        .chain(public_checks(kata).flat_map(Check::judging_hooks))
        .map(|hook| &hook.signature.name)
        .collect()
}

/// Those functions and all that they need, in the order of the file.
fn needed_items(kata: &Kata, code: &str) -> Vec<SyntaxNode> {
    let mut items: Vec<SyntaxNode> =
        syntax::parse(code).children().filter(|item| !syntax::is_test_code(item)).collect();
    let hooks = judging_hooks(kata);
    let mut kept = Vec::new();
    while let Some(item) =
        items.iter().find(|item| !kept.contains(*item) && is_needed(item, &kept, &hooks, kata))
    {
        kept.push(item.clone());
    }
    items.retain(|item| kept.contains(item));
    items
}

fn is_needed(item: &SyntaxNode, kept: &[SyntaxNode], hooks: &[&String], kata: &Kata) -> bool {
    if let Some(name) = syntax::name_of(item) {
        return hooks.contains(&&name) || kept.iter().any(|user| mentions_name(user, &name));
    }
    if item.kind() == SyntaxKind::IMPL {
        let mut known: Vec<String> = kept.iter().filter_map(syntax::name_of).collect();
        known.extend(kata.types.iter().map(|ty| ty.name.clone()));
        let mut header = item.children().filter(|child| child.kind() == SyntaxKind::PATH_TYPE);
        return header.any(|ty| known.iter().any(|name| mentions_name(&ty, name)));
    }
    item.kind() == SyntaxKind::USE
}
