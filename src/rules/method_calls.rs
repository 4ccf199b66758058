//! Finds the calls of library methods in code, however they are spelled, and knows those methods by their groups.
//!
//! It works on tokens, since a macro's arguments have no tree.

use super::inspector::FileToken;
use crate::course::MethodGroup;
use crate::syntax::{self, Definition, DefinitionIndex};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken, T, ast};
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

const PRIMITIVES: [&str; 17] = [
    "str", "char", "bool", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
    "isize", "f32", "f64",
];

/// The calls of methods that the student has defined: by file, the offset at which each call's name ends.
pub(crate) type OwnCalls = BTreeMap<String, BTreeSet<usize>>;

/// One call of a method.
pub(super) struct MethodCall<'a> {
    /// The method's name.
    pub(super) at: FileToken<'a>,
    /// Whether it is written as `a.max(b)` is, and not as `list.max()`.
    pub(super) compares_two: bool,
}

impl MethodCall<'_> {
    pub(super) fn name(&self) -> &str {
        self.at.token.text().trim_start_matches("r#")
    }
}

/// The calls among these tokens of methods that the student has not defined.
pub(super) fn find<'a>(
    index: &DefinitionIndex,
    own_calls: &OwnCalls,
    tokens: &[FileToken<'a>],
) -> Vec<MethodCall<'a>> {
    let aliases = LazyCell::new(|| type_aliases(tokens));
    let words = || (0..tokens.len()).map(|position| Word { tokens, position });
    let has_method_macro = words().any(Word::is_method_placeholder);
    let mut calls = Vec::new();
    for (word, at) in words().zip(tokens) {
        if at.token.kind() != T![ident] {
            continue;
        }
        let is_called_by_dot = word.is_called_by_dot();
        // Finding the aliases reads whole files, so it waits for a word that follows `::`.
        let has_qualifier = !word.qualifier().is_empty();
        let is_method = is_called_by_dot
            || (has_qualifier && word.is_function_of_type(&aliases))
            || (has_method_macro && word.is_list_method_in_macro());
        if !is_method || is_own(index, own_calls, at) {
            continue;
        }
        let compares_two =
            if is_called_by_dot { word.after(2) != ")" } else { word.qualifier() != "Iterator" };
        calls.push(MethodCall { at: at.clone(), compares_two });
    }
    calls
}

/// One token, seen among its neighbours. Inside a macro call, `::` is two tokens.
#[derive(Clone, Copy)]
struct Word<'a> {
    tokens: &'a [FileToken<'a>],
    position: usize,
}

impl<'a> Word<'a> {
    fn token(self) -> &'a SyntaxToken {
        &self.tokens[self.position].token
    }

    /// The text of an earlier token, or nothing.
    fn before(self, steps: usize) -> &'a str {
        self.position.checked_sub(steps).map_or("", |position| self.tokens[position].token.text())
    }

    /// The text of a later token, or nothing.
    fn after(self, steps: usize) -> &'a str {
        self.tokens.get(self.position + steps).map_or("", |at| at.token.text())
    }

    /// The `Vec` of `Vec::push`, or nothing.
    fn qualifier(self) -> &'a str {
        if self.before(1) == "::" {
            return self.before(2);
        }
        if self.before(1) == ":" && self.before(2) == ":" {
            return self.before(3);
        }
        ""
    }

    /// Whether it is the name in `list.push(..)` or `list.sum::<u32>()`.
    fn is_called_by_dot(self) -> bool {
        let follows_dot = self.before(1) == "." && self.before(2) != ".";
        let has_turbofish = self.after(1) == "::" || (self.after(1) == ":" && self.after(2) == ":");
        follows_dot && (self.after(1) == "(" || has_turbofish)
    }

    /// Whether it is the last name in `Vec::push` or `<[u8]>::sort`.
    fn is_function_of_type(self, aliases: &BTreeSet<String>) -> bool {
        let qualifier = self.qualifier();
        let follows_type = qualifier.starts_with(char::is_uppercase)
            || qualifier == ">"
            || PRIMITIVES.contains(&qualifier)
            || aliases.contains(qualifier);
        follows_type && !self.token().text().starts_with(char::is_uppercase)
    }

    /// Whether it is the `$` of `.$name(..)`, which makes a method of whatever word a macro is given.
    fn is_method_placeholder(self) -> bool {
        self.token().text() == "$" && matches!(self.before(1), "." | ":")
    }

    /// Whether it is the name of a list's method, and is handed to a macro.
    fn is_list_method_in_macro(self) -> bool {
        let is_in_macro = self.token().parent().is_some_and(|parent| parent.kind() == SyntaxKind::TOKEN_TREE);
        is_in_macro && is_list_method(self.token().text()) && self.before(1) != "$"
    }
}

/// The names made by `type` and by `use .. as` in the files that have these tokens.
fn type_aliases(tokens: &[FileToken]) -> BTreeSet<String> {
    let by_file = tokens.chunk_by(|one, next| one.file == next.file);
    let roots = by_file.filter_map(|own| own[0].token.parent_ancestors().last());
    roots
        .flat_map(|root| root.descendants())
        .filter(|node| matches!(node.kind(), SyntaxKind::TYPE_ALIAS | SyntaxKind::RENAME))
        .filter_map(|alias| syntax::name_of(&alias))
        .collect()
}

