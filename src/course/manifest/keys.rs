//! The keys that only one form of kata has, or that format 1 lacks. `docs/kata-toml.md` has the same table.

use super::parse::{Checked, ManifestError};
use crate::course::Form;
use toml::de::{DeTable, DeValue};

/// The form that a key needs.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Files,
    Package,
}

/// Each key is written with the tables around it. One with `=` is about that value only.
const FORM_OF_KEYS: [(&str, Needs); 17] = [
    ("rule.kind = repair", Needs::Files),
    ("part.uses", Needs::Files),
    ("part.accepts", Needs::Files),
    ("part.names", Needs::Files),
    ("part.fault", Needs::Files),
    ("part.check.stand_ins", Needs::Files),
    ("part.check.examples.script", Needs::Files),
    ("part.check.examples.typed", Needs::Files),
    ("package", Needs::Package),
    ("lints", Needs::Package),
    ("part.tests", Needs::Package),
    ("part.hidden_tests", Needs::Package),
    ("part.check.kind = test", Needs::Package),
    ("part.check.kind = compiles", Needs::Package),
    ("part.check.kind = program", Needs::Package),
    ("part.check.kind = clippy", Needs::Package),
    ("part.check.kind = rustfmt", Needs::Package),
];

const SINCE_FORMAT_2: [&str; 4] = ["near_miss", "show_solutions", "part.names", "part.fault.fix"];

/// Refuses the first key that can't work in a kata of this form and format.
pub(super) fn require_supported(manifest: &DeTable, form: &Form, format: u32) -> Checked<()> {
    let (own, why) = match form {
        Form::Files => (Needs::Files, "needs a kata that is a Cargo package; `kata import` makes one"),
        Form::Package(_) => {
            (Needs::Package, "works only in a kata of single files, and this is a package; remove it")
        }
    };
    for (key, _) in FORM_OF_KEYS.into_iter().filter(|(_, needs)| *needs != own) {
        refuse(manifest, key, why)?;
    }
    if format == 1 {
        for key in SINCE_FORMAT_2 {
            refuse(manifest, key, "needs `format = 2`")?;
        }
    }
    Ok(())
}

fn refuse(table: &DeTable, key: &str, why: &str) -> Checked<()> {
    let (name, rest) = key.split_once(['.', ' ']).unwrap_or((key, ""));
    let Some((written, value)) = table.iter().find(|(written, _)| written.get_ref() == name) else {
        return Ok(());
    };
    let is_refused = match (value.get_ref(), rest.strip_prefix("= ")) {
        (value, Some(refused)) => value.as_str() == Some(refused),
        (DeValue::Table(inner), None) if !rest.is_empty() => return refuse(inner, rest, why),
        (DeValue::Array(items), None) if !rest.is_empty() => {
            let mut tables = items.iter().filter_map(|item| item.get_ref().as_table());
            return tables.try_for_each(|inner| refuse(inner, rest, why));
        }
        (DeValue::Array(items), None) => !items.is_empty(),
        (_, None) => true,
    };
    if is_refused {
        return Err(ManifestError::at(written, format!("`{key}` {why}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_the_same_table() {
        let manual = include_str!("../../../docs/kata-toml.md");
        for (needs, start) in [(Needs::Files, "| single files |"), (Needs::Package, "| a package |")] {
            let row = manual.lines().find(|line| line.starts_with(start)).unwrap().replace('"', "");
            let keys = FORM_OF_KEYS.iter().filter(|(_, own)| *own == needs).map(|(key, _)| *key);
            assert!(row.split('`').skip(1).step_by(2).eq(keys), "{row}");
        }
    }
}
