//! Writes commands that a user can paste.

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
