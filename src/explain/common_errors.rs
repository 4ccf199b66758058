//! A sentence or two on the compile errors that beginners meet most, with the names of their own code in it.

use crate::result::Remark;
use crate::syntax::split_into_words;

/// The crates that come with Rust, and the other words that a path may start with.
const KNOWN_STARTS: [&str; 7] = ["std", "core", "alloc", "crate", "self", "super", "given"];

pub(super) fn explanation(error: &Remark) -> Option<String> {
    python_habit(error)
        .or_else(|| comma_in_number(error))
        .or_else(|| ownership(error))
        .or_else(|| text_types(error))
        .or_else(|| missing_derive(error))
        .or_else(|| missing_crate(error))
}

/// The first name that the text has between backticks.
fn quoted(text: &str) -> Option<&str> {
    text.split('`').nth(1)
}

/// Whether these two pieces of code meet at the comma of a number such as `10,000`.
pub(super) fn has_thousands(before: &str, rest: &str) -> bool {
    let digits = rest.strip_prefix(',').map(|after| after.bytes().take_while(u8::is_ascii_digit).count());
    before.ends_with(|c: char| c.is_ascii_digit()) && digits == Some(3)
}

fn comma_in_number(error: &Remark) -> Option<String> {
    let line = &error.place.as_ref().filter(|_| matches!(error.number(), None | Some("E0061")))?.code;
    let has_one = line.match_indices(',').any(|(at, _)| has_thousands(&line[..at], &line[at..]));
    has_one.then(|| "A number has no commas in Rust. Write `10_000` or `10000`, and not `10,000`.".to_owned())
}

fn ownership(error: &Remark) -> Option<String> {
    let name = quoted(&error.message).unwrap_or("the value").trim_start_matches('*');
    Some(match error.number()? {
        "E0382" => format!(
            "A value has one owner. `{name}` was moved to a new owner, so it can't be used after that. \
             Pass `&{name}` there to only lend it, or use it before the move."
        ),
        "E0499" => format!(
            "Only one part of your code can change `{name}` at a time. Finish with the first `&mut` before you take another."
        ),
        "E0502" | "E0503" | "E0506" => format!(
            "`{name}` can't be changed while another part of your code still reads it, such as a loop or a reference. \
             Finish reading first, and then change it."
        ),
        "E0505" => format!("`{name}` can't be moved while a reference to it is still used. Move it after that last use."),
        "E0507" => "This value is only borrowed, so you can't take it away from its owner. Use a reference to it, with `&`, or make a copy, with `.clone()`.".to_owned(),
        "E0597" => format!(
            "`{name}` is dropped at the `}}` that ends its block, but a reference to it is used later. \
             Declare `{name}` before that block, or keep the value itself and not a reference."
        ),
        "E0515" => format!(
            "`{name}` is dropped when the function ends, so a reference to it would point at nothing. Return the value itself."
        ),
        "E0716" => "This value has no name, so it is dropped at the end of the line. Keep it with `let`, and then borrow it.".to_owned(),
        "E0106" => "A reference borrows from something, and Rust can't tell from what. \
             Use a type that owns its value, such as `String` for `&str`, or add a lifetime.".to_owned(),
        _ => return None,
    })
}

fn text_types(error: &Remark) -> Option<String> {
    let marked = error.place.as_ref()?.marked();
    let is_short =
        marked.len() <= 30 && marked.matches(['(', '{']).count() == marked.matches([')', '}']).count();
    let value = if is_short { format!("`{marked}`") } else { "This value".to_owned() };
    if error.label.starts_with("expected `String`, found `&str`") {
        return Some(format!(
            "{value} is a `&str`, which borrows text, and a `String` owns its text. `.to_string()` makes one."
        ));
    }
    if error.label.starts_with("expected `&str`, found `String`") {
        return Some(format!(
            "{value} is a `String`, which owns its text, and a `&str` borrows text. A `&` in front borrows it."
        ));
    }
    let joins_borrowed = error.message.starts_with("cannot add `") && error.message.contains("` to `&str`");
    joins_borrowed.then(|| "A `&str` can't grow. Join texts with `format!(\"{a}{b}\")`.".to_owned())
}

