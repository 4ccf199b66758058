//! Fills the marked regions of a handout from `kata.toml` and the snapshots, so that they can't disagree.

use super::{Demand, Files, Kata, MethodGroup};
use crate::text::joined;

const OPEN: &str = "<!-- kata:";
const CLOSE: &str = "<!-- /kata -->";

/// What a student gets: the skeleton's files, with the handouts filled in.
pub fn skeleton_files(kata: &Kata) -> Files {
    let files = kata.folder("skeleton").map(|(name, bytes)| match str::from_utf8(bytes) {
        Ok(text) if name.ends_with(".md") => (name.to_owned(), filled(kata, text).into_bytes()),
        _ => (name.to_owned(), bytes.to_vec()),
    });
    files.collect()
}

fn filled(kata: &Kata, handout: &str) -> String {
    let (mut text, mut rest) = (String::new(), handout);
    while let Some((before, marked)) = rest.split_once(OPEN)
        && let Some((what, region)) = marked.split_once(" -->")
        && let Some((old, after)) = region.split_once(CLOSE)
    {
        let new = region_text(kata, what).map_or(old.to_owned(), |new| format!("\n{new}"));
        text += &format!("{before}{OPEN}{what} -->{new}{CLOSE}");
        rest = after;
    }
    text + rest
}

fn region_text(kata: &Kata, what: &str) -> Option<String> {
    match what.split_once(' ') {
        Some(("dialogue", name)) => Some(format!("```text\n{}```\n", kata.snapshot(name)?)),
        None if what == "points" => Some(points(kata)),
        None if what == "methods" => Some(methods(kata)),
        _ => None,
    }
}

fn points(kata: &Kata) -> String {
    let mut table = "| part | points |\n|---|---|\n".to_owned();
    for part in &kata.parts {
        let remark = match (part.extra, part.is_manual()) {
            (true, _) => " extra",
            (_, true) => ", marked by the instructor",
            _ => "",
        };
        table += &format!("| `{}` | {}{remark} |\n", part.id, part.points);
    }
    let total: f64 = kata.parts.iter().filter(|part| !part.extra).map(|part| part.points).sum();
    table + &format!("| total | {} |\n", crate::text::rounded(total))
}

fn methods(kata: &Kata) -> String {
    let mut list = String::new();
    for rule in &kata.rules {
        let Demand::Methods { allow, groups } = &rule.demand else { continue };
        list += &format!("- {}\n", joined(allow.iter().map(|name| format!("`{name}`")), ", "));
        list.extend(groups.iter().map(|group| match group {
            MethodGroup::Numbers => "- the methods of numbers, such as `pow` and `abs`\n",
            MethodGroup::Conversions => {
                "- the conversions that the compiler suggests, such as `try_into` and `copied`\n"
            }
            MethodGroup::Options => {
                "- methods that only `Option` and `Result` have, such as `unwrap_or_else`\n"
            }
            MethodGroup::Rand => "- the methods of `rand`, such as `random_range` and `sample`\n",
        }));
    }
    if list.is_empty() { "Any method may be used.\n".to_owned() } else { list }
}
