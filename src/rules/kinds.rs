//! The kinds of rule. Each has a title, perhaps some help, and one function that finds its offences.

use super::inspector::{FileToken, Offence, PartCode, is_loop};
use super::method_calls;
use super::shape::{self, Approach};
use crate::course::{MethodGroup, RuleKind};
use crate::syntax::{Definition, DefinitionIndex, Outline, Sources};
use crate::text::joined;
use ra_ap_syntax::SyntaxKind;

/// The title of the rule's check. It completes the sentence "The function ...".
pub(crate) fn title(kind: &RuleKind) -> String {
    match kind {
        RuleKind::NoWords(words) => format!("does not use {}", quoted(words, " or ")),
        RuleKind::Methods { .. } => "uses only the methods taught so far".to_owned(),
        RuleKind::Repair { .. } => "is fixed, not rewritten".to_owned(),
        RuleKind::Loop => "uses a loop".to_owned(),
        RuleKind::Calls(functions) => format!("uses {}", quoted(functions, " and ")),
        RuleKind::Imports(_) => "imports the functions, and does not define them again".to_owned(),
        RuleKind::AnotherWay { functions, .. } => {
            format!("does not call or copy {}", quoted(functions, " or "))
        }
    }
}

/// The advice for every rule of this kind. A kata can add its own.
pub(super) fn help(kind: &RuleKind) -> Option<&'static str> {
    match kind {
        RuleKind::Methods { .. } => Some("The handout lists the methods that you may use."),
        RuleKind::Repair { .. } => {
            Some("You may only change expressions and move braces. `kata reset` brings back the original.")
        }
        RuleKind::Imports(_) => Some("Import the function with `use`, or call it by its full path."),
        RuleKind::AnotherWay { .. } => Some("Get the same results in a different way."),
        RuleKind::NoWords(_) | RuleKind::Loop | RuleKind::Calls(_) => None,
    }
}

/// The places where the code breaks the rule. Empty if it keeps the rule.
pub(super) fn offences<'a>(kind: &RuleKind, code: &PartCode<'a>) -> Vec<Offence<'a>> {
    match kind {
        RuleKind::NoWords(words) => no_words(code, words),
        RuleKind::Methods { allow, groups } => methods(code, allow, groups),
        RuleKind::Repair { original } => repair(code, original),
        RuleKind::Loop => uses_loop(code),
        RuleKind::Calls(functions) => calls(code, functions),
        RuleKind::Imports(functions) => imports(code, functions),
        RuleKind::AnotherWay { functions, original } => another_way(code, functions, original.as_deref()),
    }
}

/// `no-words`: the code has none of these words.
fn no_words<'a>(code: &PartCode<'a>, words: &[String]) -> Vec<Offence<'a>> {
    let mut offences = Vec::new();
    for at in &code.tokens {
        let word = at.token.text();
        if words.iter().any(|forbidden| forbidden == word) {
            offences.push(Offence {
                at: at.clone(),
                remark: format!("you used `{word}`, which this exercise does not allow"),
                tag: word.to_owned(),
            });
        }
    }
    offences
}

/// `methods`: the code calls only the methods that are named, or are in one of the groups.
fn methods<'a>(code: &PartCode<'a>, allow: &[String], groups: &[MethodGroup]) -> Vec<Offence<'a>> {
    let mut offences = Vec::new();
    for call in method_calls::find(code.index, code.own_calls, &code.tokens) {
        let is_named = allow.iter().any(|allowed| allowed == call.name());
        let is_in_group =
            groups.iter().any(|group| method_calls::contains(*group, call.name(), call.compares_two));
        // Only in single files is the compiler asked whose method it is.
        let is_own = |it: &Definition| it.is_method() && it.name == call.name();
        let may_be_own = code.kata.package().is_some() && code.index.definitions.iter().any(is_own);
        if !is_named && !is_in_group && !may_be_own {
            let remark = format!("`{}` has not been taught yet", call.at.token);
            offences.push(Offence { at: call.at, remark, tag: String::new() });
        }
    }
    offences
}

/// `repair`: the function has the same kinds of statement as in `original`.
fn repair<'a>(code: &PartCode<'a>, original: &str) -> Vec<Offence<'a>> {
    let Some(change) = shape::first_change(code.index, code.function, original) else {
        return Vec::new();
    };
    let at = FileToken { file: &code.function.file, token: change.token };
    vec![Offence { at, remark: change.remark, tag: String::new() }]
}

/// `loop`: the code has a loop.
fn uses_loop<'a>(code: &PartCode<'a>) -> Vec<Offence<'a>> {
    if code.tokens.iter().any(|at| is_loop(&at.token)) {
        return Vec::new();
    }
    let remark = "your code has no `for`, `while` or `loop`".to_owned();
    Vec::from_iter(Offence::by(code.function, remark, String::new()))
}

/// `calls`: the code calls each of these functions, and does not define them again.
fn calls<'a>(code: &PartCode<'a>, functions: &[String]) -> Vec<Offence<'a>> {
    let mut offences = Vec::new();
    for name in functions {
        if !code.mentions(name) {
            let remark = format!("your code never calls `{name}`");
            offences.extend(Offence::by(code.function, remark, format!("uncalled:{name}")));
        }
    }
    offences.extend(imports(code, functions));
    offences
}

/// `imports`: the part's file does not define these functions, unless the kata puts them there.
fn imports<'a>(code: &PartCode<'a>, functions: &[String]) -> Vec<Offence<'a>> {
    let mut offences = Vec::new();
    for found in &code.index.definitions {
        let name = &found.name;
        if found.file != code.function.file
            || found.node.kind() != SyntaxKind::FN
            || !functions.contains(name)
        {
            continue;
        }
        let belongs_here = match code.kata.package() {
            None => code.kata.function(name).is_some_and(|declared| declared.file == found.file),
            Some(_) => {
                let given = Outline::of(&code.kata.skeleton);
                // A function that the skeleton lacks may be the student's to write.
                let is_elsewhere = given.has(name) && given.named(name).all(|it| it.file != found.file);
                found.is_method() || !is_elsewhere
            }
        };
        if !belongs_here {
            let remark = format!("`{name}` is defined again");
            offences.extend(Offence::by(found, remark, format!("redefined:{name}")));
        }
    }
    offences
}

/// `another-way`: the code neither calls nor copies any of these functions.
fn another_way<'a>(code: &PartCode<'a>, functions: &[String], original: Option<&str>) -> Vec<Offence<'a>> {
    let original = Sources::from([(String::new(), original.unwrap_or_default().to_owned())]);
    let original = DefinitionIndex::without_tests(&original);
    let approach = Approach::of(code.index, &code.tokens);
    for other in functions {
        let is_reached = code.reached.iter().any(|definition| definition.name == *other);
        if is_reached || code.mentions(other) {
            let remark = format!("your code calls `{other}`");
            return Vec::from_iter(Offence::by(code.function, remark, format!("calls:{other}")));
        }
        if approach.copies(code.index, other) || approach.copies(&original, other) {
            let remark = format!("your code works the same way as `{other}`");
            return Vec::from_iter(Offence::by(code.function, remark, format!("copies:{other}")));
        }
    }
    Vec::new()
}

fn quoted(names: &[String], separator: &str) -> String {
    joined(names.iter().map(|name| format!("`{name}`")), separator)
}
