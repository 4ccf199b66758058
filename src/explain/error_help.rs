//! Our own advice on a compile error, where the compiler can't know the cause or words it for experts.

use super::old_rand;
use crate::course::GIVEN;
use crate::repair::draft::{Draft, Rejected};
use crate::result::Remark;

/// The advice for all of this code, with no repeats.
pub(crate) fn advice(draft: &Draft, causes: &[&Rejected]) -> Vec<String> {
    let mut all = Vec::new();
    for code in causes {
        let mut found = old_rand::explanations(draft, code);
        found.extend(code.errors.iter().filter_map(reserved_word));
        // A package may have a module of that name, which is the student's own.
        if !code.unit.file.contains('/') {
            found.extend(code.errors.iter().filter_map(missing_in_given));
        }
        for advice in found {
            if !all.contains(&advice) {
                all.push(advice);
            }
        }
    }
    all
}

/// A variable with a name such as `gen`. After a dot, the name is a method's, and not the student's choice.
fn reserved_word(error: &Remark) -> Option<String> {
    let (_, rest) = error.message.split_once("reserved keyword `")?;
    let (word, _) = rest.split_once('`')?;
    let place = error.place.as_ref()?;
    let before: String = place.code.chars().take(place.column - 1).collect();
    if before.trim_end().ends_with('.') {
        return None;
    }
    Some(format!("`{word}` is a reserved word in Rust, so it can't be a name. Choose another name."))
}

fn missing_in_given(error: &Remark) -> Option<String> {
    let says_so = |text: &String| text.contains("in `given`") || text.contains("in module `given`");
    if !says_so(&error.message) && !says_so(&error.label) && !error.label.contains("in `crate::given`") {
        return None;
    }
    Some(format!(
        "Grading uses the original {GIVEN}. If you added something to your copy, move it to your own file."
    ))
}
