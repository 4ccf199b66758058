//! Explains the panics that beginners meet most often.

use crate::syntax;
use ra_ap_syntax::SyntaxKind;

/// Some words of a panic's message, and the help for it. The first row that fits is used.
const HELP: [(&str, &str); 8] = [
    ("index out of bounds", "The first index of a list is 0, and the last is its length minus 1."),
    (
        "subtract with overflow",
        "The result is out of range. An unsigned type, like `usize`, can't go below 0.",
    ),
    ("with overflow", "The result is too large or too small for its type."),
    ("divide by zero", "Make sure that the number you divide by can't be 0."),
    (
        "Error { kind: Invalid",
        "The text is not a number of that type. It can't have spaces or letters, and some types have no negative numbers.",
    ),
    ("empty range", "The range must have at least one number: `1..1` has none, and `1..=1` has one."),
    (
        "kind: WouldBlock",
        "If your code starts a thread here, it has met the limit on memory. The stack of each thread counts.",
    ),
    ("PermissionDenied", "During grading, your code can open only the files that the exercise gives it."),
];

const NEWLINE: &str = "The text is not a number of that type. A line of input ends with a newline, as in \"1\\n\", and your \
    code does not remove it.";

/// The help for a panic with this message, if there is any. `source` is the file that it comes from.
pub(crate) fn help(message: &str, source: &str) -> Option<String> {
    if message.contains("Error { kind: Invalid") && keeps_newline(source) {
        return Some(NEWLINE.to_owned());
    }
    if let Some(length) = length_of_indexed_list(message) {
        return Some(valid_indexes(length));
    }
    let (_, help) = HELP.iter().find(|(words, _)| message.contains(words))?;
    Some((*help).to_owned())
}

/// Whether some function reads a line and parses it, with nothing in it that could remove the line's end.
fn keeps_newline(source: &str) -> bool {
    syntax::outermost(&syntax::parse(source), &[SyntaxKind::FN]).any(|function| {
        let words = syntax::words(&function);
        let has = |start: &str| words.iter().any(|word| word.starts_with(start));
        has("read_line")
            && has("parse")
            && !["trim", "strip_", "split", "pop", "replace"].into_iter().any(has)
    })
}

/// The length in "index out of bounds: the len is 3 but the index is 7".
fn length_of_indexed_list(message: &str) -> Option<u64> {
    let rest = message.strip_prefix("index out of bounds: the len is ")?;
    let (length, _) = rest.split_once(' ')?;
    length.parse().ok()
}

fn valid_indexes(length: u64) -> String {
    match length {
        0 => "The length is 0, so there is no valid index.".to_owned(),
        1 => "The length is 1, so the only valid index is 0.".to_owned(),
        2 => "The length is 2, so the valid indexes are 0 and 1.".to_owned(),
        _ => format!("The length is {length}, so the valid indexes are 0 to {}.", length - 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn help_for_length(length: u64) -> String {
        help(&format!("index out of bounds: the len is {length} but the index is 9"), "").unwrap()
    }

    #[test]
    fn a_bad_index_gets_the_valid_ones() {
        assert_eq!(help_for_length(0), "The length is 0, so there is no valid index.");
        assert_eq!(help_for_length(1), "The length is 1, so the only valid index is 0.");
        assert_eq!(help_for_length(2), "The length is 2, so the valid indexes are 0 and 1.");
        assert_eq!(help_for_length(5), "The length is 5, so the valid indexes are 0 to 4.");
    }

    #[test]
    fn a_message_without_a_length_gets_general_help_or_none() {
        assert!(help("index out of bounds", "").unwrap().starts_with("The first index"));
        assert_eq!(help("the ticket is lost", ""), None);
    }

    #[test]
    fn only_code_that_keeps_the_newline_hears_of_it() {
        let names_it = |body: &str| {
            help("ParseIntError { kind: InvalidDigit }", &format!("fn f() {{ {body} }}"))
                .unwrap()
                .contains("newline")
        };
        let bodies = ["read_line(&mut s); s.parse()", "read_line(&mut s); s.trim().parse()", "s.parse()"];
        assert_eq!(bodies.map(names_it), [true, false, false]);
    }
}
