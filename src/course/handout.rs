//! Fills the marked regions of a handout from `kata.toml` and the snapshots, so that they can't disagree.

use super::{Kata, MethodGroup, RuleKind};
use crate::files::Files;
use crate::text::joined;
use std::collections::BTreeSet;

const OPEN: &str = "<!-- kata:";
const CLOSE: &str = "<!-- /kata -->";

/// What a student gets: the skeleton's files, with the handouts filled in and no hidden test.
pub fn skeleton_files(kata: &Kata) -> Files {
    let mut files = kata.split.public_files.clone();
    for (name, bytes) in &mut files {
        if name.ends_with(".md")
            && let Ok(text) = str::from_utf8(bytes)
        {
            *bytes = filled(kata, text).into_bytes();
        }
    }
    files
}

/// The handout with each marked region written anew. A region of an unknown kind is left as it is.
fn filled(kata: &Kata, handout: &str) -> String {
    let mut text = String::new();
    let mut rest = handout;
    while let Some((before, marked)) = rest.split_once(OPEN)
        && let Some((what, region)) = marked.split_once(" -->")
        && let Some((old, after)) = region.split_once(CLOSE)
    {
        let new = match region_text(kata, what) {
            Some(new) => format!("\n{new}"),
            None => old.to_owned(),
        };
        text += &format!("{before}{OPEN}{what} -->{new}{CLOSE}");
        rest = after;
    }
    text + rest
}

/// What belongs in the region that is marked `what`.
fn region_text(kata: &Kata, what: &str) -> Option<String> {
    if let Some(name) = what.strip_prefix("dialogue ") {
        return Some(format!("```text\n{}```\n", kata.snapshot(name)?));
    }
    match what {
        "points" => Some(points_table(kata)),
        "methods" => Some(methods_list(kata)),
        _ => None,
    }
}

fn points_table(kata: &Kata) -> String {
    let mut table = "| part | points |\n|---|---|\n".to_owned();
    for part in &kata.parts {
        let remark = if part.extra {
            " extra"
        } else if part.is_manual() {
            ", marked by the instructor"
        } else {
            ""
        };
        table += &format!("| `{}` | {}{remark} |\n", part.id, part.points);
    }
    let total: f64 = kata.parts.iter().filter(|part| !part.extra).map(|part| part.points).sum();
    table + &format!("| total | {} |\n", crate::text::rounded(total))
}

fn methods_list(kata: &Kata) -> String {
    let mut list = String::new();
    let mut listed = BTreeSet::new();
    for rule in kata.parts.iter().flat_map(|part| &part.rules).filter(|rule| listed.insert(&rule.id)) {
        let RuleKind::Methods { allow, groups } = &rule.kind else { continue };
        list += &format!("- {}\n", joined(allow.iter().map(|name| format!("`{name}`")), ", "));
        for group in groups {
            list += &format!("- {}\n", description(*group));
        }
    }
    if list.is_empty() {
        return "Any method may be used.\n".to_owned();
    }
    list
}

fn description(group: MethodGroup) -> &'static str {
    match group {
        MethodGroup::Numbers => "the methods of numbers, such as `pow` and `abs`",
        MethodGroup::Conversions => {
            "the conversions that the compiler suggests, such as `try_into` and `copied`"
        }
        MethodGroup::Options => "methods that only `Option` and `Result` have, such as `unwrap_or_else`",
        MethodGroup::Rand => "the methods of `rand`, such as `random_range` and `sample`",
    }
}
