//! Validates the settings of clippy and rustfmt.

use super::entries::{LintsEntry, Name};
use super::parse::{Checked, ManifestError};
use crate::course::{LintPrice, Linter};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

/// The `[lints]` table of a `Cargo.toml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CargoLints {
    rust: BTreeMap<String, CargoLevel>,
    clippy: BTreeMap<String, CargoLevel>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CargoLevel {
    Plain(String),
    Ranked {
        level: String,
        #[serde(default)]
        priority: i8,
    },
}

impl CargoLints {
    /// The flags that cargo would give to clippy, the lowest priority first.
    fn flags(&self) -> Vec<String> {
        let mut by_priority: BTreeMap<i8, Vec<String>> = BTreeMap::new();
        for (prefix, lints) in [("", &self.rust), ("clippy::", &self.clippy)] {
            for (name, setting) in lints {
                let (level, priority) = match setting {
                    CargoLevel::Plain(level) => (level, 0),
                    CargoLevel::Ranked { level, priority } => (level, *priority),
                };
                let flag = if level == "allow" { "-A" } else { "-W" };
                by_priority.entry(priority).or_default().push(format!("{flag}{prefix}{name}"));
            }
        }
        by_priority.into_values().flatten().collect()
    }
}

/// Clippy with the package's own levels, and then these. `allow` comes last, so it can make exceptions to a group.
pub(super) fn clippy(cargo: &CargoLints, deny: &[Name], allow: &[Name]) -> Checked<Linter> {
    let mut flags = cargo.flags();
    for (flag, names) in [("-W", deny), ("-A", allow)] {
        for name in names {
            flags.push(format!("{flag}{}", lint_name(name)?));
        }
    }
    Ok(Linter::Clippy { flags })
}

fn lint_name(name: &Name) -> Checked<&str> {
    let text = name.get_ref();
    let own_name = text.strip_prefix("clippy::").unwrap_or(text);
    if own_name.is_empty() || !own_name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
        return Err(ManifestError::at(
            name,
            "name one lint, such as \"clippy::needless_return\" or \"dead_code\"",
        ));
    }
    Ok(text)
}

pub(super) fn price(spanned: &Spanned<LintsEntry>, cargo: &CargoLints) -> Checked<LintPrice> {
    let entry = spanned.get_ref();
    let refuse = |message: &str| Err(ManifestError::at(spanned, message));
    if ![entry.points, entry.most].iter().all(|points| (0.0..1e6).contains(points)) {
        return refuse("`points` and `most` must be numbers, 0 or more");
    }
    let mut linters = Vec::new();
    if entry.clippy != Some(false) {
        linters.push(clippy(cargo, &entry.deny, &entry.allow)?);
    } else if !entry.allow.is_empty() || !entry.deny.is_empty() {
        return refuse("`allow` and `deny` do nothing with `clippy = false`; remove them");
    }
    if entry.rustfmt != Some(false) {
        linters.push(Linter::Rustfmt);
    }
    if linters.is_empty() {
        return refuse("both tools are off; turn one on, or remove [lints]");
    }
    Ok(LintPrice { linters, points: entry.points, most: entry.most })
}
