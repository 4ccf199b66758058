//! The names of the library's methods, in groups.

use crate::course::MethodGroup;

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
