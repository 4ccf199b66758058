//! `.vscode/settings.json`: has rust-analyzer load every kata, and run the grader on each save.

use crate::course::Kata;
use crate::syntax::{self, span};
use ra_ap_syntax::SyntaxToken;
use serde_json::json;

pub(crate) const EDITOR_SETTINGS: &str = ".vscode/settings.json";
const PROJECTS: &str = "rust-analyzer.linkedProjects";
const COMMAND: &str = "rust-analyzer.check.overrideCommand";

/// How a work folder starts the grader: by its name if it is installed, and else as the program that runs now.
pub(super) fn running_grader() -> Vec<String> {
    let running = std::env::current_exe().ok().filter(|_| crate::files::on_path("kata").is_none());
    vec![running.map_or("kata".to_owned(), |path| path.to_string_lossy().into_owned())]
}

/// The settings with what these katas need. `present` is the file as it is, and all that it has stays.
/// `grader` is the command that starts the grader.
pub(crate) fn editor_settings(present: Option<&str>, katas: &[&Kata], grader: &[String]) -> String {
    let mut text = present.filter(|text| !text.trim().is_empty()).unwrap_or("{\n}\n").to_owned();
    let command = [grader, &["check", "--format", "cargo"].map(str::to_owned)].concat();
    for (key, value) in [(PROJECTS, json!([])), (COMMAND, json!(command))] {
        if position(&text, key).is_none() {
            insert_first(&mut text, 0, "{", &format!("\n  {}: {value}", json!(key)));
        }
    }
    for kata in katas.iter().rev() {
        // The katas of single files are members of the workspace at the top, and a package stands alone.
        let manifest = if kata.package().is_some() {
            format!("{}/Cargo.toml", kata.id)
        } else {
            "Cargo.toml".to_owned()
        };
        if let (Some(key), None) = (position(&text, PROJECTS), position(&text, &manifest)) {
            insert_first(&mut text, key + 2, "[", &json!(manifest).to_string());
        }
    }
    text
}

/// The file may have comments, so it is no JSON. Its strings and comments are as Rust's.
fn tokens(text: &str) -> Vec<SyntaxToken> {
    syntax::tokens(&syntax::parse(text.trim_start_matches('\u{feff}'))).collect()
}

/// The number of the token that is this string.
fn position(text: &str, string: &str) -> Option<usize> {
    tokens(text).iter().position(|token| token.text() == format!("\"{string}\""))
}

/// Adds an item at the start of the object or the list that this token opens. Any other token leaves the text as it is.
fn insert_first(text: &mut String, token: usize, opening: &str, item: &str) {
    let tokens = tokens(text);
    let Some([open, next, ..]) =
        tokens.get(token..).filter(|rest| rest.first().is_some_and(|it| it.text() == opening))
    else {
        return;
    };
    let comma = if ["}", "]"].contains(&next.text()) { "" } else { "," };
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    text.insert_str(mark + span(open.text_range()).end, &format!("{item}{comma}"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_students_own_settings_and_comments_stay() {
        let kata = crate::course::Course::shipped().kata("rps").unwrap();
        let extended = |text: &str| editor_settings(Some(text), &[&kata], &["kata".to_owned()]);
        let own = "\u{feff}// {mine}\r\n{\"files.exclude\": {\"a//b\": true}, /* [ */ \"rust-analyzer.linkedProjects\": [\"x\"],}";
        let command = "{\n  \"rust-analyzer.check.overrideCommand\": [\"kata\",\"check\",\"--format\",\"cargo\"],\"files";
        assert_eq!(extended(own), own.replace("{\"files", command).replace("[\"x", "[\"Cargo.toml\",\"x"));
        assert_eq!(extended(&extended(own)), extended(own));
        assert_eq!(extended("not settings"), "not settings");
    }
}
