//! Validates each `[[rule]]`. A new kind of rule gets an arm in [`kind`].

use super::entries::{RuleEntry, RuleKindName};
use super::parse::{self, Checked, ManifestError};
use crate::course::{Kata, Part, Rule, RuleKind, Subject};
use crate::syntax::{self, Signature};

/// Gives each rule to its parts. `defined` is every function of the reference.
pub(super) fn add_all(entries: &[RuleEntry], kata: &mut Kata, defined: &[Signature]) -> Checked<()> {
    for (at, entry) in entries.iter().enumerate() {
        if !(0.0..1.0).contains(&entry.keeps) {
            return Err(ManifestError::at(&entry.id, "`keeps` must be a share: 0 or more, and below 1"));
        }
        for id in &entry.parts {
            let of_code =
                kata.parts.iter().filter(|part| matches!(part.subject, Subject::Function | Subject::AllCode));
            parse::position(id, "a part that grades code", of_code.map(|part| &part.id))?;
        }
        let has_rule = |part: &Part| entry.parts.iter().any(|id| *id.get_ref() == part.id);
        // A report lists a rule among the checks.
        let checks = kata.parts.iter().filter(|part| has_rule(part)).flat_map(|part| &part.checks);
        let taken =
            entries[..at].iter().map(|earlier| earlier.id.get_ref()).chain(checks.map(|check| &check.id));
        let id = parse::new_id(&entry.id, taken)?;
        let rule =
            Rule { id, keeps: entry.keeps, kind: kind(entry, kata, defined)?, help: entry.help.clone() };
        for part in kata.parts.iter_mut().filter(|part| has_rule(part)) {
            part.rules.push(rule.clone());
        }
    }
    Ok(())
}

/// What the rule asks for, with the keys that its kind needs.
fn kind(entry: &RuleEntry, kata: &Kata, defined: &[Signature]) -> Checked<RuleKind> {
    let original = original_code(entry, kata)?;
    match entry.kind {
        RuleKindName::NoWords => {
            let Some(words) = entry.words.clone() else { return Err(missing(entry, "words")) };
            Ok(RuleKind::NoWords(words))
        }
        RuleKindName::Methods => {
            let Some(allow) = entry.allow.clone() else { return Err(missing(entry, "allow")) };
            Ok(RuleKind::Methods { allow, groups: entry.groups.clone() })
        }
        RuleKindName::Repair => {
            let Some(original) = original else { return Err(missing(entry, "original")) };
            require_each_part_in(&original, entry)?;
            Ok(RuleKind::Repair { original })
        }
        RuleKindName::Loop => Ok(RuleKind::Loop),
        RuleKindName::Calls => Ok(RuleKind::Calls(functions(entry, kata, defined)?)),
        RuleKindName::Imports => Ok(RuleKind::Imports(functions(entry, kata, defined)?)),
        RuleKindName::AnotherWay => {
            Ok(RuleKind::AnotherWay { functions: functions(entry, kata, defined)?, original })
        }
    }
}

fn missing(entry: &RuleEntry, key: &str) -> ManifestError {
    ManifestError::at(&entry.id, format!("a rule of this kind needs `{key}`"))
}

/// In a package they may be any, such as the `spawn` of the standard library.
fn functions(entry: &RuleEntry, kata: &Kata, defined: &[Signature]) -> Checked<Vec<String>> {
    let Some(listed) = &entry.functions else { return Err(missing(entry, "functions")) };
    if kata.package().is_some() {
        return Ok(listed.iter().map(|name| syntax::last_name(name.get_ref()).to_owned()).collect());
    }
    listed.iter().map(|name| Ok(parse::reference_function(name, defined)?.name.clone())).collect()
}

/// The text of the file that `original` names, if the rule has that key.
fn original_code(entry: &RuleEntry, kata: &Kata) -> Checked<Option<String>> {
    let Some(name) = &entry.original else { return Ok(None) };
    match kata.text("checks", name.get_ref()) {
        Some(code) => Ok(Some(code.to_owned())),
        None => Err(ManifestError::at(name, format!("create {}", kata.path("checks", name.get_ref())))),
    }
}

fn require_each_part_in(original: &str, entry: &RuleEntry) -> Checked<()> {
    let root = syntax::parse(original);
    for part in &entry.parts {
        if syntax::function(&root, part.get_ref()).is_none() {
            return Err(ManifestError::at(
                part,
                "put this function, as the skeleton has it, in the rule's `original`",
            ));
        }
    }
    Ok(())
}
