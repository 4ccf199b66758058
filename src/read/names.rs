//! What a file's name says: whether it is code, and which of a kata's files it is named after.

/// How well a file fits one of the kata's, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    ExactName,
    AlteredName,
    Contents,
}

/// The file's extension with its dot, or empty.
pub(super) fn extension_of(file: &str) -> &str {
    &file[file.rfind('.').unwrap_or(file.len())..]
}

pub(super) fn stem_of(file: &str) -> &str {
    &file[..file.len() - extension_of(file).len()]
}

/// Whether the name is that of a Rust file, however an editor saved it.
pub(super) fn may_be_code(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    name.contains(".rs") || name.ends_with(".txt")
}

pub(super) fn is_editors_backup(path: &str) -> bool {
    [".bak", ".orig", ".bk", "~"].iter().any(|end| path.ends_with(end))
}

/// Whether `name` is `file` with what browsers, editors and course platforms add, as `Game (1).rs.txt` is `game.rs`.
fn is_altered(name: &str, file: &str) -> bool {
    let name = name.trim().to_lowercase();
    let file = file.to_lowercase();
    let (stem, extension) = (stem_of(&file), extension_of(&file));
    let Some(added) = name.trim_start_matches("copy of ").strip_prefix(stem) else { return false };
    let is_digit = |c: char| c.is_ascii_digit();
    // `part12.rs` is not a copy of `part1.rs`.
    if stem.ends_with(is_digit) && added.starts_with(is_digit) {
        return false;
    }
    let has_extension = added.contains(extension) || (extension == ".rs" && added.ends_with(".txt"));
    let rest = added.trim_end_matches(".txt").replace(extension, "").replace("copy", "");
    has_extension && rest.chars().all(|c| is_digit(c) || " ()-_.".contains(c))
}

pub(super) fn fit_by_name(name: &str, file: &str) -> Option<Fit> {
    if name == file {
        Some(Fit::ExactName)
    } else if is_altered(name, file) {
        Some(Fit::AlteredName)
    } else {
        None
    }
}

/// The one of `files` that `name` is named after. The longest wins, so `part2.rs` is not a copy of `part.rs`.
pub(super) fn named_after<'a>(name: &str, files: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fitting = files.into_iter().filter(|file| fit_by_name(name, file).is_some());
    fitting.max_by_key(|file| (*file == name, file.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decorations_come_off_a_name() {
        for name in [
            "Lotto (1).rs",
            "lotto.rs.txt",
            "LOTTO.RS",
            "lotto-2.rs",
            "lotto - Copy (2).rs",
            "Copy of lotto.rs",
            "lotto.rs.rs",
            "lotto.txt",
            "lotto.rs (1).txt",
        ] {
            assert!(is_altered(name, "lotto.rs"), "{name}");
        }
        for name in ["lotto", "lotto.zip", "lotto.rs.bak", "lotto_test.rs"] {
            assert!(!is_altered(name, "lotto.rs"), "{name}");
        }
    }

    #[test]
    fn a_number_in_a_katas_own_name_counts() {
        let owner = |name| named_after(name, ["part1.rs", "part2.rs", "task.rs", "task2.rs"]);
        assert_eq!(owner("part2.rs"), Some("part2.rs"));
        assert_eq!(owner("Part1-2.rs"), Some("part1.rs"));
        assert_eq!(owner("task2 (1).rs"), Some("task2.rs"));
        assert_eq!((owner("part12.rs"), owner("part3.rs")), (None, None));
    }
}
