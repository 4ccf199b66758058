//! Which methods code uses, however the call is spelled.

use super::{is_loop, tokens_of};
use crate::course::MethodGroup;
use crate::syntax;
use crate::syntax::reach::{Definition, Program};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken, T, ast};
use std::collections::{BTreeMap, BTreeSet};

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
const PRIMITIVES: &str = "str char bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64";

fn lists(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

pub struct Use<'a> {
    pub file: &'a str,
    pub token: SyntaxToken,
    /// `a.max(b)` is a number's method, and `list.max()` is not.
    compares_two: bool,
}

impl Use<'_> {
    fn name(&self) -> &str {
        self.token.text().trim_start_matches("r#")
    }

    pub fn is_allowed(&self, allow: &[String], groups: &[MethodGroup]) -> bool {
        let name = self.name();
        let is_in = |group: &MethodGroup| match group {
            MethodGroup::Numbers => {
                lists(NUMBERS, name)
                    || NUMBER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                    || (matches!(name, "min" | "max") && self.compares_two)
            }
            MethodGroup::Conversions => lists(CONVERSIONS, name),
            MethodGroup::Options => lists(OPTIONS, name),
            MethodGroup::Rand => lists(RAND, name),
        };
        allow.iter().any(|allowed| allowed == name) || groups.iter().any(is_in)
    }
}

/// By file, the offset at which the name ends in each call of a method that the student has defined.
pub type OwnCalls = BTreeMap<String, BTreeSet<usize>>;

/// `self.name(..)` or `Self::name(..)` inside the method of that name. The compiler reports no such call.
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

/// A method such as `next` or `fmt`, which the student has written for one of the library's traits.
fn implements_trait_method(program: &Program, name: &str) -> bool {
    let implements = |method: &Definition| {
        method.node.ancestors().find_map(ast::Impl::cast).is_some_and(|block| block.trait_().is_some())
    };
    !lists(OF_LISTS, name) && program.definitions.iter().any(|found| found.name == name && implements(found))
}

/// Works on tokens, since a macro's arguments have no tree.
pub fn used<'a>(program: &Program, own_calls: &OwnCalls, code: &[&'a Definition]) -> Vec<Use<'a>> {
    let tokens = tokens_of(code);
    let roots = code.iter().filter_map(|definition| definition.node.ancestors().last());
    let aliases = roots
        .flat_map(|root| root.descendants())
        .filter(|node| matches!(node.kind(), SyntaxKind::TYPE_ALIAS | SyntaxKind::RENAME));
    let aliases: BTreeSet<String> = aliases.filter_map(|alias| syntax::name_of(&alias)).collect();
    let text = |index: usize| tokens.get(index).map_or("", |(_, token)| token.text());
    let back = |index: usize, steps: usize| text(index.wrapping_sub(steps));
    // `.$name(..)` in a macro makes a method of whatever word the macro is given.
    let has_method_macro =
        (0..tokens.len()).any(|index| text(index) == "$" && matches!(back(index, 1), "." | ":"));
    let is_own = |file: &str, token: &SyntaxToken| {
        let end = syntax::span(token.text_range()).end;
        own_calls.get(file).is_some_and(|ends| ends.contains(&end))
            || is_recursive_call(token)
            || implements_trait_method(program, token.text())
    };
    let mut found = Vec::new();
    for (index, (file, token)) in
        tokens.iter().enumerate().filter(|(_, (_, token))| token.kind() == T![ident])
    {
        let name = token.text();
        let qualifier = match (back(index, 2), back(index, 1)) {
            (":", ":") => back(index, 3),
            (qualifier, "::") => qualifier,
            _ => "",
        };
        let is_type = qualifier.starts_with(char::is_uppercase)
            || qualifier == ">"
            || lists(PRIMITIVES, qualifier)
            || aliases.contains(qualifier);
        let is_called = matches!((text(index + 1), text(index + 2)), ("(" | "::", _) | (":", ":"));
        let by_dot = back(index, 1) == "." && back(index, 2) != "." && is_called;
        let by_macro = has_method_macro
            && lists(OF_LISTS, name)
            && token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::TOKEN_TREE)
            && back(index, 1) != "$";
        if (by_dot || by_macro || (is_type && !name.starts_with(char::is_uppercase))) && !is_own(file, token)
        {
            let compares_two = if by_dot { text(index + 2) != ")" } else { qualifier != "Iterator" };
            found.push(Use { file, token: token.clone(), compares_two });
        }
    }
    found
}

/// How code goes about its task, whatever its names and its layout.
#[derive(PartialEq)]
pub struct Approach {
    tools: BTreeSet<String>,
    loops: usize,
}

impl Approach {
    pub fn of(program: &Program, code: &[&Definition]) -> Approach {
        let tokens = tokens_of(code);
        let methods =
            used(program, &OwnCalls::new(), code).into_iter().map(|method| method.name().to_owned());
        let telling = methods
            .filter(|name| !lists(INCIDENTAL, name) && !lists(CONVERSIONS, name) && !lists(OPTIONS, name));
        let collections = tokens
            .iter()
            .map(|(_, token)| token.text().to_owned())
            .filter(|name| name.ends_with("Set") || name.ends_with("Map"));
        Approach {
            tools: telling.chain(collections).collect(),
            loops: tokens.iter().filter(|(_, token)| is_loop(token)).count(),
        }
    }

    pub fn is_like(&self, model: &Approach) -> bool {
        self == model && (!self.tools.is_empty() || self.loops > 0)
    }
}
