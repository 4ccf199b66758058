//! A kata as students may have it. It is built from what is known to be public, not by taking out what is secret.

use crate::build::Workshop;
use crate::course::{CHECKS, Check, Course, Files, Kata, Kind, Mistakes, handout};
use crate::error::{Error, Result};
use crate::judge::ANSWERS_FILE;
use crate::pipeline::{Grader, Options};
use crate::read::Submission;
use crate::result::PartStatus;
use crate::syntax;
use crate::syntax::reach::mentions_name;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use toml::{Table, Value};

fn public_checks(kata: &Kata) -> impl Iterator<Item = &Check> {
    kata.parts.iter().flat_map(|part| &part.checks).filter(|check| !check.hidden)
}

fn tables<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> {
    table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_table_mut)
}

/// Without comments, and with the weight of each part's hidden checks in their place.
fn manifest(kata: &Kata) -> Table {
    let mut manifest: Table =
        kata.text("checks", "kata.toml").unwrap_or_default().parse().unwrap_or_default();
    for (entry, part) in tables(&mut manifest, "part").zip(&kata.parts) {
        let withheld: f64 = part.checks.iter().filter(|check| check.hidden).map(|check| check.weight).sum();
        if let Some(checks) = entry.get_mut("check").and_then(Value::as_array_mut).filter(|_| withheld > 0.0)
        {
            checks.retain(|check| check.get("hidden") != Some(&Value::Boolean(true)));
            entry.insert("withheld_weight".to_owned(), withheld.into());
        }
    }
    manifest
}

/// Just what judging the public checks calls. Their cases are recorded, so the code that made them goes too.
fn checks_code(kata: &Kata, code: &str) -> String {
    let items: Vec<SyntaxNode> =
        syntax::parse(code).children().filter(|item| !syntax::is_test_code(item)).collect();
    let judging = public_checks(kata).flat_map(|check| {
        check.hooks().into_iter().filter(|hook| Some(*hook) != check.cases.generator.as_ref())
    });
    let wanted: Vec<&String> = judging.chain(kata.parts.iter().flat_map(|part| &part.accepts)).collect();
    let is_needed = |item: &SyntaxNode, kept: &[&SyntaxNode]| match syntax::name_of(item) {
        Some(name) => wanted.contains(&&name) || kept.iter().any(|user| mentions_name(user, &name)),
        None if item.kind() == SyntaxKind::IMPL => {
            let own = kept
                .iter()
                .filter_map(|other| syntax::name_of(other))
                .chain(kata.types.iter().map(|ty| ty.name.clone()));
            let header = item.children().filter(|child| child.kind() == SyntaxKind::PATH_TYPE);
            own.into_iter().any(|name| header.clone().any(|ty| mentions_name(&ty, &name)))
        }
        None => item.kind() == SyntaxKind::USE,
    };
    let mut kept: Vec<&SyntaxNode> = Vec::new();
    while let Some(item) = items.iter().find(|item| !kept.contains(item) && is_needed(item, &kept)) {
        kept.push(item);
    }
    let mut text = crate::text::joined(items.iter().filter(|item| kept.contains(item)), "\n\n") + "\n";
    let mut generators: std::collections::BTreeSet<&String> =
        public_checks(kata).flat_map(|check| &check.cases.generator).collect();
    generators.retain(|name| kept.iter().all(|item| syntax::name_of(item).as_ref() != Some(name)));
    text.extend(
        generators
            .iter()
            .map(|name| format!("\n/// Its cases are in {ANSWERS_FILE}.\npub fn {name}() {{}}\n")),
    );
    text
}

fn mistakes(grader: &Grader, kata: &Kata) -> Result<Mistakes> {
    let mut mistakes = Vec::new();
    for part in &kata.parts {
        mistakes.extend(grader.known_mistakes(part)?);
    }
    for known in &mut mistakes {
        let hidden =
            kata.part(&known.part).into_iter().flat_map(|part| &part.checks).filter(|check| check.hidden);
        hidden.for_each(|check| drop(known.symptoms.remove(&check.id)));
    }
    mistakes.retain(|known| !known.symptoms.is_empty());
    Ok(Mistakes { format: Mistakes::FORMAT, mistakes })
}

pub fn copy(workshop: &Workshop, kata: &Kata) -> Result<Kata> {
    if kata.reference().is_none() {
        return Err(super::no_reference(kata));
    }
    let grader = Grader::new(workshop, kata);
    let skeleton = grader.grade(&Submission::of(kata.skeleton()), &Options::default())?;
    if let Some(solved) = skeleton.parts.iter().find(|part| part.status == PartStatus::Pass) {
        return Err(Error::Usage(format!(
            "{} has `{}` solved; put the stub back before you hand it out",
            kata.path("skeleton", &solved.file),
            solved.id
        )));
    }
    let mut manifest = manifest(kata);
    let mut checks = Files::from([
        ("kata.toml".to_owned(), manifest.to_string().into_bytes()),
        (ANSWERS_FILE.to_owned(), grader.key.public_answers()?),
        (Mistakes::FILE.to_owned(), mistakes(&grader, kata)?.to_json().into_bytes()),
    ]);
    checks.extend(
        kata.text("checks", CHECKS).map(|code| (CHECKS.to_owned(), checks_code(kata, code).into_bytes())),
    );
    for name in tables(&mut manifest, "rule").filter_map(|rule| rule.get("original")?.as_str()) {
        checks.extend(kata.text("checks", name).map(|text| (name.to_owned(), text.into())));
    }
    let snapshots = public_checks(kata).filter_map(|check| {
        let Kind::Dialogue { snapshot } = &check.kind else { return None };
        let name = format!("{snapshot}.snap");
        Some((name.clone(), kata.text("snapshots", &name)?.into()))
    });
    let folders =
        [("checks", checks), ("snapshots", snapshots.collect()), ("skeleton", handout::skeleton_files(kata))];
    let files = folders.into_iter().flat_map(|(folder, files)| {
        files.into_iter().map(move |(name, bytes)| (kata.path(folder, &name), bytes))
    });
    Course { folder: None, files: files.collect() }.kata(&kata.id)
}