/// Whether the name is that of a method which the student has defined.
fn is_own(index: &DefinitionIndex, own_calls: &OwnCalls, name: &FileToken) -> bool {
    let end = syntax::span(name.token.text_range()).end;
    own_calls.get(name.file).is_some_and(|ends| ends.contains(&end))
        || is_recursive_call(&name.token)
        || implements_trait_method(index, name.token.text())
}

/// Whether it is `self.name(..)` or `Self::name(..)` inside the method of that name.
/// The compiler reports no such call.
fn is_recursive_call(name: &SyntaxToken) -> bool {
    let Some(method) = name.parent_ancestors().find(|node| node.kind() == SyntaxKind::FN) else {
        return false;
    };
    let is_own_type =
        method.ancestors().find_map(ast::Impl::cast).is_some_and(|block| block.trait_().is_none());
    let receiver = name.prev_token().and_then(|dot| dot.prev_token());
    is_own_type
        && syntax::name_of(&method).as_deref() == Some(name.text())
        && receiver.is_some_and(|receiver| matches!(receiver.text(), "self" | "Self"))
}

/// Whether the student has written this method, such as `next` or `fmt`, for one of the library's traits.
fn implements_trait_method(index: &DefinitionIndex, name: &str) -> bool {
    if is_list_method(name) {
        return false;
    }
    let is_for_trait = |method: &Definition| {
        method.node.ancestors().find_map(ast::Impl::cast).is_some_and(|block| block.trait_().is_some())
    };
    index.definitions.iter().any(|found| found.name == name && is_for_trait(found))
}

const NUMBERS: &str = "abs abs_diff pow powi powf sqrt isqrt exp ln log log2 log10 ilog2 ilog10 floor ceil round trunc \
    fract signum clamp rem_euclid div_euclid div_ceil is_multiple_of is_power_of_two is_positive is_negative is_nan \
    is_finite count_ones count_zeros leading_zeros trailing_zeros unsigned_abs cast_signed cast_unsigned midpoint \
    cmp partial_cmp total_cmp eq ne lt le gt ge add sub mul div rem neg next_multiple_of next_power_of_two ilog cbrt \
    recip hypot sin cos tan asin acos atan atan2 exp2 ln_1p mul_add to_degrees to_radians is_infinite copysign \
    is_sign_positive is_sign_negative leading_ones trailing_ones";
const NUMBER_PREFIXES: [&str; 5] = ["checked_", "saturating_", "wrapping_", "overflowing_", "strict_"];
const CONVERSIONS: &str = "into from try_into try_from copied cloned as_slice as_mut_slice as_ref as_mut as_str as_deref \
    to_owned to_string borrow borrow_mut deref iter_mut default";
const OPTIONS: &str = "unwrap_or_else unwrap_or_default is_some_and is_none_or is_ok is_err ok ok_or map_or map_or_else \
    and_then or or_else and xor get_or_insert get_or_insert_with get_or_insert_default is_ok_and is_err_and ok_or_else \
    err map_err unwrap_err expect_err inspect_err as_deref_mut take_if transpose";
const RAND: &str = "random random_range random_bool random_ratio random_iter sample sample_iter sample_fill sample_array \
    sample_weighted choose choose_mut choose_iter choose_stable choose_weighted choose_multiple choose_multiple_fill \
    shuffle partial_shuffle next_u32 next_u64 fill fill_bytes seed_from_u64 from_rng from_seed fork advance \
    new_inclusive into_vec index";
/// Methods of lists and iterators, which are looked for even where a macro or a trait disguises the call.
const OF_LISTS: &str = "push pop insert remove swap swap_remove sort sort_unstable sort_by sort_by_key dedup retain \
    reverse truncate extend extend_from_slice append drain clear resize split_off binary_search get first last filter \
    map fold count sum any all find position take skip zip rev enumerate min max chain join push_str trim parse";
/// These do not tell one way of solving a task from another.
const INCIDENTAL: &str = "len is_empty iter into_iter clone to_vec get unwrap unwrap_or expect";

/// Whether a method is in the group. `compares_two` tells `a.max(b)`, which is a number's, from `list.max()`.
pub(super) fn contains(group: MethodGroup, name: &str, compares_two: bool) -> bool {
    match group {
        MethodGroup::Numbers => {
            is_listed(NUMBERS, name)
                || NUMBER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || (matches!(name, "min" | "max") && compares_two)
        }
        MethodGroup::Conversions => is_listed(CONVERSIONS, name),
        MethodGroup::Options => is_listed(OPTIONS, name),
        MethodGroup::Rand => is_listed(RAND, name),
    }
}

/// Whether it is a method of lists or iterators.
pub(super) fn is_list_method(name: &str) -> bool {
    is_listed(OF_LISTS, name)
}

/// Whether using the method says nothing about how a task is solved.
pub(super) fn is_incidental(name: &str) -> bool {
    is_listed(INCIDENTAL, name) || is_listed(CONVERSIONS, name) || is_listed(OPTIONS, name)
}

fn is_listed(list: &str, name: &str) -> bool {
    // The first test is only for speed: it rules most names out.
    list.contains(name) && list.split_whitespace().any(|listed| listed == name)
}
