//! How each system spells the path of a source file, and a word of a command that a user can paste.

/// The name that we know a file by, such as `src/x.rs`, from the one in a compiler's message or a panic.
///
/// The compiler joins a module's path as it is written, with the system's separator: `src\x.rs`, or `src/./x.rs`.
pub fn source_name(as_compiled: &str) -> String {
    let mut steps: Vec<&str> = Vec::new();
    for step in as_compiled.split(['/', '\\']).filter(|step| *step != ".") {
        if step == ".." && steps.last().is_some_and(|last| !["", ".."].contains(last)) {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}

/// The text as one word for the user's shell, quoted if it needs that.
pub fn shell_word(text: &str) -> String {
    if !cfg!(windows) {
        return shlex::try_quote(text).unwrap_or_default().into_owned();
    }
    if text.chars().all(|c| c.is_alphanumeric() || "\\/:._-".contains(c)) {
        return text.to_owned();
    }
    format!("\"{text}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_path_gives_one_name() {
        for spelling in ["src/a/x.rs", r"src\a\x.rs", r"src/a\x.rs", "./src/a/./x.rs", r"tests\..\src/a/x.rs"]
        {
            assert_eq!(source_name(spelling), "src/a/x.rs");
        }
        for outside in ["../../src/x.rs", "/src/x.rs", "/../src/x.rs", ""] {
            assert_eq!(source_name(outside), outside);
        }
    }
}