/// For a test's error, the compiler's own fix is missing, since the type is in another crate.
fn missing_derive(error: &Remark) -> Option<String> {
    let needed = if error.message.starts_with("binary operation `==`") {
        "PartialEq"
    } else if error.message.contains("doesn't implement `Debug`") {
        "Debug"
    } else {
        return None;
    };
    let has_fix = error.help.iter().any(|help| help.contains("derive") || help.contains("restricting"));
    (!has_fix).then(|| format!("If this type is your own, add `#[derive({needed})]` above it."))
}

/// The compiler offers an import where the name is a module of Rust's own.
fn missing_crate(error: &Remark) -> Option<String> {
    let said = format!("{} {}", error.message, error.label);
    let name = quoted(said.split_once("unresolved module or unlinked crate ")?.1)?;
    let is_import = error.place.as_ref()?.code.trim_start().starts_with("use ");
    if KNOWN_STARTS.contains(&name) || (!is_import && error.help.iter().any(|help| help.contains("use "))) {
        return None;
    }
    Some(format!(
        "Grading does not have a crate `{name}`. It has only the crates that came with the exercise, even if you add one to \
         Cargo.toml. If `{name}` is your own module, write `crate::{name}`."
    ))
}

fn python_habit(error: &Remark) -> Option<String> {
    let line = error.place.as_ref()?.code.as_str();
    // Every second piece is inside a string.
    let outside_strings: String = line.split('"').step_by(2).collect();
    let code = outside_strings.split("//").next()?.trim();
    if error.number().is_some() {
        return missing_python_name(error, code);
    }
    let words: Vec<&str> = split_into_words(code).collect();
    if code
        .match_indices('#')
        .any(|(at, _)| !code[at + 1..].starts_with(['[', '!']) && !code[..at].ends_with('r'))
    {
        return Some("A comment starts with `//` in Rust, and not with `#`.".to_owned());
    }
    if words.contains(&"elif") {
        return Some("Rust has no `elif`. Write `else if`.".to_owned());
    }
    if !words.contains(&"for")
        && let Some((before, after)) = code.split_once(" in ")
    {
        let not = if before.ends_with(" not") { "!" } else { "" };
        let item = before.trim_end_matches(" not").rsplit(' ').next()?.trim_start_matches('(');
        let list = after
            .split(['{', ';'])
            .next()?
            .split(" &&")
            .next()?
            .split(" ||")
            .next()?
            .trim_end_matches([':', ' ']);
        return Some(format!(
            "Rust has `in` only in a `for` loop. To look for a value, write `{not}{list}.contains(&{item})`."
        ));
    }
    if code.ends_with(':') && ["if", "else", "for", "while"].contains(words.first()?) {
        return Some("A block goes between `{` and `}` in Rust. It does not start with `:`.".to_owned());
    }
    None
}

fn missing_python_name(error: &Remark, code: &str) -> Option<String> {
    let name = quoted(&error.message).filter(|_| error.message.starts_with("cannot find"))?;
    let inside = || {
        Some(code.split_once(&format!("{name}("))?.1.rsplit_once(')')?.0.trim()).filter(|it| !it.is_empty())
    };
    Some(match name {
        "range" => match inside()?.split(',').map(str::trim).collect::<Vec<&str>>()[..] {
            [end] => format!("Rust has no `range`. Write `0..{end}`."),
            [start, end] => format!("Rust has no `range`. Write `{start}..{end}`."),
            _ => "Rust has no `range`. Write `(start..end).step_by(step)`.".to_owned(),
        },
        "len" => format!("`len` is a method in Rust. Write `{}.len()`.", inside()?.split(')').next()?),
        "True" | "False" => format!("Rust writes it in small letters: `{}`.", name.to_lowercase()),
        _ => return None,
    })
}
